//! The work behind [`check_gradient!`](crate::check_gradient). Nothing here is public API.

mod argument;
mod differences;

pub use crate::{pullback, value_with_derivative, value_with_gradient};
pub use argument::{Argument, Hold};

use crate::engine::tangent::floats::{Epsilon, convert};
use crate::{MoveBy, Scalar, Tangent};
use alloc::{format, string::String, vec, vec::Vec};
use differences::Axis;

/// How many faults a report lists.
const LISTED: usize = 12;

const USUAL_CAUSES: &str = "\
The usual causes:
  a derivative follows the branch taken, so it misses how a bisection or an `if x == 0.0` shortcut depends on its input
  plain code passes a float on through a global, a file or foreign code, or as an integer or text
  a custom rule is wrong, or `without_derivative` or `#[no_derivative]` cuts the derivative off";

/// A function at a point, and the gradients that are claimed for it.
pub struct Check<Point, Value, Function> {
    point: Point,
    function: Function,
    value: Value,
    /// Where each gradient comes from, and its floats.
    claims: Vec<(&'static str, Vec<f64>)>,
    faults: Vec<String>,
}

impl<Point, Value, Function> Check<Point, Value, Function>
where
    Point: MoveBy + Clone,
    Value: Scalar,
    Function: FnMut(&Point) -> Value,
{
    /// `point` is the tuple of the arguments.
    pub fn new(point: Point, mut function: Function) -> Self {
        Self { value: function(&point), point, function, claims: Vec::new(), faults: Vec::new() }
    }

    pub fn gradient<G: Tangent>(&mut self, run: impl FnOnce(&Point) -> (Value, G)) {
        let (value, gradient) = run(&self.point);
        self.compare_value("reverse mode", value);
        self.claims.push(("reverse mode", gradient.flatten_tangent()));
    }

    /// `run` calls one pullback with each seed, so that what the first call leaves behind shows.
    pub fn pullback<G: Tangent>(&mut self, run: impl FnOnce(&Point, [Value; 2]) -> [G; 2]) {
        let [_, mut gradient] = run(&self.point, [convert(3.0), convert(-2.0)]);
        gradient.scale_tangent(-0.5);
        self.claims.push(("a reused pullback", gradient.flatten_tangent()));
    }

    pub fn derivative(
        &mut self,
        mut run: impl FnMut(&Point, Point::TangentVector) -> (Value, Value),
    ) {
        let count = self.point.flatten_value::<f64>().len();
        let (mut value, mut slopes) = (self.value, Vec::new());
        for axis in 0..count {
            let (mut direction, mut unit) = (self.point.zero_tangent(), vec![0.0; count]);
            unit[axis] = 1.0;
            direction.unflatten_tangent(&unit);
            let slope;
            (value, slope) = run(&self.point, direction);
            slopes.push(convert(slope));
        }
        self.compare_value("forward mode", value);
        self.claims.push(("forward mode", slopes));
    }

    fn compare_value(&mut self, source: &str, value: Value) {
        if value.integer_decode() != self.value.integer_decode() {
            let own = self.value;
            self.faults.push(format!("the value: {source} gives {value:?}, the function {own:?}"));
        }
    }

    /// Panics unless finite differences bear out every claim. Paths start with the `names`.
    #[track_caller]
    pub fn finish(mut self, names: &[&str]) {
        let inputs: Vec<f64> = self.point.flatten_value();
        let value: f64 = convert(self.value);
        assert!(value.is_finite(), "cannot check a gradient where the function is {value}");
        assert!(!inputs.is_empty(), "cannot check a gradient: the arguments have no floats");

        let mut epsilons = self.point.zero_tangent();
        Tangent::update_floats(&mut epsilons, None, &mut Epsilon);
        let paths = Tangent::shape_of(&epsilons).paths_in_tuple(names);
        let sensitivity = self.sensitivity(&inputs);
        let mut moved = self.point.clone();
        for (index, epsilon) in epsilons.flatten_tangent::<f64>().into_iter().enumerate() {
            let mut floats = inputs.clone();
            let sample = |input| {
                floats[index] = input;
                moved.unflatten_value(&floats);
                (moved.flatten_value()[index], convert((self.function)(&moved)))
            };
            let epsilon = epsilon.max(convert(Value::epsilon()));
            let mut axis = Axis { sample, input: inputs[index], value, epsilon, sensitivity };
            self.faults.extend(faults(&mut axis, &paths[index], &self.claims, index));
        }
        // A clone may share cells with the caller's value.
        moved.unflatten_value(&inputs);
        assert!(self.faults.is_empty(), "{}", report(&self.faults));
    }

    /// The least that any claim gives, so that one wild gradient does not widen the error bars.
    fn sensitivity(&self, inputs: &[f64]) -> f64 {
        let of_claim = |(_, slopes): &(_, Vec<f64>)| {
            let changes = slopes.iter().zip(inputs).map(|(slope, input)| (slope * input).abs());
            changes.filter(|change| change.is_finite()).fold(0.0, f64::max)
        };
        self.claims.iter().map(of_claim).reduce(f64::min).unwrap_or(0.0)
    }
}

/// A line for each wrong slope along one axis. Neighbouring claims that agree share their check.
fn faults(
    axis: &mut Axis<impl FnMut(f64) -> (f64, f64)>,
    path: &str,
    claims: &[(&str, Vec<f64>)],
    index: usize,
) -> Vec<String> {
    let alike = claims
        .chunk_by(|a, b| a.1[index].total_cmp(&b.1[index]).is_eq() || a.1[index] == b.1[index]);
    let fault = |claims: &[(&str, Vec<f64>)]| {
        let slope = claims[0].1[index];
        let reference = match axis.confirm(slope).err()? {
            Some(best) => format!("give {:?} ± {:.0e}", best.slope, best.error),
            None => "are not finite".into(),
        };
        let source = if claims.len() > 2 { "each mode" } else { claims[0].0 };
        Some(format!("{path}: {source} gives {slope:?}, finite differences {reference}"))
    };
    alike.filter_map(fault).collect()
}

fn report(faults: &[String]) -> String {
    let mut lines: Vec<_> = faults.iter().take(LISTED).cloned().collect();
    if faults.len() > LISTED {
        lines.push(format!("and {} more", faults.len() - LISTED));
    }
    format!("the gradient check failed\n  {}\n{USUAL_CAUSES}", lines.join("\n  "))
}
