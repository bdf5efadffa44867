//! Prices a call option by Monte Carlo. One gradient gives all of its first-order Greeks.
//!
//! Run with `cargo run --release --bin greeks`.

use differentiable::prelude::*;
use rand::{Rng, SeedableRng, rngs::StdRng};
use rand_distr::StandardNormal;
use std::f64::consts::{SQRT_2, TAU};

#[derive(Differentiable)]
struct Call {
    spot: f64,
    volatility: f64,
    rate: f64,
    years: f64,
    #[no_derivative]
    strike: f64,
}

const CALL: Call = Call { spot: 100.0, volatility: 0.2, rate: 0.05, years: 1.5, strike: 105.0 };

#[differentiable(wrt(call))]
fn price(call: &Call, shocks: &[f64]) -> f64 {
    let drift = (call.rate - 0.5 * call.volatility.powi(2)) * call.years;
    let spread = call.volatility * call.years.sqrt();
    let mut payoffs = 0.0;
    for shock in shocks {
        payoffs += (call.spot * (drift + spread * shock).exp() - call.strike).max(0.0);
    }
    (-call.rate * call.years).exp() * payoffs / shocks.len() as f64
}

const NAMES: [&str; 5] = ["price", "delta", "vega", "rho", "theta"];

fn monte_carlo(call: &Call) -> [f64; 5] {
    let random = StdRng::seed_from_u64(1);
    let shocks: Vec<f64> = random.sample_iter(StandardNormal).take(400_000).collect();
    let (price, by) = value_with_gradient!(at: call, in: |call| price(call, &shocks));
    [price, by.spot, by.volatility, by.rate, -by.years]
}

fn black_scholes(&Call { spot, volatility, rate, years, strike }: &Call) -> [f64; 5] {
    let normal = |x: f64| 0.5 * libm::erfc(-x / SQRT_2);
    let spread = volatility * years.sqrt();
    let d1 = ((spot / strike).ln() + rate * years) / spread + 0.5 * spread;
    let owed = strike * (-rate * years).exp() * normal(d1 - spread);
    let vega = spot * years.sqrt() * (-0.5 * d1 * d1).exp() / TAU.sqrt();
    let theta = -0.5 * vega * volatility / years - rate * owed;
    [spot * normal(d1) - owed, normal(d1), vega, years * owed, theta]
}

fn main() {
    let (simulated, exact) = (monte_carlo(&CALL), black_scholes(&CALL));
    println!("       Monte Carlo  Black-Scholes");
    for (i, name) in NAMES.iter().enumerate() {
        println!("{name:5} {:12.4} {:14.4}", simulated[i], exact[i]);
    }
}

#[test]
fn agrees_with_the_closed_form_to_one_percent() {
    let (simulated, exact) = (monte_carlo(&CALL), black_scholes(&CALL));
    for (i, name) in NAMES.iter().enumerate() {
        assert!((simulated[i] / exact[i] - 1.0).abs() < 0.01, "{name}: {}", simulated[i]);
    }
}
