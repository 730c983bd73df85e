//! The shader keywords that the engine turns on for a draw, as Unity does for lights, shadows and fog.

use std::ops::{BitAnd, BitOr, BitOrAssign};

/// A set of the engine's keywords. A material's own keywords are fixed when its shader is compiled.
///
/// Where several keywords of one `multi_compile` line are on, the last in the line wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Keywords(u64);

macro_rules! keywords {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms, reason = "these are Unity's names")]
        enum Bit {
            $($name,)*
        }

        impl Keywords {
            $(pub const $name: Self = Self(1 << Bit::$name as u32);)*

            /// The one keyword of this name, or none if the engine does not set it.
            pub fn named(name: &str) -> Self {
                match name {
                    $(stringify!($name) => Self::$name,)*
                    _ => Self::NONE,
                }
            }
        }
    };
}

keywords! {
    DIRECTIONAL POINT SPOT DIRECTIONAL_COOKIE POINT_COOKIE VERTEXLIGHT_ON
    SHADOWS_SCREEN SHADOWS_DEPTH SHADOWS_CUBE SHADOWS_SOFT
    FOG_LINEAR FOG_EXP FOG_EXP2 SOFTPARTICLES_ON UNITY_HDR_ON
    _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN _SHADOWS_SOFT
    _ADDITIONAL_LIGHTS _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHT_SHADOWS _CASTING_PUNCTUAL_LIGHT_SHADOW
    ABLATE_BLOOM ABLATE_BICUBIC ABLATE_VIGNETTE ABLATE_NEUTRAL ABLATE_ACES
}

impl Keywords {
    /// This gives the variant for one directional light, with no shadows and no fog.
    pub const NONE: Self = Self(0);

    pub fn intersects(self, other: Self) -> bool {
        self & other != Self::NONE
    }
}

impl BitOr for Keywords {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Keywords {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Keywords {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
