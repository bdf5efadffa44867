use differentiable::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static LAST: AtomicU64 = AtomicU64::new(0);

#[differentiable]
fn remembered(x: f64) -> f64 {
    LAST.store(x.to_bits(), Relaxed); //~ the bits of a float have no derivative
    f64::from_bits(LAST.load(Relaxed))
}

fn main() {}
