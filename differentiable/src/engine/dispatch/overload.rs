//! Fits the derivatives of a user's operator impls to the form of [`Operator`](super::Operator).

use crate::engine::{InHand, Mode, NIL, Nil, Pullback, Shadow};

/// The pullback of a user's compound assignment, whose left shadow was lent from this cell.
#[derive(Clone, Copy)]
pub struct Assigned<S, P>(pub crate::engine::Cell<S>, pub P);

impl<S: Shadow, R, P: Pullback<Seed: Shadow, Back = (crate::engine::Mut<S>, R)>> Pullback
    for Assigned<S, P>
{
    type Seed = S;
    type Back = (S, R);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Self::Seed) -> (S, R) {
        self.0.add(seed);
        let (_, right) = self.1.run(Shadow::zero());
        (self.0.take(), right)
    }
}

/// As [`Assigned`], if the left shadow was [in hand](InHand).
#[derive(Clone, Copy)]
pub struct AssignedInHand<P>(pub P);

impl<S, R, P: Pullback<Seed = InHand<S>, Back = (InHand<S>, R)>> Pullback for AssignedInHand<P> {
    type Seed = S;
    type Back = (S, R);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Self::Seed) -> (S, R) {
        let (InHand(left), right) = self.0.run(InHand(seed));
        (left, right)
    }
}

/// The pullback of a user's operator with one operand.
#[derive(Clone, Copy)]
pub struct OverloadedUnary<P>(pub P);

impl<S, P: Pullback<Back = (S,)>> Pullback for OverloadedUnary<P> {
    type Seed = P::Seed;
    type Back = (S, Nil);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Self::Seed) -> (S, Nil) {
        (self.0.run(seed).0, NIL)
    }
}

/// The derivative of a user's compound assignment, as that of a method.
pub trait AssignRule<Op, Rhs> {
    type Shadows;
    /// The left shadow if it is in hand, and otherwise `()`.
    type Shadow;
    #[allow(clippy::type_complexity)]
    fn assign<M: Mode>(
        &mut self,
        tape: &M,
        shadows: Self::Shadows,
        rhs: Rhs,
    ) -> (
        (),
        Self::Shadow,
        impl Pullback<Seed = Self::Shadow, Back = Self::Shadows> + use<Self, Op, Rhs, M>,
    );
}

/// The impl of the trait with this key has the attribute. `A` and `B` are the trait's arguments.
pub trait HasAttribute<const KEY: u64, A: ?Sized = (), B: ?Sized = ()> {}
