use differentiable::prelude::*;

struct Reading {
    volts: f64,
    amps: f64,
}

#[differentiable]
fn power(volts: f64) -> f64 {
    let reading = Reading { volts, amps: volts / 50.0 }; //~ `Reading` is not differentiable
    reading.volts * reading.amps
}

fn main() {}
