//! The error of a `Result` is [`Untracked`], until a variable's type shows that it has no floats.

use super::{Discrete, Probe};
use crate::engine::{
    Flag, NIL, Nil, No, Not, Nothing, Pullback, Shadow, Untracked, When, Yes, nothing,
};
use core::marker::PhantomData;

/// `cleared` gives a variable its shadow, and the pullback of that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe_error<T, S>(_: &T, _: &S) -> Probe<(PhantomData<T>, S), 0> {
    Probe::new()
}

impl<T: Discrete> Probe<(PhantomData<T>, Untracked), 0> {
    pub fn cleared(&self, _: Untracked) -> (Nil, Nothing<Nil, Untracked>) {
        (NIL, nothing())
    }
}

impl<T> Probe<T, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cleared<S>(&self, shadow: S) -> (S, Identity<S, Yes>) {
        (shadow, Identity(When::of(true), PhantomData))
    }
}

/// The pullback of a shadow that is handed on as it is. Unless that is `Certain`, it may have been dropped.
#[derive(Clone, Copy)]
pub struct Identity<S, Certain: Flag>(When<Not<Certain>, bool>, PhantomData<S>);

impl<S: Shadow, Certain: Flag> Pullback for Identity<S, Certain> {
    type Seed = S;
    type Back = S;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: S) -> S {
        if self.0.get() == Some(false) { S::zero() } else { seed }
    }
}

/// The shadow of a name in a pattern, which `closure` uses. It is that of a constant if it is no variable.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn if_captured<F, S: Shadow>(_closure: &F, shadow: S) -> (S, Identity<S, No>) {
    let it = Identity(When::of(size_of::<F>() != 0), PhantomData);
    (it.run(shadow), it)
}
