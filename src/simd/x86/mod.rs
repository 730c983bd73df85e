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

use memmap2::{Mmap, MmapMut};

use super::backend::{Backend, Run};
use super::batch::{Live, Vector};
use super::bounds::Bounds;
use super::drive::drive;
use super::level::Simd;
use super::memo;
use super::plan::Plan;
use super::port::{Buffer, Port};
use super::slots::{MaskFormat, Slots, Traversal};
use crate::ir::{Graph, Location};
use abi::{Context, Stage};
use extensions::Extensions;

/// As on Direct3D 11.
const MAX_TEXTURES: usize = 128;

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
    graph: &Graph<Port>,
    schedule: impl Fn(&Graph<Port>) -> Plan,
    simd: Simd,
) -> Option<(Plan, Code)> {
    let extensions = Extensions::of(simd)?;
    let (graph, fused) = fuse::fuse(graph, extensions);
    let mut plan = schedule(&graph);
    let memos: Vec<_> = plan.stages.iter_mut().map(memo::gather).collect();
    let masks = if extensions.avx512 { MaskFormat::Bits } else { MaskFormat::Words };
    let mut slots = Slots::new(&plan, Traversal::ByVector, masks);
    let bounds = Bounds::of(&plan, &slots).expect("every fetch follows its address");
    let assembled = emit::assemble(&plan, &memos, &fused, &slots, extensions.avx512)
        .filter(|_| bounds.textures() <= MAX_TEXTURES)?;
    slots.frame += assembled.spills;
    let mut text = MmapMut::map_anon(assembled.text.len().max(1)).ok()?;
    text[..assembled.text.len()].copy_from_slice(&assembled.text);
    let emit::Assembled { entries, pool, first_table, .. } = assembled;
    Some((plan, Code { text: text.make_exec().ok()?, entries, pool, first_table, slots, bounds }))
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
