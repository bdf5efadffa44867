//! Without `std` there may still be threads and interrupts. They share one variable, and a critical
//! section keeps the others out for as long as it has something in it.

use core::marker::PhantomData;

macro_rules! per_thread {
    ($(#[$doc:meta])* static $name:ident: $type:ty = const $initial:block;) => {
        $(#[$doc])*
        static $name: $crate::per_thread::Shared<$type> = $crate::per_thread::Shared::new($initial);
    };
}
pub(crate) use per_thread;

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

/// It cannot be sent to another thread.
pub(crate) struct Hold(critical_section::RestoreState, PhantomData<*const ()>);

impl Hold {
    #[inline]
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
