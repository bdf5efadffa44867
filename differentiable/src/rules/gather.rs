//! The vector that a fused `collect` builds.
//!
//! Nothing can see it until it is complete, so its cells may move freely while it grows, and the way
//! back needs no record: a cursor runs down the cells in place of the vector's adjoint.

use crate::runtime::{
    Any, Buffer, Cell, Inert, Live, Mirror, Mode, Nil, No, Pullback, Shadow, Slice, Yes,
    always_copy,
};
use alloc::vec::Vec;
use core::marker::PhantomData;
use differentiable_macros::rules;

pub struct Gathering<T>(Vec<T>);

impl<T> Gathering<T> {
    pub const EMPTY: Self = Self(Vec::new());

    /// `expected` is how many items there will be at least.
    #[inline(always)]
    pub(crate) fn with(mut self, item: T, expected: usize) -> Self {
        #[cold]
        fn grown<T>(mut items: Vec<T>, expected: usize) -> Vec<T> {
            items.reserve(expected.saturating_sub(items.len()).max(1));
            items
        }
        if self.0.len() == self.0.capacity() {
            self.0 = grown(self.0, expected);
        }
        // SAFETY: there is room for one more, and it is initialised before it is counted.
        unsafe {
            self.0.as_mut_ptr().add(self.0.len()).write(item);
            self.0.set_len(self.0.len() + 1);
        }
        self
    }

    pub(crate) fn into_vec(self) -> Vec<T> {
        self.0
    }
}

impl<T: Mirror> Mirror for Gathering<T> {
    type Shadow = Gather<T::Shadow>;
}

#[derive(Clone, Copy)]
pub struct Gather<S: Shadow> {
    /// Cells for the items so far and for more, if their shadows hold anything yet.
    room: Slice<S>,
    /// On the way back, the address after that of the latest item's cell.
    cursor: usize,
}

impl<S: Shadow> Shadow for Gather<S> {
    type Small = Yes;
    type Floats = Yes;
    type Real = No;
    const POINTERS: bool = true;
    #[inline(always)]
    fn zero() -> Self {
        Self { room: Slice::zero(), cursor: 0 }
    }
    /// Only one of the two is ever not zero.
    #[inline(always)]
    fn accumulate(&mut self, other: Self) {
        self.cursor += other.cursor;
    }
}
impl<S: Shadow> Live for Gather<S> {}

#[diagnostic::on_unimplemented(
    message = "cannot differentiate this `collect`: its items' type is not differentiable"
)]
pub trait Gathers<Item>: Shadow {
    /// The shadow with item number `at` added.
    fn put(self, tape: &impl Mode, at: usize, expected: usize, item: Item) -> Self;
    fn take_back(self) -> (Self, Item);
}

impl<S: Shadow> Gathers<S> for Gather<S> {
    #[inline(always)]
    fn put(mut self, tape: &impl Mode, at: usize, expected: usize, item: S) -> Self {
        if S::POINTERS || tape.is_forward() {
            if at == self.room.count() {
                let capacity = expected.max(2 * at).max(4);
                let start = tape.cells::<S>(capacity);
                (0..at).for_each(|i| start.at(i).set(self.room.start().at(i).get()));
                self.room = Slice::new(start, capacity, false);
            }
            self.room.start().at(at).set(item);
        }
        self
    }

    #[inline(always)]
    fn take_back(self) -> (Self, S) {
        let cursor = self.cursor.wrapping_sub(size_of::<S>());
        (Self { cursor, ..Self::zero() }, Cell::<S>::from_address(cursor).get())
    }
}

impl<Item: Inert> Gathers<Item> for Nil {
    #[inline(always)]
    fn put(self, _: &impl Mode, _: usize, _: usize, _: Item) -> Self {
        self
    }
    #[inline(always)]
    fn take_back(self) -> (Self, Item) {
        (self, Item::zero())
    }
}

pub struct TakeBack<G, Item>(PhantomData<(G, Item)>);
always_copy!([G, Item] TakeBack<G, Item>);

impl<G: Gathers<Item>, Item> Pullback for TakeBack<G, Item> {
    type Seed = G;
    type Back = (Any<G>, Any<Item>, Nil);
    #[inline(always)]
    fn run(self, seed: G) -> Self::Back {
        let (before, item) = seed.take_back();
        (Any(before), Any(item), Nil::zero())
    }
}

#[rules]
fn gather<T, M: Mode, G: Gathers<Item>, Item>(
    tape: &M,
    (Any(shadow), Any(item), _): (Any<G>, Any<Item>, Nil),
    items: Gathering<T>,
    value: T,
    expected: usize,
) -> (Gathering<T>, G, TakeBack<G, Item>) {
    let shadow = shadow.put(tape, items.0.len(), expected, item);
    (items.with(value, expected), shadow, TakeBack(PhantomData))
}

pub trait Completes: Shadow {
    type Vector: Shadow;
    /// The vector's shadow, and the adjoint that the way back starts with.
    fn complete(self, tape: &impl Mode, len: usize) -> (Self::Vector, Self);
}

impl<S: Shadow> Completes for Gather<S> {
    type Vector = Buffer<S>;
    #[inline(always)]
    fn complete(self, tape: &impl Mode, len: usize) -> (Buffer<S>, Self) {
        let start = if self.room.count() == 0 { tape.cells::<S>(len) } else { self.room.start() };
        (
            Buffer::new(Slice::new(start, len, false)),
            Self { cursor: start.at(len).address(), ..Self::zero() },
        )
    }
}

impl Completes for Nil {
    type Vector = Nil;
    #[inline(always)]
    fn complete(self, _: &impl Mode, _: usize) -> (Nil, Nil) {
        (self, self)
    }
}

#[derive(Clone, Copy)]
pub struct StartBack<G>(G);

impl<G: Completes> Pullback for StartBack<G> {
    type Seed = G::Vector;
    type Back = (Any<G>,);
    #[inline(always)]
    fn run(self, _: G::Vector) -> (Any<G>,) {
        (Any(self.0),)
    }
}

#[rules]
fn gathered<T, M: Mode, G: Completes>(
    tape: &M,
    (Any(shadow),): (Any<G>,),
    items: Gathering<T>,
) -> (Vec<T>, G::Vector, StartBack<G>) {
    let (vector, start) = shadow.complete(tape, items.0.len());
    (items.into_vec(), vector, StartBack(start))
}
