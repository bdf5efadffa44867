//! The derivatives of iterators.
//!
//! An iterator over a slice stays std's own, with a [`Cursor`](crate::engine::Cursor) as its shadow.
//! An adaptor that a cursor cannot describe becomes a [`Flow`](crate::engine::Flow).

mod adapt;
mod adaptor;
mod collect;
mod collection;
pub(crate) mod draws;
mod filters;
mod folds;
pub mod iter_functions;
mod join;
mod parameter;
mod peek;
mod receiver;
mod route;
mod search;
mod sources;
mod stage;
mod totals;
mod vector;

pub use parameter::StreamsItems;
#[cfg(feature = "ndarray")]
pub(crate) use {collection::Collection, route::Routed};

pub mod prelude {
    pub use super::adapt::{Adaptors as _, Clones as _, Maps as _};
    pub use super::collect::{CollectMarkers as _, Collects as _};
    pub use super::folds::{FoldMarkers as _, Folds as _, Visits as _};
    pub use super::join::Joining as _;
    pub use super::peek::Peeks as _;
    pub use super::search::{Comparisons as _, Searches as _};
    pub use super::sources::{
        IntoIter as _, IntoRemainder as _, OptionSources as _, Remainder as _, ResultSources as _,
        SliceIntoIter as _, SliceSources as _,
    };
    pub use super::totals::{TotalMarkers as _, Totals as _};
    pub use super::vector::VectorIterators as _;
}
