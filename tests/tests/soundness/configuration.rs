//! Code that `#[cfg]` switches off is no part of a derivative.

use differentiable::prelude::*;

#[test]
fn in_the_closure_of_an_operator() {
    let outcome = value_with_gradient!(at: 3.0, in: |x: f64| {
        #[cfg(true)]
        let loss = x * x;
        #[cfg(false)]
        let loss = 2.0 * x;
        loss
    });
    assert_eq!(outcome, (9.0, 6.0));
}

#[test]
fn in_a_checkpoint_and_in_a_tuple() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut product = (
            #[cfg(false)]
            5.0,
            x,
            1.0,
        )
            .0;
        checkpoint!(for _ in 0..2 {
            #[cfg(false)]
            {
                product += x;
            }
            product *= x;
        });
        product
    }
    assert_eq!(value_with_gradient!(at: 2.0, in: f), (8.0, 12.0));
    assert_eq!(value_with_derivative!(at: 2.0, in: f), (8.0, 12.0));
}
