//! What the bounds `FloatCore`, `Real` and `Signed` of num-traits become in a derivative.
//!
//! `Scalar` cannot stand for them: it brings in `Float`, whose methods have the same names.

use super::ToFloatBound;
use super::float::{Powi, combined, function, of_one, of_two, slopes};
use super::ties::chosen;
use crate::Scalar;
use crate::engine::{Any, Float, Mirror, Mode, Pullback, Real, Ref, Shadow, pullback};
use differentiable_macros::rules;
use num_traits::{Signed, float::FloatCore, real};

/// A rule whose second operand may be a constant, as one that takes it to be active.
#[expect(clippy::type_complexity, reason = "the form of every rule")]
fn both_active<T: Scalar>(
    (y, shadow, rule): (T, Real<T>, impl Pullback<Seed = Real<T>, Back = (Real<T>, Any<Real<T>>)>),
) -> (T, Real<T>, impl Pullback<Seed = Real<T>, Back = (Real<T>, Real<T>)>) {
    let back = move |seed| {
        let (first, Any(second)) = rule.run(seed);
        (first, second)
    };
    (y, shadow, pullback(back))
}

macro_rules! bound {
    ($bound:ident for $of:path { $($unary:ident)*; $($binary:ident)*; $ternary:ident $rule:ident; $($pair:ident)? }) => {
        #[rules(supertraits = ToFloatBound + $of)]
        impl<T: Scalar + $of> $bound for T {
            $(fn $unary<M: Mode>(self, tape: &M, (dx,): (Self::Shadow,))
            -> (Self, Self::Shadow, impl Pullback<Seed = Self::Shadow, Back = (Self::Shadow,)> + use<>) {
                of_one(tape, dx, (function::$unary, self), slopes::$unary(self))
            })*

            $(fn $binary<M: Mode>(self, tape: &M, (da, db): (Self::Shadow, Self::Shadow), b: Self)
            -> (Self, Self::Shadow, impl Pullback<Seed = Self::Shadow, Back = (Self::Shadow, Self::Shadow)> + use<>) {
                both_active(bound!(@binary $binary(tape, (da, Any(db)), self, b) of $of))
            })*

            fn $ternary<M: Mode>(self, tape: &M, shadows: (Self::Shadow, Self::Shadow, Self::Shadow), a: Self, b: Self)
            -> (Self, Self::Shadow, impl Pullback<Seed = Self::Shadow, Back = (Self::Shadow, Self::Shadow, Self::Shadow)> + use<>) {
                Float(self).$rule(tape, shadows, a, b)
            }

            $(fn $pair<M: Mode>(self, tape: &M, shadows: (Self::Shadow,))
            -> ((Self, Self), (Self::Shadow, Self::Shadow), impl Pullback<Seed = (Self::Shadow, Self::Shadow), Back = (Self::Shadow,)> + use<>) {
                Float(self).__rule1_sin_cos(tape, shadows)
            })?

            fn powi<M: Mode, S: Shadow>(self, tape: &M, (dx, _): (Self::Shadow, Any<S>), n: i32)
            -> (Self, Self::Shadow, impl Pullback<Seed = Self::Shadow, Back = (Self::Shadow, Any<S>)> + use<>) {
                let (_, slope) = slopes::powi(self, n);
                let (y, shadow, rule) = of_one(tape, dx, (Powi(n), self), (<T as $of>::powi(self, n), slope));
                (y, shadow, pullback(move |seed| (rule.run(seed).0, Any(S::zero()))))
            }
        }
    };
    (@binary min $($rest:tt)*) => { bound!(@choice min $($rest)*) };
    (@binary max $($rest:tt)*) => { bound!(@choice max $($rest)*) };
    (@choice $name:ident($tape:expr, $shadows:expr, $a:expr, $b:expr) of $of:path) => {
        chosen($tape, $shadows, ($a, $b), <T as $of>::$name($a, $b))
    };
    (@binary $name:ident($tape:expr, $shadows:expr, $a:expr, $b:expr) of $of:path) => {
        of_two($tape, $shadows, (function::$name, [$a, $b]), slopes::$name($a, $b))
    };
}

bound!(FloatCoreBound for FloatCore {
    abs ceil floor fract recip round signum to_degrees to_radians trunc;
    max min;
    clamp __rule3_clamp;
});

bound!(RealBound for real::Real {
    abs acos acosh asin asinh atan atanh cbrt ceil cos cosh exp exp2 exp_m1 floor fract ln ln_1p log10 log2
    recip round signum sin sinh sqrt tan tanh to_degrees to_radians trunc;
    atan2 hypot log max min powf;
    mul_add __rule3_mul_add;
    sin_cos
});

/// A number whose shadow can be scaled by its sign: a float or an integer.
pub trait Reflected: Mirror + Signed + Copy {
    fn reflected(self, shadow: Self::Shadow) -> Self::Shadow;
    /// The same on the way forward.
    fn reflected_on(self, _: &impl Mode, shadow: Self::Shadow) -> Self::Shadow {
        shadow
    }
}

impl<T: Scalar + Signed> Reflected for T {
    #[inline]
    fn reflected(self, Real(derivative): Real<T>) -> Real<T> {
        Real(super::scale(derivative, slopes::abs(self).1))
    }
    #[inline]
    fn reflected_on(self, tape: &impl Mode, shadow: Real<T>) -> Real<T> {
        combined(tape, [shadow, Real::zero()], [slopes::abs(self).1, T::zero()])
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Reflected for $integer {
            fn reflected(self, (): ()) {}
        }
    )*};
}
integers!(i8 i16 i32 i64 i128 isize);

#[rules(supertraits = Mirror + Signed)]
impl<T: Reflected> SignedBound for T {
    fn abs<M: Mode>(
        &self,
        tape: &M,
        (this,): (Ref<Self::Shadow>,),
    ) -> (Self, Self::Shadow, impl Pullback<Seed = Self::Shadow, Back = (Ref<Self::Shadow>,)> + use<>)
    {
        let x: T = *self;
        let shadow = x.reflected_on(tape, this.get());
        (x.abs(), shadow, pullback(move |seed| (this.add(x.reflected(seed)),)))
    }

    fn signum<M: Mode>(
        &self,
        _: &M,
        (this,): (Ref<Self::Shadow>,),
    ) -> (Self, Self::Shadow, impl Pullback<Seed = Self::Shadow, Back = (Ref<Self::Shadow>,)> + use<>)
    {
        (self.signum(), Shadow::zero(), pullback(move |_| (this.add(Shadow::zero()),)))
    }
}
