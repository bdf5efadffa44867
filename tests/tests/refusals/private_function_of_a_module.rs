use differentiable::prelude::*;

#[differentiable]
mod gas {
    pub fn pressure(celsius: f64) -> f64 {
        energy(celsius) / 0.0224 //~ in a function that `pressure` calls: the bits of a float have no derivative
    }

    fn energy(celsius: f64) -> f64 {
        8.314 * magnitude(celsius + 273.15)
    }

    fn magnitude(x: f64) -> f64 {
        f64::from_bits(x.to_bits() & (u64::MAX >> 1))
    }
}

fn main() {}
