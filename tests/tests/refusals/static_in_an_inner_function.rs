use differentiable::prelude::*;
use std::sync::atomic::{AtomicU32, Ordering};

#[differentiable]
fn f(x: f64) -> f64 {
    fn count() -> u32 {
        static COUNT: AtomicU32 = AtomicU32::new(0); //~ its own copy of this `static`
        COUNT.fetch_add(1, Ordering::Relaxed)
    }
    x * f64::from(count())
}

fn main() {}
