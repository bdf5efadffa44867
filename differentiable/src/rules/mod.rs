//! The derivatives of std's operations, by topic. Rustc picks a rule from the types, so adding one
//! needs no change to the macros.

mod arithmetic;
mod by_trait;
pub(crate) mod calls;
pub(crate) mod cells;
mod clone;
pub(crate) mod conversion;
mod cow;
pub(crate) mod curvature;
mod dual;
pub(crate) mod elementary;
mod float;
pub(crate) mod formulas;
pub mod functions;
mod guards;
mod interior;
pub(crate) mod iterator;
mod lift;
mod map;
pub mod num_traits;
mod number_bounds;
mod numbers;
mod option;
pub mod plain_functions;
mod pointer;
pub(crate) mod powers;
mod range;
mod recalled;
pub(crate) mod sequence;
mod sizes;
pub(crate) mod slope;
pub(crate) mod ties;

pub use arithmetic::*;
pub use conversion::as_mut::{AsMutBound, OwnAsMut, ViewedMut};
pub use conversion::bounds::{AsRefBound, BorrowBound, IntoBound, OwnAsRef, Viewed};
pub use conversion::cast::ToFloatBound;
pub use conversion::from::{Convert, FromRule, IntoRule, Varying};
pub use conversion::try_into::TryFromRule;
pub(crate) use elementary::{Elementary, with_slopes};
pub use float::*;
pub(crate) use guards::scale;
#[cfg(feature = "ndarray")]
pub(crate) use iterator::{Collection, Routed, receiver};
pub use iterator::{StreamsItems, Summed, TotalBound, iter_functions, own};
#[cfg(any(feature = "glam", feature = "ndarray"))]
pub(crate) use lift::Join;
pub(crate) use map::table::{Table, fingerprint};
pub use number_bounds::{
    AsPrimitiveBound, EuclidBound, FloatCoreBound, InvBound, MulAddBound, PowBound, RealBound,
    SignedBound,
};
pub use option::outline::Withheld;
pub use sequence::gather::{Completes, Gathering};
pub(crate) use sequence::queue::Queue;
#[cfg(any(feature = "nalgebra", feature = "nalgebra-0_34"))]
pub(crate) use {
    conversion::as_ref::AsRefRule,
    iterator::draws::{Draws, Yields},
};

/// The traits that hold rules and their markers.
pub mod prelude {
    pub use super::arithmetic::{OnKnownScalars as _, OnScalars as _};
    pub use super::by_trait::{
        ByTrait as _, TraitCastRules as _, TraitCloneRules as _, TraitIntoRules as _,
    };
    pub use super::clone::{CloneRules as _, ToOwnedRules as _, ToVecRules as _};
    pub use super::conversion::as_mut::OwnAsMut as _;
    pub use super::conversion::as_ref::{
        AsMutRule as _, AsRefMarkers as _, AsRefRule as _, TextAsRef as _,
    };
    pub use super::conversion::bounds::OwnAsRef as _;
    pub use super::conversion::from::{FromRules as _, IntoRules as _};
    pub use super::conversion::from_std::{
        BoxedSliceRules as _, ConcatRules as _, IntoVecRules as _,
    };
    pub use super::conversion::try_into::{TryFromRule as _, TryIntoRules as _};
    pub use super::cow::CowRules as _;
    pub use super::float::{FloatAssignRules as _, FloatMarkers as _, PrimitiveFloatMarkers as _};
    pub use super::interior::{CellRules as _, GuardRules as _, RefCellRules as _};
    pub use super::iterator::prelude::*;
    pub use super::map::prelude::*;
    pub use super::option::prelude::*;
    pub use super::pointer::{ArcRules as _, BoxRules as _, RcRules as _};
    pub use super::range::RangeRules as _;
    pub use super::recalled::RecallsNothing as _;
    pub use super::sequence::array::ArrayRules as _;
    pub use super::sequence::deque::DequeRules as _;
    pub use super::sequence::heap::HeapRules as _;
    pub use super::sequence::resize::{DequeResizing as _, VecResizing as _};
    pub use super::sequence::slice::{FlattenRules as _, SliceRules as _};
    pub use super::sequence::slice_mut::SliceMutRules as _;
    pub use super::sequence::sort::SortRules as _;
    pub use super::sequence::stack::VecStacking as _;
    pub use super::sequence::vec::{VecOfAny as _, VecOfArrays as _, VecRules as _};
    #[cfg(feature = "arrayvec")]
    pub use super::sizes::ArrayVecSizes as _;
    #[cfg(feature = "smallvec")]
    pub use super::sizes::SmallVecSizes as _;
    pub use super::sizes::{
        BTreeMapSizes as _, ContainsRule as _, DequeSizes as _, FlowSizes as _, HeapSizes as _,
        SliceSizes as _, VecSizes as _,
    };
    #[cfg(feature = "std")]
    pub use super::sizes::{HashMapCapacity as _, HashMapSizes as _};
}
