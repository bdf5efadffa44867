//! Without `std`, all threads share a variable, which a critical section guards.

pub(crate) use crate::raw::{Hold, Shared};

macro_rules! per_thread {
    ($(#[$doc:meta])* static $name:ident: $type:ty = const $initial:block;) => {
        $(#[$doc])*
        static $name: $crate::per_thread::Shared<$type> = $crate::per_thread::Shared::new($initial);
    };
}
pub(crate) use per_thread;
