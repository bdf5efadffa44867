//! The derivatives of `AsMut`, under a bound and for a user's impl.

use super::as_ref::AsMutRule;
use crate::engine::{Mirror, Mode, Mut, Pass, Pullback, Shadow, ShadowOf, erased, reflowed, root};
use crate::rules::cells::Outcome;
use alloc::{boxed::Box, vec::Vec};

/// What the derivative of `A::as_mut` returns.
pub type ViewedMut<'a, A, B> = Outcome<&'a mut B, Mut<ShadowOf<B>>, (Mut<ShadowOf<A>>,)>;

/// What the bound `T: AsMut<B>` becomes. Like `AsRefBound`, it is not in the prelude.
#[diagnostic::on_unimplemented(
    message = "`as_mut` from `{Self}` to `{B}` has no derivative",
    note = "add `#[differentiable]` to its `AsMut` impl"
)]
pub trait AsMutBound<B: Mirror + ?Sized>: Mirror {
    fn __rule1_as_mut(
        &mut self,
        tape: &impl Mode,
        shadows: (Mut<Self::Shadow>,),
    ) -> ViewedMut<'_, Self, B>;
}

/// Makes the derivative of a user's `AsMut` impl a method of the type, through the prelude.
pub trait OwnAsMut<B: Mirror + ?Sized>: Mirror {
    fn __rule1_as_mut(
        &mut self,
        tape: &impl Mode,
        shadows: (Mut<Self::Shadow>,),
    ) -> ViewedMut<'_, Self, B>;
}

macro_rules! as_in_std {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<$($generics)*> AsMutBound<$to> for $from {
            #[inline]
            fn __rule1_as_mut(&mut self, tape: &impl Mode, shadows: (Mut<Self::Shadow>,)) -> ViewedMut<'_, Self, $to> {
                let (value, shadow, pullback) = AsMutRule::__rule1_as_mut(self, tape, shadows);
                (value, shadow, erased(tape, move |seed| pullback.run(seed)))
            }
        }
    )*};
}
as_in_std! {
    [T: Mirror] [T] => [T];
    [T: Mirror + ?Sized] Box<T> => T;
}

macro_rules! by_coercion {
    ($([$($generics:tt)*] $from:ty;)*) => {$(
        impl<T: Mirror, $($generics)*> AsMutBound<[T]> for $from {
            #[inline]
            fn __rule1_as_mut(&mut self, tape: &impl Mode, (mut this,): (Mut<Self::Shadow>,)) -> ViewedMut<'_, Self, [T]> {
                let (shadow, record): (Mut<ShadowOf<[T]>>, _) = root(&mut this).pass(tape);
                (self, shadow, erased(tape, move |seed| (reflowed(record, seed),)))
            }
        }
    )*};
}
by_coercion! {
    [] Vec<T>;
    [const N: usize] [T; N];
}

impl<A: AsMutBound<B> + ?Sized, B: Mirror + ?Sized> AsMutBound<B> for &mut A {
    #[inline]
    fn __rule1_as_mut(
        &mut self,
        tape: &impl Mode,
        (this,): (Mut<Self::Shadow>,),
    ) -> ViewedMut<'_, Self, B> {
        let inner: Mut<A::Shadow> = this.cell(tape).get();
        let (value, shadow, pullback) = A::__rule1_as_mut(self, tape, (inner,));
        let back = move |seed| {
            pullback.run(seed);
            Shadow::zero()
        };
        (value, shadow, erased(tape, back))
    }
}
