//! The rules of `num-complex`, against finite differences.
#![cfg(feature = "num-complex")]

mod weighted;

use differentiable::prelude::*;
use num_complex::{Complex, Complex32, Complex64};
use weighted::check;

const Z: Complex64 = Complex::new(0.7, -0.4);
const W: Complex64 = Complex::new(-1.3, 0.9);

#[test]
fn functions_of_one_number() {
    for z in [Z, W, Complex::new(0.6, 0.0), Complex::new(0.0, 0.6)] {
        check!(at: z; |z| [
            z.conj(), z.inv(), z.finv(), z.exp(), z.exp2(), z.ln(), z.log2(), z.log10(), z.sqrt(), z.cbrt(),
            z.sin(), z.cos(), z.tan(), z.sinh(), z.cosh(), z.tanh(),
            z.asin(), z.acos(), z.atan(), z.asinh(), (z + 2.0).acosh(), z.atanh(),
        ]);
    }
    check!(at: W; |z| (z.norm_sqr(), z.norm(), z.l1_norm(), z.arg(), z.to_polar(), z.acosh()));
}

#[test]
fn functions_of_two_numbers() {
    check!(at: Z, W; |z, w| (z.powc(w), z.fdiv(w), z.powi(-3), w.powu(4), w.powu(0)));
    check!(at: W, 1.7; |z, x| (z.powf(x), z.expf(x), z.log(x), z.scale(x), z.unscale(x)));
    check!(at: W, 0.0; |z, x| z.powf(x));
    check!(at: Complex64::ZERO; |z| (z.powi(1), z.powu(2), z.powf(2.0)));
    check!(at: 0.5, 2.0; |a, b| {
        (Complex::new(a, b), Complex::cis(a), Complex64::from_polar(a, b), Complex64::from(a), Complex { re: b, im: a })
    });
}

#[test]
#[allow(clippy::op_ref)]
fn operators() {
    check!(at: Z, W; |z, w| (z + w, z - &w, &z * w, &z / &w, -z));
    check!(at: Z, 1.7; |z, x| (z + x, z - x, z * x, z / x, x + z, x - z, x * z, x / z, (2.0 * z).im));
    check!(at: Z, W; |z, w| {
        let mut total = z;
        total *= w;
        total.re += total.im;
        total /= z;
        total -= w.re;
        total += [z, w].iter().map(|&term| term * total).sum::<Complex64>();
        total
    });
    check_gradient!(at: Complex32::new(0.5, 1.5), in: |z| (z * z).exp().norm());
}

#[test]
fn the_gradient_of_the_squared_norm_is_twice_the_number() {
    assert_eq!(gradient!(at: Z, in: |z| z.norm_sqr()), 2.0 * Z);
}

#[test]
fn generic_code_has_second_derivatives() {
    #[differentiable]
    fn cube<T: num_traits::Float>(x: &[T]) -> T {
        let z = Complex::new(x[0], x[1]);
        (z * z.powu(2)).re
    }
    let product = hessian_vector_product!(at: &[1.0, 2.0][..], along: &vec![1.0, 0.0], in: cube);
    assert_eq!(product, [6.0, -12.0]);
}

/// The sign of a zero picks the side, where the crate's formula lets it.
#[test]
fn on_a_cut_the_slope_is_that_of_the_side_that_gave_the_value() {
    #[differentiable]
    fn branch(z: Complex64, rule: usize) -> Complex64 {
        [z.sqrt(), z.cbrt(), z.powf(0.3), z.asin(), z.acos(), z.asinh(), z.acosh()][rule]
    }
    let (on_real, on_imaginary) = (|x, y| Complex::new(x, y), |x, y| Complex::new(y, x));
    for place in [on_real, on_imaginary] {
        for (x, zero) in
            [(2.0, 0.0), (2.0, -0.0), (-2.0, 0.0), (-2.0, -0.0), (0.5, 0.0), (-0.5, -0.0)]
        {
            for rule in 0..7 {
                let (z, step) = (place(x, zero), place(1e-6, 0.0));
                let (above, below) = (place(x + 1e-6, zero), place(x - 1e-6, zero));
                let want = (branch(above, rule) - branch(below, rule)) / 2.0;
                let got = derivative!(at: z, along: step, in: |z| branch(z, rule));
                assert!((got - want).norm() < 1e-13, "rule {rule} at {z}: {got}, not {want}");
            }
        }
    }
}

#[test]
fn a_power_has_second_derivatives_at_the_exponent_zero() {
    #[differentiable]
    fn power<T: Scalar>(x: &[T]) -> T {
        Complex::new(x[0], T::zero()).powf(x[1]).re
    }
    let hessian = hessian!(at: &[2.0, 0.0], in: power);
    assert_eq!(hessian.as_slice(), [0.0, 0.5, 0.5, 2.0_f64.ln().powi(2)]);
}
