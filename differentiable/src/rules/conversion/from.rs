//! `from` and `into`.

use crate::Scalar;
use crate::engine::{
    Any, Boxed, Buffer, Constant, Ends, Erased, Flag, Live, Maybe, Mode, Mut, Nil, Pullback, Real,
    Ref, Shadow, Slice, for_each_tuple, nothing,
};
use crate::rules::cells::{Outcome, View};
use differentiable_macros::rules;

/// The derivative of `From<A>`.
#[diagnostic::on_unimplemented(
    message = "the conversion from `{A}` to `{Self}` has no derivative",
    note = "add `#[differentiable]` to its `From` impl"
)]
pub trait FromRule<A>: Sized {
    type From: Shadow;
    type Shadow: Shadow;
    fn from_rule(
        tape: &impl Mode,
        shadow: Self::From,
        value: A,
    ) -> Outcome<Self, Self::Shadow, (Self::From,)>;
}

/// The derivative of a user's `Into<B>`, through which `B` gets its [`FromRule`].
pub trait IntoRule<B, From, To> {
    fn rule<M: Mode>(self, tape: &M, shadows: (From,)) -> Outcome<B, To, (From,)>;
}

/// Every live shadow but `()` and references to it.
pub trait Varying: Live {}
impl<T: Scalar> Varying for Real<T> {}
impl<T: Scalar> Varying for Ends<T> {}
impl<S: Shadow> Varying for Slice<S> {}
impl<S: Shadow> Varying for Buffer<S> {}
impl<S: Shadow> Varying for Maybe<S> {}
impl<S: Shadow, const N: usize> Varying for [S; N] {}
impl<S: Varying> Varying for Ref<S> {}
impl<S: Shadow> Varying for Mut<S> {}
impl<S: Shadow, Shared: Flag> Varying for Boxed<S, Shared> {}

macro_rules! varying_tuple {
    ($($type:ident $index:tt)*) => { impl<$($type: Shadow),*> Varying for ($($type,)*) {} };
}
for_each_tuple!(varying_tuple);

/// The shadow of an `A` that becomes a `B`. A constant, an integer or a string needs no rule.
pub trait Convert<A, B>: Shadow {
    type Shadow: Shadow;
    type Pullback: Pullback<Seed = Self::Shadow, Back = (Any<Self>,)>;
    fn convert(self, tape: &impl Mode, value: A) -> (B, Self::Shadow, Self::Pullback);
}

/// The pullback of a [`FromRule`].
#[derive(Clone, Copy)]
pub struct Converted<Seed, From>(Erased<Seed, (From,)>);

impl<Seed: Copy, From: Copy> Pullback for Converted<Seed, From> {
    type Seed = Seed;
    type Back = (Any<From>,);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Seed) -> Self::Back {
        (Any(self.0.run(seed).0),)
    }
}

impl<A, B: FromRule<A, From = S>, S: Varying> Convert<A, B> for S {
    type Shadow = B::Shadow;
    type Pullback = Converted<B::Shadow, S>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn convert(self, tape: &impl Mode, value: A) -> (B, B::Shadow, Self::Pullback) {
        let (value, shadow, pullback) = B::from_rule(tape, self, value);
        (value, shadow, Converted(pullback))
    }
}

macro_rules! constant_conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<A: Into<B>, B, $($generics)*> Convert<A, B> for $from {
            type Shadow = $to;
            type Pullback = crate::engine::Nothing<$to, (Any<Self>,)>;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn convert(self, _: &impl Mode, value: A) -> View<B, $to, (Any<Self>,)> {
                (value.into(), Shadow::zero(), nothing())
            }
        }

    )*};
}
constant_conversions! {
    [Why: Copy + 'static] Constant<Why> => Constant<Why>;
    [] () => Nil;
    [] Ref<()> => Nil;
}

#[rules]
impl<B> FromRules<B> for B {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from<A, M: Mode, S: Convert<A, B>>(
        tape: &M,
        (Any(shadow),): (Any<S>,),
        value: A,
    ) -> (B, S::Shadow, S::Pullback) {
        shadow.convert(tape, value)
    }
}

/// The marker is on unsized types too, as those are what is behind a `&[T]` or a `&str`.
#[rules]
impl<A: ?Sized> IntoRules<A> for A {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into<B, M: Mode, S: Convert<A, B>>(
        self,
        tape: &M,
        (Any(shadow),): (Any<S>,),
    ) -> (B, S::Shadow, S::Pullback)
    where
        A: Sized,
    {
        shadow.convert(tape, self)
    }
}
