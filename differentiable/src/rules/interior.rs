//! `Cell` and `RefCell`. A guard's shadow is that of a reference, and the rest is as through a `&mut`.

use super::cells::{Outcome, View, exchange, into_cells};
use super::lift::Lift;
use crate::engine::{
    Any, Associated, Boxed, Cell, Constant, Cut, Encoded, Flag, Function, Inert, Interior, Live,
    Maybe, Mirror, Mode, Mut, Nil, Pullback, Ref, Shadow, ShadowOf, Tape, Untracked, erased,
    nothing,
};
use core::cell::{self, BorrowError, BorrowMutError, RefCell};
use differentiable_macros::rules;

/// The shadow of a receiver that is a cell with contents of the shadow `S`, or that leads to one.
#[diagnostic::on_unimplemented(message = "cannot differentiate through this cell")]
pub trait Holder<S: Shadow>: Shadow {
    /// `S`, or a constant's shadow if the cell is known to be a constant.
    type Contents: Lift;
    fn interior(self) -> Interior<S>;
}

impl<S: Live> Holder<S> for Interior<S> {
    type Contents = S;
    #[inline]
    fn interior(self) -> Self {
        self
    }
}

macro_rules! holders {
    (pointers: $([$($generics:tt)*] $pointer:ty, |$this:ident| $pointee:expr;)*) => {$(
        impl<S: Shadow, H: Holder<S>, $($generics)*> Holder<S> for $pointer {
            type Contents = H::Contents;
            #[inline]
            fn interior(self) -> Interior<S> {
                let $this = self;
                $pointee.interior()
            }
        }
    )*};
    (constants: $($constant:ty => $contents:ty),*) => {$(
        impl<S: Shadow> Holder<S> for $constant {
            type Contents = $contents;
            #[inline]
            fn interior(self) -> Interior<S> {
                Interior::zero()
            }
        }
    )*};
}
holders! { pointers:
    [] Ref<H>, |this| this.get();
    [] Mut<H>, |this| Boxed::<H>::new(this.0).get();
    [Shared: Flag] Boxed<H, Shared>, |this| this.get();
}
holders!(constants: Nil => Nil, Cut => Nil, Encoded => Encoded, Untracked => Untracked);

/// The shadow of a value that may be put where the shadow is `Contents`.
#[diagnostic::on_unimplemented(
    message = "a derivative would be lost in this cell, which is a constant",
    note = "a cell must be a local variable, a differentiated parameter, or a field without `#[no_derivative]`",
    note = "or wrap the value in `without_derivative(..)` to treat it as a constant"
)]
pub trait Fits<Contents>: Shadow {}
impl<S: Live> Fits<S> for S {}
#[diagnostic::do_not_recommend]
impl<S: Live + Inert, Why> Fits<Constant<Why>> for S {}
impl<Contents> Fits<Contents> for Nil {}
impl<Contents> Fits<Contents> for Cut {}
impl<Contents> Fits<Contents> for Encoded {}

/// What a rule gives in place of `R`.
type From<H, T, R> = <<H as Holder<ShadowOf<T>>>::Contents as Lift>::Lifted<R>;
type Reading<V, H, T, R> = Outcome<V, From<H, T, R>, (Any<H>,)>;
type Writing<V, S, H, N> = Outcome<V, S, (Any<H>, Any<N>)>;

/// The cell for a write, which may be one of a constant only if that `is_constant` too.
#[inline]
#[track_caller]
fn target<S: Shadow, H: Holder<S>>(tape: &Tape, holder: H, is_constant: bool) -> Option<Cell<S>> {
    let cell: Option<Cell<S>> = holder.interior().tracked();
    if is_constant || H::Contents::INERT {
        // The write matters even in an iteration that changes no variable.
        cell.inspect(|_| tape.note_hook());
    } else {
        assert!(
            cell.is_some(),
            "cannot differentiate a write to a `Cell` or a `RefCell` that came from a constant: make it in \
             a `let mut` of the differentiated function, or differentiate with respect to it"
        );
        tape.note_active_cell();
    }
    cell
}

/// A read, of which `wrap` makes the result's shadow, and `unwrap` the contents' adjoint.
#[inline]
fn reading<V, S: Shadow, H: Holder<S>, R: Shadow>(
    tape: &impl Mode,
    (value, holder): (V, H),
    wrap: impl FnOnce(Cell<S>) -> R,
    unwrap: impl Fn(R) -> S + Copy,
) -> Outcome<V, <H::Contents as Lift>::Lifted<R>, (Any<H>,)> {
    let cell: Option<Cell<S>> = holder.interior().tracked();
    let back = move |seed| cell.inspect(|cell| cell.add(unwrap(H::Contents::lower(seed))));
    (value, H::Contents::lift(|| cell.map_or_else(R::zero, wrap)), into_cells(tape, back))
}

#[inline]
#[track_caller]
fn replacing<V, S: Shadow, H: Holder<S>, N: Shadow>(
    tape: &impl Mode,
    (Any(holder), Any(new)): (Any<H>, Any<N>),
    value: V,
) -> Writing<V, <H::Contents as Lift>::Lifted<S>, H, N> {
    let cell: Option<Cell<S>> = target(tape, holder, N::INERT);
    let old: S = cell.map_or_else(S::zero, |cell| cell.load(tape));
    cell.inspect(|cell| cell.store(tape, crate::engine::recast(new)));
    let back = move |seed| {
        let Some(cell) = cell else { return Shadow::zero() };
        let adjoint: S = cell.take();
        cell.add(H::Contents::lower(seed));
        (Shadow::zero(), Any(crate::engine::recast(adjoint)))
    };
    (value, H::Contents::lift(|| old), erased(tape, back))
}

#[inline]
#[track_caller]
fn lending<S: Shadow, H: Holder<S>>(tape: &Tape, holder: H) -> Mut<S> {
    target(tape, holder, false).map_or_else(Mut::zero, Mut::new)
}

/// The closure of `update`.
type Updating<S> = Function<(S,), S>;
/// That of `replace_with`.
type Replacing<S> = Function<(Mut<S>,), S>;

macro_rules! cells {
    ($($cell:ty, $rules:ident [$($bounds:tt)*] { $($own:tt)* })*) => {$(
        #[rules]
        impl<T> Associated<$cell> {
            fn new<M: Mode, S: Lift>(tape: &M, (Any(shadow),): (Any<S>,), value: T)
            -> Outcome<$cell, S::Lifted<Interior<S>>, (Any<S>,)> {
                let interior: Interior<S> = Interior::new(tape, shadow);
                interior.tracked().inspect(|_| tape.note_active_cell());
                let back = move |_| (Any(interior.tracked().map_or_else(S::zero, Cell::take)),);
                (<$cell>::new(value), S::lift(|| interior), erased(tape, back))
            }
        }

        #[rules]
        impl<T: Mirror $($bounds)*> $rules<T> for $cell {
            #[track_caller]
            fn replace<M: Mode, H: Holder<T::Shadow>, N: Fits<H::Contents>>(
                &self, tape: &M, shadows: (Any<H>, Any<N>), value: T,
            ) -> Writing<T, From<H, T, T::Shadow>, H, N> {
                replacing(tape, shadows, self.replace(value))
            }

            fn take<M: Mode, H: Holder<T::Shadow>>(&self, tape: &M, (holder,): (Any<H>,))
            -> Reading<T, H, T, T::Shadow> where T: Default {
                let (value, old, back) = replacing(tape, (holder, Any(Nil::zero())), self.take());
                (value, old, into_cells(tape, move |seed| back.run(seed)))
            }

            #[track_caller]
            fn swap<M: Mode, H: Holder<T::Shadow>, G: Holder<T::Shadow>>(
                &self, tape: &M, (Any(this), Any(that)): (Any<H>, Any<G>), other: &$cell,
            ) -> Writing<(), (), H, G> {
                self.swap(other);
                let cells = (this.interior().tracked(), that.interior().tracked());
                let cells: Option<_> = (cells.0.is_some() || cells.1.is_some()).then(|| {
                    let tracked = |cell: Option<Cell<T::Shadow>>| Interior(cell.unwrap_or(Cell::NULL));
                    (lending(tape, tracked(cells.0)).cell(tape), lending(tape, tracked(cells.1)).cell(tape))
                });
                cells.filter(|_| super::cells::carried::<T::Shadow>(tape)).inspect(|&(a, b)| exchange(a, b));
                let has_floats: bool = <T::Shadow as Shadow>::Floats::SET;
                ((), (), into_cells(tape, move |()| cells.filter(|_| has_floats).inspect(|&(a, b)| exchange(a, b))))
            }

            fn into_inner<M: Mode, H: Holder<T::Shadow>>(self, tape: &M, (Any(holder),): (Any<H>,))
            -> Reading<T, H, T, T::Shadow> {
                reading(tape, (self.into_inner(), holder), |cell| cell.load(tape), |seed| seed)
            }

            fn get_mut<M: Mode>(&mut self, tape: &M, (this,): (Mut<Interior<T::Shadow>>,))
            -> View<&mut T, Mut<T::Shadow>, (Mut<Interior<T::Shadow>>,)> {
                // Nothing else leads to it now, so a constant can start to be tracked.
                let owner: Cell<Interior<T::Shadow>> = this.cell(tape);
                if owner.get().tracked().is_none() {
                    owner.set(Interior::new(tape, Shadow::zero()));
                }
                (self.get_mut(), lending(tape, owner.get()), nothing())
            }

            $($own)*
        }
    )*};
}

cells! {
    cell::Cell<T>, CellRules [+ Copy] {
        fn get<M: Mode, H: Holder<T::Shadow>>(&self, tape: &M, (Any(holder),): (Any<H>,))
        -> Reading<T, H, T, T::Shadow> {
            reading(tape, (self.get(), holder), |cell| cell.load(tape), |seed| seed)
        }

        #[track_caller]
        fn set<M: Mode, H: Holder<T::Shadow>, N: Fits<H::Contents>>(
            &self, tape: &M, shadows: (Any<H>, Any<N>), value: T,
        ) -> Writing<(), (), H, N> {
            self.set(value);
            let ((), _, back) = replacing::<_, T::Shadow, _, _>(tape, shadows, ());
            ((), (), erased(tape, move |()| back.run(Shadow::zero())))
        }

        #[track_caller]
        fn update<M: Mode, H: Holder<T::Shadow>>(
            &self, tape: &M, (Any(holder), function): (Any<H>, Updating<T::Shadow>), f: impl FnOnce(T) -> T,
        ) -> Outcome<(), (), (Any<H>, Updating<T::Shadow>)> {
            let interior: Interior<T::Shadow> = holder.interior();
            let (old, shadow, read) = reading(tape, (self.get(), interior), |cell| cell.load(tape), |seed| seed);
            let (new, shadow, call) = function.call(tape, (shadow,), || f(old));
            self.set(new);
            let ((), _, write) = replacing(tape, (Any(interior), Any(shadow)), ());
            ((), (), into_cells(tape, move |()| read.run(call.run(write.run(Shadow::zero()).1.0).0)))
        }
    }

    RefCell<T>, RefCellRules [] {
        #[track_caller]
        fn replace_with<M: Mode, H: Holder<T::Shadow>>(
            &self, tape: &M, (Any(holder), function): (Any<H>, Replacing<T::Shadow>), f: impl FnOnce(&mut T) -> T,
        ) -> Outcome<T, T::Shadow, (Any<H>, Replacing<T::Shadow>)> {
            let (interior, mut guard): (Interior<T::Shadow>, _) = (holder.interior(), self.borrow_mut());
            let (new, shadow, call) = function.call(tape, (lending(tape, interior),), || f(&mut guard));
            let old: T = core::mem::replace(&mut *guard, new);
            let (old, shadow, write) = replacing(tape, (Any(interior), Any(shadow)), old);
            (old, shadow, into_cells(tape, move |seed| call.run(write.run(seed).1.0)))
        }
    }
}

#[rules]
impl<T: Mirror + ?Sized> GuardRules<T> for RefCell<T> {
    #[track_caller]
    fn borrow<M: Mode, H: Holder<T::Shadow>>(
        &self,
        tape: &M,
        (Any(holder),): (Any<H>,),
    ) -> Reading<cell::Ref<'_, T>, H, T, Ref<T::Shadow>> {
        reading(tape, (self.borrow(), holder), |cell| Ref::to(cell, tape), Ref::floats)
    }

    fn try_borrow<M: Mode, H: Holder<T::Shadow>>(
        &self,
        tape: &M,
        (Any(holder),): (Any<H>,),
    ) -> Reading<Result<cell::Ref<'_, T>, BorrowError>, H, T, Maybe<Ref<T::Shadow>>> {
        let wrap = |cell| Maybe(Ref::to(cell, tape));
        reading(tape, (self.try_borrow(), holder), wrap, |seed| seed.0.floats())
    }

    #[track_caller]
    fn borrow_mut<M: Mode, H: Holder<T::Shadow>>(
        &self,
        tape: &M,
        (Any(holder),): (Any<H>,),
    ) -> View<cell::RefMut<'_, T>, From<H, T, Mut<T::Shadow>>, (Any<H>,)> {
        (self.borrow_mut(), H::Contents::lift(|| lending(tape, holder)), nothing())
    }

    #[track_caller]
    fn try_borrow_mut<M: Mode, H: Holder<T::Shadow>>(
        &self,
        tape: &M,
        (Any(holder),): (Any<H>,),
    ) -> View<
        Result<cell::RefMut<'_, T>, BorrowMutError>,
        From<H, T, Maybe<Mut<T::Shadow>>>,
        (Any<H>,),
    > {
        (self.try_borrow_mut(), H::Contents::lift(|| Maybe(lending(tape, holder))), nothing())
    }
}
