//! When its second iterator ends, `zip` may or may not have drawn once more from the first: std does
//! either, by their types and by how the pairs are consumed. So that draw must leave no trace, or a
//! function and its derivative could differ.

use super::{Flattener, confirm};
use crate::check::{Blame, Fault};
use crate::names::code;
use crate::tree::{Callee, Expr, Kind, Lending, LoopOrigin, PendingUse, Var};
use crate::{syntax, vocabulary};
use quote::ToTokens;

const CHANGE: &str = "cannot differentiate a change in a closure before `zip`, which may run it once more \
                      than it has pairs: move the closure after `zip`";

const SKIPPED: &str = "cannot differentiate a change in a closure whose items are skipped, as std may not run \
                       it for those: write a `for` loop";

const BORROWED: &str = "cannot differentiate this `zip` of a borrowed iterator, which may lose one more item \
                        than there are pairs: make it the second iterator, or write a `for` loop";

impl Flattener<'_> {
    pub(super) fn refuse_effect_before_zip(&mut self, expr: &Expr) {
        // A borrowed iterator has no random access, so a `for` loop always makes the draw.
        let is_for = matches!(expr.kind, Kind::Loop { origin: LoopOrigin::Loop, .. });
        self.check_lockstep(expr, is_for || self.for_sources.contains(&expr.id));

        self.check_skipped(expr);

        // A fused consumer draws in another way than std's, also from a `zip` of constants.
        let Kind::Loop { sources, .. } = &expr.kind else { return };
        for source in sources {
            if is_for {
                self.for_sources.insert(source.iterable.id);
            } else {
                links(&source.iterable).for_each(|link| self.check_lockstep(link, false));
            }
        }
    }

    /// Std may not draw the items that it skips, if it finds that none is left after them. It looks
    /// only for `take` and for a `collect` in place.
    fn check_skipped(&mut self, expr: &Expr) {
        let (consumed, collects): (Vec<&Expr>, bool) = match &expr.kind {
            Kind::Loop { sources, .. } => {
                let is_collect = |mark: &syn::Attribute| {
                    syntax::identifiers(mark.to_token_stream()).iter().any(|it| it == "collect")
                };
                let collects = matches!(&expr.source, syn::Expr::ForLoop(it) if it.attrs.iter().any(is_collect));
                (sources.iter().map(|it| &it.iterable).collect(), collects)
            }
            Kind::Call(call)
                if vocabulary::iterator_methods()
                    .any(|(name, _)| is_call(expr, &[name]) && !vocabulary::is_lazy(name)) =>
            {
                (call.operands.iter().take(1).collect(), is_call(expr, &["collect"]))
            }
            _ => (Vec::new(), false),
        };
        for iterator in consumed {
            let is_in_place: bool = collects && !links(iterator).any(|it| is_call(it, &["iter"]));
            let plain = links(iterator).take_while(|it| !is_in_place && !is_call(it, &["take"]));
            self.drawn_in_full.extend(plain.map(|it| it.id));
        }
        let Kind::Call(call) = &expr.kind else { return };
        let Some(iterator) = call.operands.first() else { return };
        let skips: bool = (is_call(expr, &["skip"]) && !self.drawn_in_full.contains(&expr.id))
            || (is_call(expr, &["rev", "nth_back"])
                && links(iterator).any(|it| is_call(it, &["take"])));
        for (&(var, how), &span) in iterator.facts.pending.iter().filter(|_| skips) {
            if how == PendingUse::Changes
                && self.may_be_changed(var)
                && self.outlasts(var, iterator)
            {
                self.at(span, |this| this.refuse(SKIPPED));
            }
        }
    }

    /// Whether other code than `iterator` may read `var`.
    fn outlasts(&self, var: Var, iterator: &Expr) -> bool {
        let variable = &self.program.variables[var.0];
        let uses = |code: &syn::Expr| {
            syntax::identifiers(code.to_token_stream())
                .iter()
                .filter(|it| **it == variable.name)
                .count()
        };
        variable.lending != Lending::No
            || self.frames.len() > 1
            || var.0 < self.program.surrounding
            || uses(&self.program.function.body.source) > uses(&iterator.source) + 1
    }

    fn check_lockstep(&mut self, expr: &Expr, is_for: bool) {
        let iterators = in_lockstep(expr);
        // An endless range, such as the counter of `enumerate`, never ends first.
        let last = iterators.iter().rposition(|it| !is_endless(it)).unwrap_or_default();
        for iterator in &iterators[..last] {
            if is_for && is_borrowed(iterator) {
                continue;
            }

            for (&(var, how), &span) in &iterator.facts.pending {
                self.at(span, |this| match how {
                    PendingUse::Changes if this.may_be_changed(var) => this.refuse(CHANGE),
                    PendingUse::Draws => this.refuse(BORROWED),
                    PendingUse::Shares => this.require_no_cell(var),
                    _ => {}
                });
            }
            if iterator.facts.pending.keys().any(|(_, how)| *how == PendingUse::Exposes) {
                self.require_no_unique_capture(iterator);
            }
            if let Some(start) =
                links(iterator).last().filter(|start| !is_for || start.id != iterator.id)
            {
                self.require_owned(start);
            }
        }
    }

    /// Any other variable is most likely a number, which only might have been a `&mut`.
    fn may_be_changed(&self, var: Var) -> bool {
        let variable = &self.program.variables[var.0];
        variable.assignable || variable.reference || self.program.activity.is_active(var)
    }

    fn require_no_cell(&mut self, var: Var) {
        let name = &self.program.variables[var.0].name;
        let judgement = code!(self.span => rt::probe(rt::probe(&#name).core(&#name)).has_no_cell());
        self.require(CHANGE, "may change a cell", Blame::at(self.span), judgement);
    }

    fn require_no_unique_capture(&mut self, iterator: &Expr) {
        let source = &iterator.source;
        self.at(iterator.span, |this| {
confirm!(this, if false { rt::UNTAKEN.enter(); let iterator = #source; rt::changes_no_capture(&iterator); });
});
    }

    fn require_owned(&mut self, start: &Expr) {
        if matches!(start.kind, Kind::Place(_) | Kind::Borrow { mutable: true, .. })
            && !start.facts.lends.is_empty()
        {
            let source = &start.source;
            let judgement = code!(self.span => rt::probe(&(#source)).is_no_borrowed_iterator());
            self.require(BORROWED, "is borrowed", Blame::of(source), judgement);
        }
    }

    fn require(
        &mut self,
        text: &str,
        label: &str,
        blame: Blame,
        judgement: proc_macro2::TokenStream,
    ) {
        let (message, advice) = text.split_once(": ").unwrap_or_default();
        let check = self
            .checker()
            .check(&Fault { wanted: "Pure", message, label, advice, blame }, &[judgement]);
        self.confirm(check);
    }
}

fn is_call(expr: &Expr, names: &[&str]) -> bool {
    let Kind::Call(call) = &expr.kind else { return false };
    call.name().is_some_and(|it| names.iter().any(|name| it == name))
}

/// An iterator, and those that it adapts.
fn links(iterator: &Expr) -> impl Iterator<Item = &Expr> {
    std::iter::successors(Some(iterator), |link| match &link.kind {
        Kind::Call(call) => match &call.callee {
            Callee::Method { name, .. } if vocabulary::is_lazy(&syntax::name(name)) => {
                call.operands.first()
            }
            _ => None,
        },
        _ => None,
    })
}

/// The operands of a `zip`, whether it is still a call or has become a loop.
fn in_lockstep(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        Kind::Loop { sources, .. } => sources.iter().map(|source| &source.iterable).collect(),
        Kind::Call(call) => {
            let name = match &call.callee {
                Callee::Method { name, .. } => Some(syntax::name(name)),
                Callee::Free(function) => syntax::segment(&function.path, 0),
                _ => None,
            };
            call.operands.iter().filter(|_| name.as_deref() == Some("zip")).collect()
        }
        _ => Vec::new(),
    }
}

fn is_endless(iterator: &Expr) -> bool {
    matches!(syntax::ungrouped(&iterator.source), syn::Expr::Range(range) if range.end.is_none())
}

fn is_borrowed(iterator: &Expr) -> bool {
    match syntax::ungrouped(&iterator.source) {
        syn::Expr::MethodCall(call) => call.method == "by_ref",
        other => matches!(other, syn::Expr::Reference(_)),
    }
}
