//! Programs that the fuzzer found to be refused or wrong, cut down.

use differentiable::prelude::*;
use tests::check;

const POINT: [f64; 3] = [0.7, -1.3, 1.9];

#[test]
fn from_fn_with_a_turbofish() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let squares = std::array::from_fn::<f64, 3, _>(|i| x[i] * x[i]);
        squares[0] * squares[2]
    }
    check!(f, POINT);
}

#[test]
fn guard_that_binds_a_constant() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        match x[0] {
            first
                if let Some(last) = x.len().checked_sub(1)
                    && x[last] > first =>
            {
                first * x[last]
            }
            _ => x[1],
        }
    }
    check!(f, POINT, [1.9, -1.3, 0.7]);
}
