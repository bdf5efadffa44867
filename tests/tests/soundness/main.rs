//! Programs in which a spelling suggests what is not so. Those that are refused are in `refusals`.

#![allow(
    clippy::identity_op,
    clippy::needless_range_loop,
    clippy::suspicious_op_assign_impl,
    clippy::unit_arg,
    clippy::unnecessary_lazy_evaluations,
    clippy::useless_vec,
    reason = "the spellings are the point"
)]

mod configuration;
mod drops;
mod invariants;
mod lending;
mod lookup;
mod names;
mod observers;
mod order;
mod ownership;
mod reentry;
mod repeats;
mod respelled;
mod seeds;

const POINT: [f64; 6] = [0.8, 1.3, 0.5, 0.3, 0.45, 1.1];
