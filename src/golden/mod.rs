//! Golden-image suites.
