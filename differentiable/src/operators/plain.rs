//! The first-order operators as plain functions over a [`DifferentiableFn`].

use super::session;
use crate::operators::session::{Argument, Assembly, Everywhere, LossAlone, Recording, Repeatable};
use crate::{Differentiable, DifferentiableFn, Matrix, Scalar};
use core::marker::PhantomData;

type Of<T> = <T as Differentiable>::TangentVector;

/// The gradient of a function that returns a float.
///
/// ```
/// let area = differentiable::differentiable_fn!(|width: f64, height: f64| width * height);
/// assert_eq!(differentiable::gradient((2.0, 5.0), &area), (5.0, 2.0));
/// ```
pub fn gradient<I, T>(at: I, function: &(impl DifferentiableFn<I, T> + ?Sized)) -> Of<I>
where
    I: Differentiable<Shadow: Argument>,
    T: Scalar,
{
    value_with_gradient(at, function).1
}

/// The function's value, with its [`gradient()`].
pub fn value_with_gradient<I, T>(
    at: I,
    function: &(impl DifferentiableFn<I, T> + ?Sized),
) -> (T, Of<I>)
where
    I: Differentiable<Shadow: Argument>,
    T: Scalar,
{
    let tape = session::reverse();
    let (input, shadow) = session::input(&tape, &at, true);
    let (value, shadow, pullback) = function.rule(tape.either(), shadow, at);
    session::gradient(&tape, (LossAlone, value, shadow), pullback, (input,), |value, gradient| {
        (value, gradient)
    })
}

/// A closure from a tangent of the result to that of the input: the vector-Jacobian product.
///
/// ```
/// let powers = differentiable::differentiable_fn!(|x: f64| [x, x * x]);
/// assert_eq!(differentiable::pullback(3.0, &powers)([0.0, 1.0]), 6.0);
/// ```
pub fn pullback<I, O, F>(at: I, function: &F) -> impl Fn(Of<O>) -> Of<I> + use<I, O, F>
where
    I: Differentiable<Shadow: Argument>,
    O: Differentiable,
    F: DifferentiableFn<I, O> + ?Sized,
{
    value_with_pullback(at, function).1
}

/// The function's value, with its [`pullback()`].
pub fn value_with_pullback<I, O, F>(
    at: I,
    function: &F,
) -> (O, impl Fn(Of<O>) -> Of<I> + use<I, O, F>)
where
    I: Differentiable<Shadow: Argument>,
    O: Differentiable,
    F: DifferentiableFn<I, O> + ?Sized,
{
    let tape = session::reverse();
    let (input, shadow) = session::input(&tape, &at, false);
    let (value, shadow, pullback) = function.rule(tape.either(), shadow, at);
    let recording = Recording::new(tape, &value, shadow, pullback, (input,));
    (value, move |seed| recording.pull(seed))
}

/// The derivative of a function of one float, in forward mode. For other inputs, see
/// [`differential()`].
///
/// ```
/// let powers = differentiable::differentiable_fn!(|x: f64| [x, x * x]);
/// assert_eq!(differentiable::derivative(3.0, &powers), [1.0, 6.0]);
/// ```
pub fn derivative<T: Scalar, O: Differentiable>(
    at: T,
    function: &(impl DifferentiableFn<T, O> + ?Sized),
) -> Of<O> {
    value_with_derivative(at, function).1
}

/// The function's value, with its [`derivative()`].
pub fn value_with_derivative<T: Scalar, O: Differentiable>(
    at: T,
    function: &(impl DifferentiableFn<T, O> + ?Sized),
) -> (O, Of<O>) {
    push_forward(at, &T::one(), function)
}

#[track_caller]
fn push_forward<I: Differentiable, O: Differentiable>(
    at: I,
    direction: &Of<I>,
    function: &(impl DifferentiableFn<I, O> + ?Sized),
) -> (O, Of<O>) {
    let tape = session::forward();
    let shadow = session::directed(&tape, &at, direction);
    let (value, shadow, _) = function.rule(tape.either(), shadow, at);
    let tangent = session::tangent(&value, &shadow);
    (value, tangent)
}

/// A closure from a tangent of the input to that of the result: the Jacobian-vector product. Each
/// call runs the function in forward mode.
///
/// ```
/// let area = differentiable::differentiable_fn!(|width: f64, height: f64| width * height);
/// assert_eq!(differentiable::differential((2.0, 5.0), &area)((1.0, 10.0)), 25.0);
/// ```
pub fn differential<I: Differentiable + Clone, O: Differentiable>(
    at: I,
    function: &(impl DifferentiableFn<I, O> + ?Sized),
) -> impl Fn(Of<I>) -> Of<O> {
    move |direction| push_forward(Repeatable::again(&at), &direction, function).1
}

/// The function's value, with its [`differential()`].
pub fn value_with_differential<I: Differentiable + Clone, O: Differentiable>(
    at: I,
    function: &(impl DifferentiableFn<I, O> + ?Sized),
) -> (O, impl Fn(Of<I>) -> Of<O>) {
    (function.call(Repeatable::again(&at)), differential(at, function))
}

/// The Jacobian in `f64`, in the mode that takes fewer passes.
///
/// ```
/// let powers = differentiable::differentiable_fn!(|x: f64| [x, x * x]);
/// assert_eq!(differentiable::jacobian(3.0, &powers).as_slice(), [1.0, 6.0]);
/// ```
pub fn jacobian<I, O>(at: I, function: &(impl DifferentiableFn<I, O> + ?Sized)) -> Matrix
where
    I: Differentiable<Shadow: Argument> + Clone,
    O: Differentiable,
{
    jacobian_in(at, function)
}

/// The same with entries of any precision.
pub(crate) fn jacobian_in<S: Scalar, I, O>(
    at: I,
    function: &(impl DifferentiableFn<I, O> + ?Sized),
) -> Matrix<S>
where
    I: Differentiable<Shadow: Argument> + Clone,
    O: Differentiable,
{
    let inputs = at.zero_tangent();
    let mut assembly = Assembly::new(PhantomData, Everywhere, &inputs);
    while !assembly.prefers_reverse() && !assembly.is_complete() {
        let (value, column): (O, Of<O>) =
            push_forward(Repeatable::again(&at), &assembly.direction(&inputs), function);
        assembly.note_value(&value);
        assembly.add_column(&column);
    }
    if assembly.prefers_reverse() {
        let (value, pullback) = value_with_pullback(at, function);
        assembly.note_value(&value);
        assembly.add_rows(&value.zero_tangent(), pullback);
    }
    assembly.finish()
}
