//! The AVX2 and AVX-512 back ends: each stage becomes one native loop over the batch.
//!
//! This file holds the unsafe code that runs them, once [`Bounds`] has shown that they stay inside their buffers.

#![allow(unsafe_code, reason = "running generated code")]

mod abi;
mod assembler;
mod emit;
mod extensions;
mod fuse;
mod registers;

use memmap2::Mmap;

use super::backend::{Backend, Run};
use super::batch::{Live, Vector};
use super::bounds::Bounds;
use super::drive::drive;
use super::executable;
use super::level::Simd;
use super::memo;
use super::memory::{Buffer, MemoryOp};
use super::plan::Plan;
use super::slots::{MaskFormat, Slots, Traversal};
use crate::ir::{Graph, Location};
use abi::{Context, Stage};
use extensions::Extensions;

/// As many as the compiler lets a shader read.
const MAX_TEXTURES: usize = 2048;

pub(super) struct Code {
    text: Mmap,
    /// Where in `text` each stage starts.
    entries: Vec<usize>,
    pool: Vec<Vector>,
    first_table: usize,
    slots: Slots,
    bounds: Bounds,
}

/// The plan that `schedule` makes of `graph`, and its code. `None` if `simd` is not one of these back ends, or cannot run it.
pub(super) fn compile(
    graph: &Graph<MemoryOp>,
    schedule: impl Fn(&Graph<MemoryOp>) -> Plan,
    simd: Simd,
) -> Option<(Plan, Code)> {
    let extensions = Extensions::of(simd)?;
    // A CPU that cannot run the widest code can still show that every test's routines have it.
    #[cfg(test)]
    assert!(generate(graph, &schedule, Extensions { avx512: true, vnni: true }).is_some());
    let (plan, slots, emit::Assembled { text, entries, pool, first_table, .. }) =
        generate(graph, &schedule, extensions)?;
    let bounds = Bounds::of(&plan, &slots).expect("every fetch follows its address");
    let text = executable::map(&text).filter(|_| bounds.textures() <= MAX_TEXTURES)?;
    Some((plan, Code { text, entries, pool, first_table, slots, bounds }))
}

fn generate(
    graph: &Graph<MemoryOp>,
    schedule: impl Fn(&Graph<MemoryOp>) -> Plan,
    extensions: Extensions,
) -> Option<(Plan, Slots, emit::Assembled)> {
    let (graph, fused) = fuse::fuse(graph, extensions);
    let mut plan = schedule(&graph);
    let memos: Vec<_> = plan.stages.iter_mut().map(memo::gather).collect();
    let masks = if extensions.avx512 { MaskFormat::Bits } else { MaskFormat::Words };
    let mut slots = Slots::new(&plan, Traversal::ByVector, masks);
    let assembled = emit::assemble(&plan, &memos, &fused, &slots, extensions.avx512)?;
    slots.frame += assembled.spills;
    Some((plan, slots, assembled))
}

impl Backend for Code {
    fn slots(&self) -> &Slots {
        &self.slots
    }

    fn run(&self, plan: &Plan, run: Run) -> Result<(), Location> {
        assert!(self.bounds.hold(&run), "a routine was bound to buffers that are too short");
        // Filled in place: collecting would copy the whole array.
        let mut textures = arrayvec::ArrayVec::<_, MAX_TEXTURES>::new();
        textures.extend(
            (0..self.bounds.textures() as u16).map(|index| run.bindings.bytes(Buffer::Texture(index)).as_ptr()),
        );
        let context = Context {
            items: run.items.as_ptr(),
            uniforms: run.bindings.uniforms.as_ptr(),
            records: run.bindings.records.as_ptr(),
            textures: textures.as_ptr(),
            pool: self.pool.as_ptr().wrapping_add(self.first_table),
            planes: run.planes.as_mut_ptr(),
        };
        let all = Live::below(run.items.len());
        drive((plan, &self.slots), run.bindings.uniforms, run.scratch, run.items.len(), |stage, frame, live| {
            assert!(frame.len() >= self.slots.frame && live != Live::NONE && live.0 & !all.0 == 0);
            // SAFETY: `emit` put a function of this signature there, `text` is executable and outlives
            // the call, and `Extensions` showed that this CPU has the instructions.
            let function =
                unsafe { std::mem::transmute::<*const u8, Stage>(self.text[self.entries[stage]..].as_ptr()) };
            // SAFETY: the two assertions cover all that the stage reads and writes, given that `drive` runs
            // stages in the order of the plan's steps, as `Bounds` took it to.
            unsafe { function(&context, live, frame.as_mut_ptr()) }
        })
    }
}
