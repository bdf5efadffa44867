//! The rules for iterators.

mod adaptors;
mod consumers;
mod signatures;
mod sources;

const POINT: [f64; 6] = [0.9, 1.43, 0.7, -0.35, 1.2, 0.55];
