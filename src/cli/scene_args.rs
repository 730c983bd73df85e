//! The options that name a scene and change it.
