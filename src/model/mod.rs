//! Meshes and models.
