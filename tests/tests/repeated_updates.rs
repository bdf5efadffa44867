//! Loops that update one place again and again. Forward mode runs such updates a block at a time.

use differentiable::prelude::*;
use std::cell::RefCell;
use std::ops::{AddAssign, Index, IndexMut, Mul, Sub, SubAssign};

fn wave(len: u16) -> Vec<f64> {
    (0..len).map(|i| 0.8 * f64::from(i).sin()).collect()
}

/// The value is the function's, and the slope that of reverse mode, at lengths around each block's.
macro_rules! check_blocks {
    ($function:path) => {
        for len in [0, 1, 2, 15, 16, 17, 18, 33, 127, 128, 129, 130, 257] {
            let x = wave(len);
            let (value, slope) = value_with_derivative!(at: &x[..], along: x.clone(), in: $function);
            assert_eq!(value.to_bits(), $function(&x).to_bits(), "at length {len}");
            let gradient = gradient!(at: &x[..], in: $function);
            let wanted: f64 = gradient.iter().zip(&x).map(|(d, x)| d * x).sum();
            assert!((slope - wanted).abs() <= 1e-11 * wanted.abs(), "{slope} is not {wanted}");
        }
        tests::check!($function, &wave(20));
    };
}

#[derive(Clone, Copy, Default, Differentiable)]
struct Pair {
    x: f64,
    y: f64,
}

#[differentiable]
impl Sub for Pair {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

#[differentiable]
impl Mul<f64> for Pair {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[differentiable]
impl AddAssign for Pair {
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

/// It does not commute with `+=`, so their order shows.
#[differentiable]
impl SubAssign for Pair {
    fn sub_assign(&mut self, other: Self) {
        *self = *self * 0.9 - other;
    }
}

#[differentiable]
impl Pair {
    fn on_curve(x: f64) -> Self {
        Self { x, y: x * x }
    }
    fn square(self) -> f64 {
        self.x * self.x + self.y * self.y
    }
}

#[test]
fn a_sum_keeps_its_bits() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = -0.0;
        for i in 1..x.len() {
            let (gap, rest) = (x[i] - x[i - 1] * x[i - 1], 1.0 - x[i]);
            sum -= 100.0 * gap * gap + rest / (2.0 + x[i]);
        }
        for x in x {
            // This term reads the sum, and so cannot be set aside.
            sum += x * x * x * sum * 0.001;
        }
        sum + x.iter().map(|x| Pair::on_curve(*x).square() * (x - 1.0).abs()).sum::<f64>()
    }
    check_blocks!(f);
}

#[test]
fn updates_that_hit_one_element_keep_their_order() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let points: Vec<Pair> = x.iter().map(|x| Pair::on_curve(*x)).collect();
        let mut forces = vec![Pair::default(); x.len()];
        for i in 0..x.len().min(3) {
            for j in (0..x.len()).rev() {
                let offset = points[j] - points[i] * 0.5;
                let force = offset * (offset.square() + 0.1).sqrt().recip();
                forces[i] += force;
                forces[j] -= force;
            }
        }
        forces.iter().map(|force| force.square()).sum()
    }
    check_blocks!(f);
}

#[test]
fn fields_wait_beside_others_that_are_read_and_written() {
    #[derive(Differentiable)]
    struct System {
        positions: Vec<f64>,
        loads: Vec<[f64; 2]>,
        gaps: Vec<f64>,
        energy: f64,
    }
    #[differentiable]
    impl System {
        fn interact(&mut self, pivot: usize) {
            for j in 1..self.positions.len() {
                let gap = self.positions[j] - self.positions[pivot];
                let mut load = gap * gap * gap;
                self.gaps[j] = gap;
                self.loads[pivot][0] += load;
                load *= 0.5;
                self.loads[j - 1][0] -= load;
                self.loads[j][1] += 1.0;
                self.energy *= 1.0 + 0.01 * load;
                self.energy += gap.powi(2);
            }
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (loads, gaps) = (vec![[0.0; 2]; x.len()], vec![0.0; x.len()]);
        let mut system = System { positions: x.to_vec(), loads, gaps, energy: 1.0 };
        system.interact(x.len() / 2);
        let parts = system.loads.iter().zip(&system.gaps);
        system.energy + parts.map(|(load, gap)| load[0] * (load[1] + gap)).sum::<f64>()
    }
    check_blocks!(f);
}

#[test]
fn a_term_may_borrow_from_its_iteration_or_update_another_sum() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut borrowing, mut inner, mut outer) = (0.0, 0.0, 0.0);
        for x in x {
            let power = x * x * x * x * x * x;
            let term = &power;
            borrowing += term;
        }
        for x in x {
            outer += {
                inner += x * x * x;
                x * x * x * x
            };
        }
        borrowing + inner * outer
    }
    check_blocks!(f);
}

#[test]
fn an_addition_of_the_users_sees_the_whole_sum() {
    #[derive(Clone, Copy, Differentiable)]
    struct Halving {
        term: f64,
    }
    #[differentiable]
    impl AddAssign<Halving> for f64 {
        fn add_assign(&mut self, Halving { term }: Halving) {
            *self = 0.5 * *self + term;
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum: f64 = 0.0;
        for x in x {
            sum += Halving { term: x * x * x * x * x };
        }
        sum
    }
    let found = value_with_derivative!(at: &[1.0; 3][..], along: vec![1.0; 3], in: f);
    assert_eq!(found, (1.75, 8.75));
}

thread_local!(static EVENTS: RefCell<String> = RefCell::default());

fn note(event: char) {
    EVENTS.with_borrow_mut(|events| events.push(event));
}

#[test]
fn operators_with_effects_keep_their_order() {
    #[derive(Clone, Copy, Differentiable)]
    struct Loud(f64);
    #[differentiable]
    impl AddAssign for Loud {
        fn add_assign(&mut self, other: Self) {
            note('+');
            self.0 += other.0;
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = Loud(0.0);
        for x in x.iter().inspect(|_| note('x')) {
            sum += Loud(x * x * x * x * x);
        }
        sum.0
    }
    assert_eq!(value_with_derivative!(at: &[1.0; 3][..], along: vec![1.0; 3], in: f), (3.0, 15.0));
    assert_eq!(EVENTS.take(), "x+x+x+");
}

/// `Index` is trusted to have no effects, so one that has shows when an update runs.
#[test]
fn only_forward_mode_puts_arithmetic_off() {
    #[derive(Differentiable)]
    struct Watched(Pair);
    #[differentiable]
    impl Index<usize> for Watched {
        type Output = Pair;
        fn index(&self, _: usize) -> &Pair {
            &self.0
        }
    }
    #[differentiable]
    impl IndexMut<usize> for Watched {
        fn index_mut(&mut self, _: usize) -> &mut Pair {
            note('+');
            &mut self.0
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = Watched(Pair::default());
        for _ in (0..x.len()).inspect(|_| note('x')) {
            sum[0] += Pair::on_curve(x[0]) * Pair::on_curve(x[1]).square();
        }
        sum.0.x
    }
    assert_eq!(value_with_derivative!(at: &[1.0; 3][..], along: vec![1.0; 3], in: f), (6.0, 24.0));
    assert_eq!(EVENTS.take(), "xxx+++");
    assert_eq!(gradient!(at: &[1.0; 3][..], in: f), [6.0, 18.0, 0.0]);
    assert_eq!(EVENTS.take(), "x+x+x+");
}
