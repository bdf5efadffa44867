//! `Iterator` and `DoubleEndedIterator`.

use crate::weigh;
use differentiable::prelude::*;
use std::ops::ControlFlow;

#[differentiable]
fn step(total: f64, item: &f64) -> Result<f64, &'static str> {
    if *item > 9.0 { Err("large") } else { Ok(total.sin() * item + 1.0) }
}

#[differentiable]
fn first(x: &[f64], accept: impl FnMut(&f64) -> bool) -> usize {
    x.iter().position(accept).unwrap_or(0)
}

cases! {
    try_fold: |x| {
        let all = x.iter().try_fold(x[0], step).unwrap();
        let counted = (0..x.len()).try_fold(0.5, |y: f64, i| Some(y * x[i] + 1.0)).unwrap();
        let rows = x.chunks(2).try_fold(vec![x[1]], |mut v, pair| { v.push(pair[0] * pair[1]); Some(v) });
        all * counted + weigh(&rows.unwrap())
    }

    try_fold_that_stops: |x| {
        let (mut items, mut seen) = (x.iter().map(|e| e * x[0]), 0.0);
        let first = items.try_fold(0.3, |y: f64, e| {
            seen += y * e;
            (e > 0.0).then_some(y + e)
        });
        first.unwrap_or(x[3]) * seen * items.next().unwrap() + x[..0].iter().try_fold(x[4], step).unwrap()
    }

    try_rfold: |x| {
        let mut items = x.iter();
        let stopped = items.try_rfold(0.3, |y: f64, e| (*e > 0.0).then(|| y * e));
        stopped.unwrap_or(x[0]) * items.try_rfold(x[5], step).unwrap()
    }

    try_for_each: |x| {
        let (mut v, mut y) = (x.to_vec(), 0.5);
        let outcome: Result<(), usize> = v.iter_mut().try_for_each(|e| {
            *e *= x[2];
            if *e < 0.0 { Err(1) } else { Ok(()) }
        });
        let flow = x.iter().rev().try_for_each(|e| {
            y *= e;
            if *e < 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if outcome.is_err() && flow.is_break() { weigh(&v) * y } else { 0.0 }
    }

    tests_that_write: |x| {
        let (mut v, mut y) = (x.to_vec(), 0.5);
        let any = v.iter_mut().any(|e| { *e *= x[0]; *e < 0.0 });
        let all = v.iter_mut().zip(x).all(|(e, by)| { *e *= by; y += by * *e; *e < 99.0 });
        let at = v.iter_mut().skip(1).position(|e| { *e += y; true }).unwrap();
        let last = v.chunks_mut(2).rposition(|pair| { pair[0] *= pair[1]; true }).unwrap();
        if any && all { weigh(&v) * x[at + last] } else { 0.0 }
    }

    a_test_that_is_a_parameter: |x| {
        let mut mass = 0.0;
        let at = first(x, |p: &f64| { mass += p; mass < 0.0 });
        mass * x[at]
    }

    rposition: |x| {
        let mut items = x.iter();
        let at = items.rposition(|e| *e < 0.0).unwrap();
        x[at] * items.next_back().unwrap()
    }

    comparisons: |x| {
        let is_odd = x.iter().eq(x.iter().rev()) || x.iter().map(|e| e * e).lt([0.0]) || x.iter().is_sorted()
            || x.iter().partial_cmp(x).is_none() || x.iter().size_hint().0 != 6;
        if is_odd { 0.0 } else { weigh(x) }
    }
}

cases! {
    predicates_that_change_a_variable: |x| {
        let (mut total, mut kept) = (0.0, x.to_vec());
        let count = x.iter().inspect(|x| total += **x).take_while(|x| **x < 5.0).count();
        let found = x.iter().position(|x| { total *= x; *x < 0.0 });
        let is_small = x.iter().all(|x| { total += x * x; *x < 1.1 });
        kept.retain(|x| { total += x.sin(); *x > 0.0 });
        total * kept[found.unwrap() + usize::from(is_small)] / count as f64
    }

    collect_into_a_pair: |x| {
        let (squares, sines): (Vec<f64>, Vec<f64>) = x.iter().map(|x| (x * x, x.sin())).collect();
        weigh(&squares) * sines[1]
    }
}
