//! The rules for queues and maps.

use crate::{POINT, weigh};
use differentiable::prelude::*;
use std::collections::{BTreeMap, HashMap, VecDeque};
use tests::check_around;

#[test]
fn queue_ends() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut q = VecDeque::from([x[0], 1.0]);
        for i in 0..30 {
            q.push_back(q[0] * x[i % 6]);
            q.push_front(q.back().unwrap().sin());
            if i % 3 == 0 {
                let a = q.pop_front().unwrap() * q.pop_back().unwrap();
                *q.front_mut().unwrap() += a;
            }
        }
        weigh(q.make_contiguous())
    }
    check_around!(f, POINT);
}

#[test]
fn queue_rearranged() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut q = VecDeque::from(x.to_vec());
        q.rotate_left(2);
        q[1] *= x[0];
        q.rotate_right(5);
        q.swap(0, 2);
        q.truncate(4);
        q.push_back(x[1]);
        for e in q.iter_mut() {
            *e *= x[2];
        }
        let y = q.iter().fold(0.0, |sum, e| sum * 0.5 + e);
        y * weigh(&Vec::from(q))
    }
    check_around!(f, POINT);
}

#[test]
fn map_lookups() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m = HashMap::from([("a", x[0]), ("b", 2.0)]);
        m.insert("c", x[1]);
        let old = m.insert("a", x[2]).unwrap();
        *m.get_mut("b").unwrap() *= old;
        let copy = m.clone();
        let c = m.remove("c").unwrap();
        m.insert("c", x[3]);
        m["a"] * m.get("b").unwrap() + c * m["c"].sin() * copy["c"]
    }
    check_around!(f, POINT);
}

#[test]
fn map_entries() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m: BTreeMap<usize, f64> = BTreeMap::new();
        for i in 0..40 {
            *m.entry(i % 11).or_insert(x[0]) *= x[i % 6];
            *m.entry(i % 13).or_default() += x[1];
            m.entry(i % 17).and_modify(|e| *e = e.sin()).or_insert_with(|| x[2].cos());
        }
        m.values().fold(0.0, |sum, e| sum * 0.5 + e)
    }
    check_around!(f, POINT);
}

#[test]
fn map_iteration() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m = BTreeMap::from([(3, x[0]), (1, x[1]), (2, 0.5)]);
        for (k, e) in &mut m {
            *e *= x[*k];
        }
        for e in m.values_mut() {
            *e = e.sin();
        }
        let mut y = 1.0;
        for (k, e) in &m {
            y = y * x[*k] + e;
        }
        for (_, e) in m.iter().rev() {
            y = y * 0.5 + e;
        }
        y * weigh(&m.into_values().collect::<Vec<f64>>())
    }
    check_around!(f, POINT);
}

#[test]
fn map_of_vectors() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m = HashMap::new();
        for (i, &e) in x.iter().enumerate() {
            m.entry(i % 2).or_insert_with(Vec::new).push(e);
        }
        weigh(&m[&0])
    }
    check_around!(f, POINT);
}

#[test]
fn queue_lookups() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut q = VecDeque::from([1.0, 2.0, 3.0]);
        q.reserve(9);
        *q.get_mut(1).unwrap() = x[0];
        *q.back_mut().unwrap() *= x[1];
        let y = q.front().unwrap() * q.get(1).unwrap() * q[q.len() - 1] + q.get(7).unwrap_or(&x[2]);
        q.clear();
        if q.is_empty() {
            q.push_front(x[3]);
        }
        y * q[0]
    }
    check_around!(f, POINT);
}

#[test]
fn queue_loops() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut q: VecDeque<f64> = x.iter().map(|e| e * x[0]).collect();
        for e in &mut q {
            *e = e.sin();
        }
        let mut y = 0.3;
        for e in &q {
            y = y * 0.5 + e;
        }
        q.into_iter().rev().fold(y, |y, e| y.sin() + e)
    }
    check_around!(f, POINT);
}

#[test]
#[expect(clippy::useless_conversion, clippy::iter_kv_map, reason = "under test")]
fn map_cleared() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m = BTreeMap::from([(1, x[0]), (2, x[1])]);
        for (k, e) in m.iter_mut() {
            *e *= x[*k + 1];
        }
        let mut y = 0.0;
        for k in m.keys() {
            y += m[k] * (*k + m.len()) as f64;
        }
        m.clear();
        if m.is_empty() {
            *m.entry(1).or_insert(2.0) *= x[4];
        }
        m.insert(2, x[5]);
        m.iter().into_iter().fold(y, |y, (_, e)| y * e)
            + m.into_iter().map(|(_, e)| e.sin()).sum::<f64>()
    }
    check_around!(f, POINT);
}

#[test]
fn hash_map_iteration() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut m = HashMap::from([(1, x[0]), (2, 0.5)]);
        for e in m.values_mut() {
            *e *= x[1];
        }
        for (k, e) in m.iter_mut() {
            *e *= x[*k + 1];
        }
        *m.entry(3).and_modify(|e| *e = 0.0).or_default() += x[4];
        // Two terms add up alike in either order, and the order differs between calls.
        m.remove(&3).unwrap() * m.values().sum::<f64>() + m.into_values().map(f64::sin).sum::<f64>()
    }
    check_around!(f, POINT);
}

/// Next to an active float, these go through their rules and are not left as plain code.
#[test]
fn answers_beside_a_float() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (q, m) = (VecDeque::from([x[0]]), BTreeMap::from([(1, x[1])]));
        let (some, ok) = (Some(x[2]), Ok::<f64, u8>(x[3]));
        let sizes = (x[0], q.len(), m.len(), x.is_empty(), q.is_empty(), m.is_empty());
        let tests = (
            x[1],
            some.is_some_and(|a| a > 0.0),
            some.is_none_or(|a| a > 0.0),
            ok.is_ok_and(|a| a > 0.0),
        );
        if sizes.3 || sizes.4 || sizes.5 || !(tests.1 && tests.2 && tests.3) {
            return 0.0;
        }
        sizes.0 * tests.0 * x[sizes.1 + sizes.2]
    }
    check_around!(f, POINT);
}
