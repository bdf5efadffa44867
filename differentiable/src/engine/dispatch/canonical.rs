//! One shadow type for values that come from several places: a variable's, or the arms' of a branch.
//!
//! It is the type's own shadow if it has one. If not, as for a closure or a tuple that is partly
//! plain data, each source must already have the same.

use super::{Probe, Unique};
use crate::engine::{Constant, Lens, Live, Mirror, Mode, Nil, Pass, Place, Shadow};
use core::marker::PhantomData;

pub struct Exactly<S>(PhantomData<S>);
pub struct AsItIs;
/// The same for a value that has only one source.
pub struct AsItWas;

pub trait HasShadow {
    type Shadow;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wanted(&self) -> PhantomData<Exactly<Self::Shadow>> {
        PhantomData
    }
    /// The shadow of a constant of the type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shadow_kind(&self) -> PhantomData<Self::Shadow> {
        PhantomData
    }
}
impl<T: Mirror + ?Sized> HasShadow for Probe<T, 0> {
    type Shadow = T::Shadow;
}

pub trait LacksShadow {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wanted(&self) -> PhantomData<AsItIs> {
        PhantomData
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shadow_kind(&self) -> PhantomData<Nil> {
        PhantomData
    }
}
impl<T: ?Sized> LacksShadow for Probe<T, 1> {}

// The shadow of a constant temporary that a method may change. What a `&mut` leads to outlives it.
impl<T: Unique> Probe<T, 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_if_owned(&self) -> PhantomData<AsItWas> {
        PhantomData
    }
}
impl<T: Mirror> Probe<T, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_if_owned(&self) -> PhantomData<Exactly<T::Shadow>> {
        PhantomData
    }
}
impl<T> Probe<T, 2> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_if_owned(&self) -> PhantomData<AsItWas> {
        PhantomData
    }
}

pub trait Wants<From> {
    type To: Shadow;
}
impl<From, S: Shadow> Wants<From> for Exactly<S> {
    type To = S;
}
impl<From: Shadow> Wants<From> for AsItWas {
    type To = From;
}
impl<From: Live> Wants<From> for AsItIs {
    type To = From;
}
impl<Why> Wants<Constant<Why>> for AsItIs {
    type To = Nil;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn merge<W: Wants<L::Target>, L: Lens, How>(
    tape: &impl Mode,
    _: PhantomData<W>,
    place: Place<L>,
) -> (W::To, <Place<L> as Pass<W::To, How>>::Record)
where
    Place<L>: Pass<W::To, How>,
{
    place.pass(tape)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn zero_of<S: Shadow>(_: PhantomData<S>) -> S {
    S::zero()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn same<T>(_: T, _: T) {}

/// Settles what the arms of a branch wanted, now that the type of its value is known.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn wants<W, S>(_: PhantomData<W>, _: PhantomData<W>, _: &S) {}
