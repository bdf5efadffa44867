//! Compares one program with its twin at one point, and gives the verdict as the last line printed.

use crate::dual::Dual;
use std::process::exit;
use std::time::Duration;

/// How far a slope may be from the reference, relative to its [scale](Dual::scale).
const ROUNDING: f64 = 1e-12;
/// Beyond this scale, rounding could hide a wrong term.
const LARGEST_SCALE: f64 = 1e5;

pub type Signature<Float, Output> = fn(&[Float], Vec<Float>, Float, usize) -> Output;
/// The tangents of the arguments in a [`Signature`].
pub type Tangents = (Vec<f64>, Vec<f64>, f64, ());
/// A [`Signature`] with a direction, which gives the value and the slope.
pub type Directed = fn(&[f64], Vec<f64>, f64, usize, Tangents) -> (f64, f64);

/// A program in all its forms.
pub struct Subject {
    pub plain: Signature<f64, f64>,
    pub twin: Signature<Dual, Dual>,
    pub gradient: Signature<f64, (f64, Tangents)>,
    /// The value, and what one pullback gives for the seeds -2 and then 1.
    pub pullback: Signature<f64, (f64, Tangents, Tangents)>,
    pub derivative: Directed,
}

/// The [`Subject`] for a function and its twin.
#[macro_export]
macro_rules! subject {
    ($program:path, $twin:path) => {
        $crate::check::Subject {
            plain: $program,
            twin: $twin,
            gradient: |x, w, p, k| value_with_gradient!(at: x, w, p, k, in: $program),
            pullback: |x, w, p, k| {
                let (value, pullback) = value_with_pullback!(at: x, w, p, k, in: $program);
                (value, pullback(-2.0), pullback(1.0))
            },
            derivative: |x, w, p, k, (dx, dw, dp, dk)| {
                value_with_derivative!(at: x, w, p, k, along: dx, dw, dp, dk, in: $program)
            },
        }
    };
}

/// The arguments of a program, with all floats in a row.
struct Point {
    floats: Vec<f64>,
    slice_length: usize,
    integer: usize,
}

impl Point {
    fn split<T: Copy>(&self, row: &[T]) -> (Vec<T>, Vec<T>, T) {
        let (x, w) = row[1..].split_at(self.slice_length);
        (x.to_vec(), w.to_vec(), row[0])
    }

    fn call<R>(&self, function: impl Fn(&[f64], Vec<f64>, f64, usize) -> R) -> R {
        let (x, w, p) = self.split(&self.floats);
        function(&x, w, p, self.integer)
    }

    fn reference(&self, subject: &Subject, axis: usize) -> Dual {
        let seeded = |(i, &value): (usize, &f64)| Dual::new(value, f64::from(i == axis));
        let (x, w, p) = self.split(&self.floats.iter().enumerate().map(seeded).collect::<Vec<_>>());
        (subject.twin)(&x, w, p, self.integer)
    }
}

fn in_a_row((x, w, p, ()): Tangents) -> Vec<f64> {
    [vec![p], x, w].concat()
}

fn finish(verdict: &str) -> ! {
    println!("{verdict}");
    exit(0)
}

/// Ends the check of a point at which there is no reference.
pub(crate) fn give_up(reason: &str) -> ! {
    finish(&format!("skipped: {reason}"))
}

/// The `main` of a batch, whose arguments are the number of a subject and that of a point.
pub fn main(subjects: &[Subject]) {
    let numbers: Vec<usize> = std::env::args().skip(1).flat_map(|word| word.parse()).collect();
    let [subject, point] = numbers[..] else { panic!("expected a subject and a point") };
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(20));
        exit(1)
    });

    let mut random = fastrand::Rng::with_seed(point as u64);
    let slice_length = random.usize(3..8);
    let length = slice_length + random.usize(3..7) + 1;
    let mut row = || (0..length).map(|_| random.f64() * 3.0 - 1.5).collect::<Vec<_>>();
    let (floats, direction) = (row(), row());
    let point = Point { floats, slice_length, integer: point };

    // The last line printed stands if the process dies.
    println!("skipped: the program itself does not finish");
    let subject = &subjects[subject];
    let reference: Vec<_> = (0..length).map(|axis| point.reference(subject, axis)).collect();
    if reference.iter().any(|dual| dual.scale > LARGEST_SCALE) {
        give_up("the slopes are too steep");
    }
    if point.call(subject.plain) != reference[0].value {
        give_up("the twin has another value");
    }
    println!("crashed");
    match compare(subject, &point, &direction, &reference) {
        Err(difference) => point.call(|x, w, p, k| {
            finish(&format!("wrong: at (&{x:?}, vec!{w:?}, {p:?}, {k}), {difference}"))
        }),
        Ok(()) if reference.iter().all(|dual| dual.slope == 0.0) => give_up("the gradient is zero"),
        Ok(()) => finish("right"),
    }
}

fn compare(
    subject: &Subject,
    point: &Point,
    direction: &[f64],
    reference: &[Dual],
) -> Result<(), String> {
    let plain = point.call(subject.plain);
    let same_value = |what: &str, value: f64| {
        require(
            value.to_bits() == plain.to_bits(),
            format!("{what} has the value {value}, not {plain}"),
        )
    };
    let same_gradient = |what: &str, got: &[f64], seed: f64| {
        let want: Vec<_> = reference.iter().map(|dual| seed * dual.slope).collect();
        let agrees = |i: usize| is_close(got[i], want[i], reference[i].scale);
        let holds = got.len() == want.len() && (0..want.len()).all(agrees);
        require(holds, format!("{what} in (p, x, w) is {got:?}, not {want:?}"))
    };

    let (value, gradient) = point.call(subject.gradient);
    let gradient = in_a_row(gradient);
    same_value("`gradient!`", value)?;
    same_gradient("the gradient", &gradient, 1.0)?;

    let (value, first, second) = point.call(subject.pullback);
    same_value("`pullback!`", value)?;
    same_gradient("the pullback of -2", &in_a_row(first), -2.0)?;
    same_gradient("the second pullback", &in_a_row(second), 1.0)?;

    let (value, slope) = point.call(|x, w, p, k| {
        let (dx, dw, dp) = point.split(direction);
        (subject.derivative)(x, w, p, k, (dx, dw, dp, ()))
    });
    same_value("`derivative!`", value)?;
    let scale = reference.iter().map(|dual| dual.scale).sum();
    let want = reference.iter().zip(direction).map(|(dual, step)| dual.slope * step).sum();
    require(is_close(slope, want, scale), format!("forward mode gives {slope}, not {want}"))?;
    let product = gradient.iter().zip(direction).map(|(slope, step)| slope * step).sum();
    require(
        is_close(slope, product, scale),
        format!("forward mode gives {slope}, but the gradient times the direction is {product}"),
    )
}

fn is_close(got: f64, want: f64, scale: f64) -> bool {
    (got - want).abs() <= ROUNDING * scale
}

fn require(holds: bool, complaint: String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(complaint) }
}
