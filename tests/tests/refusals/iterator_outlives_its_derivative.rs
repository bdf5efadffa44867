use differentiable::prelude::*;

fn keep_for_ever(_: impl Iterator<Item = f64> + 'static) {}

#[differentiable]
fn first(x: f64) -> f64 {
    let head = |y: f64| { //~ dropped while borrowed
        let mut items = vec![y].into_iter().chain(vec![y]);
        let item = items.next().unwrap();
        keep_for_ever(without_derivative(items));
        item
    };
    head(x)
}

fn main() {}
