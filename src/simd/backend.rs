//! What a back end has to provide.

use super::batch::{Bindings, Item, Vector};
use super::plan::Plan;
use super::slots::Slots;
use crate::ir::Location;

/// A batch on its way through a routine.
pub(super) struct Run<'a> {
    pub items: &'a [Item],
    pub bindings: Bindings<'a>,
    pub planes: &'a mut [Vector],
    /// One frame, as [`Slots`] lays it out, or two if lanes may be compacted.
    pub scratch: &'a mut [Vector],
}

/// A way to run the stages of one plan.
pub(super) trait Backend: Send + Sync {
    fn slots(&self) -> &Slots;

    /// Runs all the plan's steps, through [`super::drive::drive`].
    fn run(&self, plan: &Plan, run: Run) -> Result<(), Location>;
}
