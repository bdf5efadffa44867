//! Booleans as types, so that a record holds only what its operation turns out to need.

pub trait Flag: Copy + 'static {
    const SET: bool;
    type Not: Flag;
    type And<B: Flag>: Flag;
    type Or<B: Flag>: Flag;
    type Storage<T: Copy>: Copy;
    fn store<T: Copy>(value: impl FnOnce() -> T) -> Self::Storage<T>;
    fn stored<T: Copy>(storage: &Self::Storage<T>) -> Option<&T>;
    fn stored_mut<T: Copy>(storage: &mut Self::Storage<T>) -> Option<&mut T>;
}

/// The value of a flag that is inferred from later code.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn is_set<F: Flag>(_: core::marker::PhantomData<F>) -> bool {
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store<T: Copy>(value: impl FnOnce() -> T) -> T {
        value()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored<T: Copy>(storage: &T) -> Option<&T> {
        Some(storage)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored_mut<T: Copy>(storage: &mut T) -> Option<&mut T> {
        Some(storage)
    }
}

impl Flag for No {
    const SET: bool = false;
    type Not = Yes;
    type And<B: Flag> = No;
    type Or<B: Flag> = B;
    type Storage<T: Copy> = ();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store<T: Copy>(_: impl FnOnce() -> T) {}
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored<T: Copy>((): &()) -> Option<&T> {
        None
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stored_mut<T: Copy>((): &mut ()) -> Option<&mut T> {
        None
    }
}

/// A `T` if `F` is set, and nothing at all if not.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct When<F: Flag, T: Copy>(F::Storage<T>);

impl<F: Flag, T: Copy> When<F, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(value: impl FnOnce() -> T) -> Self {
        Self(F::store(value))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(self) -> Option<T> {
        F::stored(&self.0).copied()
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        F::stored_mut(&mut self.0)
    }
}
