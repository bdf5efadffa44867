//! The same operations as in each kernel's own module, on flat parameters.

use std::iter::zip;

use super::{Number, Overloaded};
use crate::arithmetic::Arithmetic;
use crate::cholesky::Cholesky;
use crate::dense::Dense;
use crate::pair_forces::{PairForces, SOFTENING};
use crate::short_loops::ShortLoops;
use crate::stencil::Stencil;
use crate::steps::{Steps, TIME_STEP};
use crate::update::{Functional, INITIAL_SIZE, InPlace};

fn sum<N: Number>(terms: impl IntoIterator<Item = N>) -> N {
    terms.into_iter().reduce(|sum, term| sum + term).expect("at least one term")
}

fn square<N: Number>(x: N) -> N {
    x * x
}

impl Overloaded for Arithmetic {
    fn parameters(&self) -> Vec<f64> {
        self.x.clone()
    }

    fn evaluate<N: Number>(&self, x: &[N]) -> N {
        sum(x.windows(2).map(|x| square(x[1] - x[0] * x[0]) * 100.0 + square(x[0] - 1.0)))
    }
}

impl Overloaded for Dense {
    fn parameters(&self) -> Vec<f64> {
        self.layers.iter().flat_map(|l| [&l.weights, &l.biases]).flatten().copied().collect()
    }

    fn evaluate<N: Number>(&self, parameters: &[N]) -> N {
        sum(self.batch.iter().map(|sample| {
            let mut signal: Vec<N> =
                sample.input.iter().map(|&x| parameters[0].constant(x)).collect();
            let mut rest = parameters;
            for layer in &self.layers {
                let (weights, biases);
                (weights, rest) = rest.split_at(layer.weights.len());
                (biases, rest) = rest.split_at(layer.biases.len());
                signal = zip(weights.chunks(signal.len()), biases)
                    .map(|(row, &bias)| {
                        (sum(zip(row, &signal).map(|(&w, &x)| w * x)) + bias).tanh()
                    })
                    .collect();
            }
            sum(zip(signal, &sample.target).map(|(output, &target)| square(output - target)))
        }))
    }
}

impl Overloaded for Stencil {
    fn parameters(&self) -> Vec<f64> {
        self.conductivity.clone()
    }

    fn evaluate<N: Number>(&self, conductivity: &[N]) -> N {
        let mut u: Vec<N> = self.initial.iter().map(|&u| conductivity[0].constant(u)).collect();
        let mut next = u.clone();
        for _ in 0..self.steps {
            for i in 1..u.len() - 1 {
                next[i] = u[i] + conductivity[i] * (u[i - 1] - u[i] * 2.0 + u[i + 1]);
            }
            std::mem::swap(&mut u, &mut next);
        }
        sum(u.into_iter().map(square))
    }
}

impl Overloaded for PairForces {
    fn parameters(&self) -> Vec<f64> {
        self.positions.iter().flat_map(|p| [p.x, p.y, p.z]).collect()
    }

    fn evaluate<N: Number>(&self, coordinates: &[N]) -> N {
        let (positions, _) = coordinates.as_chunks::<3>();
        let one = coordinates[0].constant(1.0);
        let mut forces = vec![[one.constant(0.0); 3]; positions.len()];
        for i in 0..positions.len() {
            for j in 0..i {
                let offset = [0, 1, 2].map(|axis| positions[j][axis] - positions[i][axis]);
                let square = sum(offset.map(square)) + SOFTENING;
                let strength = one / (square * square.sqrt());
                for (axis, offset) in offset.into_iter().enumerate() {
                    let force = offset * strength;
                    forces[i][axis] = forces[i][axis] + force;
                    forces[j][axis] = forces[j][axis] - force;
                }
            }
        }
        sum(forces.into_iter().flatten().map(square))
    }
}

impl Overloaded for Cholesky {
    fn parameters(&self) -> Vec<f64> {
        self.matrix.clone()
    }

    fn evaluate<N: Number>(&self, matrix: &[N]) -> N {
        let (mut a, n) = (matrix.to_vec(), self.n);
        for i in 0..n {
            for j in 0..=i {
                let sum = (0..j).fold(a[i * n + j], |sum, k| sum - a[i * n + k] * a[j * n + k]);
                a[i * n + j] = if i == j { sum.sqrt() } else { sum / a[j * n + j] };
            }
        }
        sum((0..n).map(|i| a[i * n + i].ln() * 2.0))
    }
}

impl Overloaded for Steps {
    fn parameters(&self) -> Vec<f64> {
        vec![self.world.gravity, self.world.drag, self.world.stiffness]
    }

    fn evaluate<N: Number>(&self, world: &[N]) -> N {
        let (free_fall, drag, stiffness) = (world[0] * -1.0, world[1], world[2]);
        let (mut height, mut velocity) = (drag.constant(1.0), drag.constant(0.0));
        for _ in 0..self.steps {
            let mut acceleration = free_fall - drag * velocity;
            if height.value() < 0.0 {
                acceleration = acceleration - stiffness * height;
            }
            velocity = velocity + acceleration * TIME_STEP;
            height = height + velocity * TIME_STEP;
        }
        height
    }
}

impl Overloaded for ShortLoops {
    fn parameters(&self) -> Vec<f64> {
        self.centers.concat()
    }

    fn evaluate<N: Number>(&self, centers: &[N]) -> N {
        let one = centers[0].constant(1.0);
        sum(self.points.iter().map(|point| {
            sum(centers
                .chunks(point.len())
                .map(|center| one / (sum(zip(center, point).map(|(&a, &b)| square(a - b))) + 1.0)))
        }))
    }
}

impl Overloaded for InPlace {
    fn parameters(&self) -> Vec<f64> {
        self.0.rates.clone()
    }

    fn evaluate<N: Number>(&self, rates: &[N]) -> N {
        let one = rates[0].constant(1.0);
        let mut sizes = vec![one.constant(INITIAL_SIZE); rates.len()];
        for _ in 0..self.0.steps {
            for (size, &rate) in zip(&mut sizes, rates) {
                *size = *size + rate * *size * (one - *size);
            }
        }
        sum(sizes)
    }
}

impl Overloaded for Functional {
    fn parameters(&self) -> Vec<f64> {
        self.0.rates.clone()
    }

    fn evaluate<N: Number>(&self, rates: &[N]) -> N {
        let one = rates[0].constant(1.0);
        let initial = vec![one.constant(INITIAL_SIZE); rates.len()];
        sum((0..self.0.steps).fold(initial, |sizes, _| {
            zip(&sizes, rates).map(|(&size, &rate)| size + rate * size * (one - size)).collect()
        }))
    }
}
