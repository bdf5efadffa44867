//! Arithmetic on tangents, steps along them, and what happens when shapes differ.

use differentiable::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Dense {
    bias: f32,
    weights: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Differentiable)]
enum Shape {
    Circle(f64),
    Square { side: f64 },
}

fn dense(bias: f32, weights: &[f64]) -> DenseTangentVector {
    DenseTangentVector { bias, weights: weights.to_vec() }
}

fn panic_message(work: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(work)).unwrap_err().downcast().unwrap()
}

#[test]
fn operators() {
    let g = dense(1.0, &[2.0, 4.0]);
    assert_eq!(((g.clone() + g.clone()) * -0.25).weights, [-1.0, -2.0]);
    assert_eq!(-g.clone() - &g, dense(-2.0, &[-4.0, -8.0]));
    let mut sum = g.clone();
    sum += &g;
    sum *= 2.0_f32;
    sum -= g;
    assert_eq!(sum, dense(3.0, &[6.0, 12.0]));
}

#[test]
fn a_default_is_a_zero_of_any_shape() {
    let (g, zero) = (dense(1.0, &[2.0]), DenseTangentVector::default);
    assert_eq!(zero() + &g, g);
    assert_eq!(g.clone() - zero(), g);
    assert_eq!(zero() - &g, -g);

    let circle = ShapeTangentVector::Circle(1.0);
    assert_eq!(ShapeTangentVector::Zero - &circle, ShapeTangentVector::Circle(-1.0));
    assert_eq!(circle.clone() + ShapeTangentVector::default(), circle);

    let mut partly = (vec![vec![], vec![1.0]], None);
    partly.subtract_tangent(&(vec![vec![2.0, 3.0], vec![]], Some(4.0)));
    assert_eq!(partly, (vec![vec![-2.0, -3.0], vec![1.0]], Some(-4.0)));

    let mut value = (Shape::Circle(1.0), vec![2.0], Some(3.0));
    value.move_by(&Default::default());
    assert_eq!(value, (Shape::Circle(1.0), vec![2.0], Some(3.0)));
}

#[test]
fn a_sum_of_different_shapes_changes_nothing() {
    let mut sum = dense(1.0, &[1.0, 2.0]);
    assert_eq!(
        panic_message(|| sum += dense(1.0, &[1.0])),
        "cannot add a tangent of shape `Dense { bias: f32, weights: [f64; 1] }` \
         to one of shape `Dense { bias: f32, weights: [f64; 2] }`"
    );
    assert_eq!(sum, dense(1.0, &[1.0, 2.0]));

    let mut circle = ShapeTangentVector::Circle(1.0);
    let message = panic_message(|| circle -= ShapeTangentVector::Square { side: 1.0 });
    assert!(message.contains("Circle") && message.contains("Square"), "{message}");
}

#[test]
fn a_step_of_another_shape_changes_nothing() {
    let mut layer = Dense { bias: 1.0, weights: vec![] };
    let message = panic_message(|| layer.move_by(&dense(1.0, &[1.0])));
    assert!(message.contains("weights: []") && message.contains("[f64; 1]"), "{message}");
    assert_eq!(layer.bias, 1.0);

    panic_message(|| Shape::Square { side: 1.0 }.move_by(&ShapeTangentVector::Circle(1.0)));
    panic_message(|| None::<f64>.move_by(&Some(1.0)));
}

#[test]
fn only_a_seed_may_be_a_default() {
    let shape = (vec![0.0, 0.0], Some(0.0));
    (vec![], Some(1.0)).assert_fits(&shape);
    panic_message(|| (vec![1.0], None).assert_fits(&shape));
    panic_message(|| shape.assert_fits(&Default::default()));
}

#[test]
fn a_step_leaves_other_owners_alone() {
    let shared: (Rc<f64>, Rc<[f64]>) = (Rc::new(1.0), Rc::new([2.0]));
    let mut moved = shared.clone();
    moved.move_by(&(1.0, vec![1.0]));
    assert_eq!((*shared.0, shared.1[0], *moved.0, moved.1[0]), (1.0, 2.0, 2.0, 3.0));
}
