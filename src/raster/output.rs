//! Copies finished tiles into images: the picture, the depth and stencil that are read back, and textures.

use arrayvec::ArrayVec;
use wide::i32x4;

use super::layout::{Buffers, STAMP, TILE, four_words, plane};
use super::unrolled::unrolled;
use crate::pipeline::Attachment;
use crate::simd::{Vector, fill_rows};

/// What an image holds for each pixel: a part of the first sample, after colour has been resolved into it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    /// Its stored words.
    Color,
    /// A float.
    Depth,
    /// A byte.
    Stencil,
}

impl From<Attachment> for Content {
    fn from(attachment: Attachment) -> Self {
        match attachment {
            Attachment::Color => Self::Color,
            Attachment::Depth => Self::Depth,
        }
    }
}

impl Content {
    /// The size of a pixel.
    pub fn bytes(self, buffers: Buffers) -> usize {
        match self {
            Self::Color => 4 * buffers.color_words(),
            Self::Depth => 4,
            Self::Stencil => 1,
        }
    }
}

/// An image that a pass fills.
pub(super) struct Output<'a> {
    pub content: Content,
    /// In the order in which they are rasterized.
    pub rows: Vec<&'a mut [u8]>,
    /// For each tile, whether its pixels are all zeros already. It is empty if that is not kept track of.
    pub blank: &'a mut [bool],
}

impl<'a> Output<'a> {
    /// The part that each row of tiles covers, if a row has this many `columns` of them.
    pub fn bands(&mut self, columns: usize) -> impl Iterator<Item = Band<'_, 'a>> {
        let (content, mut blank) = (self.content, self.blank.chunks_mut(columns));
        self.rows.chunks_mut(TILE).map(move |rows| Band { content, rows, blank: blank.next().unwrap_or_default() })
    }
}

pub(super) struct Band<'a, 'r> {
    content: Content,
    rows: &'a mut [&'r mut [u8]],
    blank: &'a mut [bool],
}

/// A tile's part of an [`Output`].
pub(super) struct Window<'a> {
    content: Content,
    pub rows: ArrayVec<&'a mut [u8], TILE>,
    is_blank: Option<&'a mut bool>,
}

/// Cuts a band into a window for each tile.
pub(super) fn windows<'a>(Band { content, rows, blank }: Band<'a, '_>, buffers: Buffers) -> Vec<Window<'a>> {
    let step = TILE * content.bytes(buffers);
    let (mut windows, mut blank) = (Vec::new(), blank.iter_mut());
    windows.resize_with(rows[0].len().div_ceil(step), || Window {
        content,
        rows: ArrayVec::new(),
        is_blank: blank.next(),
    });
    for row in rows {
        windows.iter_mut().zip(row.chunks_mut(step)).for_each(|(window, part)| window.rows.push(part));
    }
    windows
}

impl Window<'_> {
    /// Fills it for a tile that is as it was cleared.
    pub fn clear(&mut self, buffers: Buffers, color: [u32; 4]) {
        let words = match (self.content, buffers.color_words()) {
            (Content::Color, 1) => [color[0]; 4],
            (Content::Color, _) => color,
            _ => [0; 4],
        };
        // Most of a shadow map stays empty from frame to frame, and fresh pages need never be touched.
        let is_blank = words == [0; 4];
        if !(self.mark_blank(is_blank) && is_blank) {
            fill_rows(&mut self.rows, |_, _| bytemuck::cast(words));
        }
    }

    /// Notes whether it is about to be all zeros, and tells whether it is known to be now.
    fn mark_blank(&mut self, is_blank: bool) -> bool {
        self.is_blank.as_deref_mut().is_some_and(|known| std::mem::replace(known, is_blank))
    }

    /// Fills it from a tile's `planes`.
    pub fn copy(&mut self, buffers: Buffers, planes: &[Vector]) {
        self.mark_blank(false);
        let copy_words = |rows: &mut [&mut [u8]], index| {
            let plane = plane(planes, index);
            fill_rows(rows, |x, y| bytemuck::cast(four_words(plane, x, y)));
        };
        match (self.content, buffers.color_words()) {
            (Content::Depth, _) => copy_words(&mut self.rows, buffers.depth(0)),
            (Content::Color, 1) => copy_words(&mut self.rows, buffers.color(0, 0)),
            (Content::Color, _) => {
                let channels = [0, 1, 2, 3].map(|word| plane(planes, buffers.color(0, word)));
                // Four rows at a time are turned from planes into pixels, in the first-level cache.
                let mut pixels = [[[i32x4::ZERO; STAMP]; TILE / STAMP]; STAMP];
                for (top, rows) in (0..).step_by(STAMP).zip(self.rows.chunks_mut(STAMP)) {
                    for (y, row) in (top..).zip(&mut pixels) {
                        for (x, four) in row.iter_mut().enumerate() {
                            *four = i32x4::transpose(unrolled!([0, 1, 2, 3], |n| bytemuck::cast(four_words(
                                channels[n],
                                x,
                                y
                            ))));
                        }
                    }
                    fill_rows(rows, |x, y| bytemuck::cast(pixels[y % STAMP].as_flattened()[x % TILE]));
                }
            }
            (Content::Stencil, _) => {
                let plane = plane(planes, buffers.stencil(0));
                for (y, row) in self.rows.iter_mut().enumerate() {
                    row.iter_mut().enumerate().for_each(|(x, byte)| *byte = four_words(plane, x / 4, y)[x % 4] as u8);
                }
            }
        }
    }
}
