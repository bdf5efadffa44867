//! Whether a function's loops gain from a second copy of it with wider vectors.

use super::{Emitter, code};
use crate::names;
use proc_macro2::{Span, TokenStream};

/// What the innermost loops so far are like.
#[derive(Default)]
pub(super) struct Loops {
    has_independent: bool,
    /// One calls or jumps. In two copies, its callees would be inlined in neither.
    has_serial: bool,
}

impl Loops {
    pub fn vectorises(&self) -> bool {
        self.has_independent && !self.has_serial
    }
}

impl Emitter<'_> {
    /// Notes the current loop, which is an innermost one. A sum keeps its order, and so is not independent.
    pub(super) fn note_loop(&mut self, is_serial: bool, sums: bool) {
        self.loops.has_independent |= !is_serial && !sums;
        self.loops.has_serial |= is_serial;
    }
}

/// Runs `body`, with wider vectors if its loops have enough `trips`. A debug build makes no second copy.
pub fn widely(span: Span, trips: TokenStream, body: TokenStream) -> TokenStream {
    let runtime = names::runtime();
    code!(span => #runtime::widely(#trips, #[cfg_attr(not(debug_assertions), inline(always))] move || { #body }))
}
