//! `from`, `into`, `try_into` and the casts of `num_traits`.

use crate::Scalar;
use crate::rules::cells::{Outcome, View};
use crate::rules::float::Float;
use crate::rules::sequence::slice::Shared;
use crate::runtime::{
    Any, Boxed, Buffer, Constant, Erased, Flag, Live, Maybe, Mirror, Mode, Mut, Nil, Pullback,
    Real, Ref, Shadow, Slice, always_copy, erased, for_each_tuple, nothing,
};
use alloc::vec::Vec;
use core::{array::TryFromSliceError, marker::PhantomData};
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

/// Every live shadow but `()` and references to it.
pub trait Varying: Live {}
impl<T: Scalar> Varying for Real<T> {}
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
    #[inline(always)]
    fn run(self, seed: Seed) -> Self::Back {
        (Any(self.0.run(seed).0),)
    }
}

impl<A, B: FromRule<A, From = S>, S: Varying> Convert<A, B> for S {
    type Shadow = B::Shadow;
    type Pullback = Converted<B::Shadow, S>;
    #[inline(always)]
    fn convert(self, tape: &impl Mode, value: A) -> (B, B::Shadow, Self::Pullback) {
        let (value, shadow, pullback) = B::from_rule(tape, self, value);
        (value, shadow, Converted(pullback))
    }
}

macro_rules! constant_conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<A: Into<B>, B, $($generics)*> Convert<A, B> for $from {
            type Shadow = $to;
            type Pullback = crate::runtime::Nothing<$to, (Any<Self>,)>;
            #[inline(always)]
            fn convert(self, _: &impl Mode, value: A) -> View<B, $to, (Any<Self>,)> {
                (value.into(), Shadow::zero(), nothing())
            }
        }

        impl<T, $($generics)*> Recast<T> for $from {
            type Shadow = $to;
            #[inline(always)]
            fn recast(self, _: &impl Mode) -> $to {
                Shadow::zero()
            }
            #[inline(always)]
            fn back(_: $to) -> Self {
                Shadow::zero()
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
    #[inline(always)]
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
    #[inline(always)]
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

/// What a slice can try to become: an array, or a reference to one.
pub trait FromSlice<'a, T: Mirror>: TryFrom<&'a [T], Error = TryFromSliceError>
where
    T: 'a,
{
    type Shadow: Shadow;
    /// The slice has the right length.
    fn shadow(tape: &impl Mode, cells: Slice<T::Shadow>) -> Self::Shadow;
    fn back(cells: Slice<T::Shadow>, adjoint: Self::Shadow);
}

impl<'a, T: Mirror + Copy + 'a, const N: usize> FromSlice<'a, T> for [T; N] {
    type Shadow = [T::Shadow; N];
    #[inline]
    fn shadow(tape: &impl Mode, cells: Slice<T::Shadow>) -> Self::Shadow {
        cells.start().part(0).load(tape)
    }
    #[inline]
    fn back(cells: Slice<T::Shadow>, adjoint: Self::Shadow) {
        cells.start().part(0).add(adjoint);
    }
}

impl<'a, T: Mirror, const N: usize> FromSlice<'a, T> for &'a [T; N] {
    type Shadow = Ref<[T::Shadow; N]>;
    #[inline]
    fn shadow(tape: &impl Mode, cells: Slice<T::Shadow>) -> Self::Shadow {
        Ref::to(cells.start().part(0), tape)
    }
    #[inline]
    fn back(_: Slice<T::Shadow>, _: Self::Shadow) {}
}

#[rules]
impl<T: Mirror> SliceIntoRules<T> for [T] {
    fn try_into<'a, B: FromSlice<'a, T>, M: Mode>(
        &'a self,
        tape: &M,
        (this,): (Shared<T>,),
    ) -> Outcome<Result<B, TryFromSliceError>, Maybe<B::Shadow>, (Shared<T>,)> {
        let value = B::try_from(self);
        let cells = (value.is_ok() && !self.is_empty())
            .then(|| crate::rules::cells::readable(tape, this, self.len()));
        let back = move |Maybe(seed)| {
            if let Some(cells) = cells {
                B::back(cells, seed);
            }
            Shadow::zero()
        };
        (
            value,
            Maybe(cells.map_or_else(Shadow::zero, |cells| B::shadow(tape, cells))),
            erased(tape, back),
        )
    }
}

#[rules]
impl<T: Mirror> VecIntoRules<T> for Vec<T> {
    #[track_caller]
    fn try_into<const N: usize, M: Mode>(
        self,
        tape: &M,
        (this,): (Buffer<T::Shadow>,),
    ) -> Outcome<Result<[T; N], Vec<T>>, Maybe<[T::Shadow; N]>, (Buffer<T::Shadow>,)> {
        let value = <[T; N]>::try_from(self);
        let active = this.len > 0 && !T::Shadow::INERT;
        assert!(
            value.is_ok() || !active,
            "cannot differentiate a failed `try_into` of a `Vec`, as an error is a constant: convert a slice of it"
        );
        let cell = active.then(|| this.start.part::<[T::Shadow; N]>(0));
        let back = move |Maybe(seed)| {
            if let Some(cell) = cell {
                cell.add(seed);
            }
            Shadow::zero()
        };
        (value, Maybe(cell.map_or_else(Shadow::zero, |cell| cell.load(tape))), erased(tape, back))
    }
}

/// The shadow of a number that `NumCast` makes an `Option<T>`.
#[diagnostic::on_unimplemented(message = "this cast has no derivative")]
pub trait Recast<T>: Shadow {
    type Shadow: Shadow;
    fn recast(self, tape: &impl Mode) -> Self::Shadow;
    fn back(adjoint: Self::Shadow) -> Self;
}

#[inline(always)]
fn recast<A: Scalar, T: Scalar>(Real(derivative): Real<A>) -> Real<T> {
    Real(T::from_scalar(derivative))
}

impl<A: Scalar, T: Scalar> Recast<T> for Real<A> {
    type Shadow = Maybe<Real<T>>;
    #[inline(always)]
    fn recast(self, tape: &impl Mode) -> Self::Shadow {
        Maybe(if tape.is_forward() { recast(self) } else { Real::zero() })
    }
    #[inline(always)]
    fn back(adjoint: Self::Shadow) -> Self {
        recast(adjoint.0)
    }
}

pub struct Recasting<S, T>(PhantomData<fn() -> (S, T)>);
always_copy!([S, T] Recasting<S, T>);

impl<S, T> Recasting<S, T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<S: Recast<T>, T> Pullback for Recasting<S, T> {
    type Seed = S::Shadow;
    type Back = (Any<S>,);
    #[inline(always)]
    fn run(self, seed: S::Shadow) -> (Any<S>,) {
        (Any(S::back(seed)),)
    }
}

/// The pullback of `to_f64` and `to_f32`.
#[derive(Clone, Copy)]
pub struct ToFloat<A, T>(PhantomData<(A, T)>);

impl<A: Scalar, T: Scalar> Pullback for ToFloat<A, T> {
    type Seed = Maybe<Real<T>>;
    type Back = (Real<A>,);
    #[inline(always)]
    fn run(self, seed: Self::Seed) -> (Real<A>,) {
        (recast(seed.0),)
    }
}

#[rules(markers = ToFloatMarkers)]
impl<T: Scalar> Float<T> {
    fn to_f64<M: Mode>(
        self,
        tape: &M,
        (dx,): (Real<T>,),
    ) -> (Option<f64>, Maybe<Real<f64>>, ToFloat<T, f64>) {
        (self.0.to_f64(), Recast::<f64>::recast(dx, tape), ToFloat(PhantomData))
    }

    fn to_f32<M: Mode>(
        self,
        tape: &M,
        (dx,): (Real<T>,),
    ) -> (Option<f32>, Maybe<Real<f32>>, ToFloat<T, f32>) {
        (self.0.to_f32(), Recast::<f32>::recast(dx, tape), ToFloat(PhantomData))
    }
}
