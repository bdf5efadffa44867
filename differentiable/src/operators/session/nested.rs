//! The rule of an operator inside differentiated code.
//!
//! Its operands become dual numbers, and a copy of the operator runs on them. In forward mode their
//! perturbations are the outer tangents. In reverse mode each is a node, and the sums of nodes that
//! the copy records are swept backwards.

use super::lifted::Nested;
use super::{Borrowed, Copied, Lifted, Lifter, Unchanged};
use crate::boundary::{Crosses, Entry, Exit, shadow_with, tangent_in};
use crate::engine::scalar::MapScalars;
use crate::engine::scalar::{Node, Recorder, Sums};
use crate::engine::{Any, Erased, Inert, Mode, Shadow, erased, owning};
use crate::rules::scale;
use crate::{Differentiable, Scalar, Tangent};
use alloc::{vec, vec::Vec};
use core::ops::Range;

pub struct Nest<'s, 't, S, M> {
    lifter: Lifter<'s, S, Nested<S>>,
    tape: &'t M,
    /// How many nodes the operands have taken.
    inputs: usize,
}

/// The way back to an operand's shadow from its nodes. A constant has none.
pub struct NestedOperand<Sh, V>(Option<(Entry<Sh, V>, Range<usize>)>);

impl<Sh: Shadow, V: Tangent> NestedOperand<Sh, V> {
    pub fn close<S: Scalar>(&self, adjoints: &[S]) -> Any<Sh> {
        let Some((entry, nodes)) = &self.0 else { return Any(Sh::zero()) };
        let mut adjoint = entry.open();
        adjoint.unflatten_tangent(&adjoints[nodes.clone()]);
        Any(entry.close(adjoint))
    }
}

impl<'s, 't, S: Scalar, M: Mode> Nest<'s, 't, S, M> {
    pub fn new(lifter: Lifter<'s, S, Nested<S>>, tape: &'t M) -> Self {
        Self { lifter, tape, inputs: 0 }
    }

    /// Lifts an argument or a direction.
    pub fn argument<X: MapScalars<'s, S, Nested<S>>, Sh: Crosses<X>>(
        &mut self,
        value: &X,
        Any(shadow): Any<Sh>,
    ) -> (X::Mapped, NestedOperand<Sh, Sh::Tangent>) {
        self.enter(value, value, shadow)
    }

    /// `shadow` is that of `mirrored`, which has the scalars of `value`.
    fn enter<X: MapScalars<'s, S, Nested<S>>, Y, Sh: Crosses<Y>>(
        &mut self,
        value: &X,
        mirrored: &Y,
        shadow: Sh,
    ) -> (X::Mapped, NestedOperand<Sh, Sh::Tangent>) {
        if Sh::INERT {
            return (self.lifter.constant(value), NestedOperand(None));
        }
        if self.tape.is_forward() {
            let tangents = tangent_in(mirrored, shadow).flatten_tangent().into_iter();
            let mut nodes = tangents.map(|tangent| Node::new(0, tangent));
            return (self.lifter.perturbed(value, &mut nodes), NestedOperand(None));
        }
        let (first, entry) = (self.inputs + 1, Entry::new(self.tape, mirrored, shadow));
        let mut nodes = core::iter::repeat_with(|| {
            self.inputs += 1;
            Node::new(self.inputs, S::one())
        });
        let lifted = self.lifter.perturbed(value, &mut nodes);
        (lifted, NestedOperand(Some((entry, first..self.inputs + 1))))
    }

    /// Runs the copy of the operator, and returns its result without the perturbations, with the
    /// shadow and the pullback of that. `close` takes the nodes' adjoints to the operands'.
    #[allow(clippy::type_complexity)]
    pub fn run<R, V, Back>(
        self,
        copy: impl FnOnce() -> R,
        close: impl Fn(&[S]) -> Back + Send + 'static,
    ) -> (V, V::Shadow, Erased<V::Shadow, Back>)
    where
        R: MapScalars<'s, Nested<S>, S, Mapped = V>,
        V: Differentiable,
    {
        let recorder = (!self.tape.is_forward()).then(|| Recorder::open::<S>(self.inputs));
        let mut results = Vec::new();
        let value = R::map_scalars(&copy(), self.lifter.0, &mut |dual: Nested<S>| {
            results.push(dual.perturbation);
            dual.value
        });
        let Some(recorder) = recorder else {
            let mut tangent = value.zero_tangent();
            tangent.unflatten_tangent(&results.iter().map(|node| node.slope).collect::<Vec<_>>());
            let shadow = shadow_with(self.tape, &value, &tangent);
            return (value, shadow, erased(self.tape, |_| unreachable!("this is forward mode")));
        };
        let (sums, (exit, shadow)) =
            (recorder.close(), Exit::<V::Shadow, V::TangentVector>::new(self.tape, &value));
        let back =
            move |seed| close(&swept(&sums, &results, &exit.adjoint(seed).flatten_tangent()));
        (value, shadow, owning(self.tape, back))
    }
}

/// The adjoint of each node, given those of the results.
fn swept<S: Scalar>(sums: &Sums<S>, results: &[Node<S>], seeds: &[S]) -> Vec<S> {
    let mut adjoints = vec![S::zero(); 1 + sums.inputs + sums.terms.len()];
    let add = |adjoints: &mut [S], node: &Node<S>, seed| {
        if !S::vanishes(node.slope) {
            adjoints[node.index()] = adjoints[node.index()] + scale(seed, node.slope);
        }
    };
    results.iter().zip(seeds).for_each(|(node, &seed)| add(&mut adjoints, node, seed));
    for (position, terms) in sums.terms.iter().enumerate().rev() {
        let seed = adjoints[1 + sums.inputs + position];
        terms.iter().for_each(|node| add(&mut adjoints, node, seed));
    }
    adjoints
}

impl Lifted {
    /// Lifts a capture that the outer derivative may depend on.
    pub fn enter<'s, 'x, S: Scalar, X: MapScalars<'s, S, Nested<S>>, Sh: Crosses<&'x X>>(
        self,
        nest: &mut Nest<'s, '_, S, impl Mode>,
        value: &'x X,
        Any(shadow): Any<Sh>,
    ) -> (X::Mapped, NestedOperand<Sh, Sh::Tangent>) {
        nest.enter(value, &value, shadow)
    }
}

/// The shadow of a capture of type `X`, which cannot be lifted.
#[diagnostic::on_unimplemented(
    message = "cannot differentiate an operator whose closure captures a value of type `{X}`",
    label = "depends on a differentiated parameter, and cannot hold dual numbers",
    note = "capture floats of one type, containers of them, or a struct that derives \
            `Differentiable` and is generic over that type"
)]
pub trait Unliftable<X>: Shadow {}
#[diagnostic::do_not_recommend]
impl<X, Sh: Inert> Unliftable<X> for Sh {}

impl Unchanged {
    pub fn enter<'s, S: Scalar, X: MapScalars<'s, S, Nested<S>, Mapped = X>, Sh: Unliftable<X>>(
        self,
        nest: &mut Nest<'s, '_, S, impl Mode>,
        value: &X,
        _: Any<Sh>,
    ) -> (X, NestedOperand<Sh, ()>) {
        (nest.lifter.constant(value), NestedOperand(None))
    }
}

impl Copied {
    pub fn enter<X: Copy, Sh: Unliftable<X>>(
        self,
        _: impl Sized,
        value: &X,
        _: Any<Sh>,
    ) -> (X, NestedOperand<Sh, ()>) {
        (*value, NestedOperand(None))
    }
}

impl Borrowed {
    pub fn enter<X, Sh: Unliftable<X>>(
        self,
        _: impl Sized,
        value: &X,
        _: Any<Sh>,
    ) -> (&X, NestedOperand<Sh, ()>) {
        (value, NestedOperand(None))
    }
}
