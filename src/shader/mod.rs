//! Compiles Unity `.shader` files.
