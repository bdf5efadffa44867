#![allow(non_snake_case, non_camel_case_types, non_upper_case_globals, clippy::module_inception)]

use differentiable::prelude::*;
use tests::check;

mod library {
    mod sphere {
        #[differentiable::differentiable]
        pub fn sphere(x: &[f64]) -> f64 {
            x.iter().map(|v| v * v).sum()
        }
    }
    mod softplus {
        #[differentiable::differentiable]
        pub fn softplus(x: f64) -> f64 {
            x.exp().ln_1p()
        }
    }
    pub mod logistic {
        #[differentiable::differentiable]
        pub fn logistic(x: f64) -> f64 {
            1.0 / (1.0 + (-x).exp())
        }
    }
    pub mod cube {
        pub const POWER: i32 = 3;
    }
    #[differentiable::differentiable]
    pub fn cube(x: f64) -> f64 {
        x.powi(cube::POWER)
    }
    pub use softplus::softplus;
    pub use sphere::*;
}

#[test]
fn a_function_has_the_name_of_a_module() {
    use library::{logistic::logistic as renamed, softplus, sphere};
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mapped: f64 = x.iter().copied().map(softplus).sum();
        softplus(sphere(x)) + renamed(x[0]) * library::cube(x[1]) + mapped
    }
    check!(f, [0.7, -1.1]);
    assert_eq!(gradient!(at: 2.0, in: library::cube), 12.0);
    assert_eq!(gradient!(of: library::cube)(2.0), 12.0);
}

#[test]
fn a_function_has_the_name_of_a_primitive_type() {
    #[differentiable]
    fn f16(x: f64) -> f64 {
        x * x
    }
    #[differentiable]
    fn f64(x: f64) -> f64 {
        x.sin()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        f16(x[0]) * f64(x[1])
    }
    check!(f, [0.7, -1.1]);
}

#[test]
fn capitals_do_not_tell_functions_from_constructors() {
    #[derive(Differentiable)]
    struct rgb(f64, f64);
    #[differentiable]
    impl rgb {
        fn Y(&self) -> f64 {
            0.3 * self.0 + self.1 * self.1
        }
        fn Grey(level: f64) -> Self {
            Self(level, level)
        }
    }
    #[differentiable]
    fn B(t: f64) -> f64 {
        t * t
    }
    #[differentiable]
    fn Phi(g: impl Fn(f64) -> f64, t: f64) -> f64 {
        g(t).sin()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        rgb(B(x[0]), Phi(B, x[1])).Y() * rgb::Grey(x[0]).Y()
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn a_variant_is_called_ok() {
    #[derive(Differentiable)]
    enum Status {
        Ok(f64),
        Capped(f64),
    }
    use Status::*;
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        match if x[0] < 1.0 { Ok(x[0] * x[1]) } else { Capped(x[1]) } {
            Ok(y) => y * y,
            Capped(y) => y,
        }
    }
    check!(f, [0.7, 1.1], [1.7, 1.1]);
}

#[test]
fn constants_have_the_names_of_generated_variables() {
    mod inside {
        use differentiable::prelude::*;
        const value: f64 = 2.0;
        const tape: f64 = 3.0;
        const seed: f64 = 0.5;
        const shadow: f64 = 0.25;
        #[differentiable]
        fn g(y: f64) -> f64 {
            y * tape
        }
        #[differentiable]
        pub fn f(x: &[f64]) -> f64 {
            let mut sum = shadow;
            for v in x {
                sum += g(v * value).powf(seed);
            }
            sum
        }
        pub fn slope() -> f64 {
            gradient!(at: value, in: g)
        }
    }
    check!(inside::f, [0.7, 1.1]);
    assert_eq!(inside::slope(), 3.0);
}

mod special {
    mod gamma {
        #[differentiable::differentiable]
        pub fn gamma(x: f64) -> f64 {
            x * x
        }
        pub const ORDER: f64 = 2.0;
    }
    pub use crate::names::special::gamma::{ORDER, gamma};
}

#[test]
fn a_function_is_imported_beside_its_module_by_a_long_path() {
    assert_eq!(gradient!(at: 3.0, in: |x| special::gamma(x) * special::ORDER), 12.0);
}
