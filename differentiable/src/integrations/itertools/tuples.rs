//! `tuples` and `tuple_windows`.

use super::Adaptor;
use super::carried::{Carried, Carrying};
use crate::engine::{Any, ByValue, Cell, Either, Found, Mode, No, Shadow, Stop, relay};
use crate::rules::iterator::route::{Adapted, Adapts, Lifted, OnCursor, Plain};
use crate::rules::iterator::stage::{Stage, Staged, Stepped};
use core::marker::PhantomData;
use itertools::{Itertools, traits::HomogeneousTuple};

/// A tuple of `V`s.
pub trait Tuple<V>: Sized {
    /// One as long.
    type Of<U>: HomogeneousTuple<Item = U>;
    type Shadow<E: Shadow>: Shadow;
    fn gather<E: Shadow>(
        tape: &Either,
        parts: Self::Of<Carried<V, E>>,
    ) -> (Self, Cell<Self::Shadow<E>>);
}

macro_rules! tuple {
    ($($_type:ident $index:tt)*) => {
        impl<V> Tuple<V> for ($(tuple!(@each $index V),)*) {
            type Of<U> = ($(tuple!(@each $index U),)*);
            type Shadow<E: Shadow> = Self::Of<E>;
            #[inline]
            fn gather<E: Shadow>(tape: &Either, parts: Self::Of<Carried<V, E>>) -> (Self, Cell<Self::Of<E>>) {
                let cells = ($(parts.$index.pair.1,)*);
                let back = move |adjoint: Self::Of<E>| { $(cells.$index.add(adjoint.$index);)* };
                (($(parts.$index.pair.0,)*), relay(tape, ($(cells.$index.load(tape),)*), back))
            }
        }
    };
    (@each $_:tt $type:ty) => { $type };
}
crate::engine::for_each_tuple!(tuple);

/// The stage from a tuple of items with the shadow `E` to the item `T`.
pub struct Gathering<'t, T, V, E>(PhantomData<fn(Carried<'t, V, E>) -> T>);
crate::engine::always_copy!([T, V, E] Gathering<'_, T, V, E>);

impl<'t, T: Tuple<V>, V, E: Shadow> Stage<T::Of<Carried<'t, V, E>>> for Gathering<'t, T, V, E> {
    type Output = (T, Cell<T::Shadow<E>>);
    #[inline]
    fn step(&mut self, tape: &Either, parts: T::Of<Carried<'t, V, E>>) -> Stepped<Self::Output> {
        Stepped::Yield(T::gather(tape, parts))
    }
}

/// Users call these with a turbofish, so the shadow's type is a parameter of the rules' trait.
macro_rules! adaptors {
    ($($name:ident $method:ident $marker:ident $rule:ident [$($clone:ident)?];)*) => {
        $(pub struct $name<T>(PhantomData<T>);

        impl<S: Shadow, Each: Stop<S>, T> OnCursor<S, Each> for $name<T> {
            type Strided = No;
        }

        impl<I: Iterator<Item: Sized $(+ $clone)?>, T: HomogeneousTuple<Item = I::Item>> Plain<I> for $name<T> {
            type Output = itertools::$name<I, T>;
            #[inline]
            fn plain(self, iterator: I) -> Self::Output {
                iterator.$method()
            }
        }

        impl<'t, P: Iterator<Item = (V, Cell<E>)>, V, E: Shadow, T: Tuple<V>> Lifted<'t, P, E> for $name<T>
        where
            $(Carried<'t, V, E>: $clone, T::Of<Carried<'t, V, E>>: $clone)?
        {
            type Item = T::Shadow<E>;
            type Pairs = Staged<'t, itertools::$name<Staged<'t, P, Carrying<'t>>, T::Of<Carried<'t, V, E>>>, Gathering<'t, T, V, E>>;
            #[inline]
            fn lifted(self, tape: &'t Either, pairs: P) -> Self::Pairs {
                Staged::new(tape, Staged::new(tape, pairs, Carrying(tape)).$method(), Gathering(PhantomData))
            }
        })*

        pub trait Markers {
            $(fn $marker(&self) -> Found<ByValue, Adaptor> {
                Found::NEW
            })*
        }

        pub trait Rules<S>: Sized {
            $(#[inline]
            fn $rule<'t, T, M: Mode>(self, tape: &'t M, (Any(shadow),): (Any<S>,)) -> Adapted<'t, $name<T>, Self, S, (Any<S>,)>
            where
                S: Adapts<'t, $name<T>, Self>,
            {
                shadow.adapt(tape, self, $name(PhantomData))
            })*
        }
    };
}
adaptors! {
    Tuples tuples __has1_tuples __rule1_tuples [];
    TupleWindows tuple_windows __has1_tuple_windows __rule1_tuple_windows [Clone];
}

impl<I: Iterator> Markers for I {}
impl<I: Iterator, S> Rules<S> for I {}
