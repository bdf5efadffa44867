//! The methods of `f32` and `f64`. One line gives a method's partial derivatives, for both modes.

use super::arithmetic::Operand;
use super::formulas::*;
use super::guards::{optimistic, scale};
use super::recalled::{Exp, Recalled, Sqrt, Tanh};
use super::slope::{Divisor, Factored, NegatedSquare, Slope};
use super::ties::{Chosen, chosen, clamp_slopes};
use crate::Scalar;
use crate::engine::{
    Any, Associated, Float, Mode, Mut, Number, Pullback, Real, Shadow, When, pullback,
};
use core::marker::PhantomData;
use differentiable_macros::rules;

/// [`Slope::times`] beside a method's call, which mostly keeps a loop from being vectorised.
#[cfg_attr(not(debug_assertions), inline)]
fn chain<T: Scalar>(seed: T, slope: impl Slope<T>) -> T {
    optimistic(true, || slope.unguarded(seed), || slope.times(seed))
}

/// The pullback of a method of one float: its slope.
#[derive(Clone, Copy)]
pub struct Chain<T, A>(A, PhantomData<T>);

impl<T, A> Chain<T, A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(slope: A) -> Self {
        Self(slope, PhantomData)
    }
}

impl<T: Scalar, A: Slope<T>> Pullback for Chain<T, A> {
    type Seed = Real<T>;
    type Back = (Real<T>,);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Real<T>) -> (Real<T>,) {
        (Real(chain(seed.0, self.0)),)
    }
}

/// The pullback of a method with one more argument, whose slope is kept only if it is active.
pub struct Slopes<T, S: Operand<T>, A, B: Copy>(A, When<S::Active, B>);
crate::engine::always_copy!([T, S: Operand<T>, A: Copy, B: Copy] Slopes<T, S, A, B>);

impl<T: Scalar, S: Operand<T>, A: Slope<T>, B: Slope<T>> Pullback for Slopes<T, S, A, B> {
    type Seed = Real<T>;
    type Back = (Real<T>, Any<S>);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, Real(seed): Real<T>) -> Self::Back {
        let other = self.1.get().map_or_else(S::zero, |slope| S::from_adjoint(slope.times(seed)));
        (Real(self.0.times(seed)), Any(other))
    }
}

pub type OfOne<T, A = T> = (T, Real<T>, Chain<T, A>);
pub type OfTwo<T, S, A = T, B = A> = (T, Real<T>, Slopes<T, S, A, B>);

/// The outcome of `y = f(x)`, given `f'(x)`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn of_one<T: Scalar, A: Slope<T>, M: Mode>(
    tape: &M,
    dx: Real<T>,
    y: T,
    slope: A,
) -> OfOne<T, A> {
    (
        y,
        if !M::SURELY_REVERSE && tape.is_forward() {
            Real::watched(chain(dx.0, slope))
        } else {
            Real::zero()
        },
        Chain::new(slope),
    )
}

/// The outcome of `y = f(a, b)`, given its two partial derivatives.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn of_two<T: Scalar, S: Operand<T>, A: Slope<T>, B: Slope<T>, M: Mode>(
    tape: &M,
    (da, Any(db)): (Real<T>, Any<S>),
    y: T,
    by_a: A,
    by_b: impl FnOnce() -> B,
) -> OfTwo<T, S, A, B> {
    let by_b = When::new(by_b);
    let (_, mut dy, _) = of_one(tape, da, y, by_a);
    if !M::SURELY_REVERSE
        && tape.is_forward()
        && let Some(by_b) = by_b.get()
    {
        dy.accumulate(Real(by_b.times(db.tangent())));
    }
    (y, dy, Slopes(by_a, by_b))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn constant<T: Scalar>(value: f64) -> T {
    <T as num_traits::NumCast>::from(value).expect("every float converts to every other")
}

/// The type of a slope in a table: a float, unless its line names another [`Slope`].
macro_rules! form {
    ($float:ty) => { $float };
    ($float:ty, $form:ident) => { $form<$float> };
}
#[cfg(feature = "libm")]
pub(crate) use form;

macro_rules! float_rules {
    (
        of_one($x:ident, $y:ident) { $($unary:ident $(: $form:ident)? $(= $unary_value:expr)? => $slope:expr;)* }
        recalled { $($recalled:ident => $recall:ident;)* }
        of_two($a:ident, $b:ident) { $($binary:ident $(: $forms:ident)? $(= $binary_value:expr)? => $by_a:expr, $by_b:expr;)* }
        $($other:tt)*
    ) => {
        /// Each method's value with its partial derivatives, for the rules and for dual numbers.
        #[allow(unused_variables)]
        pub(crate) mod slopes {
            use super::*;

            $(#[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $unary<T: Scalar>($x: T) -> (T, form!(T $(, $form)?)) {
                let $y = float_rules!(@first $($unary_value,)? $x.$unary());
                ($y, $slope)
            })*

            $(#[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $recalled<T: Scalar>(x: T) -> (T, T) {
                let y = x.$recalled();
                (y, Recalled::<T, $recall>::new(x, y).slope())
            })*

            $(#[cfg_attr(not(debug_assertions), inline(always))]
            pub fn $binary<T: Scalar>($a: T, $b: T)
            -> (T, form!(T $(, $forms)?), impl FnOnce() -> form!(T $(, $forms)?)) {
                let $y = float_rules!(@first $($binary_value,)? $a.$binary($b));
                ($y, $by_a, move || $by_b)
            })*

            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn powi<T: Scalar>(x: T, n: i32) -> (T, Factored<T>) {
                let y = x.powi(n);
                (y, powi_slope(x, n, y))
            }
        }

        #[rules(markers = FloatMarkers)]
        impl<T: Scalar> Float<T> {
            $(fn $unary<M: Mode>(self, tape: &M, (dx,): (Real<T>,)) -> OfOne<T, form!(T $(, $form)?)> {
                let (y, slope) = slopes::$unary(self.0);
                of_one(tape, dx, y, slope)
            })*

            $(fn $recalled<M: Mode>(self, tape: &M, (dx,): (Real<T>,)) -> (T, Real<T>, Recalled<T, $recall>) {
                let y = self.0.$recalled();
                let pullback = Recalled::new(self.0, y);
                (y, of_one(tape, dx, y, pullback.slope()).1, pullback)
            })*

            $(fn $binary<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), other: T)
            -> OfTwo<T, S, form!(T $(, $forms)?)> {
                let (y, by_a, by_b) = slopes::$binary(self.0, other);
                of_two(tape, shadows, y, by_a, by_b)
            })*

            $($other)*
        }

        /// The same by a path that only rustc can follow, as that of an alias or of `Self`.
        #[rules]
        impl<T: Scalar> Associated<T> {
            $(fn $unary<M: Mode>(tape: &M, shadows: (Real<T>,), x: T) -> OfOne<T, form!(T $(, $form)?)> {
                let (y, slope) = slopes::$unary(x);
                of_one(tape, shadows.0, y, slope)
            })*

            $(fn $recalled<M: Mode>(tape: &M, shadows: (Real<T>,), x: T) -> OfOne<T> {
                let (y, slope) = slopes::$recalled(x);
                of_one(tape, shadows.0, y, slope)
            })*

            $(fn $binary<M: Mode, S: Operand<T>>(tape: &M, shadows: (Real<T>, Any<S>), a: T, b: T)
                -> OfTwo<T, S, form!(T $(, $forms)?)>
            {
                let (y, by_a, by_b) = slopes::$binary(a, b);
                of_two(tape, shadows, y, by_a, by_b)
            })*
        }
    };
    (@first $value:expr $(, $ignored:expr)?) => { $value };
}

use core::f64::consts::{LN_2, LOG2_E, LOG10_E};

float_rules! {
    of_one(x, y) {
        sin => x.cos();
        cos => -x.sin();
        tan => T::one() + y * y;
        asin => one_minus_square(x).sqrt().recip();
        acos => -one_minus_square(x).sqrt().recip();
        atan: Factored => atan_slope(x);
        sinh => x.cosh();
        cosh => x.sinh();
        asinh => x.hypot(T::one()).recip();
        acosh => ((x - T::one()).sqrt() * (x + T::one()).sqrt()).recip();
        atanh => one_minus_square(x).recip();
        exp2 => y * constant(LN_2);
        exp_m1 => x.exp();
        ln: Divisor => Divisor(x);
        ln_1p: Divisor => Divisor(T::one() + x);
        log2: Factored => Factored::quotient(constant(LOG2_E), x);
        log10: Factored => Factored::quotient(constant(LOG10_E), x);
        cbrt => (constant::<T>(3.0) * y * y).recip();
        recip: NegatedSquare => NegatedSquare(y);
        abs => sign(x);
        neg = -x => -T::one();
        fract => T::one();
        to_degrees => T::one().to_degrees();
        to_radians => T::one().to_radians();
        next_up = x.std_next_up() => T::one();
        next_down = x.std_next_down() => T::one();
        floor => T::zero();
        ceil => T::zero();
        round => T::zero();
        trunc => T::zero();
        signum => T::zero();
        round_ties_even = x.std_round_ties_even() => T::zero();
    }

    recalled { exp => Exp; sqrt => Sqrt; tanh => Tanh; }

    of_two(a, b) {
        atan2: Factored => over_squares(b, a), over_squares(-a, b);
        hypot => cosine(a, b, y), cosine(b, a, y);
        powf: Factored => base_slope(a, b, y), exponent_slope(a, b, y);
        log: Factored => Factored::quotient(b.ln().recip(), a), Factored::quotient(-y / b.ln(), b);
        copysign => sign(a) * T::one().copysign(b), T::zero();
        midpoint = a.std_midpoint(b) => constant(0.5), constant(0.5);
        rem_euclid: Factored = a.std_rem_euclid(b) => Factored::whole(T::one()), modulus_slope(a, b, y);
        div_euclid = a.std_div_euclid(b) => T::zero(), T::zero();
    }

    fn powi<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), n: i32) -> OfTwo<T, S, Factored<T>, T> {
        let (y, slope) = slopes::powi(self.0, n);
        of_two(tape, shadows, y, slope, T::zero)
    }

    fn max<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: T) -> Chosen<T, S> {
        chosen(tape, shadows, (self.0, b), self.0.max(b))
    }

    fn min<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: T) -> Chosen<T, S> {
        chosen(tape, shadows, (self.0, b), self.0.min(b))
    }

    fn sin_cos<M: Mode>(self, tape: &M, (dx,): (Real<T>,))
    -> ((T, T), (Real<T>, Real<T>), impl Pullback<Seed = (Real<T>, Real<T>), Back = (Real<T>,)> + use<T, M>) {
        let (sin, cos) = self.0.sin_cos();
        let tangents = (of_one(tape, dx, sin, cos).1, of_one(tape, dx, cos, -sin).1);
        let back = move |(ds, dc): (Real<T>, Real<T>)| (Real(scale(ds.0, cos) - scale(dc.0, sin)),);
        ((sin, cos), tangents, pullback(back))
    }

    fn mul_add<M: Mode>(self, tape: &M, shadows: Three<T>, a: T, b: T) -> OfThree<T> {
        of_three(tape, shadows, self.0.mul_add(a, b), [a, self.0, T::one()])
    }

    fn clamp<M: Mode>(self, tape: &M, shadows: Three<T>, low: T, high: T) -> OfThree<T> {
        of_three(tape, shadows, self.0.clamp(low, high), clamp_slopes(self.0, low, high))
    }

    fn add<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: impl Number<T>) -> OfTwo<T, S> {
        of_two(tape, shadows, self.0 + b.number(), T::one(), T::one)
    }

    fn sub<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: impl Number<T>) -> OfTwo<T, S> {
        of_two(tape, shadows, self.0 - b.number(), T::one(), || -T::one())
    }

    fn mul<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: impl Number<T>) -> OfTwo<T, S> {
        of_two(tape, shadows, self.0 * b.number(), b.number(), || self.0)
    }

    fn div<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: impl Number<T>)
    -> OfTwo<T, S, Divisor<T>, Factored<T>> {
        let (y, b) = (self.0 / b.number(), b.number());
        of_two(tape, shadows, y, Divisor(b), || Factored::quotient(-y, b))
    }
}

macro_rules! by_path {
    ($($name:ident $rule:ident [$($operand:ident)?] ($shadows:ty $(, $other:ident: $type:ty)*) -> $outcome:ty;)*) => {
        #[rules]
        impl<T: Scalar> Associated<T> {
            $(fn $name<M: Mode $(, $operand: Operand<T>)?>(tape: &M, shadows: $shadows, x: T $(, $other: $type)*) -> $outcome {
                Float(x).$rule(tape, shadows $(, $other)*)
            })*
        }
    };
}
by_path! {
    powi __rule2_powi [S] ((Real<T>, Any<S>), n: i32) -> OfTwo<T, S, Factored<T>, T>;
    max __rule2_max [S] ((Real<T>, Any<S>), b: T) -> Chosen<T, S>;
    min __rule2_min [S] ((Real<T>, Any<S>), b: T) -> Chosen<T, S>;
    mul_add __rule3_mul_add [] (Three<T>, a: T, b: T) -> OfThree<T>;
    clamp __rule3_clamp [] (Three<T>, low: T, high: T) -> OfThree<T>;
    sin_cos __rule1_sin_cos [] ((Real<T>,)) -> ((T, T), Two<T>, impl Pullback<Seed = Two<T>, Back = (Real<T>,)> + use<>);
}

type Two<T> = (Real<T>, Real<T>);
type Three<T> = (Real<T>, Real<T>, Real<T>);
pub type OfThree<T> = (T, Real<T>, Gradient<T>);

/// The pullback of a method of three floats.
#[derive(Clone, Copy)]
pub struct Gradient<T>([T; 3]);

impl<T: Scalar> Pullback for Gradient<T> {
    type Seed = Real<T>;
    type Back = Three<T>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: Real<T>) -> Three<T> {
        self.0.map(|slope| Real(scale(seed.0, slope))).into()
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn of_three<T: Scalar>(
    tape: &impl Mode,
    (da, db, dc): Three<T>,
    y: T,
    slopes: [T; 3],
) -> OfThree<T> {
    let tangent = scale(da.0, slopes[0]) + scale(db.0, slopes[1]) + scale(dc.0, slopes[2]);
    (y, if tape.is_forward() { Real::watched(tangent) } else { Real::zero() }, Gradient(slopes))
}

/// The pullback of `a.mul_assign(b)` and its like: `a`'s cell, and the slopes of its new value.
pub struct InPlace<T: Scalar, S: Operand<T>, A, B: Copy>(
    crate::engine::Cell<Real<T>>,
    Slopes<T, S, A, B>,
);
crate::engine::always_copy!([T: Scalar, S: Operand<T>, A: Copy, B: Copy] InPlace<T, S, A, B>);

impl<T: Scalar, S: Operand<T>, A: Slope<T>, B: Slope<T>> Pullback for InPlace<T, S, A, B> {
    type Seed = ();
    type Back = (Mut<Real<T>>, Any<S>);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, (): ()) -> Self::Back {
        let (da, db) = self.1.run(self.0.take());
        self.0.add(da);
        (Mut::zero(), db)
    }
}

macro_rules! assign_rules {
    ($($name:ident $rule:ident: $by_a:ty, $by_b:ty;)*) => {
        #[rules]
        impl<T: Scalar> FloatAssignRules<T> for T {
            $(fn $name<M: Mode, S: Operand<T>>(&mut self, tape: &M, (da, db): (Mut<Real<T>>, Any<S>), b: impl Number<T>)
            -> ((), (), InPlace<T, S, $by_a, $by_b>) {
                let cell = da.cell(tape);
                let (value, shadow, slopes) = Float(*self).$rule(tape, (cell.load(tape), db), b);
                *self = value;
                cell.store(tape, shadow);
                ((), (), InPlace(cell, slopes))
            })*
        }
    };
}
assign_rules! {
    add_assign __rule2_add: T, T;
    sub_assign __rule2_sub: T, T;
    mul_assign __rule2_mul: T, T;
    div_assign __rule2_div: Divisor<T>, Factored<T>;
}
