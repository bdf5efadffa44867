//! `Vec`.

use crate::weigh;
use differentiable::prelude::*;

#[differentiable]
fn halve_if_positive(value: &mut f64) -> bool {
    *value *= 0.5;
    *value > 0.0
}

cases! {
    retain_mut: |x| {
        let (mut v, mut dropped) = (x.to_vec(), 0.0);
        v.retain_mut(|e| {
            *e *= x[0];
            dropped += e.sin();
            *e > 0.0
        });
        v.push(dropped);
        v.retain_mut(halve_if_positive);
        weigh(&v) * dropped
    }

    dedup_by_merges: |x| {
        let mut v: Vec<(usize, f64)> = x.iter().enumerate().map(|(i, e)| (i * i / 5, *e)).collect();
        v.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = kept.1.sin() * next.1;
            }
            same
        });
        v.iter().map(|(i, e)| (e + *i as f64).sin()).sum()
    }

    dedup_by_decides: |x| {
        let mut v = x.to_vec();
        v.dedup_by(|a, b| *a * *b > 0.0);
        let mut empty = x[..0].to_vec();
        empty.dedup_by(|a, b| (*a - *b).abs() < 1e-9);
        empty.push(x[0]);
        weigh(&v) * weigh(&empty)
    }

    dedup_by_on_constants_of_any_type: |x| {
        struct Run { start: usize, len: usize }
        let (mut runs, mut y): (Vec<Run>, f64) = ((0..6).map(|start| Run { start, len: 1 }).collect(), 0.5);
        runs.dedup_by(|next, kept| {
            let same = x[next.start] * x[kept.start] > 0.0;
            kept.len += usize::from(same);
            y = y.sin() + x[kept.start];
            same
        });
        x[runs.len() - runs[2].len] * y
    }

    leak: |x| {
        let all = x.to_vec().leak();
        all[0] *= x[1];
        weigh(all)
    }

    pop_if: |x| {
        let mut v = x.to_vec();
        let a = v.pop_if(|e| *e > 0.0).unwrap();
        let b = v.pop_if(|e| { *e *= x[0]; false }).unwrap_or(x[2]);
        weigh(&v) * a * b
    }

    what_was_just_added: |x| {
        let mut v = x.to_vec();
        *v.push_mut(x[0]) *= x[1];
        *v.insert_mut(1, x[2]) *= x[3];
        weigh(&v)
    }

    extend_from_within: |x| {
        let mut rows = vec![x[..2].to_vec(), x[2..].to_vec()];
        rows.extend_from_within(1..);
        rows[2][0] *= x[0];
        let mut v = rows.concat();
        v.extend_from_within(..=3);
        weigh(&v)
    }

    into_flattened: |x| { weigh(&vec![[x[0], x[1]], [x[2], x[0] * x[3]]].into_flattened()) }

    capacity: |x| {
        let mut v = x.to_vec();
        v.try_reserve(9).unwrap();
        v.try_reserve_exact(12).unwrap();
        v.shrink_to(8);
        v.push(x[0]);
        weigh(&v) * v.capacity() as f64
    }

    made_from_constants: |x| {
        let mut v = x.to_vec();
        v[..2].fill_with(|| 1.5);
        v.resize_with(8, || 0.5);
        v.resize_with(9, Default::default);
        v.resize_with(7, || x[0]);
        weigh(&v)
    }

    vectors_of_integers: |x| {
        let mut rows: Vec<Vec<usize>> = vec![vec![x.len() - 1]];
        rows.insert(0, vec![1, 2]);
        rows.push(vec![3]);
        rows[1].push(0);
        let first = rows.remove(0);
        rows.retain_mut(|row| row.pop().is_some());
        x[first[1]] * x[rows.swap_remove(0)[0]]
    }
}

#[test]
fn a_second_derivative() {
    #[differentiable]
    fn f<T: num_traits::Float>(x: &[T]) -> T {
        let mut v = x.to_vec();
        v.retain_mut(|e| {
            *e = *e * x[0];
            *e > T::zero()
        });
        v.resize_with(3, || x[1]);
        v.select_nth_unstable_by(0, |a, b| a.partial_cmp(b).unwrap());
        v[0] * x.rchunks(2).next().unwrap()[1]
    }
    let product =
        hessian_vector_product!(at: &[2.0, -1.0, 3.0][..], along: vec![0.0, 1.0, 0.0], in: f);
    assert_eq!(product, [0.0, 0.0, 1.0]);
}
