use differentiable::prelude::*;

#[differentiable]
fn clear(mut values: impl AsMut<[f64]>) { //~ generic over `AsMut`
    values.as_mut()[0] = 0.0;
}

fn main() {}
