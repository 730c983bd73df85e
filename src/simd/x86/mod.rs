//! The AVX2 and AVX-512 back ends: each stage becomes one native loop over the batch.
//!
//! This file holds the unsafe code that runs them. The generated code checks no bounds, so
//! [`Needs`] works out from the plan how much of each buffer it can reach, and every run checks that.

#![allow(unsafe_code, reason = "running generated code")]

mod assembler;
mod emit;
mod fuse;
mod registers;

use memmap2::{Mmap, MmapMut};

pub(super) use fuse::{Fused, fuse};

use super::batch::{BATCH, Item, Live};
use super::plan::{Op, Operand, Plan};
use super::routine::{Backend, Run, drive};
use super::slots::{Housed, Slots};
use super::{Buffer, PLANE_STRIDE, Packing, Port, Simd, Vector};
use crate::ir::Location;
use crate::texture::FETCH;

/// What the code may use beside AVX2 and FMA. Having a value proves that this CPU has it all.
#[derive(Clone, Copy)]
pub(super) struct Extensions {
    avx512: bool,
    vnni: bool,
}

impl Extensions {
    /// `None` if `simd` is not one of these back ends, or this CPU lacks it.
    pub fn of(simd: Simd) -> Option<Self> {
        let avx512 = simd == Simd::Avx512;
        let vnni = avx512 && is_x86_feature_detected!("avx512vnni");
        ((avx512 || simd == Simd::Avx2) && simd.is_available()).then_some(Self { avx512, vnni })
    }
}

/// A stage's first argument.
#[repr(C)]
struct Context {
    items: *const Item,
    uniforms: *const u32,
    records: *const u32,
    /// The start of each texture's bytes.
    textures: *const *const u8,
    /// The first table. The constants lie before it.
    pool: *const Vector,
    planes: *mut Vector,
    /// Each vector's slots, then room for spilled registers.
    scratch: *mut Vector,
}

/// Runs the `live` vectors, which are not none, and gives those that it does not retire.
type Stage = unsafe extern "sysv64" fn(context: *const Context, live: Live) -> Live;

/// As on Direct3D 11.
const MAX_TEXTURES: usize = 128;

pub(super) struct Code {
    text: Mmap,
    /// Where in `text` each stage starts.
    entries: Vec<usize>,
    pool: Vec<Vector>,
    first_table: usize,
    needs: Needs,
}

/// The least length of each buffer.
#[derive(Default)]
struct Needs {
    uniforms: usize,
    /// From the start of a record.
    record: usize,
    /// In bytes, as are those of the textures.
    records: usize,
    textures: Vec<usize>,
    planes: usize,
    scratch: usize,
}

impl Needs {
    /// `None` if a fetch's address has no limit.
    fn of(plan: &Plan, scratch: usize) -> Option<Self> {
        let mut needs = Self { scratch, ..Self::default() };
        let mut limits = vec![None; plan.types.len()];
        let reach = |need: &mut usize, end: usize| *need = end.max(*need);
        for instruction in plan.instructions() {
            for &arg in &instruction.args {
                match arg {
                    Operand::Uniform(word) => reach(&mut needs.uniforms, word as usize + 1),
                    Operand::Record(word) => reach(&mut needs.record, word as usize + 1),
                    _ => {}
                }
            }
            match (instruction.op, instruction.args.first()) {
                (Op::Port(Port::Records(word)), _) => reach(&mut needs.record, word as usize + 4),
                (Op::Port(Port::Load(plane) | Port::Store(plane)), _) => {
                    reach(&mut needs.planes, (usize::from(plane) + 1) * PLANE_STRIDE)
                }
                (Op::Port(Port::Address(limit)), _) => limits[instruction.results[0]?.index()] = Some(limit),
                (Op::Port(Port::Fetch { from, stride }), address) => {
                    let end = usize::from(stride) * limits[address?.value()?.index()]? as usize + FETCH;
                    match from {
                        Buffer::Records => reach(&mut needs.records, end),
                        Buffer::Texture(index) => {
                            needs.textures.resize(needs.textures.len().max(usize::from(index) + 1), 0);
                            reach(&mut needs.textures[usize::from(index)], end);
                        }
                    }
                }
                _ => {}
            }
        }
        (needs.textures.len() <= MAX_TEXTURES).then_some(needs)
    }

    fn are_met(&self, packing: Packing, Run { items, bindings, planes, scratch }: &Run) -> bool {
        let last_record = || match packing {
            Packing::Whole => items.iter().fold(0, |last, item| item.tags[0].record.max(last)),
            Packing::Quads => items.iter().fold(0, |last, Item { tags: [a, b, c, d], .. }| {
                a.record.max(b.record).max(c.record.max(d.record)).max(last)
            }),
        };
        items.len() <= BATCH
            && bindings.uniforms.len() >= self.uniforms
            && (self.record == 0 || bindings.records.len() >= last_record() as usize + self.record)
            && size_of_val(bindings.records) >= self.records
            && bindings.textures.len() >= self.textures.len()
            && bindings.textures.iter().zip(&self.textures).all(|(texture, &need)| texture.bytes.len() >= need)
            && planes.len() >= self.planes
            && scratch.len() >= self.scratch
    }
}

impl Code {
    /// `None` if the system refuses.
    pub fn new(plan: &Plan, extensions: Extensions) -> Option<Self> {
        let assembled = emit::assemble(plan, &Slots::new(plan, Housed::BetweenStages), extensions.avx512)?;
        let mut text = MmapMut::map_anon(assembled.text.len().max(1)).ok()?;
        text[..assembled.text.len()].copy_from_slice(&assembled.text);
        Some(Self {
            text: text.make_exec().ok()?,
            entries: assembled.entries,
            pool: assembled.pool,
            first_table: assembled.first_table,
            needs: Needs::of(plan, assembled.scratch)?,
        })
    }
}

impl Backend for Code {
    fn scratch(&self) -> usize {
        self.needs.scratch
    }

    fn run(&self, plan: &Plan, run: Run) -> Result<(), Location> {
        assert!(self.needs.are_met(plan.packing, &run), "a routine was bound to buffers that are too short");
        // Filled in place: collecting would copy the whole array.
        let mut textures = arrayvec::ArrayVec::<_, MAX_TEXTURES>::new();
        textures
            .extend(run.bindings.textures[..self.needs.textures.len()].iter().map(|texture| texture.bytes.as_ptr()));
        let context = Context {
            items: run.items.as_ptr(),
            uniforms: run.bindings.uniforms.as_ptr(),
            records: run.bindings.records.as_ptr(),
            textures: textures.as_ptr(),
            pool: self.pool.as_ptr().wrapping_add(self.first_table),
            planes: run.planes.as_mut_ptr(),
            scratch: run.scratch.as_mut_ptr(),
        };
        drive(plan, run.items.len(), |stage, live| {
            // SAFETY: `emit` put a function of this signature there, `text` is executable and outlives
            // the call, and `Extensions` showed that this CPU has the instructions.
            let function =
                unsafe { std::mem::transmute::<*const u8, Stage>(self.text[self.entries[stage]..].as_ptr()) };
            // SAFETY: `live` is not empty and holds indices of `items`. The assertion above covers all
            // that the stage reads and writes: a place is read as a byte and so is inside its plane, and
            // each fetch's address was clamped to its limit by an earlier stage.
            unsafe { function(&context, live) }
        })
    }
}
