//! A function and its derivatives as one value.

use crate::Differentiable;
use crate::engine::{
    Any, Either, Erased, Function, Inert, Mirror, Mode, Pullback, Shadow, erased, for_each_tuple,
};

/// A function with its derivatives in both modes, as [`differentiable_fn!`](crate::differentiable_fn)
/// makes it.
///
/// `Input` is the argument, or a tuple of the arguments if there are several. For a borrowed one,
/// ask for `for<'a> DifferentiableFn<&'a [f64], f64>`. The trait is dyn-compatible, and only the
/// macro implements it.
///
/// ```
/// use differentiable::prelude::*;
///
/// fn newton(f: &impl DifferentiableFn<f64, f64>, start: f64) -> f64 {
///     (0..8).fold(start, |x, _| {
///         let (value, slope) = differentiable::value_with_derivative(x, f);
///         x - value / slope
///     })
/// }
///
/// let f = differentiable_fn!(|x: f64| x * x - 4.0);
/// assert_eq!(f.call(newton(&f, 3.0)), 0.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a differentiable function from `{Input}` to `{Output}`",
    note = "make one with `differentiable_fn!(function)`"
)]
pub trait DifferentiableFn<Input: Differentiable, Output: Differentiable> {
    /// Calls the function itself.
    fn call(&self, input: Input) -> Output;

    /// The rule, in the mode of the tape.
    #[doc(hidden)]
    fn rule(&self, tape: &Either, shadow: Input::Shadow, input: Input) -> Ruled<Input, Output>;
}

type Ruled<I, O> =
    (O, <O as Mirror>::Shadow, Erased<<O as Mirror>::Shadow, (<I as Mirror>::Shadow,)>);

/// `function.call(x)` in differentiated code. The function itself is a constant.
#[differentiable_macros::rules]
impl<I: Differentiable, O: Differentiable, F: DifferentiableFn<I, O> + ?Sized> CallRules<I, O>
    for F
{
    fn call<M: Mode, S: Inert>(
        &self,
        tape: &M,
        (_, shadow): (Any<S>, I::Shadow),
        input: I,
    ) -> (O, O::Shadow, Erased<O::Shadow, (Any<S>, I::Shadow)>) {
        let (value, shadow, pullback) = self.rule(tape.either(), shadow, input);
        (value, shadow, erased(tape, move |seed| (Any(S::zero()), pullback.run(seed).0)))
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<I: Differentiable, O: Differentiable, F: DifferentiableFn<I, O> + ?Sized>
            DifferentiableFn<I, O> for $pointer
        {
            #[inline]
            fn call(&self, input: I) -> O {
                F::call(self, input)
            }
            #[inline]
            fn rule(&self, tape: &Either, shadow: I::Shadow, input: I) -> Ruled<I, O> {
                F::rule(self, tape, shadow, input)
            }
        }
    )*};
}
pointers!(&F, alloc::boxed::Box<F>);

/// A closure or a function pointer that answers with its derivative, and its shadow.
#[derive(Clone, Copy)]
pub struct Bundle<F, S>(F, S);

/// The shadow of a function that has a derivative.
#[diagnostic::on_unimplemented(
    message = "this function has no derivative",
    note = "add `#[differentiable]` to it"
)]
pub trait Signature {}
#[diagnostic::do_not_recommend]
impl<A, R> Signature for Function<A, R> {}

impl<F, S: Signature> Bundle<F, S> {
    pub fn new((function, shadow): (F, S)) -> Self {
        Self(function, shadow)
    }
}

impl<F, A: Shadow, R: Shadow> Bundle<F, Function<A, R>> {
    pub fn of_closure<Input, Output>(closure: F) -> Self
    where
        Self: DifferentiableFn<Input, Output>,
        Input: Differentiable,
        Output: Differentiable,
    {
        Self(closure, Function::NEW)
    }
}

macro_rules! bundles {
    ($type:ident $index:tt) => {
        bundles!(@impl [$type] $type, |input| (input), |shadow| (shadow,), |back| back);
    };
    ($($type:ident $index:tt)*) => {
        bundles!(@impl [$($type)*] ($($type,)*), |input| ($(input.$index),*), |shadow| shadow, |back| (back,));
    };
    (@impl [$($type:ident)*] $input:ty, |$value:ident| $arguments:tt, |$shadow:ident| $shadows:expr, |$back:ident| $adjoint:expr) => {
        impl<Callee, $($type: Differentiable,)* Out: Differentiable> DifferentiableFn<$input, Out>
            for Bundle<Callee, Function<($($type::Shadow,)*), Out::Shadow>>
        where
            Callee: Fn($($type),*) -> Out,
        {
            #[inline]
            fn call(&self, $value: $input) -> Out {
                self.0 $arguments
            }
            #[inline]
            fn rule(&self, tape: &Either, $shadow: <$input as Mirror>::Shadow, $value: $input) -> Ruled<$input, Out> {
                let (value, shadow, pullback) = self.1.call(tape, $shadows, || self.0 $arguments);
                (value, shadow, erased(tape, move |seed| {
                    let $back = pullback.run(seed);
                    $adjoint
                }))
            }
        }
    };
}
for_each_tuple!(bundles);
