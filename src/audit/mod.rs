//! Audits of dissolves.
