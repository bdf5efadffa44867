//! Bodies that are rewritten before they are differentiated, and their near misses.

use differentiable::prelude::*;
use std::cell::RefCell;
use std::ops::{Index, IndexMut};
use tests::check;

const A: [f64; 4] = [0.7, -0.4, 1.3, 0.2];

#[test]
fn a_closure_keeps_the_names_that_it_saw() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (a, mut sum) = (x[0], 0.0);
        let mut add = |b: f64, a: f64| sum += a * b * b;
        let scaled = |b: f64| a * b;
        let hidden = |b: f64| a + b;
        for (i, &b) in x.iter().enumerate() {
            add(scaled(scaled(b)), b + i as f64);
        }
        let mapped: f64 = x.iter().copied().map(scaled).sum();
        let shifted = |b: f64| a - b;
        let a = x[1];
        sum + mapped + x.iter().map(|&b| hidden(b) * shifted(b) * a).sum::<f64>()
    }
    check!(f, A);
}

#[test]
fn one_call_of_a_closure_still_settles_the_types_of_another() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let tenth = |_: usize| 0.1;
        let narrow: f32 = tenth(0);
        (0..2).map(|i| x[i] * tenth(i) as f64).sum::<f64>() * f64::from(narrow)
    }
    assert_eq!(value_with_gradient!(at: &A[..], in: f).0, f(&A));
}

#[derive(Differentiable)]
struct Grid {
    #[no_derivative]
    offset: usize,
    levels: Vec<f64>,
}

#[test]
fn a_collect_is_a_vector_only_where_it_is_declared_so() {
    #[differentiable]
    fn squares(x: &[f64]) -> Option<(Vec<Vec<f64>>, f64)> {
        Some((x.chunks(2).map(|row| row.iter().map(|it| it * it).collect()).collect(), x[0]))
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut y = x.to_vec();
        y = y.iter().map(|it| it * x[0]).collect();
        y.extend(x.iter().map(|it| it.sin()));
        let grid = Grid { offset: 0, levels: y.iter().map(|it| it + x[1]).collect() };
        let mut z = vec![0.0];
        z[0] = squares(&grid.levels).unwrap().0.iter().flatten().sum();
        let mut z: Option<Vec<f64>> = Some(z);
        z = z.unwrap().iter().map(|it| Some(it * x[2])).collect();
        z.unwrap()[0]
    }
    check!(f, A);
}

#[test]
fn fused_adaptors_run_their_closures_as_often_as_std() {
    thread_local!(static SEEN: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });
    fn seen(i: usize) -> usize {
        SEEN.with_borrow_mut(|it| it.push(i));
        i
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let firsts = (0..4).map(|i| x[seen(i)] * x[0]).take(2);
        let mut sum: f64 = firsts.sum();
        sum += (0..3).map(|i| x[seen(i)]).rev().fold(0.0, |sum, it| sum * x[1] + it);
        sum += (0..4).map(|i| x[seen(i)]).take_while(|it| *it < 1.0).product::<f64>();
        sum += x
            .iter()
            .map(|a| a * a)
            .zip(x[1..].iter().map(|b| b.sin()))
            .map(|(a, b)| a * b)
            .sum::<f64>();
        sum += std::iter::zip(x, &x[2..])
            .filter_map(|(a, b)| (*a > 0.0).then_some(a / b))
            .sum::<f64>();
        sum += (0..2).flat_map(|i| (i..3).map(move |j| x[seen(i)] * x[j])).sum::<f64>();
        sum * x.iter().map(|a| a * x[1]).min_by(|a, b| a.total_cmp(b)).unwrap()
    }
    check!(f, A);
    SEEN.take();
    let (_, plain) = (f(&A), SEEN.take());
    gradient!(at: &A[..], in: f);
    assert_eq!(SEEN.take(), plain);
}

#[test]
fn small_arrays_are_filled_and_unrolled() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut y, mut m): ([f64; 3], _) =
            (std::array::from_fn(|i| x[i] * x[i + 1]), [[1.0; 3]; 2]);
        for i in 0..2 {
            for k in 0..3 {
                m[i][k] *= y[k] + x[i + k];
                y[k] += m[i][(k + 1) % 3];
            }
        }
        let mut k = 0;
        k += 1;
        let j = k;
        y[j] * m[j][2]
    }
    check!(f, A);
}

#[differentiable]
impl Index<usize> for Grid {
    type Output = f64;
    fn index(&self, i: usize) -> &f64 {
        let at = i + self.offset;
        &self.levels[at % self.levels.len()]
    }
}

#[differentiable]
impl IndexMut<usize> for Grid {
    fn index_mut(&mut self, i: usize) -> &mut f64 {
        &mut self.levels[(i + self.offset) % 3]
    }
}

#[test]
fn an_own_index_moves_with_what_it_reads() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut grid = Grid { offset: 0, levels: vec![0.5; 3] };
        for (i, level) in x.iter().enumerate() {
            grid[i] *= level + grid[0];
            grid.offset += 1;
        }
        grid[0] * grid[1] + grid[2]
    }
    check!(f, A);
}

#[test]
fn a_jump_in_a_macro_leaves_only_its_closure() {
    fn weight(i: usize) -> Option<f64> {
        (i > 0).then_some(2.0)
    }
    #[differentiable]
    #[allow(clippy::useless_vec)]
    fn total(x: &[f64]) -> Option<f64> {
        let pair = |i: usize| -> Option<Vec<f64>> { Some(vec![x[i], *x.get(i + 1)?]) };
        let mut sum: f64 = (0..4).filter_map(|i| Some(vec![weight(i)?][0] * x[i])).sum();
        for i in 0..4 {
            if let Some(pair) = pair(i) {
                sum += pair[0] * pair[1];
            }
        }
        Some(sum)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        total(x).unwrap_or(0.0)
    }
    check!(f, A);
}

#[test]
fn take_draws_no_item_in_vain() {
    struct Counter(usize);
    impl Counter {
        fn iter(&mut self) -> impl Iterator<Item = usize> {
            std::iter::repeat_with(|| {
                self.0 += 1;
                self.0
            })
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut counter = Counter(0);
        let first: f64 = counter.iter().map(|i| x[0] * i as f64).take(2).sum();
        first + counter.iter().map(|i| x[1] * i as f64).take(2).sum::<f64>()
    }
    assert_eq!(gradient!(at: &A[..], in: f), [3.0, 7.0, 0.0, 0.0]);
}

#[test]
fn rewritten_code_drops_in_the_same_order() {
    thread_local!(static DROPS: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) });
    struct Noisy(usize);
    impl Drop for Noisy {
        fn drop(&mut self) {
            DROPS.with_borrow_mut(|drops| drops.push(self.0));
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let scaled = |by: Noisy, _: Noisy, a: f64| a * by.0 as f64;
        let mut sum = scaled(Noisy(1), Noisy(2), x[0]) + scaled(Noisy(3), Noisy(4), x[1]);
        let kept = Noisy(5);
        let once = |a: f64| {
            if a > 5.0 {
                drop(kept);
            }
            a * a
        };
        if x[0] > 9.0 {
            return once(x[1]);
        }
        sum += once(x[0]);
        let rows = vec![vec![Noisy(6), Noisy(7)], vec![Noisy(8)]];
        for item in rows.into_iter().flatten() {
            if item.0 == 6 {
                return sum;
            }
        }
        0.0
    }
    let (_, plain) = (f(&A), DROPS.take());
    gradient!(at: &A[..], in: f);
    assert_eq!(DROPS.take(), plain);
}

#[test]
fn names_like_those_of_std_are_left_alone() {
    use std::cmp::max;
    struct Picker;
    impl Picker {
        fn collect(&self, count: usize) -> Vec<usize> {
            vec![1; count]
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let ones: Vec<usize> = Picker.collect(3);
        let mut picks: Vec<usize> = Vec::new();
        picks.extend(ones.iter().map(|it| it.max(&2)));
        x[picks[0]] * (1..4).flat_map(|max| 0..max).map(|i| x[max(i, 1)]).sum::<f64>()
    }
    check!(f, A);
}
