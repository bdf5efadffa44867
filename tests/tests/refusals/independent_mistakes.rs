use differentiable::prelude::*;

fn kelvin(celsius: f64) -> f64 {
    celsius + 273.15
}

#[differentiable]
fn pressure(celsius: f64, volume: f64) -> f64 {
    let heat = kelvin(celsius); //~ `kelvin` has no derivative
    let room = unsafe { *(&raw const volume) }; //~ cannot differentiate through a raw pointer
    let noise = f64::from_bits(volume.to_bits() & 1); //~ the bits of a float have no derivative
    heat / room + noise
}

fn main() {}
