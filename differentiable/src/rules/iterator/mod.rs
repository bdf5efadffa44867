//! The derivatives of iterators.
//!
//! An iterator over a slice stays std's own, with a [`Cursor`](crate::engine::Cursor) as its shadow.
//! An adaptor that a cursor cannot describe becomes a [`Flow`](crate::engine::Flow).

mod adapt;
mod adaptor;
pub(super) mod collect;
pub(crate) mod collection;
pub(crate) mod draws;
mod filters;
mod folds;
pub mod iter_functions;
pub(crate) mod join;
pub mod own;
mod parameter;
mod peek;
pub(crate) mod receiver;
pub(crate) mod route;
mod search;
pub(super) mod seeking;
mod sources;
pub(crate) mod stage;
mod total_bound;
mod totals;
mod visits;

pub use parameter::StreamsItems;
pub use total_bound::{Summed, TotalBound};
#[cfg(feature = "ndarray")]
pub(crate) use {collection::Collection, route::Routed};

pub mod prelude {
    pub use super::adapt::{Adaptors as _, Clones as _, Maps as _};
    pub use super::collect::{CollectMarkers as _, Collects as _, CollectsAny as _};
    pub use super::folds::{FoldMarkers as _, Folds as _, Reduces as _};
    pub use super::join::Joining as _;
    pub use super::own::ExtendMethod as _;
    pub use super::peek::Peeks as _;
    pub use super::search::Searches as _;
    pub use super::sources::{
        FrontRemainder as _, IntoFrontRemainder as _, IntoIter as _, IntoRemainder as _,
        OptionSources as _, Remainder as _, ResultSources as _, SliceIntoIter as _,
        SliceSources as _,
    };
    pub use super::totals::{TotalMarkers as _, Totals as _};
    pub use super::visits::Visits as _;
}
