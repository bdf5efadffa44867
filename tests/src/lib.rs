//! The independent reference that the tests compare derivatives with: finite differences.

#[doc(hidden)]
pub use differentiable;

/// Richardson-extrapolated central differences of `function` at `point`.
pub fn finite_differences(function: impl Fn(&[f64]) -> f64, point: &[f64]) -> Vec<f64> {
    let central = |axis: usize, step: f64| {
        let (mut above, mut below) = (point.to_vec(), point.to_vec());
        above[axis] += step;
        below[axis] -= step;
        (function(&above) - function(&below)) / (2.0 * step)
    };
    (0..point.len()).map(|axis| (4.0 * central(axis, 5e-5) - central(axis, 1e-4)) / 3.0).collect()
}

#[track_caller]
pub fn assert_close(what: &str, got: &[f64], want: &[f64]) {
    let is_close = |(got, want): (&f64, &f64)| (got - want).abs() <= 1e-6 * (1.0 + want.abs());
    assert!(
        got.len() == want.len() && got.iter().zip(want).all(is_close),
        "{what}: got {got:?}, want {want:?}"
    );
}

/// Checks a `#[differentiable] fn(&[f64]) -> f64` at each point: its value bit for bit, and its
/// gradient from `gradient!`, from a pullback that is called twice, and from forward mode.
#[macro_export]
macro_rules! check {
    ($function:path, $($point:expr),+ $(,)?) => {$({
        use $crate::differentiable::{derivative, pullback, value_with_gradient};
        let point: &[f64] = &$point;
        let want = $crate::finite_differences($function, point);
        assert!(want.iter().any(|slope| slope.abs() > 1e-6), "the gradient at {point:?} is zero");

        let (value, gradient) = value_with_gradient!(at: point, in: $function);
        assert_eq!(value.to_bits(), $function(point).to_bits(), "the value at {point:?}");
        $crate::assert_close("gradient", &gradient, &want);

        let pullback = pullback!(at: point, in: $function);
        pullback(3.0);
        $crate::assert_close("second pullback", &pullback(1.0), &want);

        let slope = |axis: usize| {
            let direction: Vec<f64> = (0..point.len()).map(|i| f64::from(i == axis)).collect();
            derivative!(at: point, along: direction, in: $function)
        };
        $crate::assert_close("forward mode", &(0..point.len()).map(slope).collect::<Vec<_>>(), &want);
    })+};
}

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
