//! The `argmin` feature.

use argmin::core::{CostFunction, Executor, Gradient};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use differentiable::{argmin::Problem, prelude::*};

#[derive(Clone, Differentiable)]
struct Chain {
    links: Vec<f64>,
    end: f32,
    #[no_derivative]
    anchor: f64,
}

#[differentiable]
fn tension(chain: &Chain) -> f64 {
    let (mut sum, mut previous) = (0.0, chain.anchor);
    for link in &chain.links {
        sum += (link - previous - 1.0).powi(2);
        previous = *link;
    }
    sum + (f64::from(chain.end) - previous).powi(2)
}

fn chain() -> Chain {
    Chain { links: vec![0.0; 2], end: 0.0, anchor: 5.0 }
}

#[test]
fn cost_and_gradient_are_those_of_the_unflattened_model() {
    let problem = Problem::new(&chain(), differentiable_fn!(tension));
    let floats = vec![7.0, 10.0, 13.0];
    assert_eq!(problem.cost(&floats).unwrap(), 1.0 + 4.0 + 9.0);
    assert_eq!(problem.gradient(&floats).unwrap(), [2.0 - 4.0, 4.0 - 6.0, 6.0]);
}

#[test]
fn a_parameter_of_another_length_is_an_error() {
    let problem = Problem::new(&chain(), differentiable_fn!(tension));
    let errors = [problem.cost(&vec![0.0]).unwrap_err(), problem.gradient(&vec![0.0]).unwrap_err()];
    assert!(errors.iter().all(|error| error.to_string().contains("1 floats, and the model has 3")));
}

#[test]
fn a_closure_in_single_precision() {
    let (mut point, goal) = ([0.0_f32; 2], [3.0, -1.0]);
    let distance = differentiable_fn!(
        |p: &[f32; 2]| (p[0] - goal[0]).powi(2) + 4.0 * (p[1] - goal[1]).powi(2)
    );
    let outcome =
        Executor::new(Problem::new(&point, distance), LBFGS::new(MoreThuenteLineSearch::new(), 3))
            .configure(|state| state.param(point.flatten_value()).max_iters(20))
            .run();
    point.unflatten_value(&outcome.unwrap().state.best_param.unwrap());
    assert!((point[0] - 3.0).hypot(point[1] + 1.0) < 1e-4, "{point:?}");
}
