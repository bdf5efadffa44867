//! Safe code that breaks an expectation of the runtime gets a right answer or a clear panic.

use differentiable::prelude::*;
use std::collections::BTreeMap;
use std::{rc::Rc, thread};

/// Yields `left` items, whatever its hint says.
struct Misleading {
    left: usize,
    hint: (usize, Option<usize>),
}

impl Iterator for Misleading {
    type Item = ();
    fn next(&mut self) -> Option<()> {
        self.left = self.left.checked_sub(1)?;
        Some(())
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.hint
    }
}

#[differentiable(wrt(x))]
fn squares(x: &[f64], left: usize, hint: (usize, Option<usize>)) -> f64 {
    let (copy, mut sum) = (x.to_vec(), 0.0);
    for (value, ()) in copy.iter().zip(Misleading { left, hint }) {
        sum += value * value;
    }
    sum
}

#[differentiable(wrt(x))]
fn collected(x: &[f64], left: usize, hint: (usize, Option<usize>)) -> f64 {
    let items: Vec<f64> = x.iter().zip(Misleading { left, hint }).map(|(x, ())| x * x).collect();
    items.iter().sum()
}

const X: &[f64] = &[1.0, 2.0, 3.0, 4.0];

#[test]
fn a_hint_may_promise_too_much() {
    for hint in [(4, Some(4)), (9, None), (9, Some(3))] {
        assert_eq!(gradient!(at: X, in: |x| squares(x, 2, hint)), [2.0, 4.0, 0.0, 0.0]);
        assert_eq!(gradient!(at: X, in: |x| collected(x, 2, hint)), [2.0, 4.0, 0.0, 0.0]);
    }
}

#[test]
#[should_panic(expected = "an iterator gave more items than its `size_hint` allows")]
fn a_loop_does_not_read_past_its_columns() {
    gradient!(at: X, in: |x| squares(x, 4, (0, Some(1))));
}

#[test]
#[should_panic(expected = "an iterator gave more items than its `size_hint` allows")]
fn a_collection_does_not_outgrow_its_room() {
    gradient!(at: X, in: |x| collected(x, 4, (1, Some(1))));
}

#[differentiable(wrt(x))]
fn hooked<K: Clone + std::fmt::Debug + std::hash::Hash + Ord + 'static>(x: f64, key: K) -> f64 {
    let mut map = BTreeMap::new();
    map.insert(key.clone(), x);
    let map = with_adjoint(map, |_| ());
    map[&key] * x
}

#[test]
fn keys_that_are_not_send_stay_on_their_thread() {
    let key: Rc<str> = Rc::from("key");
    let pullback = pullback!(at: 3.0, in: |x| hooked(x, key.clone()));
    assert_eq!(pullback(1.0), 6.0);
    drop(pullback);
    assert_eq!(Rc::strong_count(&key), 1);

    let pullback = pullback!(at: 3.0, in: |x| hooked(x, key.clone()));
    let clones = Rc::strong_count(&key);
    let panic = thread::spawn(move || pullback(1.0)).join().unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("on the thread that made it"));
    assert_eq!(Rc::strong_count(&key), clones);

    let pullback = pullback!(at: 3.0, in: |x| hooked(x, String::from("key")));
    assert_eq!(thread::spawn(move || pullback(1.0)).join().unwrap(), 6.0);
}

#[test]
fn a_closure_that_outlives_its_tape_runs_as_plain_code() {
    let (_, stale) = gradient!(at: 3.0, aux: true, in: |x: f64| {
        let scaled = move |y: f64| x * y;
        (scaled(x), without_derivative(scaled))
    });
    assert_eq!(gradient!(at: 1.0, in: |x: f64| x * stale(2.0)), 6.0);
}
