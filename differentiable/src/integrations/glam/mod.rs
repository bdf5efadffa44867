//! The derivatives of `glam`.

mod algebra;
pub mod free;
mod limits;
mod matrix;
mod operators;
mod quaternion;
mod rotation;
mod swizzle;
mod transform;
mod types;
mod vector;

pub mod prelude {
    pub use super::matrix::prelude::*;
    pub use super::quaternion::prelude::*;
    pub use super::swizzle::prelude::*;
    pub use super::transform::prelude::*;
    pub use super::vector::prelude::*;
}

/// Gives several types one table of rules, in which the aliases of [`types`] name their relatives.
macro_rules! tables {
    ($($group:ident for $types:tt $rules:tt)*) => {
        $(tables!(@group $group $types $rules);)*

        pub mod prelude {
            $(#[allow(unused_imports, reason = "a table may have no methods")]
            pub use super::$group::prelude::*;)*
        }
    };
    (@group $group:ident [$($type:ident)*] $rules:tt) => {
        #[allow(non_snake_case, unused_imports)]
        mod $group {
            $(mod $type {
                use super::super::*;
                use crate::integrations::{flat::*, glam::{algebra::*, limits::*, rotation::*, types::$type::*}};
                use crate::{rules::slope::Slope, rules::slopes};
                use num_traits::Float;

                tables!(@type $rules);
            })*

            pub mod prelude {
                $(pub use super::$type::prelude::*;)*
            }
        }
    };
    (@type { $(functions $functions:tt)? $(methods $methods:tt)? $(items { $($items:tt)* })? }) => {
        $(functions!(for This $functions);)?
        $(methods!(Rules for This $methods);)?
        $($($items)*)?

        pub mod prelude {
            $(crate::integrations::glam::tables!(@export $methods);)?
        }
    };
    (@export $methods:tt) => { pub use super::Rules as _; };
}
use tables;
