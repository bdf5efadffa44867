//! Refusals that only the run can tell.

use differentiable::prelude::*;
use std::{cell::RefCell, rc::Rc};

type Pullback = Rc<dyn Fn(f64) -> f64>;
thread_local!(static OWN: RefCell<Option<Pullback>> = RefCell::default());

#[test]
#[should_panic = "a pullback that is called while it runs"]
fn a_pullback_cannot_be_called_from_its_own_hook() {
    let again = |_: &mut f64| OWN.take().into_iter().for_each(|own| assert_eq!(own(1.0), 6.0));
    let pullback: Pullback = Rc::new(pullback!(at: 3.0, in: |x: f64| with_adjoint(x, again) * x));
    OWN.set(Some(Rc::clone(&pullback)));
    pullback(1.0);
}

#[test]
#[should_panic = "a predicate that changes a variable"]
fn a_function_that_keeps_floats_is_no_predicate() {
    #[differentiable]
    fn first(x: &[f64], accept: impl FnMut(&f64) -> bool) -> usize {
        x.partition_point(accept)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut mass = 0.0;
        let at = first(x, |p: &f64| {
            mass += p;
            mass > 1.0
        });
        mass * x[at]
    }
    gradient!(at: &[0.6, 0.7][..], in: f);
}

#[test]
#[should_panic(expected = "gave another result when it ran again")]
fn a_checkpoint_must_repeat_itself() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let spare: Vec<u8> = Vec::with_capacity(4);
        checkpoint!(x * spare.capacity() as f64)
    }
    gradient!(at: 1.0, in: f);
}
