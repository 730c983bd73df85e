//! Tells a golden image from other pictures, so that nothing else is ever deleted.
//!
//! A golden image ends with a PNG text chunk that names its scene. An EXR file has the same bytes after its
//! last block, where no reader looks. A list beside the images would do too, but would conflict in every merge.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use png::text_metadata::{EncodableTextChunk, ITXtChunk};

use crate::error::Result;
use crate::file::{self, guard};
use crate::raster::Pixels;

const KEYWORD: &str = "ablate golden image of";
/// The length of the chunk that closes a PNG file.
const IEND: usize = 12;
/// The end of a file holds the whole mark: more than the longest path.
const TAIL: u64 = 8192;

/// Writes a golden image. `scene` is the way to its scene from the store's folder, or empty if it has none.
pub(super) fn save(path: &Path, picture: &Pixels, scene: &str) -> Result<()> {
    let mut bytes = encode(picture)?;
    let end = bytes.split_off(bytes.len() - if matches!(picture, Pixels::Rgba8(_)) { IEND } else { 0 });
    ITXtChunk::new(KEYWORD, scene).encode(&mut bytes).map_err(|cause| file::unwritten(path, cause))?;
    bytes.extend(end);
    file::write(path, &bytes)
}

/// What [`save`] was given as the scene, if it wrote this file.
pub(super) fn scene(path: &Path) -> Option<PathBuf> {
    let (mut file, mut tail) = (File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL))).ok()?;
    file.read_to_end(&mut tail).ok()?;
    // The chunk's length comes before its type. After the keyword, it is not compressed and has no language.
    let head = format!("iTXt{KEYWORD}\0\0\0\0\0");
    let start = tail.windows(head.len()).rposition(|bytes| bytes == head.as_bytes())?;
    let length = u32::from_be_bytes(*tail[..start].last_chunk()?) as usize;
    str::from_utf8(tail.get(start + head.len()..start + 4 + length)?).ok().map(PathBuf::from)
}

/// Whether ablate wrote this file: it has a mark or, as release 0.1.0 made none, is byte for byte what
/// ablate's encoder makes of its pixels.
pub(super) fn is_ablates(path: &Path) -> bool {
    let encoded = || encode(&guard::looking_at(path, || Pixels::open(path)).ok()?).ok();
    scene(path).is_some() || encoded().is_some_and(|bytes| std::fs::read(path).is_ok_and(|found| found == bytes))
}

fn encode(picture: &Pixels) -> Result<Vec<u8>> {
    match picture {
        Pixels::Rgba8(_) => picture.encode_png(),
        Pixels::Float(_) => picture.encode_exr(),
    }
}
