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
