//! Compares a function's derivatives with the table's, at seeds all over the range of floats.

use crate::table::{Row, Wide};
use std::ops::Range;

/// In units of the float's epsilon, relative to the largest slope of the same argument.
const TOLERANCE: f64 = 100.0;

pub struct Sweep {
    epsilon: f64,
    /// The largest power of two of a float.
    top: i32,
    /// That of a seed, and of its product with a slope.
    far: i32,
    comparisons: usize,
    failures: Vec<String>,
    /// By how much the current row's value is off, if its slopes are multiples of the value.
    inherited: f64,
}

impl Sweep {
    pub fn new(epsilon: f64, top: i32, family: &str) -> Self {
        // glam's formulas take several steps, and each needs room.
        let far = if family == "glam" { top / 4 } else { top - 12 };
        Self { epsilon, top, far, comparisons: 0, failures: Vec::new(), inherited: 0.0 }
    }

    /// Whether the function itself works here. Some of other crates overflow or cancel early.
    pub fn admits(&mut self, row: &Row, value: f64) -> bool {
        let error = (value / row.value.to_f64() - 1.0).abs();
        let is_power = ["powf", "powc", "expf", "tgamma"].contains(&row.rule.as_str());
        self.inherited = if is_power { 8.0 * error } else { 0.0 };
        error < 1e-3 || row.rule.starts_with("angle") && value.is_finite()
    }

    /// `reverse` takes a seed, and `forward` an axis and the tangent along it.
    pub fn first_order(
        &mut self,
        row: &Row,
        reverse: impl Fn(f64) -> Vec<f64>,
        forward: impl Fn(usize, f64) -> f64,
    ) {
        for argument in &row.arguments {
            let slopes = &row.gradient[argument.clone()];
            if self.underflows(largest(slopes))
                && self.is_saturated(row, largest(slopes), &[argument])
            {
                continue;
            }
            let (power, far) = (largest(slopes).power(), self.far);
            for shift in [0, -power, far - power, -far - power] {
                let seed = libm::ldexp(-0.75, shift.clamp(-far, far));
                let want: Vec<Wide> = slopes.iter().map(|&slope| slope * seed).collect();
                self.compare(row, "reverse", seed, &reverse(seed)[argument.clone()], &want);
                let got: Vec<f64> = argument.clone().map(|axis| forward(axis, seed)).collect();
                self.compare(row, "forward", seed, &got, &want);
            }
        }
    }

    /// `product` takes a factor of the function, an axis and the step along it.
    pub fn second_order(&mut self, row: &Row, product: impl Fn(f64, usize, f64) -> Vec<f64>) {
        for (along, of) in
            row.arguments.iter().flat_map(|a| row.arguments.iter().map(move |b| (a, b)))
        {
            let pairs = || along.clone().flat_map(|i| of.clone().map(move |j| (i, j)));
            let block: Vec<Wide> = pairs().map(|(i, j)| row.curvature(i, j)).collect();
            let is_subnormal = |it| self.underflows(Wide::new(size(row, it), 0));
            if self.is_saturated(row, largest(&block), &[along, of])
                || row.arguments.iter().any(is_subnormal)
            {
                continue;
            }
            // The second is the scale of a logarithm's adjoint, and of an exponential's tangent.
            let natural = [-row.value.power(), Wide::new(size(row, along), 0).power() - 1];
            for [seed, step] in [[0, 0], natural].map(|it| it.map(|power| libm::ldexp(1.0, power)))
            {
                let first = |argument: &Range<usize>| largest(&row.gradient[argument.clone()]);
                // Each of these is a float of its own on the way.
                let between = [first(along) * step, first(of) * seed, largest(&block) * step];
                if !between.into_iter().all(|it| self.fits(it)) {
                    continue;
                }
                let got: Vec<f64> = along
                    .clone()
                    .flat_map(|i| product(seed, i, step)[of.clone()].to_vec())
                    .collect();
                let want: Vec<Wide> = block.iter().map(|&entry| entry * seed * step).collect();
                self.compare(row, "second", seed, &got, &want);
            }
        }
    }

    /// Whether the slope underflows relative to the value and the arguments, as far out on `tanh`.
    fn is_saturated(&self, row: &Row, slope: Wide, arguments: &[&Range<usize>]) -> bool {
        let relative =
            arguments.iter().fold(slope / row.value, |so_far, it| so_far * size(row, it));
        self.underflows(relative)
    }

    fn underflows(&self, number: Wide) -> bool {
        number.power() < 8 - self.top
    }

    fn fits(&self, number: Wide) -> bool {
        number.power().abs() < self.top - 8
    }

    fn compare(&mut self, row: &Row, mode: &str, seed: f64, got: &[f64], want: &[Wide]) {
        if !self.fits(largest(want)) {
            return;
        }
        self.comparisons += 1;
        let allowed = (TOLERANCE * self.epsilon + self.inherited) * largest(want).to_f64().abs();
        let want: Vec<f64> = want.iter().map(|it| it.to_f64()).collect();
        if !got.iter().zip(&want).all(|(got, want)| (got - want).abs() <= allowed) {
            let Row { rule, point, .. } = row;
            self.failures
                .push(format!("{rule} {mode} at {point:?}, seed {seed:?}: {got:?}, not {want:?}"));
        }
    }

    #[track_caller]
    pub fn finish(self, rows: usize) {
        assert!(self.failures.is_empty(), "wrong derivatives:\n{}", self.failures.join("\n"));
        assert!(self.comparisons > 2 * rows, "only {} comparisons", self.comparisons);
    }
}

fn largest(numbers: &[Wide]) -> Wide {
    let key = |it: &Wide| (it.power(), (*it / Wide::new(1.0, it.power())).to_f64().abs());
    *numbers.iter().max_by(|a, b| key(a).partial_cmp(&key(b)).unwrap()).unwrap()
}

fn size(row: &Row, argument: &Range<usize>) -> f64 {
    row.point[argument.clone()].iter().fold(0.0, |size, x| x.abs().max(size))
}
