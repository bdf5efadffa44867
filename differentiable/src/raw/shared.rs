//! Without `std` there may still be threads and interrupts. They share one variable, and a critical
//! section keeps the others out for as long as it has something in it.

use core::marker::PhantomData;

/// Contract: a thread leaves something in it only while it has a [`Hold`].
pub(crate) struct Shared<T>(T);

// SAFETY: it is reached only in a critical section, and a thread takes out what it put in before
// its hold ends.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    pub const fn new(initial: T) -> Self {
        Self(initial)
    }

    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&T) -> R) -> R {
        critical_section::with(|_| work(&self.0))
    }
}

/// It cannot be sent to another thread. Contract: holds end in the reverse order of their making.
pub(crate) struct Hold(critical_section::RestoreState, PhantomData<*const ()>);

impl Hold {
    #[inline]
    #[expect(clippy::extra_unused_type_parameters, reason = "each kind of hold has this signature")]
    pub fn new<Caller>() -> Self {
        // SAFETY: dropping it releases the section, on this thread and in the right order.
        Self(unsafe { critical_section::acquire() }, PhantomData)
    }
}

impl Drop for Hold {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this is the state that the latest `acquire` still in force gave.
        unsafe { critical_section::release(self.0) }
    }
}
