//! Derived enums, `Option` and `Result`.

use crate::{A, B};
use differentiable::prelude::*;
use tests::check;

#[derive(Clone, Differentiable)]
enum Damper {
    Free,
    Viscous(f64),
    Friction { grip: f64, load: f64 },
}

#[differentiable]
impl Damper {
    fn force(&self, speed: f64) -> f64 {
        match self {
            Self::Free => 0.0,
            Self::Viscous(rate) => rate * speed,
            Self::Friction { grip, load } => grip * load,
        }
    }
}

#[test]
fn the_variant_changes_in_a_loop() {
    #[differentiable]
    fn brake(x: &[f64]) -> f64 {
        let (mut damper, mut speed) = (Damper::Free, x[0]);
        for &input in x {
            speed -= damper.force(speed);
            damper = match damper {
                Damper::Free => Damper::Viscous(input),
                Damper::Viscous(rate) => Damper::Friction { grip: rate, load: input * speed },
                Damper::Friction { .. } => Damper::Free,
            };
        }
        speed
    }
    check!(brake, A, B);
}

#[test]
fn a_payload_is_changed_in_place() {
    #[differentiable]
    fn wear(x: &[f64]) -> f64 {
        let mut damper = Damper::Friction { grip: x[0], load: x[1] };
        if let Damper::Friction { grip, load } = &mut damper {
            *grip *= *load + x[2];
        }
        damper.force(1.0)
    }
    check!(wear, A, B);
}

#[test]
fn the_gradient_has_the_variant_of_the_value() {
    let damper = Damper::Friction { grip: 0.5, load: 8.0 };
    assert_eq!(
        gradient!(at: &damper, 3.0, in: Damper::force),
        (DamperTangentVector::Friction { grip: 8.0, load: 0.5 }, 0.0)
    );
}

#[test]
fn an_option_carries_the_previous_element() {
    #[differentiable]
    fn variation(x: &[f64]) -> f64 {
        let mut previous: Option<f64> = None;
        let mut sum = 0.0;
        for &value in x {
            sum += previous.map_or(0.0, |last| (value - last).powi(2));
            previous = Some(value);
        }
        sum
    }
    check!(variation, A, B);
}

#[test]
fn question_mark() {
    #[differentiable]
    fn decibels(power: f64) -> Result<f64, &'static str> {
        if power > 0.0 { Ok(10.0 * power.log10()) } else { Err("no signal") }
    }
    #[differentiable]
    fn gain(input: f64, output: f64) -> Result<f64, &'static str> {
        Ok(decibels(output)? - decibels(input)?)
    }
    #[differentiable]
    fn reading(x: &[f64]) -> f64 {
        gain(x[0], x[2]).unwrap_or(x[1] * x[3])
    }
    check!(reading, A, B);
}
