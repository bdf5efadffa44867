//! How to find a place again on the way back. Most lenses are zero-sized or one pointer.

use crate::runtime::{And, Cell, Field, Flag, No, Not, Or, Pointer, Shadow, When, Yes};
use core::marker::PhantomData;

pub trait Lens: Copy + 'static {
    /// The shadow of the variable that the place is in.
    type Root: Shadow;
    type Target: Shadow;
    /// Whether the place is on the tape, where its address lasts.
    type OnTape: Flag;
    /// Whether the lens only finds the place. If not, it also has a reverse step of its own.
    type Pure: Flag;
    type Writable: Flag;
    /// Whether [`Lens::shifted`] moves the last index, or else the pointer that the variable is.
    type Strided: Flag;
    /// Whether the place is one of a slice's floats.
    type Contiguous: Flag;
    /// Whether the place is the variable itself.
    type Bare: Flag;
    /// The same lens where its last index is the literal `INDEX`, which needs no record.
    type At<const INDEX: usize>: Lens<Root = Self::Root, Target = Self::Target>;

    fn at<const INDEX: usize>(self) -> Self::At<INDEX>;

    /// Runs `work` on the adjoint of the place. It is called once for each use of the place.
    fn with(self, root: Cell<Self::Root>, work: impl FnOnce(Cell<Self::Target>));

    /// Keeps the variable in step with a write to the place, if that is in a [copy](Spilled) of it.
    fn reconcile(self, way: Way<Self::Root>);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(self, _elements: isize) -> Self {
        self
    }
}

pub enum Way<Root> {
    /// After the write: `original = copy`.
    Forward,
    /// Before its reverse, with the variable's adjoint: `d(copy) += d(original); d(original) = 0`.
    Back(Cell<Root>),
}

/// [`Lens::At`] for a lens that keeps no index.
macro_rules! keeps_no_index {
    () => {
        type At<const INDEX: usize> = Self;
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn at<const INDEX: usize>(self) -> Self {
            self
        }
    };
}
pub(super) use keeps_no_index;

/// The variable itself.
#[derive(Clone, Copy)]
pub struct Whole<S>(PhantomData<S>);

impl<S> Whole<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<S: Shadow> Lens for Whole<S> {
    type Root = S;
    type Target = S;
    type OnTape = No;
    type Pure = Yes;
    type Writable = Yes;
    type Strided = No;
    type Contiguous = No;
    type Bare = Yes;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<S>, work: impl FnOnce(Cell<S>)) {
        work(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, _: Way<S>) {}
}

/// `outer.field`
#[derive(Clone, Copy)]
pub struct Member<L, Part, const VARIANT: u64, const NAME: u64>(
    pub(super) L,
    pub(super) PhantomData<Part>,
);

impl<L: Lens, Part: Shadow, const VARIANT: u64, const NAME: u64> Lens
    for Member<L, Part, VARIANT, NAME>
where
    L::Target: Field<VARIANT, NAME, Part>,
{
    type Root = L::Root;
    type Target = Part;
    type OnTape = L::OnTape;
    type Pure = L::Pure;
    type Writable = L::Writable;
    type Strided = L::Strided;
    type Contiguous = No;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<L::Root>, work: impl FnOnce(Cell<Part>)) {
        self.0.with(root, |whole| work(whole.part(L::Target::OFFSET)));
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<L::Root>) {
        self.0.reconcile(way);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(self, elements: isize) -> Self {
        Self(self.0.shifted(elements), PhantomData)
    }
}

/// `array[index]`
#[derive(Clone, Copy)]
pub struct InArray<L, S>(pub(super) L, pub(super) usize, pub(super) PhantomData<S>);

impl<L: Lens, S: Shadow> Lens for InArray<L, S> {
    type Root = L::Root;
    type Target = S;
    type OnTape = L::OnTape;
    type Pure = L::Pure;
    type Writable = L::Writable;
    type Strided = L::Pure;
    type Contiguous = No;
    type Bare = No;
    type At<const INDEX: usize> = AtIndex<L, S, INDEX>;
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn at<const INDEX: usize>(self) -> Self::At<INDEX> {
        debug_assert!(self.1 == INDEX || S::INERT);
        AtIndex(self.0, PhantomData)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<L::Root>, work: impl FnOnce(Cell<S>)) {
        self.0.with(root, |array| work(array.part::<S>(0).at(self.1)));
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<L::Root>) {
        self.0.reconcile(way);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(self, elements: isize) -> Self {
        Self(self.0, self.1.wrapping_add_signed(elements), PhantomData)
    }
}

/// `array[INDEX]`
#[derive(Clone, Copy)]
pub struct AtIndex<L, S, const INDEX: usize>(L, PhantomData<S>);

impl<L: Lens, S: Shadow, const AT: usize> Lens for AtIndex<L, S, AT> {
    type Root = L::Root;
    type Target = S;
    type OnTape = L::OnTape;
    type Pure = L::Pure;
    type Writable = L::Writable;
    type Strided = No;
    type Contiguous = No;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<L::Root>, work: impl FnOnce(Cell<S>)) {
        self.0.with(root, |array| work(array.part::<S>(0).at(AT)));
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<L::Root>) {
        self.0.reconcile(way);
    }
}

/// The reverse step of an impure lens, and nothing of a pure one.
#[derive(Clone, Copy)]
pub struct Effects<L: Lens>(When<Not<L::Pure>, L>);

impl<L: Lens> Effects<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(lens: L) -> Self {
        Self(When::new(|| lens))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run(self, root: Cell<L::Root>) {
        if let Some(lens) = self.0.get() {
            lens.with(root, |_| ());
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn reconcile(self, way: Way<L::Root>) {
        if let Some(lens) = self.0.get() {
            lens.reconcile(way);
        }
    }
}

/// `slice[index]`, or a view of a slice: a cell that is found by its address alone.
/// `Adjacent` says that the next index is at the next cell, and at the next value.
#[derive(Clone, Copy)]
pub struct InSlice<L: Lens, S, Adjacent = Yes>(
    pub(super) Effects<L>,
    pub(super) Cell<S>,
    pub(super) PhantomData<Adjacent>,
);

impl<L: Lens, S: Shadow, Adjacent: Flag> Lens for InSlice<L, S, Adjacent> {
    type Root = L::Root;
    type Target = S;
    type OnTape = Yes;
    type Pure = L::Pure;
    type Writable = L::Writable;
    type Strided = And<Adjacent, L::Pure>;
    type Contiguous = And<S::Real, Self::Strided>;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<L::Root>, work: impl FnOnce(Cell<S>)) {
        work(self.1);
        self.0.run(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<L::Root>) {
        self.0.reconcile(way);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(self, elements: isize) -> Self {
        Self(self.0, self.1.offset(elements), PhantomData)
    }
}

/// `*pointer`
#[derive(Clone, Copy)]
pub struct Behind<L: Lens, P: Pointer> {
    pub(super) outer: When<Or<P::Inline, Not<L::Pure>>, L>,
    pub(super) cell: When<Not<P::Inline>, Cell<P::Pointee>>,
}

impl<L: Lens, P: Pointer> Lens for Behind<L, P> {
    type Root = L::Root;
    type Target = P::Pointee;
    type OnTape = Or<Not<P::Inline>, L::OnTape>;
    type Pure = L::Pure;
    type Writable = And<P::Writable, L::Writable>;
    type Strided = Or<And<P::Inline, L::Strided>, And<Not<P::Inline>, L::Bare>>;
    type Contiguous = No;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<L::Root>, work: impl FnOnce(Cell<P::Pointee>)) {
        match (self.cell.get(), self.outer.get()) {
            (Some(cell), outer) => {
                work(cell);
                if let Some(outer) = outer {
                    outer.with(root, |_| ());
                }
            }
            (None, Some(outer)) => outer.with(root, |pointer| work(pointer.part(P::INLINE_OFFSET))),
            (None, None) => unreachable!("a pointee is either inline or in a cell"),
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<L::Root>) {
        if let Some(lens) = self.outer.get() {
            lens.reconcile(way);
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(mut self, elements: isize) -> Self {
        if let Some(outer) = self.outer.get_mut() {
            *outer = outer.shifted(elements);
        }
        if let Some(cell) = self.cell.get_mut() {
            *cell = cell.offset(elements);
        }
        self
    }
}

/// A place that was copied to the tape to be borrowed, unless it was there already.
#[derive(Clone, Copy)]
pub struct Spilled<L: Lens> {
    pub(super) original: L,
    pub(super) copy: When<Not<L::OnTape>, CopyAndHome<L::Target>>,
}

/// The original's own address lasts only as long as the statement.
type CopyAndHome<S> = (Cell<S>, Cell<S>);

impl<L: Lens> Lens for Spilled<L> {
    type Root = L::Root;
    type Target = L::Target;
    type OnTape = Yes;
    type Pure = And<L::OnTape, L::Pure>;
    type Writable = L::Writable;
    type Strided = No;
    type Contiguous = No;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<L::Root>, work: impl FnOnce(Cell<L::Target>)) {
        match self.copy.get() {
            None => self.original.with(root, work),
            Some((copy, _)) => {
                work(copy);
                self.original.with(root, |original| original.add(copy.get()));
            }
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<L::Root>) {
        match (self.copy.get(), way) {
            (None, way) => self.original.reconcile(way),
            (Some((copy, home)), Way::Forward) => home.set(copy.get()),
            (Some((copy, _)), Way::Back(root)) => {
                self.original.with(root, |original| copy.add(original.take()))
            }
        }
    }
}

/// A lens for reading and writing, which is dropped if there are no floats at its place.
#[derive(Clone, Copy)]
pub struct Trimmed<L: Lens>(When<Matters<L>, L>);

type Matters<L> = Or<<<L as Lens>::Target as Shadow>::Floats, Not<<L as Lens>::Pure>>;

impl<L: Lens> Trimmed<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(lens: L) -> Self {
        Self(When::new(|| lens))
    }
}

impl<L: Lens> Lens for Trimmed<L> {
    type Root = L::Root;
    type Target = L::Target;
    type OnTape = L::OnTape;
    type Pure = L::Pure;
    type Writable = L::Writable;
    type Strided = L::Strided;
    type Contiguous = L::Contiguous;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn with(self, root: Cell<L::Root>, work: impl FnOnce(Cell<L::Target>)) {
        if let Some(lens) = self.0.get() {
            lens.with(root, work);
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way<L::Root>) {
        if let Some(lens) = self.0.get() {
            lens.reconcile(way);
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(mut self, elements: isize) -> Self {
        if let Some(lens) = self.0.get_mut() {
            *lens = lens.shifted(elements);
        }
        self
    }
}
