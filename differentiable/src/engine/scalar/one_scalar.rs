//! Which types have floats of just one kind. That is then the type of a Jacobian's entries.

use super::Scalar;
use crate::engine::{Mirror, No, Shadow, Yes, for_each_tuple};
use alloc::{boxed::Box, collections::VecDeque, rc::Rc, string::String, sync::Arc, vec::Vec};
use core::marker::PhantomData;

/// Each of its floats is an `S`.
pub trait OneScalar<S> {}

/// [`OneScalar`] by cases. Without `IsScalar`, the impl for a `&T` would overlap that for a scalar.
pub trait MadeOf<S, IsScalar = No> {}

impl<S, X: Mirror + MadeOf<S, <X::Shadow as Shadow>::Real> + ?Sized> OneScalar<S> for X {}
impl<S: Scalar> MadeOf<S, Yes> for S {}

macro_rules! made_of {
    ($([$($generics:tt)*] $($type:ty),*;)*) => {$(made_of!(@each [$($generics)*] $($type),*);)*};
    (@each $generics:tt $($type:ty),*) => {$(made_of!(@one $generics $type);)*};
    (@one [$($generics:tt)*] $type:ty) => { impl<Float, $($generics)*> MadeOf<Float> for $type {} };
}
made_of! {
    [] u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, (), bool, char, str, String, core::cmp::Ordering,
    core::convert::Infallible;
    [X: ?Sized] PhantomData<X>;
    [X: OneScalar<Float> + ?Sized] &X, Box<X>, Rc<X>, Arc<X>;
    [X: OneScalar<Float>] [X], Vec<X>, VecDeque<X>, Option<X>;
    [X: OneScalar<Float>, const N: usize] [X; N];
}

macro_rules! tuple {
    ($($type:ident $index:tt)*) => { made_of!(@one [$($type: OneScalar<Float>),*] ($($type,)*)); };
}
for_each_tuple!(tuple);
