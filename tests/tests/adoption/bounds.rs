use differentiable::prelude::*;
use num_traits::{Float, Num, NumAssign};
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg};
use tests::check;

#[derive(Differentiable, Clone, Copy)]
struct Metres(f64);

#[differentiable]
impl Add for Metres {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Metres(self.0 + other.0)
    }
}

#[differentiable]
impl AddAssign for Metres {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[differentiable]
impl Mul<f64> for Metres {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Metres(self.0 * factor)
    }
}

#[test]
fn a_number_trait_of_the_crates_own() {
    #[differentiable]
    trait Number:
        Copy
        + Add<Output = Self>
        + Mul<Output = Self>
        + Div<Output = Self>
        + Neg<Output = Self>
        + MulAssign
    {
        const HALF: Self;
        fn root(self) -> Self;
        fn falloff(&self) -> Self {
            -*self / (*self * *self + Self::HALF).root()
        }
    }
    #[differentiable]
    impl Number for f64 {
        const HALF: f64 = 0.5;
        fn root(self) -> f64 {
            self.sqrt()
        }
    }
    #[differentiable]
    impl Number for i32 {
        const HALF: i32 = 0;
        fn root(self) -> i32 {
            self.isqrt()
        }
    }
    #[differentiable]
    fn product<N: Number>(factors: &[N]) -> N {
        let mut product = N::HALF;
        for factor in factors {
            product *= factor.falloff() + N::root(*factor);
        }
        product
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        product(x) + f64::from(product(&[4, x.len() as i32]))
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn a_trait_that_stands_for_float() {
    trait Precision: Float + std::fmt::Debug {}
    impl<T: Float + std::fmt::Debug> Precision for T {}
    #[differentiable]
    trait Smooth: Precision {
        fn softplus(self) -> Self {
            self.exp().ln_1p()
        }
    }
    #[differentiable]
    impl Smooth for f64 {}
    #[differentiable]
    fn g<T: Smooth>(x: T) -> T {
        T::from(x).unwrap().softplus() * x
    }
    #[differentiable]
    fn h<T: Precision>(x: T) -> T {
        x.sin() * T::from(2).unwrap()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        g(x[0]) * h(x[1])
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn bounds_of_operators() {
    #[differentiable]
    fn sum<L: Add<R>, R>(left: L, right: R) -> <L as Add<R>>::Output {
        left + right
    }
    #[differentiable]
    fn lerp<V>(a: V, b: V, t: f64) -> V
    where
        V: Mul<f64, Output = V> + AddAssign,
    {
        let mut mixed = a * (1.0 - t);
        mixed += b * t;
        mixed
    }
    #[differentiable]
    fn square<T>(x: &T) -> T
    where
        for<'a> &'a T: Mul<&'a T, Output = T>,
    {
        x * x
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let both = sum(Metres(x[0]), lerp(Metres(x[1]), Metres(2.0), x[0]));
        both.0 * lerp(x[0], square::<f64>(&x[1]), x[1]) + sum(x[0], &x[1])
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn bounds_of_num_traits() {
    #[differentiable]
    fn horner<T: Num + Copy>(coefficients: &[T], x: T) -> T {
        coefficients.iter().fold(T::zero(), |sum, &c| sum * x + c)
    }
    #[differentiable]
    fn squares<T: NumAssign + Copy + std::iter::Sum>(x: &[T]) -> T {
        let mut total: T = x.iter().map(|&v| v * v).sum();
        total /= horner(x, x[0]);
        total
    }
    #[differentiable]
    fn generic<T: Float + NumAssign + std::iter::Sum>(x: &[T]) -> T {
        squares(x).sin()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        generic(x)
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn associated_types() {
    #[differentiable]
    trait Space {
        type Scalar: Float;
        type Point: Add<Output = Self::Point> + Copy;
        fn point(&self) -> Self::Point;
        fn length(point: Self::Point) -> Self::Scalar;
        fn reach(&self) -> Self::Scalar
        where
            Self: Sized,
        {
            Self::length(self.point() + self.point()).sqrt()
        }
    }
    #[differentiable]
    impl Space for Metres {
        type Scalar = f64;
        type Point = Metres;
        fn point(&self) -> Metres {
            *self * self.0
        }
        fn length(point: Metres) -> f64 {
            point.0
        }
    }
    #[differentiable]
    fn generic<S: Space>(space: &S) -> S::Scalar {
        space.reach().sin() * S::length(space.point())
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        generic(&Metres(x[0] * x[1]))
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn bounds_of_conversions() {
    #[differentiable]
    impl From<f64> for Metres {
        fn from(feet: f64) -> Self {
            Metres(0.3 * feet * feet)
        }
    }
    #[differentiable]
    fn length<L>(length: L) -> f64
    where
        Metres: From<L>,
    {
        Metres::from(length).0
    }
    #[differentiable]
    fn cast<T: Float, N: num_traits::NumCast + Copy>(x: T, n: N) -> T {
        x * T::from(n).unwrap() + T::from(n.to_f64().unwrap().sin()).unwrap()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        length(x[0]) * length(Metres(x[1])) + cast(x[0], x[1]) * cast(x[1], x.len())
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn the_free_cast_of_num_traits() {
    #[differentiable]
    fn cast<T: num_traits::Float>(x: f64) -> T {
        num_traits::cast::<f64, T>(x).unwrap()
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let single: f32 = num_traits::cast(x).unwrap();
        cast::<f64>(x) * single as f64 * num_traits::cast::<f64, i32>(x).unwrap() as f64
    }
    assert_eq!(value_with_gradient!(at: 2.5, in: f), (12.5, 10.0));
}

#[test]
fn the_other_number_traits_of_num_traits() {
    use num_traits::{Signed, float::FloatCore, real::Real};
    #[differentiable]
    fn limited<T: FloatCore>(limit: T, value: T) -> T {
        limit.min(value.abs()) * value.signum() + value.powi(3).recip().clamp(-limit, limit)
    }
    #[differentiable]
    fn wave<T: Real>(x: T, y: T) -> T {
        x.sin().mul_add(y.sqrt(), x.hypot(y)).max(x) + y.powf(T::one() + T::one())
    }
    #[differentiable]
    fn signed_square<T: Signed + Copy>(x: T) -> T {
        x.abs() * x + x.signum()
    }
    check_gradient!(at: 2.0, -1.5, in: |a: f64, b: f64| limited(a, b) * limited(a, b * 2.0));
    check_gradient!(at: 0.4, 1.5, in: wave::<f64>);
    let square = |x: f64| gradient!(at: x, in: |x| signed_square(x) * f64::from(signed_square(2)));
    assert_eq!(square(-3.0), 30.0);
    assert_eq!(derivative!(at: -3.0, in: signed_square::<f64>), 6.0);
}

#[test]
fn references_and_methods_of_num_traits() {
    use num_traits::{Euclid, Inv, MulAdd, NumAssignRef, Pow};
    #[differentiable]
    fn mixed<T>(mut a: T, b: T) -> T
    where
        T: Copy
            + NumAssignRef
            + Euclid
            + MulAdd<Output = T>
            + Inv<Output = T>
            + Pow<u8, Output = T>,
    {
        a *= &b;
        a.mul_add(b.inv(), b.pow(3)).rem_euclid(&a)
    }
    check_gradient!(at: 0.7, 1.1, in: mixed::<f64>);
}

#[test]
fn an_index_under_a_bound() {
    #[differentiable]
    fn scale<V: std::ops::IndexMut<usize, Output = f64>>(mut values: V) -> f64 {
        values[0] *= values[1];
        values[0].sin()
    }
    check_gradient!(at: [0.7, 1.1], in: |x: [f64; 2]| scale(x) * scale(x.to_vec()));
}

#[derive(Differentiable)]
struct Labelled<'a, L>
where
    L: std::fmt::Debug,
{
    #[no_derivative]
    labels: &'a [L],
    weight: f64,
}

#[test]
fn a_parameter_of_constant_fields_needs_no_derive() {
    #[differentiable]
    fn total<L: std::fmt::Debug>(it: &Labelled<L>) -> f64 {
        it.weight * it.labels.len() as f64
    }

    // Nor need it be `'static`.
    #[differentiable(wrt(weight))]
    fn weighed<L: std::fmt::Debug>(labels: &[L], weight: f64) -> f64 {
        total(&Labelled { labels, weight })
    }
    let label = std::fmt::Error;
    assert_eq!(gradient!(at: 1.0, in: |weight| weighed(&[&label; 3], weight)), 3.0);
}

#[derive(Differentiable)]
struct Quantity<Unit>(f64, std::marker::PhantomData<Unit>);

#[test]
fn a_unit_needs_no_derive() {
    enum Metre {}

    #[differentiable]
    fn squared<Unit>(it: Quantity<Unit>) -> f64 {
        it.0 * it.0
    }
    let slope = gradient!(at: 3.0, in: |x| squared(Quantity::<Metre>(x, Default::default())));
    assert_eq!(slope, 6.0);
}

#[test]
fn a_real_is_reached_through_an_associated_type() {
    use num_traits::real::Real;

    #[differentiable]
    fn whole_steps<R: Real, K: std::ops::Neg<Output = R>>(
        step: K::Output,
        _: K,
    ) -> (K::Output, usize) {
        let pair = (step * step, 0);
        (pair.0, pair.0.to_usize().unwrap())
    }
    let slope = gradient!(at: 1.5, in: |x: f64| {
        let (square, steps) = whole_steps(x, 1.0_f64);
        square * steps as f64
    });
    assert_eq!(slope, 6.0);
}

#[test]
fn a_real_is_converted_by_a_generic_impl() {
    #[derive(Differentiable)]
    struct Both<T>(T, T);
    #[differentiable]
    impl<T: Copy> From<T> for Both<T> {
        fn from(value: T) -> Self {
            Both(value, value)
        }
    }
    #[differentiable]
    fn square<R: num_traits::real::Real>(x: R) -> R {
        let both: Both<R> = x.into();
        both.0 * both.1
    }
    assert_eq!(gradient!(at: 3.0, in: square), 6.0);
}

#[test]
fn casts_between_type_parameters_and_to_integers() {
    #[differentiable]
    fn converted<T: num_traits::NumCast, U: num_traits::NumCast>(value: T) -> U {
        U::from(value).unwrap()
    }

    #[differentiable]
    fn f(x: f64) -> f64 {
        let (narrow, whole): (f32, i32) = (converted(x), converted(x));
        f64::from(narrow) * converted::<i32, f64>(whole)
    }
    assert_eq!(gradient!(at: 3.5, in: f), 3.0);
}

#[test]
fn an_active_float_is_converted_to_a_type_parameter() {
    #[differentiable]
    fn scaled<T: Float + From<f32>>(value: T, factor: f32) -> T {
        value * factor.into()
    }
    assert_eq!(gradient!(at: 3.0_f64, 2.0_f32, in: |x, k| scaled(x, k)), (2.0, 3.0));
}

#[test]
fn a_type_parameter_is_made_from_floats_and_cast_to_one() {
    #[differentiable]
    fn on_circle<P: From<(f64, f64)>>(angle: impl num_traits::AsPrimitive<f64>) -> P {
        (angle.as_().cos(), angle.as_().sin()).into()
    }

    #[differentiable]
    fn part(values: [f64; 2], range: impl std::ops::RangeBounds<usize>) -> f64 {
        (0..2).filter(|i| range.contains(i)).map(|i| values[i]).sum()
    }
    assert_eq!(
        gradient!(at: 0.0_f32, in: |x| part(on_circle(x), 1..) + part(on_circle(0), ..)),
        1.0
    );
}
