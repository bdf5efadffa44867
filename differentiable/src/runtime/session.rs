//! The two ends of a derivative, where the user's tangents become shadows and shadows tangents.

use super::{
    Deferred, Forward, Image, Mode, Pullback, ReadOnly, Real, Reverse, Shadow, for_each_tuple,
};
use crate::{Differentiable, Scalar, Tangent};

pub fn reverse() -> Reverse {
    Reverse::new()
}

pub fn forward() -> Forward {
    Forward::new()
}

/// The shadow of an operator's argument.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate with respect to a value that may hold a `&mut`",
    note = "pass it by value or by `&`, and borrow it mutably inside the closure"
)]
pub trait Argument: Shadow {}
#[diagnostic::do_not_recommend]
impl<S: ReadOnly> Argument for S {}

/// An argument of a reverse-mode operator. The function works on a duplicate of its shadow, so that
/// this one keeps its shape whatever the function does.
pub struct Input<S, V> {
    shadow: S,
    duplication: Deferred,
    zero: V,
    read: fn(&S, &mut V),
}

/// `lasting` says that a borrowed argument stays borrowed until the pullback has run, once.
#[inline]
pub fn input<T: Differentiable<Shadow: Argument>>(
    tape: &Reverse,
    value: &T,
    lasting: bool,
) -> (Input<T::Shadow, T::TangentVector>, T::Shadow) {
    let (frozen, mut zero) = (lasting && T::Shadow::BORROWED, value.zero_tangent());
    if frozen && let Some(shadow) = value.shadow_over(&mut zero, tape) {
        // The adjoints accumulate in the gradient itself, so there is nothing to read afterwards.
        return (Input { shadow, duplication: Deferred::NONE, zero, read: |_, _| () }, shadow);
    }
    let shadow = value.shadow(tape, frozen);
    let (duplicate, duplication) = tape.collect(|| shadow.duplicate(tape.either()));
    (Input { shadow, duplication, zero, read: T::read }, duplicate)
}

impl<S: Shadow, V> Input<S, V> {
    #[inline]
    fn into_tangent(mut self, adjoint: S) -> V {
        self.duplication.run();
        self.shadow.accumulate(adjoint);
        (self.read)(&self.shadow, &mut self.zero);
        self.zero
    }

    fn tangent(&self, adjoint: S) -> V
    where
        V: Clone,
    {
        Self { zero: self.zero.clone(), ..*self }.into_tangent(adjoint)
    }
}

/// A tuple of [`Input`]s. One of them gives its tangent, and several give a tuple.
pub trait Inputs {
    type Shadows;
    type Tangents;
    fn into_tangents(self, adjoints: Self::Shadows) -> Self::Tangents;
    fn tangents(&self, adjoints: Self::Shadows) -> Self::Tangents;
}

/// Names the two parts of an [`Input`], so that a tuple needs one type parameter for each.
pub trait OneInput {
    type Shadow: Shadow;
    type Tangent: Tangent;
    fn owned(self) -> Input<Self::Shadow, Self::Tangent>;
    fn borrowed(&self) -> &Input<Self::Shadow, Self::Tangent>;
}

impl<S: Shadow, V: Tangent> OneInput for Input<S, V> {
    type Shadow = S;
    type Tangent = V;
    fn owned(self) -> Self {
        self
    }
    fn borrowed(&self) -> &Self {
        self
    }
}

macro_rules! inputs {
    ($($type:ident $index:tt)*) => {
        #[allow(unused_parens)]
        impl<$($type: OneInput),*> Inputs for ($($type,)*) {
            type Shadows = ($($type::Shadow,)*);
            type Tangents = ($($type::Tangent),*);
            #[inline]
            fn into_tangents(self, adjoints: Self::Shadows) -> Self::Tangents {
                ($(self.$index.owned().into_tangent(adjoints.$index)),*)
            }
            fn tangents(&self, adjoints: Self::Shadows) -> Self::Tangents {
                ($(self.$index.borrowed().tangent(adjoints.$index)),*)
            }
        }
    };
}
for_each_tuple!(inputs);

#[diagnostic::on_unimplemented(
    message = "a gradient is the derivative of a float, and this function returns `{Self}`",
    note = "reduce the result to one number, or use `pullback!`"
)]
pub trait Objective<S> {
    fn one() -> S;
}

#[diagnostic::do_not_recommend]
impl<T: Scalar> Objective<Real<T>> for T {
    fn one() -> Real<T> {
        Real(T::one())
    }
}

#[inline(always)]
pub fn gradient<T: Objective<S>, S, I: Inputs>(
    _value: &T,
    _shadow: S,
    pullback: impl Pullback<Seed = S, Back = I::Shadows>,
    inputs: I,
) -> I::Tangents {
    inputs.into_tangents(pullback.run(T::one()))
}

/// A finished way forward, which can be pulled back any number of times.
pub struct Recording<P: Pullback, I, V> {
    tape: Reverse,
    cells: Image,
    pullback: P,
    inputs: I,
    shadow: P::Seed,
    shape: V,
    seed: fn(&mut P::Seed, &V),
}

impl<P: Pullback<Seed: Shadow, Back = I::Shadows>, I: Inputs, V: Tangent> Recording<P, I, V> {
    pub fn new<T>(tape: Reverse, value: &T, shadow: P::Seed, pullback: P, inputs: I) -> Self
    where
        T: Differentiable<Shadow = P::Seed, TangentVector = V>,
    {
        Self {
            cells: tape.image(),
            tape,
            pullback,
            inputs,
            shadow,
            shape: value.zero_tangent(),
            seed: T::seed,
        }
    }

    #[track_caller]
    pub fn pull(&self, seed: V) -> I::Tangents {
        seed.assert_fits(&self.shape);
        self.tape.restore(&self.cells);
        let mut adjoint = self.shadow;
        (self.seed)(&mut adjoint, &seed);
        self.inputs.tangents(self.pullback.run(adjoint))
    }
}

/// The shadow of an argument of a forward-mode operator.
#[track_caller]
pub fn directed<T: Differentiable>(
    tape: &impl Mode,
    value: &T,
    direction: &T::TangentVector,
) -> T::Shadow {
    direction.assert_fits(&value.zero_tangent());
    let mut shadow = value.shadow(tape, false);
    T::seed(&mut shadow, direction);
    shadow
}

pub fn unit_direction<T: Scalar>(_: &T) -> T {
    T::one()
}

/// The tangent of a forward-mode result.
pub fn tangent<T: Differentiable>(value: &T, shadow: &T::Shadow) -> T::TangentVector {
    let mut tangent = value.zero_tangent();
    T::read(shadow, &mut tangent);
    tangent
}
