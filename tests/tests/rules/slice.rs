//! The rules for slices and arrays.

use crate::{POINT, weigh};
use differentiable::prelude::*;
use tests::check_around;

#[test]
fn shared_elements() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.first().unwrap() * x.last().unwrap()
            + x.get(2).unwrap().sin()
            + x.get(9).copied().unwrap_or(x[1])
            + weigh(x.get(1..3).unwrap()) * x.len() as f64
    }
    check_around!(f, POINT);
}

#[test]
fn unique_elements() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        *v.first_mut().unwrap() *= x[1];
        *v.last_mut().unwrap() *= x[2];
        *v.get_mut(2).unwrap() *= x[0];
        v.get_mut(1..).unwrap()[0] *= x[3];
        if let Ok([a, b]) = v.get_disjoint_mut([3, 1]) {
            *a *= *b;
        }
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn shared_splits() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (a, b) = x.split_at(2);
        let (first, rest) = b.split_first().unwrap();
        let (last, rest) = rest.split_last().unwrap();
        weigh(a) * first + weigh(rest) * last
    }
    check_around!(f, POINT);
}

#[test]
fn unique_splits() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let (a, b) = v.as_mut_slice().split_at_mut(2);
        let (first, rest) = b.split_first_mut().unwrap();
        let (last, rest) = rest.split_last_mut().unwrap();
        *first *= a[1];
        a[0] *= *last;
        rest[0] *= *first;
        weigh(v.as_slice())
    }
    check_around!(f, POINT);
}

#[test]
fn constants_get_cells_when_written() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = vec![1.0; 4];
        v.swap(0, 3);
        *v.last_mut().unwrap() = x[0];
        v.split_at_mut(1).1[0] = x[1];
        v.reverse();
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn flattening() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m = [[x[0], x[1]], [x[2], x[3]]];
        m.as_flattened_mut()[2] *= x[4];
        weigh(m.as_flattened())
    }
    check_around!(f, POINT);
}

#[test]
fn permutations() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v.swap(0, 3);
        v[0] *= x[1];
        v.reverse();
        v[1] *= x[2];
        v.rotate_left(2);
        v[0] *= x[0];
        v[1..].rotate_right(1);
        let (a, b) = v.split_at_mut(3);
        a.swap_with_slice(b);
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn overwrites() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v[..2].fill(x[2] * x[3]);
        let early = weigh(&v);
        v[1..3].copy_from_slice(&x[4..]);
        v[4..].clone_from_slice(&x[..2]);
        v[5..].fill_with(|| x[0].sin());
        early * weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn overlapping_copies() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v.copy_within(0..4, 1);
        v[2] *= x[5];
        v.copy_within(2.., 1);
        weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn sorts() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v.sort_by(|a, b| a.total_cmp(b));
        let mut y = weigh(&v);
        v.sort_unstable_by(|a, b| b.total_cmp(a));
        y *= weigh(&v);
        v.sort_by_key(|a| (a.abs() * 10.0) as i32);
        y += weigh(&v);
        v.sort_by_cached_key(|a| -(a * 10.0) as i32);
        y * weigh(&v)
    }
    check_around!(f, POINT);
}

#[test]
fn unstable_sort_keeps_the_order_of_ties() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = Vec::new();
        for i in 0..200_usize {
            v.push((i * 7 % 5, x[i % 6] * i as f64));
        }
        v.sort_unstable_by_key(|pair| pair.0);
        let mut y = 0.0;
        for i in 0..200 {
            y += v[i].1 / (i + 1) as f64;
        }
        y
    }
    check_around!(f, POINT);
}

#[test]
fn sort_moves_nested_vectors() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut rows = vec![x[..3].to_vec(), vec![x[3]], x[4..].to_vec()];
        rows.sort_by_key(|row| row.len());
        weigh(&rows.concat())
    }
    check_around!(f, POINT);
}

#[test]
fn array_map_and_from_fn() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let a: [f64; 3] = std::array::from_fn(|i| x[i] * x[i + 1]);
        weigh(&a.map(|e| e.sin() * x[5]))
    }
    check_around!(f, POINT);
}

#[test]
fn slices_become_arrays() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let a: [f64; 2] = x[..2].try_into().unwrap();
        let b: &[f64; 2] = x[2..4].try_into().unwrap();
        let c: [f64; 2] = x[4..].to_vec().try_into().unwrap();
        weigh(&a) * weigh(b) * weigh(&c)
    }
    check_around!(f, POINT);
}

#[test]
fn searches_pick_an_index() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        v.sort_by(f64::total_cmp);
        let i = v.partition_point(|e| *e < 0.0);
        let j = v.binary_search_by(|e| e.total_cmp(&1.0)).unwrap_or_else(|j| j);
        let k = v.binary_search_by_key(&1, |e| *e as i32 * 2).unwrap_or(0);
        v[i] * v[j] * v[k]
    }
    check_around!(f, POINT);
}

#[test]
fn inclusive_ranges() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        if x[6..].is_empty() {
            weigh(x.get(1..=2).unwrap()) * weigh(x.get(..=3).unwrap())
        } else {
            0.0
        }
    }
    check_around!(f, POINT);
}

#[test]
fn sorts_in_the_natural_order() {
    #[derive(Clone, Copy, PartialEq, Differentiable)]
    struct Ordered<const PADDING: usize>(f64, [u8; PADDING]);
    impl<const N: usize> Eq for Ordered<N> {}
    impl<const N: usize> PartialOrd for Ordered<N> {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            Some(self.cmp(other))
        }
    }
    impl<const N: usize> Ord for Ordered<N> {
        fn cmp(&self, other: &Self) -> std::cmp::Ordering {
            self.0.total_cmp(&other.0)
        }
    }

    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        // Std sorts elements of these sizes in different ways.
        let mut large: Vec<_> = x.iter().map(|e| Ordered(*e, [0; 80])).collect();
        let mut larger: Vec<_> = x.iter().map(|e| Ordered(-e, [0; 96])).collect();
        large.sort_unstable();
        larger.sort_unstable();
        let y = large[1].0 * larger[0].0 * large.iter().min().unwrap().0;
        large.reverse();
        large.sort();
        y + large[2].0.sin() * large.iter().max().unwrap().0
    }
    check_around!(f, POINT);
}
