//! Replaces the records of a long call by its gradient.
//!
//! A recursion over a few floats may record far more than their gradient takes. If the function only
//! reads and returns a float, it is pulled back at once with a seed of 1, and is then forgotten. Its
//! pullback only scales that gradient. So the records stay in the cache, at every depth.

use super::arena::Mark;
use super::early::{BATCH_BYTES, LEAST_GAIN};
use super::{Deferred, Erased, Mode, Pullback, Tape, Trace, erase, erased};
use crate::Scalar;
use crate::rules::scale;
use crate::runtime::{Cell, Real, Shadow};

/// The tape as a call found it.
#[derive(Clone, Copy)]
pub struct Condenser {
    cells: Mark,
    records: Mark,
}

impl Condenser {
    #[inline(always)]
    pub fn begin(tape: &Tape) -> Self {
        Self { cells: tape.cells.mark(), records: tape.records.mark() }
    }

    /// [`erase`], for a call that was given these `arguments`.
    #[inline(always)]
    pub fn end<T: Scalar, S: Shadow>(
        self,
        tape: &impl Mode,
        arguments: S,
        pullback: impl Pullback<Seed = Real<T>, Back = S>,
    ) -> Erased<Real<T>, S> {
        let whole = erase(tape, pullback);
        let may_gain = !tape.is_forward()
            && !cfg!(feature = "find-non-finite")
            && tape.records.may_have_grown_by(self.records, BATCH_BYTES);
        if may_gain { self.condensed(tape, arguments, whole) } else { whole }
    }

    #[cold]
    fn condensed<T: Scalar, S: Shadow>(
        self,
        tape: &Tape,
        mut arguments: S,
        whole: Erased<Real<T>, S>,
    ) -> Erased<Real<T>, S> {
        let mut floats = 0;
        let is_flat =
            S::float_runs::<T>(Cell::new(&raw mut arguments), &mut |_, len| floats += len);
        let copied = floats * size_of::<(Cell<Real<T>>, T)>() + tape.sink.get().len;
        let gains = tape.records.bytes_since(self.records) >= BATCH_BYTES.max(LEAST_GAIN * copied);
        if !(is_flat && gains && self.may_be_forgotten(tape)) {
            return whole;
        }
        arguments.accumulate(whole.run(Real(T::one())));
        tape.forget_since(self.cells, self.records);

        // In a cell, the floats that were passed by value are like all the others.
        let (tape, arguments) = (tape.either(), tape.cell(arguments));
        let mut slopes = Trace::new(tape, floats);
        S::float_runs::<T>(arguments, &mut |first, len| {
            let run = (0..len).map(|k| (first.at(k), first.at(k).take().0));
            run.filter(|(_, slope)| !T::vanishes(*slope)).for_each(|it| slopes.push(tape, it));
        });
        tape.clear_sinks();
        let slopes = slopes.finish();
        erased(tape, move |Real(seed)| {
            slopes.backwards().for_each(|(_, (cell, slope))| cell.add(Real(scale(seed, slope))));
            let mut by_value = S::zero();
            by_value.accumulate(arguments.take());
            by_value
        })
    }

    /// Whether the tape itself points at nothing that the call has made.
    fn may_be_forgotten(self, tape: &Tape) -> bool {
        let is_new_cell = |address| tape.cells.has_since(self.cells, address);
        let is_new_step = |steps: Deferred| tape.records.has_since(self.records, steps.address());
        !(tape.early.is_ruled_out()
            || is_new_cell(tape.sink.get().start.addr())
            || tape.early_sums().last().is_some_and(|sum| is_new_cell(sum.seed_address()))
            || is_new_step(tape.deferred.get())
            || is_new_step(tape.destructors.get()))
    }
}
