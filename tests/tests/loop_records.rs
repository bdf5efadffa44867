//! The shortcuts that loops take: shared reads, recomputed operands, carried adjoints, reused cells.

use differentiable::prelude::*;
use tests::check;

const POINT: [f64; 6] = [0.7, -1.3, 0.4, 1.1, -0.6, 0.9];

#[test]
#[allow(clippy::reversed_empty_ranges, reason = "a loop that never runs is the case")]
fn stencils_carry_adjoints_between_iterations() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut sum, pairs) = (0.0, [(x[0], x[1]), (x[2], x[3]), (x[4], x[5])]);
        for i in 1..x.len() - 2 {
            sum += x[i - 1] * x[i] - x[i + 2] * x[i + 1].sin();
            sum *= 1.0 + 0.1 * x[i] * x[0];
        }
        for i in 0..2 {
            sum += pairs[i].0 * pairs[i + 1].0 * pairs[i + 1].1;
        }
        for i in 1..1 {
            sum += x[i - 1] * x[i];
        }
        sum + x.windows(3).map(|w| w[0] * w[1] / w[2]).sum::<f64>()
            + x.chunks(2).map(|c| c[0] * c[1]).sum::<f64>()
    }
    check!(f, POINT);
}

#[test]
fn an_element_used_as_an_index_has_no_offset() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (order, mut sum) = ([3_usize, 0, 4, 1], 0.0);
        for i in 0..3 {
            sum += x[order[i + 1]] * x[order[i] + 1].sin() + x[order[i + 1]] * x[order[i] + 1];
        }
        sum
    }
    check!(f, POINT);
}

#[test]
fn a_place_is_read_again_after_it_changes() {
    #[differentiable]
    fn bump(value: &mut f64) -> f64 {
        *value += value.sin();
        *value
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut v, mut at) = (x.to_vec(), 0);
        let first = v[at] * v[at] * bump(&mut v[0]) * v[at];
        let second = v[at]
            * {
                at += 1;
                v[at]
            }
            * v[at];
        for (value, rate) in v.iter_mut().zip(x) {
            let gap = 1.0 - *value;
            *value += rate * *value * gap;
            *value *= gap * (*value - rate);
        }
        first + second + v.iter().sum::<f64>()
    }
    check!(f, POINT);
}

#[differentiable]
fn smoothed(values: &[f64], gain: f64) -> Vec<f64> {
    (0..values.len()).map(|i| (gain * values[i] + values[(i + 1) % values.len()]).sin()).collect()
}

#[test]
fn dropped_vectors_hand_on_their_cells_and_moved_ones_keep_them() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut state: Vec<f64> = (0..40).map(|i| x[i % 6]).collect();
        let mut kept = Vec::new();
        for step in 0..4 {
            let slope = smoothed(&state, x[0]);
            let next = smoothed(&smoothed(&slope, x[1]), slope[3]);
            if step == 1 {
                continue;
            }
            for i in 0..state.len() {
                state[i] += 0.1 * slope[i] * next[i];
            }
            if step % 2 == 0 {
                kept.push(next);
            }
        }
        state.iter().zip(&kept[0]).zip(&kept[1]).map(|((a, b), c)| a * b * c).sum()
    }
    check!(f, POINT);
}

#[test]
fn only_a_callee_that_writes_nothing_is_skipped_for_a_zero_seed() {
    type Out<'a> = &'a mut f64;
    #[differentiable]
    fn squares(values: &[f64]) -> f64 {
        values.iter().map(|value| value * value).sum()
    }
    #[differentiable]
    fn squares_into(values: &[f64], out: &mut f64) -> f64 {
        let out: Out = out;
        values.iter().for_each(|value| *out += value * value);
        *out
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut out = 0.0;
        let least = squares(&x[..2]).min(squares(&x[2..3])).min(squares_into(x, &mut out));
        least * out
    }
    check!(f, POINT);
}

#[test]
fn a_hook_may_make_an_adjoint_in_a_callee_whose_seed_is_zero() {
    #[differentiable]
    fn pushed(values: &[f64]) -> f64 {
        values.iter().map(|&value| with_adjoint(value, |adjoint| *adjoint += 1.0)).sum()
    }
    assert_eq!(gradient!(at: &[2.0][..], in: |x| pushed(x).min(0.0)), [1.0]);
}

#[test]
fn long_blocks_pack_their_records_around_jumps() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut s = x[0];
        let a = s * x[1];
        s *= a.sin();
        let b = a * s;
        s += b * b;
        let c = (a - b) * s;
        s *= x[2];
        s += c * x[3];
        if s > 0.0 {
            return s * c;
        }
        let d = s * a;
        s -= d * x[4];
        s *= b;
        s * d * x[5]
    }
    check!(f, POINT, POINT.map(|x| -x), POINT.map(f64::abs));
}

#[test]
fn independent_iterations_go_back_in_either_order() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut y, mut sum) = (x.to_vec(), 0.0);
        for i in 1..x.len() - 1 {
            y[i] *= x[i - 1] * x[i + 1] - x[i] * x[0];
        }
        for i in (0..x.len()).rev() {
            y[i] += y[i] * x[i];
        }
        for (y, x) in y.iter_mut().zip(x) {
            *y -= *y * *y * x;
        }
        let z: Vec<f64> = y.windows(2).map(|w| w[0] * w[1]).collect();
        for i in 0..z.len() - 2 {
            sum += z[i] * z[i + 1] - z[i + 2] * y[i];
        }
        sum
    }
    check!(f, POINT);
}

#[test]
fn dependent_iterations_keep_their_order() {
    #[derive(Clone, Copy, Differentiable)]
    struct Decayed(f64);
    #[differentiable]
    impl std::ops::AddAssign<Decayed> for f64 {
        fn add_assign(&mut self, term: Decayed) {
            *self = 0.5 * *self + term.0;
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut y, mut horner, mut last) = (x.to_vec(), 0.0, 0.0);
        let mut decayed: f64 = 0.0;
        for i in 1..x.len() {
            y[i] = y[i] * 0.5 + 0.3 * y[i - 1];
        }
        for i in 1..x.len() {
            y[i] += 0.25 * y[0];
            y[0] *= 0.9;
        }
        for y in &y {
            horner = horner * 0.7 + y;
        }
        for i in 0..x.len() {
            last = x[i] * y[i];
        }
        for &x in x {
            decayed += Decayed(x);
        }
        horner * last + decayed
    }
    check!(f, POINT);
}

#[test]
fn iterations_that_change_nothing_are_left_out() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut energy, mut least, mut clipped) = (0.0, f64::INFINITY, x.to_vec());
        for i in 0..x.len() {
            for j in 0..i {
                let gap = x[i] - x[j];
                if gap.abs() > 1.05 {
                    continue;
                }
                energy += gap * gap * x[j];
            }
        }
        for (i, value) in x.iter().enumerate() {
            least = least.min(value * x[(i + 1) % x.len()]);
        }
        for value in &mut clipped {
            if *value < 0.5 {
                *value *= *value;
            }
        }
        let most = x.iter().fold(f64::MIN, |most, value| (value * least).max(most));
        let kept: Vec<f64> =
            x.iter().filter(|value| **value > 0.5).map(|value| value * most).collect();
        energy * least + clipped[1] * clipped[3] + kept[0] * kept[2]
    }
    check!(f, POINT);
}

#[test]
fn an_iteration_that_changes_something_in_passing_is_kept() {
    #[differentiable]
    fn bumped(count: &mut f64, by: f64) -> f64 {
        *count += by * by;
        by
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut most, mut count, mut sum, mut drawn) = (f64::MIN, 0.0, 0.0, 0.0);
        for &value in x {
            most = most.max(bumped(&mut count, value));
        }
        for &value in x {
            most = (most * 0.9).max(value);
        }
        for i in 1..x.len() {
            let product = x[i - 1] * x[i];
            if product < -0.6 {
                sum += product;
            }
        }
        let counting = x.iter().map(|value| bumped(&mut drawn, *value));
        for value in counting {
            if value > 1.0 {
                sum *= value;
            }
        }
        most * count + sum * drawn
    }
    check!(f, POINT);
}

#[test]
fn a_hook_may_make_an_adjoint_in_an_iteration_that_changes_nothing() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut most = f64::MIN;
        for &value in x {
            most = most.max(with_adjoint(value, |adjoint| *adjoint += 0.5));
        }
        most
    }
    assert_eq!(gradient!(at: &[1.0, 3.0, 2.0][..], in: f), [0.5, 1.5, 0.5]);
}

#[test]
fn an_empty_slice_may_be_lent_as_an_array() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let empty: Vec<f64> = x.iter().skip(x.len()).copied().collect();
        let none: &[f64; 0] = empty[..].try_into().unwrap();
        none.iter().sum::<f64>() + x[0].sin()
    }
    check!(f, POINT);
}

#[test]
fn a_callee_keeps_a_column_only_for_a_factor_that_is_not_constant() {
    #[differentiable]
    fn stepped(y: &[f64], slope: &[f64], h: f64, k: f64) -> Vec<f64> {
        let moved: Vec<f64> = y.iter().zip(slope).map(|(y, slope)| y + h * slope).collect();
        (0..y.len()).map(|i| moved[i] * h + k * moved[i]).collect()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let squares: Vec<f64> = x.iter().map(|x| x * x).collect();
        let a = stepped(x, &squares, 0.3, 0.2);
        let b = stepped(&a, &squares, x[0], 0.2);
        let c = stepped(&b, &a, 0.3, x[1]);
        let by_value = stepped;
        by_value(&c, &b, x[2], x[3]).iter().map(|y| y.sin()).sum()
    }
    check!(f, POINT);
}
