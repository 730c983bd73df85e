//! The built-in kernels. Each has a `.shader` twin beside it, for Unity, that gives the same bytes.

mod dissolve;
mod dissolve_blend;
mod dissolve_one_color;
mod dissolve_timed;
mod dissolve_triggered;
mod unlit_custom;

pub use dissolve::Dissolve;
pub use dissolve_blend::DissolveBlend;
pub use dissolve_one_color::DissolveOneColor;
pub use dissolve_timed::DissolveTimed;
pub use dissolve_triggered::DissolveTriggered;
pub use unlit_custom::UnlitCustom;

use std::sync::OnceLock;

use crate::{Error, Result, Shader};

type Compile = fn() -> Result<Shader>;

const KERNELS: [(&str, Compile); 6] = [
    ("dissolve", || Shader::from_kernel(&Dissolve)),
    ("dissolve-blend", || Shader::from_kernel(&DissolveBlend)),
    ("dissolve-one-color", || Shader::from_kernel(&DissolveOneColor)),
    ("dissolve-timed", || Shader::from_kernel(&DissolveTimed)),
    ("dissolve-triggered", || Shader::from_kernel(&DissolveTriggered)),
    ("unlit-custom", || Shader::from_kernel(&UnlitCustom)),
];

/// The names that [`named`] knows.
pub fn names() -> impl Iterator<Item = &'static str> {
    KERNELS.iter().map(|(name, _)| *name)
}

/// A built-in kernel by its name in scene files, compiled on first use.
pub fn named(name: &str) -> Result<Shader> {
    static COMPILED: [OnceLock<Result<Shader>>; KERNELS.len()] = [const { OnceLock::new() }; KERNELS.len()];
    match names().position(|known| known == name) {
        Some(index) => COMPILED[index].get_or_init(KERNELS[index].1).clone(),
        None => Err(Error::new(format!("there is no built-in kernel `{name}`"))
            .suggest(name, names())
            .help(format!("name a .shader file, or one of: {}", names().collect::<Vec<_>>().join(", ")))),
    }
}
