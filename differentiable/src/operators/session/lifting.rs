//! Takes an operator's arguments and captures to dual numbers, on which a copy of its closure runs.

use crate::engine::Probe;
use crate::engine::scalar::Keeper;
use crate::engine::scalar::MapScalars;
use crate::engine::scalar::{Dual, Perturbation};
use crate::{Differentiable, Scalar, Tangent};
use alloc::vec::Vec;
use core::marker::PhantomData;

/// What the copy of a closure names. The macros know a path into this module by its name.
pub mod lifted {
    use crate::engine::scalar::{Dual, Lanes, Node};

    pub use num_traits::{Float, NumCast, ToPrimitive};

    pub type Along<T> = Dual<T, T>;
    pub type InLanes<T, const N: usize> = Dual<T, Lanes<T, N>>;
    pub type Nested<T> = Dual<T, Node<T>>;

    /// A constant argument of a function, which may take it as a float or as a dual number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn adapted<L: crate::Scalar>(constant: impl crate::Scalar) -> L {
        L::from_scalar(constant)
    }

    /// What a concrete scalar needs in scope, and a type parameter gets from its bounds.
    pub mod traits {
        pub use super::super::{AsBorrowed as _, AsCopy as _, AsLifted as _, AsUnchanged as _};
        pub use num_traits::{
            Float as _, FloatConst as _, FromPrimitive as _, One as _, ToPrimitive as _, Zero as _,
        };
    }
}

impl<T: Scalar, P: Perturbation<T>> Dual<T, P> {
    /// [`Dual::constant`] under a name that the macros know.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lifted_constant(value: T) -> Self {
        Self::constant(value)
    }
}

/// Replaces the scalar `S` by `L`.
pub struct Lifter<'s, S, L>(pub(super) &'s Keeper, PhantomData<fn(S) -> L>);
crate::engine::always_copy!(['s, S, L] Lifter<'s, S, L>);

pub fn lifter<S, P>(keeper: &Keeper, _: PhantomData<Dual<S, P>>) -> Lifter<'_, S, Dual<S, P>> {
    Lifter(keeper, PhantomData)
}

impl<'s, S: Scalar, L: Scalar> Lifter<'s, S, L> {
    pub fn constant<X: MapScalars<'s, S, L>>(self, value: &X) -> X::Mapped {
        X::map_scalars(value, self.0, &mut L::from_scalar)
    }

    /// `probe(&value).capture()` says how a captured value is lifted.
    pub fn probe<X>(self, _: &X) -> Probe<(Self, X), 0> {
        Probe::new()
    }
}

impl<'s, S: Scalar, P: Perturbation<S>> Lifter<'s, S, Dual<S, P>> {
    pub fn lowered<X: MapScalars<'s, Dual<S, P>, S>>(self, lifted: &X) -> X::Mapped {
        X::map_scalars(lifted, self.0, &mut |dual| dual.value)
    }

    /// Gives each scalar the next of `perturbations`.
    pub fn perturbed<X: MapScalars<'s, S, Dual<S, P>>>(
        self,
        value: &X,
        perturbations: &mut impl Iterator<Item = P>,
    ) -> X::Mapped {
        X::map_scalars(value, self.0, &mut |value| Dual {
            value,
            perturbation: perturbations.next().expect("there is one for each scalar"),
        })
    }
}

impl<'s, S: Scalar> Lifter<'s, S, Dual<S, S>> {
    #[track_caller]
    pub fn directed<X>(self, value: &X, direction: &X::TangentVector) -> X::Mapped
    where
        X: Differentiable + MapScalars<'s, S, Dual<S, S>>,
    {
        let mut whole = value.zero_tangent();
        direction.assert_fits(&whole);
        whole.add_tangent(direction);
        self.perturbed(value, &mut whole.flatten_tangent().into_iter())
    }

    /// The values of a lifted tangent, in the same `shape`.
    pub fn values<V: Tangent>(self, lifted: &impl Tangent, shape: V) -> V {
        Self::parts(lifted, shape, |dual| dual.value)
    }

    /// Its perturbations.
    pub fn slopes<V: Tangent>(self, lifted: &impl Tangent, shape: V) -> V {
        Self::parts(lifted, shape, |dual| dual.perturbation + S::zero())
    }

    fn parts<V: Tangent>(lifted: &impl Tangent, mut shape: V, part: fn(Dual<S, S>) -> S) -> V {
        let parts: Vec<S> = lifted.flatten_tangent().into_iter().map(part).collect();
        shape.unflatten_tangent(&parts);
        shape
    }
}

/// The ways to capture a value. `take` gives what the closure computes with. `pass` is for a value
/// that is only handed to functions, whose parameters decide whether it is lifted.
pub struct Lifted;
pub struct Unchanged;
pub struct Copied;
pub struct Borrowed;

macro_rules! captures {
    ($($name:ident $rank:literal [$($bounds:tt)*] => $kind:ty = $answer:expr;)*) => {$(
        pub trait $name {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn capture(&self) -> $kind {
                $answer
            }
        }
        impl<'s, S, L, X: $($bounds)*> $name for Probe<(Lifter<'s, S, L>, X), $rank> {}
    )*};
}
captures! {
    AsUnchanged 0 [MapScalars<'s, S, L, Mapped = X>] => Unchanged = Unchanged;
    AsLifted 1 [MapScalars<'s, S, L>] => Lifted = Lifted;
    AsCopy 2 [Copy] => Copied = Copied;
    AsBorrowed 3 [] => Borrowed = Borrowed;
}

impl Lifted {
    pub fn take<'s, S: Scalar, L: Scalar, X: MapScalars<'s, S, L>>(
        self,
        lifter: Lifter<'s, S, L>,
        value: &X,
    ) -> X::Mapped {
        lifter.constant(value)
    }
    pub fn pass<'s, S: Scalar, Wanted: Scalar, X: MapScalars<'s, S, Wanted>>(
        self,
        lifter: Lifter<'s, S, impl Scalar>,
        value: &X,
    ) -> X::Mapped {
        Lifter(lifter.0, PhantomData).constant(value)
    }
}

/// The result has the very type of the value, which may be an integer that is not inferred yet.
impl Unchanged {
    pub fn take<'s, S: Scalar, L: Scalar, X: MapScalars<'s, S, L, Mapped = X>>(
        self,
        lifter: Lifter<'s, S, L>,
        value: &X,
    ) -> X {
        lifter.constant(value)
    }
    pub fn pass<'s, S: Scalar, L: Scalar, X: MapScalars<'s, S, L, Mapped = X>>(
        self,
        lifter: Lifter<'s, S, L>,
        value: &X,
    ) -> X {
        lifter.constant(value)
    }
}

impl Copied {
    pub fn take<X: Copy>(self, _: impl Sized, value: &X) -> X {
        *value
    }
    pub fn pass<X: Copy>(self, _: impl Sized, value: &X) -> X {
        *value
    }
}

impl Borrowed {
    pub fn take<X>(self, _: impl Sized, value: &X) -> &X {
        value
    }
    pub fn pass<X>(self, _: impl Sized, value: &X) -> &X {
        value
    }
}

/// What the companion of a function without type parameters answers to `__scalar()`.
pub struct FixedScalar;
/// What any other answers.
pub struct AnyScalar;

pub trait MayBeGeneric: Sized {
    fn __scalar(self) -> AnyScalar {
        AnyScalar
    }
}
impl<Companion> MayBeGeneric for Companion {}

#[diagnostic::on_unimplemented(
    message = "cannot take a higher derivative of a function that is fixed to one float type",
    label = "this function must be generic over its scalar",
    note = "higher derivatives and `lanes:` run it on dual numbers: in place of \
            `fn f(x: &[f64]) -> f64`, write `fn f<T: Scalar>(x: &[T]) -> T`, and likewise for what it calls",
    note = "a constant is then `T::from(0.5).unwrap()`"
)]
pub trait TakesDuals<X, Same> {
    fn give_duals(self, argument: X) -> Same;
}

#[diagnostic::do_not_recommend]
impl<X> TakesDuals<X, X> for AnyScalar {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give_duals(self, argument: X) -> X {
        argument
    }
}

/// The identity. If it fails, the argument is left without a type, and so meets no second error.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn give_duals<X, Same>(function: impl TakesDuals<X, Same>, argument: X) -> Same {
    function.give_duals(argument)
}
