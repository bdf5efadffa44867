//! Calls between functions, annotated or not.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[differentiable]
mod optics {
    pub fn focus(near: f64, far: f64) -> f64 {
        (power(near) + power(far)).recip()
    }

    fn power(distance: f64) -> f64 {
        1.0 / distance
    }
}

#[test]
fn through_a_module_and_a_rename() {
    use optics::focus as combine;
    #[differentiable]
    fn telescope(x: &[f64]) -> f64 {
        optics::focus(combine(x[0], 2.0), combine(x[2], x[2]))
    }
    check!(telescope, A, B);
}

#[test]
fn recursion_over_halves() {
    #[differentiable]
    fn tournament(x: &[f64]) -> f64 {
        if x.len() == 1 {
            return x[0];
        }
        let (left, right) = x.split_at(x.len() / 2);
        tournament(left).sin() * tournament(right)
    }
    check!(tournament, A, [0.3, 0.8, -1.1]);
}

#[test]
fn plain_helpers_give_indices_conditions_and_constants() {
    fn smallest(x: &[f64]) -> usize {
        (0..x.len()).min_by(|&i, &j| x[i].total_cmp(&x[j])).unwrap()
    }
    fn is_large(x: f64) -> bool {
        x > 1.0
    }
    fn weight(count: usize) -> f64 {
        1.5 + count as f64
    }
    #[differentiable]
    fn pick(x: &[f64]) -> f64 {
        assert!(x[0].is_finite(), "the first is {}", x[0]);
        let at = smallest(x);
        weight(x.len()) * x[at] * if is_large(x[2]) { x[2] } else { x[3] }
    }
    check!(pick, A, B);
}

#[test]
fn wrt_leaves_the_other_parameters_constant() {
    #[differentiable(wrt(amount))]
    fn taxed(amount: f64, rate: f64) -> f64 {
        amount * (1.0 + rate)
    }
    assert_eq!(gradient!(at: 4.0, in: |x: f64| taxed(x * x, 0.25)), 10.0);
}

#[test]
fn without_derivative_makes_a_constant() {
    #[differentiable]
    fn straight_through(x: f64) -> f64 {
        x + without_derivative(x.round() - x)
    }
    assert_eq!(value_with_gradient!(at: 2.75, in: straight_through), (3.0, 1.0));
}

#[test]
fn paths_through_a_trait_or_a_type_without_a_name() {
    #[differentiable]
    trait Measure {
        fn get(&self) -> f64;
        fn grow(&mut self, by: f64) -> f64;
        fn spend(self) -> f64;
    }
    #[derive(Differentiable)]
    struct Side(f64);
    #[differentiable]
    impl Measure for Side {
        fn get(&self) -> f64 {
            self.0 * self.0
        }
        fn grow(&mut self, by: f64) -> f64 {
            self.0 *= by;
            self.0
        }
        fn spend(self) -> f64 {
            self.0.sin()
        }
    }
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let (a, b, c) = <(f64, f64, f64)>::from(<[f64; 3]>::try_from(&x[..3]).unwrap());
        let [d, e] = <[f64; 2]>::from((c, x[3]));
        let mut side = Side(a);
        Measure::grow(&mut side, b) + Measure::get(&side) * Measure::spend(Side(d * e))
    }
    check!(case, A);
}
