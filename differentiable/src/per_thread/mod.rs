//! Variables that each thread has for itself, with or without `std`.
//!
//! `per_thread!` declares one as `thread_local!` does, with the one method `with`. A thread may leave
//! something in it only while it has a `Hold`. Holds must end in the reverse order of their making.

#![allow(clippy::extra_unused_type_parameters, reason = "`absent` needs `Hold::new` to be generic")]

core::cfg_select! {
    feature = "std" => {
        pub(crate) use std::thread_local as per_thread;

        pub(crate) struct Hold;

        impl Hold {
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn new<Caller>() -> Self {
                Self
            }
        }
    }
    feature = "critical-section" => {
        mod shared;
        pub(crate) use shared::*;
    }
    _ => {
        mod absent;
        pub(crate) use absent::*;
    }
}
