//! The checker's own copies of its arguments, which it can move.

use alloc::borrow::ToOwned;
use core::{borrow::Borrow, marker::PhantomData};

/// `Argument(value).hold()` gives an owned value, and the way to pass it as `value` was passed. The
/// inherent method wins for a reference, and that of [`Hold`] is found otherwise.
pub struct Argument<T>(pub T);

impl<T: ToOwned + ?Sized> Argument<&T> {
    pub fn hold(self) -> (T::Owned, ByReference<T>) {
        (self.0.to_owned(), ByReference(PhantomData))
    }
}

pub trait Hold<T> {
    fn hold(self) -> (T, ByValue);
}

impl<T> Hold<T> for Argument<T> {
    fn hold(self) -> (T, ByValue) {
        (self.0, ByValue)
    }
}

pub struct ByReference<T: ?Sized>(PhantomData<T>);

impl<T: ToOwned + ?Sized> ByReference<T> {
    pub fn pass<'a>(&self, held: &'a T::Owned) -> &'a T {
        held.borrow()
    }
}

pub struct ByValue;

impl ByValue {
    pub fn pass<T: Clone>(&self, held: &T) -> T {
        held.clone()
    }
}
