use differentiable::prelude::*;

type Row<'a> = &'a mut [f64];

#[differentiable]
fn scale(row: &mut [f64], factor: f64) -> f64 {
    row[0] *= factor;
    row[0]
}

#[differentiable]
fn rescale(row: Row, factor: f64) -> f64 { //~ write `Row<'_>`
    scale(row, factor) + row[0]
}

fn main() {}
