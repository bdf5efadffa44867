//! Guards, errors and function names that lowering writes in another form.

use differentiable::prelude::*;
use std::{cell::Cell, rc::Rc};
use tests::check;

#[test]
fn a_guard_with_an_effect_writes_to_a_place_behind_a_call() {
    #[differentiable]

    fn f(x: &[f64]) -> f64 {
        let (mut values, mut scale) = (x.to_vec(), x[0]);
        match *values.last_mut().unwrap() {
            ref mut last
                if {
                    scale *= x[1];
                    scale > 0.0
                } =>
            {
                *last *= scale
            }
            _ => {}
        }
        values[1] + scale
    }
    check!(f, [0.7, 1.3], [-0.7, 1.3]);
}

#[test]
fn ok_or_makes_its_error_in_any_case() {
    #[derive(Debug)]
    struct Report(#[expect(dead_code)] f64);
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut made, given) = (1.0, (x[0] > 0.0).then_some(x[0]));
        let result = given.ok_or(Report({
            made += 1.0;
            x[1]
        }));
        result.unwrap() * made
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn a_loop_takes_alternatives() {
    #[derive(Differentiable)]
    enum Side {
        Left(f64),
        Right(f64),
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut product = 1.0;
        for Side::Left(a) | Side::Right(a) in [Side::Left(x[0]), Side::Right(x[1])] {
            product *= a;
        }
        product
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn all_calls_of_a_variable_have_one_type() {
    struct Plain;
    impl Plain {
        fn same<T>(value: T) -> T {
            value
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let same = Plain::same;
        let first: f32 = same(0.5);
        x * same(0.1) as f64 + first as f64
    }
    assert_eq!(gradient!(at: 1.0, in: f), f64::from(0.1_f32));
}

#[test]
fn a_nested_operator_captures_through_a_macro() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        macro_rules! outer {
            () => {
                x * x
            };
        }
        gradient!(at: 1.0, in: |y: f64| y * outer!())
    }
    assert_eq!(value_with_gradient!(at: 3.0, in: f), (9.0, 6.0));
}

#[test]
#[should_panic(expected = "a `#[no_derivative]` field may lead to the same one")]
fn a_constant_field_shares_a_cell() {
    #[derive(Differentiable)]
    struct Pair {
        level: Rc<Cell<f64>>,
        #[no_derivative]
        alias: Rc<Cell<f64>>,
    }
    #[differentiable]
    fn f(pair: &Pair) -> f64 {
        pair.alias.set(2.0);
        pair.level.get()
    }
    let level = Rc::new(Cell::new(1.0));
    gradient!(at: &Pair { alias: level.clone(), level }, in: f);
}

#[test]
fn a_receiver_starts_with_a_struct_literal() {
    #[derive(Differentiable)]
    struct Reading {
        value: Option<f64>,
    }
    #[derive(Debug)]
    struct Missing(#[expect(dead_code)] f64);
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Reading { value: Some(x[0] * x[1]) }.value.ok_or(Missing(x[0])).unwrap()
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn a_closure_keeps_the_referent_that_it_captured() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut weights: &[f64] = &[1.0, 2.0];
        let term = |i: usize| weights[i] * x[i];
        weights = &[5.0, 7.0];
        let mut sum = term(0) + term(1);
        for term in (0..2).map(|i| weights[i] * x[i]) {
            sum += term * term;
            weights = &weights[1..];
        }
        sum
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn a_chain_uses_the_variables_that_a_macro_declares() {
    macro_rules! declare {
        ($($name:ident = $value:expr),*) => { $(#[allow(unused_mut)] let mut $name = $value;)* };
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        declare!(row = 1_usize, scale = 1.0_f64);
        let mut sum: f64 = (0..2).flat_map(|row| 0..=row).map(|j: usize| x[j] * x[row]).sum();
        for term in x.iter().map(move |x| x * scale) {
            sum += term;
            scale += 1.0;
        }
        sum * scale
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn the_types_in_a_path_pick_the_impl() {
    #[derive(Clone, Copy, Differentiable)]
    struct Length(f64);
    #[differentiable]
    impl std::ops::Mul<f32> for Length {
        type Output = f64;
        fn mul(self, scale: f32) -> f64 {
            self.0 * 2.0 * scale as f64
        }
    }
    #[differentiable]
    impl std::ops::Mul<f64> for Length {
        type Output = f64;
        fn mul(self, scale: f64) -> f64 {
            self.0 * scale
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let shared = Rc::new(Cell::new(x[0]));
        let own = <Cell<f64> as Clone>::clone(&shared);
        own.set(x[1]);
        <Length as std::ops::Mul<f32>>::mul(Length(shared.get() * own.get()), 0.1)
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn a_closure_that_is_not_called_drops_what_it_took() {
    #[expect(dead_code)]
    struct Missing(Rc<()>, f64);
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (owner, last) = (Rc::new(()), x[1]);
        let handle = owner.clone();
        let first = x.first().copied().ok_or_else(|| Missing(handle, last));
        first.unwrap_or(0.0) * Rc::strong_count(&owner) as f64
    }
    check!(f, [0.7, 1.3]);
}
