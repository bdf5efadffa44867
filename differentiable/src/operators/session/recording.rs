//! What the closure of `pullback!` holds.

use super::Inputs;
use crate::engine::{Image, Pullback, Reverse, Shadow};
use crate::{Differentiable, Tangent};
use core::cell::{Cell, RefCell};

/// A finished way forward, which can be pulled back any number of times.
pub struct Recording<P: Pullback, I, V> {
    _tape: Reverse,
    cells: Image,
    /// Whether the cells have changed since the way forward.
    is_used: Cell<bool>,
    /// Borrowed during a way back, whose adjoints another would overwrite.
    running: RefCell<()>,
    pullback: P,
    inputs: I,
    shadow: P::Seed,
    shape: V,
    seed: fn(&mut P::Seed, &V),
}

impl<P, I, V> Recording<P, I, V>
where
    P: Pullback<Seed: Shadow, Back = I::Shadows>,
    I: Inputs + Clone,
    V: Tangent,
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new<T>(tape: Reverse, value: &T, shadow: P::Seed, pullback: P, inputs: I) -> Self
    where
        T: Differentiable<Shadow = P::Seed, TangentVector = V>,
    {
        Self {
            cells: tape.image(),
            is_used: Cell::new(false),
            running: RefCell::new(()),
            _tape: tape,
            pullback,
            inputs,
            shadow,
            shape: value.zero_tangent(),
            seed: T::seed_shadow,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[track_caller]
    pub fn pull(&self, seed: V) -> I::Tangents {
        seed.assert_fits(&self.shape);
        let Ok(_running) = self.running.try_borrow_mut() else {
            panic!(
                "cannot differentiate with a pullback that is called while it runs, by a hook or a custom rule: take a second pullback for that call"
            )
        };
        if self.is_used.replace(true) {
            self.cells.restore();
        }
        let mut adjoint = self.shadow;
        (self.seed)(&mut adjoint, &seed);
        self.inputs.clone().into_tangents(self.pullback.run(adjoint))
    }
}
