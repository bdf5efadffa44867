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
fn a_callee_whose_result_is_not_chosen_still_passes_on_its_writes() {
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

#[derive(Differentiable)]
struct Grid {
    cells: Vec<f64>,
    offsets: [f64; 2],
    #[no_derivative]
    columns: usize,
}

#[differentiable]
impl Grid {
    fn at(&self, row: usize, column: usize) -> f64 {
        self.cells[row * self.columns + column]
    }

    fn line(&self, i: usize, x: f64) -> f64 {
        x * self.cells[i] - self.offsets[i % 2] / (2.0 + x * x)
    }

    #[differentiable(wrt(x), vjp = Self::straight_through)]
    fn gated(&self, i: usize, x: f64) -> f64 {
        x * self.cells[i]
    }

    #[no_derivative]
    fn straight_through(&self, i: usize, x: f64) -> (f64, impl Fn(f64) -> f64 + use<>) {
        (self.gated(i, x), |seed| seed)
    }

    fn total(&self, x: f64) -> f64 {
        let (mut sum, mut next) = (0.0, 0);
        for column in 0..self.columns {
            // The callers' names are the callees', the other way round.
            let (row, i) = (1, x * self.at(0, column));
            sum += self.at(row, column) * self.at(column % 2, row) + self.line(column, i);
            sum = self.line(next, {
                next += 1;
                self.line(next, sum)
            });
            if self.at(0, column) > 0.5 {
                sum *= self.line(0, 0.5);
            }
        }
        sum
    }

    #[differentiable(wrt(x))]
    fn gated_total(&self, x: f64) -> f64 {
        (0..self.columns).map(|i| self.gated(i, x)).sum()
    }
}

#[test]
fn an_accessor_means_the_same_in_its_callers_loop() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Grid { cells: x.to_vec(), offsets: [x[1], 0.3], columns: 3 }.total(x[0])
    }
    check!(f, POINT);
}

#[test]
fn an_accessor_keeps_its_custom_rule() {
    let grid = Grid { cells: vec![2.0, 3.0], offsets: [0.0; 2], columns: 2 };
    assert_eq!(value_with_gradient!(at: 1.0, in: |x| grid.gated_total(x)), (5.0, 2.0));
}

#[test]
fn a_receiver_may_move_with_the_loop() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut v, mut sum) = (x.to_vec(), 0.0);
        let (mut boxes, borrowed) = (vec![Box::new(x[0]), Box::new(x[1])], [&x[4], &x[2]]);
        for i in 1..x.len() {
            v[i] = v[i - 1].sin() * x[x.len() - i].cos();
            if i % 2 == 0 {
                sum += v[i].atan();
            }
        }
        for i in 0..2 {
            *boxes[i] *= boxes[1 - i].sin() + borrowed[i].cos();
        }
        for (value, pair) in v.iter_mut().zip(x.chunks(2)) {
            let (old, other) = (*value, pair[1].sin());
            *value = old * other;
        }
        let rows = [[x[0], x[1]], [x[2], x[3]]];
        for i in 1..3 {
            let [a, b] = rows[i - 1];
            sum += a * b.sin();
        }
        sum * *boxes[1] + v.iter().sum::<f64>()
    }
    check!(f, POINT);
}

#[test]
fn a_product_takes_its_factor_from_the_method_that_made_it() {
    #[differentiable]
    fn f<T: Scalar>(x: T, y: T) -> T {
        let (steep, flat) = (x.tanh(), (y * x).tanh());
        let grown = y.exp();
        steep * y + (y * x).tanh() * x + flat * steep + x / (T::one() + grown) + grown.sqrt() * x
    }
    let by_hand = |x: f64, y: f64| {
        let (t, u, e) = (x.tanh(), (x * y).tanh(), y.exp());
        let (dt, du) = (x.cosh().powi(-2), (x * y).cosh().powi(-2));
        let by_x = dt * (y + u) + du * y * (x + t) + u + 1.0 / (1.0 + e) + e.sqrt();
        [by_x, t + du * x * (x + t) - x * e / (1.0 + e).powi(2) + 0.5 * e.sqrt() * x]
    };
    for (x, y) in [(0.4, 0.7), (0.9, -6.0), (-5.0, -9.0), (800.0, -1.5)] {
        let (by_x, by_y) = gradient!(at: x, y, in: f);
        for (found, wanted) in [by_x, by_y].into_iter().zip(by_hand(x, y)) {
            assert!((found - wanted).abs() <= 1e-13 * wanted.abs(), "{found} is not {wanted}");
        }
    }
    for x in [0.3_f64, 5.0, -30.0] {
        let curvature: f64 = derivative!(at: x, in: |x| gradient!(at: x, in: |x| x * x.tanh()));
        let wanted = 2.0 * x.cosh().powi(-2) * (1.0 - x * x.tanh());
        assert!((curvature - wanted).abs() <= 1e-12 * wanted.abs(), "{curvature} is not {wanted}");
    }
}

#[test]
fn a_method_of_the_users_may_have_such_a_name() {
    #[derive(Clone, Copy, Differentiable)]
    struct Decay(f64);
    #[differentiable]
    impl Decay {
        fn exp(self) -> f64 {
            (-self.0).exp() * self.0
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().map(|&rate| Decay(rate).exp() * x[0]).sum()
    }
    check!(f, POINT);
}

#[test]
fn long_slices_give_what_their_short_pieces_do() {
    #[differentiable]
    fn grown(sizes: &[f64], rate: f64) -> Vec<f64> {
        let mut next: Vec<f64> = sizes.iter().map(|size| size * (1.0 - size)).collect();
        for i in 0..next.len() {
            next[i] = sizes[i] + rate * next[i] * sizes[i];
        }
        next
    }
    let sizes: Vec<f64> = (0..101).map(|i| f64::from(i).sin()).collect();
    let both_modes = |sizes: &[f64]| {
        let seed = sizes.to_vec();
        let forward = derivative!(at: sizes, along: seed.clone(), in: |s| grown(s, 0.3));
        let back = pullback!(at: sizes, in: |s| grown(s, 0.3))(seed);
        forward.into_iter().zip(back).collect::<Vec<_>>()
    };
    assert_eq!(both_modes(&sizes), sizes.chunks(5).flat_map(both_modes).collect::<Vec<_>>());
    check_gradient!(at: &sizes[..], 0.3, in: |sizes, rate| grown(sizes, rate).iter().sum::<f64>());
}

#[test]
fn a_collection_does_not_take_the_cells_that_its_items_have_freed() {
    #[differentiable]
    fn item(x: f64) -> f64 {
        let copies = vec![x; 40];
        copies.iter().map(|copy| copy * x).sum()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let fused: Vec<f64> = (0..40).map(|i| item(x[i % 6])).collect();
        let filtered: Vec<f64> = (0..50).filter(|i| *i < 40).map(|i| item(x[i % 5])).collect();
        let (unfused, _): (Vec<f64>, Vec<usize>) = (0..40).map(|i| (item(x[i % 4]), i)).unzip();
        let mut extended = Vec::new();
        extended.extend((0..40).map(|i| item(x[i % 3])).chain([]));
        (0..40).map(|i| fused[i] + filtered[i] + unfused[i] + extended[i]).sum()
    }
    check!(f, POINT);
}

#[test]
fn a_counted_loop_ends_with_its_shortest_source() {
    /// It promises more items than it has.
    struct Boastful(usize);
    impl Iterator for Boastful {
        type Item = f64;
        fn next(&mut self) -> Option<f64> {
            self.0 = self.0.checked_sub(1)?;
            Some(1.5)
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            (100, Some(100))
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = 0.0;
        for end in [0, 1, 4, 6] {
            for (i, (a, b)) in x[..end].iter().zip(&x[2..]).enumerate() {
                sum += a * b * x[i];
            }
            for (a, factor) in x.iter().zip(Boastful(end)) {
                sum += a * a * factor;
            }
        }
        sum
    }
    check!(f, POINT);
}
