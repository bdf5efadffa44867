//! The derivatives of iterators.
//!
//! An iterator over a slice stays std's own, with a [`Cursor`](crate::runtime::Cursor) as its shadow.
//! An adaptor that a cursor cannot describe becomes a [`Flow`](crate::runtime::Flow).

mod receiver;
mod sources;

pub mod prelude {
    pub use super::sources::{
        IntoIter as _, IntoRemainder as _, Remainder as _, SliceIntoIter as _, SliceSources as _,
    };
}
