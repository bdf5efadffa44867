//! Puts the results of the pieces together.

use crate::engine::{Buffer, Cell, Constant, Flag, Mode, Shadow, Slice};
use alloc::vec::Vec;
use core::iter::Sum;

/// For results `V` with shadows `S`.
pub trait Join<V, S: Shadow> {
    /// What the way back needs about one piece.
    type Share: Copy + Send + 'static;
    fn join(tape: &impl Mode, results: Vec<(V, S)>) -> (V, S, Vec<Self::Share>);
    /// A piece's seed, given the whole one.
    fn seed(share: Self::Share, seed: S) -> S;
}

/// `for_each`
pub struct Done;

impl<S: Shadow> Join<(), S> for Done {
    type Share = ();
    fn join(_: &impl Mode, results: Vec<((), S)>) -> ((), S, Vec<()>) {
        ((), S::zero(), alloc::vec![(); results.len()])
    }
    fn seed((): (), seed: S) -> S {
        seed
    }
}

/// `sum`
pub struct Summed;

impl<V: Sum, S: Shadow> Join<V, S> for Summed {
    type Share = ();
    fn join(_: &impl Mode, results: Vec<(V, S)>) -> (V, S, Vec<()>) {
        const {
            assert!(
                !S::POINTERS,
                "cannot differentiate a parallel `sum` of values on the heap: use `reduce`"
            )
        };
        let (mut tangent, shares) = (S::zero(), alloc::vec![(); results.len()]);
        results.iter().for_each(|&(_, shadow)| tangent.accumulate(shadow));
        (results.into_iter().map(|(value, _)| value).sum(), tangent, shares)
    }
    fn seed((): (), seed: S) -> S {
        seed
    }
}

/// `collect`
pub struct Concatenated;

fn concatenated<T, S>(results: Vec<(Vec<T>, S)>) -> Vec<T> {
    let mut all = Vec::with_capacity(results.iter().map(|(items, _)| items.len()).sum());
    results.into_iter().for_each(|(items, _)| all.extend(items));
    all
}

impl<T, S: Shadow> Join<Vec<T>, Buffer<S>> for Concatenated {
    /// The piece's own cells, where they were moved to, and their number.
    type Share = (Cell<S>, Cell<S>, usize);

    fn join(
        tape: &impl Mode,
        results: Vec<(Vec<T>, Buffer<S>)>,
    ) -> (Vec<T>, Buffer<S>, Vec<Self::Share>) {
        let len = results.iter().map(|(items, _)| items.len()).sum();
        let (all, mut shares) = (Slice::new(tape.cells(len), len, false), Vec::new());
        let mut to = all.start();
        for (items, shadow) in &results {
            let own = shadow.elements();
            (0..own.count()).for_each(|i| to.at(i).store(tape, own.start().at(i).load(tape)));
            shares.push((own.start(), to, own.count()));
            to = to.at(items.len());
        }
        (concatenated(results), Buffer::new(all), shares)
    }

    fn seed((own, moved, count): Self::Share, seed: Buffer<S>) -> Buffer<S> {
        if S::Floats::SET {
            (0..count).for_each(|i| own.at(i).add(moved.at(i).get()));
        }
        seed
    }
}

impl<T, Why: Copy + 'static> Join<Vec<T>, Constant<Why>> for Concatenated {
    type Share = ();
    fn join(
        _: &impl Mode,
        results: Vec<(Vec<T>, Constant<Why>)>,
    ) -> (Vec<T>, Constant<Why>, Vec<()>) {
        let shares = alloc::vec![(); results.len()];
        (concatenated(results), Shadow::zero(), shares)
    }
    fn seed((): (), seed: Constant<Why>) -> Constant<Why> {
        seed
    }
}
