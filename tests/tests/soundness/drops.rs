//! A derivative drops what its function does, at the same points.

use differentiable::prelude::*;
use std::cell::RefCell;
use std::ops::Index;
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local!(static EVENTS: RefCell<String> = RefCell::default());

fn note(event: char) -> f64 {
    EVENTS.with_borrow_mut(|events| events.push(event));
    2.0
}

#[derive(Differentiable)]
struct Guard(f64);

impl Drop for Guard {
    fn drop(&mut self) {
        note('d');
    }
}

#[differentiable]
impl Guard {
    fn get(&self) -> f64 {
        self.0
    }
}

#[differentiable]
impl Index<usize> for Guard {
    type Output = f64;
    fn index(&self, _: usize) -> &f64 {
        note('i');
        &self.0
    }
}

macro_rules! same_events {
    ($($name:ident: |$x:ident| $body:block)*) => {$(
        #[test]
        fn $name() {
            #[differentiable]
            fn f($x: f64) -> f64 $body
            f(0.5);
            let events = EVENTS.take();
            assert!(!events.is_empty());
            gradient!(at: 0.5, in: f);
            assert_eq!(EVENTS.take(), events);
            derivative!(at: 0.5, in: f);
            assert_eq!(EVENTS.take(), events);
        }
    )*};
}

struct Countdown(usize);

impl Iterator for Countdown {
    type Item = usize;
    fn next(&mut self) -> Option<usize> {
        note('n');
        self.0 = self.0.checked_sub(1)?;
        Some(self.0)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0, Some(self.0))
    }
}

struct Named(char);

impl Drop for Named {
    fn drop(&mut self) {
        note(self.0);
    }
}

same_events! {
    what_a_closure_ignores_of_an_item_ends_with_the_closure: |x| {
        [x, x].iter().zip([Named('p'), Named('q')]).map(|(a, _)| a * a).map(|a| a * note('m')).sum()
    }
    the_rest_of_a_tuple_ends_with_its_statement: |x| {
        let a = (Named('p'), x * x).1;
        a * note('a')
    }
    a_temporary_in_a_vector_or_beside_a_closure_ends_with_its_statement: |x| {
        let a = vec![Guard(x).get(), x];
        note('a');
        let b = Some(Guard(x).get()).map_or(x, |b| b * x);
        a[0] * b * note('b')
    }
    a_zip_asks_its_second_side_for_one_more: |x| {
        let sum: f64 = [x, x, x].iter().map(|a| a * x).zip(Countdown(1)).map(|(a, _)| a).sum();
        sum
    }
    a_temporary_of_what_is_matched_outlasts_the_match: |x| {
        let a = match Guard(2.0).get() as usize {
            2 => x * x,
            _ => x,
        } * note('a');
        a * note('b')
    }
    what_a_let_ignores_ends_before_its_temporaries: |x| {
        let (_, a) = (Named('p'), Guard(x).get());
        a * note('a')
    }
    a_zip_drops_its_first_side_first: |x| {
        let mut sum = 0.0;
        for (_, _) in [Named('a'), Named('b')].into_iter().zip([Named('p'), Named('q')]) {
            sum += x;
            if sum > 0.0 {
                break;
            }
        }
        sum
    }
    an_element_is_found_before_the_arguments_run: |x| {
        let guard = Guard(x);
        guard[0].max(x * note('a'))
    }
    a_constant_temporary_lasts_to_the_end_of_its_statement: |x| {
        let a = x * Guard(3.0).get() * note('a');
        let b = x.mul_add(x, Guard(1.0).get()) * note('b');
        [a, b][Guard(1.0).get() as usize] * note('c')
    }
    an_active_temporary_lasts_no_longer: |x| {
        let a = Guard(x).get();
        note('a');
        let (_, b) = (Guard(a), x);
        if Guard(b).get() * x > 0.0 {
            note('b');
        }
        a * b
    }
    a_temporary_of_a_loops_source_lasts_through_it: |x| {
        let mut product = x;
        for _ in 0..Guard(2.0).get() as usize {
            product *= note('a');
        }
        product * note('b')
    }
    each_index_runs_once: |x| {
        let guard = Guard(x);
        let square = guard[0] * guard[0];
        match guard[1] {
            a if a > 0.0 => a * square,
            _ => square,
        }
    }
}

#[test]
fn a_panic_leaves_the_updates_before_it() {
    #[differentiable]
    fn add_powers(sum: &mut [f64], x: &[f64]) {
        for j in 0..=x.len() {
            sum[0] += x[j] * x[j] * x[j] * x[j] * x[j];
        }
    }
    let (x, mut sum) = ([1.0; 7], [0.0]);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        derivative!(at: &mut sum[..], &x[..], along: vec![0.0], vec![1.0; 7], in: |sum: &mut [f64], x: &[f64]| {
            add_powers(sum, x);
            sum[0]
        })
    }));
    assert_eq!((outcome.is_err(), sum), (true, [7.0]));
}
