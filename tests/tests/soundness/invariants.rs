//! What seems to stay the same in a loop, or to move by one, and does not.

use crate::POINT;
use differentiable::prelude::*;
use std::cell::Cell;
use std::ops::{Add, Deref, DerefMut, Index, IndexMut, Mul};
use tests::check;

#[test]
fn an_index_may_come_from_a_users_operator() {
    #[derive(Clone, Copy)]
    struct Wrap(usize);
    impl Add<usize> for Wrap {
        type Output = usize;
        fn add(self, i: usize) -> usize {
            (self.0 + 2 * i) % 6
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (wrap, mut total) = (Wrap(5), 0.0);
        for i in 0..x.len() {
            let at = wrap + i;
            total += x[wrap + i] * x[i].cos() + x[at] * x[wrap + i + 0];
        }
        total
    }
    check!(f, POINT);
}

#[test]
fn a_constant_may_read_a_cell() {
    struct Phases([f64; 3], Cell<usize>);
    impl Deref for Phases {
        type Target = f64;
        fn deref(&self) -> &f64 {
            &self.0[self.1.get()]
        }
    }
    impl Index<usize> for Phases {
        type Output = f64;
        fn index(&self, i: usize) -> &f64 {
            &self.0[(self.1.get() + i) % 3]
        }
    }
    impl Mul<f64> for &Phases {
        type Output = f64;
        fn mul(self, by: f64) -> f64 {
            **self * by
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (phases, mut total) = (Phases([1.0, 2.0, 7.0], Cell::new(0)), 0.0);
        let lent = &phases;
        for i in 0..3 {
            total += x[i] * *phases + x[i + 1] * phases[1] + x[i + 2] * (lent * 0.5);
            phases.1.set((i + 1) % 3);
        }
        total
    }
    check!(f, POINT);
}

#[test]
fn a_field_may_be_reached_by_two_names() {
    struct Inner {
        k: f64,
    }
    struct Outer {
        inner: Inner,
    }
    impl Deref for Outer {
        type Target = Inner;
        fn deref(&self) -> &Inner {
            &self.inner
        }
    }
    impl DerefMut for Outer {
        fn deref_mut(&mut self) -> &mut Inner {
            &mut self.inner
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut a, mut b) = (Outer { inner: Inner { k: 1.0 } }, Outer { inner: Inner { k: 2.0 } });
        let mut total = 0.0;
        for v in x {
            a.inner.k += 1.0;
            b.k *= 1.5;
            total += v * a.k + v * b.inner.k;
        }
        total
    }
    check!(f, POINT);
}

#[test]
fn a_method_may_change_a_constant_wherever_it_is_called() {
    struct Clock(f64);
    impl Clock {
        fn is_some(&mut self) -> bool {
            self.0 += 0.5;
            true
        }
    }
    let mut captured = Clock(0.0);
    let slope = gradient!(at: 2.0, in: |a: f64| {
        let (mut own, mut total) = (Clock(1.0), 0.0);
        for i in 0..3 {
            total += match i {
                _ if own.is_some() && captured.is_some() => a * own.0 + a * captured.0,
                _ => 0.0,
            };
        }
        total
    });
    assert_eq!(slope, 9.0);
}

#[test]
fn a_row_may_be_replaced_by_another_way() {
    #[derive(Differentiable)]
    struct Table(Vec<Vec<f64>>);
    #[differentiable]
    impl Index<usize> for Table {
        type Output = Vec<f64>;
        fn index(&self, i: usize) -> &Vec<f64> {
            &self.0[i]
        }
    }
    #[differentiable]
    impl IndexMut<usize> for Table {
        fn index_mut(&mut self, i: usize) -> &mut Vec<f64> {
            &mut self.0[i]
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut table, mut rows) = (Table(vec![x.to_vec()]), vec![x.to_vec(), x.to_vec()]);
        let mut total = 0.0;
        for i in 0..4 {
            total += table.0[0][1] * x[5] + rows[1][0] * x[4];
            table[0] = [x[i], x[i] * x[i + 1]].to_vec();
            rows[1..][0] = [x[i].sin()].to_vec();
        }
        total
    }
    check!(f, POINT);
}

#[test]
fn a_macro_may_declare_a_name_anew() {
    macro_rules! mirror {
        ($index:ident, $count:expr) => {
            let $index = $count - 1 - $index;
        };
    }
    macro_rules! load {
        ($name:ident = $value:expr) => {
            let $name = $value;
        };
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (weights, weight, mut sum) = ([2.0, 3.0], 1.0, 0.0);
        for i in 0..2 {
            load!(weight = weights[i]);
            mirror!(i, 4);
            sum += weight * x[i];
        }
        sum * weight
    }
    assert_eq!(gradient!(at: &[1.0; 4][..], in: f), [0.0, 0.0, 3.0, 2.0]);
}

#[test]
fn a_temporary_borrows_a_reference_again() {
    #[derive(Differentiable)]
    struct Out<'a>(&'a mut Vec<f64>);

    #[differentiable]
    impl Out<'_> {
        fn emit(self, value: f64) {
            self.0.push(value);
        }
    }
    fn tick(clock: &mut (&mut f64,)) {
        *clock.0 += 1.0;
    }
    #[differentiable(wrt(values))]
    fn grown(values: &mut Vec<f64>, time: &mut f64) -> f64 {
        for i in 0..5 {
            let next = values[i] * *time;
            Out(values).emit(next);
            tick(&mut (&mut *time,));
        }
        values[5]
    }
    assert_eq!(gradient!(at: 1.0, in: |x| grown(&mut vec![x], &mut 1.0)), 120.0);
}

#[test]
fn a_part_of_a_closures_parameter_is_a_mutable_reference() {
    #[differentiable]
    fn double(values: &mut [f64]) {
        values[0] *= 2.0;
    }
    #[differentiable]
    fn with(values: &mut [f64], work: impl Fn((usize, &mut [f64])) -> f64) -> f64 {
        work((3, values))
    }
    #[differentiable]
    fn total(x: &[f64]) -> f64 {
        with(&mut [1.0], |given| {
            let mut sum = 0.0;
            for i in 0..given.0 {
                sum += given.1[0] * x[i];
                double(given.1);
            }
            sum
        })
    }
    assert_eq!(gradient!(at: &[1.0; 3][..], in: total), [1.0, 2.0, 4.0]);
}
