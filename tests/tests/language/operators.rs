//! The operator macros, and what can be done with their results.

use differentiable::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Basket {
    prices: Vec<f64>,
    fee: f64,
}

#[differentiable]
fn cost(basket: &Basket) -> f64 {
    basket.prices[0] * basket.prices[1] + basket.fee
}

#[differentiable]
fn moments(x: f64) -> Vec<f64> {
    vec![x, x * x, x * x * x]
}

fn basket() -> Basket {
    Basket { prices: vec![2.0, 3.0, 7.0], fee: 1.0 }
}

#[track_caller]
fn assert_names_both_lengths<T>(lengths: [usize; 2], mistake: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(mistake)).err().expect("a panic");
    let message = panic.downcast::<String>().unwrap();
    assert!(lengths.iter().all(|length| message.contains(&format!("; {length}]"))), "{message}");
}

#[test]
fn of_gives_a_function() {
    let slope = gradient!(of: cost);
    assert_eq!(slope(&basket()).prices, [3.0, 2.0, 0.0]);

    let both = value_with_gradient!(of: |x: f64, y: f64| x / y);
    assert_eq!(both(1.0, 2.0), (0.5, (0.5, -0.25)));
    assert_eq!(both(8.0, 4.0), (2.0, (0.25, -0.5)));
}

#[test]
fn several_arguments_give_a_tuple_of_full_shapes() {
    #[differentiable]
    fn select(table: &[f64], at: usize, pair: (f64, f64), _unused: Vec<f32>) -> f64 {
        table[at] * pair.1
    }
    assert_eq!(
        gradient!(at: &[1.0, 2.0, 3.0][..], 1, (4.0, 5.0), vec![6.0; 2], in: select),
        (vec![0.0, 5.0, 0.0], (), (0.0, 2.0), vec![0.0; 2])
    );
}

#[test]
fn captures_are_constants() {
    let x = 3.0_f32;
    assert_eq!(gradient!(at: x, in: |y: f32| x * y), 3.0);
}

#[test]
fn pullbacks_live_side_by_side() {
    let (value, at_two) = value_with_pullback!(at: 2.0, in: moments);
    let at_three = pullback!(at: 3.0, in: moments);
    assert_eq!(value, [2.0, 4.0, 8.0]);
    assert_eq!(at_two(vec![0.0, 0.0, 1.0]), 12.0);
    assert_eq!(at_three(vec![0.0, 0.0, 1.0]), 27.0);
    assert_eq!(at_two(vec![1.0, 1.0, 0.0]), 5.0);
}

#[test]
fn move_by_while_the_pullback_lives() {
    let mut basket = basket();
    let pullback = pullback!(at: &basket, in: cost);
    basket.move_by(&pullback(-0.5));
    assert_eq!(basket, Basket { prices: vec![0.5, 2.0, 7.0], fee: 0.5 });
    assert_eq!(pullback(1.0).prices, [3.0, 2.0, 0.0], "it still describes the old point");
}

#[test]
fn gradients_add_up_from_the_default() {
    let mut sum = BasketTangentVector::default();
    for _ in 0..2 {
        sum += gradient!(at: &basket(), in: cost);
    }
    assert_eq!(sum, BasketTangentVector { prices: vec![6.0, 4.0, 0.0], fee: 2.0 });
}

#[test]
fn a_seed_of_the_wrong_shape_panics_and_spoils_nothing() {
    let pullback = pullback!(at: 2.0, in: moments);
    assert_names_both_lengths([2, 3], || pullback(vec![1.0; 2]));
    assert_eq!(pullback(vec![1.0; 3]), 17.0);
}

#[test]
fn a_tangent_of_the_wrong_shape_panics_and_changes_nothing() {
    let short = BasketTangentVector { prices: vec![1.0; 2], fee: 1.0 };
    let mut moved = basket();
    assert_names_both_lengths([2, 3], || moved.move_by(&short));
    assert_eq!(moved, basket());

    assert_names_both_lengths([2, 3], || derivative!(at: &moved, along: short.clone(), in: cost));

    let mut sum = moved.zero_tangent();
    assert_names_both_lengths([2, 3], || sum += short);
    assert_eq!(sum, moved.zero_tangent());
}
