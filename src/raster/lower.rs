//! Records a routine, as a graph of [`MemoryOp`]s and primitives, and compiles it.

use std::cell::RefCell;

use crate::ir::{Builder, Trace, intern};
use crate::math::{Bool, Float, Int, Type};
use crate::simd::{Buffer, LANES, MemoryOp, Packing, Routine, Simd, Vector};
use crate::texture::{Layout, SamplerState};

pub(super) type Word<'a> = Trace<'a, MemoryOp>;

/// All that code depends on of a texture.
pub(super) type TextureKey = (Layout, SamplerState);

/// A routine in the making.
pub(super) struct Lowering {
    pub builder: Builder<MemoryOp>,
    tables: RefCell<Vec<Vector>>,
    pub packing: Packing,
    /// How many words of the pipeline's own precede the program's uniforms.
    pub own_uniforms: usize,
}

impl Lowering {
    pub fn new(packing: Packing, own_uniforms: usize) -> Self {
        Self { builder: Builder::new(), tables: RefCell::default(), packing, own_uniforms }
    }

    /// Compiles what was recorded, for `uniforms` words after the pipeline's own.
    pub fn finish(&self, uniforms: usize, simd: Simd) -> Routine {
        Routine::new(&self.builder.finish(&[]), self.tables.take(), self.own_uniforms + uniforms, self.packing, simd)
    }

    pub fn float(&self, access: MemoryOp) -> Float<Word<'_>> {
        Float(self.builder.access(access, &[], Type::Float))
    }

    pub fn int(&self, access: MemoryOp) -> Int<Word<'_>> {
        Int(self.builder.access(access, &[], Type::Int))
    }

    /// The operation that has `word(lane)` in each lane.
    pub fn lanes(&self, word: impl FnMut(usize) -> u32) -> MemoryOp {
        MemoryOp::Lanes(self.table(std::array::from_fn(word)))
    }

    pub fn table(&self, words: [u32; LANES]) -> u32 {
        intern(&mut self.tables.borrow_mut(), Vector(words)) as u32
    }

    pub fn swizzle<'a>(&'a self, word: Word<'a>, lanes: [u8; 4]) -> Word<'a> {
        self.builder.access(MemoryOp::Swizzle(lanes), &[word], word.ty())
    }

    pub fn store<'a>(&'a self, plane: usize, word: Word<'a>) {
        self.builder.access(MemoryOp::Store(plane as u16), &[word], word.ty());
    }

    /// The first four words of the element at `index`, among `count` that take `stride` bytes each.
    pub fn fetch<'a>(&'a self, from: Buffer, stride: usize, count: u32, index: Int<Word<'a>>) -> [Int<Word<'a>>; 4] {
        let address = self.builder.access(MemoryOp::Address(count - 1), &[index.0], Type::Int);
        self.builder.access4(MemoryOp::Fetch { from, stride: stride as u8 }, &[address], Type::Int).map(Int)
    }

    /// Skips all that follows for vectors with no lane `alive`.
    pub fn early_out_unless<'a>(&'a self, alive: Bool<Word<'a>>) {
        self.builder.access(MemoryOp::EarlyOut, &[alive.0], Type::Bool);
    }
}
