//! Golden images: pictures that must stay exactly as they are.
//!
//! A [`Store`] is a folder of them. [`Store::assert`] checks one picture in a `cargo test`, and a
//! [`Suite`] checks a folder of scenes, as `ablate test` does.
//!
//! ```
//! use ablate::golden::Store;
//! use ablate::{Frame, Renderer};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let picture = Renderer::new().render(&Frame::default())?;
//! let store = Store::new(&folder);
//! # store.clone().updating(true).assert("empty", &picture);
//! store.assert("empty", &picture);
//! # Ok::<(), ablate::Error>(())
//! ```

mod difference;
mod junit;
mod outcome;
mod report;
mod store;
mod suite;

pub use difference::Difference;
pub use outcome::{CaseResult, Outcome, Summary};
pub use store::Store;
pub use suite::{Shard, Suite};
