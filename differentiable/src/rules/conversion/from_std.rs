//! The conversions between std's types. Those from integers and strings need no rule.

use crate::engine::{
    Boxed, Buffer, Flag, Maybe, Mirror, Mode, Real, Shadow, ShadowOf, Slice, Tape, confirm_clones,
    erased, for_each_tuple, nothing,
};
use crate::rules::cells::{Outcome, Undone, View, clone_cells, readable, undoable};
use crate::rules::sequence::slice::Shared;
use alloc::{boxed::Box, rc::Rc, sync::Arc, vec::Vec};
use differentiable_macros::rules;

/// Each line gives the new shadow and a closure from its adjoint to the old one's, and then a check
/// of the result if it is made of clones.
macro_rules! conversions {
    ($([$($generics:tt)*] $from:ty => $to:ty, |$tape:pat_param, $shadow:pat_param| $rule:expr $(, $check:ident)?;)*) => {$(
        impl<$($generics)*> $crate::rules::FromRule<$from> for $to {
            type From = $crate::engine::ShadowOf<$from>;
            type Shadow = $crate::engine::ShadowOf<$to>;
            #[inline]
            fn from_rule(tape: &impl Mode, shadow: $crate::engine::ShadowOf<$from>, value: $from)
            -> Outcome<Self, $crate::engine::ShadowOf<$to>, ($crate::engine::ShadowOf<$from>,)> {
                let ($tape, $shadow) = (tape, shadow);
                let (shadow, back) = $rule;
                let converted: Self = value.into();
                $($check(&value[..], &converted[..]);)?
                (converted, shadow, erased(tape, move |seed| (back(seed),)))
            }
        }
    )*};
}

pub(crate) use conversions;

/// The rule of a conversion that only moves pointers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn moved<To, From: Shadow>(shadow: To) -> (To, impl Fn(To) -> From + Copy) {
    (shadow, |_| From::zero())
}

#[inline]
pub(crate) fn stored<S: Shadow, const N: usize, To>(
    tape: &Tape,
    array: [S; N],
    own: impl FnOnce(Slice<S>) -> To,
) -> (To, impl Fn(To) -> [S; N] + Copy) {
    let cell = tape.cell(array);
    (own(Slice::new(cell.part(0), N, false)), move |_| cell.take())
}

#[inline]
fn cloned<S: Shadow, To, From: Shadow>(
    tape: &impl Mode,
    slice: Slice<S>,
    own: impl FnOnce(Slice<S>) -> To,
) -> (To, impl Fn(To) -> From + Copy) {
    let (copy, steps) = tape.collect(|| slice.duplicate(tape.either()));
    (own(copy), move |_| {
        steps.run();
        From::zero()
    })
}

/// A box without cells is null, so that it gets some when it is first written to.
#[inline]
fn boxed<S: Shadow, Shared: Flag>(elements: Slice<S>) -> Boxed<Slice<S>, Shared> {
    if elements.count() == 0 || S::INERT { Boxed::zero() } else { Boxed::new(elements.0) }
}

#[inline]
fn in_box<S: Shadow, Shared: Flag>(
    tape: &Tape,
    shadow: S,
) -> (Boxed<S, Shared>, impl Fn(Boxed<S, Shared>) -> S + Copy) {
    let cell = tape.cell(shadow);
    (Boxed::new(cell), move |_| cell.take())
}

conversions! {
    [T: Mirror] T => T, |_, shadow| (shadow, |seed| seed);
    [] f32 => f64, |_, Real(tangent)| (Real(tangent.into()), |Real(seed): Real<f64>| Real(seed as f32));
    [T: Mirror] T => Option<T>, |_, shadow| (Maybe(shadow), |Maybe(seed)| seed);
    [T: Mirror] T => Box<T>, |tape, shadow| in_box(tape, shadow);
    [T: Mirror] T => Rc<T>, |tape, shadow| in_box(tape, shadow);
    [T: Mirror] T => Arc<T>, |tape, shadow| in_box(tape, shadow);
    [T: Mirror, const N: usize] [T; N] => Vec<T>, |tape, array| stored(tape, array, Buffer::new);
    ['a, T: Mirror + Clone] &'a [T] => Vec<T>, |tape, slice| cloned(tape, slice.get(), Buffer::new), confirm_clones;
    ['a, T: Mirror + Clone, const N: usize] &'a [T; N] => Vec<T>, |tape, array| cloned(tape, array.elements(), Buffer::new), confirm_clones;
    [T: Mirror] Box<[T]> => Vec<T>, |_, slice| moved(Buffer::new(slice.get()));
    [T: Mirror] Vec<T> => Box<[T]>, |_, buffer| moved(boxed(buffer.elements()));
    [T: Mirror] Vec<T> => Rc<[T]>, |_, buffer| moved(boxed(buffer.elements()));
    [T: Mirror] Vec<T> => Arc<[T]>, |_, buffer| moved(boxed(buffer.elements()));
    ['a, T: Mirror + Clone] &'a [T] => Box<[T]>, |tape, slice| cloned(tape, slice.get(), boxed), confirm_clones;
    ['a, T: Mirror + Clone] &'a [T] => Rc<[T]>, |tape, slice| cloned(tape, slice.get(), boxed), confirm_clones;
    ['a, T: Mirror + Clone] &'a [T] => Arc<[T]>, |tape, slice| cloned(tape, slice.get(), boxed), confirm_clones;
    [T: Mirror, const N: usize] [T; N] => Box<[T]>, |tape, array| stored(tape, array, boxed);
}

macro_rules! tuples_and_arrays {
    (@element $ignored:ident) => { T };
    ($($type:ident $index:tt)*) => {
        conversions! {
            [T: Mirror] ($(tuples_and_arrays!(@element $type),)*) => [T; [$($index),*].len()],
                |_, tuple| ([$(tuple.$index),*], |seed: ShadowOf<Self>| ($(seed[$index],)*));
            [T: Mirror] [T; [$($index),*].len()] => ($(tuples_and_arrays!(@element $type),)*),
                |_, array| (($(array[$index],)*), |seed: ShadowOf<Self>| [$(seed.$index),*]);
        }
    };
}
for_each_tuple!(tuples_and_arrays);

#[rules]
impl<T: Mirror> BoxedSliceRules<T> for Vec<T> {
    fn into_boxed_slice<M: Mode>(
        self,
        _: &M,
        (this,): (Buffer<T::Shadow>,),
    ) -> View<Box<[T]>, Boxed<Slice<T::Shadow>>, (Buffer<T::Shadow>,)> {
        (self.into_boxed_slice(), boxed(this.elements()), nothing())
    }
}

#[rules]
impl<T: Mirror> IntoVecRules<T> for [T] {
    fn into_vec<M: Mode>(
        self: Box<Self>,
        _: &M,
        (this,): (Boxed<Slice<T::Shadow>>,),
    ) -> View<Vec<T>, Buffer<T::Shadow>, (Boxed<Slice<T::Shadow>>,)> {
        (self.into_vec(), Buffer::new(this.get()), nothing())
    }
}

/// One of the rows that `concat` joins.
pub trait Row: Mirror {
    type Item: Mirror + Clone;
    fn items(&self) -> &[Self::Item];
    /// The row's elements, given its own cell, which must not be written.
    fn cells(cell: crate::engine::Cell<Self::Shadow>) -> Slice<ShadowOf<Self::Item>>;
}

macro_rules! rows {
    ($([$($generics:tt)*] $row:ty, |$cell:ident| $cells:expr;)*) => {$(
        impl<T: Mirror + Clone, $($generics)*> Row for $row {
            type Item = T;
            #[inline]
            fn items(&self) -> &[T] {
                &self[..]
            }
            #[inline]
            fn cells($cell: crate::engine::Cell<Self::Shadow>) -> Slice<T::Shadow> {
                $cells
            }
        }
    )*};
}
rows! {
    [] Vec<T>, |cell| cell.get().elements();
    [] &[T], |cell| cell.get().get();
    [const N: usize] [T; N], |cell| Slice::new(cell.part(0), N, false);
}

#[rules]
impl<R: Row> ConcatRules<R> for [R] {
    fn concat<M: Mode>(
        &self,
        tape: &M,
        (this,): (Shared<R>,),
    ) -> Undone<Vec<R::Item>, Buffer<ShadowOf<R::Item>>, (Shared<R>,)> {
        let total = self.iter().map(|row| row.items().len()).sum();
        let (rows, to) = (readable(tape, this, self.len()).start(), tape.cells(total));
        undoable(tape, || {
            let mut values = Vec::with_capacity(total);
            for (i, row) in self.iter().map(R::items).enumerate() {
                let from = R::cells(rows.at(i));
                clone_cells(tape, from.start(), to.at(values.len()), from.count().min(row.len()));
                values.extend_from_slice(row);
                confirm_clones(row, &values[values.len() - row.len()..]);
            }
            (values, Buffer::new(Slice::new(to, total, false)))
        })
    }
}
