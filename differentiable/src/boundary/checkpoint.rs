//! What a `checkpoint!` keeps in place of records: copies of the variables that its code uses.

use super::{Crosses, Elements, Exit, Lends, Pointee};
use crate::Differentiable;
use crate::engine::{Constant, Digest, Mirror, Mode, Mut, Probe, Reverse, Shadow, confirm_equal};
use alloc::{borrow::ToOwned, vec::Vec};
use core::{borrow::Borrow, borrow::BorrowMut, marker::PhantomData, ops::Range};

#[diagnostic::on_unimplemented(
    message = "`checkpoint!` cannot keep a copy of a `{Self}`",
    label = "the marked code uses this, and runs again on the way back",
    note = "a variable that it uses must be `Clone` and `Send` and hold no borrow, or be a reference to such a value"
)]
pub trait Keepable {
    type Copy: Borrow<Self> + Clone + Send + 'static;
    fn keep(&self) -> Self::Copy;
}

#[diagnostic::do_not_recommend]
impl<T: ToOwned<Owned: Clone + Send + 'static> + ?Sized> Keepable for T {
    type Copy = T::Owned;
    fn keep(&self) -> T::Owned {
        self.to_owned()
    }
}

/// A copy `C` of a variable, or of the `T` that it refers to. `How` says which. It brings its own
/// `clone`, so that only [`keep`] has a bound that can fail.
pub struct Kept<C, T: ?Sized, How>(C, fn(&C) -> C, PhantomData<fn(&T) -> How>);
pub struct Itself;
pub struct Referent;
pub struct MutableReferent;

pub fn keep<T: Keepable + ?Sized, How>(value: &T, _: How) -> Kept<T::Copy, T, How> {
    Kept(value.keep(), Clone::clone, PhantomData)
}

impl<C, T: ?Sized, How> Kept<C, T, How> {
    /// A copy for one replay to use up.
    #[must_use]
    pub fn again(&self) -> Self {
        Self(self.1(&self.0), self.1, PhantomData)
    }
}

/// `probe(value).confirm_kept(&kept, value)` checks the copy, if the type is differentiable.
impl<T: Mirror + ?Sized> Probe<T, 0> {
    pub fn confirm_kept<C: Borrow<T>, How>(&self, kept: &Kept<C, T, How>, value: &T) {
        confirm_equal(value, kept.0.borrow());
    }
    pub fn digest(&self, value: &T, digest: Digest) -> Digest {
        digest.with(value)
    }
}
impl<T: ?Sized> Probe<T, 1> {
    pub fn confirm_kept<C, How>(&self, _: &Kept<C, T, How>, _: &T) {}
    pub fn digest(&self, _: &T, digest: Digest) -> Digest {
        digest
    }
}

impl<C, T: ?Sized, How> Kept<C, T, How> {
    /// The value that was copied, given a borrow of its variable.
    pub fn original<'a>(&self, value: &'a T) -> &'a T {
        value
    }
}

impl<T> Kept<T, T, Itself> {
    pub fn variable(self) -> T {
        self.0
    }
}

impl<C: Borrow<T>, T: ?Sized> Kept<C, T, Referent> {
    pub fn variable(&mut self) -> &T {
        self.0.borrow()
    }
}

impl<C: BorrowMut<T>, T: ?Sized> Kept<C, T, MutableReferent> {
    pub fn variable(&mut self) -> &mut T {
        self.0.borrow_mut()
    }
}

/// `probe(&variable).kept(&variable)` looks through a reference,
pub trait KeepsReferent<R: core::ops::Deref> {
    fn kept(&self, reference: &R) -> Kept<<R::Target as Keepable>::Copy, R::Target, Referent>
    where
        R::Target: Keepable,
    {
        keep(&**reference, Referent)
    }
}
impl<'a, T: ?Sized> KeepsReferent<&'a T> for Probe<&'a T, 0> {}
impl<'a, T: ?Sized> KeepsReferent<&'a mut T> for Probe<&'a mut T, 0> {}

/// and copies anything else.
pub trait KeepsItself<T> {
    fn kept(&self, value: &T) -> Kept<T::Copy, T, Itself>
    where
        T: Keepable,
    {
        keep(value, Itself)
    }
}
impl<T> KeepsItself<T> for Probe<T, 1> {}

/// A loop's state before every `stride`th iteration. Both the stride and the number of states stay
/// near the square root of the number of iterations, which need not be known beforehand.
pub struct Checkpoints<State> {
    states: Vec<State>,
    stride: usize,
    iterations: usize,
}

impl<State> Default for Checkpoints<State> {
    fn default() -> Self {
        Self { states: Vec::new(), stride: 1, iterations: 0 }
    }
}

impl<State> Checkpoints<State> {
    /// Starts an iteration.
    #[inline]
    pub fn visit(&mut self, state: impl FnOnce() -> State) {
        if self.iterations == self.states.len() * self.stride {
            if self.states.len() == 2 * self.stride {
                self.states = self.states.drain(..).step_by(2).collect();
                self.stride *= 2;
            }
            self.states.push(state());
        }
        self.iterations += 1;
    }

    /// Each state with the iterations that follow it, last first.
    pub fn backwards(&self) -> impl Iterator<Item = (&State, Range<usize>)> {
        let iterations = |i: usize| i * self.stride..((i + 1) * self.stride).min(self.iterations);
        self.states.iter().enumerate().rev().map(move |(i, state)| (state, iterations(i)))
    }
}

/// The tape of one replay.
pub fn scratch() -> Reverse {
    Reverse::new()
}

/// A replay's argument is made as a result is: with a new shadow, whose adjoint is read in the end.
pub fn replay_input<T, S: Crosses<T>>(
    tape: &Reverse,
    _: PhantomData<S>,
    value: &T,
) -> (Exit<S, S::Tangent>, S) {
    Exit::new(tape, value)
}

pub fn replay_seed<T, S: Crosses<T>>(_: &T, shadow: &mut S, adjoint: &S::Tangent) {
    shadow.add(adjoint);
}

/// An active variable that the marked code changes, whose shadow is a `S`.
pub struct State<P: ?Sized, S: Changes<P>>(S::Border, PhantomData<fn(&P)>);

/// The shadow of a `&mut P`.
#[diagnostic::on_unimplemented(
    message = "`checkpoint!` cannot differentiate through a `{P}`: it has no tangent"
)]
pub trait Changes<P: ?Sized>: Shadow {
    type Border: Send;
    type Tangent;
    fn enter(self, tape: &impl Mode, value: &P) -> Self::Border;
    fn leave(border: Self::Border, tape: &impl Mode, value: &P) -> Self::Border;
    fn open(border: &Self::Border) -> Self::Tangent;
    fn close(border: &Self::Border, adjoint: Self::Tangent);
}

impl<P: ?Sized, S: Changes<P>> State<P, S> {
    pub fn new(tape: &impl Mode, value: &P, shadow: S) -> Self {
        Self(shadow.enter(tape, value), PhantomData)
    }
    #[must_use]
    pub fn changed(self, tape: &impl Mode, value: &P) -> Self {
        Self(S::leave(self.0, tape, value), PhantomData)
    }
    pub fn open(&self) -> S::Tangent {
        S::open(&self.0)
    }
    pub fn close(&self, adjoint: S::Tangent) -> S {
        S::close(&self.0, adjoint);
        S::zero()
    }
}

#[diagnostic::do_not_recommend]
impl<P: Pointee<Element = E> + ?Sized, E: Differentiable, S: Shadow> Changes<P> for Mut<S>
where
    Self: Lends<P, E::Shadow>,
{
    type Border = Elements<E::Shadow, E::TangentVector>;
    type Tangent = P::Whole<E::TangentVector>;
    fn enter(self, tape: &impl Mode, value: &P) -> Self::Border {
        Elements::unique(tape, value, self)
    }
    fn leave(border: Self::Border, tape: &impl Mode, value: &P) -> Self::Border {
        border.changed(tape, value)
    }
    fn open(border: &Self::Border) -> Self::Tangent {
        P::join(&border.open())
    }
    fn close(border: &Self::Border, adjoint: Self::Tangent) {
        border.replace(P::split(adjoint));
    }
}

impl<P: ?Sized, Why: Copy + 'static> Changes<P> for Constant<Why> {
    type Border = ();
    type Tangent = ();
    fn enter(self, _: &impl Mode, _: &P) {}
    fn leave((): (), _: &impl Mode, _: &P) {}
    fn open((): &()) {}
    fn close((): &(), (): ()) {}
}
