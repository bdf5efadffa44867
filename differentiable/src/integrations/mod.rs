//! Support for other crates, each behind the Cargo feature of its name.

#[cfg(feature = "argmin")]
pub mod argmin;
#[cfg(feature = "serde")]
pub mod serde;

/// Keeps its input if the feature is on. A `cfg` in generated code would ask the user's crate.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($($items:tt)*) => {};
}
