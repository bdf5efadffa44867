//! A four-layer tanh network whose rows go through a `dot` callee.

use differentiable::prelude::*;
use harness::{Table, run};

const LAYERS: usize = 4;

// One definition for both copies, so that the attribute is their only difference.
macro_rules! define_network {
    ($(#[$attribute:meta])?) => {
        $(#[$attribute])?
        fn dot(a: &[f64], b: &[f64]) -> f64 {
            let mut s = 0.0;
            for i in 0..a.len() {
                s += a[i] * b[i];
            }
            s
        }

        $(#[$attribute])?
        pub fn network(w: &[f64], x: &[f64]) -> f64 {
            let n = x.len();
            let mut h = x.to_vec();
            for l in 0..LAYERS {
                let mut next = Vec::new();
                for r in 0..n {
                    let at = (l * n + r) * n;
                    next.push(dot(&w[at..at + n], &h).tanh());
                }
                h = next;
            }
            h.iter().sum()
        }
    };
}

define_network!(#[differentiable]);

mod plain {
    use super::LAYERS;

    define_network!();
}

pub fn compare_gradient(table: &mut Table) {
    for width in [8, 64, 256] {
        let (w, x) = inputs(width);
        let (w, x) = (w.as_slice(), x.as_slice());
        table.row(
            &format!("network width={width}"),
            &[run(|| network(w, x)), run(|| gradient!(at: w, x, in: network))],
        );
    }
}

pub fn compare_annotation(table: &mut Table) {
    let width = 64;
    let (w, x) = inputs(width);
    table.row(
        &format!("network width={width}"),
        &[run(|| plain::network(&w, &x)), run(|| network(&w, &x))],
    );
}

fn inputs(width: usize) -> (Vec<f64>, Vec<f64>) {
    let w = (0..LAYERS * width * width).map(|i| (i as f64).sin() / width as f64).collect();
    let x = (0..width).map(|i| (i as f64).cos()).collect();
    (w, x)
}
