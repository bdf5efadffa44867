//! How much arithmetic some operations are, if they are nothing else. In forward mode their pullbacks'
//! types tell, through the user's own operators and functions.

use super::{Mode, Pullback, Slot, always_copy};
use core::marker::PhantomData;

/// Nested tuples, with the records of operations' pullbacks as their leaves.
pub trait Cost {
    /// See [`Pullback::PRODUCTS`].
    const PRODUCTS: Option<usize>;
}

impl<P: Pullback> Cost for Slot<P> {
    const PRODUCTS: Option<usize> = P::PRODUCTS;
}

impl<C: Cost> Cost for PhantomData<C> {
    const PRODUCTS: Option<usize> = C::PRODUCTS;
}

impl Cost for () {
    const PRODUCTS: Option<usize> = Some(0);
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Cost, $($rest: Cost),*> Cost for ($first, $($rest,)*) {
            const PRODUCTS: Option<usize> = match ($first::PRODUCTS, <($($rest,)*)>::PRODUCTS) {
                (Some(first), Some(rest)) => Some(first.saturating_add(rest)),
                _ => None,
            };
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H);

/// Stands for operations whose pullbacks are not known.
pub struct UnknownCost;

impl Cost for UnknownCost {
    const PRODUCTS: Option<usize> = None;
}

/// What forward mode has for the pullback of a function that runs the operations `C`, and does
/// nothing else.
pub struct Costed<C, Seed, Back>(PhantomData<fn(C, Seed) -> Back>);
always_copy!([C, Seed, Back] Costed<C, Seed, Back>);

impl<C, Seed, Back> Costed<C, Seed, Back> {
    pub(super) const NEW: Self = Self(PhantomData);
}

impl<C: Cost, Seed, Back> Pullback for Costed<C, Seed, Back> {
    type Seed = Seed;
    type Back = Back;
    const PRODUCTS: Option<usize> = C::PRODUCTS;
    fn run(self, _: Seed) -> Back {
        unreachable!("forward mode runs no pullback")
    }
}

#[inline(always)]
pub fn costed<M: Mode, C: Cost, P: Pullback>(
    _tape: &M,
    _operations: PhantomData<C>,
    pullback: P,
) -> M::OfStraight<C, P> {
    M::of_straight(pullback)
}
