//! Sums that `gradient!` pulls back in batches, against `pullback!`, which records them whole.

use differentiable::prelude::*;

const POINT: [f64; 4] = [0.7, -1.3, 0.4, 1.1];
/// Enough for several batches.
const TERMS: usize = 6000;

#[differentiable]
fn term(x: &[f64], i: usize) -> f64 {
    let scaled: Vec<f64> = x.iter().map(|x| x * (i % 7) as f64).collect();
    (scaled[i % 3] * scaled[0] + x[1]).sin()
}

#[track_caller]
fn assert_close(batched: &[f64], whole: &[f64]) {
    assert!(whole.iter().any(|slope| *slope != 0.0));
    assert_eq!(batched.len(), whole.len());
    for (a, b) in batched.iter().zip(whole) {
        assert!((a - b).abs() <= 1e-10 * b.abs(), "{batched:?} is not {whole:?}");
    }
}

macro_rules! agree {
    ($($function:path),*) => {$(
        let (value, gradient) = value_with_gradient!(at: &POINT[..], in: $function);
        assert_eq!(value, $function(&POINT));
        assert_close(&gradient, &pullback!(at: &POINT[..], in: $function)(1.0));
    )*};
}

#[differentiable]
fn total(x: &[f64]) -> f64 {
    (0..TERMS).map(|i| term(x, i)).sum()
}

#[test]
fn each_sum_gets_its_own_seed() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut sum, unused) = (x[0] * x[3], total(x));
        for i in 0..TERMS {
            sum -= term(x, i).powi(2);
        }
        let rest = if unused > 1e9 { unused } else { x[2] };
        (total(x) / TERMS as f64).exp() * sum * rest
    }
    agree!(f);
}

#[test]
fn a_sum_may_skip_terms_and_end_early() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = 0.0;
        for i in (0..10 * TERMS).take_while(|i| *i < TERMS) {
            if i % 5 == 0 {
                continue;
            }
            if sum < 1000.0 {
                sum += term(x, i).powi(2);
            }
        }
        sum.sqrt()
    }
    agree!(f);
}

#[test]
fn other_loops_are_recorded_whole() {
    #[differentiable]
    fn decays(x: &[f64]) -> f64 {
        let mut sum = 0.0;
        for i in 0..TERMS {
            sum += term(x, i) - 1e-4 * sum;
        }
        sum
    }
    #[differentiable]
    fn reads_locals(x: &[f64]) -> f64 {
        let (local, factor, mut sum) = (vec![x[1] * x[2]; 3], x[3].exp(), 0.0);
        for i in 0..TERMS {
            sum += term(&local, i);
        }
        for i in 0..TERMS {
            sum += term(x, i) * factor;
        }
        sum * sum
    }
    #[differentiable]
    fn moves_and_breaks(x: &[f64]) -> f64 {
        let (name, mut sum) = (String::new(), 0.0);
        for i in 0..TERMS {
            sum += term(x, i).powi(2);
            if sum > 1000.0 {
                drop(name);
                break;
            }
        }
        sum
    }
    agree!(decays, reads_locals, moves_and_breaks);
}

#[test]
fn rules_and_hooks_see_the_true_seed() {
    fn clipped_vjp(x: f64) -> (f64, impl Fn(f64) -> f64) {
        (x, |seed: f64| seed.clamp(-0.1, 0.1))
    }
    #[differentiable(vjp = clipped_vjp)]
    fn clipped(x: f64) -> f64 {
        x
    }
    #[differentiable]
    fn by_rule(x: &[f64]) -> f64 {
        (0..TERMS).map(|i| clipped(term(x, i))).sum::<f64>() / 100.0
    }
    #[differentiable]
    fn by_hook(x: &[f64]) -> f64 {
        let terms = (0..TERMS).map(|i| with_adjoint(term(x, i), |seed| *seed = seed.min(0.1)));
        terms.sum::<f64>() / 100.0
    }
    agree!(by_rule, by_hook);
}

#[test]
fn an_infinite_seed_reaches_only_what_the_sum_reads() {
    let gradient = gradient!(at: &POINT[..], in: |x| total(x) * f64::INFINITY);
    assert_eq!(gradient[3], 0.0);
}

#[test]
fn several_inputs_with_fields_of_two_widths() {
    #[derive(Differentiable)]
    struct Model {
        rows: Vec<Vec<f64>>,
        gain: f32,
    }
    #[differentiable]
    fn loss(model: &Model, data: &[f64]) -> f64 {
        let mut sum = 0.0;
        for (i, y) in data.iter().enumerate() {
            sum += (term(&model.rows[i % 2], i) * model.gain as f64 - y).powi(2);
        }
        (sum / data.len() as f64).sqrt()
    }
    let model = Model { rows: vec![POINT.to_vec(); 2], gain: 0.5 };
    let data: Vec<f64> = (0..TERMS).map(|i| (i as f64).cos()).collect();
    let (whole, whole_by_data) = pullback!(at: &model, &data, in: loss)(1.0);
    let (mut by_model, mut by_data) = (ModelTangentVector::default(), Vec::new());
    for _ in 0..2 {
        gradient!(at: &model, &data, into: &mut by_model, &mut by_data, in: loss);
        assert_close(&by_model.rows.concat(), &whole.rows.concat());
        assert_close(&by_data, &whole_by_data);
        assert!((by_model.gain / whole.gain - 1.0).abs() < 1e-3);
    }
}

#[test]
fn the_seed_of_a_second_derivative_has_a_slope() {
    #[differentiable]
    fn f<T: Scalar>(x: &[T]) -> T {
        let mut sum = T::zero();
        for i in 0..TERMS {
            sum = sum + x.iter().fold(T::from(i % 7).unwrap(), |y, x| (y * *x).cos());
        }
        sum.ln()
    }
    let x = &POINT[..];
    let (gradient, product) =
        gradient_with_hessian_vector_product!(at: x, along: vec![1.0; 4], in: f);
    assert_close(&gradient, &pullback!(at: x, in: f)(1.0));
    // Forward mode has no batches.
    let slope = pullback!(at: x, in: |x| derivative!(at: x, along: vec![1.0; 4], in: f));
    assert_close(&product, &slope(1.0));
}
