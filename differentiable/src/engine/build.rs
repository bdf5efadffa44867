//! What the code for constructors and for desugared syntax calls.

use super::{Probe, Shadow};
use core::marker::PhantomData;

/// A type that holds values of one other type.
pub trait Holds {
    type Held;
}
impl<T, const N: usize> Holds for [T; N] {
    type Held = T;
}
impl<T> Holds for Option<T> {
    type Held = T;
}
impl<T, E> Holds for Result<T, E> {
    type Held = T;
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn probe_held<H: Holds>(_: &H) -> Probe<H::Held, 0> {
    Probe::new()
}

/// The shadow of `[x; N]`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn repeat<T, S: Shadow, const N: usize>(_: &[T; N], shadow: S) -> [S; N] {
    [shadow; N]
}

/// The reverse of [`repeat`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn total<S: Shadow, const N: usize>(adjoints: &[S; N]) -> S {
    let mut total = S::zero();
    adjoints.iter().for_each(|&adjoint| total.accumulate(adjoint));
    total
}

/// Gives the first argument of `f64::sin(x)` its type, when that becomes `x.sin()`.
pub struct Known<T>(PhantomData<T>);

impl<T> Known<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn known(value: T) -> T {
        value
    }

    /// Confirms that the methods of `value` are std's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of_std(value: T) -> T
    where
        T: super::std_sequences::StdSequence,
    {
        value
    }
}

/// For a binding of an arm whose guard has a derivative.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn has_no_destructor<T>(_: &T) -> bool {
    const {
        assert!(
            !core::mem::needs_drop::<T>(),
            "cannot differentiate a guard that changes an active value, in an arm that moves what has a \
             destructor: bind it with `ref`, or make the change inside the arm"
        );
    }
    true
}
