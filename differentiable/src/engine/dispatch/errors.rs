//! The error of a `Result` is [`Untracked`], until a variable's type shows that it has no floats.

use super::{Discrete, Probe, Ruled, Taken, Untaken};
use crate::engine::{
    Boxed, Buffer, Constant, Flag, Inert, Live, Maybe, Mirror, Mut, NIL, Nil, No, Not, Nothing,
    Pullback, Ref, Shadow, Slice, Untracked, When, Yes, nothing,
};
use alloc::collections::{BTreeMap, VecDeque};
use alloc::{boxed::Box, rc::Rc, sync::Arc, vec::Vec};
use core::marker::PhantomData;

/// `cleared` gives a variable its shadow, and the pullback of that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe_error<T: ?Sized, S>(_: &T, _: &S) -> Probe<(PhantomData<T>, S), 0> {
    Probe::new()
}

impl<T: Discrete> Probe<(PhantomData<T>, Untracked), 0> {
    pub fn cleared(&self, _: Untracked) -> (Nil, Nothing<Nil, Untracked>) {
        (NIL, nothing())
    }
}

impl<T> Probe<T, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cleared<S>(&self, shadow: S) -> (S, Identity<S, Yes>) {
        (shadow, Identity(When::of(true), PhantomData))
    }
}

/// The shadow of an error, by whether it has been made from floats with derivatives.
pub trait Reports {
    type Shadow: Shadow;
}
impl Reports for Yes {
    type Shadow = Untracked;
}
impl Reports for No {
    type Shadow = Nil;
}

impl<T: Mirror, E> Probe<Result<T, E>, 0> {
    /// The shadow of an `Err`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn failure<Floats>(&self, _: PhantomData<Floats>) -> Maybe<T::Shadow> {
        Shadow::zero()
    }
}

impl<T, E> Probe<Result<T, E>, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn failure<Floats: Reports>(&self, _: PhantomData<Floats>) -> Floats::Shadow {
        Shadow::zero()
    }
}

/// Another type's variant of that name is refused where it is used.
impl<T> Probe<T, 2> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn failure<Floats>(&self, _: PhantomData<Floats>) -> Untracked {
        Shadow::zero()
    }
}

/// A `Result`, or what may lead to one without a shadow that shows it.
pub trait Fallible {}
impl<T, E> Fallible for Result<T, E> {}
impl<R: Fallible> Fallible for Option<R> {}
impl<R: Fallible> Fallible for Box<R> {}
impl<R: Fallible> Fallible for Vec<R> {}
impl<R: Fallible> Fallible for [R] {}
impl<R: Fallible, const N: usize> Fallible for [R; N] {}
impl<R: Fallible + ?Sized> Fallible for &R {}
impl<R: Fallible + ?Sized> Fallible for &mut R {}

macro_rules! holders {
    ($([$($generics:tt)*] $holder:ty),*) => {$(impl<$($generics)* T, E> Fallible for $holder {})*};
}
holders! {
    [] Rc<Result<T, E>>, [] Arc<Result<T, E>>, [] VecDeque<Result<T, E>>, [K,] BTreeMap<K, Result<T, E>>,
    ['a,] core::slice::Iter<'a, Result<T, E>>, [] alloc::vec::IntoIter<Result<T, E>>
}
#[cfg(feature = "std")]
holders!([K, H,] std::collections::HashMap<K, Result<T, E>, H>);

/// A type that has no error with floats where its shadow `S` shows none.
pub trait Reportless<S> {}
impl<T: ?Sized> Reportless<()> for T {}
impl<T: ?Sized, Why> Reportless<Constant<Why>> for T {}
impl<T: Reportless<S>, S, E: Discrete> Reportless<Maybe<S>> for Result<T, E> {}
impl<T: Reportless<S>, S> Reportless<Maybe<S>> for Option<T> {}
impl<T: Reportless<S> + ?Sized, S: Shadow> Reportless<Ref<S>> for &T {}
impl<T: Reportless<S> + ?Sized, S: Shadow> Reportless<Mut<S>> for &mut T {}
impl<T: Reportless<S> + ?Sized, S: Shadow> Reportless<Boxed<S>> for Box<T> {}
impl<T: Reportless<S>, S: Shadow> Reportless<Buffer<S>> for Vec<T> {}
impl<T: Reportless<S>, S: Shadow> Reportless<Slice<S>> for [T] {}
impl<T: Reportless<S>, S, const N: usize> Reportless<[S; N]> for [T; N] {}

macro_rules! tuples {
    ($([$($type:ident $shadow:ident),*])*) => {$(
        impl<$($type),*> Fallible for ($($type,)*) {}
        impl<$($type: Reportless<$shadow>, $shadow),*> Reportless<($($shadow,)*)> for ($($type,)*) {}
    )*};
}
tuples!([A P] [A P, B Q] [A P, B Q, C R] [A P, B Q, C R, D S] [A P, B Q, C R, D S, E T] [A P, B Q, C R, D S, E T, F U]);

impl Taken {
    pub fn asks<Question>(self, question: Question) -> Question {
        question
    }
}
impl<R> Untaken<R> {
    pub fn asks<Question>(self, _: Question) -> Ruled {
        Ruled
    }
}
impl Ruled {
    pub fn with_error(self) {}
}

/// `with_error` gives the shadow that an operand of a plain call is judged by. One without floats of its own
/// does not show those of its error.
impl<T: Fallible + Reportless<S> + ?Sized, S: Inert + Live> Probe<(PhantomData<T>, S), 0> {
    pub fn with_error(&self) -> PhantomData<S> {
        PhantomData
    }
}
impl<T: Fallible + ?Sized, S: Inert + Live> Probe<(PhantomData<T>, S), 1> {
    pub fn with_error(&self) -> PhantomData<Untracked> {
        PhantomData
    }
}
impl<T: ?Sized, S> Probe<(PhantomData<T>, S), 2> {
    pub fn with_error(&self) -> PhantomData<S> {
        PhantomData
    }
}

/// The pullback of a shadow that is handed on as it is. Unless that is `Certain`, it may have been dropped.
#[derive(Clone, Copy)]
pub struct Identity<S, Certain: Flag>(When<Not<Certain>, bool>, PhantomData<S>);

impl<S: Shadow, Certain: Flag> Pullback for Identity<S, Certain> {
    type Seed = S;
    type Back = S;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: S) -> S {
        if self.0.get() == Some(false) { S::zero() } else { seed }
    }
}

/// The shadow of a name in a pattern, which `closure` uses. It is that of a constant if it is no variable.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn if_captured<F, S: Shadow>(_closure: &F, shadow: S) -> (S, Identity<S, No>) {
    let it = Identity(When::of(size_of::<F>() != 0), PhantomData);
    (it.run(shadow), it)
}
