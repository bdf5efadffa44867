//! A rule calls closures, clones, drops and panics as its method does.

use crate::panic_of;
use differentiable::prelude::*;
use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

thread_local!(static EVENTS: RefCell<Vec<(&'static str, u8)>> = RefCell::default());

fn note(event: &'static str, number: u8) -> bool {
    EVENTS.with_borrow_mut(|events| events.push((event, number)));
    number.is_multiple_of(2)
}

#[derive(Default, Differentiable)]
struct Noisy(u8, f64);

impl Clone for Noisy {
    fn clone(&self) -> Self {
        note("clone", self.0);
        Self(self.0 + 10, self.1)
    }
}

impl Drop for Noisy {
    fn drop(&mut self) {
        note("drop", self.0);
    }
}

#[differentiable]
fn noisy(number: u8, x: f64) -> Noisy {
    note("new", number);
    Noisy(number, x)
}

macro_rules! same {
    ($observe:ident: $($name:ident: |$x:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn f($x: f64) -> f64 $body
            let plain = $observe(|| f(0.5));
            assert!(!plain.is_empty());
            assert_eq!($observe(|| gradient!(at: 0.5, in: f)), plain);
            assert_eq!($observe(|| derivative!(at: 0.5, in: f)), plain);
        }
    )*};
}

fn events_of(run: impl FnOnce() -> f64) -> Vec<(&'static str, u8)> {
    run();
    EVENTS.take()
}

same! { events_of:
    in_an_option: |x| {
        let mut slot = None;
        slot.get_or_insert_with(|| noisy(1, x)).1 *= x;
        slot.get_or_insert_with(|| noisy(2, x)).1 *= x;
        slot.get_or_insert(noisy(3, x)).1 *= x;
        slot.insert(noisy(4, x)).1 *= x;
        slot.replace(noisy(5, x));
        slot.take_if(|it| note("test", it.0));
        slot.take();
        slot.get_or_insert_default().1 + x
    }

    in_a_vector: |x| {
        let (mut v, mut count) = (Vec::new(), 0);
        v.resize_with(7, || { count += 1; noisy(count, x) });
        v.resize_with(6, || noisy(9, x));
        v[..2].fill_with(|| { count += 1; noisy(count, x) });
        v.pop_if(|it| note("test", it.0));
        v.dedup_by(|a, b| note("same", a.0 + b.0));
        v.retain_mut(|it| note("keep", it.0));
        v[0].1
    }

    in_a_queue: |x| {
        let mut q = VecDeque::new();
        q.resize(3, noisy(1, x));
        q.resize(3, noisy(2, x));
        q.resize(2, noisy(3, x));
        q.pop_front_if(|it| note("test", it.0));
        q[0].1
    }

    in_an_entry: |x| {
        let mut map: BTreeMap<u8, Noisy> = BTreeMap::new();
        map.entry(1).and_modify(|it| { note("modify", it.0); }).or_insert(noisy(1, x)).1 *= x;
        map.entry(1).and_modify(|it| { note("modify", it.0); }).or_insert(noisy(2, x)).1 *= x;
        map.entry(1).or_insert_with(|| noisy(3, x)).1 *= x;
        map.entry(1).insert_entry(noisy(4, x)).get().1
    }

    in_an_unstable_sort: |x| {
        let mut v: Vec<Noisy> = (0..60).map(|i| noisy(i * 3 % 7 + i / 9, x)).collect();
        v.sort_unstable_by(|a, b| { note("left", a.0); note("right", b.0); a.0.cmp(&b.0) });
        v[0].1
    }
}

same! { panic_of:
    a_rotation_too_far: |x| { let mut v = [x]; v.rotate_right(2); v[0] }
    a_removal_beyond_the_end: |x| { vec![x].swap_remove(1) }
    an_insertion_beyond_the_end: |x| { *vec![x].insert_mut(2, x) }
    a_drain_beyond_the_end: |x| { vec![x].drain(..2).sum() }
    a_range_beyond_the_end: |x| { VecDeque::from([x]).range(3..).sum() }
    a_selection_beyond_the_end: |x| { *[x].select_nth_unstable_by(1, f64::total_cmp).1 }
    chunks_of_nothing: |x| { [x].rchunks(0).count() as f64 * x }
    too_many_copies: |x| { [x, x].repeat(usize::MAX)[0] }
}
