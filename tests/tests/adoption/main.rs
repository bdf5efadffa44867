//! What published crates do, with only attributes added.

// Each impl stands in the test that needs it.
#![allow(non_local_definitions)]

mod bounds;
mod function_types;
mod hygiene;
mod inference;
mod macros;
mod names;
mod other_crates;
mod partial_traits;
mod paths;
mod pointers;
mod receivers;
mod signatures;
mod std_traits;
mod views;
