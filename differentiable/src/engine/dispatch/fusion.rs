//! Confirms that the methods of a chain that has become a loop are those of `Iterator` and `Vec`.
//! None of this does anything at run time.

use super::{Probe, conjure};
use core::iter::{Cloned, Copied, Empty, Enumerate, Filter, FlatMap, Map, Product, Sum, Zip};
use core::marker::PhantomData;

#[diagnostic::on_unimplemented(
    message = "cannot differentiate this chain of methods, as `{Self}` is no iterator",
    note = "its methods only have the names of an iterator's: bind this value with `let mut` first"
)]
pub trait HasIteratorMethods {}
#[diagnostic::do_not_recommend]
impl<I: Iterator> HasIteratorMethods for I {}

pub fn has_iterator_methods(_: &impl HasIteratorMethods) {}

impl<I: Iterator> Probe<I, 0> {
    pub fn iterator(&self) -> I {
        conjure()
    }
}
impl<T> Probe<T, 1> {
    /// A stand-in, which meets no second error.
    pub fn iterator(&self) -> Empty<&'static ()> {
        conjure()
    }
}

pub const NO_ITEMS: [(); 0] = [];

pub fn to_no_items<T>(_: T) -> [(); 0] {
    NO_ITEMS
}

/// What a consumer is asked to give.
pub struct Consumed;

macro_rules! consumers {
    ($($consumer:ident $method:ident $items:ident),*) => {$(
        impl<T> $consumer<T> for Consumed {
            fn $method<I: $items<Item = T>>(_: I) -> Self {
                Self
            }
        }
    )*};
}
consumers!(Sum sum Iterator, Product product Iterator, FromIterator from_iter IntoIterator);

/// What a method of `Iterator` makes of an `I`.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate this chain of methods, as `{I}` has one of its own that is named like an iterator's",
    note = "bind this value with `let mut` first"
)]
pub trait MadeByIterator<I> {}

macro_rules! made {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<I, $($generics)*> MadeByIterator<I> for $type {}
    )*};
}
made!([] (), [] Consumed, [] Enumerate<I>, [] Copied<I>, [B] Zip<I, B>, [F] Map<I, F>, [F] Filter<I, F>);
made!([] Cloned<I>, [U: IntoIterator, F] FlatMap<I, U, F>);
made!([F] core::iter::FilterMap<I, F>, [F] core::iter::TakeWhile<I, F>);

#[diagnostic::do_not_recommend]
impl<I: Iterator<Item: IntoIterator>> MadeByIterator<I> for core::iter::Flatten<I> {}

pub fn is_made_by_iterator<I>(_: PhantomData<I>, _: impl MadeByIterator<I>) {}

/// Two functions are the same if their types are.
pub const fn are_one<F: Copy>(_: F, _: F) {}

#[diagnostic::on_unimplemented(
    message = "cannot differentiate this `extend`, as `{Self}` is no `Vec`",
    note = "its variable or its field looks like one: bind it with `let`, and write out its type"
)]
pub trait IsVector {}
impl<T> IsVector for alloc::vec::Vec<T> {}
impl<T: IsVector> IsVector for &mut T {}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_vector(_: &impl IsVector) -> bool {
    true
}
