//! What the bounds `T: Into<B>`, `T: AsRef<B>` and `T: Borrow<B>` become in a derivative.
//!
//! These traits are not in the prelude. Rustc tries the methods of a type parameter's bounds before
//! those of traits in scope, so they serve exactly where the type is unknown.

use super::as_ref::AsRefRule;
use super::from::Convert;
use crate::engine::{
    ByRef, Found, Live, Mirror, Mode, Nil, Pullback, Ref, Shadow, ShadowOf, Slice, erased,
};
use crate::rules::cells::Outcome;
use alloc::{boxed::Box, rc::Rc, sync::Arc, vec::Vec};

/// A shadow that can stand where a `To` is wanted: `To` itself, or that of a constant.
pub trait Becomes<To>: Shadow {
    fn widen(self) -> To;
    fn narrow(adjoint: To) -> Self;
}

impl<S: Live> Becomes<S> for S {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn widen(self) -> S {
        self
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn narrow(adjoint: S) -> S {
        adjoint
    }
}

impl<To: Shadow> Becomes<To> for Nil {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn widen(self) -> To {
        To::zero()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn narrow(_: To) -> Self {
        Self::zero()
    }
}

/// The derivative of `Into<B>`, whose result has the shadow `To`.
#[diagnostic::on_unimplemented(
    message = "the conversion from `{Self}` to `{B}` has no derivative",
    note = "add `#[differentiable]` to its `From` impl"
)]
pub trait IntoBound<B, To>: Mirror + Sized {
    fn __rule1_into(
        self,
        tape: &impl Mode,
        shadows: (Self::Shadow,),
    ) -> Outcome<B, To, (Self::Shadow,)>;

    #[inline]
    fn __rule1_into_by_trait(
        self,
        tape: &impl Mode,
        shadows: (Self::Shadow,),
    ) -> Outcome<B, To, (Self::Shadow,)> {
        IntoBound::__rule1_into(self, tape, shadows)
    }
}

impl<A: Mirror<Shadow: Convert<A, B, Shadow: Becomes<To>>>, B, To: Shadow> IntoBound<B, To> for A {
    #[inline]
    fn __rule1_into(self, tape: &impl Mode, (this,): (A::Shadow,)) -> Outcome<B, To, (A::Shadow,)> {
        let (value, shadow, pullback) = this.convert(tape, self);
        (
            value,
            shadow.widen(),
            erased(tape, move |seed| (pullback.run(Becomes::narrow(seed)).0.0,)),
        )
    }
}

/// What the derivative of `A::as_ref` returns.
pub type Viewed<'a, A, B> = Outcome<&'a B, Ref<ShadowOf<B>>, (Ref<ShadowOf<A>>,)>;

/// The derivative of `AsRef<B>`.
#[diagnostic::on_unimplemented(
    message = "`as_ref` from `{Self}` to `{B}` has no derivative",
    note = "add `#[differentiable]` to its `AsRef` impl"
)]
pub trait AsRefBound<B: Mirror + ?Sized>: Mirror {
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        shadows: (Ref<Self::Shadow>,),
    ) -> Viewed<'_, Self, B>;
}

/// Makes the derivative of a user's `AsRef` impl a method of the type, through the prelude.
pub trait OwnAsRef<B: Mirror + ?Sized>: Mirror {
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        shadows: (Ref<Self::Shadow>,),
    ) -> Viewed<'_, Self, B>;
}

macro_rules! as_in_std {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<$($generics)*> AsRefBound<$to> for $from {
            #[inline]
            fn __rule1_as_ref(&self, tape: &impl Mode, shadows: (Ref<Self::Shadow>,)) -> Viewed<'_, Self, $to> {
                AsRefRule::__rule1_as_ref(self, tape, shadows)
            }
        }
    )*};
}
as_in_std! {
    [T: Mirror] [T] => [T];
    [T: Mirror + ?Sized] Box<T> => T;
    [T: Mirror + ?Sized] Rc<T> => T;
    [T: Mirror + ?Sized] Arc<T> => T;
}

impl<T: Mirror> AsRefBound<[T]> for Vec<T> {
    #[inline]
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        (this,): (Ref<Self::Shadow>,),
    ) -> Viewed<'_, Self, [T]> {
        let cells = this.get().elements().filled(self.len(), tape);
        (self, cells.shared(), erased(tape, |_| Shadow::zero()))
    }
}

impl<T: Mirror, const N: usize> AsRefBound<[T]> for [T; N] {
    #[inline]
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        (this,): (Ref<Self::Shadow>,),
    ) -> Viewed<'_, Self, [T]> {
        let lent = this.address.get().filter(|address| !address.is_null());
        let cell = lent.map_or_else(|| tape.cell(this.get()), |address| address.cell());
        let back = move |_| (if lent.is_some() { Ref::zero() } else { this.add(cell.take()) },);
        (self, Slice::new(cell.part(0), N, false).shared(), erased(tape, back))
    }
}

impl<A: AsRefBound<B> + ?Sized, B: Mirror + ?Sized> AsRefBound<B> for &A {
    #[inline]
    fn __rule1_as_ref(
        &self,
        tape: &impl Mode,
        (this,): (Ref<Self::Shadow>,),
    ) -> Viewed<'_, Self, B> {
        let (value, shadow, pullback) = A::__rule1_as_ref(self, tape, (this.get(),));
        (value, shadow, erased(tape, move |seed| (this.add(pullback.run(seed).0),)))
    }
}

/// The derivative of `Borrow<B>`, where std implements that.
#[diagnostic::on_unimplemented(
    message = "`borrow` from `{Self}` to `{B}` has no derivative",
    note = "pass a `{B}` or a reference to one"
)]
pub trait BorrowBound<B: Mirror + ?Sized>: Mirror {
    fn __has1_borrow(&self) -> Found<ByRef> {
        Found::NEW
    }
    fn __rule1_borrow(
        &self,
        tape: &impl Mode,
        shadows: (Ref<Self::Shadow>,),
    ) -> Viewed<'_, Self, B>;
}

impl<T: Mirror + ?Sized> BorrowBound<T> for T {
    #[inline]
    fn __rule1_borrow(&self, tape: &impl Mode, (this,): (Ref<T::Shadow>,)) -> Viewed<'_, T, T> {
        (self, this, erased(tape, |seed| (seed,)))
    }
}

impl<T: Mirror + ?Sized> BorrowBound<T> for &T {
    #[inline]
    fn __rule1_borrow(
        &self,
        tape: &impl Mode,
        (this,): (Ref<Self::Shadow>,),
    ) -> Viewed<'_, Self, T> {
        (*self, this.get(), erased(tape, move |seed| (this.add(seed),)))
    }
}

macro_rules! like_as_ref {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<$($generics)*> BorrowBound<$to> for $from {
            #[inline]
            fn __rule1_borrow(&self, tape: &impl Mode, shadows: (Ref<Self::Shadow>,)) -> Viewed<'_, Self, $to> {
                AsRefBound::<$to>::__rule1_as_ref(self, tape, shadows)
            }
        }
    )*};
}
like_as_ref! {
    [T: Mirror + ?Sized] Box<T> => T;
    [T: Mirror + ?Sized] Rc<T> => T;
    [T: Mirror + ?Sized] Arc<T> => T;
    [T: Mirror] Vec<T> => [T];
    [T: Mirror, const N: usize] [T; N] => [T];
}
