//! Slices and arrays.

use crate::weigh;
use differentiable::prelude::*;

#[derive(Clone, Copy, Differentiable)]
struct Particle {
    kind: u8,
    at: [f64; 2],
}

cases! {
    chunks_at_the_ends: |x| {
        let (head, rest) = x.split_first_chunk::<2>().unwrap();
        let (front, &[a, b]) = rest.split_last_chunk().unwrap();
        let none = x.first_chunk::<7>().map_or(0.5, |all| all[0]);
        weigh(head) * weigh(front) + a * b.sin() + none
            + x.first_chunk::<3>().unwrap()[2] * x.last_chunk::<4>().unwrap()[0]
            + x[1..4].as_array::<3>().unwrap()[1]
    }

    chunks_at_the_ends_written: |x| {
        let mut v = x.to_vec();
        v.first_chunk_mut::<2>().unwrap()[1] *= x[2];
        v.last_chunk_mut::<2>().unwrap()[0] *= x[3];
        let (head, rest) = v.split_first_chunk_mut::<1>().unwrap();
        let (middle, tail) = rest.split_last_chunk_mut::<2>().unwrap();
        middle.as_mut_array::<3>().unwrap()[2] *= head[0];
        tail[1] += middle[2];
        weigh(&v)
    }

    as_chunks: |x| {
        let (rows, rest) = x.as_chunks::<4>();
        let (before, columns) = x[1..].as_rchunks::<2>();
        let mut v = x.to_vec();
        v.as_chunks_mut::<2>().0[1][0] *= x[0];
        v.as_rchunks_mut::<4>().1[0][3] *= x[1];
        weigh(&rows[0]) * weigh(rest) + before[0] * weigh(columns.as_flattened()) + weigh(&v)
    }

    checked_splits: |x| {
        let mut v = x.to_vec();
        if let Some((left, right)) = v.split_at_mut_checked(2) {
            left[1] *= right[3];
        }
        let (left, right) = v.split_at_checked(3).unwrap();
        weigh(left) * weigh(right) + x.split_at_checked(9).map_or(x[0], |(all, _)| all[1])
    }

    parts_of_an_empty_vector: |x| {
        let mut v = x[..0].to_vec();
        let (left, right) = v.split_at_mut(0);
        left.fill(x[0]);
        right.reverse();
        v.push(x[1]);
        weigh(&v)
    }

    chunks_from_the_back: |x| {
        let mut v = x.to_vec();
        for (k, chunk) in v.rchunks_mut(4).enumerate() {
            chunk[0] *= x[k];
        }
        v.rchunks_exact_mut(4).for_each(|chunk| chunk[3] *= chunk[1]);
        let mut y = v.rchunks(4).map(weigh).fold(0.3, |y, it| y * it + 1.0);
        for chunk in v.rchunks_exact(2).rev() {
            y = y.sin() + chunk[0] * chunk[1];
        }
        y * v.rchunks(5).next_back().unwrap()[0]
    }

    remainders_at_the_front: |x| {
        let mut v = x.to_vec();
        v.rchunks_exact_mut(4).into_remainder()[1] *= x[3];
        weigh(v.rchunks_exact(4).remainder())
    }

    array_windows: |x| {
        x.array_windows().map(|&[a, b, c]| a * b.sin() + c * a).sum::<f64>()
            * x.array_windows::<2>().last().unwrap()[0]
    }

    splits: |x| {
        let mut y = x.split(|e| *e < 0.0).map(weigh).fold(0.3, |y, it| y * it + 1.0);
        for part in x.split_inclusive(|e| *e < 0.0).chain(x.rsplit(|e| *e < x[0] - 0.9 * x[0].abs() - 0.2)) {
            y = y.sin() + weigh(part);
        }
        y + weigh(x.splitn(2, |e| *e < 0.0).nth(1).unwrap()) * weigh(x.rsplitn(2, |e| *e < 0.0).last().unwrap())
    }

    splits_written: |x| {
        let mut v = x.to_vec();
        v.split_mut(|e| *e < 0.0).for_each(|part| part[0] *= x[0]);
        v.split_inclusive_mut(|e| *e < 0.0).for_each(|part| part[0] *= x[2]);
        v.rsplit_mut(|e| *e < 0.0).next().unwrap()[0] *= x[3];
        v.splitn_mut(2, |e| *e < 0.0).last().unwrap()[1] *= x[5];
        v.rsplitn_mut(2, |e| *e < 0.0).last().unwrap().reverse();
        weigh(&v)
    }

    runs_of_structs: |x| {
        let mut all: Vec<Particle> = (0..5).map(|i| Particle { kind: i as u8 / 2, at: [x[i], x[i + 1]] }).collect();
        for run in all.chunk_by_mut(|a, b| a.kind == b.kind) {
            run[0].at[1] *= run[run.len() - 1].at[0];
        }
        all.chunk_by(|a, b| a.kind == b.kind).map(|run| run[0].at[1] * run.last().unwrap().at[0]).sum()
    }

    constants_among_the_parts: |x| {
        let mut v = vec![1.0, 2.0, 3.0];
        let before = weigh(v.rchunks(2).next().unwrap());
        v.rchunks_mut(2).last().unwrap()[0] *= x[0];
        before * weigh(&v)
    }

    stripped: |x| {
        weigh(x.strip_prefix(&x[..2]).unwrap()) * weigh(x.strip_suffix(&[x[5]]).unwrap()) + x.strip_prefix(&[9.0]).unwrap_or(x)[0]
    }

    repeat: |x| { weigh(&x[1..4].repeat(3)) + weigh(&x.repeat(0)) }

    each_element: |x| {
        let mut array = [x[0], x[1], x[2]];
        let [a, b, _] = array.each_mut();
        *a *= *b;
        let [a, _, c] = array.each_ref();
        a * c.sin()
    }

    questions: |x| {
        let is_odd = x.contains(&9.0) || x.starts_with(&x[1..]) || x.ends_with(&[9.0]) || x.is_sorted()
            || x.is_sorted_by(|a, b| a <= b) || x.is_sorted_by_key(|a| a.abs());
        if is_odd { 0.0 } else { weigh(x) }
    }
}

#[test]
#[should_panic = "a predicate that changes a variable"]
fn a_separator_cannot_keep_floats() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut seen = 0.0;
        let separates = |e: &f64| {
            seen += e;
            *e < 0.0
        };
        x[x.split(separates).count()] * seen
    }
    gradient!(at: &crate::POINT[..], in: f);
}
