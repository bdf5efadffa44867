//! Gets an operand back without a record, from values that the way back has anyway.
//!
//! The macro proposes a formula from the syntax. Its type says whether every leaf turned out to be a
//! float that is at hand; if not, the operand is recorded after all.

use crate::Scalar;
use crate::engine::{And, Flag, No, Not, When, op};
use crate::raw::Ptr;
use core::{any::Any, marker::PhantomData};

pub trait Formula: Copy {
    type Known: Flag;
    /// It must be known, and `T` must be the type of its leaves.
    fn value<T: Scalar>(self) -> T;
}

/// An operand's value, if the pullback needs it. It is apart from the pullback so that a loop can
/// keep it once, or compute it again.
pub trait Need: Formula {
    fn computed(formula: impl Formula) -> Self;
}

impl Formula for () {
    type Known = No;
    fn value<T: Scalar>(self) -> T {
        unreachable!()
    }
}

impl Need for () {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn computed(_: impl Formula) {}
}

impl<F: Flag, U: Scalar> Formula for When<F, U> {
    type Known = F;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value<T: Scalar>(self) -> T {
        *(&When::value(self) as &dyn Any).downcast_ref().expect("a formula has one type of float")
    }
}

impl<F: Flag, T: Scalar> Need for When<F, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn computed(formula: impl Formula) -> Self {
        When::new(|| formula.value())
    }
}

/// One float of a [`Column`](super::Column).
#[derive(Clone, Copy)]
pub struct Element<Known>(pub(super) Ptr<u8>, pub(super) usize, pub(super) PhantomData<Known>);

impl<Known: Flag> Formula for Element<Known> {
    type Known = Known;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value<T: Scalar>(self) -> T {
        // Iteration `k` read element `k` as a `T`, and a column has one for each iteration.
        self.0.part::<T>(0).get_at(self.1)
    }
}

macro_rules! cheap_operators {
    ($($op:ident: |$a:pat_param, $b:pat_param| $value:expr;)*) => {$(
        impl<A: Formula, B: Formula> Formula for (op::$op, A, B) {
            type Known = And<A::Known, B::Known>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn value<T: Scalar>(self) -> T {
                let ($a, $b) = (self.1.value::<T>(), self.2.value::<T>());
                $value
            }
        }
    )*};
}
cheap_operators! {
    Add: |a, b| a + b;
    Sub: |a, b| a - b;
    Mul: |a, b| a * b;
}

/// An operand that is kept only if its formula `F`, which the way back names, is not known.
#[derive(Clone, Copy)]
pub struct Saved<N: Need, F: Formula>(When<Not<F::Known>, N>);

impl<N: Need, F: Formula> Saved<N, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(need: N, _: PhantomData<F>) -> Self {
        Self(When::of(need))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn or(self, formula: F) -> N {
        if F::Known::SET { N::computed(formula) } else { self.0.value() }
    }
}
