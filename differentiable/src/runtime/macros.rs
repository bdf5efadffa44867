//! The macros that lowering takes apart, without the modules and functions that share their names.
#![allow(hidden_glob_reexports, dead_code)]

mod all {
    pub use alloc::vec;
    #[cfg(feature = "ndarray")]
    pub use ndarray::{array, concatenate, stack};
}

pub use all::*;

mod vec {}
fn concatenate() {}
fn stack() {}
