//! Versions of Unity and of packages, and the ranges that `PackageRequirements` allows.

/// A version of Unity or of a package: its major, minor and patch numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub [u32; 3]);

impl Version {
    /// The version of Unity that is taken where none is known.
    pub const DEFAULT_UNITY: Self = Self([2022, 3, 0]);

    /// Reads `2022.3.10f1`, `12.1` or `1.0.0-preview.2`. What follows the numbers is ignored.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers = text.trim().split(|c: char| c != '.' && !c.is_ascii_digit()).next()?;
        let mut numbers = numbers.split('.').map(|number| number.parse().ok());
        Some(Self([numbers.next()??, numbers.next()??, numbers.next().unwrap_or(Some(0))?]))
    }

    /// The value of the macro `UNITY_VERSION`, whose layout changed with Unity 6.
    pub(crate) fn as_macro(self) -> u64 {
        match self.0.map(u64::from) {
            [major @ (6000..), minor, patch] => (major + minor) * 10_000 + patch,
            [major, minor, patch] => major * 100 + minor.min(9) * 10 + patch.min(9),
        }
    }

    /// Whether it is in one of `ranges`, which semicolons part: `1.2` and later, `[1.2]` alone, or an
    /// interval such as `[1.2,3.4)`.
    pub(super) fn is_in(self, ranges: &str) -> bool {
        ranges.split(';').map(str::trim).any(|range| {
            let inside = range.trim_matches(['[', ']', '(', ')']);
            let unbounded = if inside.len() == range.len() { "" } else { inside };
            let (low, high) = inside.split_once(',').unwrap_or((inside, unbounded));
            Self::parse(low).is_none_or(|low| if range.starts_with('(') { self > low } else { self >= low })
                && Self::parse(high).is_none_or(|high| if range.ends_with(')') { self < high } else { self <= high })
        })
    }
}
