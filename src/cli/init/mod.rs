//! `ablate init`.

use std::path::{Path, PathBuf};

use ablate::golden::{REFERENCES, SCENES, Store, Suite};
use ablate::{Error, Result};

use crate::drawing::Drawing;
use crate::output::{self, Status};

const STARTERS: [(&str, &str); 3] = [
    ("Dissolve.shader", include_str!("../../../kernels/dissolve.shader")),
    ("burn.toml", include_str!("burn.toml")),
    ("timed.toml", include_str!("timed.toml")),
];

#[derive(clap::Args)]
pub struct Args {
    /// Where to make `scenes` and `reference_images` [default: here]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    drawing: Drawing,
}

pub fn run(args: Args) -> Result<Status> {
    let renderer = args.drawing.renderer()?;
    let failed = |cause: std::io::Error| Error::new(format!("cannot prepare the suite: {cause}"));
    // The suite is made aside, so that every file's name is known before any is written.
    let draft = tempfile::tempdir().map_err(failed)?;
    let mut files = Vec::new();
    for (name, text) in STARTERS {
        files.push(Path::new(SCENES).join(name));
        ablate::write(&draft.path().join(SCENES).join(name), text.as_bytes())?;
    }
    let store = Store::new(draft.path().join(REFERENCES)).updating(true);
    let summary = Suite::find(draft.path().join(SCENES))?.run(&store, &renderer, |_| {})?;
    if let Some(failure) = summary.failures().next() {
        return Err(Error::new(format!("cannot draw {}: {}", failure.name, failure.outcome)));
    }
    files.extend(
        summary.results.iter().map(|result| Path::new(REFERENCES).join(&result.name).with_added_extension("png")),
    );

    let folder = args.folder.unwrap_or_default();
    let paths: Vec<_> = files.iter().map(|file| folder.join(file)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Error::new(format!("{} exists already, so nothing was written", taken.display()))
            .help("name an empty folder: `ablate init DIR`"));
    }
    for (file, path) in files.iter().zip(&paths) {
        ablate::write(path, &std::fs::read(draft.path().join(file)).map_err(failed)?)?;
    }

    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    if args.json {
        output::json(&serde_json::json!({ "files": names }))?;
    } else {
        output::print(names.join("\n"))?;
        let place = if folder.as_os_str().is_empty() { String::new() } else { format!(" in {}", folder.display()) };
        output::note(format_args!(
            "next{place}:\n  ablate test --report report\n  ablate audit {SCENES}/Dissolve.shader --sweep _Amount=0..1"
        ));
    }
    Ok(Status::Fine)
}
