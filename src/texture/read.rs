//! What one texture instruction asks of the sampler.

use std::ops::Range;

use super::settings::Dimension;

/// Describes a read. Its arguments are floats: the coordinates, then those of its [`Lod`], then the
/// reference if it compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Read {
    /// As the shader declares it. A 2D texture of one texel stands in for any.
    pub dimension: Dimension,
    pub operation: Operation,
    pub lod: Lod,
    /// In texels of the level that is read.
    pub offset: [i8; 3],
}

/// What the four results of a read are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    /// The filtered red, green, blue and alpha.
    Filter,
    /// Four times the filtered outcome of comparing red: 1 where the reference is no less, which with reversed depth is no further.
    Compare,
    /// This channel of the top level's four nearest texels: at (-u, +v), (+u, +v), (+u, -v) and (-u, -v).
    Gather(u8),
    /// The outcomes of comparing the same four.
    GatherCompare,
    /// The level of detail within the texture's levels, and three times before it was clamped.
    LevelOfDetail,
    /// The top level's width, height and layers, and the number of levels. The arguments do not matter.
    Size,
}

/// How a read finds its level of detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lod {
    /// From the quad's coarse derivatives; no arguments. Fragment stage only.
    Implicit,
    /// The same, plus one argument. Fragment stage only.
    Bias,
    /// One argument, the level.
    Level,
    /// The change of each coordinate but an array's index for a step in x, then for one in y.
    Gradient,
}

impl Read {
    /// A filtered read of a 2D texture.
    pub fn plain(lod: Lod) -> Self {
        Self { dimension: Dimension::D2, operation: Operation::Filter, lod, offset: [0; 3] }
    }

    /// How many coordinates it takes.
    pub fn coordinates(self) -> usize {
        if self.dimension == Dimension::D2 { 2 } else { 3 }
    }

    /// How many of those have gradients.
    pub fn axes(self) -> usize {
        if matches!(self.dimension, Dimension::D2 | Dimension::Array) { 2 } else { 3 }
    }

    /// Which arguments are those of its [`Lod`].
    pub fn lod_arguments(self) -> Range<usize> {
        let count = match self.lod {
            Lod::Implicit => 0,
            Lod::Bias | Lod::Level => 1,
            Lod::Gradient => 2 * self.axes(),
        };
        self.coordinates()..self.coordinates() + count
    }

    pub fn compares(self) -> bool {
        matches!(self.operation, Operation::Compare | Operation::GatherCompare)
    }

    pub fn gathers(self) -> bool {
        matches!(self.operation, Operation::Gather(_) | Operation::GatherCompare)
    }

    /// How many arguments it takes.
    pub fn arguments(self) -> usize {
        self.lod_arguments().end + usize::from(self.compares())
    }

    /// Whether it needs the other lanes of its quad.
    pub fn takes_derivatives(self) -> bool {
        matches!(self.lod, Lod::Implicit | Lod::Bias)
    }

    /// The channel of the texture that one of its results depends on.
    pub fn channel(self, result: u8) -> Option<u8> {
        match self.operation {
            Operation::Filter => Some(result),
            Operation::Gather(channel) => Some(channel),
            Operation::Compare | Operation::GatherCompare => Some(0),
            Operation::LevelOfDetail | Operation::Size => None,
        }
    }
}
