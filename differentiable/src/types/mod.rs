//! `Differentiable` and `MoveBy` for the standard types, and what the derive builds on.

mod advance;
mod collections;
mod compound;
pub mod derived;
mod functions;
mod interior;
mod pointers;
mod primitives;
mod ranges;
mod reverse;
mod sequences;

#[cfg(test)]
mod tests;
