use super::*;
use nalgebra::{RealField, SVector};

#[derive(Clone, Differentiable)]
struct Layer {
    weight: DMatrix<f64>,
    bias: Vector3<f64>,
}

#[differentiable]
fn loss(layer: &Layer) -> f64 {
    (&layer.weight * vector(2) + layer.bias).norm_squared()
}

fn layer() -> Layer {
    Layer { weight: matrix(3, 2), bias: U }
}

#[test]
fn a_gradient_has_matrices_for_fields() {
    let mut layer = layer();
    let residual = &layer.weight * vector(2) + U;
    let mut sum = LayerTangentVector::default();
    sum += gradient!(at: &layer, in: loss);
    assert_eq!(sum.bias, 2.0 * residual);
    assert_eq!(sum.weight, 2.0 * residual * vector(2).transpose());
    layer.move_by(&sum);
    assert_eq!(layer.weight, matrix(3, 2) + sum.weight);
}

#[test]
#[should_panic(
    expected = "`Matrix { columns: [[f64; 3]; 2] }` by a tangent of shape `Matrix { columns: [[f64; 2]; 3] }`"
)]
fn shapes_must_agree() {
    matrix(3, 2).move_by(&matrix(2, 3));
}

#[differentiable(where(T: Scalar))]
fn generic<T: RealField + Copy, const N: usize>(v: &SVector<T, N>) -> T {
    (v * v.norm()).dot(v)
}

#[test]
fn generic_scalars_and_sizes() {
    check_gradient!(at: &U, in: generic);
}

#[cfg(feature = "serde")]
#[test]
fn a_tangent_is_serialized_with_its_shape() {
    let weight = DMatrix::from_row_slice(2, 2, &[1.0, 2.0, 3.0, 4.0]);
    let tangent = LayerTangentVector { weight, bias: U };
    let text = r#"{"weight":[2,2,[1.0,3.0,2.0,4.0]],"bias":[3,1,[0.5,-1.2,0.8]]}"#;
    assert_eq!(serde_json::to_string(&tangent).unwrap(), text);
    assert_eq!(serde_json::from_str::<LayerTangentVector>(text).unwrap(), tangent);
    assert!(serde_json::from_str::<LayerTangentVector>(&text.replace("[3,1,", "[1,3,")).is_err());
}
