//! Booleans as types, so that a record holds only what its operation turns out to need.

use core::marker::PhantomData;

/// Only [`Yes`] and [`No`] are flags.
pub trait Flag: Copy + 'static {
    const SET: bool;
    type Not: Flag;
    type And<B: Flag>: Flag;
    type Or<B: Flag>: Flag;
    /// `T` if the flag is set, and `()` if not.
    type Storage<T: Copy>: Copy;
}

/// The value of a flag that is inferred from later code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_set<F: Flag>(_: PhantomData<F>) -> bool {
    F::SET
}

pub type Not<A> = <A as Flag>::Not;
pub type And<A, B> = <A as Flag>::And<B>;
pub type Or<A, B> = <A as Flag>::Or<B>;

#[derive(Clone, Copy)]
pub struct Yes;
#[derive(Clone, Copy)]
pub struct No;

impl Flag for Yes {
    const SET: bool = true;
    type Not = No;
    type And<B: Flag> = B;
    type Or<B: Flag> = Yes;
    type Storage<T: Copy> = T;
}

impl Flag for No {
    const SET: bool = false;
    type Not = Yes;
    type And<B: Flag> = No;
    type Or<B: Flag> = B;
    type Storage<T: Copy> = ();
}

/// A `T` if `F` is set, and nothing at all if not.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct When<F: Flag, T: Copy>(F::Storage<T>);

/// Methods of the flag would need no `unsafe`, but a debug build would compile them for each `T`.
#[repr(C)]
union View<F: Flag, T: Copy> {
    when: When<F, T>,
    value: T,
    nothing: (),
}

impl<F: Flag, T: Copy> When<F, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn of(value: T) -> Self {
        // SAFETY: the storage is a `T`, or has no bytes.
        unsafe { View { value }.when }
    }

    /// For code under a test that the flag is not set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn none() -> Self {
        // SAFETY: as in `of`.
        if F::SET { absent() } else { unsafe { View { nothing: () }.when } }
    }

    /// `value` runs only if the flag is set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(value: impl FnOnce() -> T) -> Self {
        // SAFETY: as in `of`.
        unsafe { if F::SET { View { value: value() }.when } else { View { nothing: () }.when } }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self) -> Option<T> {
        // SAFETY: as in `of`.
        if F::SET { Some(unsafe { View { when: self }.value }) } else { None }
    }

    /// For code under a test of the flag, which is not even compiled if that is not set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn value(self) -> T {
        // SAFETY: as in `of`.
        if F::SET { unsafe { View { when: self }.value } } else { absent() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        // SAFETY: as in `of`.
        if F::SET { Some(unsafe { &mut *(&raw mut *self as *mut T) }) } else { None }
    }
}

#[cold]
fn absent() -> ! {
    unreachable!("a value is kept just if its flag is set")
}
