//! The work that a routine is given, and the memory that it works on.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, cast};
use wide::{f32x4, u32x4};

use super::memory::Buffer;
use crate::texture::Packed;

/// `std::array::from_fn`, for a constant.
macro_rules! table {
    ($len:expr, |$n:ident| $value:expr) => {{
        let $n = 0;
        let (mut table, mut $n) = ([$value; $len], 0);
        while $n < $len {
            table[$n] = $value;
            $n += 1;
        }
        table
    }};
}
pub(crate) use table;

pub(crate) const LANES: usize = 16;
/// The most vectors in a batch. More spread the cost of starting a stage; fewer keep the values
/// that pass between stages in the first-level cache.
pub(super) const BATCH: usize = 64;
/// The vectors in a plane: a tile's pixels, or a run of vertices.
pub(crate) const PLANE: usize = 256;
/// The vectors from one plane to the next. One spare keeps planes out of each other's cache sets.
pub(crate) const PLANE_STRIDE: usize = PLANE + 1;

/// A word for each lane, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub [u32; LANES]);

/// How a vector's quads are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    /// They are one vector of the planes, and share the first one's tag.
    Whole,
    /// Each is that quad of any vector of the planes, with a tag of its own.
    Quads,
}

/// What a quad works on. A routine can read it as four words, and four more that go with it.
///
/// ```text
/// word:      0          1          2 (low, high)      3
///          | words[0] | words[1] | bits     | place | record |
/// a stamp: | x offset | y offset | coverage | place | record |
/// ```
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Tag {
    /// The first two words, which are the routine's own.
    pub words: [u32; 2],
    /// The low half of the third, likewise.
    pub bits: u16,
    /// The quad's vector in each plane: only the low byte counts.
    pub place: u16,
    /// Where its record starts, in words.
    pub record: u32,
}

impl Tag {
    /// This tag, whose first three words must be 0, with the first two lanes of `words`, whose others must be 0.
    /// It is made in a register, so that queueing it takes one store.
    #[inline(always)]
    pub fn with(self, words: f32x4, bits: u16, place: u8) -> Self {
        static PLACES: [[u32; 4]; PLANE] = table!(PLANE, |place| [0, 0, (place as u32) << 16, 0]);
        let bits = u32x4::from_array([0, 0, u32::from(bits), 0]);
        cast(cast::<_, u32x4>(self) | bits | cast::<_, u32x4>(words) | u32x4::from_array(PLACES[usize::from(place)]))
    }
}

/// What one vector works on, by quad.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Item {
    pub tags: [Tag; 4],
    pub more: [[u32; 4]; 4],
}

impl Item {
    /// Words `4 * group..` of each quad's tag.
    pub fn words(&self, group: u8) -> [[u32; 4]; 4] {
        if group == 0 { cast(self.tags) } else { self.more }
    }
}

/// How full each quad's queue is: a byte each. It is apart from the [`Batch`] to stay in a register.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lengths(u32);

impl Lengths {
    #[inline(always)]
    pub fn is_full(self) -> bool {
        const { assert!(BATCH.is_power_of_two()) };
        self.0 & u32::from_le_bytes([BATCH as u8; 4]) != 0
    }

    #[inline(always)]
    fn of(self, quad: usize) -> usize {
        usize::from((self.0 >> (8 * quad)) as u8)
    }
}

/// For the lanes of two quads, a byte for each that is 1 if it has any.
static QUADS: [u16; 256] = table!(256, |lanes| u16::from_le_bytes([(lanes & 15 != 0) as u8, (lanes >> 4 != 0) as u8]));

/// Up to [`BATCH`] vectors of work, as a queue for each of the four quads.
pub(crate) struct Batch([Item; BATCH]);

impl Default for Batch {
    fn default() -> Self {
        Self([Item::default(); BATCH])
    }
}

impl Batch {
    /// Appends a whole vector, if `lanes` has any bit set. The queues must have room.
    #[inline(always)]
    pub fn push_whole(&mut self, lengths: &mut Lengths, lanes: u16, tag: Tag, more: Option<[u32; 4]>) {
        self.write(*lengths, 0, tag, more);
        lengths.0 += u32::from(lanes != 0);
    }

    /// Appends each quad that has a bit set in `lanes`, with no branch to mispredict.
    #[inline(always)]
    pub fn push_quads(&mut self, lengths: &mut Lengths, lanes: u16, tag: Tag, more: Option<[u32; 4]>) {
        for quad in 0..4 {
            self.write(*lengths, quad, tag, more);
        }
        let [upper, lower] = lanes.to_le_bytes();
        lengths.0 += u32::from(QUADS[usize::from(upper)]) | u32::from(QUADS[usize::from(lower)]) << 16;
    }

    #[inline(always)]
    fn write(&mut self, lengths: Lengths, quad: usize, tag: Tag, more: Option<[u32; 4]>) {
        let item = &mut self.0[lengths.of(quad) % BATCH];
        item.tags[quad] = tag;
        if let Some(more) = more {
            item.more[quad] = more;
        }
    }

    /// The items in the queues. Short queues are padded with zeros.
    pub(super) fn items(&mut self, lengths: Lengths, packing: Packing) -> &[Item] {
        let len = (0..4).map(|quad| lengths.of(quad)).fold(0, usize::max).min(BATCH);
        for quad in (0..4).filter(|_| packing == Packing::Quads) {
            for item in self.0[..len].iter_mut().skip(lengths.of(quad)) {
                (item.tags[quad], item.more[quad]) = Default::default();
            }
        }
        &self.0[..len]
    }
}

/// A set of a batch's vectors.
pub(super) type Live = crate::bits::Bits;

/// What a routine reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bindings<'a> {
    /// As left by [`super::Routine::extend_uniforms`].
    pub uniforms: &'a [u32],
    pub records: &'a [u32],
    pub textures: &'a [Arc<Packed>],
}

impl Bindings<'_> {
    pub(super) fn bytes(&self, buffer: Buffer) -> &[u8] {
        match buffer {
            Buffer::Texture(index) => &self.textures[usize::from(index)].bytes,
            Buffer::Uniforms => bytemuck::cast_slice(self.uniforms),
            Buffer::Records => bytemuck::cast_slice(self.records),
        }
    }
}
