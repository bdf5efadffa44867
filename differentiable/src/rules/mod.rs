//! The derivatives of std's operations, by topic. Rustc picks a rule from the types, so adding one
//! needs no change to the macros.

mod arithmetic;
mod array;
mod bounds;
pub(crate) mod calls;
pub(crate) mod cells;
mod clone;
mod convert;
mod deque;
mod float;
mod from_std;
pub mod functions;
mod gather;
mod growth;
mod iterator;
mod length;
mod lift;
mod map;
mod map_iteration;
mod option;
mod option_borrow;
mod optional;
mod pointer;
mod queue;
mod slice;
mod slice_mut;
mod sort;
mod table;
mod vec;

pub use arithmetic::*;
pub use bounds::{AsRefBound, IntoBound, OwnAsRef, Viewed};
pub use convert::{FromRule, Varying};
pub use float::*;
pub use gather::{Completes, Gathering};
#[cfg(feature = "nalgebra")]
pub(crate) use iterator::draws::{Draws, Yields};
pub use iterator::{FeedsItems, iter_functions};
pub(crate) use queue::Queue;
pub(crate) use table::{Table, fingerprint};
#[cfg(feature = "ndarray")]
pub(crate) use {
    iterator::{Collection, Routed},
    lift::Join,
};

/// The traits that hold rules and their markers.
pub mod prelude {
    pub use super::array::ArrayRules as _;
    pub use super::bounds::OwnAsRef as _;
    pub use super::clone::{CloneRules as _, ToOwnedRules as _, ToVecRules as _};
    pub use super::convert::{
        FromRules as _, IntoRules as _, SliceIntoRules as _, ToFloatMarkers as _, VecIntoRules as _,
    };
    pub use super::deque::{DequeEndRules as _, DequeRules as _};
    pub use super::float::{FloatAssignRules as _, FloatMarkers as _};
    pub use super::from_std::{BoxedSliceRules as _, ConcatRules as _, IntoVecRules as _};
    pub use super::iterator::prelude::*;
    pub use super::length::{BTreeMapLength as _, DequeLength as _, SliceLength as _};
    pub use super::map::{BTreeEntryRules as _, BTreeMapRules as _};
    pub use super::option::{BoolRules as _, OptionRules as _, ResultRules as _};
    pub use super::option_borrow::{
        NestedOptionRules as _, OptionMutRules as _, OptionRefRules as _,
    };
    pub use super::pointer::{
        ArcRules as _, AsMutRule as _, AsRefMarkers as _, AsRefRule as _, BoxRules as _,
        RcRules as _, TextAsRef as _,
    };
    pub use super::slice::{FlattenRules as _, SliceRules as _};
    pub use super::slice_mut::SliceMutRules as _;
    pub use super::sort::{SearchRules as _, SortRules as _};
    pub use super::vec::{CapacityRules as _, VecRules as _};
    #[cfg(feature = "std")]
    pub use super::{length::HashMapLength as _, map::HashEntryRules as _, map::HashMapRules as _};
    #[allow(unused_imports, reason = "it is empty without features")]
    pub use crate::integrations::prelude::*;
    pub use crate::operators::function::CallRules as _;
}
