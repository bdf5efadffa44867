use differentiable::prelude::*;

struct Log(f64);

fn record(log: &mut Log, value: f64) -> bool {
    log.0 = value;
    true
}

#[differentiable]
fn f(x: f64) -> f64 {
    let mut log = Log(0.0);
    if record(&mut log, x) { log.0 } else { x } //~ `record` has no derivative
}

fn main() {}
