//! The arithmetic of dual numbers, by the slopes of the floats' rules.

mod arithmetic;
mod float;
