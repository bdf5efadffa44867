//! The conventions where a derivative does not exist, and the ends of the range of floats.

use differentiable::prelude::*;

/// Asserts the exact slope at each point, in both modes.
macro_rules! slopes {
    ($(|$x:ident| $body:expr, at $point:expr => $slope:expr;)*) => {$({
        let (point, slope): (f64, f64) = ($point, $slope);
        let case = stringify!($body, at $point);
        assert_eq!(gradient!(at: point, in: |$x: f64| $body), slope, "reverse: {case}");
        assert_eq!(derivative!(at: point, in: |$x: f64| $body), slope, "forward: {case}");
    })*};
}

#[test]
fn a_tie_gives_each_side_half() {
    slopes! {
        |x| x.max(2.0), at 2.0 => 0.5;
        |x| 2.0_f64.max(x), at 2.0 => 0.5;
        |x| x.min(2.0), at 2.0 => 0.5;
        |x| x.min(-0.0), at 0.0 => 0.5;
        |x| x.max(3.0 * x), at 0.0 => 2.0;
        |x| [x, 2.0].into_iter().reduce(f64::max).unwrap(), at 2.0 => 0.5;
        |x| x.clamp(0.0, 1.0), at 0.0 => 0.5;
        |x| x.clamp(0.0, 1.0), at 1.0 => 0.5;
        |x| 1.0_f64.clamp(x, 2.0), at 1.0 => 0.5;
        |x| 1.0_f64.clamp(0.0, x), at 1.0 => 0.5;
        |x| x.clamp(1.0, 1.0), at 1.0 => 0.0;
        |x| 1.0_f64.clamp(x, x), at 1.0 => 1.0;
        |x| 0.0_f64.clamp(x, x), at 1.0 => 1.0;
    }
}

#[test]
fn kinks_that_cancel_leave_the_true_slope() {
    slopes! {
        |x| x.max(0.0) + x.min(0.0), at 0.0 => 1.0;
        |x| x.max(0.0) + (-x.abs()).exp().ln_1p(), at 0.0 => 0.5;
        |x| x.clamp(0.0, 9.0) + x.clamp(-9.0, 0.0), at 0.0 => 1.0;
    }
}

#[test]
fn a_running_extreme_shares_each_tie_in_turn() {
    #[differentiable]
    fn greatest(x: &[f64]) -> f64 {
        x.iter().copied().fold(f64::MIN, f64::max)
    }
    let point = [3.0, 1.0, 3.0, 3.0, 2.0];
    assert_eq!(gradient!(at: &point[..], in: greatest), [0.25, 0.0, 0.25, 0.5, 0.0]);
    assert_eq!(
        derivative!(at: &point[..], along: vec![4.0, 1.0, 8.0, 16.0, 1.0], in: greatest),
        11.0
    );
}

#[test]
fn dual_numbers_share_a_tie_too() {
    #[differentiable]
    fn ramps<T: Scalar>(x: &[T]) -> T {
        let (zero, one) = (T::zero(), T::one());
        x[0] * (x[0].max(zero) + x[0].min(zero)) + x[1] * x[1].clamp(zero, one)
    }
    assert_eq!(hessian!(at: &[0.0, 0.0], in: ramps).as_slice(), [2.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_tie_among_items_goes_to_the_one_that_std_picks() {
    slopes! {
        |x| [x, 2.0].into_iter().min_by(f64::total_cmp).unwrap(), at 2.0 => 1.0;
        |x| [x, 2.0].into_iter().max_by(f64::total_cmp).unwrap(), at 2.0 => 0.0;
        |x| { let mut v = [2.0, x]; v.sort_by(f64::total_cmp); v[1] }, at 2.0 => 1.0;
    }
}

#[test]
fn the_derivative_is_that_of_the_value_chosen() {
    slopes! {
        |x| x.max(f64::NAN), at 2.0 => 1.0;
        |x| f64::NAN.min(x), at 2.0 => 1.0;
        |x| if x < 0.0 { 2.0 * x } else { 3.0 * x }, at 0.0 => 3.0;
    }
}

#[test]
fn corners_and_steps_are_flat() {
    slopes! {
        |x| x.abs(), at 0.0 => 0.0;
        |x| x.abs(), at -0.0 => 0.0;
        |x| x.hypot(x), at 0.0 => 0.0;
        |x| x.floor(), at 1.0 => 0.0;
        |x| x.ceil(), at 1.0 => 0.0;
        |x| x.round(), at 0.5 => 0.0;
        |x| x.trunc(), at -1.0 => 0.0;
        |x| x.signum(), at 0.0 => 0.0;
        |x| x.round_ties_even(), at 0.5 => 0.0;
        |x| x.copysign(-1.0), at 0.0 => 0.0;
        |x| 1.0_f64.copysign(x), at 0.0 => 0.0;
        |x| x.atan2(x), at 0.0 => 0.0;
        |x| f64::from(x as i32), at 3.0 => 0.0;
    }
}

#[test]
fn powers_at_zero() {
    slopes! {
        |x| x.powi(0), at 0.0 => 0.0;
        |x| x.powi(1), at 0.0 => 1.0;
        |x| x.powf(0.0), at 0.0 => 0.0;
        |x| x.powf(2.0), at 0.0 => 0.0;
        |y| 0.0_f64.powf(y), at 0.0 => 0.0;
        |y| 0.0_f64.powf(y), at 2.5 => 0.0;
        |x| x.sqrt(), at 0.0 => f64::INFINITY;
        |x| x.ln(), at 0.0 => f64::INFINITY;
    }
}

#[test]
fn a_value_that_does_not_reach_the_result_cannot_poison_it() {
    slopes! {
        |x| [x.recip(), 2.0 * x][1], at 0.0 => 2.0;
        |x| x.max(x.sqrt()), at -1.0 => 1.0;
        |x| x.max(x.ln()), at 0.0 => 1.0;
        |x| x.max(0.0).sqrt(), at -1.0 => 0.0;
    }
    assert_eq!(gradient!(at: 0.0, in: |x: f64| x.cbrt().powi(3)), 0.0);
}

#[test]
fn a_zero_factor_stops_an_infinite_slope() {
    slopes! {
        |x| x + (x * (-900.0 * x).exp()).sqrt(), at 1.0 => 1.0;
        |x| x + (0.0 * x).sqrt(), at 1.0 => 1.0;
        |x| x + (x / (900.0 * x).exp()).sqrt(), at 1.0 => 1.0;
        |x| x + x.sqrt() * 0.0, at 0.0 => 1.0;
        |x| x * x.sqrt(), at 0.0 => 0.0;
        |x| x + [x, 0.0].into_iter().product::<f64>().sqrt(), at 1.0 => 1.0;
        |x| x + (x % 1.0 * 0.0).sqrt(), at 0.5 => 1.0;
    }

    #[differentiable]
    fn amplitude<T: Scalar>(x: &[T]) -> T {
        x[0] * x[1] + (x[0] * (-x[1] * x[1]).exp() * x[1]).sqrt()
    }
    assert_eq!(hessian!(at: &[2.0, 30.0], in: amplitude).as_slice(), [0.0, 1.0, 1.0, 0.0]);
}

/// `1.0 / 0.1` rounds to 10, but 0.1 goes into 1.0 only 9 times.
#[test]
fn a_remainder_counts_the_multiples_that_it_took_away() {
    slopes! {
        |x| 1.0 % x, at 0.1 => -9.0;
        |x| 1.0_f64.rem_euclid(x), at 0.1 => -9.0;
        |x| 1.0_f64.rem_euclid(x), at -0.1 => 9.0;
        |x| (-1.0_f64).rem_euclid(x), at 0.1 => 10.0;
        |x| (-1e-30_f64).rem_euclid(x), at 1.0 => 1.0;
    }
}

/// A textbook formula would overflow, underflow or cancel in most of these.
#[test]
fn extreme_magnitudes() {
    const HUGE: f64 = f64::from_bits((1023 + 600) << 52);
    const TINY: f64 = 1.0 / HUGE;
    slopes! {
        |x| x.hypot(1.0), at HUGE => 1.0;
        |x| x.hypot(0.0), at -TINY => -1.0;
        |x| x.atan2(HUGE), at 0.0 => TINY;
        |x| x.atan2(TINY), at 0.0 => HUGE;
        |x| x.asinh(), at HUGE => TINY;
        |x| x.acosh(), at HUGE => TINY;
        |x| HUGE / x, at HUGE => -TINY;
        |x| TINY / x, at TINY => -HUGE;
        |x| x.tanh(), at 1000.0 => 0.0;
        |x| x.tanh(), at -300.0 => 300.0_f64.cosh().recip().powi(2);
        |x| (0.0 / x) * HUGE, at TINY => 0.0;
        |x| x.exp_m1(), at -50.0 => (-50.0_f64).exp();
        |x| x.ln_1p(), at TINY => 1.0;
        |x| x.powi(2), at TINY => 2.0 * TINY;
        |x| x.powi(i32::MIN), at 1.0 => f64::from(i32::MIN);
        |x| x.powf(0.5), at HUGE => 0.5 * TINY.sqrt();
        |x| x.powf(-1.0), at HUGE => 0.0;
        |x| x.recip(), at HUGE => 0.0;
        |x| x.atan(), at HUGE => 0.0;
        |x| x.ln(), at HUGE => TINY;
        |x| x.atanh(), at 1.0 - f64::EPSILON => 0.5 / f64::EPSILON + 0.5;
        |x| x.asin(), at 1.0 => f64::INFINITY;
        |x| x % 3.0, at HUGE => 1.0;
        |x| (-x.exp()).exp(), at 100.0 => 0.0;
    }
}

#[test]
fn subnormals() {
    const LEAST: f64 = f64::from_bits(1);
    slopes! {
        |x| x.abs(), at -LEAST => -1.0;
        |x| x.sqrt(), at LEAST => 2.0_f64.powi(536);
        |x| x.cbrt(), at LEAST => 2.0_f64.powi(716) / 3.0;
        |x| x.hypot(4.0 * LEAST), at 3.0 * LEAST => 0.6;
        |x| x * x, at LEAST => 2.0 * LEAST;
        |x| 0.0 / x, at LEAST => 0.0;
        |x| x.max(0.0), at LEAST => 1.0;
        |x| x.ln(), at LEAST => f64::INFINITY;
    }
}

#[test]
fn a_reciprocal_whose_square_is_out_of_range() {
    const VAST: f64 = f64::from_bits((1023 + 600) << 52);
    slopes! {
        |x| 1.0 / (x * VAST) * VAST, at 2.0 => -0.25;
        |x| 1.0 / (x / VAST) / VAST, at 2.0 => -0.25;
        |x| (x * VAST).recip() * VAST, at 2.0 => -0.25;
        |x| (x * VAST).powi(-1) * VAST, at 2.0 => -0.25;
        |x| (x / VAST).powf(-1.0) / VAST, at 2.0 => -0.25;
        |x| x + (1.0 / x).min(3.0), at 0.0 => 1.0;
    }
}

#[test]
fn infinite_operands() {
    slopes! {
        |x| x / f64::INFINITY, at 1.0 => 0.0;
        |x| 1.0 / x, at f64::INFINITY => 0.0;
        |x| x.atan2(f64::INFINITY), at 1.0 => 0.0;
        |y| f64::INFINITY.powf(y), at -1.0 => 0.0;
        |x| x.exp(), at f64::NEG_INFINITY => 0.0;
        |x| x.tanh(), at f64::INFINITY => 0.0;
        |x| x.atan(), at f64::INFINITY => 0.0;
        |x| x.clamp(f64::NEG_INFINITY, f64::INFINITY), at 1.0 => 1.0;
    }
}
