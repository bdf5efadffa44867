//! Adjoints that wait in registers on the way back through a loop, before they go to their cells.
//!
//! That of a place which stays the same adds up over the whole loop. That of `u[i - 1]` is carried
//! to the next iteration's `u[i]`, so a stencil updates each cell once, and vectorises.

use super::idle::Occasions;
use super::operand::Motion;
use super::{Emitter, Operand, code};
use proc_macro2::TokenStream;
use std::collections::BTreeMap;
use syn::Ident;

/// A read that every iteration makes, of a place that the loop does not change.
pub(super) struct SteadyRead {
    pub operand: Operand,
    /// The loop's record of the place, and the iteration's.
    pub hoisted: (Ident, TokenStream),
    pub root: TokenStream,
    pub adjoint: TokenStream,
    /// Its reverse among the steps of the frame.
    pub step: usize,
}

#[derive(Default)]
pub(super) struct Carries {
    /// Code for before the way back through the iterations.
    pub before: TokenStream,
    /// The rest, for each [order](super::order).
    pub descending: Flushes,
    pub ascending: Flushes,
}

/// Code for the end of each iteration on the way back, and for after the last.
#[derive(Default)]
pub(super) struct Flushes {
    pub each: TokenStream,
    pub after: TokenStream,
}

impl Emitter<'_> {
    /// Whether the way back sums over the loop, for an element that stays still.
    pub(super) fn sums_adjoints(&self) -> bool {
        let mut reads = self.iteration().into_iter().flat_map(|facts| &facts.reads);
        reads.any(|it| it.operand.motion == Some(Motion::By(0)) && it.operand.is_indexed())
    }

    pub(super) fn carries(&mut self) -> Carries {
        let reads = self.frame().iteration.as_mut().map(|facts| std::mem::take(&mut facts.reads));
        let (reads, mut carries) = (reads.unwrap_or_default(), Carries::default());
        let mut by_place: BTreeMap<(&str, i64), Vec<&SteadyRead>> = BTreeMap::new();
        for read in &reads {
            match (&read.operand.motion, &read.operand.key) {
                (Some(Motion::By(0)), _) => {
                    let sum = self.carry(&[read], &mut carries);
                    let flush = self.flush(read, &code!(self.span => 0), &sum);
                    carries.descending.after.extend(flush.clone());
                    carries.ascending.after.extend(flush);
                }
                (Some(Motion::By(1) | Motion::InItems(_)), Some((base, offset))) => {
                    by_place.entry((base, *offset)).or_default().push(read);
                }
                _ => {}
            }
        }
        let places = Vec::from_iter(by_place);
        let windows = places.chunk_by(|((a, i), _), ((b, j), _)| a == b && i + 1 == *j);
        for window in windows.filter(|window| window.len() > 1) {
            // Each iteration hands something on.
            self.occasions().into_iter().for_each(Occasions::note_always);
            let mut window: Vec<_> = window
                .iter()
                .map(|(_, reads)| (reads[0], self.carry(reads, &mut carries)))
                .collect();
            self.slide(&window, &code!(self.span => seeded.end - 1), &mut carries.ascending);
            window.reverse();
            self.slide(&window, &code!(self.span => 0), &mut carries.descending);
        }
        carries
    }

    /// After each iteration, the first place of `window` is done with, and each other takes the part of
    /// the one before it. `last` is the number of the iteration that the way back ends with.
    fn slide(
        &self,
        window: &[(&SteadyRead, Ident)],
        last: &TokenStream,
        Flushes { each, after }: &mut Flushes,
    ) {
        let [(first, done), .., (_, newest)] = window else { return };
        each.extend(self.flush(first, &code!(self.span => k), done));
        for ((_, behind), (read, carry)) in window.iter().zip(&window[1..]) {
            each.extend(code!(self.span => #behind = #carry;));
            after.extend(self.flush(read, last, behind));
        }
        each.extend(code!(self.span => #newest = rt::zero();));
    }

    /// A new variable that takes the adjoints of these reads of one place.
    fn carry(&mut self, reads: &[&SteadyRead], carries: &mut Carries) -> Ident {
        let carry = self.name("carry");
        carries.before.extend(code!(self.span => let mut #carry = rt::zero();));
        for SteadyRead { hoisted: (hoisted, own), root, adjoint, step, .. } in reads {
            let add = code!(self.span => #hoisted.add(#own, &mut #root, &mut #carry, #adjoint););
            self.frame().replace_step(*step, add);
        }
        carry
    }

    /// Adds `carry` to the place that `read` has in iteration `k`.
    fn flush(&self, read: &SteadyRead, k: &TokenStream, carry: &Ident) -> TokenStream {
        // An item's own adjoint is out of scope by then, and its elements are in cells anyway.
        let root = match read.operand.motion {
            Some(Motion::InItems(_)) => code!(self.span => rt::zero()),
            _ => read.root.clone(),
        };
        let hoisted = &read.hoisted.0;
        code!(self.span => #hoisted.flush(#k, &mut #root, #carry);)
    }
}
