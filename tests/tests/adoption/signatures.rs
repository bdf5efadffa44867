use differentiable::prelude::*;
use tests::check;

#[test]
fn more_than_twelve_parameters() {
    #[derive(Differentiable)]
    struct Gain(f64);
    macro_rules! wide {
        ($($p:ident)*) => {
            #[differentiable]
            #[allow(clippy::too_many_arguments)]
            fn free($($p: f64),*) -> f64 { [$($p),*].iter().fold(0.0, |sum, p| (sum + p).sin()) }
            #[differentiable]
            #[allow(clippy::too_many_arguments)]
            impl Gain {
                fn apply(&self, $($p: f64),*) -> f64 { self.0 * free($($p),*) }
            }
            #[differentiable]
            fn f(x: &[f64]) -> f64 {
                let mut y = x[0];
                $(y = y.cos() * x[1]; let $p = y;)*
                Gain(x[0]).apply($($p),*) + Gain::apply(&Gain(y), $($p),*)
            }
        };
    }
    wide!(a b c d e g h i j l m n o p q r s t u v w z aa bb cc);
    check!(f, [0.7, 1.1]);
}

#[test]
fn a_unit_variant_takes_its_type_from_the_callee() {
    #[derive(Differentiable)]
    enum Limit<T> {
        Free,
        At(T),
    }
    #[derive(Differentiable)]
    struct Ray(f64);
    #[differentiable]
    impl Ray {
        fn new(angle: f64, slope: Option<f64>, limit: Limit<f64>) -> Self {
            match limit {
                Limit::Free => Ray(slope.unwrap_or(angle.tan())),
                Limit::At(most) => Ray(most * angle),
            }
        }
    }
    fn is_small(x: f64, bound: Option<f64>) -> bool {
        x < bound.unwrap_or(1.0)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let small = usize::from(is_small(x[0], None));
        Ray::new(x[small], None, Limit::Free).0 * Ray::new(x[0], None, Limit::At(x[1])).0
    }
    check!(f, [0.7, 1.1]);
}

#[test]
fn every_mark_behind_cfg_attr() {
    macro_rules! library {
        ($name:ident $on:meta) => {
            mod $name {
                #![allow(dead_code, unused_imports)]
                use differentiable::prelude::*;
                #[cfg_attr($on, derive(Differentiable))]
                pub struct Gain(pub f64, #[cfg_attr($on, no_derivative)] pub f64);
                fn foreign(x: f64) -> f64 {
                    x * x
                }
                fn square_vjp(x: f64) -> (f64, impl Fn(f64) -> f64) {
                    (x * x, move |d| 2.0 * d * x)
                }
                #[cfg_attr($on, differentiable)]
                impl Gain {
                    #[cfg_attr($on, differentiable(wrt(self)), inline)]
                    pub fn apply(&self, x: f64) -> f64 {
                        self.0 * foreign(x)
                    }
                    pub fn shift(&self, #[cfg_attr($on, no_derivative)] x: f64) -> f64 {
                        self.0 + foreign(x)
                    }
                    #[cfg_attr($on, differentiable(vjp = square_vjp))]
                    pub fn square(x: f64) -> f64 {
                        foreign(x)
                    }
                    #[cfg_attr($on, no_derivative)]
                    pub fn plain(&self) -> f64 {
                        foreign(self.0)
                    }
                }
            }
        };
    }
    library!(on all());
    library!(off any());
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let gain = on::Gain(x[0], 1.0);
        gain.apply(2.0) * gain.shift(3.0) + on::Gain::square(x[1]) * off::Gain(1.0, 1.0).plain()
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn closures_that_return_closures_and_iterators() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let scaled = |a: f64| move |b: f64| a * b.sin();
        let powers = |a: f64| (1..4).map(move |n| a.powi(n));
        scaled(x[0])(x[1]) * powers(x[1]).sum::<f64>()
    }
    check!(f, [0.3, 0.7]);
}

#[test]
fn a_statement_has_a_lint_attribute() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let (mut steps, mut y) = (1.0, x);
        #[allow(clippy::while_float)]
        while steps < x {
            steps += 1.0;
        }
        #[allow(clippy::while_float)]
        while y < 9.0 {
            y *= x;
        }
        #[allow(clippy::float_cmp)]
        if steps == 3.0 { steps * y } else { y }
    }
    assert_eq!(value_with_gradient!(at: 3.0, in: f), (27.0, 18.0));
}

#[test]
fn an_impl_asks_for_less_than_its_trait() {
    #[differentiable]
    trait Logged<T> {
        fn logged(&self, x: f64) -> f64
        where
            T: std::fmt::Debug;
    }
    #[differentiable]
    impl<T> Logged<T> for f64 {
        fn logged(&self, x: f64) -> f64 {
            self * x
        }
    }
    assert_eq!(gradient!(at: 3.0, in: |x: f64| Logged::<u8>::logged(&x, x)), 6.0);
}

#[test]
fn a_type_parameter_is_only_in_a_function_field() {
    #[derive(Differentiable)]
    struct Rule<T> {
        apply: fn(T) -> T,
        weight: f64,
    }
    let slope = gradient!(at: 3.0, in: |x: f64| {
        let rule = Rule::<f64> { apply: |x| x * x, weight: x };
        (rule.apply)(rule.weight)
    });
    assert_eq!(slope, 6.0);
}

#[test]
fn an_iterator_behind_a_unique_reference() {
    #[differentiable]
    fn pair(items: &mut impl Iterator<Item = f64>, #[cfg(false)] unused: f64) -> f64 {
        items.next().unwrap() * items.next().unwrap()
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut squares = x.iter().map(|x| x * x);
        pair(&mut squares) - pair(&mut squares) * pair(&mut [2.0, 3.0].into_iter())
    }
    check!(f, [0.7, 1.3, -0.4, 2.1]);
}

#[test]
fn a_lent_iterator_is_handed_down_a_recursion() {
    #[differentiable]
    fn nested(terms: &mut impl Iterator<Item = f64>, depth: usize) -> f64 {
        let first = terms.next().unwrap();
        if depth == 0 { first } else { first * (1.0 + nested(terms, depth - 1)) }
    }
    let gradient = gradient!(at: &[2.0, 3.0, 4.0][..], in: |x| nested(&mut x.iter().copied(), 2));
    assert_eq!(gradient, [16.0, 10.0, 6.0]);
}

#[derive(Differentiable)]
struct Samples(Vec<f64>);

#[differentiable]
impl Samples {
    fn pairs(&self) -> std::slice::Chunks<'_, f64> {
        self.0.chunks(2)
    }

    fn backwards(&self) -> std::iter::Copied<std::iter::Rev<std::slice::Iter<'_, f64>>> {
        self.0.iter().rev().copied()
    }

    fn absorb(&mut self, sample: f64, log: &mut impl std::io::Write) -> f64 {
        writeln!(log, "{sample}").unwrap();
        self.0.push(sample);
        self.0.iter().product()
    }
}

#[test]
fn a_result_names_an_adaptor_of_std() {
    let samples = Samples(vec![2.0, 3.0, 4.0, 5.0]);
    let gradient = gradient!(at: &samples, in: |it| {
        it.pairs().map(|pair| pair[0] * pair[1]).sum::<f64>()
            + it.backwards().next().unwrap() / it.backwards().len() as f64
    });
    assert_eq!(gradient.0, [3.0, 2.0, 5.0, 4.25]);
}

#[test]
fn a_closure_in_a_chain_feeds_a_variable() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut samples = Samples(Vec::new());
        x.iter().map(|&x| samples.absorb(x, &mut std::io::sink())).last().unwrap()
    }
    assert_eq!(gradient!(at: &[2.0, 3.0][..], in: f), [3.0, 2.0]);
}
