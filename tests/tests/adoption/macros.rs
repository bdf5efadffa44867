use differentiable::prelude::*;
use tests::check;

const SCALE: f64 = 0.5;

#[differentiable]
fn damp(x: f64) -> f64 {
    x.tanh()
}

#[differentiable]
macro_rules! horner {
    ($x:expr; $c:expr $(,)?) => { $c };
    ($x:expr; $c:expr, $($rest:expr),+ $(,)?) => {{ let x = $x; $c + x * horner!(x * SCALE; $($rest),+) }};
}

#[differentiable]
macro_rules! damped {
    ($x:expr) => { damp(horner!($x; 1.0, 2.0)) * $crate::macros::SCALE };
}

#[test]
fn an_annotated_macro() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let damp = x[0] + x[1];
        2.0 * horner!(x[0] - 1.0; x[1], damp, 3.0,) * damped!(damp)
    }
    check!(f, [0.3, 0.7]);
    assert_eq!(gradient!(at: 2.0, in: |x: f64| horner!(x; 1.0, x)), 4.0);
}

#[test]
fn a_macro_keeps_its_variables_apart() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut total, weight) = (0.0, x[0]);
        macro_rules! add {
            ($($name:ident = $value:expr);*) => {$(
                let v = $value;
                let $name = v * weight;
                assert!(v.is_finite() && matches!(Some(v), Some(w) if w == v), "{v} {weight}");
                total += v * $name;
            )*};
        }
        let (v, weight) = (x[1].sin(), x[1]);
        add!(a = v * weight; b = v + a);
        total * v + a * b * weight
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_macro_jumps() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut sum = 0.0;
        'outer: for &v in x {
            macro_rules! add_below {
                ($limit:literal, $op:tt $term:expr, $otherwise:stmt) => {
                    'inner: for _ in 0..2 {
                        if sum > 9.0 { return sum * v; }
                        if sum > $limit { $otherwise }
                        sum $op $term;
                        if sum < 0.0 { break 'inner; }
                    }
                };
            }
            add_below!(1.0, += v * v, continue 'outer);
            sum *= v;
        }
        sum
    }
    check!(f, [0.3, 0.7], [1.2, 0.7, 1.5], [4.0, 0.5]);
}

#[test]
fn a_macro_writes_methods() {
    #[differentiable]
    macro_rules! forward {
        ($($name:ident)*) => {$(fn $name(self) -> Self { let inner = self.0; Self(inner.$name()) })*};
    }
    #[derive(Differentiable)]
    struct Angle(f64);
    #[differentiable]
    trait Waves {
        fn sin(self) -> Self;
        fn cos(self) -> Self;
    }
    #[differentiable]
    impl Waves for Angle {
        forward!(sin cos);
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Angle(x[0] * x[1]).sin().cos().0
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_macro_writes_a_conditional_block() {
    #[differentiable]
    fn f(mut x: f64) -> f64 {
        macro_rules! adjust {
            ($value:ident) => {
                #[cfg(test)]
                {
                    $value *= $value;
                }
                #[cfg(not(test))]
                {
                    $value *= 7.0;
                }
            };
        }
        adjust!(x);
        x
    }
    assert_eq!(gradient!(at: 3.0, in: f), 6.0);
}

#[test]
fn a_macro_counts_its_arguments_by_their_text() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        macro_rules! mean {
            ($($value:expr),+) => { (0.0 $(+ $value)+) / [$(stringify!($value)),+].len() as f64 };
        }
        mean!(x, x * x)
    }
    assert_eq!(gradient!(at: 3.0, in: f), 3.5);
}

macro_rules! is_three {
    (3) => {
        1.0
    };
    ($other:literal) => {
        2.0
    };
}

#[test]
fn a_literal_stays_a_fragment_for_a_macro_without_the_attribute() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        macro_rules! scaled {
            ($value:expr, $number:literal) => {
                $value * is_three!($number)
            };
        }
        scaled!(x, 3)
    }
    assert_eq!((f(1.0), gradient!(at: 1.0, in: f)), (2.0, 2.0));
}
