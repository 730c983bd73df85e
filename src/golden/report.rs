//! The HTML report of a suite: one file, which holds its pictures and its scripts.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::layout::natural_order;
use super::outcome::{CaseResult, Outcome};
use super::pictures::Pictures;
use crate::error::Result;
use crate::file;
use crate::html::{self, Text};

/// The most bytes of full-size pictures in a page, so that a browser can still open it.
const PICTURE_BUDGET: u64 = 256 << 20;

/// A report in the making. Pictures wait in a file, so memory does not grow with their number.
pub(super) struct Report {
    path: PathBuf,
    spool: Mutex<(File, Vec<Entry>)>,
}

struct Entry {
    result: CaseResult,
    /// Where its pictures' HTML lies in the spool.
    start: u64,
    len: u64,
}

impl Report {
    pub fn new(folder: &Path) -> Result<Self> {
        let path = folder.join("index.html");
        Ok(Self { spool: Mutex::new((file::spool_for(&path)?, Vec::new())), path })
    }

    pub fn add(&self, result: &CaseResult, pictures: Option<Pictures>) -> Result<()> {
        let html = match pictures {
            None => String::new(),
            Some(pictures) if result.outcome == Outcome::Passed => pictures.thumbnail()?,
            Some(pictures) => pictures.viewer()?,
        };
        let (spool, entries) = &mut *self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.write_all(html.as_bytes()).map_err(|cause| file::unwritten(&self.path, cause))?;
        let start = entries.last().map_or(0, |last| last.start + last.len);
        entries.push(Entry { result: result.clone(), start, len: html.len() as u64 });
        Ok(())
    }

    /// Writes the page, and gives its path. `accept_all` is the command that accepts every change on it.
    pub fn finish(self, counts: &str, accept_all: Option<&str>) -> Result<PathBuf> {
        let (spool, mut entries) = self.spool.into_inner().unwrap_or_else(PoisonError::into_inner);
        let rank = |Entry { result, .. }: &Entry| (!result.outcome.is_failure(), result.outcome == Outcome::Passed);
        entries.sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| natural_order(&a.result.name, &b.result.name)));
        file::write_atomically(&self.path, |out| {
            Page { out, spool }.write(&entries, counts, accept_all).map_err(|cause| file::unwritten(&self.path, cause))
        })?;
        Ok(self.path)
    }
}

/// Whatever has a `data-search` attribute is hidden by cases.js unless that holds the words sought.
struct Page<'a> {
    out: &'a mut dyn Write,
    spool: File,
}

impl Page<'_> {
    fn write(&mut self, entries: &[Entry], counts: &str, accept_all: Option<&str>) -> io::Result<()> {
        let (changed, passed) =
            entries.split_at(entries.partition_point(|entry| entry.result.outcome != Outcome::Passed));
        let failed = changed.iter().any(|entry| entry.result.outcome.is_failure());
        self.out.write_all(html::head(&format!("ablate test: {counts}"), include_str!("viewer.css")).as_bytes())?;
        writeln!(self.out, "<h1 class=\"{}\">{}</h1>", tone(failed), Text(counts))?;
        writeln!(
            self.out,
            "<nav><input type=\"search\" placeholder=\"Search ( / )\" aria-label=\"Search the cases\">\
             <span class=\"group\"><button id=\"previous\" title=\"Key: k\">Previous</button>\
             <button id=\"next\" title=\"Key: j\">Next</button></span><a id=\"place\" href=\"#top\" title=\"Back to the list\"></a></nav>"
        )?;
        self.list(changed, accept_all)?;
        let mut budget = PICTURE_BUDGET;
        for entry in changed {
            let fits = entry.len <= budget;
            budget -= if fits { entry.len } else { 0 };
            self.case(entry, fits)?;
        }
        self.gallery(passed)?;
        for script in [include_str!("viewer.js"), include_str!("cases.js")] {
            writeln!(self.out, "<script type=\"module\">\n{script}</script>")?;
        }
        writeln!(self.out, "</html>")
    }

    fn list(&mut self, changed: &[Entry], accept_all: Option<&str>) -> io::Result<()> {
        if changed.len() < 2 {
            return Ok(());
        }
        writeln!(self.out, "<section><ul class=\"list\">")?;
        for Entry { result, .. } in changed {
            let link = format!("<a href=\"#{}\">{}</a>", anchor(result), Text(&result.name));
            writeln!(self.out, "<li {}>{}{link}</li>", searchable(result), tag(result))?;
        }
        writeln!(self.out, "</ul>")?;
        if let Some(line) = accept_all {
            writeln!(self.out, "<details><summary>Accept every new picture</summary>{}</details>", command(line))?;
        }
        writeln!(self.out, "</section>")
    }

    fn case(&mut self, entry @ Entry { result, .. }: &Entry, with_pictures: bool) -> io::Result<()> {
        let (anchor, name) = (anchor(result), Text(&result.name));
        writeln!(self.out, "<section class=\"case\" id=\"{anchor}\" tabindex=\"-1\" {}>", searchable(result))?;
        writeln!(self.out, "<h2>{}<a class=\"name\" href=\"#{anchor}\">{name}</a></h2>", tag(result))?;
        match &result.outcome {
            Outcome::Broken(error) => writeln!(self.out, "<pre>{}</pre>", Text(error))?,
            outcome => writeln!(self.out, "<p>{}</p>", Text(outcome))?,
        }
        result.command.iter().try_for_each(|line| writeln!(self.out, "{}", command(line)))?;
        if with_pictures {
            self.pictures(entry)?;
        } else {
            writeln!(
                self.out,
                "<p class=\"quiet\">The page is full. To see these pictures, run this alone with --case.</p>"
            )?;
        }
        writeln!(self.out, "</section>")
    }

    fn gallery(&mut self, passed: &[Entry]) -> io::Result<()> {
        if passed.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "<section><h2>Unchanged</h2><div class=\"gallery\">")?;
        for entry in passed {
            write!(self.out, "<figure {}>", searchable(&entry.result))?;
            self.pictures(entry)?;
            writeln!(self.out, "<figcaption class=\"name\">{}</figcaption></figure>", Text(&entry.result.name))?;
        }
        writeln!(self.out, "</div></section>")
    }

    fn pictures(&mut self, entry: &Entry) -> io::Result<()> {
        self.spool.seek(SeekFrom::Start(entry.start))?;
        io::copy(&mut (&self.spool).take(entry.len), self.out).map(drop)
    }
}

fn tone(failed: bool) -> &'static str {
    if failed { "bad" } else { "good" }
}

fn tag(CaseResult { outcome, .. }: &CaseResult) -> String {
    format!("<span class=\"tag {}\">{}</span>", tone(outcome.is_failure()), outcome.label())
}

/// It comes from the name, so that a link to a case holds from one run to the next.
fn anchor(result: &CaseResult) -> String {
    format!(
        "case-{}",
        utf8_percent_encode(&result.name, &const { NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.') })
    )
}

fn searchable(result: &CaseResult) -> String {
    format!("data-search=\"{} {}\"", Text(&result.name), result.outcome.label())
}

fn command(line: &str) -> String {
    format!("<div class=\"command\"><code>{}</code><button>Copy</button></div>", Text(line))
}
