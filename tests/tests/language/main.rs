//! Rust, construct by construct: small programs whose derivatives are compared with finite
//! differences or with exact values.

// Indexed loops are a large part of what is tested.
#![allow(clippy::needless_range_loop)]

mod borrows;
mod branches;
mod calls;
mod cells;
mod closures;
mod cows;
mod enums;
mod errors;
mod function_fields;
mod generics;
mod inout;
mod kinks;
mod loops;
mod names;
mod operators;
mod overloads;
mod overwrites;
mod patterns;
mod plain_code;
mod published_idioms;
mod ranges;
mod scalars;
mod searches;
mod structs;

/// Two points at which most comparisons between coordinates come out differently.
const A: [f64; 4] = [0.7, -1.3, 1.9, 0.4];
const B: [f64; 4] = [-0.6, 1.1, 0.3, 1.7];
