//! What the fuzzer's programs are linked with: things to call, dual numbers, and the comparison.

pub mod check;
pub mod dual;
pub mod library;
