//! A search for an extreme passes over most of its candidates. So an iteration first compares the
//! candidate's plain value, and ends before any rule has run if that is sure to lose.
//!
//! The iteration must do nothing but `least = least.min(x)`, or `if x < least { least = x; .. }`.
//! `x` is a place, or a call that [may be repeated](crate::signature::Rule::is_repeatable).

use super::definitions::Definitions;
use super::{Emitter, Operand, Use, code, companion, forward};
use crate::ir::{Call, Callee, Condition, Expr, Kind, Root, Step, Var};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{BinOp, Ident, Lifetime};

/// A comparison that is yet to be emitted.
pub(super) struct Forecast {
    /// The expression that it comes before.
    before: *const Expr,
    /// A gate that is open if the candidate may be evaluated once more, and is a float.
    gate: TokenStream,
    candidate: TokenStream,
    extreme: TokenStream,
    seeks_least: bool,
    /// The flag that the whole iteration's way back is under.
    reached: Option<Ident>,
    end: Lifetime,
}

/// What an iteration compares.
struct Search<'e> {
    comparison: &'e Expr,
    candidate: &'e Expr,
    extreme: &'e Expr,
    seeks_least: bool,
}

impl<'e> Definitions<'e> {
    fn search(&mut self, body: &'e Expr) -> Option<Search<'e>> {
        let last = self.end_of(body)?;
        match &last.kind {
            Kind::Assign { place, op: None, value } => self.running_extreme(place, value),
            Kind::If { conditions, then, otherwise: None } => match &conditions[..] {
                [Condition::Test(test)] => self.improvement(test, then),
                _ => None,
            },
            _ => None,
        }
    }

    fn running_extreme(&mut self, extreme: &'e Expr, value: &'e Expr) -> Option<Search<'e>> {
        let comparison = self.end_of(value)?;
        let Kind::Call(Call { callee: Callee::Method { name, .. }, operands, .. }) =
            &comparison.kind
        else {
            return None;
        };
        let seeks_least = ["max", "min"].iter().position(|it| *it == syntax::name(name))? == 1;
        let is_extreme = |it| self.meaning(it).path().is_some_and(|it| Some(it) == extreme.path());
        let candidate = match &operands[..] {
            [old, other] | [other, old] if is_extreme(old) => other,
            _ => return None,
        };
        Some(Search { comparison, candidate, extreme, seeks_least })
    }

    /// `if call < least { .. }`, where the branch changes `least`. Any other may be taken too often.
    fn improvement(&self, test: &'e Expr, then: &Expr) -> Option<Search<'e>> {
        let (Kind::Opaque { operands, .. }, syn::Expr::Binary(binary)) =
            (&test.kind, syntax::ungrouped(&test.source))
        else {
            return None;
        };
        let ascends = match binary.op {
            BinOp::Lt(_) | BinOp::Le(_) => true,
            BinOp::Gt(_) | BinOp::Ge(_) => false,
            _ => return None,
        };
        let changes =
            |it: &Expr| it.path().is_some_and(|it| then.facts.effects.changes.contains(&it));
        let (candidate, extreme, seeks_least) = match &operands[..] {
            [left, right] if changes(right) => (left, right, ascends),
            [left, right] if changes(left) => (right, left, !ascends),
            _ => return None,
        };
        let is_named_call =
            candidate.path().is_some() && free_call(self.meaning(candidate)).is_some();
        is_named_call.then_some(Search { comparison: test, candidate, extreme, seeks_least })
    }
}

impl Emitter<'_> {
    /// Comes before a loop's `body`, which has the label `end`.
    pub(super) fn plan_forecast(&mut self, body: &Expr, end: Lifetime) -> Option<()> {
        let mut definitions = Definitions::default();
        let Search { comparison, candidate, extreme, seeks_least } = definitions.search(body)?;
        let is_worthwhile = self.needs_shadow(candidate, Use::Value) && self.changes_active(body);
        let meaning = definitions.meaning(candidate);
        let (before, candidate, gate) = if let Some((path, arguments)) = free_call(meaning) {
            let companion = companion(path, self.span);
            let gate = code!(self.span => rt::probe(&#companion).if_repeatable());
            let are_only_read = arguments.iter().all(|it| self.is_only_read(it, &definitions));
            (meaning, meaning, are_only_read.then_some(gate)?)
        } else {
            let source = &candidate.source;
            let gate = code!(self.span => rt::probe(&(#source)).if_float());
            (comparison, candidate, self.is_only_read(candidate, &definitions).then_some(gate)?)
        };
        let mut others = definitions.values().filter(|value| !std::ptr::eq(*value, before));
        if !is_worthwhile || !others.all(is_place) || !self.is_visible_throughout(extreme, body) {
            return None;
        }
        self.mark_reached();
        let (candidate, extreme) =
            (candidate.source.to_token_stream(), extreme.source.to_token_stream());
        let reached = self.frame().reached.clone();
        self.occasions()?.has_begun.clone_from(&reached);
        self.frame().forecast =
            Some(Forecast { before, gate, candidate, extreme, seeks_least, reached, end });
        Some(())
    }

    /// Emits `expr` with `work`, after the forecast if that is due.
    pub(super) fn after_forecast(
        &mut self,
        expr: &Expr,
        work: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let is_due = |forecast: &mut Forecast| std::ptr::eq(forecast.before, expr);
        let Some(Forecast { gate, candidate, extreme, seeks_least, reached, end, .. }) =
            self.frame().forecast.take_if(is_due)
        else {
            return work(self);
        };
        let (value, kind) = (self.name("candidate"), self.name("kind"));
        let losing = if seeks_least {
            code!(self.span => &(#extreme), #value)
        } else {
            code!(self.span => #value, &(#extreme))
        };
        forward!(self,
            let #kind = rt::unknown();
            let gate = if false { rt::SHUT.enter(); rt::probe(&(#extreme)).if_float().and(#gate) } else { rt::default() };
            if gate.is_open() {
                gate.enter();
                let #value = &(#candidate);
                rt::same(#kind, rt::type_of(#value));
                if gate.is_below(#losing) { #reached = false; break #end; }
            }
        );
        let operand = work(self);
        // A generic callee may learn its result's type only from the use that is made of it.
        if free_call(expr).is_some() {
            let result = &operand.base;
            forward!(self, if false { rt::SHUT.enter(); rt::same(#kind, rt::type_of(&#result)); });
        }
        operand
    }

    /// Whether evaluating it once more changes nothing, and moves at most the value as a whole.
    fn is_only_read<'e>(&self, expr: &'e Expr, definitions: &Definitions<'e>) -> bool {
        // A variable of the iteration's own may be a range, which indexing would move.
        let keeps = |step: &'e Step| match step {
            Step::Index(index) => {
                index.place().is_none() || self.step_of(definitions.meaning(index)).is_some()
            }
            _ => true,
        };
        match &expr.kind {
            Kind::Borrow { mutable: false, place } => self.is_only_read(place, definitions),
            Kind::Place(place) => is_place(expr) && place.steps.iter().all(keeps),
            _ => matches!(expr.source, syn::Expr::Lit(_)),
        }
    }

    /// Whether a place is written the same, and is the same, anywhere in `body`.
    fn is_visible_throughout(&self, place: &Expr, body: &Expr) -> bool {
        let name = |var: &Var| &self.program.variables[var.0].name;
        place.path().is_some_and(|path| {
            path.parts.iter().all(Option::is_some)
                && body.facts.effects.declares.iter().all(|own| name(own) != name(&path.root))
        })
    }
}

fn free_call(expr: &Expr) -> Option<(&syn::ExprPath, &[Expr])> {
    let Kind::Call(Call { callee: Callee::Free(path), operands, .. }) = &expr.kind else {
        return None;
    };
    // A macro around it may do more.
    matches!(syntax::ungrouped(&expr.source), syn::Expr::Call(_)).then_some((path, operands))
}

/// A variable or a part of one, or a shared borrow of it, whose indices are only arithmetic.
fn is_place(expr: &Expr) -> bool {
    use syn::Expr as E;
    let does_more = |it: &E| match it {
        E::Binary(it) => !matches!(it.op, BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_)),
        E::Path(_) | E::Lit(_) | E::Field(_) | E::Index(_) | E::Range(_) | E::Cast(_) => false,
        E::Unary(_) | E::Paren(_) | E::Group(_) => false,
        _ => true,
    };
    match &expr.kind {
        Kind::Borrow { mutable: false, place } => is_place(place),
        Kind::Place(place) => {
            matches!(place.root, Root::Variable(_)) && !syntax::contains(&expr.source, does_more)
        }
        _ => false,
    }
}
