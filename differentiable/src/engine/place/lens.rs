//! How to find a place again on the way back. Most lenses are zero-sized or one pointer.

use crate::engine::{And, Cell, Field, Flag, Nil, No, Not, Or, Pointer, Shadow, When, Yes};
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

    /// The adjoint of the place, given that of its variable.
    fn find(self, root: Cell<()>) -> Cell<()>;

    /// The lens's own reverse step, unless it is pure. It follows each use of the place.
    fn finish(self, root: Cell<()>);

    /// Keeps the variable in step with a write to the place, if that is in a [copy](Spilled) of it.
    fn reconcile(self, way: Way);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(self, _elements: isize) -> Self {
        self
    }
}

#[derive(Clone, Copy)]
pub enum Way {
    /// After the write: `original = copy`.
    Forward,
    /// Before its reverse, with the variable's adjoint: `d(copy) += d(original); d(original) = 0`.
    Back(Cell<()>),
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
pub struct Whole<S>(pub(super) PhantomData<S>);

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
    fn find(self, root: Cell<()>) -> Cell<()> {
        root
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, _: Cell<()>) {}
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, _: Way) {}
}

/// `outer.field`
#[derive(Clone, Copy)]
pub struct Member<L, Part, const VARIANT: u64, const NAME: u64, Route = ()>(
    pub(super) L,
    pub(super) PhantomData<(Part, Route)>,
);

impl<L: Lens, Part: Shadow, const VARIANT: u64, const NAME: u64, Route: Copy + 'static> Lens
    for Member<L, Part, VARIANT, NAME, Route>
where
    L::Target: Field<VARIANT, NAME, Part, Route>,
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
    fn find(self, root: Cell<()>) -> Cell<()> {
        self.0.find(root).part(L::Target::OFFSET)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.0.finish(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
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
    fn find(self, root: Cell<()>) -> Cell<()> {
        self.0.find(root).part(self.1.wrapping_mul(const { size_of::<S>() }))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.0.finish(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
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
    fn find(self, root: Cell<()>) -> Cell<()> {
        self.0.find(root).part(AT * const { size_of::<S>() })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.0.finish(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
        self.0.reconcile(way);
    }
}

/// `N` elements of an array, from the one at `L` on.
#[derive(Clone, Copy)]
pub struct Window<L, const N: usize>(pub(super) L);

impl<L: Lens, const N: usize> Lens for Window<L, N> {
    type Root = L::Root;
    type Target = [L::Target; N];
    type OnTape = L::OnTape;
    type Pure = L::Pure;
    type Writable = L::Writable;
    type Strided = No;
    type Contiguous = No;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(self, root: Cell<()>) -> Cell<()> {
        self.0.find(root)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.0.finish(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
        self.0.reconcile(way);
    }
}

/// The reverse step of an impure lens, and nothing of a pure one.
#[derive(Clone, Copy)]
pub struct Effects<L: Lens>(When<Not<L::Pure>, L>);

impl<L: Lens> Effects<L> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(lens: L) -> Self {
        Self(When::of(lens))
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run(self, root: Cell<()>) {
        if !L::Pure::SET {
            self.0.value().finish(root);
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn reconcile(self, way: Way) {
        if !L::Pure::SET {
            self.0.value().reconcile(way);
        }
    }
}

/// `slice[index]`, or a view of a slice: a cell that is found by its address alone.
/// `Adjacent` says that the next index is at the next cell, and at the next value.
#[derive(Clone, Copy)]
pub struct InSlice<L: Lens, S, Adjacent = Yes>(
    pub(super) Effects<L>,
    pub(super) Cell<()>,
    pub(super) PhantomData<(S, Adjacent)>,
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
    fn find(self, _: Cell<()>) -> Cell<()> {
        self.1
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.0.run(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
        self.0.reconcile(way);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(self, elements: isize) -> Self {
        Self(self.0, shift::<S>(self.1, elements), PhantomData)
    }
}

/// `*pointer`
#[derive(Clone, Copy)]
pub struct Behind<L: Lens, P: Pointer> {
    pub(super) outer: When<Or<P::Inline, Not<L::Pure>>, L>,
    pub(super) cell: When<Not<P::Inline>, Cell<()>>,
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
    fn find(self, root: Cell<()>) -> Cell<()> {
        if P::Inline::SET {
            self.outer.value().find(root).part(P::INLINE_OFFSET)
        } else {
            self.cell.value()
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        self.outer.value().finish(root);
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
        if !L::Pure::SET {
            self.outer.value().reconcile(way);
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn shifted(mut self, elements: isize) -> Self {
        if let Some(outer) = self.outer.get_mut() {
            *outer = outer.shifted(elements);
        }
        if let Some(cell) = self.cell.get_mut() {
            *cell = shift::<P::Pointee>(*cell, elements);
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
    fn find(self, root: Cell<()>) -> Cell<()> {
        if L::OnTape::SET { self.original.find(root) } else { self.copy.value().0.part(0) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, root: Cell<()>) {
        if !L::OnTape::SET {
            self.original.find(root).part(0).add(self.copy.value().0.get());
        }
        if !L::Pure::SET {
            self.original.finish(root);
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, way: Way) {
        match (self.copy.get(), way) {
            (None, way) => self.original.reconcile(way),
            (Some((copy, home)), Way::Forward) => home.set(copy.get()),
            (Some((copy, _)), Way::Back(root)) => {
                copy.add(self.original.find(root).part(0).take());
                if !L::Pure::SET {
                    self.original.finish(root);
                }
            }
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn shift<S>(cell: Cell<()>, elements: isize) -> Cell<()> {
    cell.part::<S>(0).offset(elements).part(0)
}

/// A variable whose shadow is on the tape, where a `&mut` or a closure can point at it.
#[derive(Clone, Copy)]
pub struct Pinned<S>(pub(super) Cell<()>, pub(super) PhantomData<S>);

impl<S: Shadow> Lens for Pinned<S> {
    type Root = Nil;
    type Target = S;
    type OnTape = Yes;
    type Pure = Yes;
    type Writable = Yes;
    type Strided = No;
    type Contiguous = No;
    type Bare = No;
    keeps_no_index!();
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find(self, _: Cell<()>) -> Cell<()> {
        self.0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, _: Cell<()>) {}

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reconcile(self, _: Way) {}
}
