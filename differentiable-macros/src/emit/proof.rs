//! The conditions on types under which what the syntax shows of a loop is so.
//!
//! `a + i` moves by one only if both are integers, and `a[0]` stays the same only if the indexing is
//! std's. A *proof* is a variable whose type says whether they hold. If not, each iteration keeps its
//! own records, as it would without the shortcut. `runtime/place/proof.rs` has the other half.

use super::invariance::indices;
use super::{Emitter, code, forward};
use crate::ir::{Expr, Kind, Lending, Step, TypeKind};
use crate::syntax;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Ident;

/// `None` if there is nothing to prove.
pub(super) type Proof = Option<Ident>;

impl Emitter<'_> {
    /// That the [step](Self::step_of) of `expr` holds.
    pub(super) fn proof_of_value(&mut self, expr: &Expr) -> Proof {
        let mut conditions = Vec::new();
        self.value_conditions(expr, &mut conditions);
        self.proof(conditions)
    }

    /// That the indices of an active place move as they seem to. Its lens answers for the rest.
    /// With `own_fields`, also that the fields before its first index are apart from any others.
    pub(super) fn proof_of_motion(&mut self, place: &Expr, own_fields: bool) -> Proof {
        let mut conditions = Vec::new();
        let mut base = syntax::root_name(&place.source).to_token_stream();
        for step in place.place().filter(|_| own_fields).iter().flat_map(|place| &place.steps) {
            base = match step {
                Step::Field(member) => {
                    conditions.push(code!(self.span => rt::probe(rt::probe(&#base).core(&#base)).has_own_fields()));
                    code!(self.span => #base.#member)
                }
                Step::Deref => code!(self.span => (*#base)),
                Step::Index(_) => break,
            };
        }
        for index in place.place().map(indices).unwrap_or_default() {
            self.value_conditions(index, &mut conditions);
        }
        self.proof(conditions)
    }

    pub(super) fn proof(&mut self, conditions: Vec<TokenStream>) -> Proof {
        let [first, rest @ ..] = &conditions[..] else { return None };
        let name = self.name("proof");
        forward!(self, let #name = if false { rt::SHUT.enter(); #first #(.and(#rest))* } else { rt::default() };);
        Some(name)
    }

    fn value_conditions(&self, expr: &Expr, found: &mut Vec<TokenStream>) {
        match &expr.kind {
            Kind::Place(_) => self.place_conditions(expr, found),
            Kind::Operator { left, right, .. } => {
                [left].into_iter().chain(right).for_each(|it| self.number_conditions(it, found));
            }
            Kind::Cast { value, .. } => self.number_conditions(value, found),
            _ => {}
        }
    }

    /// For an operand of an operator or an index, which are std's own only for numbers.
    fn number_conditions(&self, expr: &Expr, found: &mut Vec<TokenStream>) {
        self.value_conditions(expr, found);
        let is_settled = match &expr.kind {
            Kind::Constant => matches!(syntax::ungrouped(&expr.source), syn::Expr::Lit(_)),
            Kind::Place(_) => expr.path().is_some_and(|path| {
                path.parts.is_empty()
                    && self.program.variables[path.root.0].kind == TypeKind::Number
            }),
            _ => true,
        };
        if !is_settled {
            let source = &expr.source;
            found.push(code!(self.span => rt::probe(&#source).is_number()));
        }
    }

    fn place_conditions(&self, expr: &Expr, found: &mut Vec<TokenStream>) {
        let (Some(facts), Some(place), Some(path)) = (self.iteration(), expr.place(), expr.path())
        else {
            return;
        };
        let variable = &self.program.variables[path.root.0];
        let mut base = syntax::root_name(&expr.source).unwrap_or(&variable.name).to_token_stream();
        found.extend(
            facts.proofs.get(&path.root).into_iter().flatten().map(ToTokens::to_token_stream),
        );
        // It may hold a `&mut` that came from plain code.
        if variable.kind != TypeKind::Number {
            if facts.effects.exposes.iter().any(|it| it.overlaps(&path)) {
                found.push(code!(self.span => rt::probe(&#base).is_copy()));
            } else if variable.lending == Lending::No && !variable.reference {
                found.push(code!(self.span => rt::probe(&#base).holds_no_unique_borrow()));
            }
        }
        for step in &place.steps {
            let core = code!(self.span => rt::probe(rt::probe(&#base).core(&#base)));
            let (condition, part) = match step {
                Step::Field(member) => {
                    (code!(self.span => #core.has_own_fields()), code!(self.span => #base.#member))
                }
                Step::Deref => (
                    code!(self.span => rt::probe(&#base).is_std_pointer()),
                    code!(self.span => (*#base)),
                ),
                Step::Index(index) => {
                    self.number_conditions(index, found);
                    let index = &index.source;
                    (code!(self.span => #core.is_std_sequence()), code!(self.span => #base[#index]))
                }
            };
            found.push(condition);
            base = part;
        }
    }
}
