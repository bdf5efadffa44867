//! The methods of `f32` and `f64`. One line gives a method's partial derivatives, for both modes.

use super::arithmetic::Operand;
use super::guards::{optimistic, zero_if};
use super::recalled::{Exp, Recalled, Sqrt, Tanh};
use crate::Scalar;
use crate::runtime::{Any, Mode, Mut, Number, Pullback, Real, Shadow, When, pullback};
use core::marker::PhantomData;
use differentiable_macros::rules;

/// A float as the receiver of a rule. Wrapped, it is not mistaken for a user's `impl Trait for f64`.
pub struct Float<T>(pub T);

/// `seed * slope`, and 0 if either is: what `max` did not choose has no say, even if it is NaN.
#[inline(always)]
fn scale<T: Scalar>(seed: T, slope: T) -> T {
    zero_if(T::vanishes(seed) | T::vanishes(slope), || seed * slope)
}

/// [`scale`] beside a method's call, which mostly keeps a loop from being vectorised.
#[inline(always)]
fn chain<T: Scalar>(seed: T, slope: T) -> T {
    optimistic(true, || seed * slope, || scale(seed, slope))
}

/// The pullback of a method of one float: its slope.
#[derive(Clone, Copy)]
pub struct Slope<T>(pub(super) T);

impl<T: Scalar> Pullback for Slope<T> {
    type Seed = Real<T>;
    type Back = (Real<T>,);
    #[inline(always)]
    fn run(self, seed: Real<T>) -> (Real<T>,) {
        (Real(chain(seed.0, self.0)),)
    }
}

/// The pullback of a method with one more argument, whose slope is kept only if it is active.
pub struct Slopes<T: Scalar, S: Operand<T>>(T, When<S::Active, T>);
crate::runtime::always_copy!([T: Scalar, S: Operand<T>] Slopes<T, S>);

impl<T: Scalar, S: Operand<T>> Pullback for Slopes<T, S> {
    type Seed = Real<T>;
    type Back = (Real<T>, Any<S>);
    #[inline(always)]
    fn run(self, Real(seed): Real<T>) -> Self::Back {
        let other = self.1.get().map_or_else(S::zero, |slope| S::from_adjoint(scale(seed, slope)));
        (Real(scale(seed, self.0)), Any(other))
    }
}

pub type OfOne<T> = (T, Real<T>, Slope<T>);
pub type OfTwo<T, S> = (T, Real<T>, Slopes<T, S>);

/// The outcome of `y = f(x)`, given `f'(x)`.
#[inline(always)]
pub fn of_one<T: Scalar>(tape: &impl Mode, dx: Real<T>, y: T, slope: T) -> OfOne<T> {
    (
        y,
        if tape.is_forward() { Real::watched(chain(dx.0, slope)) } else { Real::zero() },
        Slope(slope),
    )
}

/// The outcome of `y = f(a, b)`, given its two partial derivatives.
#[inline(always)]
pub fn of_two<T: Scalar, S: Operand<T>>(
    tape: &impl Mode,
    (da, Any(db)): (Real<T>, Any<S>),
    y: T,
    by_a: T,
    by_b: impl FnOnce() -> T,
) -> OfTwo<T, S> {
    let by_b = When::new(by_b);
    let (_, mut dy, _) = of_one(tape, da, y, by_a);
    if let Some(by_b) = by_b.get().filter(|_| tape.is_forward()) {
        dy.accumulate(Real(scale(db.tangent(), by_b)));
    }
    (y, dy, Slopes(by_a, by_b))
}

/// The pullback of `max` and `min`: whether they chose the receiver.
pub struct Choice<T, S>(bool, PhantomData<(T, S)>);
crate::runtime::always_copy!([T, S] Choice<T, S>);

impl<T: Scalar, S: Operand<T>> Pullback for Choice<T, S> {
    type Seed = Real<T>;
    type Back = (Real<T>, Any<S>);
    #[inline(always)]
    fn run(self, Real(seed): Real<T>) -> Self::Back {
        let (da, db) = if self.0 { (seed, T::zero()) } else { (T::zero(), seed) };
        (Real(da), Any(S::from_adjoint(db)))
    }
    #[inline(always)]
    fn sole_source(self) -> Option<usize> {
        Some(usize::from(!self.0))
    }
}

pub type Chosen<T, S> = (T, Real<T>, Choice<T, S>);

/// The outcome of a `y` that is `a` or else the other operand.
#[inline(always)]
fn chosen<T: Scalar, S: Operand<T>>(
    tape: &impl Mode,
    (da, Any(db)): (Real<T>, Any<S>),
    a: T,
    y: T,
) -> Chosen<T, S> {
    let dy = if y == a { da } else { Real(db.tangent()) };
    (y, if tape.is_forward() { dy } else { Real::zero() }, Choice(y == a, PhantomData))
}

#[inline(always)]
pub(super) fn constant<T: Scalar>(value: f64) -> T {
    <T as num_traits::NumCast>::from(value).expect("every float converts to every other")
}

#[inline(always)]
fn one_if<T: Scalar>(condition: bool) -> T {
    if condition { T::one() } else { T::zero() }
}

/// -1, 0 or 1.
#[inline(always)]
fn sign<T: Scalar>(x: T) -> T {
    if x.is_zero() { T::zero() } else { x.signum() }
}

/// `a / r²`, and 0 at the origin and at infinity. It divides twice, as the square could overflow.
#[inline(always)]
fn turn<T: Scalar>(a: T, r: T) -> T {
    if r.is_infinite() { T::zero() } else { direction(direction(a, r), r) }
}

/// `a / r`, and 0 at the origin.
#[inline(always)]
fn direction<T: Scalar>(a: T, r: T) -> T {
    if r.is_zero() { T::zero() } else { a / r }
}

macro_rules! float_rules {
    (
        of_one($x:ident, $y:ident) { $($unary:ident $(= $unary_value:expr)? => $slope:expr;)* }
        recalled { $($recalled:ident => $recall:ident;)* }
        of_two($a:ident, $b:ident) { $($binary:ident $(= $binary_value:expr)? => $by_a:expr, $by_b:expr;)* }
        $($other:tt)*
    ) => {
        /// Each method's value with its partial derivatives, for the rules and for dual numbers.
        #[allow(unused_variables)]
        pub(crate) mod slopes {
            use super::*;

            $(#[inline(always)]
            pub fn $unary<T: Scalar>($x: T) -> (T, T) {
                let $y = float_rules!(@first $($unary_value,)? $x.$unary());
                ($y, $slope)
            })*

            $(#[inline(always)]
            pub fn $recalled<T: Scalar>(x: T) -> (T, T) {
                let y = x.$recalled();
                (y, Recalled::<T, $recall>::new(x, y).slope())
            })*

            $(#[inline(always)]
            pub fn $binary<T: Scalar>($a: T, $b: T) -> (T, T, impl FnOnce() -> T) {
                let $y = float_rules!(@first $($binary_value,)? $a.$binary($b));
                ($y, $by_a, move || $by_b)
            })*

            #[inline(always)]
            pub fn powi<T: Scalar>(x: T, n: i32) -> (T, T) {
                let lower = n.checked_sub(1).map_or_else(|| x.powi(n) / x, |m| x.powi(m));
                (x.powi(n), scale(constant(n.into()), lower))
            }
        }

        #[rules(markers = FloatMarkers)]
        impl<T: Scalar> Float<T> {
            $(fn $unary<M: Mode>(self, tape: &M, (dx,): (Real<T>,)) -> OfOne<T> {
                let (y, slope) = slopes::$unary(self.0);
                of_one(tape, dx, y, slope)
            })*

            $(fn $recalled<M: Mode>(self, tape: &M, (dx,): (Real<T>,)) -> (T, Real<T>, Recalled<T, $recall>) {
                let y = self.0.$recalled();
                let pullback = Recalled::new(self.0, y);
                (y, of_one(tape, dx, y, pullback.slope()).1, pullback)
            })*

            $(fn $binary<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), other: T) -> OfTwo<T, S> {
                let (y, by_a, by_b) = slopes::$binary(self.0, other);
                of_two(tape, shadows, y, by_a, by_b)
            })*

            $($other)*
        }
    };
    (@first $value:expr $(, $ignored:expr)?) => { $value };
}

use core::f64::consts::{LN_2, LN_10};

float_rules! {
    of_one(x, y) {
        sin => x.cos();
        cos => -x.sin();
        tan => T::one() + y * y;
        asin => ((T::one() - x) * (T::one() + x)).sqrt().recip();
        acos => -((T::one() - x) * (T::one() + x)).sqrt().recip();
        atan => (T::one() + x * x).recip();
        sinh => x.cosh();
        cosh => x.sinh();
        asinh => x.hypot(T::one()).recip();
        acosh => ((x - T::one()).sqrt() * (x + T::one()).sqrt()).recip();
        atanh => ((T::one() - x) * (T::one() + x)).recip();
        exp2 => y * constant(LN_2);
        exp_m1 => x.exp();
        ln => x.recip();
        ln_1p => (T::one() + x).recip();
        log2 => x.recip() / constant(LN_2);
        log10 => x.recip() / constant(LN_10);
        cbrt => (constant::<T>(3.0) * y * y).recip();
        recip => -y * y;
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
        atan2 => turn(b, a.hypot(b)), turn(-a, a.hypot(b));
        hypot => direction(a, y), direction(b, y);
        powf => scale(b, a.powf(b - T::one())), if a.is_zero() && b >= T::zero() { T::zero() } else { scale(y, a.ln()) };
        log => (a * b.ln()).recip(), -y / b.ln() / b;
        copysign => sign(a) * T::one().copysign(b), T::zero();
        midpoint = a.std_midpoint(b) => constant(0.5), constant(0.5);
        rem_euclid = a.std_rem_euclid(b) => T::one(), -a.std_div_euclid(b);
        div_euclid = a.std_div_euclid(b) => T::zero(), T::zero();
    }

    fn powi<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), n: i32) -> OfTwo<T, S> {
        let (y, slope) = slopes::powi(self.0, n);
        of_two(tape, shadows, y, slope, T::zero)
    }

    fn max<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: T) -> Chosen<T, S> {
        chosen(tape, shadows, self.0, self.0.max(b))
    }

    fn min<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: T) -> Chosen<T, S> {
        chosen(tape, shadows, self.0, self.0.min(b))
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
        let (below, above) = (self.0 < low, self.0 > high);
        of_three(tape, shadows, self.0.clamp(low, high), [!below && !above, below, above].map(one_if))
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

    fn div<M: Mode, S: Operand<T>>(self, tape: &M, shadows: (Real<T>, Any<S>), b: impl Number<T>) -> OfTwo<T, S> {
        let (y, b) = (self.0 / b.number(), b.number());
        of_two(tape, shadows, y, b.recip(), || -y / b)
    }
}

type Three<T> = (Real<T>, Real<T>, Real<T>);
pub type OfThree<T> = (T, Real<T>, Gradient<T>);

/// The pullback of a method of three floats.
#[derive(Clone, Copy)]
pub struct Gradient<T>([T; 3]);

impl<T: Scalar> Pullback for Gradient<T> {
    type Seed = Real<T>;
    type Back = Three<T>;
    #[inline(always)]
    fn run(self, seed: Real<T>) -> Three<T> {
        self.0.map(|slope| Real(scale(seed.0, slope))).into()
    }
}

#[inline(always)]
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
pub struct InPlace<T: Scalar, S: Operand<T>>(crate::runtime::Cell<Real<T>>, Slopes<T, S>);
crate::runtime::always_copy!([T: Scalar, S: Operand<T>] InPlace<T, S>);

impl<T: Scalar, S: Operand<T>> Pullback for InPlace<T, S> {
    type Seed = ();
    type Back = (Mut<Real<T>>, Any<S>);
    #[inline(always)]
    fn run(self, (): ()) -> Self::Back {
        let (da, db) = self.1.run(self.0.take());
        self.0.add(da);
        (Mut::zero(), db)
    }
}

macro_rules! assign_rules {
    ($($name:ident $rule:ident),*) => {
        #[rules]
        impl<T: Scalar> FloatAssignRules<T> for T {
            $(fn $name<M: Mode, S: Operand<T>>(&mut self, tape: &M, (da, db): (Mut<Real<T>>, Any<S>), b: impl Number<T>)
            -> ((), (), InPlace<T, S>) {
                let cell = da.cell(tape);
                let (value, shadow, slopes) = Float(*self).$rule(tape, (cell.load(tape), db), b);
                *self = value;
                cell.store(tape, shadow);
                ((), (), InPlace(cell, slopes))
            })*
        }
    };
}
assign_rules!(add_assign __rule2_add, sub_assign __rule2_sub, mul_assign __rule2_mul, div_assign __rule2_div);
