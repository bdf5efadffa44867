//! The shadows that an `Option` or a `Result` can arrive with.

use crate::engine::{
    Any, Boxed, Cell, Constant, Flag, Maybe, Mode, Mut, Nil, Pullback, Ref, Shadow,
};
use crate::rules::lift::Lift;

/// The shadow of a receiver that is an `Option` or a `Result`, or a pointer that one is copied from.
#[diagnostic::on_unimplemented(message = "cannot differentiate this `Option` or `Result`")]
pub trait Optional: Shadow {
    type Item: Lift;
    type Record: Copy + 'static;
    fn open(self, tape: &impl Mode) -> (Self::Item, Self::Record);
    fn close(record: Self::Record, adjoint: Self::Item) -> Self;
}

/// The shadow of an `Option` of an item with the shadow `S`.
pub type Wrapped<S> = <S as Lift>::Lifted<Maybe<S>>;

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn wrap<S: Lift>(item: S) -> Wrapped<S> {
    S::lift(|| Maybe(item))
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn unwrap<S: Lift>(adjoint: Wrapped<S>) -> S {
    S::lower::<Maybe<S>>(adjoint).0
}

/// The way back from an item to its option.
#[derive(Clone, Copy)]
pub struct Opened<O: Optional>(O::Record);

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn open<O: Optional>(tape: &impl Mode, Any(option): Any<O>) -> (O::Item, Opened<O>) {
    let (item, record) = option.open(tape);
    (item, Opened(record))
}

impl<O: Optional> Opened<O> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(self, adjoint: O::Item) -> Any<O> {
        Any(O::close(self.0, adjoint))
    }
}

impl<O: Optional> Pullback for Opened<O> {
    type Seed = O::Item;
    type Back = (Any<O>,);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: O::Item) -> Self::Back {
        (self.close(seed),)
    }
}

/// [`Opened`] for a method with a constant argument.
#[derive(Clone, Copy)]
pub struct OpenedWith<O: Optional>(pub Opened<O>);

impl<O: Optional> Pullback for OpenedWith<O> {
    type Seed = O::Item;
    type Back = (Any<O>, Nil);
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(self, seed: O::Item) -> Self::Back {
        (self.0.close(seed), Nil::zero())
    }
}

macro_rules! optionals {
    ($([$($generics:tt)*] $shadow:ty => $item:ty, $record:ty,
        |$this:pat_param, $tape:pat_param| $open:expr, |$kept:pat_param, $adjoint:pat_param| $close:expr;)*) => {$(
        impl<$($generics)*> Optional for $shadow {
            type Item = $item;
            type Record = $record;
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn open(self, $tape: &impl Mode) -> ($item, $record) {
                let $this = self;
                $open
            }
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn close($kept: $record, $adjoint: $item) -> Self {
                $close
            }
        }
    )*};
}
optionals! {
    [S: Lift] Maybe<S> => S, (), |this, _| (this.0, ()), |(), adjoint| Maybe(adjoint);
    [Why: Copy + 'static] Constant<Why> => Self, (), |this, _| (this, ()), |(), adjoint| adjoint;
    [] () => Nil, (), |(), _| (Nil::zero(), ()), |(), _| ();
    [O: Optional] Ref<O> => O::Item, (Self, O::Record),
        |this, tape| {
            let (item, record) = this.get().open(tape);
            (item, (this, record))
        },
        |(this, record), adjoint| this.add(O::close(record, adjoint));
    [O: Optional] Mut<O> => O::Item, (Cell<O>, O::Record),
        |this, tape| open_cell(tape, this.0.cell()), |kept, adjoint| close_cell(kept, adjoint);
    [O: Optional, Shared: Flag] Boxed<O, Shared> => O::Item, (Cell<O>, O::Record),
        |this, tape| open_cell(tape, this.0.cell()), |kept, adjoint| close_cell(kept, adjoint);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn open_cell<O: Optional>(tape: &impl Mode, cell: Cell<O>) -> (O::Item, (Cell<O>, O::Record)) {
    let (item, record) = if cell.is_null() { O::zero() } else { cell.load(tape) }.open(tape);
    (item, (cell, record))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn close_cell<O: Optional, P: Shadow>((cell, record): (Cell<O>, O::Record), adjoint: O::Item) -> P {
    if !cell.is_null() {
        cell.add(O::close(record, adjoint));
    }
    P::zero()
}
