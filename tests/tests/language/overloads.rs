//! Operators and indexing that the user implements.

use crate::{A, B};
use differentiable::prelude::*;
use std::cell::Cell;
use std::ops::{Index, IndexMut, Mul, Neg, SubAssign};
use tests::check;

#[derive(Clone, Copy, Differentiable)]
struct Phasor {
    re: f64,
    im: f64,
}

#[differentiable]
impl Mul for Phasor {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self {
            re: self.re * other.re - self.im * other.im,
            im: self.re * other.im + self.im * other.re,
        }
    }
}

#[differentiable]
impl Mul<&Phasor> for f64 {
    type Output = Phasor;
    fn mul(self, phasor: &Phasor) -> Phasor {
        Phasor { re: self * phasor.re, im: self * phasor.im }
    }
}

#[differentiable]
impl Neg for Phasor {
    type Output = Self;
    fn neg(self) -> Self {
        Self { re: -self.re, im: -self.im }
    }
}

#[differentiable]
impl SubAssign for Phasor {
    fn sub_assign(&mut self, other: Self) {
        self.re -= other.re;
        self.im -= other.im;
    }
}

#[test]
fn arithmetic() {
    #[differentiable]
    fn orbit(x: &[f64]) -> f64 {
        let mut z = Phasor { re: x[0], im: x[1] };
        for _ in 0..2 {
            z -= -(x[2] * &z) * Phasor { re: 0.5, im: x[3] };
        }
        z.re * z.im
    }
    check!(orbit, A, B);
}

thread_local! {
    static LOOKUPS: Cell<usize> = const { Cell::new(0) };
}

fn count_lookup() {
    LOOKUPS.set(LOOKUPS.get() + 1);
}

#[derive(Differentiable)]
struct Ring(Vec<f64>);

#[differentiable]
impl Index<usize> for Ring {
    type Output = f64;
    fn index(&self, at: usize) -> &f64 {
        count_lookup();
        &self.0[at % self.0.len()]
    }
}

#[differentiable]
impl IndexMut<usize> for Ring {
    fn index_mut(&mut self, at: usize) -> &mut f64 {
        count_lookup();
        let length = self.0.len();
        &mut self.0[at % length]
    }
}

#[differentiable]
fn circulate(x: &[f64]) -> f64 {
    let mut ring = Ring(x.to_vec());
    for i in 0..5 {
        ring[i + 1] += ring[i] * ring[2].cos();
    }
    let mut sum = 0.0;
    for i in 0..6 {
        sum += ring[i] * ring[1];
    }
    sum
}

#[test]
fn indexing() {
    check!(circulate, A, B);
}

#[derive(Clone, Copy, Default, Differentiable)]
struct Square([f64; 4]);

#[differentiable]
impl Index<usize> for Square {
    type Output = [f64];
    fn index(&self, row: usize) -> &[f64] {
        &self.0[2 * row..2 * row + 2]
    }
}

#[differentiable]
impl IndexMut<usize> for Square {
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.0[2 * row..2 * row + 2]
    }
}

#[test]
fn an_assignment_through_an_index_reaches_floats_held_by_value() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut square = Square([x[0], x[1], x[2], 1.0]);
        square[0][1] = x[2] * square[0][0];
        let mut nested = (x[0], [Square::default(), square]);
        for i in 0..2 {
            nested.1[i][1][i] += x[i] * nested.1[1][0][1];
            nested.1[1][0][0] *= x[1];
        }
        let mut array = [x[0], x[1], x[2]];
        array[1..][0] = x[0] * x[1];
        let [first, second] = nested.1;
        first.0[2] * second.0[0] + second.0[1] * second.0[3] + array[1] * array[2] * nested.0
    }
    check!(f, A, B);
}

#[test]
fn an_assignment_through_an_index_reaches_a_vector_of_constants() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut ring = Ring(vec![1.0; 2]);
        ring[0] = x[0] * x[1];
        ring[3] *= x[2];
        ring[0] * ring[1]
    }
    check!(f, A, B);
}

#[test]
fn an_index_impl_runs_as_often_as_in_the_plain_call() {
    circulate(&A);
    let plain = LOOKUPS.take();
    assert_eq!(plain, 5 * 3 + 6 * 2);

    gradient!(at: &A[..], in: circulate);
    assert_eq!(LOOKUPS.take(), plain, "reverse mode");
    derivative!(at: &A[..], along: B.to_vec(), in: circulate);
    assert_eq!(LOOKUPS.take(), plain, "forward mode");
}

#[test]
fn assigning_operators_on_a_struct_of_vectors() {
    #[derive(Differentiable)]
    struct Histogram {
        bins: Vec<f64>,
    }
    #[differentiable]
    impl std::ops::AddAssign<&Histogram> for Histogram {
        fn add_assign(&mut self, other: &Histogram) {
            for (bin, more) in self.bins.iter_mut().zip(&other.bins) {
                *bin += more;
            }
        }
    }
    #[differentiable]
    impl std::ops::MulAssign<f64> for Histogram {
        fn mul_assign(&mut self, factor: f64) {
            for bin in &mut self.bins {
                *bin *= factor;
            }
        }
    }
    /// x³ + 2x² + x
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut total = Histogram { bins: vec![x, 1.0] };
        total += &Histogram { bins: vec![x * x, x] };
        total *= x;
        total.bins[0] + total.bins[1]
    }
    assert_eq!(gradient!(at: 2.0, in: f), 21.0);
    assert_eq!(derivative!(at: 2.0, along: 1.0, in: f), 21.0);
}

#[test]
fn an_operator_hands_its_unique_reference_on() {
    #[derive(Differentiable)]
    struct Journal(Vec<f64>);

    #[differentiable]
    impl<'a> std::ops::Shl<f64> for &'a mut Journal {
        type Output = &'a mut Journal;
        fn shl(self, entry: f64) -> &'a mut Journal {
            self.0.push(entry.powi(2));
            self
        }
    }

    #[differentiable]
    fn f(x: f64, y: f64) -> f64 {
        let mut journal = Journal(Vec::new());
        let _ = &mut journal << x << 2.0 << y;
        journal.0.iter().product()
    }
    assert_eq!(gradient!(at: 1.0, 3.0, in: f), (72.0, 24.0));
}
