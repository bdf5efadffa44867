use differentiable::prelude::*;
use std::iter::{Product, Sum};
use std::ops::{Deref, DerefMut, Mul, MulAssign, Neg};
use tests::check;

#[derive(Differentiable, Debug)]
struct Factor(f64);

#[test]
fn traits_without_a_derivative_stay_as_they_are() {
    #[differentiable]
    impl Default for Factor {
        fn default() -> Self {
            Factor(1.0)
        }
    }
    #[differentiable]
    impl PartialEq for Factor {
        fn eq(&self, other: &Self) -> bool {
            self.0.to_bits() == other.0.to_bits()
        }
    }
    #[differentiable]
    impl PartialOrd for Factor {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            self.0.partial_cmp(&other.0)
        }
    }
    #[differentiable]
    impl std::fmt::Display for Factor {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            write!(f, "x{}", self.0)
        }
    }
    #[differentiable]
    impl num_traits::One for Factor {
        fn one() -> Self {
            Factor(1.0)
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let factor = Factor(x[0]);
        if factor < Factor::default() {
            (factor * <Factor as num_traits::One>::one()).0 * x[1]
        } else {
            x[1]
        }
    }
    check!(f, [0.3, 0.7], [1.3, 0.7]);
    assert_eq!(Factor(2.0).to_string(), "x2");
}

#[differentiable]
impl Mul for Factor {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Factor(self.0 * other.0)
    }
}

#[test]
fn operators_as_methods() {
    #[differentiable]
    impl Mul<f64> for Factor {
        type Output = f64;
        fn mul(self, other: f64) -> f64 {
            self.0.sin() * other
        }
    }
    #[differentiable]
    impl MulAssign<f64> for Factor {
        fn mul_assign(&mut self, other: f64) {
            self.0 *= other * self.0.abs();
        }
    }
    #[differentiable]
    impl Neg for Factor {
        type Output = Self;
        fn neg(self) -> Self {
            Factor(self.0.recip())
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut factor = Factor(x[0]).mul(Factor(x[1]).neg());
        factor.mul_assign(x[1]);
        factor.mul(x[0])
    }
    check!(f, [0.3, 0.7]);
}

#[test]
#[allow(clippy::from_over_into)]
fn a_clone_that_is_no_copy_and_into() {
    #[derive(Differentiable)]
    struct Fading(f64);
    #[differentiable]
    impl Clone for Fading {
        fn clone(&self) -> Self {
            Fading(self.0 * self.0)
        }
    }
    #[differentiable]
    impl Into<f64> for Fading {
        fn into(self) -> f64 {
            self.0.sin()
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let fading = Fading(x[0] * x[1]);
        let copy: f64 = Fading::clone(&fading.clone()).into();
        copy + fading.0
    }
    check!(f, [0.9, 0.7]);
}

#[test]
fn deref_to_a_float_a_struct_and_a_slice() {
    #[derive(Differentiable)]
    struct Point {
        x: f64,
        y: f64,
    }
    #[differentiable]
    impl Point {
        fn turn(&mut self) {
            (self.x, self.y) = (self.y * self.x, -self.x);
        }
    }
    #[derive(Differentiable)]
    struct Marker {
        size: f64,
        at: Point,
    }
    #[derive(Differentiable)]
    struct Samples<T>(usize, Vec<T>);
    macro_rules! derefs {
        ($([$($generics:tt)*] $type:ty: $field:tt => $target:ty;)*) => {$(
            #[differentiable]
            impl<$($generics)*> Deref for $type {
                type Target = $target;
                fn deref(&self) -> &$target { &self.$field }
            }
            #[differentiable]
            impl<$($generics)*> DerefMut for $type {
                fn deref_mut(&mut self) -> &mut $target { &mut self.$field }
            }
        )*};
    }
    derefs! { [] Factor: 0 => f64; [] Marker: at => Point; [T] Samples<T>: 1 => [T]; }
    #[differentiable]
    fn first(x: &[f64]) -> f64 {
        x[0]
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (mut factor, mut samples) = (Factor(x[0]), Samples(2, x.to_vec()));
        let mut marker = Marker { size: x[0], at: Point { x: x[1], y: factor.sqrt() } };
        *factor *= marker.y;
        marker.x += *factor;
        marker.turn();
        samples[0] *= marker.size * marker.x;
        samples.swap(0, 1);
        samples.iter().map(|v| v * v).sum::<f64>() * first(&samples) * marker.y
    }
    check!(f, [0.3, 0.7]);
}

#[derive(Differentiable)]
struct Discounts {
    rate: f64,
    years: u32,
}

#[differentiable]
impl Iterator for Discounts {
    type Item = f64;
    fn next(&mut self) -> Option<f64> {
        self.years = self.years.checked_sub(1)?;
        self.rate = self.rate.sin();
        Some(1.0 / (1.0 + self.rate))
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.years as usize, None)
    }
}

#[test]
fn an_iterator_of_the_crates_own() {
    #[differentiable]
    fn total(terms: impl Iterator<Item = f64>) -> f64 {
        terms.sum()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let new = |rate: f64| Discounts { rate, years: 4 };
        let mut sum = total(new(x[0])) * new(x[1]).map(|d| d * x[0]).sum::<f64>();
        for d in new(x[1]) {
            sum *= d;
        }
        for (a, (i, b)) in new(x[0]).skip(1).zip(new(x[1]).enumerate()) {
            sum += a * b * i as f64;
        }
        let mut kept = new(sum);
        sum *= kept.next().unwrap();
        for d in kept.by_ref().take(2) {
            sum *= d;
        }
        let scanned: Vec<f64> = new(x[0])
            .scan(x[1], |s, d| {
                *s *= d;
                Some(*s)
            })
            .collect();
        sum * kept.rate * scanned[2]
            + kept.filter_map(|d| (d > 0.0).then_some(d * 1.5)).fold(1.0, |p, d| p * d)
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn collections_of_the_crates_own() {
    #[derive(Differentiable)]
    struct Series(Vec<f64>);
    #[differentiable]
    impl FromIterator<f64> for Series {
        fn from_iter<I: IntoIterator<Item = f64>>(terms: I) -> Self {
            Series(terms.into_iter().map(|term| term * term).collect())
        }
    }
    #[differentiable]
    impl Extend<f64> for Series {
        fn extend<I: IntoIterator<Item = f64>>(&mut self, terms: I) {
            for term in terms {
                self.0.push(term.sin());
            }
        }
    }
    #[differentiable]
    impl IntoIterator for Series {
        type Item = f64;
        type IntoIter = Discounts;
        fn into_iter(self) -> Discounts {
            Discounts { rate: self.0[0] * self.0[2], years: 3 }
        }
    }
    #[differentiable]
    impl<'a> IntoIterator for &'a Series {
        type Item = &'a f64;
        type IntoIter = std::slice::Iter<'a, f64>;
        fn into_iter(self) -> Self::IntoIter {
            self.0[1..].iter()
        }
    }
    #[differentiable]
    impl Sum for Factor {
        fn sum<I: Iterator<Item = Self>>(factors: I) -> Self {
            factors.fold(Factor(0.0), |a, b| Factor(a.0.hypot(b.0)))
        }
    }
    #[differentiable]
    impl<'a> Product<&'a f64> for Factor {
        fn product<I: Iterator<Item = &'a f64>>(factors: I) -> Self {
            Factor(factors.map(|it| it.cos()).product())
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut series: Series = x.iter().copied().collect();
        series.extend([x[0], x[1]]);
        let sum: Factor = x.iter().map(|&v| Factor(v)).sum();
        let mut y = sum.0 * x.iter().product::<Factor>().0;
        for term in &series {
            y = y * term + 1.0;
        }
        let other: Series = [y, x[0], x[1]].into_iter().collect();
        for term in series {
            y *= term;
        }
        y + other.into_iter().sum::<f64>()
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn an_operator_is_forwarded_to_that_of_a_reference() {
    use std::ops::Mul;
    #[derive(Differentiable, Clone, Copy)]
    struct Factor(f64);
    #[differentiable]
    impl Mul<&Factor> for &Factor {
        type Output = f64;
        fn mul(self, other: &Factor) -> f64 {
            self.0 * other.0
        }
    }
    #[differentiable]
    impl Mul<&Factor> for Factor {
        type Output = f64;
        fn mul(self, other: &Factor) -> f64 {
            2.0 * (&self).mul(other)
        }
    }
    assert_eq!(gradient!(at: 3.0, in: |x| Factor(x) * &Factor(x)), 12.0);
}

#[test]
fn a_conversion_that_may_fail() {
    #[differentiable]
    impl TryFrom<f64> for Factor {
        type Error = ();
        fn try_from(value: f64) -> Result<Self, ()> {
            if value > 0.0 { Ok(Factor(value.ln())) } else { Err(()) }
        }
    }
    check_gradient!(at: 0.7, in: |x: f64| {
        let factor: Factor = x.try_into().unwrap();
        factor.0 * Factor::try_from(x * x).unwrap().0
    });
}

#[test]
fn a_generic_sum_is_the_types_own() {
    #[differentiable]
    fn total<T: Sum>(a: T, b: T) -> T {
        [a, b].into_iter().sum()
    }
    check_gradient!(at: 0.7, in: |x: f64| total(Factor(x), Factor(total(x, 1.0))).0);
}

#[test]
fn operators_forward_to_their_impl_for_references() {
    use std::ops::{Rem, SubAssign};

    #[derive(Differentiable)]
    struct Period(f64);

    #[differentiable]
    impl Rem<&Period> for &f64 {
        type Output = Period;
        fn rem(self, period: &Period) -> Period {
            Period(self.rem(period.0.exp()))
        }
    }
    #[differentiable]
    impl Rem<Period> for f64 {
        type Output = Period;
        fn rem(self, period: Period) -> Period {
            (&self).rem(&period)
        }
    }
    #[differentiable]
    #[allow(clippy::extra_unused_lifetimes)]
    impl<'unused> SubAssign<f64> for Period {
        fn sub_assign(&mut self, other: f64) {
            self.0 -= other;
        }
    }
    check_gradient!(at: 7.7, 1.3, in: |x: f64, y: f64| {
        let mut rest = x % Period(y);
        rest -= x * y;
        rest.0
    });
}

#[test]
fn a_search_advances_an_own_iterator() {
    #[derive(Differentiable)]
    struct Squares(f64);
    #[differentiable]
    impl Iterator for Squares {
        type Item = f64;
        fn next(&mut self) -> Option<f64> {
            self.0 *= self.0;
            Some(self.0)
        }
    }
    let slope = gradient!(at: 2.0, in: |x| {
        let mut squares = Squares(x);
        squares.position(|it| it > 9.0).unwrap() as f64 * squares.0
    });
    assert_eq!(slope, 32.0);
}

#[test]
fn bitwise_operators() {
    #[derive(Clone, Copy, Differentiable)]
    struct Vector(f64, f64);
    #[differentiable]
    impl std::ops::BitXor for Vector {
        type Output = f64;
        fn bitxor(self, other: Self) -> f64 {
            self.0 * other.1 - self.1 * other.0
        }
    }
    #[differentiable]
    impl std::ops::Not for Vector {
        type Output = Self;
        fn not(self) -> Self {
            Vector(-self.1, self.0)
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let last = x.len() - 1;
        (Vector(x[0], x[1]) ^ !Vector(x[2], x[last ^ 1])) * x[!last & 1]
    }
    check!(f, [0.7, 1.3, -0.4, 2.1]);
}

#[derive(Differentiable)]
struct Elements<T, const N: usize>([T; N]);

#[derive(Differentiable)]
struct Borrowed<'a>(&'a [f64]);

#[test]
fn deref_of_any_element_and_length() {
    #[differentiable]
    impl<T, const N: usize> std::ops::Deref for Elements<T, N> {
        type Target = [T];
        fn deref(&self) -> &[T] {
            &self.0
        }
    }
    #[differentiable]
    impl std::ops::Deref for Borrowed<'_> {
        type Target = [f64];
        fn deref(&self) -> &[f64] {
            self.0
        }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (floats, pairs) = (Elements([x[0], x[1], x[2]]), Elements([(x[0], x[1])]));
        floats.iter().sum::<f64>() * pairs[0].1 * Borrowed(x)[2]
    }
    check!(f, [0.7, 1.3, -0.4]);
}
