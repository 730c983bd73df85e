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
mod layout;
mod mark;
mod orphans;
mod outcome;
mod patterns;
mod pictures;
mod reach;
mod report;
mod run;
mod store;
mod suite;

pub use difference::Difference;
pub use layout::{REFERENCES, SCENES};
pub use outcome::{CaseResult, Outcome, Summary};
pub use patterns::assets_matching;
pub use reach::Unseen;
pub use store::Store;
pub use suite::{Shard, Suite};
