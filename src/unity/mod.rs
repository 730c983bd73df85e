//! Unity's material and import-settings files.
