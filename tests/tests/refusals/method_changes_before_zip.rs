use differentiable::prelude::*;

struct Counter(f64);

impl Counter {
    fn next(&mut self) -> f64 {
        self.0 += 1.0;
        self.0
    }
}

#[differentiable]
fn f(x: &[f64]) -> f64 {
    let mut counter = Counter(0.0);
    let weighted = x.iter().map(|a| counter.next() * a); //~ before `zip`
    let sum: f64 = weighted.zip(&x[1..]).map(|(a, b)| a * b).sum();
    sum * counter.next()
}

fn main() {}
