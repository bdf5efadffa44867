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

// With this, the name does not tell whether the method changes its receiver.
trait Calendar {
    fn next(&self) -> u32;
}

fn main() {}
