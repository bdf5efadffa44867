use differentiable::prelude::*;
use std::sync::{Arc, Mutex};

#[test]
fn a_hook_changes_only_the_adjoint_that_passes_through_it() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let clipped = with_adjoint(x, |adjoint| adjoint[0] = adjoint[0].min(1.0));
        clipped[0] * clipped[1] + 10.0 * x[0]
    }
    assert_eq!(gradient!(at: &[2.0, 5.0][..], in: f), [11.0, 2.0]);
    assert_eq!(derivative!(at: &[2.0, 5.0][..], along: vec![1.0, 0.0], in: f), 15.0);
}

#[test]
fn a_hook_sees_each_adjoint_in_reverse_order() {
    let log = Arc::new(Mutex::new(Vec::new()));
    gradient!(at: 2.0_f64, in: |mut x: f64| {
        for _ in 0..3 {
            let log = Arc::clone(&log);
            x = 3.0 * with_adjoint(x, move |adjoint| log.lock().unwrap().push(*adjoint));
        }
        x
    });
    assert_eq!(*log.lock().unwrap(), [3.0, 9.0, 27.0]);
}
