//! Code that is generic over `AsRef` and `AsMut`.

use differentiable::prelude::*;

#[differentiable]
fn running_product(mut values: impl AsMut<[f64]>, start: f64) -> f64 {
    let values = values.as_mut();
    values[0] += start;
    for i in 1..values.len() {
        values[i] *= values[i - 1];
    }
    values[values.len() - 1]
}

#[derive(Differentiable)]
struct Tail(Vec<f64>);

#[differentiable]
impl AsMut<[f64]> for Tail {
    fn as_mut(&mut self) -> &mut [f64] {
        self.0[1] += self.0[0];
        &mut self.0[1..]
    }
}

#[test]
fn a_write_through_as_mut_reaches_the_caller() {
    check_gradient!(at: 0.7, 1.3, in: |x: f64, y: f64| {
        let (mut array, mut constant, mut tail) = ([x, y], vec![2.0, 3.0], Tail(vec![x, y, x]));
        let lent = &mut array;
        running_product(lent, y);
        running_product(&mut &mut constant, x);
        running_product(&mut tail, x);
        tail.as_mut()[0] *= y;
        array[1] * constant[1] * tail.0[1] * tail.0[2] * running_product([2.0, 3.0], x)
    });
}

#[differentiable]
pub trait Stream {
    fn feed(&mut self, value: f64) -> f64;

    fn over<S: Series<f64>>(&mut self, series: S) -> f64
    where
        Self: Sized,
    {
        series.drive(self, |it| it)
    }

    fn twice(&mut self, value: f64) -> f64
    where
        Self: Sized,
    {
        self.over([value, value])
    }
}

#[differentiable]
pub trait Series<T: Copy>: AsRef<[T]> {
    fn drive<S: Stream>(&self, stream: &mut S, read: impl Fn(T) -> f64) -> f64 {
        self.as_ref().iter().map(|it| stream.feed(read(*it))).sum()
    }
}

#[differentiable]
impl<Q: AsRef<[f64]>> Series<f64> for Q {}

#[derive(Differentiable)]
struct Decay(f64);

#[differentiable]
impl Stream for Decay {
    fn feed(&mut self, value: f64) -> f64 {
        self.0 = 0.5 * self.0 * value + value;
        self.0
    }
}

impl Stream for std::time::Duration {
    fn feed(&mut self, _: f64) -> f64 {
        self.as_secs_f64()
    }
}

#[test]
fn a_default_method_hands_itself_to_generic_code() {
    check_gradient!(at: 0.7, 1.3, in: |x: f64, y: f64| {
        let mut constant = Decay(1.0);
        Decay(x).twice(y) * constant.over(vec![x, y]) * constant.twice(2.0) * constant.0
    });
}

#[test]
fn an_object_in_plain_code_asks_nothing_of_the_impls() {
    let stream: &mut dyn Stream = &mut std::time::Duration::from_secs(2);
    assert_eq!(stream.feed(0.0), 2.0);
}

#[derive(Differentiable)]
struct Rest<'a, S: ?Sized>(&'a S);

#[differentiable]
impl<S: Sampled + ?Sized> Rest<'_, S> {
    fn first(&self) -> f64 {
        self.0.at(1)
    }
}

#[differentiable]
trait Sampled {
    fn at(&self, index: usize) -> f64;
    fn tail(&self) -> Rest<'_, Self> {
        Rest(self)
    }
    fn growth(&self) -> f64 {
        self.tail().first() / self.at(0)
    }
}

#[differentiable]
impl Sampled for Vec<f64> {
    fn at(&self, index: usize) -> f64 {
        self[index]
    }
}

#[test]
fn a_default_method_returns_a_view_of_self() {
    assert_eq!(gradient!(at: &vec![2.0, 3.0], in: |x| x.growth()), [-0.75, 0.5]);
}

#[derive(Differentiable)]
struct Shifted<'a, S: 'a>(&'a S, f64);

#[differentiable]
impl<'a, S: 'a + Sampled> Shifted<'a, S> {
    fn first(&self) -> f64 {
        self.0.at(0) * self.1
    }
}

#[test]
fn a_view_says_that_its_parameter_outlives_it() {
    assert_eq!(gradient!(at: &vec![2.0, 3.0], in: |x| Shifted(x, x[1]).first()), [3.0, 2.0]);
}
