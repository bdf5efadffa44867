//! The float methods that arrays have too. Their slopes are those of the floats' own rules.

use super::linear::{self, Floats, kept};
use super::mirror::{AnyArray, Leads, Shared};
use super::reductions::totalled;
use super::views::constant;
use crate::Scalar;
use crate::engine::{Mode, Nil};
use crate::rules::cells::Outcome;
use crate::rules::slopes;
use crate::rules::{slope::Slope, ties::clamp_slopes};
use differentiable_macros::rules;
use ndarray::{Array, Dimension};

/// Each line gives the slope at `x`. The arguments must be constants.
macro_rules! elementwise {
    ($x:ident; $($unary:ident)*; $($name:ident($($argument:ident: $type:ty),*) => $slope:expr;)*) => {
        elementwise!(@rules $x $($unary() => slopes::$unary($x).1;)* $($name($($argument: $type),*) => $slope;)*);
    };
    (@rules $x:ident $($name:ident($($argument:ident: $type:ty),*) => $slope:expr;)*) => {
        #[rules]
        impl<T: Scalar, D: Dimension, A: AnyArray<Element = T, Dim = D> + ?Sized> ElementwiseRules<T, D> for A {
            $(fn $name<M: Mode>(&self, tape: &M, shadows: (Shared<T>, $(constant!($argument),)*), $($argument: $type),*)
            -> Outcome<Array<T, D>, Floats<T>, (Shared<T>, $(constant!($argument),)*)> {
                let array = self.array();
                let dx = shadows.0.readable(tape, array);
                totalled(tape, array.$name($($argument),*), |dy| {
                    if !dx.is_constant() {
                        linear::add_with(tape, dx, dy, [kept(tape, array); 2], move |d, $x, _| ($slope).times(d));
                    }
                })
            })*
        }
    };
}
elementwise! {
    x;
    floor ceil round trunc fract abs signum recip sqrt cbrt exp exp2 exp_m1 ln log2 log10 ln_1p
    sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh to_degrees to_radians;
    pow2() => x + x;
    powi(n: i32) => slopes::powi(x, n).1;
    powf(n: T) => slopes::powf(x, n).1;
    clamp(low: T, high: T) => clamp_slopes(x, low, high)[0];
}
