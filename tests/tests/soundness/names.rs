//! A user's methods under the names of std's.

use crate::POINT;
use differentiable::prelude::*;
use tests::check;

#[derive(Clone, Differentiable)]
struct Meter {
    gain: f64,
    level: f64,
}

#[differentiable]
impl Meter {
    fn filter(&mut self, sample: f64) -> f64 {
        self.level += self.gain * (sample - self.level);
        self.level
    }
    fn max(&mut self, sample: f64) -> bool {
        self.level *= sample;
        self.level > 0.4
    }
    fn len(&mut self) -> usize {
        self.level *= self.gain;
        1
    }
    fn find(&self, f: impl Fn(f64) -> f64) -> f64 {
        f(f(self.level))
    }
    fn clone(&self) -> Self {
        Self { gain: self.level, level: self.gain * self.gain }
    }
}

fn meter() -> Meter {
    Meter { gain: 0.5, level: 0.7 }
}

#[test]
fn a_variable_is_no_predicate() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut meters = [meter(), meter()];
        let mut total = 0.0;
        for &sample in x {
            total += meters[1].filter(sample);
        }
        total
    }
    check!(f, POINT);
}

#[test]
fn a_closure_that_computes_is_no_predicate() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let (named, p) = (Meter { gain: 1.0, level: 0.3 }, x[0]);
        let own: Meter = named;
        own.find(|t| (t * p).sin()) + meter().find(|t: f64| t * t - x[1])
    }
    check!(f, POINT);
}

#[test]
fn a_method_named_like_a_reader_may_change_its_receiver() {
    #[differentiable]
    fn lent(meter: &mut Meter, v: f64) -> f64 {
        if meter.max(v) { v } else { 0.0 }
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let mut made = meter();
        let mut other = meter();
        let mut third = Meter { gain: x[2], level: x[3] };
        let mut count = 0;
        for &v in x {
            count += usize::from(made.max(v));
        }
        made.level * count as f64
            + lent(&mut other, x[1]) * other.level
            + x[third.len()] * third.level
    }
    check!(f, POINT);
}

#[test]
fn a_traits_path_passes_over_an_inherent_method() {
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let meter = Meter { gain: x[0], level: x[1] };
        let wide: f64 = Into::into(x[2] as f32);
        Clone::clone(&meter).level + 3.0 * meter.clone().level + 0.0 * wide
    }
    check!(f, POINT);
}

#[test]
fn a_function_that_only_decides_may_be_passed_on_as_a_predicate() {
    #[differentiable]
    fn kept(x: &[f64], keep: impl Fn(&&f64) -> bool) -> f64 {
        x.iter().take_while(keep).map(|a| a * a).fold(1.0, |p: f64, a| p * a)
    }
    #[differentiable]
    fn f(x: &[f64]) -> f64 {
        let order = |a: &&f64, b: &&f64| (*a * x[0]).total_cmp(b);
        kept(x, |a: &&f64| **a > 0.5 * x[0]) + x.iter().max_by(order).unwrap()
    }
    check!(f, POINT);
}

#[test]
#[allow(non_snake_case)]
fn a_constant_in_a_pattern_is_no_variable() {
    const CAP: f64 = 1.0;
    #[differentiable]
    fn f(x: f64, y: f64) -> f64 {
        match x {
            CAP => CAP * y,
            X => X * y,
        }
    }
    assert_eq!(gradient!(at: 1.0, 2.0, in: f), (0.0, 1.0));
    assert_eq!(gradient!(at: 3.0, 2.0, in: f), (2.0, 3.0));
}

#[test]
fn a_variant_may_be_called_ok() {
    #[derive(Differentiable)]
    enum Status {
        Ok(f64),
        Clipped,
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        match if x < 9.0 { Status::Ok(x * x) } else { Status::Clipped } {
            Status::Ok(value) => value,
            Status::Clipped => 81.0,
        }
    }
    assert_eq!(gradient!(at: 2.0, in: f), 4.0);
}

#[test]
fn an_error_from_plain_code_can_be_passed_on() {
    #[derive(Debug, PartialEq)]
    struct TooLarge(f64);
    fn bin(x: f64) -> Result<usize, TooLarge> {
        if x < 9.0 { Ok(x as usize) } else { Err(TooLarge(x)) }
    }
    #[differentiable]
    fn f(x: f64) -> Result<f64, Box<TooLarge>> {
        match bin(x) {
            Ok(bin) => Ok(x * bin as f64),
            Err(error) => Err(Box::new(error)),
        }
    }
    assert_eq!(gradient!(at: 2.5, in: |x| f(x).unwrap()), 2.0);
}

#[test]
fn a_path_picks_its_own_clone() {
    use std::rc::Rc;
    #[differentiable]
    fn f(x: f64) -> f64 {
        let shared = Rc::new(vec![x]);
        let mut copy = Vec::clone(&shared);
        copy[0] *= x;
        copy[0] * Rc::strong_count(&shared) as f64
    }
    assert_eq!(value_with_gradient!(at: 3.0, in: f), (9.0, 6.0));
}

#[derive(Clone, Differentiable)]
enum Angle {
    Degrees(f64),
    Radians(f64),
}

#[test]
fn a_variant_may_have_the_name_of_another() {
    #[differentiable]
    fn radians(angle: &Angle) -> f64 {
        use Angle::{Degrees as Radians, Radians as Degrees};
        match angle {
            Radians(degrees) => degrees.to_radians(),
            Degrees(radians) => *radians,
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        radians(&Angle::Degrees(x * 90.0)) * radians(&Angle::Radians(x))
    }
    let slope = gradient!(at: 2.0, in: f);
    assert!((slope - 2.0 * std::f64::consts::PI).abs() < 1e-12, "{slope}");
}

#[test]
fn a_macros_variable_is_not_its_callers() {
    macro_rules! slope_of_scaled {
        ($factor:expr) => {
            gradient!(at: 2.0, in: |x: f64| { let x = x + 1.0; x * $factor })
        };
    }
    macro_rules! times_sine {
        ($name:ident, $parameter:ident) => {
            #[differentiable]
            fn $name($parameter: f64) -> f64 {
                let x = $parameter.sin();
                x * $parameter
            }
        };
    }
    times_sine!(f, x);
    let x = 5.0_f64;
    assert_eq!(slope_of_scaled!(x), 5.0);
    assert!((gradient!(at: x, in: f) - (x.sin() + x * x.cos())).abs() < 1e-12);
}

#[test]
fn a_macros_label_is_not_its_callers() {
    macro_rules! sweep {
        ($label:lifetime, $leave:expr) => {
            #[differentiable]
            fn f(x: f64) -> f64 {
                let mut sum = 0.0;
                $label: for _ in 0..3 {
                    'outer: for j in 0..4 {
                        sum += x;
                        match j {
                            0 => continue 'outer,
                            1 => $leave,
                            _ => {}
                        }
                    }
                }
                sum
            }
        };
    }
    sweep!('outer, break 'outer);
    assert_eq!(value_with_gradient!(at: 1.5, in: f), (3.0, 2.0));
}

#[test]
#[expect(non_snake_case)]
fn an_import_that_hides_no_variable_is_harmless() {
    #[differentiable]
    fn f(T: f64, time: f64) -> f64 {
        use std::{f64::consts::*, time};
        T * PI * time * time::Duration::from_secs(2).as_secs_f64()
    }
    assert_eq!(gradient!(at: 1.0, 0.5, in: f).0, std::f64::consts::PI);
}

#[test]
fn a_method_named_like_a_reader_may_change_a_variable_that_other_code_changes() {
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut meter = Meter { gain: x, level: x };
        meter.level *= 2.0;
        if meter.len() > 0 { meter.level } else { x }
    }
    assert_eq!(value_with_gradient!(at: 3.0, in: f), (18.0, 12.0));
}

#[test]
fn a_method_named_like_one_of_every_reference_may_change_its_receiver() {
    #[derive(Differentiable)]
    struct Cell(f64);
    #[differentiable]
    impl Cell {
        #[expect(clippy::wrong_self_convention)]
        fn to_owned(&mut self, factor: f64) -> bool {
            self.0 *= factor;
            true
        }
        fn clone(&mut self) -> &mut f64 {
            &mut self.0
        }
    }
    #[differentiable]
    fn f(x: f64) -> f64 {
        let mut cell = Cell(x);
        *cell.clone() *= x;
        if cell.to_owned(x) { cell.0 } else { x }
    }
    assert_eq!(value_with_gradient!(at: 2.0, in: f), (8.0, 12.0));
}

#[test]
#[expect(non_snake_case)]
fn a_capture_may_share_its_name_with_an_inner_closure() {
    let mut T = 1.0;
    let gradient = gradient!(at: &[0.5, 1.5, 2.5][..], in: |x| {
        let mut sum = {
            let T = |a: f64| a * 2.0;
            T(x[0])
        };
        for i in 0..x.len() {
            sum += T * x[i];
            T += 1.0;
        }
        sum
    });
    assert_eq!(gradient, [3.0, 2.0, 3.0]);
}
