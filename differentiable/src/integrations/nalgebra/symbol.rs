//! A symbol that nalgebra takes for a real number, so that its own code can be a rule's formula.

use super::formulas::Number;
use super::na::{ComplexField, Field, RealField, SimdValue};
use super::simba::{SubsetOf, SupersetOf};
use crate::engine::scalar::Orders;
use crate::engine::{Graph, NodeId};
use approx::{AbsDiffEq, RelativeEq, UlpsEq};
use core::{f64::consts, fmt, ops};
use num_traits::{Float, FromPrimitive, Num, One, Signed, Zero};

/// It compares as its value does.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Sym(pub Number);

pub fn constant(value: f64) -> Sym {
    Sym(Number::constant(value))
}

impl Sym {
    pub fn value(self) -> f64 {
        self.0.value
    }

    pub fn node(self) -> NodeId {
        self.0.node()
    }

    /// The zero that varies as this does.
    pub fn change(self) -> Self {
        Self(Number::along(self.0, Number::one()))
    }

    /// A zero whose slope is NaN, wherever this varies and the result counts.
    pub fn poison(self) -> Self {
        Self(Number::along(self.0, Number::nan()))
    }
}

/// The graph of any of them that is not a constant.
pub fn graph_of<'g, 's>(symbols: impl IntoIterator<Item = &'s Sym>) -> Option<&'g Graph> {
    symbols.into_iter().find_map(|symbol| symbol.0.graph())
}

/// How many of their derivatives are taken.
pub fn order_of<'s>(symbols: impl IntoIterator<Item = &'s Sym>) -> usize {
    graph_of(symbols).map_or(0, Graph::order)
}

/// A zero that has no derivative along any of the `symbols`.
pub fn undefined<'s>(symbols: impl IntoIterator<Item = &'s Sym>) -> Sym {
    symbols.into_iter().fold(Sym::zero(), |sum, symbol| sum + symbol.poison())
}

macro_rules! operators {
    ($($op:ident $method:ident $assign:ident $assign_method:ident;)*) => {$(
        impl ops::$op for Sym {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl ops::$assign for Sym {
            fn $assign_method(&mut self, other: Self) {
                *self = ops::$op::$method(*self, other);
            }
        }
    )*};
}
operators! {
    Add add AddAssign add_assign;
    Sub sub SubAssign sub_assign;
    Mul mul MulAssign mul_assign;
    Div div DivAssign div_assign;
    Rem rem RemAssign rem_assign;
}

/// Each line gives a method's parameters, its result and its body.
macro_rules! methods {
    ($($name:ident $parameters:tt -> $result:ty = $body:expr;)*) => {$(
        fn $name $parameters -> $result {
            $body
        }
    )*};
}

/// The methods that `Float` has too.
macro_rules! of_float {
    ($($name:ident $(($($other:ident),*))?)*) => {$(
        fn $name(self $($(, $other: Self)*)?) -> Self {
            Self(Float::$name(self.0 $($(, $other.0)*)?))
        }
    )*};
}

macro_rules! constants {
    ($($name:ident $value:ident)*) => { methods! { $($name() -> Self = constant(consts::$value);)* } };
}

impl ops::Neg for Sym {
    type Output = Self;
    methods! { neg(self) -> Self = Self(-self.0); }
}

impl fmt::Display for Sym {
    methods! { fmt(&self, to: &mut fmt::Formatter) -> fmt::Result = self.value().fmt(to); }
}

/// A formula takes the branches that the value has. So it must not call `lerp` or `axpy`, which skip the term
/// of a factor that `is_zero`.
impl Zero for Sym {
    methods! {
        zero() -> Self = constant(0.0);
        is_zero(&self) -> bool = self.value() == 0.0;
    }
}

impl One for Sym {
    methods! { one() -> Self = constant(1.0); }
}

impl Num for Sym {
    type FromStrRadixErr = <f64 as Num>::FromStrRadixErr;
    fn from_str_radix(text: &str, radix: u32) -> Result<Self, Self::FromStrRadixErr> {
        f64::from_str_radix(text, radix).map(constant)
    }
}

impl FromPrimitive for Sym {
    methods! {
        from_i64(n: i64) -> Option<Self> = Some(constant(n as f64));
        from_u64(n: u64) -> Option<Self> = Some(constant(n as f64));
        from_f64(x: f64) -> Option<Self> = Some(constant(x));
    }
}

impl Signed for Sym {
    methods! {
        abs(&self) -> Self = Self(self.0.abs());
        abs_sub(&self, other: &Self) -> Self = Self(self.0.abs_sub(other.0));
        signum(&self) -> Self = Self(self.0.signum());
        is_positive(&self) -> bool = self.value().is_sign_positive();
        is_negative(&self) -> bool = self.value().is_sign_negative();
    }
}

impl AbsDiffEq for Sym {
    type Epsilon = Self;
    methods! {
        default_epsilon() -> Self = constant(f64::EPSILON);
        abs_diff_eq(&self, other: &Self, by: Self) -> bool = self.value().abs_diff_eq(&other.value(), by.value());
    }
}

impl RelativeEq for Sym {
    methods! {
        default_max_relative() -> Self = constant(f64::EPSILON);
        relative_eq(&self, other: &Self, by: Self, ratio: Self) -> bool
            = self.value().relative_eq(&other.value(), by.value(), ratio.value());
    }
}

impl UlpsEq for Sym {
    methods! {
        default_max_ulps() -> u32 = f64::default_max_ulps();
        ulps_eq(&self, other: &Self, by: Self, ulps: u32) -> bool = self.value().ulps_eq(&other.value(), by.value(), ulps);
    }
}

impl SubsetOf<Self> for Sym {
    methods! {
        to_superset(&self) -> Self = *self;
        from_superset_unchecked(this: &Self) -> Self = *this;
        is_in_subset(_: &Self) -> bool = true;
    }
}

macro_rules! supersets {
    ($($float:ty)*) => {$(
        impl SupersetOf<$float> for Sym {
            methods! {
                is_in_subset(&self) -> bool = true;
                to_subset_unchecked(&self) -> $float = <$float>::from_scalar(self.value());
                from_subset(float: &$float) -> Self = Self(Number::from_scalar(*float));
            }
        }
    )*};
}
supersets!(f32 f64);

impl SimdValue for Sym {
    const LANES: usize = 1;
    type Element = Self;
    type SimdBool = bool;
    crate::raw::unchecked_lanes!();
    methods! {
        splat(lane: Self) -> Self = lane;
        extract(&self, _: usize) -> Self = *self;
        replace(&mut self, _: usize, lane: Self) -> () = *self = lane;
        select(self, is_chosen: bool, other: Self) -> Self = if is_chosen { self } else { other };
    }
}

impl Field for Sym {}

impl ComplexField for Sym {
    type RealField = Self;
    of_float!(floor ceil round trunc fract abs recip sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
        log2 log10 ln ln_1p sqrt exp exp2 exp_m1 cbrt mul_add(a, b) hypot(other) log(base) powf(power));
    methods! {
        from_real(real: Self) -> Self = real;
        real(self) -> Self = self;
        imaginary(self) -> Self = Self::zero();
        conjugate(self) -> Self = self;
        modulus(self) -> Self = Self(self.0.abs());
        norm1(self) -> Self = Self(self.0.abs());
        modulus_squared(self) -> Self = self * self;
        argument(self) -> Self = constant(self.value().argument());
        scale(self, factor: Self) -> Self = self * factor;
        unscale(self, divisor: Self) -> Self = self / divisor;
        sin_cos(self) -> (Self, Self) = (Self(self.0.sin()), Self(self.0.cos()));
        powi(self, power: i32) -> Self = Self(self.0.powi(power));
        powc(self, power: Self) -> Self = Self(self.0.powf(power.0));
        is_finite(&self) -> bool = self.value().is_finite();
        try_sqrt(self) -> Option<Self> = (self.value() >= 0.0).then(|| Self(self.0.sqrt()));
    }
}

impl RealField for Sym {
    of_float!(copysign(sign) max(other) min(other) clamp(low, high) atan2(other));
    constants!(pi PI two_pi TAU frac_pi_2 FRAC_PI_2 frac_pi_3 FRAC_PI_3 frac_pi_4 FRAC_PI_4 frac_pi_6 FRAC_PI_6
        frac_pi_8 FRAC_PI_8 frac_1_pi FRAC_1_PI frac_2_pi FRAC_2_PI frac_2_sqrt_pi FRAC_2_SQRT_PI e E
        log2_e LOG2_E log10_e LOG10_E ln_2 LN_2 ln_10 LN_10);
    methods! {
        is_sign_positive(&self) -> bool = self.value().is_sign_positive();
        is_sign_negative(&self) -> bool = self.value().is_sign_negative();
        min_value() -> Option<Self> = Some(constant(f64::MIN));
        max_value() -> Option<Self> = Some(constant(f64::MAX));
    }
}
