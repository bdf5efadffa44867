//! Where to put a charge so that it steers a particle to the origin. The particle's acceleration is
//! a gradient, and the search takes the derivative of its whole flight.

use differentiable::prelude::*;

use crate::descent::{Mode, Objective, argmin, constant, slopes};

const TIME_STEP: f64 = 0.1;

/// The best control, searched for from `start`.
pub fn steer(outer: Mode, inner: Mode, start: f64) -> f64 {
    argmin(outer, &Miss(inner), &[start], &[])[0]
}

/// The potential at a position, of one fixed charge and one that the control moves.
struct Potential;

#[differentiable]
impl Objective for Potential {
    fn value<T: Scalar>(#[no_derivative] &self, position: &[T], control: &[T]) -> T {
        let ten = constant::<T>(10.0);
        let (x, y) = (position[0] - ten, position[1]);
        x.hypot(y - (ten - control[0])).recip() + x.hypot(y).recip()
    }
}

/// For a control, the squared distance from the origin at which the particle lands.
struct Miss(Mode);

#[differentiable]
impl Objective for Miss {
    fn value<T: Scalar>(#[no_derivative] &self, control: &[T], _: &[T]) -> T {
        let time_step = constant::<T>(TIME_STEP);
        let mut position = [T::zero(), constant(8.0)];
        let mut velocity = [constant(0.75), T::zero()];
        loop {
            let uphill = slopes(self.0, &Potential, &position, control);
            for i in 0..2 {
                position[i] = position[i] + time_step * velocity[i];
            }
            if position[1] <= T::zero() {
                return (position[0] - velocity[0] * position[1] / velocity[1]).powi(2);
            }
            for i in 0..2 {
                velocity[i] = velocity[i] - time_step * uphill[i];
            }
        }
    }
}
