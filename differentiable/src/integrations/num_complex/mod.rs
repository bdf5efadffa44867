//! The derivatives of `num-complex`. A complex number is a pair of reals, so the gradient of a real
//! `f` is `∂f/∂re + i ∂f/∂im`.

mod analytic;
mod power;
mod slope;

use super::flat::*;
use crate::Scalar;
use crate::engine::scalar::MadeOf;
use crate::engine::{No, Real, Yes, op};
use crate::rules::{Partials, scale};
use analytic::{quotient, unquotient};
use num_complex::Complex;

pub mod prelude {
    pub use super::{ComplexRules as _, analytic::AnalyticRules as _, power::PowerRule as _};
}

pub struct Cartesian;
type Parts<F> = Packed<Cartesian, Real<F>, 2>;

flat_type!([F: Scalar] Complex<F>: F, Parts<F>, |z| parts(*z), |floats| complex(floats));
total!([F: Scalar] Complex<F>);
fields!(Cartesian: re = 0, im = 1);
float_on_the_left!(f32, Complex<f32>);
float_on_the_left!(f64, Complex<f64>);
conversion!(<F> for F => Complex<F>, |re| re, |re| [re, num_traits::zero()]);

impl<S: Scalar> MadeOf<S> for Complex<S> {}

#[cfg_attr(not(debug_assertions), inline(always))]
fn complex<T>([re, im]: [T; 2]) -> Complex<T> {
    Complex { re, im }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn parts<T>(Complex { re, im }: Complex<T>) -> [T; 2] {
    [re, im]
}

/// `d * slope`, where a part that is zero cannot meet an infinity.
#[cfg_attr(not(debug_assertions), inline(always))]
fn times<T: Scalar>([re, im]: [T; 2], slope: Complex<T>) -> [T; 2] {
    [scale(re, slope.re) - scale(im, slope.im), scale(re, slope.im) + scale(im, slope.re)]
}

/// The adjoint of [`times`].
#[cfg_attr(not(debug_assertions), inline(always))]
fn back<T: Scalar>(d: [T; 2], slope: Complex<T>) -> [T; 2] {
    times(d, slope.conj())
}

componentwise!(Cartesian: [Add Sub] [Mul Div] [Mul]);
kernels! {
    [] Add(Parts<F>, Real<F>) -> Parts<F>, No = |([re, im], x)| [re + x, im], |d| (d, d[0]);
    [] Add(Real<F>, Parts<F>) -> Parts<F>, No = |(x, [re, im])| [x + re, im], |d| (d[0], d);
    [] Sub(Parts<F>, Real<F>) -> Parts<F>, No = |([re, im], x)| [re - x, im], |d| (d, -d[0]);
    [] Sub(Real<F>, Parts<F>) -> Parts<F>, No = |(x, [re, im])| [x - re, -im], |d| (d[0], [-d[0], -d[1]]);
    [] Mul(Parts<F>, Parts<F>) -> Parts<F>, Yes = |(a, b)| parts(complex(a) * complex(b)),
        |d| (back(d, complex(b)), back(d, complex(a)));
    [] Div(Parts<F>, Parts<F>) -> Parts<F>, Yes = |(a, b)| parts(quotient(complex(a), complex(b))),
        |d| unquotient(complex(a), complex(b), d);
    [] Div(Real<F>, Parts<F>) -> Parts<F>, Yes = |(x, b)| parts(quotient(x.into(), complex(b))), |d| {
        let ([by_x, _], by_b) = unquotient(x.into(), complex(b), d);
        (by_x, by_b)
    };
}

functions!(<F> for Complex<F> {
    new(re: F, im: F) = |(a, b)| [a, b], |d| (d[0], d[1]);
    cis(phase: F) = |(t,)| parts(Complex::cis(t));
    from_polar(r: F, theta: F) = |(a, t)| parts(Complex::from_polar(a, t)), |d| {
        let [along, across] = back(d, Complex::cis(t));
        (along, scale(across, a))
    };
});

methods!(ComplexRules<F> for Complex<F> {
    conj() -> Complex<F> = |([re, im],)| [re, -im], |d| ([d[0], -d[1]],);
    scale(factor: F) -> Complex<F> = |(z, t)| parts(complex(z).scale(t));
    unscale(divisor: F) -> Complex<F> = |(z, t)| parts(complex(z).unscale(t)), |d| {
        let by_z = [0, 1].map(|i| op::Div::left(d[i], z[i], t));
        (by_z, op::Div::right(d[0], z[0], t) + op::Div::right(d[1], z[1], t))
    };
    norm_sqr() -> F = |(z,)| complex(z).norm_sqr(), |d| (z.map(|part| scale(d, part + part)),);
    norm() -> F = |(z,)| complex(z).norm();
    arg() -> F = |(z,)| complex(z).arg();
    to_polar() -> (F, F) = |(z,)| complex(z).to_polar();
});
