//! The traits of `num_traits` for dual numbers, so that the usual bounds on a scalar hold.

use crate::engine::scalar::StdFloat;
use crate::engine::scalar::{Dual, Orders, Perturbation, Scalar};
use crate::rules::slope::{Slope, is_in_range};
use crate::rules::slopes;
use crate::rules::ties::{Winner, clamp_slopes};
use core::{cmp::Ordering, num::FpCategory};
use num_traits::{Float, FloatConst, FromPrimitive, Num, NumCast, One, Signed, ToPrimitive, Zero};

impl<T: Scalar, P: Perturbation<T>> Dual<T, P> {
    /// The perturbation times `slope`. As in the rules, a zero of either wins over a NaN.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn scaled(self, slope: impl Slope<T>) -> P {
        if slope.is_flat() {
            return P::none();
        }
        // One division then serves every direction.
        let whole: T = slope.unguarded(T::one());
        if !T::IS_DUAL && is_in_range(whole) {
            return P::mapped(self.perturbation, |d| d * whole);
        }
        P::mapped(self.perturbation, |d| slope.times(d))
    }

    /// The chain rule.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn chain(self, (value, slope): (T, impl Slope<T>)) -> Self {
        Self { value, perturbation: self.scaled(slope) }
    }

    /// Whichever of the two has this value, or their mean if both have.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn or(self, other: Self, value: T) -> Self {
        Self { value, ..Winner::of(self.value, other.value, value).mean(self, other) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn chain_two<B: Slope<T>>(
        self,
        other: Self,
        (value, by_a, by_b): (T, impl Slope<T>, impl FnOnce() -> B),
    ) -> Self {
        let mut result = self.chain((value, by_a));
        if !P::is_none(other.perturbation) {
            result.perturbation = P::plus(result.perturbation, other.scaled(by_b()));
        }
        result
    }
}

macro_rules! methods {
    (constants $($name:ident)*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name() -> Self {
            Self::constant(T::$name())
        }
    )*};
    (questions $($name:ident -> $answer:ty),*) => {$(
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name(self) -> $answer {
            self.value.$name()
        }
    )*};
    (of_one $($name:ident $(= $slopes:ident)?),*) => {$(
        #[inline]
        fn $name(self) -> Self {
            self.chain(methods!(@slopes $($slopes)? $name)(self.value))
        }
    )*};
    (of_two $($name:ident $(= $slopes:ident)?),*) => {$(
        #[inline]
        fn $name(self, other: Self) -> Self {
            self.chain_two(other, methods!(@slopes $($slopes)? $name)(self.value, other.value))
        }
    )*};
    (@slopes $name:ident $($ignored:ident)?) => { slopes::$name };
}

impl<T: Scalar, P: Perturbation<T>> Float for Dual<T, P> {
    methods!(constants nan infinity neg_infinity neg_zero min_value min_positive_value max_value epsilon);
    methods!(questions is_nan -> bool, is_infinite -> bool, is_finite -> bool, is_normal -> bool,
        is_sign_positive -> bool, is_sign_negative -> bool, classify -> FpCategory);
    methods!(of_one sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, exp, exp2,
        exp_m1, ln, ln_1p, log2, log10, sqrt, cbrt, recip, abs, fract, to_degrees, to_radians, floor,
        ceil, round, trunc, signum);
    methods!(of_two atan2, hypot, powf, log, copysign);

    #[inline]
    fn max(self, other: Self) -> Self {
        self.or(other, self.value.max(other.value))
    }
    #[inline]
    fn min(self, other: Self) -> Self {
        self.or(other, self.value.min(other.value))
    }
    #[inline]
    fn clamp(self, low: Self, high: Self) -> Self {
        let [by_self, by_low, by_high] = clamp_slopes(self.value, low.value, high.value);
        let by_bounds: P = P::plus(low.scaled(by_low), high.scaled(by_high));
        let value: T = self.value.clamp(low.value, high.value);
        Self { value, perturbation: P::plus(self.scaled(by_self), by_bounds) }
    }
    #[inline]
    fn powi(self, n: i32) -> Self {
        self.chain(slopes::powi(self.value, n))
    }
    #[inline]
    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = self.value.sin_cos();
        (self.chain((sin, cos)), self.chain((cos, -sin)))
    }
    #[inline]
    fn mul_add(self, a: Self, b: Self) -> Self {
        Self { value: self.value.mul_add(a.value, b.value), ..self * a + b }
    }
    #[inline]
    fn abs_sub(self, other: Self) -> Self {
        (self - other).or(Self::zero(), self.value.abs_sub(other.value))
    }
    #[track_caller]
    fn integer_decode(self) -> (u64, i16, i8) {
        self.plain().integer_decode()
    }
}

impl<T: Scalar, P: Perturbation<T>> StdFloat for Dual<T, P> {
    methods!(of_one std_round_ties_even = round_ties_even, std_next_up = next_up, std_next_down = next_down);
    methods!(of_two std_midpoint = midpoint, std_rem_euclid = rem_euclid, std_div_euclid = div_euclid);
}

/// What a closure that is written for `f64` may call, beyond `Float`.
impl<T: Scalar, P: Perturbation<T>> Dual<T, P> {
    pub fn round_ties_even(self) -> Self {
        self.std_round_ties_even()
    }
    pub fn midpoint(self, other: Self) -> Self {
        self.std_midpoint(other)
    }
    pub fn rem_euclid(self, other: Self) -> Self {
        self.std_rem_euclid(other)
    }
    pub fn div_euclid(self, other: Self) -> Self {
        self.std_div_euclid(other)
    }
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        let plain = |dual: &Self| f64::from_scalar(T::unperturbed(dual.value));
        plain(self).total_cmp(&plain(other))
    }
}

impl<T: Scalar, P: Perturbation<T>> Zero for Dual<T, P> {
    methods!(constants zero);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_zero(&self) -> bool {
        self.value.is_zero()
    }
}

impl<T: Scalar, P: Perturbation<T>> One for Dual<T, P> {
    methods!(constants one);
}

impl<T: Scalar + FloatConst, P: Perturbation<T>> FloatConst for Dual<T, P> {
    methods!(constants E FRAC_1_PI FRAC_1_SQRT_2 FRAC_2_PI FRAC_2_SQRT_PI FRAC_PI_2 FRAC_PI_3 FRAC_PI_4
        FRAC_PI_6 FRAC_PI_8 LN_10 LN_2 LOG10_E LOG2_E PI SQRT_2 TAU LOG10_2 LOG2_10);
}

impl<T: Scalar, P: Perturbation<T>> Num for Dual<T, P> {
    type FromStrRadixErr = T::FromStrRadixErr;
    fn from_str_radix(text: &str, radix: u32) -> Result<Self, Self::FromStrRadixErr> {
        T::from_str_radix(text, radix).map(Self::constant)
    }
}

impl<T: Scalar, P: Perturbation<T>> Signed for Dual<T, P> {
    fn abs(&self) -> Self {
        Float::abs(*self)
    }
    fn abs_sub(&self, other: &Self) -> Self {
        Float::abs_sub(*self, *other)
    }
    fn signum(&self) -> Self {
        Float::signum(*self)
    }
    fn is_positive(&self) -> bool {
        self.is_sign_positive()
    }
    fn is_negative(&self) -> bool {
        self.is_sign_negative()
    }
}

impl<T: Scalar, P: Perturbation<T>> NumCast for Dual<T, P> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from<N: ToPrimitive>(number: N) -> Option<Self> {
        // Data is mostly subtracted, and only `- 0.0` costs nothing.
        let perturbation = P::mapped(P::none(), |zero| -zero);
        <T as NumCast>::from(number).map(|value| Self { value, perturbation })
    }
}

macro_rules! primitives {
    ($($type:ty: $from:ident $to:ident($this:ident => $value:expr),)*) => {
        impl<T: Scalar, P: Perturbation<T>> FromPrimitive for Dual<T, P> {
            $(#[inline]
            fn $from(number: $type) -> Option<Self> {
                NumCast::from(number)
            })*
        }

        impl<T: Scalar, P: Perturbation<T>> ToPrimitive for Dual<T, P> {
            $(#[inline]
            #[track_caller]
            fn $to(&self) -> Option<$type> {
                let $this = self;
                $value.$to()
            })*
        }
    };
}
primitives! {
    i64: from_i64 to_i64(this => this.value),
    u64: from_u64 to_u64(this => this.value),
    i128: from_i128 to_i128(this => this.value),
    u128: from_u128 to_u128(this => this.value),
    f32: from_f32 to_f32(this => this.plain()),
    f64: from_f64 to_f64(this => this.plain()),
}
