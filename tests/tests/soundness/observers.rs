//! Effects in code that mostly only looks.

use crate::POINT;
use differentiable::prelude::*;
use std::collections::{HashMap, HashSet};
use tests::check;

#[test]
fn an_assertion_may_store_and_remove() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut map, mut stack) = (HashMap::new(), x.to_vec());
        for i in 0..3 {
            assert!(map.insert(i, x[i] * x[i + 1]).is_none(), "{i} is new");
            assert_eq!(stack.pop(), Some(x[5 - i]));
            debug_assert_ne!(stack.len(), 9);
        }
        let big = matches!(stack.pop(), Some(a) if a > 0.1);
        map[&0] * map[&2] * stack[stack.len() - 1] + f64::from(u8::from(big))
    }
    check!(f, POINT);
}

#[test]
#[should_panic = "assertion failed: stack.pop().is_none()"]
fn such_an_assertion_keeps_its_message() {
    gradient!(at: 1.0, in: |x: f64| {
        let mut stack = vec![x, x];
        assert!(stack.pop().is_none());
        stack[0]
    });
}

#[test]
fn a_predicate_may_count_and_keep_indices() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut seen, mut sum) = (HashSet::new(), 0);
        let items: Vec<(usize, f64)> = x.iter().map(|&a| ((a * 2.0) as usize, a)).collect();
        let found = items.iter().find(|(key, _)| {
            sum += key;
            !seen.insert(*key)
        });
        found.unwrap().1 * (sum + seen.len()) as f64
    }
    check!(f, [0.8, 1.3, 0.6]);
}

#[test]
fn an_error_may_be_text_or_hold_a_length() {
    struct Short(usize);
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let first = x.first().ok_or_else(|| format!("nothing in {x:?}")).unwrap();
        match x.get(9).ok_or_else(|| Short(x.len())) {
            Ok(a) => *a,
            Err(Short(len)) => first * len as f64,
        }
    }
    check!(f, POINT);
}

#[test]
fn a_captured_generator_may_pick_indices() {
    struct Picker(usize);
    impl Picker {
        fn below(&mut self, end: usize) -> usize {
            self.0 += 1;
            self.0 % end
        }
    }
    let mut picker = Picker(0);
    let gradient = gradient!(at: &[2.0, 3.0, 5.0][..], in: |x| {
        let n = x.len();
        x[picker.below(n)] * x[picker.below(x.len())]
    });
    assert_eq!((gradient, picker.0), (vec![0.0, 5.0, 3.0], 2));
}
