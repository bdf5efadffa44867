//! Minimising a differentiable function with the solvers of [`argmin`](https://docs.rs/argmin).

use crate::operators::session::Argument;
use crate::{DifferentiableFn, MoveBy, Scalar, Tangent};
use ::argmin::core::{ArgminError, CostFunction, Error, Gradient};
use alloc::{format, vec::Vec};
use core::marker::PhantomData;

/// A function of a `Model`, as argmin's [`CostFunction`] and [`Gradient`].
///
/// The parameter that a solver sees is the [flattened](crate::Differentiable::flatten_value) model,
/// in the precision `S` of the function's result.
///
/// ```
/// use argmin::core::Executor;
/// use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
/// use differentiable::{argmin::Problem, prelude::*};
///
/// #[derive(Clone, Differentiable)]
/// struct Point {
///     x: f64,
///     y: f64,
/// }
///
/// #[differentiable]
/// fn rosenbrock(point: &Point) -> f64 {
///     (1.0 - point.x).powi(2) + 100.0 * (point.y - point.x * point.x).powi(2)
/// }
///
/// let mut point = Point { x: -1.2, y: 1.0 };
/// let problem = Problem::new(&point, differentiable_fn!(rosenbrock));
/// let outcome = Executor::new(problem, LBFGS::new(MoreThuenteLineSearch::new(), 7))
///     .configure(|state| state.param(point.flatten_value()).max_iters(100))
///     .run()?;
/// point.unflatten_value(&outcome.state.best_param.unwrap());
/// assert!((point.x - 1.0).hypot(point.y - 1.0) < 1e-6);
/// # Ok::<(), argmin::core::Error>(())
/// ```
#[derive(Clone)]
pub struct Problem<Model, Function, S = f64> {
    model: Model,
    count: usize,
    function: Function,
    precision: PhantomData<S>,
}

impl<Model: MoveBy + Clone, Function, S: Scalar> Problem<Model, Function, S>
where
    Function: for<'a> DifferentiableFn<&'a Model, S>,
{
    /// `model` gives the shape, and whatever has no derivative.
    pub fn new(model: &Model, function: Function) -> Self {
        let count = model.flatten_value::<S>().len();
        Self { model: model.clone(), count, function, precision: PhantomData }
    }

    fn model_at(&self, floats: &[S]) -> Result<Model, Error> {
        if floats.len() != self.count {
            let text =
                format!("there are {} floats, and the model has {}", floats.len(), self.count);
            return Err(ArgminError::InvalidParameter { text }.into());
        }
        let mut model = self.model.clone();
        model.unflatten_value(floats);
        Ok(model)
    }
}

impl<Model: MoveBy + Clone, Function, S: Scalar> CostFunction for Problem<Model, Function, S>
where
    Function: for<'a> DifferentiableFn<&'a Model, S>,
{
    type Param = Vec<S>;
    type Output = S;

    fn cost(&self, floats: &Vec<S>) -> Result<S, Error> {
        Ok(self.function.call(&self.model_at(floats)?))
    }
}

impl<Model: MoveBy + Clone, Function, S: Scalar> Gradient for Problem<Model, Function, S>
where
    Function: for<'a> DifferentiableFn<&'a Model, S>,
    crate::engine::Ref<Model::Shadow>: Argument,
{
    type Param = Vec<S>;
    type Gradient = Vec<S>;

    fn gradient(&self, floats: &Vec<S>) -> Result<Vec<S>, Error> {
        Ok(crate::gradient(&self.model_at(floats)?, &self.function).flatten_tangent())
    }
}
