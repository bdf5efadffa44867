//! The derivatives of `ndarray`.
//!
//! An array's cells are laid out like its values, so whatever `ndarray` hands out that points into
//! an array finds its cells by its address. That one fact serves every view, iterator and `Zip`.

mod anchor;
mod arithmetic;
mod callbacks;
#[cfg(feature = "num-complex")]
mod complex;
mod constructors;
mod copies;
mod each_axis;
mod elementwise;
mod formula;
pub mod functions;
mod grid;
mod higher;
mod into_iter;
mod iteration;
mod layout;
mod linalg;
mod linear;
mod matrices;
mod mirror;
mod parts;
mod product;
mod reductions;
mod sequences;
#[cfg(feature = "serde")]
mod serial;
mod tangent;
mod traversal;
mod views;
mod without_rules;
mod zip;

// What the macro lowers the crate's macros and free functions to.
pub use alloc::vec;
pub use ndarray::linalg::{general_mat_mul, general_mat_vec_mul, kron};
pub use ndarray::{
    Array1, Array2, Array3, Array4, Ix1, Zip, arr0, arr1, arr2, arr3, aview_mut1, aview1, aview2,
    concatenate, stack,
};

pub mod prelude {
    pub use super::arithmetic::{UpdateRules as _, WriteRules as _};
    pub use super::callbacks::{MapMutRules as _, MapRules as _, OwnedMapRules as _};
    #[cfg(feature = "num-complex")]
    pub use super::complex::ComplexRules as _;
    pub use super::copies::{
        CopyRules as _, IntoOwnedRule as _, OwnedRules as _, ToOwnedMarker as _, ToOwnedRule as _,
        VectorRules as _,
    };
    pub use super::each_axis::{EachAxisInPlaceRule as _, EachAxisMutRule as _, EachAxisRule as _};
    pub use super::elementwise::{BinaryRules as _, ElementwiseRules as _};
    pub use super::iteration::{
        IterMutRules as _, IterRules as _, TileMutRules as _, WindowRules as _,
    };
    pub use super::layout::{
        DynamicLayoutRules as _, GrowthRules as _, LayoutRules as _, MatrixGrowthRules as _,
    };
    pub use super::parts::{
        PartMutRules as _, PartRules as _, ScalarRule as _, SharedScalarRule as _,
        SharedViewRules as _, UniqueViewRules as _,
    };
    pub use super::product::DotRules as _;
    pub use super::reductions::{ReductionRules as _, SumRules as _};
    pub use super::sequences::SequenceRules as _;
    pub use super::views::{
        DynamicRule as _, MatrixMutRules as _, MatrixRules as _, MoveRules as _, ShapeRules as _,
        ViewMutRules as _, ViewRules as _,
    };
    pub use super::zip::prelude::*;
}
