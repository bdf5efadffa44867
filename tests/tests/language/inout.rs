//! `&mut` parameters and receivers.

use crate::{A, B};
use differentiable::prelude::*;
use std::mem;
use tests::check;

#[test]
fn two_at_once_with_a_result() {
    #[differentiable]
    fn transfer(from: &mut f64, to: &mut f64, share: f64) -> f64 {
        let amount = *from * share;
        *from -= amount;
        *to += amount * *to;
        amount
    }
    #[differentiable]
    fn trade(x: &[f64]) -> f64 {
        let (mut a, mut b) = (x[0], x[1]);
        let moved = transfer(&mut a, &mut b, x[2]);
        transfer(&mut b, &mut a, moved);
        a * b + moved
    }
    check!(trade, A, B);
}

#[test]
fn an_output_buffer_loses_what_it_held() {
    #[differentiable]
    fn differences(x: &[f64], out: &mut [f64]) {
        for i in 0..out.len() {
            out[i] = x[i + 1] / x[i];
        }
    }
    #[differentiable]
    fn growth(x: &[f64]) -> f64 {
        let mut buffer = [x[0]; 4];
        differences(x, &mut buffer[1..]);
        buffer[0] * buffer[1] + buffer[2] * buffer[3]
    }
    check!(growth, A, B);
}

#[test]
fn a_receiver_that_starts_constant() {
    #[derive(Differentiable)]
    struct Smoother {
        level: f64,
        history: Vec<f64>,
    }
    #[differentiable]
    impl Smoother {
        fn observe(&mut self, sample: f64) -> f64 {
            let surprise = sample - self.level;
            self.history.push(self.level);
            self.level += 0.4 * surprise.tanh();
            surprise
        }
    }
    #[differentiable]
    fn misfit(x: &[f64]) -> f64 {
        let mut smoother = Smoother { level: 0.0, history: Vec::new() };
        let mut sum = 0.0;
        for &sample in x {
            sum += smoother.observe(sample).powi(2);
        }
        sum * smoother.history[2]
    }
    check!(misfit, A, B);
}

#[test]
fn swap_replace_and_take() {
    #[differentiable]
    fn juggle(x: &[f64]) -> f64 {
        let mut hands = (x[0], x[1] * x[2]);
        mem::swap(&mut hands.0, &mut hands.1);
        let thrown = mem::replace(&mut hands.0, x[3].exp());
        let dropped = mem::take(&mut hands.1);
        thrown * hands.0 + dropped.sin() + hands.1
    }
    check!(juggle, A, B);
}
