//! How much arithmetic some operations are, if they are nothing else. Their pullbacks' types tell,
//! through any depth of the user's own operators and functions.

use super::{Pullback, Slot, always_copy};
use core::marker::PhantomData;

/// A tree of pairs, with the records of operations' pullbacks as its leaves.
pub trait Cost {
    /// See [`Pullback::PRODUCTS`].
    const PRODUCTS: Option<usize>;
}

impl Cost for () {
    const PRODUCTS: Option<usize> = Some(0);
}

impl<P: Pullback> Cost for Slot<P> {
    const PRODUCTS: Option<usize> = P::PRODUCTS;
}

impl<C: Cost> Cost for PhantomData<C> {
    const PRODUCTS: Option<usize> = C::PRODUCTS;
}

impl<A: Cost, B: Cost> Cost for (A, B) {
    const PRODUCTS: Option<usize> = match (A::PRODUCTS, B::PRODUCTS) {
        (Some(a), Some(b)) => Some(a.saturating_add(b)),
        _ => None,
    };
}

/// Stands for operations whose pullbacks are not known.
pub struct UnknownCost;

impl Cost for UnknownCost {
    const PRODUCTS: Option<usize> = None;
}

/// The pullback of a function that runs the operations in `C`, and does nothing else.
pub struct Costed<P, C>(P, PhantomData<C>);
always_copy!([P: Copy, C] Costed<P, C>);

#[inline(always)]
pub fn costed<P: Pullback, C: Cost>(_: PhantomData<C>, pullback: P) -> Costed<P, C> {
    Costed(pullback, PhantomData)
}

impl<P: Pullback, C: Cost> Pullback for Costed<P, C> {
    type Seed = P::Seed;
    type Back = P::Back;
    const PRODUCTS: Option<usize> = C::PRODUCTS;
    #[inline(always)]
    fn run(self, seed: P::Seed) -> P::Back {
        self.0.run(seed)
    }
}
