//! With no way to tell threads apart or keep them out, a program that takes a hold does not build.
//! A variable therefore always has its initial value.

macro_rules! per_thread {
    ($(#[$doc:meta])* static $name:ident: $type:ty = const $initial:block;) => {
        $(#[$doc])*
        static $name: $crate::per_thread::Unchanging<$type> =
            $crate::per_thread::Unchanging(|| $initial);
    };
}
pub(crate) use per_thread;

pub(crate) struct Unchanging<T>(pub fn() -> T);

impl<T> Unchanging<T> {
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&T) -> R) -> R {
        work(&self.0())
    }
}

pub(crate) struct Hold;

impl Hold {
    /// Being generic, it is compiled only into a program that calls it.
    pub fn new<Caller>() -> Self {
        const {
            panic!(
                "cannot differentiate a closure, a function value or a nested operator without \
                 `std`: turn on the feature `critical-section` or `std` of `differentiable`"
            )
        }
    }
}
