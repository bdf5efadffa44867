//! Runs the code on each crate's page of the manual.

macro_rules! pages {
    ($($name:ident $feature:literal)*) => {$(
        #[cfg(feature = $feature)]
        #[doc = include_str!(concat!("../../../docs/crates/", $feature, ".md"))]
        struct $name;
    )*};
}
pages! {
    ArrayVec "arrayvec"
    Glam "glam"
    Itertools "itertools"
    Libm "libm"
    Nalgebra "nalgebra"
    Ndarray "ndarray"
    NumComplex "num-complex"
    Rayon "rayon"
}
