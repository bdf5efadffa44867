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
