//! Whether a function's loops gain from a second copy of it with wider vectors.

use super::frame::Frame;
use super::straight::tree;
use super::{Emitter, code};
use crate::names;
use proc_macro2::{Span, TokenStream};
use syn::Ident;

/// When a function's way forward has a loop that may be vectorised.
pub enum Vectorises {
    Never,
    /// If its [backlogs](super::backlog) apply. After the body, this is a value of their cost's type.
    WithBacklog(TokenStream),
    Always,
}

/// What the innermost loops so far are like.
#[derive(Default)]
pub(super) struct Loops {
    has_independent: bool,
    /// One calls or jumps. In two copies, its callees would be inlined in neither.
    has_serial: bool,
    /// The same, unless its backlog applies.
    may_have_serial: bool,
    /// The variables for the costs of those with a backlog.
    costs: Vec<Ident>,
}

impl Loops {
    pub fn vectorises(&self) -> Vectorises {
        let span = Span::call_site();
        match self {
            Self { has_serial: true, .. } => Vectorises::Never,
            Self { has_independent: true, may_have_serial: false, .. } => Vectorises::Always,
            Self { costs, .. } if costs.is_empty() => Vectorises::Never,
            Self { costs, .. } => Vectorises::WithBacklog(tree(span, costs)),
        }
    }

    /// For the start of the function.
    pub fn declarations(&self) -> TokenStream {
        self.costs.iter().map(|cost| code!(cost.span() => let #cost = rt::unknown();)).collect()
    }
}

impl Emitter<'_> {
    /// Notes the current loop, which is an innermost one. A sum keeps its order, and so is not independent.
    pub(super) fn note_loop(&mut self, is_serial: bool, sums: bool) {
        self.loops.has_independent |= !is_serial && !sums;
        let is_in_closure = self.frames[1..].iter().any(|frame| frame.iteration.is_none());
        let Frame { backlog, iteration, .. } = self.frame();
        match (backlog.as_ref().map(|it| it.cost.clone()), iteration) {
            (Some(cost), Some(facts)) if is_in_closure => {
                facts.prologue.extend(code!(cost.span() => let #cost = rt::unknown();));
                self.loops.has_serial |= is_serial;
            }
            (Some(cost), _) => {
                self.loops.costs.push(cost);
                self.loops.may_have_serial |= is_serial;
            }
            (None, _) => self.loops.has_serial |= is_serial,
        }
    }
}

/// Runs `body`, with wider vectors if its loops have enough `trips`.
pub fn widely(span: Span, trips: TokenStream, body: TokenStream) -> TokenStream {
    let (runtime, work) = (names::runtime(), work(span, body));
    code!(span => #runtime::widely(#trips, #work))
}

/// The same, if the backlogs whose `cost` the body declares apply. It ends with its `result`.
pub fn widely_with_backlog(
    span: Span,
    cost: &TokenStream,
    trips: TokenStream,
    (body, result): (TokenStream, TokenStream),
) -> TokenStream {
    let runtime = names::runtime();
    let work = work(span, code!(span => #body #runtime::tie(costs, &#cost); #result));
    code!(span => { let costs = #runtime::unknown(); #runtime::widely_with_backlog(tape, costs, #trips, #work) })
}

/// A debug build makes no second copy.
fn work(span: Span, body: TokenStream) -> TokenStream {
    code!(span => #[cfg_attr(not(debug_assertions), inline(always))] move || { #body })
}
