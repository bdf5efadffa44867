//! Closures, functions and trait objects in the fields of a differentiable type.

use crate::{A, B};
use differentiable::prelude::*;
use std::rc::Rc;
use std::sync::Arc;
use tests::check;

#[differentiable]
trait Force {
    fn at(&self, q: f64) -> f64;
    fn stiffen(&mut self, _by: f64) {}
}

#[derive(Differentiable)]
struct Spring(f64);

#[differentiable]
impl Force for Spring {
    fn at(&self, q: f64) -> f64 {
        -self.0 * q
    }
    fn stiffen(&mut self, by: f64) {
        self.0 *= by;
    }
}

#[derive(Differentiable)]
struct Gravity;

#[differentiable]
impl Force for Gravity {
    fn at(&self, q: f64) -> f64 {
        -q.sin()
    }
}

#[differentiable]
fn square(v: f64) -> f64 {
    v * v
}

#[derive(Differentiable)]
struct Oscillator {
    mass: f64,
    force: Box<dyn Fn(f64) -> f64>,
}

#[differentiable]
impl Oscillator {
    fn new(mass: f64, force: Box<dyn Fn(f64) -> f64>) -> Self {
        Self { mass, force }
    }

    fn run(&self, mut q: f64) -> f64 {
        let mut v = 0.0;
        for _ in 0..5 {
            v += 0.1 * (self.force)(q) / self.mass;
            q += 0.1 * v;
        }
        q
    }
}

#[test]
fn a_boxed_closure() {
    #[differentiable]
    fn boxed(x: &[f64]) -> f64 {
        let k = x[1];
        let literal = Oscillator { mass: x[0], force: Box::new(move |q| -q.sin() * k) };
        let constant = Oscillator { mass: 2.0, force: Box::new(|q| q.cos()) };
        let made = Oscillator::new(x[3], Box::new(move |q: f64| k * q));
        literal.run(x[2]) * constant.run(x[0]) + made.run(1.0)
    }
    check!(boxed, A, B);
}

#[test]
fn a_constructor_of_constants_and_an_assignment() {
    #[derive(Differentiable)]
    struct Unit {
        activation: fn(f64) -> f64,
        force: Option<Box<dyn Force>>,
    }
    #[differentiable]
    fn unit(activation: fn(f64) -> f64) -> Unit {
        Unit { activation, force: None }
    }
    #[differentiable]
    fn assigned(x: &[f64]) -> f64 {
        let (oscillator, k) = (Oscillator::new(2.0, Box::new(|q: f64| q.sin())), x[3]);
        let mut other = Oscillator::new(x[0], Box::new(square));
        other.force = Box::new(move |q| q.cos() * k);
        let mut unit = unit(f64::tanh);
        unit.force =
            if x[0] > 0.0 { Some(Box::new(Spring(x[1]))) } else { Some(Box::new(Gravity)) };
        (unit.activation)(oscillator.run(x[2])) * unit.force.unwrap().at(other.run(1.0))
    }
    check!(assigned, A, B);
}

#[test]
fn every_kind_of_function() {
    type Alias = Box<dyn Fn(f64) -> f64>;
    #[derive(Differentiable)]
    struct Point(f64, f64);
    #[derive(Differentiable)]
    #[allow(clippy::type_complexity)]
    struct Kinds<'a> {
        shared: Rc<dyn Fn(&[f64], f64) -> f64>,
        borrowed: &'a dyn Fn(f64) -> f64,
        pointers: [fn(f64) -> f64; 3],
        optional: Option<Arc<dyn Fn(&Point) -> Point + Send + Sync>>,
        many: Vec<Box<dyn Fn(f64) -> f64 + 'a>>,
        alias: Alias,
    }
    #[differentiable]
    fn kinds(x: &[f64]) -> f64 {
        let k = x[0];
        let scale = |v: f64| v * x[1];
        let all = Kinds {
            shared: Rc::new(move |v, t| v[1].sin() * t * k),
            borrowed: &scale,
            pointers: [square, f64::sin, |v| v.cos() + v],
            optional: Some(Arc::new(move |p| Point(p.1 * k, p.0))),
            many: vec![Box::new(|v| v.exp() * x[2]), Box::new(move |v| v * k)],
            alias: Box::new(move |v| v.tanh() - k),
        };
        let mut sum = (all.shared)(x, x[3]) + (all.borrowed)(x[2]) + (all.alias)(x[1]);
        for i in 0..3 {
            sum += (all.pointers[i])(x[i]);
        }
        for function in &all.many {
            sum += function(x[3]);
        }
        if let Some(function) = &all.optional {
            sum *= function(&Point(x[1], x[2])).0;
        }
        sum
    }
    check!(kinds, A, B);
}

#[test]
fn a_generic_function() {
    #[derive(Differentiable)]
    struct Layer<F: Fn(f64) -> f64> {
        weight: f64,
        activation: F,
    }
    #[differentiable]
    impl<F: Fn(f64) -> f64> Layer<F> {
        fn new(weight: f64, activation: F) -> Self {
            Self { weight, activation }
        }

        fn apply(&self, v: f64) -> f64 {
            (self.activation)(self.weight * v)
        }
    }
    #[differentiable]
    fn layers(x: &[f64]) -> f64 {
        let first = Layer { weight: x[0], activation: |v| v.tanh() * x[1] };
        let second = Layer { weight: x[2], activation: square };
        let third = Layer::new(x[3], |v| v.sin());
        third.apply(second.apply(first.apply(x[3])))
    }
    check!(layers, A, B);
}

#[test]
fn a_function_whose_bound_is_on_the_impl() {
    #[derive(Differentiable, Clone)]
    struct Stepper<F> {
        step: f64,
        slope: F,
    }
    #[differentiable]
    impl<F: Fn(f64, f64) -> f64> Stepper<F> {
        fn new(step: f64, slope: F) -> Self {
            Stepper { step, slope }
        }

        fn run(&self, mut y: f64) -> f64 {
            for i in 0..4 {
                y += self.step * (self.slope)(i as f64 * self.step, y);
            }
            y
        }
    }
    #[differentiable]
    fn halved<F: Fn(f64, f64) -> f64>(stepper: &mut Stepper<F>) {
        stepper.step *= 0.5;
    }
    #[differentiable]
    fn steppers(x: &[f64]) -> f64 {
        let mut literal = Stepper { step: x[0], slope: |t: f64, y: f64| y.sin() * x[1] + t };
        halved(&mut literal);
        let made = Stepper::new(x[3], |t, y| t * y - x[2]);
        made.run(literal.run(x[2])) * (literal.slope)(literal.step, 1.0)
    }
    check!(steppers, A, B);
}

#[test]
fn a_closure_with_state_in_an_enum() {
    #[derive(Differentiable)]
    enum Stage {
        Scale(f64),
        Custom(usize, Box<dyn FnMut(f64) -> f64>),
    }
    #[differentiable]
    fn stages(x: &[f64]) -> f64 {
        let mut memory = x[0];
        let remember = move |v: f64| {
            memory = memory * 0.5 + v;
            memory
        };
        let mut stages = vec![Stage::Scale(x[1]), Stage::Custom(2, Box::new(remember))];
        let mut v = x[2];
        for _ in 0..3 {
            for stage in &mut stages {
                v = match stage {
                    Stage::Scale(by) => v * *by,
                    Stage::Custom(_, function) => function(v),
                };
            }
        }
        v
    }
    check!(stages, A, B);
}

#[derive(Differentiable)]
struct System {
    mass: f64,
    main: Box<dyn Force>,
    others: Vec<Box<dyn Force>>,
    spare: Option<Box<dyn Force>>,
    shared: Rc<dyn Force>,
}

#[differentiable]
impl System {
    fn acceleration(&self, q: f64) -> f64 {
        let others: f64 = self.others.iter().map(|force| force.at(q)).sum();
        let spare = if let Some(force) = &self.spare { force.at(q) } else { 0.0 };
        (self.main.at(q) + others + spare + self.shared.at(q)) / self.mass
    }
}

#[test]
fn trait_objects() {
    #[differentiable]
    fn objects(x: &[f64]) -> f64 {
        let mut system = System {
            mass: x[0],
            main: Box::new(Spring(1.5)),
            others: vec![Box::new(Spring(x[1])), Box::new(Gravity)],
            spare: Some(Box::new(Spring(x[2]))),
            shared: Rc::new(Spring(x[0] * x[1])),
        };
        system.main.stiffen(x[2]);
        system.others.push(Box::new(Spring(x[3])));
        system.acceleration(x[3])
    }
    check!(objects, A, B);
}

#[test]
fn an_argument_has_no_tangent_for_its_objects() {
    let make = || System {
        mass: 2.0,
        main: Box::new(Spring(3.0)),
        others: vec![Box::new(Spring(1.0)), Box::new(Spring(4.0))],
        spare: None,
        shared: Rc::new(Spring(0.0)),
    };
    let mut system = make();
    let (gradient, slope) =
        gradient!(at: &system, 1.0, in: |it: &System, q: f64| it.acceleration(q));
    assert_eq!((&gradient, slope), (&SystemTangentVector { mass: 2.0 }, -4.0));
    system.move_by(&gradient);
    assert_eq!(system.mass, 4.0);

    // What is written to an object that began as a constant is there in the next call.
    let (_, slope) = gradient!(at: make(), 2.0, in: |mut it: System, by: f64| {
        it.main.stiffen(by);
        it.others[1].stiffen(by);
        it.acceleration(1.0)
    });
    assert_eq!(slope, -3.5);
}

#[test]
#[should_panic(expected = "made outside `#[differentiable]` code")]
fn a_closure_from_plain_code_is_refused() {
    let oscillator = Oscillator { mass: 1.0, force: Box::new(|q| -q) };
    gradient!(at: &oscillator, in: |it: &Oscillator| it.run(1.0));
}

#[test]
fn a_constant_struct_may_hold_a_plain_closure() {
    struct Settings {
        source: Box<dyn Fn(f64) -> f64>,
    }
    #[differentiable]
    fn driven(x: &[f64]) -> f64 {
        let settings = Settings { source: Box::new(|t| t.sin()) };
        x[0] * (settings.source)(0.5)
    }
    check!(driven, A, B);
}
