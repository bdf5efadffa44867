//! Makes a rule for both modes from one description of each operand's Jacobian.

use super::shadow::{Carrier, Dense, Run};
use crate::Scalar;
use crate::engine::{Erased, Maybe, Mode, Not, Pullback, Real, Shadow, When, erased};
use crate::integrations::dense::{BLOCK, add_pairwise};
use crate::rules::cells::Outcome;
use crate::rules::scale;

/// One product with a Jacobian: `to += J from` in forward mode, `to += Jᵀ from` on the way back.
pub struct Product<'a, T> {
    pub forward: bool,
    pub from: &'a [T],
    pub to: &'a mut [T],
}

impl<T: Scalar> Product<'_, T> {
    /// The number of floats in the operand.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inputs(&self) -> usize {
        if self.forward { self.from.len() } else { self.to.len() }
    }

    /// The number of floats in the result.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn outputs(&self) -> usize {
        if self.forward { self.to.len() } else { self.from.len() }
    }

    /// `J[output, input]` is the linear function `entry`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(&mut self, output: usize, input: usize, entry: impl FnOnce(T) -> T) {
        let (from, to) = if self.forward { (input, output) } else { (output, input) };
        self.to[to] = Real::watched(self.to[to] + entry(self.from[from])).0;
    }

    /// `J[output, input] = partial`
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn entry(&mut self, output: usize, input: usize, partial: T) {
        self.apply(output, input, |d| scale(d, partial));
    }

    /// `J[output, input] = 1`
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn copy(&mut self, output: usize, input: usize) {
        self.apply(output, input, |d| d);
    }

    /// Gives the entries `0..count`, of which many may be in one row or column.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn entries(&mut self, count: usize, entry: impl Fn(&mut Product<T>, usize) + Copy) {
        let (forward, from, block) = (self.forward, self.from, BLOCK.max(4 * self.to.len()));
        if count <= block {
            return (0..count).for_each(|k| entry(self, k));
        }
        add_pairwise(self.to, count, block, move |terms, to| {
            let mut product = Product { forward, from, to };
            terms.for_each(|k| entry(&mut product, k));
        });
    }
}

/// The derivative of a result with respect to one operand.
pub trait Jacobian<T>: Copy {
    fn multiply(self, product: &mut Product<T>);
}

/// That of a size or an index.
impl<T> Jacobian<T> for () {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn multiply(self, _: &mut Product<T>) {}
}

#[derive(Clone, Copy)]
pub struct Described<F>(F);

impl<T, F: Fn(&mut Product<T>) + Copy> Jacobian<T> for Described<F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn multiply(self, product: &mut Product<T>) {
        self.0(product);
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn jacobian<T, F: Fn(&mut Product<T>) + Copy>(multiply: F) -> Described<F> {
    Described(multiply)
}

/// Element `k` of the result depends on element `k` of the operand alone.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn diagonal<T: Scalar>(partial: impl Fn(usize) -> T + Copy) -> impl Jacobian<T> {
    jacobian(move |j| (0..j.outputs()).for_each(|k| j.entry(k, k, partial(k))))
}

/// The result is a scalar.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn gradient<T: Scalar>(partial: impl Fn(usize) -> T + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| j.entries(j.inputs(), move |j, k| j.entry(0, k, partial(k))),
    )
}

/// The operand is a scalar.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn velocity<T: Scalar>(partial: impl Fn(usize) -> T + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| j.entries(j.outputs(), move |j, k| j.entry(k, 0, partial(k))),
    )
}

/// Element `k` of the result is element `input(k)` of the operand.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn gather<T: Scalar>(input: impl Fn(usize) -> usize + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| j.entries(j.outputs(), move |j, k| j.copy(k, input(k))),
    )
}

/// Element `k` of the operand is added to element `output(k)` of the result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn scatter<T: Scalar>(output: impl Fn(usize) -> usize + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| j.entries(j.inputs(), move |j, k| j.copy(output(k), k)),
    )
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn identity<T: Scalar>() -> impl Jacobian<T> {
    jacobian(|j| (0..j.outputs()).for_each(|k| j.copy(k, k)))
}

/// Skips a constant, and a zero `from`, which an infinite partial must not turn into NaN.
#[cfg_attr(not(debug_assertions), inline(always))]
fn multiply<T: Scalar>(jacobian: impl Jacobian<T>, forward: bool, from: &[T], to: &mut [T]) {
    if !to.is_empty() && !from.iter().all(|d| T::vanishes(*d)) {
        jacobian.multiply(&mut Product { forward, from, to });
    }
}

/// What the way back needs of a run: the address of its cells, if it has any.
type Anchor<V> = When<Not<<V as Shadow>::Floats>, V>;

/// A tuple with a Jacobian for each of the shadows in the tuple `S`.
pub trait Jacobians<T, S>: Copy {
    type Anchors: Copy;
    fn anchors(shadows: S) -> Self::Anchors;
    fn push(self, shadows: S, tangent: &mut [T]);
    fn pull(self, anchors: Self::Anchors, seed: &[T]) -> S;
}

macro_rules! jacobians {
    ($($shadow:ident $jacobian:ident $index:tt)*) => {
        impl<T: Scalar, $($shadow: Carrier<T>, $jacobian: Jacobian<T>),*> Jacobians<T, ($($shadow,)*)> for ($($jacobian,)*) {
            type Anchors = ($(Anchor<$shadow::Run>,)*);
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn anchors(shadows: ($($shadow,)*)) -> Self::Anchors {
                ($(When::new(|| shadows.$index.run()),)*)
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn push(self, shadows: ($($shadow,)*), tangent: &mut [T]) {
                $(multiply(self.$index, true, shadows.$index.run().floats(), tangent);)*
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn pull(self, anchors: Self::Anchors, seed: &[T]) -> ($($shadow,)*) {
                ($({
                    let mut adjoint = anchors.$index.get().unwrap_or_else(Shadow::zero);
                    multiply(self.$index, false, seed, adjoint.floats_mut());
                    $shadow::from_adjoint(adjoint)
                },)*)
            }
        }
    };
}
jacobians!(A JA 0);
jacobians!(A JA 0 B JB 1);
jacobians!(A JA 0 B JB 1 C JC 2);

/// The shadow of a result with `count` floats, and the way back from it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn differentiate<T: Scalar, V: Run<T>, S: Copy, J: Jacobians<T, S>>(
    tape: &impl Mode,
    count: usize,
    shadows: S,
    jacobians: J,
) -> (V, Erased<V, S>) {
    let mut result = V::fresh(tape, count);
    if tape.is_forward() {
        jacobians.push(shadows, result.floats_mut());
    }
    let (anchors, anchor) = (J::anchors(shadows), Anchor::new(|| result));
    let back = move |seed: V| jacobians.pull(anchors, anchor.get().unwrap_or(seed).floats());
    (result, erased(tape, back))
}

/// The outcome of a rule with the result `Y` and the shadows `S`.
pub type Derived<Y, S> = Outcome<Y, crate::engine::ShadowOf<Y>, S>;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn derived<T: Scalar, Y: Dense<T>, S: Copy>(
    tape: &impl Mode,
    value: Y,
    shadows: S,
    jacobians: impl Jacobians<T, S>,
) -> Derived<Y, S> {
    let (shadow, pullback) = differentiate(tape, value.count(), shadows, jacobians);
    (value, shadow, pullback)
}

/// [`derived`] for an operation that may fail.
#[inline]
pub fn derived_if<T: Scalar, Y: Dense<T>, S: Shadow, J: Jacobians<T, S>>(
    tape: &impl Mode,
    value: Option<Y>,
    shadows: S,
    jacobians: impl FnOnce(&Y) -> J,
) -> Derived<Option<Y>, S> {
    let found = value.as_ref().map(|y| differentiate(tape, y.count(), shadows, jacobians(y)));
    let (shadow, pullback) = found.unzip();
    let back = move |Maybe(seed)| pullback.map_or_else(S::zero, |pullback| pullback.run(seed));
    (value, Maybe(shadow.unwrap_or_else(Shadow::zero)), erased(tape, back))
}
