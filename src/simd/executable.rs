//! Memory that generated code can run from. Some systems forbid it, by policy or for lack of mappings.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::{Mmap, MmapMut};

/// Whether the system has refused a mapping since the process started.
static WAS_REFUSED: AtomicBool = AtomicBool::new(false);

/// A read-only, executable copy of `text`.
pub(super) fn map(text: &[u8]) -> Option<Mmap> {
    let copy = |mut memory: MmapMut| {
        memory[..text.len()].copy_from_slice(text);
        memory.make_exec()
    };
    MmapMut::map_anon(text.len().max(1)).and_then(copy).inspect_err(|_| WAS_REFUSED.store(true, Ordering::Relaxed)).ok()
}

/// Whether every [`map`] has worked, of which there has then been at least one.
pub(super) fn is_allowed() -> bool {
    static FIRST_WORKED: LazyLock<bool> = LazyLock::new(|| map(&[]).is_some());
    *FIRST_WORKED && !WAS_REFUSED.load(Ordering::Relaxed)
}
