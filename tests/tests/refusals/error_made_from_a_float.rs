use differentiable::prelude::*;

#[differentiable]
fn f(x: &[f64]) -> f64 {
    match x.get(9).ok_or_else(|| x[0] * x[1]) { //~ has no derivative in `ok_or_else`
        Ok(found) => *found,
        Err(penalty) => penalty, //~ would be lost
    }
}

fn main() {}
