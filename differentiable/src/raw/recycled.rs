//! A box that is handed on, and not freed, when it is dropped.

use alloc::boxed::Box;
use core::mem::ManuallyDrop;

pub(crate) trait Recycle {
    fn recycle(self: Box<Self>);
}

/// Unlike an `Option<Box<T>>`, it is reached without a test.
pub(crate) struct Recycled<T: Recycle>(ManuallyDrop<Box<T>>);

impl<T: Recycle> Recycled<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(contents: Box<T>) -> Self {
        Self(ManuallyDrop::new(contents))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self) -> &T {
        &self.0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T: Recycle> Drop for Recycled<T> {
    /// No call gets the owner's address, so whatever holds the owner can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        T::recycle(unsafe { ManuallyDrop::take(&mut self.0) });
    }
}
