//! Reading and writing users' files.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;

use crate::{Error, Result};

/// The bytes of a file.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::new(format!("cannot read {}: {cause}", path.display())))
}

/// The text of a file. A byte order mark selects UTF-16; bytes that are not UTF-8 become U+FFFD,
/// which is harmless in comments.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    // Some editors add a second mark in front of the first.
    Ok(encoding_rs::UTF_8.decode(&read(path)?).0.trim_start_matches('\u{feff}').to_owned())
}

/// [`read_text`] as a stream of UTF-8, for files that are too large to hold.
pub(crate) fn stream_text(path: &Path) -> std::io::Result<impl std::io::BufRead> {
    let mut decoding = encoding_rs_io::DecodeReaderBytesBuilder::new();
    decoding.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
    Ok(std::io::BufReader::new(decoding.build(fs::File::open(path)?)))
}

/// Whether the file name ends in `.extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The error for a file that could not be written.
pub(crate) fn unwritten(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
}

/// Replaces `path` with what `fill` writes, or leaves it as it was. Missing folders are made, and a
/// link is followed.
pub fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let failed = |cause| unwritten(path, cause);
    let write_to = |file: &fs::File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush().map_err(failed)
    };
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return write_to(&fs::File::create(path).map_err(failed)?);
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).map_err(failed)?;
    // Opened by hand, as a temporary file would be readable by its owner alone.
    let temporary = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name)).map_err(failed)?;
    write_to(temporary.as_file())?;
    temporary.persist(&target).map(drop).map_err(|cause| failed(cause.error))
}

/// Replaces `path` with `bytes`, or leaves it as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |out| out.write_all(bytes).map_err(|cause| unwritten(path, cause)))
}
