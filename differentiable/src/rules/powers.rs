//! `Pow`, `Inv` and `AsPrimitive` of num-traits. Their markers are in `engine/dispatch/numeric.rs`.

use super::cells::Outcome;
use super::conversion::cast::Numeral;
use crate::Scalar;
use crate::engine::{Any, Float, Mirror, Mode, Nil, Pullback, Real, Ref, Shadow, erase, erased};
use num_traits::{AsPrimitive, Inv, Pow};

/// What a `Base` is raised to.
#[diagnostic::on_unimplemented(
    message = "`pow` of a `{Base}` and a `{Self}` has no derivative",
    note = "use `powi` or `powf`"
)]
pub trait Exponent<Base: Mirror>: Sized {
    type Shadow: Shadow;
    fn raise(
        self,
        tape: &impl Mode,
        shadows: Shadows<Base, Self>,
        base: Base,
    ) -> Raised<Base, Self>;
}

pub type Shadows<Base, E> = (<Base as Mirror>::Shadow, <E as Exponent<Base>>::Shadow);
pub type Raised<Base, E> = Outcome<Base, <Base as Mirror>::Shadow, Shadows<Base, E>>;

impl<T: Scalar> Exponent<T> for T {
    type Shadow = Real<T>;
    #[inline]
    fn raise(self, tape: &impl Mode, (base, own): Shadows<T, T>, x: T) -> Raised<T, T> {
        let (y, shadow, rule) = Float(x).__rule2_powf(tape, (base, Any(own)), self);
        let back = move |seed| {
            let (base, Any(own)) = rule.run(seed);
            (base, own)
        };
        (y, shadow, erased(tape, back))
    }
}

macro_rules! borrowed {
    ($($float:ty)*) => {$(
        impl Exponent<$float> for &$float {
            type Shadow = Ref<Real<$float>>;
            #[inline]
            fn raise(self, tape: &impl Mode, (base, own): Shadows<$float, Self>, x: $float) -> Raised<$float, Self> {
                let (y, shadow, rule) = Float(x).__rule2_powf(tape, (base, Any(own)), *self);
                let back = move |seed| {
                    let (base, Any(own)) = rule.run(seed);
                    (base, own)
                };
                (y, shadow, erased(tape, back))
            }
        }
    )*};
}
borrowed!(f32 f64);

macro_rules! whole {
    ($($integer:ty)*) => {$(
        impl<T: Scalar> Exponent<T> for $integer {
            type Shadow = Nil;
            #[inline]
            fn raise(self, tape: &impl Mode, (base, own): Shadows<T, Self>, x: T) -> Raised<T, Self> {
                let (y, shadow, rule) = Float(x).__rule2_powi(tape, (base, Any(own)), self.into());
                (y, shadow, erased(tape, move |seed| (rule.run(seed).0, own)))
            }
        }
    )*};
}
whole!(i8 u8 i16 u16 i32);

/// The bounds refuse a type parameter that has these names from another trait.
impl<T: Scalar> Float<T> {
    #[inline]
    pub fn __rule2_pow<E: Exponent<T>>(
        self,
        tape: &impl Mode,
        shadows: Shadows<T, E>,
        exponent: E,
    ) -> Raised<T, E>
    where
        T: Pow<E>,
    {
        exponent.raise(tape, shadows, self.0)
    }

    #[inline]
    pub fn __rule1_inv(
        self,
        tape: &impl Mode,
        shadows: (Real<T>,),
    ) -> Outcome<T, Real<T>, (Real<T>,)>
    where
        T: Inv,
    {
        let (y, shadow, rule) = self.__rule1_recip(tape, shadows);
        (y, shadow, erase(tape, rule))
    }

    #[inline]
    pub fn __rule1_as_<B>(
        self,
        tape: &impl Mode,
        (dx,): (Real<T>,),
    ) -> Outcome<B, B::Shadow, (Real<T>,)>
    where
        T: AsPrimitive<B>,
        B: Mirror<Shadow: Numeral> + Copy + 'static,
    {
        let shadow: B::Shadow =
            if tape.has_tangents() { Numeral::from_real(dx) } else { Shadow::zero() };
        (self.0.as_(), shadow, erased(tape, |seed: B::Shadow| (seed.cast(),)))
    }
}
