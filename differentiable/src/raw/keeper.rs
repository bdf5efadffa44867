//! An arena for values of any type.

use alloc::{boxed::Box, vec::Vec};
use core::{cell::RefCell, ptr::NonNull};

/// Owns what the references in mapped values point at.
#[derive(Default)]
pub struct Keeper(RefCell<Vec<Kept>>);

/// Each trait object is a leaked box.
struct Kept(NonNull<dyn Erased>);
trait Erased {}
impl<T> Erased for T {}

impl Keeper {
    /// Contract: `value` borrows only from what was kept before it, or from what outlives the keeper.
    pub(crate) fn keep<'s, T: ?Sized + 's>(&'s self, value: Box<T>) -> &'s T {
        let owner = NonNull::from(Box::leak(Box::new(value)));
        // SAFETY: only the lifetime changes, and by the contract the value may be dropped with the keeper.
        let erased =
            unsafe { core::mem::transmute::<NonNull<dyn Erased + 's>, NonNull<dyn Erased>>(owner) };
        self.0.borrow_mut().push(Kept(erased));
        // SAFETY: the box is freed only when the keeper is dropped.
        unsafe { owner.as_ref() }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        while let Some(Kept(owner)) = self.0.get_mut().pop() {
            // SAFETY: `keep` leaked this box, and whatever borrowed from it is gone.
            drop(unsafe { Box::from_raw(owner.as_ptr()) });
        }
    }
}
