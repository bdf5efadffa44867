use differentiable::prelude::*;
use tests::check;

mod shapes {
    use differentiable::prelude::*;

    #[differentiable]
    pub trait Shape {
        fn sized(size: f64) -> Self;
        fn area(&self) -> f64;
        fn unit_area(size: f64) -> f64
        where
            Self: Sized,
        {
            Self::sized(size).area() / size
        }
        fn weighed(size: f64, density: impl Fn(f64) -> f64) -> f64 {
            density(size) * size
        }
    }

    #[derive(Differentiable)]
    pub struct Disc<T>(pub T);

    #[differentiable]
    impl Shape for Disc<f64> {
        fn sized(size: f64) -> Self {
            Disc(size / 2.0)
        }
        fn area(&self) -> f64 {
            3.0 * self.0 * self.0
        }
        fn unit_area(size: f64) -> f64 {
            Self::area(&Self::sized(size)) + Self::weighed(size, |it| it * size)
        }
    }
    pub type Coin = Disc<f64>;
}
use shapes::{Coin, Disc, Shape};

#[test]
fn a_function_of_a_trait_by_every_path() {
    #[differentiable]
    fn generic<Body: Shape>(size: f64) -> f64 {
        Body::area(&Body::sized(size)) + Body::weighed(size, |it| it.sin())
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (a, b): (Coin, Coin) = (Disc::sized(x[0]), Shape::sized(x[1]));
        let c = <Coin as Shape>::sized(x[0] * x[1]);
        Coin::area(&a) * Shape::area(&b)
            + shapes::Disc::<f64>::area(&c) * <Coin>::unit_area(x[1])
            + generic::<Coin>(x[0])
    }
    check!(f, [0.7, 1.1]);
    assert_eq!(gradient!(at: 2.0, in: |x| Coin::sized(x).area()), 3.0);
}

#[test]
fn an_inherent_function_comes_before_a_traits() {
    #[derive(Differentiable)]
    struct Tile(f64);
    #[differentiable]
    impl Tile {
        fn area(&self) -> f64 {
            self.0 * self.0
        }
    }
    #[differentiable]
    impl Shape for Tile {
        fn sized(size: f64) -> Self {
            Tile(size)
        }
        fn area(&self) -> f64 {
            Self::area(self).sin()
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Tile::area(&Tile(x[0])) * Shape::area(&Tile(x[1]))
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn a_float_by_an_alias_or_as_self() {
    type Length = f64;
    #[differentiable]
    trait Root {
        fn sqrt(self) -> Self;
    }
    #[differentiable]
    impl Root for Length {
        fn sqrt(self) -> Self {
            Self::sqrt(self) + Self::sin_cos(self).1
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Length::hypot(Root::sqrt(x[0]), Length::powi(x[1], 3)) + Length::max(x[0], x[1])
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn types_pick_the_impl_of_a_generic_trait() {
    #[derive(Differentiable)]
    struct Plane(f64);
    #[differentiable]
    trait Measure<From, To> {
        fn measure(&self, from: From) -> To;
    }
    #[differentiable]
    impl Measure<f64, f64> for Plane {
        fn measure(&self, from: f64) -> f64 {
            self.0 * from
        }
    }
    #[differentiable]
    impl Measure<f64, (f64, f64)> for Plane {
        fn measure(&self, from: f64) -> (f64, f64) {
            (self.0, from.sin())
        }
    }
    #[differentiable]
    impl Measure<&[f64], f64> for Plane {
        fn measure(&self, from: &[f64]) -> f64 {
            self.0 * from[0] * from[1]
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let plane = Plane(x[0]);
        let (a, b): (f64, f64) = plane.measure(x[1]);
        let (c, d): (f64, f64) = (plane.measure(x[1]), plane.measure(x));
        let e: f64 = Plane::measure(&plane, x[1]);
        a * b + c * d + e
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn impls_for_references_and_boxes() {
    #[differentiable]
    trait Spring {
        fn force(&self, stretch: f64) -> f64;
        fn stiffen(&mut self, _factor: f64) {}
        fn twice(&self, stretch: f64) -> f64 {
            self.force(self.force(stretch))
        }
    }
    #[derive(Differentiable)]
    struct Linear(f64);
    #[differentiable]
    impl Spring for Linear {
        fn force(&self, stretch: f64) -> f64 {
            self.0 * stretch
        }
        fn stiffen(&mut self, factor: f64) {
            self.0 *= factor;
        }
    }
    #[differentiable]
    impl<S: Spring + ?Sized> Spring for &S {
        fn force(&self, stretch: f64) -> f64 {
            (**self).force(stretch).sin()
        }
    }
    #[differentiable]
    impl<S: Spring + ?Sized> Spring for Box<S> {
        fn force(&self, stretch: f64) -> f64 {
            2.0 * (**self).force(stretch)
        }
        fn stiffen(&mut self, factor: f64) {
            (**self).stiffen(factor * factor);
        }
    }
    #[differentiable]
    fn generic(mut spring: impl Spring, y: f64) -> f64 {
        spring.stiffen(y);
        spring.force(y) + spring.twice(y)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let object: Box<dyn Spring> = Box::new(Linear(x[0]));
        let spring = Linear(x[0] * x[1]);
        let direct = object.force(x[1]) + (&&spring).force(x[0]);
        direct
            + generic(&spring, x[1]) * generic(Box::new(Linear(x[1])), x[0])
            + generic(object, x[1])
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn a_method_that_takes_a_reference_by_value() {
    #[derive(Differentiable, Clone, Copy)]
    struct Pair(f64, f64);
    #[differentiable]
    trait Norm {
        fn norm(self) -> f64;
    }
    #[differentiable]
    impl Norm for Pair {
        fn norm(self) -> f64 {
            self.0.hypot(self.1)
        }
    }
    #[differentiable]
    impl Norm for &Pair {
        fn norm(self) -> f64 {
            self.0 * self.1
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let pair = Pair(x[0], x[1]);
        let borrowed = &pair;
        pair.norm() * borrowed.norm()
    }
    check!(f, [0.7, 1.1]);
}

#[derive(Clone, Copy, Differentiable)]
struct Percent(f64);

#[differentiable]
impl From<&mut Percent> for f64 {
    fn from(percent: &mut Percent) -> f64 {
        percent.0 / 100.0
    }
}

#[differentiable]
impl Percent {
    fn of(share: f64) -> Self {
        Self(share * 100.0)
    }
    fn square(&mut self) {
        let share: f64 = self.into();
        self.0 *= share;
    }
}

#[test]
fn a_variable_names_an_associated_function_and_a_unique_reference_is_converted() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let percent = Percent::of;
        let mut first = percent(x);
        first.square();
        first.0 + percent(x).0
    }
    assert_eq!(gradient!(at: 0.5, in: f), 200.0);
}

#[test]
fn an_owner_is_inferred_from_a_moved_argument() {
    #[derive(Differentiable)]
    struct Length<T>(T);
    #[differentiable]
    impl<T: num_traits::Float> Length<T> {
        fn squared(length: Self) -> T {
            length.0 * length.0
        }
    }
    assert_eq!(gradient!(at: Length(3.0), in: |x: Length<f64>| Length::squared(x)).0, 6.0);
}

#[test]
fn clone_by_the_path_of_a_type() {
    #[derive(Clone, Differentiable)]
    struct Series(Vec<f64>);

    #[differentiable]
    fn square(x: f64) -> f64 {
        let series = Box::new(Series(vec![x]));
        Series::clone(&series).0[0] * x
    }
    assert_eq!(gradient!(at: 3.0, in: square), 6.0);
}

#[test]
fn the_arguments_of_a_path_type_its_literals() {
    #[differentiable]
    fn scaled(x: f64) -> f64 {
        let pair = Option::<(f64, f32)>::unwrap(std::hint::black_box(Some((x, 0.1))));
        pair.0 * f64::from(pair.1)
    }
    assert_eq!(gradient!(at: 1.0, in: scaled), f64::from(0.1_f32));
}

#[test]
fn methods_of_std_by_their_paths() {
    use std::ops::Add;
    type Result<T> = std::result::Result<T, &'static str>;
    #[differentiable]
    fn logarithm(x: &f64) -> Result<f64> {
        if *x > 0.0 { Ok(x.ln()) } else { Err("negative") }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let rows = [x.to_vec()];
        let first = rows.iter().map(Vec::as_slice).map(|row| row[0]).fold(0.0, f64::add);
        first * x.iter().map(logarithm).filter_map(Result::ok).sum::<f64>()
    }
    check!(f, [0.7, 1.3, -0.4]);
}

#[test]
fn a_path_tells_two_bounds_apart() {
    use num_traits::{Float, Signed, real::Real};
    #[differentiable]
    fn of_float<T: Float + Signed>(x: T) -> T {
        Float::abs(T::clone(&x).sin()) * Signed::abs(&x)
    }
    #[differentiable]
    fn of_real<T: Real + Signed>(x: T) -> T {
        Real::abs(x.exp())
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        of_float(x[0]) + of_real(x[1])
    }
    check!(f, [-0.7, 1.3]);
}
