//! The user's impls that std's rules run: a derivative is right, or it panics and says why.

#![allow(clippy::for_kv_map, clippy::iter_cloned_collect, clippy::iter_overeager_cloned)]

use differentiable::prelude::*;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::panic::{UnwindSafe, catch_unwind};
use std::rc::Rc;
use tests::check;

#[track_caller]
fn assert_panics<R>(wording: &str, run: impl FnOnce() -> R + UnwindSafe) {
    let payload = catch_unwind(run).err().expect("it must panic");
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let message = text.or(payload.downcast_ref::<&str>().copied()).unwrap();
    assert!(message.contains(wording), "{message}");
}

/// Its clone forgets the force if `resets`, and is a copy otherwise.
#[derive(Differentiable)]
struct Body {
    mass: f64,
    force: f64,
    #[no_derivative]
    resets: bool,
}

impl Clone for Body {
    fn clone(&self) -> Self {
        Self { force: if self.resets { 0.0 } else { self.force }, ..*self }
    }
}

const WAYS: usize = 17;

#[differentiable(wrt(x))]
fn cloned_force(x: &[f64], way: usize, resets: bool) -> f64 {
    let body = Body { mass: x[0], force: x[1] - 2.0, resets };
    let mut slots = vec![Body { mass: 3.0, force: 3.0, resets: false }];
    match way {
        0 => slots[0] = body.clone(),
        1 => slots[0].clone_from(&body),
        2 => slots[0] = body.to_owned(),
        3 => slots = [body].to_vec(),
        4 => slots = vec![body; 2],
        5 => slots = [body].iter().cloned().collect(),
        6 => slots[0] = Some(&body).cloned().unwrap(),
        7 => slots.clone_from_slice(&[body]),
        8 => slots = Vec::from(&[body][..]),
        9 => slots = [[body]].concat(),
        10 => slots = std::iter::repeat_n(body, 2).collect(),
        11 => slots = vec![body].clone(),
        12 => {
            slots.clear();
            slots.extend_from_slice(&[body]);
        }
        13 => {
            slots.clear();
            slots.resize(2, body);
        }
        14 => {
            slots.push(Body { mass: 3.0, force: 3.0, resets: false });
            slots.fill(body);
        }
        15 => {
            let mut shared = Rc::new(body);
            let other = shared.clone();
            slots[0].force = Rc::make_mut(&mut shared).force * other.mass;
        }
        _ => slots[0].force = (Some(Box::new(body)), 1).clone().0.unwrap().force,
    }
    slots[0].force * x[0]
}

#[test]
fn a_clone_that_copies_is_differentiated() {
    for way in 0..WAYS {
        for force in [2.0, 2.5] {
            check_gradient!(at: &[0.7, force][..], in: |x| cloned_force(x, way, false));
        }
    }
}

/// At 2 the force is 0 already, so that the clone has the same bits.
#[test]
fn a_clone_that_resets_a_float_panics() {
    for way in 0..WAYS {
        for force in [2.0, 2.5] {
            assert_panics(
                "which is no copy",
                || gradient!(at: &[0.7, force][..], in: |x| cloned_force(x, way, true)),
            );
        }
    }
}

#[derive(Differentiable)]
enum Log {
    Full(Vec<f64>),
    Last(f64),
}

impl Clone for Log {
    fn clone(&self) -> Self {
        match self {
            Self::Full(all) => Self::Full([&all[..], &all[..]].concat()),
            Self::Last(last) => Self::Full(vec![*last]),
        }
    }
}

#[test]
fn a_clone_that_changes_a_length_or_a_variant_panics() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let log = if x > 0.0 { Log::Full(vec![x]) } else { Log::Last(x) };
        match log.clone() {
            Log::Full(all) => all[all.len() - 1],
            Log::Last(last) => last,
        }
    }
    assert_panics("which is no copy", || gradient!(at: 0.5, in: f));
    assert_panics("which is no copy", || derivative!(at: -0.5, in: f));
}

#[test]
fn code_that_runs_again_needs_a_copy() {
    #[differentiable]
    fn read(body: Body) -> f64 {
        checkpoint!(body.mass * body.force)
    }
    #[differentiable]
    fn changed(mut body: Body) -> f64 {
        checkpoint!(for _ in 0..3 {
            body.force *= body.mass;
        });
        body.force
    }
    let body = || Body { mass: 2.0, force: 3.0, resets: true };
    assert_panics("which is no copy", || gradient!(at: body(), in: read));
    assert_panics("which is no copy", || gradient!(at: body(), in: changed));
    assert_panics("which is no copy", || jacobian!(at: body(), in: read));
}

#[test]
fn only_an_iterator_over_references_to_structs_cycles() {
    #[differentiable]
    fn owning(x: f64) -> f64 {
        let bodies = vec![Body { mass: x, force: x, resets: true }];
        bodies.into_iter().cycle().nth(1).unwrap().force
    }
    #[differentiable]
    fn borrowing(x: &[f64]) -> f64 {
        let bodies = [Body { mass: x[0], force: x[0], resets: false }];
        bodies.iter().cycle().cloned().nth(1).unwrap().force
    }
    assert_panics("iterate over references", || gradient!(at: 0.5, in: owning));
    check!(borrowing, [0.5]);
}

#[test]
fn a_vector_repeats_what_is_not_differentiable_as_a_whole() {
    #[derive(Clone)]
    struct Label;
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (pairs, lines) = (vec![(x[0], Label); 2], vec![|y: f64| y * x[1]; 2]);
        lines[1](pairs[0].0)
    }
    #[differentiable]
    fn unchecked(x: f64) -> f64 {
        let pairs = vec![(Body { mass: x, force: x, resets: true }, Label); 2];
        pairs[0].0.force
    }
    check!(f, [0.5, 0.7]);
    assert_panics("for each of its parts", || gradient!(at: 0.5, in: unchecked));
}

#[test]
fn a_clone_that_resets_a_float_to_the_number_that_it_is_panics() {
    #[derive(Differentiable)]
    struct Spring(f64, f64);
    impl Clone for Spring {
        fn clone(&self) -> Self {
            Self(self.0, 2.5)
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        Spring(x, x).clone().1
    }
    assert_panics("which is no copy", || gradient!(at: 2.5, in: f));
}

#[test]
fn a_clone_of_each_field_is_called_as_often_as_in_the_function() {
    thread_local!(static CLONES: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    #[derive(Differentiable)]
    struct Counted {
        level: f64,
    }
    impl Clone for Counted {
        fn clone(&self) -> Self {
            CLONES.set(CLONES.get() + 1);
            Self { level: self.level }
        }
    }
    #[derive(Debug, Clone)]
    // The two lists need not be one.
    #[derive(Differentiable)]
    struct Derived(f64);
    #[differentiable]
    fn f(x: f64) -> f64 {
        Counted { level: x }.clone().level * vec![Derived(x)].into_iter().cycle().nth(1).unwrap().0
    }
    assert_eq!((gradient!(at: 1.0, in: f), CLONES.get()), (2.0, 1));
}

#[test]
fn copied_calls_no_clone() {
    #[derive(Differentiable, Copy)]
    struct Mass(f64);
    #[allow(clippy::non_canonical_clone_impl)]
    impl Clone for Mass {
        fn clone(&self) -> Self {
            Self(0.0)
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let masses = [Mass(x[0])];
        masses.iter().peekable().copied().next().unwrap().0 * x[0]
    }
    check!(f, [0.5]);
}

#[test]
fn a_key_closure_that_writes_panics() {
    fn rounded(x: &mut f64) -> i64 {
        *x = x.round();
        *x as i64
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut all = vec![x, 3.0 * x];
        all.dedup_by_key(rounded);
        all[0]
    }
    assert_panics("changes an element", || gradient!(at: 0.7, in: f));
}

/// Its hash covers only the first half.
#[derive(PartialEq, Eq)]
struct Key(u8, u8);

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[test]
fn keys_that_hash_alike_panic() {
    fn constants() -> HashMap<Key, f64> {
        HashMap::from([(Key(0, 0), 1.0), (Key(0, 1), 2.0)])
    }
    #[differentiable]
    fn overwritten(x: f64) -> f64 {
        let mut map = constants();
        map.insert(Key(0, 0), x);
        map[&Key(0, 1)]
    }
    #[differentiable]
    fn scaled(x: f64) -> f64 {
        let mut map = constants();
        for (_, value) in &mut map {
            *value *= x;
        }
        map[&Key(0, 1)]
    }
    assert_panics("hash alike", || gradient!(at: 0.7, in: overwritten));
    assert_panics("hash alike", || gradient!(at: 0.7, in: scaled));
}

#[test]
fn a_derive_in_a_comment_does_not_count() {
    /* #[derive(Clone)] */
    #[derive(Differentiable)]
    struct Swapping(f64, f64);
    impl Clone for Swapping {
        fn clone(&self) -> Self {
            Self(self.1, self.0)
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let pairs = vec![Swapping(x, 1.0)];
        pairs.clone()[0].0
    }
    assert_panics("no copy", || gradient!(at: 1.0, in: f));
}

#[test]
fn clone_from_may_not_skip_a_float_that_is_equal() {
    #[derive(Differentiable)]
    struct Pair(f64, f64);
    impl Clone for Pair {
        fn clone(&self) -> Self {
            Self(self.0, self.1)
        }
        fn clone_from(&mut self, source: &Self) {
            self.0 = source.0;
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut pair = Pair(0.0, 0.7);
        pair.clone_from(&Pair(1.0, x));
        pair.1
    }
    assert_panics("no copy", || gradient!(at: 0.7, in: f));
}

#[test]
fn the_clone_of_a_key_must_hash_as_the_key_does() {
    #[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
    struct Identity(Box<u8>);
    impl std::hash::Hash for Identity {
        fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
            std::ptr::hash(&*self.0, state);
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut map = std::collections::BTreeMap::new();
        map.insert(Identity(Box::new(1)), x);
        map.clone().values().sum()
    }
    assert_panics("hash differently", || gradient!(at: 0.7, in: f));
}
