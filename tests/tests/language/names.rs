//! Functions that share a name, and modules whose private functions are differentiated on demand.

use super::A;
use differentiable::prelude::*;
use tests::check;

mod library {
    #[differentiable::differentiable]
    pub fn scale(x: f64) -> f64 {
        2.0 * x
    }

    #[differentiable::differentiable]
    pub fn twice(step: impl Fn(f64) -> f64, x: f64) -> f64 {
        step(step(x))
    }
}

mod hiding {
    use super::library::*;
    use differentiable::prelude::*;

    fn scale(x: f64) -> f64 {
        3.0 * x
    }

    #[test]
    #[should_panic(expected = "hiding::scale` has no derivative")]
    fn a_plain_function_is_not_given_the_rule_of_the_one_that_it_hides() {
        gradient!(at: 1.0, in: scale);
    }

    #[test]
    #[should_panic(expected = "hiding::scale` has no derivative")]
    fn nor_is_it_as_a_value() {
        #[differentiable]
        fn case(x: f64) -> f64 {
            twice(scale, x)
        }
        gradient!(at: 1.0, in: case);
    }
}

#[test]
fn a_plain_function_in_a_body_hides_an_annotated_one() {
    use library::scale;
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        let outer = scale(x[0]);
        {
            fn scale(x: f64) -> usize {
                usize::from(x > 0.0) + 2
            }
            outer * scale(x[0]) as f64
        }
    }
    check!(case, A);
}

#[differentiable]
mod lazy {
    use differentiable::prelude::*;

    #[derive(Differentiable)]
    struct Point(f64);

    impl Point {
        fn bits(&self) -> f64 {
            f64::from_bits(self.0.to_bits())
        }

        fn square(&self) -> f64 {
            self.0 * self.0
        }
    }

    /// It has no derivative, and is only given constants and asked to decide.
    fn magnitude(x: f64) -> f64 {
        f64::from_bits(x.to_bits() & (u64::MAX >> 1))
    }

    fn bucket(x: f64) -> usize {
        (x.to_bits() >> 63) as usize
    }

    fn outer(x: f64) -> f64 {
        inner(x).sin()
    }

    fn inner(x: f64) -> f64 {
        Point(x).square()
    }

    fn cube(x: f64) -> f64 {
        x * x * x
    }

    pub fn case(x: &[f64]) -> f64 {
        let larger = if magnitude(x[0]) > Point(x[1]).bits() { x[0] } else { x[1] };
        outer(larger) * magnitude(-2.0) + x[2] * bucket(x[1]) as f64
    }

    #[no_derivative]
    pub fn slope(x: f64) -> f64 {
        gradient!(at: x, in: cube)
    }
}

#[test]
fn a_private_function_is_differentiated_only_on_demand() {
    check!(lazy::case, A);
    assert_eq!(lazy::slope(2.0), 12.0);
}

#[differentiable]
fn shape(x: f64) -> f64 {
    x.sin()
}

#[test]
fn an_annotated_function_in_a_body_hides_another() {
    #[differentiable]
    fn case(x: &[f64]) -> f64 {
        #[differentiable]
        fn shape(x: f64) -> f64 {
            x * x
        }
        shape(x[0]) * self::shape(x[1])
    }
    check!(case, A);
}
