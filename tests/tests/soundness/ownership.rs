//! A closure or an iterator is copied, drawn from and dropped as in the function.

use super::POINT;
use differentiable::prelude::*;
use std::cell::{Cell, RefCell};

#[test]
fn an_adaptor_gets_its_own_copy_of_a_closure() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut seen = 0;
        let first_two = move |_: &&f64| {
            seen += 1;
            seen <= 2
        };
        x.iter().filter(first_two).sum::<f64>() * x.iter().filter(first_two).sum::<f64>()
    }
    let slope = 2.0 * (POINT[0] + POINT[1]);
    assert_eq!(gradient!(at: &POINT[..3], in: f), [slope, slope, 0.0]);
}

#[test]
fn a_move_closure_drops_what_it_captures() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let gain = RefCell::new(2.0);
        let guard = gain.borrow();
        let sum: f64 = x.iter().map(move |x| x * *guard).sum();
        sum * gain.replace(0.0)
    }
    assert_eq!(gradient!(at: &POINT[..2], in: f), [4.0, 4.0]);
}

#[test]
fn zip_does_not_run_a_closure_past_the_last_pair() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let steps = (0..x.len()).map(|i| x[i + 1] - x[i]);
        steps.zip([1.0, 3.0].iter()).map(|(step, weight)| step * weight).sum()
    }
    assert_eq!(gradient!(at: &POINT[..3], in: f), [-1.0, -2.0, 3.0]);
}

#[test]
fn zip_draws_from_a_constant_as_often_as_std() {
    fn counted(draws: &Cell<usize>) -> impl DoubleEndedIterator<Item = f64> {
        (0..9).map(|_| draws.replace(draws.get() + 1) as f64)
    }
    #[differentiable(wrt(x))]
    fn f(x: &[f64], draws: &Cell<usize>) -> f64 {
        let mut sum = 0.0;
        for (a, b) in counted(draws).zip(x) {
            sum += a * b;
        }
        for (a, b) in counted(draws).rev().zip(x) {
            sum += a * b;
        }
        sum
    }
    let (plain, derived) = (Cell::new(0), Cell::new(0));
    let value = f(&POINT, &plain);
    assert_eq!(value_with_gradient!(at: &POINT[..], in: |x| f(x, &derived)).0, value);
    assert_eq!(derived, plain);
}

#[test]
fn parameters_are_dropped_in_reverse_order() {
    struct Noted<'a>(&'a RefCell<Vec<u8>>, u8);
    impl Drop for Noted<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut().push(self.1);
        }
    }
    #[differentiable(wrt(x))]
    fn f(_first: Noted<'_>, x: f64, _: Noted<'_>, _third: Noted<'_>) -> f64 {
        x
    }
    let log = &RefCell::new(Vec::new());
    gradient!(at: 1.0, in: |x| f(Noted(log, 1), x, Noted(log, 2), Noted(log, 3)));
    assert_eq!(*log.borrow(), [3, 2, 1]);
}

#[test]
fn the_last_owner_of_an_argument_changes_its_shape() {
    #[differentiable]
    fn popped(mut values: std::rc::Rc<Vec<f64>>) -> f64 {
        let last = std::rc::Rc::make_mut(&mut values).pop().unwrap();
        last * values[0]
    }
    assert_eq!(gradient!(at: std::rc::Rc::new(vec![2.0, 3.0]), in: popped), [3.0, 2.0]);
}

#[test]
#[should_panic = "its owners would no longer share"]
fn a_step_does_not_part_the_owners_of_a_cell() {
    let shared = std::rc::Rc::new([Cell::new(1.0)]);
    (shared.clone(), shared).move_by(&([10.0], [100.0]));
}

#[test]
#[should_panic = "a `Cell` and a part of it"]
fn arguments_do_not_overlap() {
    let whole = Cell::new([1.0, 2.0]);
    let part = &whole.as_array_of_cells()[1];
    gradient!(at: part, &whole, in: |part: &Cell<f64>, whole: &Cell<[f64; 2]>| part.get() * whole.get()[1]);
}
