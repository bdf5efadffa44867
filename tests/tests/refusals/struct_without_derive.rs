use differentiable::prelude::*;

struct Reading {
    volts: f64,
}

#[differentiable]
fn power(volts: f64) -> f64 {
    let reading = Reading { volts }; //~ `Reading` is not differentiable
    reading.volts * reading.volts
}

fn main() {}
