//! Functions and chains of calls that are long enough to be cut up.

use differentiable::prelude::*;
use tests::check;

const POINT: [f64; 3] = [0.7, -0.3, 0.4];

/// Each `*` doubles the statements, which `$make` then puts into a function.
macro_rules! repeated {
    ($make:ident [* $($more:tt)*] $($code:tt)*) => { repeated!($make [$($more)*] $($code)* $($code)*); };
    ($make:ident [] $($code:tt)*) => { $make!($($code)*); };
}

#[test]
fn a_long_way_back_keeps_its_adjoints_from_part_to_part() {
    macro_rules! function {
        ($([$factor:literal])*) => {
            #[differentiable]
            fn f(x: &[f64]) -> f64 {
                let (first, a, mut kept) = (x[0] * x[1], x[2], vec![x[0]]);
                $(let a = (a * first).sin() * $factor + a * 0.99; kept.push(a);)*
                let mut sum = 0.0;
                for i in 0..2 {
                    if x[i] > 0.0 {
                        let b = a;
                        $(let b = b * 0.99 + kept[i + 1] * first * $factor;)*
                        sum += b;
                    }
                }
                sum * first + kept[40]
            }
        };
    }
    repeated!(function [* * * * * *] [0.1]);
    check!(f, POINT);
}

#[test]
fn a_long_chain_of_calls_is_erased_on_the_way() {
    macro_rules! chain {
        ($last:ident) => {
            #[differentiable]
            fn $last(x: &[f64]) -> f64 { x[2] }
        };
        ($first:ident $second:ident $($rest:ident)*) => {
            #[differentiable]
            fn $first(x: &[f64]) -> f64 { $second(x) * (1.0 + x[0] * x[1]) + x[0] }
            chain!($second $($rest)*);
        };
    }
    chain!(c1 c2 c3 c4 c5 c6 c7 c8 c9 c10 c11 c12 c13 c14 c15 c16 c17 c18 c19 c20);
    check!(c1, POINT);
}
