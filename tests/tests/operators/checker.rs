//! `check_gradient!` reports wrong derivatives, and only those.

use differentiable::prelude::*;
use proptest::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn failure(check: impl FnOnce()) -> Option<String> {
    catch_unwind(AssertUnwindSafe(check)).err().map(|panic| {
        panic
            .downcast()
            .map_or_else(|text| (*text.downcast::<&str>().unwrap()).into(), |text| *text)
    })
}

/// `x`, with a derivative that is `factor` times the true one.
#[differentiable(wrt(x))]
fn skewed<T: num_traits::Float>(x: T, factor: T) -> T {
    without_derivative(x) + factor * (x - without_derivative(x))
}

#[derive(Clone, Differentiable)]
struct Layer {
    weights: Vec<f64>,
    bias: [f32; 2],
}

#[derive(Clone, Differentiable)]
struct Network {
    name: String,
    layers: Vec<Layer>,
    gain: Option<(f64, f64)>,
}

fn network() -> Network {
    let layer = |weight| Layer { weights: vec![weight, 0.3], bias: [0.5, -1.5] };
    Network { name: "net".into(), layers: vec![layer(0.7), layer(-1.1)], gain: Some((2.0, 0.1)) }
}

#[differentiable]
fn output(network: &Network, input: f64) -> f64 {
    let mut y = input;
    for layer in &network.layers {
        y = (layer.weights[0] * y).sin()
            + layer.weights[1] * f64::from(layer.bias[0] * layer.bias[1]);
    }
    network.gain.map_or(y, |(gain, offset)| gain * y + offset)
}

#[test]
fn takes_what_gradient_takes() {
    let (network, values, scale) = (network(), vec![1.0, -2.0], 3.0);
    check_gradient!(at: &network, 0.4, in: output);
    check_gradient!(at: network.clone(), in: |owned| output(&owned, scale));
    check_gradient!(at: &values, in: |x: &[f64]| x[0] * x[1] * scale,);
    check_gradient!(at: (1.5_f32, 2.0_f32), 3, "text", in: |(a, b), n: i32, _| -> f32 { a.powi(n) / b });
    check_gradient!(at: values, in: |mut x: Vec<f64>| {
        x.push(x[0] * x[1]);
        if x[2] < 0.0 {
            return x[2].exp();
        }
        x[0]
    });
}

#[test]
fn names_the_float_and_both_values() {
    let model = network();
    let report = failure(|| {
        check_gradient!(at: &model, 4.0, in: |model, x: f64| {
            f64::from(without_derivative(model.layers[1].bias[0])) * 8.0 + skewed(x, 0.5)
        });
    });
    let report = report.unwrap();
    let lines: Vec<_> = report.lines().map(|line| line.split(" ±").next().unwrap()).collect();
    assert_eq!(lines[3], "The usual causes:");
    let (start, estimate) = lines[1].rsplit_once(' ').unwrap();
    assert_eq!(start, "  model.layers[1].bias[0]: each mode gives 0.0, finite differences give");
    assert!((estimate.parse::<f64>().unwrap() - 8.0).abs() < 1e-9);
    assert!(lines[2].starts_with("  (argument 2): each mode gives 0.5, "), "{report}");
}

#[test]
fn names_the_mode_whose_rule_is_wrong() {
    #[differentiable(vjp = right, jvp = wrong)]
    fn square(x: f64) -> f64 {
        x * x
    }
    fn right(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (x * x, move |seed| 2.0 * x * seed)
    }
    fn wrong(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (x * x, move |direction| x * direction)
    }
    let report = failure(|| check_gradient!(at: 3.0, in: square)).unwrap();
    assert!(report.contains("forward mode gives 3.0") && !report.contains("reverse"), "{report}");
}

#[test]
fn a_pullback_that_ignores_its_seed_is_reported() {
    #[differentiable(vjp = careless)]
    fn square(x: f64) -> f64 {
        x * x
    }
    fn careless(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (x * x, move |_| 2.0 * x)
    }
    assert!(failure(|| check_gradient!(at: 3.0, in: square)).unwrap().contains("pullback"));
}

#[test]
fn a_long_report_is_cut_short() {
    let report = failure(|| {
        check_gradient!(at: [1.0; 20], in: |x: [f64; 20]| without_derivative(x.iter().sum::<f64>()));
    });
    assert!(report.unwrap().contains("and 8 more\n"));
}

#[test]
fn a_value_that_changes_between_calls_is_reported() {
    let calls = std::cell::Cell::new(0);
    let drift = || if calls.replace(1) == 0 { 0.0 } else { f64::EPSILON };
    let report = failure(|| check_gradient!(at: 1.0, in: |x: f64| x + drift())).unwrap();
    assert!(report.contains("the value: reverse mode gives 1.0000000000000002, the function 1.0"));
}

#[test]
fn what_cannot_be_checked_does_not_pass() {
    let says = |report: Option<String>, text| assert!(report.unwrap().contains(text));
    says(failure(|| check_gradient!(at: -1.0, in: |x: f64| x.ln())), "the function is NaN");
    says(failure(|| check_gradient!(at: 0.0, in: |x: f64| x.sqrt())), "are not finite");
    says(failure(|| check_gradient!(at: 3, in: |n: i32| f64::from(n))), "have no floats");
}

#[test]
fn kinks_and_flat_spots_pass() {
    for point in [0.0, 1e-300, 1e-12, -1e-7, 1e-3, 1.0, 1.0 + 1e-9, 1000.5] {
        check_gradient!(at: point, in: |x: f64| x.abs() + 3.0 * x.max(1.0));
        check_gradient!(at: point, in: |x: f64| x.max(0.0));
        check_gradient!(at: point, in: |x: f64| x.floor());
        check_gradient!(at: point, in: |x: f64| x.powi(3));
        check_gradient!(at: point, in: |x: f64| x.sin().powi(2) + x.cos().powi(2));
    }
}

/// Each function passes as it is, and fails when its derivative is off by each of the factors.
macro_rules! tells_right_from_wrong {
    ($($name:ident: |$x:ident: $float:ty| $body:expr, at $points:expr, off by $factors:expr;)*) => {
        proptest! {
            #![proptest_config(tests::config())]
            $(#[test]
            fn $name(point in $points) {
                let check = |factor: $float| failure(|| check_gradient!(at: point, in: |$x: $float| {
                    let $x = skewed($x, factor);
                    $body
                }));
                prop_assert_eq!(check(1.0), None);
                for factor in $factors {
                    prop_assert!(check(factor).is_some(), "missed a factor of {}", factor);
                }
            })*
        }
    };
}

const FINE: [f64; 4] = [0.0, -1.0, 1.0 + 2e-6, 1e12];
const COARSE: [f64; 4] = [0.0, -1.0, 1.02, 1e12];

tells_right_from_wrong! {
    well_scaled: |x: f64| x.exp() + x.sin(), at -1.0..3.0, off by FINE;
    single_precision: |x: f32| x.exp() + x.sin(), at -1.0_f32..3.0, off by [0.0, -1.0, 1.01];
    tiny_input: |x: f64| x.ln(), at 1e-200..2e-200, off by FINE;
    huge_input: |x: f64| x.sqrt(), at 1e200..2e200, off by FINE;
    tiny_value: |x: f64| 1e-250 * x.exp(), at -3.0..3.0, off by FINE;
    tiny_input_of_a_gentle_function: |x: f64| x.exp(), at 1e-20..2e-20, off by FINE;
    steep_at_zero: |x: f64| (1e12 * x).tanh(), at Just(0.0), off by FINE;
    fast_wave: |x: f64| (1e7 * x).sin() + 2e7 * x, at 1.0..2.0, off by COARSE;
    far_from_the_origin: |x: f64| (x - 1e8).sin(), at 1e8..1e8 + 1.0, off by COARSE;
    next_to_a_pole: |x: f64| (x - 1.0).recip(), at 1.0 + 1e-9..1.0 + 1e-8, off by COARSE;
    large_offset: |x: f64| 1e9 + x.exp(), at 1.0..2.0, off by COARSE;
    cancellation: |x: f64| (1e7 + x.exp()) - 1e7, at 1.0..2.0, off by COARSE;
    single_precision_inside: |x: f64| f64::from((x as f32).exp()), at 1.0..2.0, off by COARSE;
}
