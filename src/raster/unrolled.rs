//! A macro for the per-triangle code.

/// `array.map(|n| ...)`, written out. The compiler often leaves `map` as a call, which in the
/// per-triangle code costs more than the work itself.
macro_rules! unrolled {
    ([$($index:expr),*], |$n:ident| $value:expr) => {
        [$({
            let $n = $index;
            $value
        }),*]
    };
}
pub(super) use unrolled;
