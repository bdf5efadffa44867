//! A fuzzer of programs: `generate` writes one, `twin` restates it in dual numbers, `batch` compiles
//! and compares the two, and `shrink` cuts a failure down. See the README.

pub mod batch;
pub mod campaign;
pub mod compiler;
pub mod expansion;
pub mod generate;
pub mod program;
pub mod shrink;
mod twin;
