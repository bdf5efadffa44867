//! Makes a rule for every mode from one description of each operand's Jacobian.

use super::curved::{Description, Operands};
use super::formulas::Number;
use super::shadow::{Carrier, Dense, Run};
use crate::Scalar;
use crate::engine::{
    Either, Erased, Kind, Maybe, Mode, Not, Part, Pullback, Real, Shadow, Tape, When, erased,
};
use crate::integrations::dense::{BLOCK, add_pairwise};
use crate::rules::cells::Outcome;
use crate::rules::elementary::{Straight, wide};
use crate::rules::{Elementary, scale};
use alloc::vec::Vec;

/// One product with a Jacobian: `to += J from` in forward mode, `to += Jᵀ from` on the way back.
pub struct Product<'a, T> {
    pub forward: bool,
    pub from: &'a [T],
    pub to: &'a mut [T],
    /// The tape whose nodes the floats stand for, if they do.
    symbolic: Option<&'a Tape>,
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
        if let Some(tape) = self.symbolic {
            let shadows: [f64; 2] = [wide(self.to[to]), wide(self.from[from])];
            self.to[to] = T::from_scalar(
                Straight::new::<T>(T::one(), entry(T::one())).node(tape, [0.0; 2], shadows),
            );
            return;
        }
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
        if count <= block || self.symbolic.is_some() {
            for k in 0..count {
                entry(self, k);
            }
            return;
        }
        add_pairwise(self.to, count, block, move |terms, to| {
            let mut product = Product { forward, from, to, symbolic: None };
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
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| (0..j.outputs()).for_each(|k| j.entry(k, k, partial(k))),
    )
}

/// The result is a scalar.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn gradient<T: Scalar>(partial: impl Fn(usize) -> T + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| {
            j.entries(
                j.inputs(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |j, k| j.entry(0, k, partial(k)),
            )
        },
    )
}

/// The operand is a scalar.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn velocity<T: Scalar>(partial: impl Fn(usize) -> T + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| {
            j.entries(
                j.outputs(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |j, k| j.entry(k, 0, partial(k)),
            )
        },
    )
}

/// Element `k` of the result is element `input(k)` of the operand.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn gather<T: Scalar>(input: impl Fn(usize) -> usize + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| {
            j.entries(
                j.outputs(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |j, k| j.copy(k, input(k)),
            )
        },
    )
}

/// Element `k` of the operand is added to element `output(k)` of the result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn scatter<T: Scalar>(output: impl Fn(usize) -> usize + Copy) -> impl Jacobian<T> {
    jacobian(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |j| {
            j.entries(
                j.inputs(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                move |j, k| j.copy(output(k), k),
            )
        },
    )
}

/// Skips a constant, and a zero `from`, which an infinite partial must not turn into NaN.
#[cfg_attr(not(debug_assertions), inline(always))]
fn multiply<T: Scalar>(
    jacobian: impl Jacobian<T>,
    forward: bool,
    from: &[T],
    to: &mut [T],
    symbolic: Option<&Tape>,
) {
    if !to.is_empty() && !from.iter().all(|d| T::vanishes(*d)) {
        jacobian.multiply(&mut Product { forward, from, to, symbolic });
    }
}

/// What the way back needs of a run: the address of its cells, if it has any.
pub type Anchor<V> = When<Not<<V as Shadow>::Floats>, V>;

/// A tuple with a Jacobian for each of the shadows in the tuple `S`.
pub trait Jacobians<T, S>: Copy {
    type Anchors: Copy;
    fn anchors(shadows: S) -> Self::Anchors;
    fn push(self, shadows: S, tangent: &mut [T], symbolic: Option<&Tape>);
    fn pull(self, anchors: Self::Anchors, seed: &[T]) -> S;
    /// The floats of each shadow, and the way back from their adjoints.
    fn floats(shadows: S) -> Vec<Vec<f64>>;
    fn give_back(anchors: Self::Anchors, adjoints: Vec<f64>) -> S;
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
            fn push(self, shadows: ($($shadow,)*), tangent: &mut [T], symbolic: Option<&Tape>) {
                $(multiply(self.$index, true, shadows.$index.run().floats(), tangent, symbolic);)*
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn pull(self, anchors: Self::Anchors, seed: &[T]) -> ($($shadow,)*) {
                ($({
                    let mut adjoint = anchors.$index.get().unwrap_or_else(Shadow::zero);
                    multiply(self.$index, false, seed, adjoint.floats_mut(), None);
                    $shadow::from_adjoint(adjoint)
                },)*)
            }
            fn floats(shadows: ($($shadow,)*)) -> Vec<Vec<f64>> {
                alloc::vec![$(shadows.$index.run().floats().iter().copied().map(wide).collect()),*]
            }
            fn give_back(anchors: Self::Anchors, adjoints: Vec<f64>) -> ($($shadow,)*) {
                let mut terms = adjoints.into_iter().map(T::from_scalar);
                ($({
                    let mut adjoint = anchors.$index.get().unwrap_or_else(Shadow::zero);
                    adjoint.floats_mut().iter_mut().zip(&mut terms).for_each(|(sum, term)| *sum = *sum + term);
                    $shadow::from_adjoint(adjoint)
                },)*)
            }
        }
    };
}
jacobians!(A JA 0);
jacobians!(A JA 0 B JB 1);
jacobians!(A JA 0 B JB 1 C JC 2);
jacobians!(A JA 0 B JB 1 C JC 2 D JD 3);

/// The shadow of a result with `count` floats, and the way back from it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn differentiate<
    T: Scalar,
    V: Run<T>,
    S: Copy,
    D: Description<Jacobians: Jacobians<T, S>>,
    M: Mode,
>(
    tape: &M,
    count: usize,
    shadows: S,
    description: D,
) -> (V, Erased<V, S>) {
    let (mut result, (jacobians, formula)) = (V::fresh(tape, count), description.parts());
    if M::MAY_BE_HIGHER && D::IS_CURVED && tape.is_higher() {
        return by_formula::<T, V, S, D::Jacobians>(tape.either(), result, shadows, formula);
    }
    if tape.has_tangents() {
        let symbolic: Option<&Tape> =
            (M::MAY_BE_SYMBOLIC && tape.kind() == Kind::Symbolic).then_some(tape);
        jacobians.push(shadows, result.floats_mut(), symbolic);
    }
    let (anchors, anchor) = (D::Jacobians::anchors(shadows), Anchor::new(|| result));
    (
        result,
        erased(
            tape,
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |seed: V| jacobians.pull(anchors, anchor.get().unwrap_or(seed).floats()),
        ),
    )
}

#[inline(never)]
fn by_formula<T: Scalar, V: Run<T>, S: Copy, J: Jacobians<T, S>>(
    tape: &Either,
    mut result: V,
    shadows: S,
    formula: impl FnOnce(&Operands) -> Vec<Number>,
) -> (V, Erased<V, S>) {
    let mut part = Part::new(tape);
    let nodes = J::floats(shadows)
        .into_iter()
        .map(|run| run.into_iter().map(|float| part.input(float)).collect());
    let outputs: Vec<Number> = formula(&Operands { graph: tape.graph(), nodes: nodes.collect() });
    let (floats, back) = part.finish(outputs.into_iter().map(Number::node).collect());
    result
        .floats_mut()
        .iter_mut()
        .zip(floats)
        .for_each(|(shadow, float)| *shadow = T::from_scalar(float));
    let anchors: J::Anchors = J::anchors(shadows);
    let pullback = move |seed: V| {
        let seeds: Vec<f64> = result.adjoint(seed).floats().iter().copied().map(wide).collect();
        J::give_back(anchors, back.run(&seeds))
    };
    (result, erased(tape, pullback))
}

/// The outcome of a rule with the result `Y` and the shadows `S`.
pub type Derived<Y, S> = Outcome<Y, crate::engine::ShadowOf<Y>, S>;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn derived<T: Scalar, Y: Dense<T>, S: Copy>(
    tape: &impl Mode,
    value: Y,
    shadows: S,
    jacobians: impl Description<Jacobians: Jacobians<T, S>>,
) -> Derived<Y, S> {
    let (shadow, pullback) = differentiate(tape, value.count(), shadows, jacobians);
    (value, shadow, pullback)
}

/// [`derived`] for an operation that may fail.
#[inline]
pub fn derived_if<T: Scalar, Y: Dense<T>, S: Shadow, J: Description<Jacobians: Jacobians<T, S>>>(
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
