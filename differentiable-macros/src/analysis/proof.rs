//! The conditions on types under which what the syntax shows of a loop is so.
//!
//! `a + i` moves by one only if both are integers, and `a[0]` stays the same only if the indexing is
//! std's. A *proof* is a variable whose type says whether they hold. If not, each iteration keeps its
//! own records, as it would without the shortcut. `engine/place/proof.rs` has the other half.

use super::Induction;
use crate::ir::{Code, Name};
use crate::names::code;
use crate::syntax;
use crate::tree::{Expr, Kind, Lending, Place, Step, TypeKind};
use proc_macro2::Span;
use quote::ToTokens;

#[derive(Default)]
pub struct Conditions {
    /// Proofs that have been made already.
    pub earlier: Vec<Name>,
    /// Questions to rustc.
    pub types: Vec<Code>,
}

impl Induction<'_> {
    /// That the [step](Self::step_of) of `expr` holds.
    pub fn value_conditions(&self, expr: &Expr, span: Span) -> Conditions {
        let mut found = Conditions::default();
        Prover { induction: self, span }.value_conditions(expr, &mut found);
        found
    }

    /// That the indices of an active place move as they seem to. Its lens answers for the rest. With
    /// `own_fields`, also that the fields before its first index are apart from any others.
    pub(super) fn motion_conditions(
        &self,
        place: &Expr,
        own_fields: bool,
        span: Span,
    ) -> Conditions {
        let mut found = Conditions::default();
        let mut base: Code = syntax::root_name(&place.source).to_token_stream();
        for step in place.place().filter(|_| own_fields).iter().flat_map(|place| &place.steps) {
            base = match step {
                Step::Field(member) => {
                    found.types.push(
                        code!(span => rt::probe(rt::probe(&#base).core(&#base)).has_own_fields()),
                    );
                    code!(span => #base.#member)
                }
                Step::Deref => code!(span => (*#base)),
                Step::Index(_) => break,
            };
        }
        for index in place.place().map(Place::indices).unwrap_or_default() {
            Prover { induction: self, span }.value_conditions(index, &mut found);
        }
        found
    }
}

struct Prover<'a> {
    induction: &'a Induction<'a>,
    span: Span,
}

impl Prover<'_> {
    fn value_conditions(&self, expr: &Expr, found: &mut Conditions) {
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
    fn number_conditions(&self, expr: &Expr, found: &mut Conditions) {
        self.value_conditions(expr, found);
        let is_settled = match &expr.kind {
            Kind::Constant => matches!(syntax::ungrouped(&expr.source), syn::Expr::Lit(_)),
            Kind::Place(_) => expr.path().is_some_and(|path| {
                path.parts.is_empty()
                    && self.induction.program.variables[path.root.0].kind == TypeKind::Number
            }),
            _ => true,
        };
        if !is_settled {
            let source = &expr.source;
            found.types.push(code!(self.span => rt::probe(&#source).is_number()));
        }
    }

    fn place_conditions(&self, expr: &Expr, found: &mut Conditions) {
        let (Some(place), Some(path)) = (expr.place(), expr.path()) else { return };
        let variable = &self.induction.program.variables[path.root.0];
        let mut base = syntax::root_name(&expr.source).unwrap_or(&variable.name).to_token_stream();
        found.earlier.extend(self.induction.proofs.get(&path.root));
        // It may hold a `&mut` that came from plain code.
        if variable.kind != TypeKind::Number {
            if self.induction.effects.exposes.iter().any(|it| it.overlaps(&path)) {
                found.types.push(code!(self.span => rt::probe(&#base).is_copy()));
            } else if variable.lending == Lending::No && !variable.reference {
                found.types.push(code!(self.span => rt::probe(&#base).holds_no_unique_borrow()));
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
            found.types.push(condition);
            base = part;
        }
    }
}
