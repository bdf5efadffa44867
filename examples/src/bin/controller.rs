//! Tunes the gains of a controller by differentiating through a simulation of the cart it steers.
//!
//! Run with `cargo run --release --bin controller`.

use differentiable::prelude::*;
use examples::{Series, plot};
use std::error::Error;

const TIME_STEP: f64 = 0.01;
const STEPS: u32 = 1200;

#[derive(Differentiable)]
struct Cart {
    position: f64,
    velocity: f64,
}

#[derive(Clone, Debug, Differentiable)]
struct Controller {
    stiffness: f64,
    damping: f64,
}

#[differentiable]
impl Controller {
    /// Pushes the cart towards the origin for one step, and returns the force that it used.
    fn steer(&self, cart: &mut Cart) -> f64 {
        let force = -self.stiffness * cart.position - self.damping * cart.velocity;
        cart.position += (cart.velocity + 0.5 * force * TIME_STEP) * TIME_STEP;
        cart.velocity += force * TIME_STEP;
        force
    }

    /// The price of distance and of effort, for a cart that starts one metre out.
    fn cost(&self) -> f64 {
        let (mut cart, mut cost) = (Cart { position: 1.0, velocity: 0.0 }, 0.0);
        for _ in 0..STEPS {
            let force = self.steer(&mut cart);
            cost += (cart.position.powi(2) + force.powi(2)) * TIME_STEP;
        }
        cost
    }
}

const UNTUNED: Controller = Controller { stiffness: 2.0, damping: 0.6 };

fn tune() -> Controller {
    let mut controller = UNTUNED;
    for step in 0..=100 {
        let (cost, gradient) = value_with_gradient!(at: &controller, in: Controller::cost);
        if step % 20 == 0 {
            println!("step {step:3}  cost {cost:.5}  {controller:.3?}");
        }
        // Far from the optimum the cost is steep, so the step is capped.
        let length: f64 = gradient.norm_tangent();
        controller.move_by(&(gradient * (-0.3 / length.max(1.0))));
    }
    controller
}

fn trajectory(controller: &Controller) -> Vec<(f64, f64)> {
    let mut cart = Cart { position: 1.0, velocity: 0.0 };
    let visit = |step| {
        controller.steer(&mut cart);
        (f64::from(step) * TIME_STEP, cart.position)
    };
    (1..=STEPS).map(visit).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let series =
        [Series::Line("tuned", trajectory(&tune())), Series::Line("untuned", trajectory(&UNTUNED))];
    plot("controller", "A cart returns to the origin", ["time (s)", "position (m)"], &series)
}

/// In continuous time, the Riccati equation gives the gains 1 and √2.
#[test]
fn finds_the_linear_quadratic_regulator() {
    let tuned = tune();
    assert!((tuned.stiffness - 1.0).abs() < 0.02, "{tuned:?}");
    assert!((tuned.damping - 2.0_f64.sqrt()).abs() < 0.02, "{tuned:?}");
}
