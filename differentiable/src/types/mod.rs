//! `Differentiable` and `MoveBy` for the standard types, and what the derive builds on.

mod advance;
mod collections;
mod compound;
pub mod derived;
mod pointers;
mod primitives;
mod sequences;

#[cfg(test)]
mod tests;
