//! The results of the fragment stage, by name. Only this file knows their order among a graph's outputs.

/// What the fragment stage gives, as nodes or as their values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FragmentOutputs<T> {
    /// Red, green, blue and alpha.
    pub color: [T; 4],
    /// `SV_Depth`, which replaces the triangle's depth at every sample.
    pub depth: Option<T>,
}

impl<T: Copy> FragmentOutputs<T> {
    /// Names the `outputs` of a fragment stage's graph.
    pub fn of(outputs: &[T]) -> Self {
        Self { color: [0, 1, 2, 3].map(|channel| outputs[channel]), depth: outputs.get(4).copied() }
    }

    /// The reverse of [`Self::of`].
    pub fn list(self) -> Vec<T> {
        self.color.into_iter().chain(self.depth).collect()
    }

    pub fn map<U>(self, f: impl Fn(T) -> U) -> FragmentOutputs<U> {
        FragmentOutputs { color: self.color.map(&f), depth: self.depth.map(&f) }
    }
}
