//! Programs that trigger the passes, which this package runs all of.

mod long_loops;
mod loop_records;
mod simplify;
mod sizes;
