//! Hands the type of a field to its value, which a derivative evaluates before the struct.

use super::{AsItIs, Exactly, Probe};
use crate::engine::{Boxed, Flag, Function, Instance, Mirror, Shadow, Tape};
use alloc::vec::Vec;
use core::marker::PhantomData;

/// A type, as a value. It is invariant, so that rustc takes two that are not yet inferred for the same.
type Kind<T> = PhantomData<*mut T>;

/// Makes `_kind` that of a place, in code that never runs.
pub fn expect<T>(_kind: Kind<T>, _place: &mut T) {}

/// `value`, coerced to the type of `_kind`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn typed<T>(_kind: Kind<T>, value: T) -> T {
    value
}

pub trait Wrapper {
    type Item;
}
impl<T> Wrapper for Option<T> {
    type Item = T;
}
impl<T, E> Wrapper for Result<T, E> {
    type Item = T;
}
impl<T, const N: usize> Wrapper for [T; N] {
    type Item = T;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn item_kind<W: Wrapper>(_: Kind<W>) -> Kind<W::Item> {
    PhantomData
}

/// The type of the array in a `vec!`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn array_kind<T, const N: usize>(_: Kind<Vec<T>>) -> Kind<[T; N]> {
    PhantomData
}

pub fn function_kind<A, R>(_arguments: A, _result: PhantomData<R>) -> PhantomData<Function<A, R>> {
    PhantomData
}

/// `wanted`, for a literal with a function in it. The shadow of that may be a parameter of the literal's own.
impl<T: Mirror> Probe<T, 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_with_function(&self) -> PhantomData<Exactly<T::Shadow>> {
        PhantomData
    }
}

impl<T: Generic> Probe<T, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_with_function<Arguments>(&self) -> PhantomData<Exactly<T::Shadow>>
    where
        T: Instance<Arguments>,
    {
        PhantomData
    }
}

impl<T> Probe<T, 2> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn wanted_with_function(&self) -> PhantomData<AsItIs> {
        PhantomData
    }
}

/// A type with the derive that is an [`Instance`].
pub trait Generic {}

/// The shadow of a new pointer to a closure. There are no floats to go back through it.
#[inline]
pub fn boxed_function<Shared: Flag, A: Shadow, R: Shadow>(
    tape: &Tape,
    function: Function<A, R>,
) -> Boxed<Function<A, R>, Shared> {
    Boxed::new(tape.cell(function))
}
