//! Outputs are replaced whole or not at all.

use std::fs;

use ablate::{Error, write, write_atomically};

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
