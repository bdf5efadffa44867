use differentiable::prelude::*;

struct Stats(f64);

impl Stats {
    fn ensure(&mut self, value: impl Fn() -> f64) -> bool {
        self.0 = value();
        true
    }
}

fn add(value: f64, stats: Option<&mut Stats>) -> bool {
    stats.map(|stats| stats.0 += value).is_some()
}

#[differentiable]
fn in_an_option(x: f64) -> f64 {
    let mut stats = Stats(0.0);
    assert!(add(x, Some(&mut stats))); //~ `add` has no derivative
    stats.0 * x
}

#[differentiable]
fn under_a_hidden_name(x: &[f64]) -> f64 {
    let cell = std::cell::OnceCell::new();
    assert!(cell.set(x.iter().map(|x| x * x).sum::<f64>()).is_ok()); //~ `set`
    cell.into_inner().unwrap() * x[0]
}

#[differentiable]
fn from_a_closure(x: f64) -> f64 {
    let mut stats = Stats(0.0);
    assert!(stats.ensure(|| x * x)); //~ `ensure` has no derivative
    stats.0 * x
}

fn main() {}
