//! Support for other crates, each behind the Cargo feature of its name.

#[cfg(feature = "argmin")]
pub mod argmin;
#[cfg(any(feature = "nalgebra", feature = "nalgebra-0_34", feature = "ndarray"))]
mod dense;
#[cfg(any(feature = "glam", feature = "num-complex"))]
mod flat;
#[cfg(feature = "glam")]
pub mod glam;
#[cfg(feature = "itertools")]
mod itertools;
#[cfg(feature = "levenberg-marquardt")]
pub mod levenberg_marquardt;
#[cfg(feature = "libm")]
pub mod libm;
#[cfg(doctest)]
mod manual;
#[cfg(feature = "nalgebra")]
#[path = "nalgebra/newest.rs"]
pub mod nalgebra;
#[cfg(feature = "nalgebra-0_34")]
#[path = "nalgebra/v0_34.rs"]
pub mod nalgebra_0_34;
#[cfg(feature = "ndarray")]
pub mod ndarray;
#[cfg(feature = "num-complex")]
pub mod num_complex;
#[cfg(feature = "rayon")]
pub mod rayon;
#[cfg(feature = "serde")]
pub mod serde;
#[cfg(any(feature = "arrayvec", feature = "smallvec"))]
mod vectors;

/// The traits that hold rules and their markers.
pub mod prelude {
    #[cfg(feature = "glam")]
    pub use super::glam::prelude::*;
    #[cfg(feature = "itertools")]
    pub use super::itertools::prelude::*;
    #[cfg(feature = "nalgebra")]
    pub use super::nalgebra::prelude::*;
    #[cfg(feature = "nalgebra-0_34")]
    pub use super::nalgebra_0_34::prelude::*;
    #[cfg(feature = "ndarray")]
    pub use super::ndarray::prelude::*;
    #[cfg(feature = "num-complex")]
    pub use super::num_complex::prelude::*;
    #[cfg(any(feature = "arrayvec", feature = "smallvec"))]
    pub use super::vectors::prelude::*;
}

/// Other crates' free functions, and their rules under the same names.
pub mod foreign {
    pub mod functions {
        #[cfg(feature = "glam")]
        pub use crate::integrations::glam::free::functions::*;
        #[cfg(feature = "libm")]
        pub use crate::integrations::libm::functions::*;
    }
    pub mod rules {
        #[cfg(feature = "glam")]
        pub use crate::integrations::glam::free::rules::*;
        #[cfg(feature = "libm")]
        pub use crate::integrations::libm::rules::*;
    }
}

/// Keeps its input if the feature is on. A `cfg` in generated code would ask the user's crate.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => {};
}
