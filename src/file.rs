//! Reading and writing users' files.

use std::ffi::OsString;
use std::fs;
use std::io::{BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result};

/// The bytes of a file, which is `what`, such as "a model", and may have `most` of them.
pub(crate) fn read(path: &Path, what: &str, most: u64) -> Result<Vec<u8>> {
    let file = fs::File::open(path).map_err(|cause| unread(path, cause))?;
    let (stated, mut bytes) = (file.metadata().map_or(0, |found| found.len()), Vec::new());
    check_len(path, what, stated, most)?;
    bytes.reserve_exact(stated as usize + 1);
    // A pipe or a device states no length.
    file.take(most + 1).read_to_end(&mut bytes).map_err(|cause| unread(path, cause))?;
    check_len(path, what, bytes.len() as u64, most).map(|()| bytes)
}

/// Fails if the `len` bytes of `what` are more than `most`.
pub(crate) fn check_len(path: &Path, what: &str, len: u64, most: u64) -> Result<()> {
    if len <= most { Ok(()) } else { Err(Error::in_file(path, format_args!("{what} may have {} MiB", most >> 20))) }
}

/// The text of a file. A byte order mark selects UTF-16; bytes that are not UTF-8 become U+FFFD,
/// which is harmless in comments.
pub(crate) fn read_text(path: &Path, what: &str, most: u64) -> Result<String> {
    // Some editors add a second mark in front of the first.
    Ok(encoding_rs::UTF_8.decode(&read(path, what, most)?).0.trim_start_matches('\u{feff}').to_owned())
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

/// The names in `folder`, in no order.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = OsString> + use<> {
    folder.join(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name())
}

/// The path that a file in `folder` means by `name`, as Windows would find it: in any letter case,
/// and with either slash. What does not exist stays as it was written.
pub(crate) fn resolve(folder: &Path, name: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for part in Path::new(&name.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            // A file has one path, however it was reached, unless a link lies on the way.
            Component::ParentDir if path.file_name().is_some() && !path.is_symlink() => _ = path.pop(),
            Component::Normal(written) if !path.join(written).exists() => {
                let lower = written.to_string_lossy().to_lowercase();
                let same = entries(&path).filter(|name| name.to_string_lossy().to_lowercase() == lower).min();
                path.push(same.as_deref().unwrap_or(written));
            }
            _ => path.push(part),
        }
    }
    path
}

/// The error for a file that could not be read.
pub(crate) fn unread(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot read {}: {cause}", path.display()))
}

/// The error for a file that could not be written.
pub(crate) fn unwritten(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
}

/// Replaces `path` with what `fill` writes, or leaves it as it was. Missing folders are made, and a
/// link is followed.
pub(crate) fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new folder/out.png");
        write(&path, b"old").unwrap();
        let failed = write_atomically(&path, |out| {
            out.write_all(&[0; 100_000]).unwrap();
            Err(Error::new("no more"))
        });
        assert_eq!(failed.unwrap_err().message(), "no more");
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        write(&file, b"old").unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        write(&link, b"new").unwrap();
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"new");
    }
}
