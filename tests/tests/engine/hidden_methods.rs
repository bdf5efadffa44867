//! Methods of one name, of which rustc picks one. The refused cases are in `refusals/hidden_*.rs`.

use differentiable::prelude::*;
use num_traits::Float;
use std::rc::Rc;
use tests::check;

mod shapes {
    use differentiable::prelude::*;

    #[differentiable]
    pub trait Shape {
        fn size(&self) -> f64;
        fn area(&self) -> f64 {
            self.size() * self.size()
        }
        fn scaled(&self, by: impl Fn(f64) -> f64) -> f64
        where
            Self: Sized,
        {
            by(self.size())
        }
    }
}
use shapes::Shape as Figure;

#[derive(Differentiable)]
struct Disc(f64);

#[differentiable]
impl Figure for Disc {
    fn size(&self) -> f64 {
        self.0
    }
}

impl Disc {
    fn area(&self) -> f64 {
        3.0 * self.0 * self.0
    }
}

#[differentiable]
impl Disc {
    fn scaled(&self, by: impl Fn(f64) -> f64) -> f64 {
        by(2.0 * self.0)
    }
}

#[test]
fn a_hidden_method_is_still_reached_through_its_trait() {
    #[differentiable]
    fn generic<S: Figure>(shape: &S) -> f64 {
        shape.area()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let disc = Disc(x[0]);
        let object: &dyn Figure = &disc;
        generic(&disc) * object.area() + Figure::area(&disc) * Disc(2.0).area()
    }
    check!(f, [0.7]);
}

#[test]
fn an_annotated_inherent_method_wins_over_the_traits() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Disc(x[0]).scaled(|size| size * x[1]) * Rc::new(Disc(x[1])).size()
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn generic_types_are_searched_too() {
    #[derive(Differentiable)]
    struct Ring<'a, T: Float, const N: usize>(&'a [T; N]);
    #[differentiable]
    impl<const N: usize> shapes::Shape for Ring<'_, f64, N> {
        fn size(&self) -> f64 {
            self.0[N - 1]
        }
    }
    #[derive(Differentiable)]
    struct Twice<S: Figure>(S);
    #[differentiable]
    impl<S: Figure> Figure for Twice<S> {
        fn size(&self) -> f64 {
            2.0 * self.0.size()
        }
    }
    #[differentiable]
    impl<S: Figure> Twice<S> {
        fn area(&self) -> f64 {
            2.0 * self.0.area()
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Ring(&[x[0], x[1]]).area()
            * Twice(Disc(x[0])).area()
            * Twice(Disc(x[1])).scaled(|size| size)
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn an_extension_method_that_comes_later_hides_nothing() {
    #[allow(dead_code)]
    trait Later {
        fn abs(&self) -> f64 {
            0.0
        }
        fn first(&mut self) -> f64 {
            0.0
        }
    }
    impl Later for f64 {}
    impl Later for [f64] {}
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let all = x.to_vec();
        x[0].abs() * x.first().unwrap() * all.first().unwrap()
    }
    check!(f, [-0.7]);
}

#[test]
fn an_annotated_extension_method_may_hide_a_slices() {
    #[differentiable]
    trait Ends {
        fn last(&self) -> f64;
    }
    #[differentiable]
    impl Ends for Vec<f64> {
        fn last(&self) -> f64 {
            self[0] * self[1]
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.to_vec().last() * x.last().unwrap()
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn signed_hides_abs_with_the_same_function() {
    use num_traits::Signed;
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        x.iter().map(|value| value.abs() * value.signum()).sum()
    }
    check!(f, [-0.7, 1.3]);
}

#[test]
fn a_length_that_hides_stds_is_the_one_called() {
    trait Padded {
        fn len(&self) -> usize {
            7
        }
    }
    impl Padded for [f64; 2] {}
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let pair = [x[0], x[1]];
        let (mut sum, count) = (0.0, pair.len());
        for i in 0..count {
            sum += pair[i % 2] * x[0];
        }
        sum
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn a_trait_may_have_the_name_of_stds() {
    #[differentiable]
    trait Product {
        fn price(&self) -> f64;
    }
    #[differentiable]
    trait Index {
        fn level(&self) -> f64;
    }
    #[differentiable]
    impl Product for Disc {
        fn price(&self) -> f64 {
            self.0.exp()
        }
    }
    #[differentiable]
    impl Index for Disc {
        fn level(&self) -> f64 {
            self.0.sin()
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Disc(x[0]).price() * Disc(x[1]).level()
    }
    check!(f, [0.7, 1.3]);
}

#[test]
fn a_temporary_with_a_method_named_like_a_floats_keeps_its_own() {
    #[derive(Differentiable)]
    struct Series(Vec<f64>);
    #[differentiable]
    impl Series {
        fn of(x: &[f64]) -> Self {
            Self(x.to_vec())
        }
        fn exp(self) -> Self {
            Self(self.0.iter().map(|x| 1.0 + x).collect())
        }
        fn powi(&self, n: i32) -> f64 {
            self.0[0].powi(n) * self.0[1]
        }
        fn log(&mut self, value: f64) -> &mut Self {
            self.0[1] += value;
            self
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        Series::of(x).exp().log(x[1]).powi(3) + x.first().unwrap().exp()
    }
    let expected = [3.0 * 4.0 * 5.0 + 1.0_f64.exp(), 16.0];
    assert_eq!(gradient!(at: &[1.0, 2.0][..], in: f), expected);
}
