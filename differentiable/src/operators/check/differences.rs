//! Finite differences along one axis, and whether they bear out a slope.
//!
//! No one step suits every function: a long one misses detail, and a short one drowns in rounding.
//! So each step's estimate comes with an error bar, and a slope is held against the best of them.

#[allow(unused_imports, reason = "it is needed only where no crate links std")]
use num_traits::Float as _;

use alloc::vec::Vec;
use core::iter::successors;

/// The ratio of the steps within one estimate. A power of two would repeat their rounding errors.
const SHRINK: f64 = 1.7;
/// The ratio of the steps of neighbouring estimates.
const RUNG: f64 = 4.0;
/// An error bar is this many times the error that was seen.
const MARGIN: f64 = 8.0;

/// A function of one float, near one point.
pub struct Axis<F> {
    /// Gives the nearest input that the float's type can hold, and the function's value there.
    pub sample: F,
    pub input: f64,
    pub value: f64,
    /// That of the coarser of the input's type and the value's.
    pub epsilon: f64,
    /// How much the value changes if the input that matters most doubles, to first order.
    pub sensitivity: f64,
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub slope: f64,
    pub error: f64,
    step: f64,
}

impl Estimate {
    fn allows(&self, slope: f64) -> bool {
        (slope - self.slope).abs() <= self.error
    }

    /// Whether it tells the slope from zero. Steps that are far too long or too short rarely do.
    fn is_clear(&self) -> bool {
        self.error < 0.1 * self.slope.abs()
    }
}

impl<F: FnMut(f64) -> (f64, f64)> Axis<F> {
    /// Checks `slope`. The error holds the best estimate, unless the function has no finite values
    /// around the point.
    pub fn confirm(&mut self, slope: f64) -> Result<(), Option<Estimate>> {
        let mut estimates = Vec::new();
        for step in self.steps() {
            let Some(estimate) = self.estimate(step) else { continue };
            if estimate.allows(slope) && self.is_precise(&estimate) {
                return Ok(());
            }
            estimates.push(estimate);
        }
        let best = self.best(&estimates);
        if best.iter().any(|estimate| estimate.allows(slope)) {
            return Ok(());
        }
        let distance = |estimate: &Estimate| (estimate.slope - slope).abs();
        Err(best.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))))
    }

    fn scale(&self) -> f64 {
        if self.input.is_normal() { self.input.abs() } else { 1.0 }
    }

    /// The step that suits a well-scaled function.
    fn usual_step(&self) -> f64 {
        self.scale() * self.epsilon.powf(0.25)
    }

    /// The long steps come last, because they may leave the function's domain.
    fn steps(&self) -> impl Iterator<Item = f64> + use<F> {
        let resolution = if self.input.is_normal() { 16.0 } else { self.epsilon };
        let shortest = self.scale() * self.epsilon * resolution;
        let longest = self.scale().max(1.0) / RUNG;
        let ladder = |ratio| successors(Some(self.usual_step()), move |step| Some(step * ratio));
        let shorter = ladder(RUNG.recip()).take_while(move |step| *step > shortest);
        shorter.chain(ladder(RUNG).skip(1).take_while(move |step| *step < longest))
    }

    fn estimate(&mut self, step: f64) -> Option<Estimate> {
        let steps = [0, 1, 2, 3].map(|k| step / SHRINK.powi(k));
        let [right, left] = [1.0, -1.0].map(|side| steps.map(|step| self.secant(side * step)));
        // Richardson extrapolation removes the h² term of a central difference.
        let central = |k: usize| right[k].midpoint(left[k]);
        let slope = |k| central(k + 1) + (central(k + 1) - central(k)) / (SHRINK * SHRINK - 1.0);
        // Curvature parts the two sides in proportion to the step. What is left is a kink or noise.
        let gap = |k: usize| right[k] - left[k];
        let kink = |k| gap(k) - SHRINK * gap(k + 1);

        let rounding = self.epsilon * (self.value.abs() + self.sensitivity) / steps[3];
        let errors = [slope(0) - slope(1), slope(1) - slope(2), kink(1), kink(2), rounding];
        let error = MARGIN * errors.iter().map(|error| error.abs()).sum::<f64>() / 2.0
            + self.epsilon.sqrt() * slope(1).abs();
        error.is_finite().then(|| Estimate { slope: slope(1), error, step })
    }

    fn secant(&mut self, step: f64) -> f64 {
        let (input, value) = (self.sample)(self.input + step);
        (value - self.value) / (input - self.input)
    }

    /// Whether no better estimate is worth looking for.
    fn is_precise(&self, estimate: &Estimate) -> bool {
        let size = estimate.slope.abs().max(self.sensitivity / self.scale().max(1.0));
        estimate.error <= self.epsilon.powf(0.4) * size
    }

    /// The credible estimates that no other one narrows down. There can be several, because a
    /// function can have one slope at close range and another from afar.
    fn best(&self, estimates: &[Estimate]) -> Vec<Estimate> {
        let clear = || estimates.iter().filter(|estimate| estimate.is_clear());
        // Next to a clear estimate, a vague one is taken for a step that is too long or too short.
        let is_credible = |estimate: &&Estimate| {
            let is_short = estimate.step < self.usual_step();
            estimate.is_clear() || !clear().any(|clear| is_short || clear.step < estimate.step)
        };
        let credible: Vec<_> = estimates.iter().filter(is_credible).copied().collect();
        let is_narrowed = |wide: &Estimate| {
            credible.iter().any(|narrow| narrow.error < wide.error && wide.allows(narrow.slope))
        };
        credible.iter().filter(|estimate| !is_narrowed(estimate)).copied().collect()
    }
}
