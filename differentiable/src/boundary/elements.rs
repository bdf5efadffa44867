//! The adjoints of a borrowed slice, which a custom rule updates in place. What a `&mut` points at
//! is treated as a slice of one.

use super::{Crosses, Entry, Exit, shadow_with, tangent_in};
use crate::Tangent;
use crate::engine::{Deferred, Flag, Mode, Mut, Ref, Shadow, Slice};
use crate::raw::{AssertSend, Ptr};
use crate::rules::cells::move_cells;
use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Range};

/// What a `&mut` points at.
pub trait Pointee {
    type Element;
    type Lent<V>: ?Sized;
    fn elements(&self) -> &[Self::Element];
    /// The tangent of the whole as those of the elements, and back.
    type Whole<V>;
    fn split<V>(whole: Self::Whole<V>) -> Vec<V>;
    fn join<V: Clone>(tangents: &[V]) -> Self::Whole<V>;
    /// The elements' tangents, in the form that a rule takes them.
    fn lend<V>(tangents: &mut [V]) -> &mut Self::Lent<V>;
}

impl<T> Pointee for T {
    type Element = T;
    type Lent<V> = V;
    type Whole<V> = V;
    fn split<V>(whole: V) -> Vec<V> {
        alloc::vec![whole]
    }
    fn join<V: Clone>(tangents: &[V]) -> V {
        tangents[0].clone()
    }
    fn elements(&self) -> &[T] {
        core::slice::from_ref(self)
    }
    fn lend<V>(tangents: &mut [V]) -> &mut V {
        &mut tangents[0]
    }
}

impl<T> Pointee for [T] {
    type Element = T;
    type Lent<V> = [V];
    type Whole<V> = Vec<V>;
    fn split<V>(whole: Vec<V>) -> Vec<V> {
        whole
    }
    fn join<V: Clone>(tangents: &[V]) -> Vec<V> {
        tangents.to_vec()
    }
    fn elements(&self) -> &[T] {
        self
    }
    fn lend<V>(tangents: &mut [V]) -> &mut [V] {
        tangents
    }
}

/// The shadow of a `&mut T`, where `T` has the elements `E`.
pub trait Lends<T: ?Sized, E: Shadow> {
    fn cells(self, tape: &impl Mode, value: &T) -> Slice<E>;
}

impl<T, S: Shadow> Lends<T, S> for Mut<S> {
    fn cells(self, tape: &impl Mode, _: &T) -> Slice<S> {
        Slice::new(self.cell(tape), 1, false)
    }
}

impl<T, S: Shadow> Lends<[T], S> for Mut<Slice<S>> {
    fn cells(self, tape: &impl Mode, values: &[T]) -> Slice<S> {
        crate::rules::cells::writable(tape, self, values.len())
    }
}

/// The cells that other arguments of the same call already lend out.
#[derive(Default)]
pub struct Claims(Vec<Range<usize>>);

impl Claims {
    fn claim<S: Shadow>(&mut self, cells: Slice<S>) -> bool {
        let wanted = cells.start().address()..cells.start().at(cells.count()).address();
        let is_free = self.0.iter().all(|it| it.end <= wanted.start || wanted.end <= it.start);
        self.0.push(wanted);
        is_free
    }
}

pub struct Elements<S: Shadow, V> {
    cells: AssertSend<Slice<S>>,
    /// `None` if the cells are floats, which are lent as they are.
    before: Option<Entry<Slice<S>, Vec<V>>>,
    after: Option<Renewed<S, V>>,
}

/// The new shadows of changed elements, and the reverse of writing them.
type Renewed<S, V> = (Exit<Slice<S>, Vec<V>>, Deferred);

impl<S: Shadow, V: Tangent> Elements<S, V> {
    /// The elements before the call.
    fn new<T>(tape: &impl Mode, values: &[T], cells: Slice<S>, claims: &mut Claims) -> Self
    where
        Slice<S>: Crosses<[T], Tangent = Vec<V>>,
    {
        let in_place = S::Real::SET && size_of::<S>() == size_of::<V>() && claims.claim(cells);
        Self {
            cells: AssertSend(cells),
            before: (!in_place).then(|| Entry::new(tape, values, cells)),
            after: None,
        }
    }

    pub fn shared<T>(
        tape: &impl Mode,
        values: &[T],
        shadow: Ref<Slice<S>>,
        claims: &mut Claims,
    ) -> Self
    where
        Slice<S>: Crosses<[T], Tangent = Vec<V>>,
    {
        Self::new(tape, values, crate::rules::cells::readable(tape, shadow, values.len()), claims)
    }

    pub fn unique<P: Pointee + ?Sized>(
        tape: &impl Mode,
        value: &P,
        shadow: impl Lends<P, S>,
    ) -> Self
    where
        Slice<S>: Crosses<[P::Element], Tangent = Vec<V>>,
    {
        Self::new(tape, value.elements(), shadow.cells(tape, value), &mut Claims::default())
    }

    /// Gives new shadows to the elements, which the call may have given any shape.
    pub fn changed<P: Pointee + ?Sized>(mut self, tape: &impl Mode, value: &P) -> Self
    where
        Slice<S>: Crosses<[P::Element], Tangent = Vec<V>>,
    {
        if self.before.is_some() {
            let (exit, new) = Exit::<Slice<S>, _>::new(tape, value.elements());
            let write = || move_cells(tape, new.start(), self.cells.0.start(), new.count());
            self.after = Some((exit, tape.collect(write).1));
        }
        self
    }

    /// The adjoints so far, or zeros that will be added to them.
    pub fn open(&self) -> Adjoints<V> {
        match (&self.before, &self.after) {
            (None, _) => Adjoints::InPlace(self.cells.0.start().part(0), self.cells.0.count()),
            (Some(before), None) => Adjoints::Apart(before.open()),
            (_, Some((exit, writes))) => {
                writes.run();
                Adjoints::Apart(exit.adjoint(Slice::zero()))
            }
        }
    }

    #[track_caller]
    pub fn close<Back: Shadow>(&self, adjoints: Adjoints<V>) -> Back {
        if let (Some(before), Adjoints::Apart(adjoints)) = (&self.before, adjoints) {
            before.close(adjoints);
        }
        Back::zero()
    }

    /// Closes with other adjoints than were opened.
    pub(super) fn replace(&self, adjoints: Vec<V>) {
        match &self.before {
            Some(before) => drop(before.close(adjoints)),
            None => self.open().clone_from_slice(&adjoints),
        }
    }
}

pub enum Adjoints<V> {
    /// Claimed cells of floats, which are their own tangents.
    InPlace(Ptr<V>, usize),
    Apart(Vec<V>),
}

impl<V> Deref for Adjoints<V> {
    type Target = [V];
    fn deref(&self) -> &[V] {
        match self {
            Self::InPlace(start, len) => start.slice(*len),
            Self::Apart(adjoints) => adjoints,
        }
    }
}

impl<V> DerefMut for Adjoints<V> {
    fn deref_mut(&mut self) -> &mut [V] {
        match self {
            Self::InPlace(start, len) => start.slice_mut(*len),
            Self::Apart(adjoints) => adjoints,
        }
    }
}

/// The tangents behind a `&mut` in forward mode, while a custom rule updates them.
pub struct Tangents<S: Shadow>(Slice<S>);

impl<S: Shadow> Tangents<S> {
    pub fn unique<P: Pointee + ?Sized, V>(
        tape: &impl Mode,
        value: &P,
        shadow: impl Lends<P, S>,
    ) -> (Self, Vec<V>)
    where
        Slice<S>: Crosses<[P::Element], Tangent = Vec<V>>,
    {
        let cells = shadow.cells(tape, value);
        (Self(cells), tangent_in(value.elements(), cells))
    }

    #[track_caller]
    pub fn store<P: Pointee + ?Sized, V>(self, tape: &impl Mode, value: &P, tangents: &Vec<V>)
    where
        Slice<S>: Crosses<[P::Element], Tangent = Vec<V>>,
    {
        let new: Slice<S> = shadow_with(tape, value.elements(), tangents);
        move_cells(tape, new.start(), self.0.start(), new.count());
    }
}
