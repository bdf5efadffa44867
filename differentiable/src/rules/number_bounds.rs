//! What the bounds `FloatCore`, `Real`, `Signed`, `MulAdd`, `Euclid`, `Inv`, `Pow` and `AsPrimitive` of num-traits become in a derivative.
//!
//! `Scalar` cannot stand for them: it brings in `Float`, whose methods have the same names.

use super::cells::Outcome;
use super::conversion::cast::Numeral;
use super::float::{Powi, combined, function, of_one, of_two, slopes};
use super::powers::Exponent;
use super::ties::chosen;
use super::{ToFloatBound, Varying};
use crate::Scalar;
use crate::engine::{
    Any, AsRule, ByValue, Either, Float, Found, Mirror, Mode, OfTrait, Pullback, Real, Ref,
    SameResult, Shadow, Tied, erase, erased, pullback,
};
use core::marker::PhantomData;
use differentiable_macros::rules;
use num_traits::{AsPrimitive, Euclid, Inv, MulAdd, Pow, Signed, float::FloatCore, real};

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
        #[rules(supertraits = ToFloatBound + Mirror<Shadow: Varying> + $of)]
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

type Three<S> = (S, S, S);

#[rules(supertraits = Mirror + Sized + MulAdd<Output = Self>)]
impl<T: Scalar + MulAdd<Output = T>> MulAddBound for T {
    fn mul_add<M: Mode>(
        self,
        tape: &M,
        shadows: Three<Self::Shadow>,
        a: Self,
        b: Self,
    ) -> Outcome<Self, Self::Shadow, Three<Self::Shadow>> {
        let (_, shadow, rule) = Float(self).__rule3_mul_add(tape, shadows, a, b);
        (MulAdd::mul_add(self, a, b), shadow, erase(tape, rule))
    }
}

#[rules(supertraits = Mirror + Sized + Inv<Output = Self>)]
impl<T: Scalar + Inv<Output = T>> InvBound for T {
    fn inv<M: Mode>(
        self,
        tape: &M,
        shadows: (Self::Shadow,),
    ) -> Outcome<Self, Self::Shadow, (Self::Shadow,)> {
        Float(self).__rule1_inv(tape, shadows)
    }
}

macro_rules! euclid {
    ($($name:ident)*) => {
        #[rules(supertraits = Mirror + Euclid)]
        impl<T: Scalar + Euclid> EuclidBound for T {
            $(fn $name<M: Mode>(&self, tape: &M, (da, db): (Ref<Self::Shadow>, Ref<Self::Shadow>), b: &Self)
            -> Outcome<Self, Self::Shadow, (Ref<Self::Shadow>, Ref<Self::Shadow>)> {
                let (_, shadow, rule) = of_two(tape, (da.get(), Any(db)), (function::$name, [*self, *b]), slopes::$name(*self, *b));
                let back = move |seed| {
                    let (first, Any(second)) = rule.run(seed);
                    (da.add(first), second)
                };
                (Euclid::$name(self, b), shadow, erased(tape, back))
            })*
        }
    };
}
euclid!(div_euclid rem_euclid);

/// A type may have several bounds by `Pow`, so this marker names the one.
type OfExponent<E, S> = PhantomData<(E, S)>;

/// `S` is the shadow of the exponent.
pub trait PowBound<E, S>: Mirror + Sized + Pow<E, Output = Self> {
    fn __has2_pow(&self) -> Found<ByValue, OfTrait<SameResult, OfExponent<E, S>>, AsRule> {
        Found::NEW
    }
    fn __rule2_pow(
        self,
        tape: Tied<Either, OfExponent<E, S>>,
        shadows: (Self::Shadow, S),
        exponent: E,
    ) -> Outcome<Self, Self::Shadow, (Self::Shadow, S)>;
}

impl<T: Scalar + Pow<E, Output = T>, E: Exponent<T, Shadow = S>, S> PowBound<E, S> for T {
    #[inline]
    fn __rule2_pow(
        self,
        tape: Tied<Either, OfExponent<E, S>>,
        shadows: (Real<T>, S),
        exponent: E,
    ) -> Outcome<T, Real<T>, (Real<T>, S)> {
        exponent.raise(tape.0, shadows, self)
    }
}

/// `AsPrimitive<B>` of a type that may be a float or an integer.
pub trait AsPrimitiveBound<B: Mirror<Shadow: Numeral> + Copy + 'static>:
    Mirror<Shadow: Numeral> + AsPrimitive<B>
{
    fn __has1_as_(&self) -> Found<ByValue, OfTrait<SameResult, PhantomData<B>>, AsRule> {
        Found::NEW
    }
    #[inline]
    fn __rule1_as_(
        self,
        tied: Tied<Either, PhantomData<B>>,
        (this,): (Self::Shadow,),
    ) -> Outcome<B, B::Shadow, (Self::Shadow,)> {
        let tape: &Either = tied.0;
        let shadow: B::Shadow = if tape.has_tangents() { this.cast() } else { Shadow::zero() };
        (self.as_(), shadow, erased(tape, |seed: B::Shadow| (seed.cast(),)))
    }
}

impl<T: Mirror<Shadow: Numeral> + AsPrimitive<B>, B: Mirror<Shadow: Numeral> + Copy + 'static>
    AsPrimitiveBound<B> for T
{
}
