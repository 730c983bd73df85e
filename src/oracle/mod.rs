//! Judges frames from GPUs.
