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

#[test]
fn flattening_goes_there_and_back() {
    let layer = Dense { bias: 1.0, weights: vec![2.0, 3.0] };
    let mut value = (layer, [Shape::Square { side: 4.0 }], Rc::new(f64::INFINITY), None::<f64>, 7);
    assert_eq!(value.flatten_value::<f64>(), [1.0, 2.0, 3.0, 4.0, f64::INFINITY]);

    let floats = [0.5, 0.1, 1e-300, -0.3, 1e300];
    let mut tangent = value.zero_tangent();
    tangent.unflatten_tangent(&floats);
    value.unflatten_value(&floats);
    assert_eq!(tangent.0, dense(0.5, &[0.1, 1e-300]));
    assert_eq!(value.1, [Shape::Square { side: -0.3 }]);
    assert_eq!(tangent.flatten_tangent::<f64>(), floats);
    assert_eq!(value.flatten_value::<f64>(), floats);
    assert_eq!(value.flatten_value::<f32>(), [0.5, 0.1, 0.0, -0.3, f32::INFINITY]);
}

#[test]
fn unflattening_another_length_changes_nothing() {
    let mut layer = Dense { bias: 1.0, weights: vec![2.0] };
    assert_eq!(
        panic_message(|| layer.unflatten_value(&[0.0; 3])),
        "cannot unflatten 3 floats into the shape `Dense { bias: f32, weights: [f64; 1] }`, \
         which has 2"
    );
    assert_eq!(layer, Dense { bias: 1.0, weights: vec![2.0] });

    let mut tangent = dense(1.0, &[2.0]);
    panic_message(|| tangent.unflatten_tangent(&[0.0]));
    assert_eq!(tangent, dense(1.0, &[2.0]));
}

#[test]
fn products_and_lengths() {
    let g = dense(1.0, &[2.0, 2.0]);
    assert_eq!(g.dot_tangent::<f64>(&dense(100.0, &[10.0, 1.0])), 122.0);
    assert_eq!(g.dot_tangent::<f64>(&dense(3.0, &[])), 3.0);
    assert_eq!(dense(3.0, &[]).dot_tangent::<f64>(&g), 3.0);
    assert!(panic_message(|| _ = g.dot_tangent::<f64>(&dense(1.0, &[1.0]))).contains("[f64; 1]"));

    assert_eq!(g.norm_tangent::<f32>(), 3.0);
    for scale in [0.0, 2.0_f64.powi(-1000), 2.0_f64.powi(-535), 2.0_f64.powi(1000)] {
        assert_eq!([3.0 * scale, 4.0 * scale].norm_tangent::<f64>(), 5.0 * scale);
    }
    assert!([f64::INFINITY, f64::NAN].norm_tangent::<f64>().is_nan());
}

#[test]
fn elementwise_functions() {
    assert_eq!(dense(4.0, &[9.0]).map_tangent(f64::sqrt), dense(2.0, &[3.0]));

    let mix = |a: f64, b| 10.0 * a + b + 0.5;
    let left = (dense(1.0, &[]), ShapeTangentVector::Zero, Some(5.0));
    let right = (dense(2.0, &[3.0]), ShapeTangentVector::Circle(4.0), None);
    let (circle, zip) = (ShapeTangentVector::Circle, Tangent::zip_tangent);
    assert_eq!(zip(&left, &right, mix), (dense(12.5, &[3.5]), circle(4.5), Some(50.5)));
    assert_eq!(zip(&right, &left, mix), (dense(21.5, &[30.5]), circle(40.5), Some(5.5)));
    panic_message(|| _ = vec![1.0].zip_tangent(&vec![1.0, 2.0], mix));
}
