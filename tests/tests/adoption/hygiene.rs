//! A macro means in the derivative what rustc makes of it in the function.

#![allow(non_snake_case, non_upper_case_globals, unused_macro_rules)]

use differentiable::prelude::*;
use tests::check;

#[allow(dead_code)]
mod elsewhere {
    pub const slack: f64 = 1.0;
}

#[test]
fn a_variable_of_any_spelling_is_kept_apart() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let L = x[0].cos();
        macro_rules! scaled {
            ($e:expr) => {{
                let (K, raw, union, slack) = (2.0 * x[1], x[1].sin(), x[1].exp(), x[1] * x[1]);
                L * K * raw * union * slack * $e
            }};
        }
        let (K, L, raw, union, slack) = (x[0], x[1], x[0].sin(), x[0].exp(), x[0] * x[0]);
        scaled!(K + L + raw + union + slack)
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_constant_in_a_pattern_stays_one() {
    const TWO: usize = 2;
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        macro_rules! pick {
            ($n:expr, $e:expr) => {
                match $n {
                    Some(TWO) => $e * x[0],
                    None => x[1],
                    _ => $e,
                }
            };
        }
        match x.get(5) {
            None => pick!(Some(2), x[1].sin()) + pick!(Some(3), x[0]) * pick!(None::<usize>, x[0]),
            Some(v) => *v,
        }
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_forwarded_expression_has_no_parentheses() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        macro_rules! term {
            (($e:expr)) => {
                3.0 * $e
            };
            ($c:literal) => {
                $c * x[0]
            };
            ($e:expr) => {
                2.0 * $e
            };
        }
        macro_rules! total {
            ($($e:expr),*) => { 0.0 $(+ term!($e) + term!($e * 2.0) + vec![$e * term!($e)][0])* };
        }
        total!(x[0] + x[1], -1.5, -x[1], 2.0)
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_forwarded_expression_keeps_its_text() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        macro_rules! weighed {
            ($e:expr) => {
                stringify!($e).len() as f64 * $e
            };
        }
        let a = x[0];
        weighed!(a + x[1]) + weighed!(-a)
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_forwarded_fragment_keeps_its_kind() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        macro_rules! kind {
            ($i:ident) => {
                2.0
            };
            ($l:lifetime) => {
                3.0
            };
            ($t:ty) => {
                5.0
            };
            ($e:expr) => {
                7.0
            };
            ($p:pat) => {
                11.0
            };
            ($t:tt) => {
                13.0
            };
        }
        macro_rules! all {
            ($e:expr, $t:ty, $q:path, $p:pat, $b:block, $s:stmt, $l:lifetime, $v:vis,) => {
                [
                    kind!($e),
                    kind!($t),
                    kind!($q),
                    kind!($p),
                    kind!($b),
                    kind!($s),
                    kind!($l),
                    kind!($v),
                ]
            };
        }
        let kinds = all!(a, a, a, a, { a }, let a = 1, 'a, ,);
        kinds.iter().fold(0.0, |sum, kind| sum * x[0] + kind)
    }
    check!(f, [0.9]);
}

#[test]
fn an_operator_is_matched_whole() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        macro_rules! sign {
            (<- $($rest:tt)*) => {
                2.0
            };
            (< $($rest:tt)*) => {
                3.0
            };
            (<= $($rest:tt)*) => {
                5.0
            };
            ($($n:literal)&+) => {
                7.0
            };
            ($($n:literal)&&+) => {
                11.0
            };
        }
        sign!(<- 1) * x[0] + sign!(< -1) * x[1] + sign!(<= 1) * x[2] + sign!(1 && 2) * x[3]
    }
    check!(f, [0.3, 0.7, 0.2, 0.1]);
}

mod first {
    #[differentiable::differentiable]
    macro_rules! activated {
        ($e:expr) => {
            $e.sin()
        };
    }
    macro_rules! gain {
        () => {
            3.0
        };
    }
    pub(crate) use {activated, gain};
}

mod second {
    #[differentiable::differentiable]
    macro_rules! activated {
        ($e:expr) => {
            $e.exp()
        };
    }
    pub(crate) use activated;
}

#[test]
fn a_macro_is_found_by_its_whole_path() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        macro_rules! gain {
            () => {
                5.0
            };
        }
        macro_rules! activated {
            ($e:expr) => {
                $e.cos()
            };
        }
        first::gain!() * first::activated!(x[0])
            + gain!() * second::activated!(x[1]) * activated!(x[0])
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_condition_holds_for_the_methods_that_a_macro_writes() {
    #[differentiable]
    macro_rules! power {
        ($n:literal) => {
            fn power(&self) -> f64 {
                self.0.powi($n)
            }
        };
    }
    #[derive(Differentiable)]
    struct Base(f64);
    #[differentiable]
    impl Base {
        #[cfg(not(test))]
        power!(2);
        #[cfg(test)]
        power!(3);
    }
    assert_eq!(gradient!(at: 2.0, in: |x: f64| Base(x).power()), 12.0);
}

#[test]
fn a_format_string_captures_the_variables_of_its_writer() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (w, p) = (3usize, 1usize);
        macro_rules! padded {
            ($($given:tt)*) => {{
                let (w, p) = (19usize, 4usize);
                let own = format!("{:0w$}{:.p$}", 1, 0.5);
                (own.len() + format!($($given)*).len()) as f64
            }};
        }
        padded!("{w}{:w$}", 1) * x[0] * (w + p) as f64
    }
    check!(f, [0.3]);
}

#[test]
fn a_position_is_that_of_the_outermost_call() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        macro_rules! here {
            () => {
                (line!() + core::column!()) as f64
            };
        }
        macro_rules! outer {
            ($given:expr) => {
                here!() + $given as f64
            };
        }
        outer!(column!()) * x[0]
    }
    check!(f, [0.3]);
}
