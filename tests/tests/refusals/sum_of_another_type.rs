use differentiable::prelude::*;

#[derive(Differentiable)]
struct Residual(f64);

impl std::iter::Sum<Residual> for f64 {
    fn sum<I: Iterator<Item = Residual>>(items: I) -> f64 {
        items.map(|item| item.0 * item.0).sum()
    }
}

#[differentiable]
impl std::ops::Add<Residual> for f64 {
    type Output = f64;
    fn add(self, residual: Residual) -> f64 {
        self + residual.0
    }
}

#[differentiable]
fn f(x: &[f64]) -> f64 {
    x.iter().map(|&x| Residual(x)).sum::<f64>() //~ this `sum` or `product`
}

fn main() {}
