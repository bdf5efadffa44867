//! Adaptors of `itertools`. Each runs that crate's own on items that carry their cells.

mod carried;
mod joins;
mod tuples;

use crate::engine::Matches;
use itertools::traits::HomogeneousTuple;

/// Says that the plain call must give an adaptor of `itertools`, and the rule one with the same items.
/// Rustc thus refuses a method of another trait that has the same name.
#[derive(Clone, Copy, Default)]
pub struct Adaptor;

macro_rules! adaptors {
    ($([$($generics:tt)*] $adaptor:ty;)*) => {$(
        impl<I: Iterator, Item, Rule: Iterator<Item = Item>, $($generics)*> Matches<$adaptor, Rule> for Adaptor
        where
            $adaptor: Iterator<Item = Item>,
        {
        }
    )*};
}
adaptors! {
    [T: HomogeneousTuple<Item = I::Item>] itertools::Tuples<I, T>;
    [T: HomogeneousTuple<Item = I::Item>] itertools::TupleWindows<I, T>;
    [J] itertools::ZipEq<I, J>;
    [J] itertools::Product<I, J>;
}

pub mod prelude {
    pub use super::joins::Joining as _;
    pub use super::tuples::{Markers as _, Rules as _};
}
