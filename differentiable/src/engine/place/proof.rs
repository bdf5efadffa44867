//! Whether the types bear out what the macro has seen in the syntax of a loop.
//!
//! Each question is asked in code that never runs. As with a [judgement](crate::engine::question), a type
//! that is not inferred yet meets the bounds of the first rank.

use super::{Formula, Motion};
use crate::Scalar;
use crate::engine::{And, Flag, No, Probe, StdPointer, Yes};
use alloc::vec::Vec;
use core::{iter::Rev, marker::PhantomData, ops, panic::UnwindSafe};

#[derive(Clone, Copy)]
pub struct Proof<Holds>(PhantomData<Holds>);

impl<Holds> Default for Proof<Holds> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<A: Flag> Proof<A> {
    pub fn and<B: Flag>(self, _: Proof<B>) -> Proof<And<A, B>> {
        Proof(PhantomData)
    }
}

impl<Holds: Flag, M: Motion> Motion for (Proof<Holds>, M) {
    const STEP: isize = M::STEP;
    type Hoistable<Pure: Flag, Strided: Flag> = And<Holds, M::Hoistable<Pure, Strided>>;
}

impl<Holds: Flag, F: Formula> Formula for (Proof<Holds>, F) {
    type Known = And<Holds, F::Known>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value<T: Scalar>(self) -> T {
        self.1.value()
    }
}

/// A number whose operators are std's or this library's.
pub trait Primitive {}

macro_rules! primitives {
    ($($type:ty)*) => {$(impl Primitive for $type {})*};
}
primitives!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char);
impl<P: Primitive> Primitive for &P {}
impl<T, P> Primitive for crate::engine::scalar::Dual<T, P> {}

pub trait StdSequence {}
impl<T> StdSequence for [T] {}
impl<T> StdSequence for Vec<T> {}
impl<T, const N: usize> StdSequence for [T; N] {}

/// Only `Iterator::rev` makes a `Rev`.
pub trait Descending {}
impl<T> Descending for Rev<ops::Range<T>> {}
impl<T> Descending for Rev<ops::RangeInclusive<T>> {}

macro_rules! questions {
    ($($method:ident: $bound:path => $if_so:ty, $otherwise:ty;)*) => {$(
        impl<T: $bound + ?Sized> Probe<T, 0> {
            pub fn $method(&self) -> Proof<$if_so> {
                Proof(PhantomData)
            }
        }
        impl<T: ?Sized> Probe<T, 1> {
            pub fn $method(&self) -> Proof<$otherwise> {
                Proof(PhantomData)
            }
        }
    )*};
}
questions! {
    is_number: Primitive => Yes, No;
    is_copy: Copy => Yes, No;
    is_std_pointer: StdPointer => Yes, No;
    is_std_sequence: StdSequence => Yes, No;
    has_own_fields: ops::Deref => No, Yes;
    counts_down: Descending => Yes, No;
}

// A `&mut` has neither trait.
impl<T: Clone> Probe<T, 0> {
    pub fn holds_no_unique_borrow(&self) -> Proof<Yes> {
        Proof(PhantomData)
    }
}
impl<T: UnwindSafe + ?Sized> Probe<T, 1> {
    pub fn holds_no_unique_borrow(&self) -> Proof<Yes> {
        Proof(PhantomData)
    }
}
impl<T: ?Sized> Probe<T, 2> {
    pub fn holds_no_unique_borrow(&self) -> Proof<No> {
        Proof(PhantomData)
    }
}
