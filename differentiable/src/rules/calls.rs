//! The calls that a rule makes of a closure.

use crate::engine::{Erased, Function, Mode, Pullback, Run, Shadow, Trace, defer};

/// Calls a closure whose arguments and result hold no floats by value, and defers the reverse.
#[inline]
pub fn call_on_cells<A: Shadow, R: Shadow, V>(
    tape: &impl Mode,
    function: Function<A, R>,
    arguments: A,
    value: impl FnOnce() -> V,
) -> V {
    let (value, _, pullback) = function.call(tape, arguments, value);
    defer(tape, move || _ = pullback.run(R::zero()));
    value
}

/// A closure that is called at most once.
pub struct Once<A, R> {
    function: Function<A, R>,
    shadow: R,
    pullback: Option<Erased<R, A>>,
}

impl<A: Shadow, R: Shadow> Once<A, R> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(function: Function<A, R>) -> Self {
        Self { function, shadow: R::zero(), pullback: None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn call<V>(&mut self, tape: &impl Mode, arguments: A, value: impl FnOnce() -> V) -> V {
        let (value, shadow, pullback) = self.function.call(tape, arguments, value);
        (self.shadow, self.pullback) = (shadow, Some(pullback));
        value
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn was_called(&self) -> bool {
        self.pullback.is_some()
    }

    /// The result's shadow and the call's reverse. Both give zero if there was no call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish(self) -> (R, impl Fn(R) -> A + Copy) {
        let pullback = self.pullback;
        (self.shadow, move |seed| pullback.map_or_else(A::zero, |pullback| pullback.run(seed)))
    }
}

/// The pullbacks of a closure's calls, in order.
pub struct Calls<A, R>(Trace<Erased<R, A>>);

impl<A: Shadow, R: Shadow> Calls<A, R> {
    #[inline]
    pub fn new(tape: &impl Mode, count: usize) -> Self {
        Self(Trace::new(tape, count))
    }

    #[inline]
    pub fn call<V>(
        &mut self,
        tape: &impl Mode,
        function: Function<A, R>,
        arguments: A,
        value: impl FnOnce() -> V,
    ) -> (V, R) {
        let (value, shadow, pullback) = function.call(tape, arguments, value);
        self.0.push(tape, pullback);
        (value, shadow)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.count()
    }

    #[inline]
    pub fn finish(self) -> Run<Erased<R, A>> {
        self.0.finish()
    }
}
