//! The companions of std's free functions, and of what `vec!` stands for.

use super::calls::Calls;
use super::cells::{Filled, Outcome, Swapped, View, into_cells, swap_cells};
use super::conversion::cast::{Recast, Recasting};
use super::lift::Lift;
use crate::engine::{
    Any, Buffer, Function, Maybe, Mirror, Mode, Mut, Nil, Original, Probe, Pullback, Shadow,
    ShadowOf, Slice, erased, nothing,
};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::mem;
use differentiable_macros::rules;

pub use super::iterator::own::iterated;
pub use super::sequence::gather::{gather, gathered};
use num_traits::{FromPrimitive, NumCast, ToPrimitive};

type Repeated<T, S> = Outcome<Vec<T>, <S as Lift>::Lifted<Buffer<S>>, (Any<S>, Nil)>;

/// `vec![value; n]`
#[rules]
fn repeat_vec<T: Mirror + Clone, M: Mode, S: Lift>(
    tape: &M,
    (Any(shadow), _): (Any<S>, Nil),
    value: T,
    n: usize,
) -> Repeated<T, S> {
    let original = Original::of(&value);
    let values = alloc::vec![value; n];
    if !S::INERT {
        original.confirm_all(&values);
    }
    repeated(tape, shadow, values)
}

/// The same for a type that is not differentiable as a whole, as a closure or a tuple with a plain enum is not.
#[rules]
fn repeat_unchecked<T: Clone, M: Mode, S: Lift>(
    tape: &M,
    (Any(shadow), _): (Any<S>, Nil),
    value: T,
    n: usize,
) -> Repeated<T, S> {
    assert!(
        !S::OWN_CLONE,
        "cannot differentiate the clones of a `{}`: derive `Differentiable` for each of its parts",
        core::any::type_name::<T>()
    );
    repeated(tape, shadow, alloc::vec![value; n])
}

/// `probe(&value).repeating(repeat_vec)` is the rule for the value's type.
impl<T: Mirror> Probe<T, 0> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn repeating(&self, rule: repeat_vec) -> repeat_vec {
        rule
    }
}
impl<T> Probe<T, 1> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn repeating(&self, _: repeat_vec) -> repeat_unchecked {
        repeat_unchecked
    }
}

#[inline]
fn repeated<T, S: Lift>(tape: &impl Mode, shadow: S, values: Vec<T>) -> Repeated<T, S> {
    let count = if S::INERT { 0 } else { values.len() };
    let start = tape.cells(count);
    let filled = Filled::new(tape, start, count, shadow);
    let buffer = S::lift(|| Buffer::new(Slice::new(start, count, false)));
    (values, buffer, erased(tape, move |_| (Any(filled.reverse()), Shadow::zero())))
}

/// `vec![a, b]`
#[rules]
fn vec_from_array<T, const N: usize, M: Mode, S: Lift>(
    tape: &M,
    (Any(shadows),): (Any<[S; N]>,),
    array: [T; N],
) -> Outcome<Vec<T>, S::Lifted<Buffer<S>>, (Any<[S; N]>,)> {
    let cell = tape.cell(shadows);
    let buffer = S::lift(|| Buffer::new(Slice::new(cell.part(0), N, false)));
    (array.into(), buffer, erased(tape, move |_| (Any(cell.take()),)))
}

type Slots<T, const N: usize> = [Maybe<ShadowOf<T>>; N];

/// The end of a `from_fn` that has become a loop.
#[rules]
#[cfg_attr(not(debug_assertions), inline(always))]
fn unwrap_slots<T: Mirror, const N: usize, M: Mode>(
    _: &M,
    (shadows,): (Slots<T, N>,),
    slots: [Option<T>; N],
) -> ([T; N], [T::Shadow; N], Unwrapped<T::Shadow, N>) {
    (super::plain_functions::unwrap_slots(slots), shadows.map(|it| it.0), Unwrapped(PhantomData))
}

#[derive(Clone, Copy)]
pub struct Unwrapped<S, const N: usize>(PhantomData<S>);

impl<S: Shadow, const N: usize> Pullback for Unwrapped<S, N> {
    type Seed = [S; N];
    type Back = ([Maybe<S>; N],);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: [S; N]) -> Self::Back {
        (seed.map(Maybe),)
    }
}

type Lent<T> = Mut<ShadowOf<T>>;

#[rules]
fn swap<T: Mirror, M: Mode>(
    tape: &M,
    (da, db): (Lent<T>, Lent<T>),
    a: &mut T,
    b: &mut T,
) -> ((), (), Swapped<T::Shadow, (Lent<T>, Lent<T>)>) {
    mem::swap(a, b);
    ((), (), swap_cells(tape, da.cell(tape), db.cell(tape)))
}

/// Puts `new` in the cell, and returns what was there with the reverse of that.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn replace_cell<S: Shadow>(
    tape: &impl Mode,
    place: Mut<S>,
    new: S,
) -> (S, impl Fn(S) -> S + Copy + 'static) {
    let cell = place.cell(tape);
    let old = cell.load(tape);
    cell.store(tape, new);
    (old, move |seed| {
        let adjoint = cell.take();
        cell.add(seed);
        adjoint
    })
}

#[rules]
fn replace<T: Mirror, M: Mode>(
    tape: &M,
    (place, new): (Lent<T>, T::Shadow),
    target: &mut T,
    value: T,
) -> Outcome<T, T::Shadow, (Lent<T>, T::Shadow)> {
    let (old, back) = replace_cell(tape, place, new);
    (mem::replace(target, value), old, erased(tape, move |seed| (Mut::zero(), back(seed))))
}

#[rules]
fn take<T: Mirror + Default, M: Mode>(
    tape: &M,
    (place,): (Lent<T>,),
    target: &mut T,
) -> Outcome<T, T::Shadow, (Lent<T>,)> {
    let (old, back) = replace_cell(tape, place, Shadow::zero());
    (mem::take(target), old, into_cells(tape, back))
}

#[rules]
fn drop<T, M: Mode, S: Shadow>(_: &M, _: (Any<S>,), value: T) -> View<(), (), (Any<S>,)> {
    mem::drop(value);
    ((), (), nothing())
}

#[rules]
fn identity<T, M: Mode, S: Shadow>(
    tape: &M,
    (Any(shadow),): (Any<S>,),
    value: T,
) -> Outcome<T, S, (Any<S>,)> {
    (value, shadow, erased(tape, |seed| (Any(seed),)))
}

#[rules]
fn black_box<T, M: Mode, S: Shadow>(
    tape: &M,
    shadows: (Any<S>,),
    value: T,
) -> Outcome<T, S, (Any<S>,)> {
    identity.__rule(tape, shadows, core::hint::black_box(value))
}

#[rules]
fn from_fn<T, const N: usize, F: FnMut(usize) -> T, M: Mode, R: Lift>(
    tape: &M,
    (function,): (Function<((),), R>,),
    mut f: F,
) -> Outcome<[T; N], R::Lifted<[R; N]>, (Function<((),), R>,)> {
    let (mut calls, mut shadows) = (Calls::new(tape, N), [R::zero(); N]);
    let values = core::array::from_fn(|i| {
        let value;
        (value, shadows[i]) = calls.call(tape, function, ((),), || f(i));
        value
    });
    let calls = calls.finish();
    let back = move |seed| {
        let seeds: [R; N] = R::lower(seed);
        for (i, call) in calls.backwards() {
            call.run(seeds[i]);
        }
        Shadow::zero()
    };
    (values, R::lift(|| shadows), erased(tape, back))
}

/// `NumCast::from`
#[rules]
fn num_cast<T: NumCast, A: ToPrimitive, M: Mode, S: Recast<T>>(
    tape: &M,
    (Any(shadow),): (Any<S>,),
    value: A,
) -> (Option<T>, S::Shadow, Recasting<S, T>) {
    (T::from(value), shadow.recast(tape), Recasting::NEW)
}

macro_rules! from_floats {
    ($($name:ident $float:ty),*) => {$(
        /// Of `FromPrimitive`.
        #[rules]
        fn $name<T: FromPrimitive, M: Mode, S: Recast<T>>(tape: &M, (Any(shadow),): (Any<S>,), value: $float)
        -> (Option<T>, S::Shadow, Recasting<S, T>) {
            (T::$name(value), shadow.recast(tape), Recasting::NEW)
        }
    )*};
}
from_floats!(from_f32 f32, from_f64 f64);
