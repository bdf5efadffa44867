//! The rules of `itertools`, against finite differences.
#![cfg(feature = "itertools")]

use differentiable::prelude::*;
use itertools::Itertools;

macro_rules! cases {
    ($($name:ident: |$x:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn f($x: &[f64]) -> f64 $body
            let point: &[f64] = &[0.73, -1.34, 0.41, 1.92, -0.57, 1.16];
            assert_ne!(gradient!(at: point, in: f), [0.0; 6]);
            check_gradient!(at: point, in: f);
        }
    )*};
}

cases! {
    windows_in_a_loop: |x| {
        let mut y = 0.0;
        for (a, b) in x.iter().tuple_windows() {
            y += a * b.sin();
        }
        y
    }

    windows_in_a_chain: |x| {
        x.iter().map(|e| e * x[0]).tuple_windows().map(|(a, b, c)| a * b.sin() + c * a).sum::<f64>()
            * x.iter().tuple_windows::<(_, _)>().map(|pair| pair.0 * pair.1).sum::<f64>()
    }

    windows_own_their_clones: |x| {
        let mut y = 0.0;
        for (mut a, mut b) in x.chunks(2).map(|pair| pair.to_vec()).tuple_windows() {
            a[0] *= b[1];
            b[0] *= a[0];
            y += a[0] * b[0].sin();
        }
        y
    }

    a_closure_runs_when_its_item_is_drawn: |x| {
        let mut state = x[0];
        let steps = x.iter().map(|e| { state = state.sin() * e + 1.0; state }).tuple_windows();
        let y: f64 = steps.take(3).map(|(a, b)| a * b).sum();
        y * state
    }

    tuples: |x| {
        let mut v = x.to_vec();
        for (a, b) in v.iter_mut().tuples() {
            *a *= *b;
        }
        v.into_iter().tuples().map(|(a, b, c, d)| a * b.sin() + c * d).sum()
    }

    zip_eq: |x| { x[..3].iter().zip_eq([x[3], x[4], x[5]]).map(|(a, b)| a * b.sin()).sum() }

    cartesian_product: |x| {
        let mut y = 0.0;
        for (mut row, e) in x.chunks(3).map(|row| row.to_vec()).cartesian_product(&x[1..4]) {
            row[0] *= e;
            y += row[0].sin() * row[2];
        }
        y + (0..2).cartesian_product([x[0], x[1]]).map(|(i, e)| x[i + 2] * e.sin()).sum::<f64>()
    }

    constants_stay_constants: |x| {
        let pairs = (0..x.len()).tuple_windows::<(_, _)>().cartesian_product(0..2).collect_vec();
        pairs.iter().map(|&((i, j), k)| x[i] * x[j].sin() * x[k]).sum()
    }
}
