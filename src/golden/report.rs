//! The HTML report of a suite: one file, which holds its pictures and its viewer.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use image::{GrayImage, Luma, Rgb, RgbImage, RgbaImage};

use super::Outcome;
use super::difference::change;
use crate::html::{self, Text};
use crate::{ColorSpace, Pixels, Result, file};

/// The most bytes of full-size pictures in a page, so that a browser can still open it.
const PICTURE_BUDGET: u64 = 256 << 20;
/// The longest side of the picture of a case that passed.
const THUMBNAIL: u32 = 96;

/// A case's pictures.
#[derive(Clone, Copy)]
pub(super) struct Pictures<'a> {
    pub expected: Option<&'a Pixels>,
    pub actual: &'a Pixels,
    pub color_space: ColorSpace,
}

/// A report in the making. Pictures wait in a file, so memory does not grow with their number.
pub(super) struct Report {
    path: PathBuf,
    spool: Mutex<(File, Vec<Entry>)>,
}

struct Entry {
    name: String,
    outcome: Outcome,
    /// Where its pictures' HTML lies in the spool.
    start: u64,
    len: u64,
}

impl Report {
    pub fn new(folder: &Path) -> Result<Self> {
        let path = folder.join("index.html");
        let spool = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        Ok(Self { spool: Mutex::new((spool.map_err(|cause| file::unwritten(&path, cause))?, Vec::new())), path })
    }

    pub fn add(&self, name: &str, outcome: &Outcome, pictures: Option<Pictures>) -> Result<()> {
        let html = match pictures {
            None => String::new(),
            Some(pictures) if *outcome == Outcome::Passed => pictures.thumbnail()?,
            Some(pictures) => pictures.viewer()?,
        };
        let (spool, entries) = &mut *self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.write_all(html.as_bytes()).map_err(|cause| file::unwritten(&self.path, cause))?;
        let start = entries.last().map_or(0, |last| last.start + last.len);
        entries.push(Entry { name: name.to_owned(), outcome: outcome.clone(), start, len: html.len() as u64 });
        Ok(())
    }

    /// Writes the page, and gives its path.
    pub fn finish(self, counts: &str, orphans: &[PathBuf]) -> Result<PathBuf> {
        let (spool, mut entries) = self.spool.into_inner().unwrap_or_else(PoisonError::into_inner);
        let rank = |entry: &Entry| (!entry.outcome.is_failure(), entry.outcome == Outcome::Passed);
        entries.sort_by(|a, b| (rank(a), &a.name).cmp(&(rank(b), &b.name)));
        file::write_atomically(&self.path, |out| {
            write_page(out, &spool, &entries, counts, orphans).map_err(|cause| file::unwritten(&self.path, cause))
        })?;
        Ok(self.path)
    }
}

fn write_page(
    out: &mut dyn Write,
    mut spool: &File,
    entries: &[Entry],
    counts: &str,
    orphans: &[PathBuf],
) -> io::Result<()> {
    let mut copy_pictures = |entry: &Entry, out: &mut dyn Write| {
        spool.seek(SeekFrom::Start(entry.start))?;
        io::copy(&mut spool.take(entry.len), out)
    };
    let tone = |failed| if failed { "bad" } else { "good" };
    let (changed, passed) = entries.split_at(entries.partition_point(|entry| entry.outcome != Outcome::Passed));

    out.write_all(html::head(&format!("ablate test: {counts}"), include_str!("viewer.css")).as_bytes())?;
    let failed = changed.iter().any(|entry| entry.outcome.is_failure());
    writeln!(out, "<h1 class=\"{}\">{}</h1>", tone(failed), Text(counts))?;
    if failed {
        writeln!(
            out,
            "<p class=\"quiet\">If the new pictures are right, accept them with <code>ablate test --update</code>.</p>"
        )?;
    }
    let mut budget = PICTURE_BUDGET;
    for entry @ Entry { name, outcome, .. } in changed {
        let tag = format!("<span class=\"tag {}\">{}</span>", tone(outcome.is_failure()), outcome.label());
        writeln!(out, "<section class=\"case\"><h2>{tag}<span class=\"name\">{}</span></h2>", Text(name))?;
        match outcome {
            Outcome::Broken(error) => writeln!(out, "<pre>{}</pre>", Text(error))?,
            _ => writeln!(out, "<p>{}</p>", Text(outcome))?,
        }
        if entry.len <= budget {
            budget -= copy_pictures(entry, out)?;
        } else {
            writeln!(
                out,
                "<p class=\"quiet\">The page is full. To see these pictures, run this scene with --filter.</p>"
            )?;
        }
        writeln!(out, "</section>")?;
    }
    if !orphans.is_empty() {
        writeln!(out, "<section><h2>Golden images with no scene</h2><pre>")?;
        orphans.iter().try_for_each(|orphan| writeln!(out, "{}", Text(orphan.display())))?;
        writeln!(out, "</pre></section>")?;
    }
    if !passed.is_empty() {
        writeln!(out, "<section><h2>Unchanged</h2><div class=\"gallery\">")?;
        for entry in passed {
            write!(out, "<figure>")?;
            copy_pictures(entry, out)?;
            writeln!(out, "<figcaption class=\"name\">{}</figcaption></figure>", Text(&entry.name))?;
        }
        writeln!(out, "</div></section>")?;
    }
    writeln!(out, "<script>\n{}</script>\n</html>", include_str!("viewer.js"))
}

impl Pictures<'_> {
    fn thumbnail(&self) -> Result<String> {
        let shown = self.actual.to_display(self.color_space);
        let (width, height) = shown.dimensions();
        let step = width.max(height).div_ceil(THUMBNAIL);
        let small = image::imageops::thumbnail(&shown, width.div_ceil(step), height.div_ceil(step));
        Ok(format!("<img alt=\"\" src=\"{}\">", html::picture(&color(&small))?))
    }

    /// The images that viewer.js works from. Colour and alpha are apart, since a browser multiplies
    /// one by the other and so loses the values.
    fn viewer(&self) -> Result<String> {
        let mut images = Vec::new();
        for (side, pixels) in
            self.expected.map(|expected| ("expected", expected)).into_iter().chain([("actual", self.actual)])
        {
            let shown = pixels.to_display(self.color_space);
            let (width, height) = shown.dimensions();
            let alpha = GrayImage::from_fn(width, height, |x, y| Luma([shown[(x, y)][3]]));
            images.extend([(side, "color", html::picture(&color(&shown))?), (side, "alpha", html::picture(&alpha)?)]);
            if let Pixels::Float(floats) = pixels {
                // A pixel's 16 bytes, as a block of 4 by 4: a row for each channel.
                let byte =
                    |x: u32, y: u32| Luma([floats[(x / 4, y / 4)][y as usize % 4].to_le_bytes()[x as usize % 4]]);
                images.push((side, "floats", html::picture(&GrayImage::from_fn(width * 4, height * 4, byte))?));
            }
        }
        let mut worst = String::new();
        if let Some(expected) = self.expected.filter(|expected| expected.size() == self.actual.size()) {
            for (part, layer) in ["color", "alpha"].into_iter().enumerate() {
                images.push(("difference", layer, html::picture(&self.difference(expected, part))?));
            }
            worst.extend(super::Difference::between(expected, self.actual).map(|found| format!("{:?}", found.worst)));
        }
        let image = |(side, layer, url): &(&str, &str, String)| {
            let hidden = if *layer == "color" { "" } else { " hidden" };
            format!("<img alt=\"{side}\" data-layer=\"{layer}\"{hidden} src=\"{url}\">\n")
        };
        Ok(format!(
            "<div class=\"viewer\" data-worst=\"{worst}\">\n{}</div>\n",
            images.iter().map(image).collect::<String>()
        ))
    }

    /// Changes in colour (`part` 0) or alpha (1), from yellow for the least to red, over a dim copy.
    fn difference(&self, expected: &Pixels, part: usize) -> RgbImage {
        let shown = self.actual.to_display(self.color_space);
        RgbImage::from_fn(shown.width(), shown.height(), |x, y| match change(expected, self.actual, [x, y])[part] {
            0.0 => Rgb([16 + shown[(x, y)][[1, 3][part]] / 5; 3]),
            change => Rgb([255, (230.0 * (1.0 - change.min(1.0).sqrt())) as u8, 40]),
        })
    }
}

fn color(image: &RgbaImage) -> RgbImage {
    image::buffer::ConvertBuffer::convert(image)
}
