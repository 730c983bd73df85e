//! Loading on several threads, with an error that does not depend on them.

use rayon::prelude::*;

use crate::Result;

/// Maps on rayon's threads. The error is the first in the list, whichever thread met one first.
pub(super) fn try_map<'a, T: Sync, U: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> Result<U> + Sync + Send,
) -> Result<Vec<U>> {
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}
