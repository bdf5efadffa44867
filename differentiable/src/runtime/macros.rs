//! The macros that lowering takes apart, without the modules and functions that share their names.
#![allow(hidden_glob_reexports, dead_code)]

mod all {
    pub use alloc::vec;
    #[cfg(all(feature = "nalgebra-0_34", not(feature = "nalgebra")))]
    pub use earlier_nalgebra::{dmatrix, dvector, matrix, point, vector};
    #[cfg(feature = "nalgebra")]
    pub use nalgebra::{dmatrix, dvector, matrix, point, vector};
    #[cfg(feature = "ndarray")]
    pub use ndarray::{array, azip, concatenate, stack};
}

pub use all::*;

mod vec {}
fn concatenate() {}
fn stack() {}

/// Stands in for the macro of an annotated trait, which would give its first block.
#[doc(hidden)]
#[macro_export]
macro_rules! __no_trait {
    ($annotated:tt { $($otherwise:tt)* }) => { $($otherwise)* };
}
pub use __no_trait as no_trait;

/// What the closure in [`returned`] ends with. No macro that returns an `Ok` of its own fits that.
pub struct Passed;

/// The error that a macro like `ensure!` returns from its function with.
#[doc(hidden)]
#[macro_export]
macro_rules! __returned {
    (bail, $($name:ident)::+, $($arguments:tt)*) => {
        (|| -> ::core::result::Result<$crate::runtime::macros::Passed, _> { $($name)::+!($($arguments)*); })().map(|_| ())
    };
    // The arguments fail the test. That stands for `ensure!` only if this is anyhow's.
    (failed, $($name:ident)::+, $($arguments:tt)*) => {{
        {
            use $($name)::+ as only_the_ensure_of_anyhow_may_move_a_value;
            mod usual { pub use ::anyhow::ensure as only_the_ensure_of_anyhow_may_move_a_value; }
            { use usual::*; use only_the_ensure_of_anyhow_may_move_a_value as _; }
        }
        $crate::runtime::macros::returned!(ensure, $($name)::+, false, $($arguments)*)
    }};
    (context, $call:expr) => {
        ::core::result::Result::<$crate::runtime::Withheld, _>::map($call, |_| ())
    };
    (ensure, $($name:ident)::+, $($arguments:tt)*) => {
        (|| {
            $($name)::+!($($arguments)*);
            ::core::result::Result::Ok($crate::runtime::macros::Passed)
        })().map(|_| ())
    };
}
pub use __returned as returned;
