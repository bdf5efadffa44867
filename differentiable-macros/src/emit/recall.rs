//! How the way back gets the operands of a product: from a record, or more cheaply.

use super::columns::Purpose;
use super::proof::Proof;
use super::{Emitter, Operand, code};
use crate::ir::{Callee, Expr, Kind};
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::format_ident;
use std::collections::BTreeSet;
use std::rc::Rc;
use syn::Ident;

/// More operations than this cost more than a record's store and load.
const MOST_OPERATIONS: usize = 4;

/// Where the way back can get a value from, other than from a record of its own.
#[derive(Clone, Default)]
pub(super) enum Origin {
    #[default]
    Unknown,
    /// It is the same in each iteration, if the proof holds.
    Invariant(Proof),
    /// It is this literal or `const`, which the way back can simply name again.
    Constant(TokenStream),
    Formula(Rc<Formula>),
}

pub(super) enum Formula {
    /// An invariant, which the named slot holds on the way forward.
    Invariant(Ident),
    /// The current element of a column, which is kept if the named flag is asked for.
    Column {
        column: TokenStream,
        keep: Ident,
    },
    /// The code that reads a record of another operation.
    Recorded(TokenStream),
    Operation(String, Rc<Formula>, Rc<Formula>),
}

impl Formula {
    fn operations(&self) -> usize {
        match self {
            Self::Operation(_, a, b) => 1 + a.operations() + b.operations(),
            _ => 0,
        }
    }

    fn columns(&self) -> BTreeSet<&Ident> {
        match self {
            Self::Column { keep, .. } => BTreeSet::from([keep]),
            Self::Operation(_, a, b) => &a.columns() | &b.columns(),
            _ => BTreeSet::new(),
        }
    }
}

impl Origin {
    pub fn column(column: TokenStream, keep: Ident) -> Self {
        Self::Formula(Rc::new(Formula::Column { column, keep }))
    }

    /// The origin of `a op b`.
    pub fn of_operation(op: &str, a: Option<Rc<Formula>>, b: Option<Rc<Formula>>) -> Self {
        let formula = a.zip(b).map(|(a, b)| Formula::Operation(op.to_owned(), a, b));
        let is_cheap = |it: &Formula| is_recomputed(op) && it.operations() <= MOST_OPERATIONS;
        formula.filter(is_cheap).map_or(Self::Unknown, |it| Self::Formula(Rc::new(it)))
    }
}

pub(super) fn is_recomputed(op: &str) -> bool {
    matches!(op, "Add" | "Sub" | "Mul")
}

impl Emitter<'_> {
    /// The way back is outside the scope of the body's own items.
    pub(super) fn is_nameable_constant(&self, expr: &Expr) -> bool {
        match (&expr.kind, syntax::ungrouped(&expr.source)) {
            (Kind::Constant, syn::Expr::Lit(literal)) => matches!(literal.lit, syn::Lit::Float(_)),
            (Kind::Constant, syn::Expr::Path(_)) => {
                !self.program.has_unsafe && !self.program.has_items
            }
            _ => false,
        }
    }

    /// The formula of an operand that is an invariant. It adds to `fill`, the code that runs where the
    /// operator's `kind` is known.
    pub(super) fn invariant_leaf(
        &mut self,
        operand: &Operand,
        value: &TokenStream,
        fill: &mut TokenStream,
    ) -> Option<Rc<Formula>> {
        let Origin::Invariant(proof) = &operand.origin else { return None };
        let (slot, proof) = (self.name("leaf"), proof.iter());
        let declaration = code!(self.span => let mut #slot = rt::Slot::empty(););
        self.frame().locals.extend(declaration);
        fill.extend(code!(self.span => #slot = rt::Slot::new((#(#proof,)* kind.leaf(&#value)));));
        Some(Rc::new(Formula::Invariant(slot)))
    }

    /// The formula of an operand that is not invariant.
    pub(super) fn formula(&mut self, operand: &Operand) -> Option<Rc<Formula>> {
        let (frame, slot) = (self.frame(), operand.slot.filter(|_| operand.fixed));
        let recorded = slot.and_then(|slot| frame.recorded.get(&slot.number));
        match (recorded, &operand.origin) {
            (Some((under, record)), _) if under.is_none() || *under == frame.reached => {
                Some(Rc::new(Formula::Recorded(record.clone())))
            }
            (_, Origin::Formula(formula)) => Some(Rc::clone(formula)),
            _ => None,
        }
    }

    /// Keeps `need`, the value of `operand`, if the operator's `pullback` may use it. Returns the code
    /// that gets it back.
    pub(super) fn need(
        &mut self,
        need: TokenStream,
        operand: &mut Operand,
        is_used: bool,
        purpose: Purpose,
        pullback: &TokenStream,
    ) -> TokenStream {
        if let Origin::Constant(constant) = &operand.origin {
            let named = code!(self.span => #pullback.leaf(&#constant));
            operand.origin = Origin::Formula(Rc::new(Formula::Recorded(named.clone())));
            if is_used {
                return named;
            }
        }
        match &operand.origin {
            _ if !is_used => return code!(self.span => ()),
            Origin::Invariant(None) => return self.record_at(1, need),
            Origin::Invariant(Some(proof)) => {
                let formula = self.record_at(1, code!(self.span => (#proof, #need)));
                return self.saved_unless(need, &formula);
            }
            _ => {}
        }
        // One more column takes as much room as the record that it replaces.
        let formula = self.formula(operand).filter(|formula| {
            formula.columns().iter().filter(|keep| !self.is_asked_for(keep)).count() <= 1
        });
        if let Some(formula) = formula {
            let formula = self.spelled(&formula, purpose);
            return self.saved_unless(need, &formula);
        }
        let record = self.record(need);
        self.frame().list_latest_record(|facts| &mut facts.operands);
        if operand.fixed {
            self.note_recorded(operand, record.clone());
        }
        record
    }

    /// Keeps `need` only if the types do not bear out its `formula`.
    fn saved_unless(&mut self, need: TokenStream, formula: &TokenStream) -> TokenStream {
        let saved = self.record(code!(self.span => { let k = 0; rt::save(#need, #formula) }));
        self.frame().list_latest_record(|facts| &mut facts.operands);
        code!(self.span => rt::recall(#saved, #formula))
    }

    /// Lets a later product take a call's `result` from the record of its `pullback`.
    pub(super) fn note_kept_result(
        &mut self,
        callee: &Callee,
        result: &Operand,
        pullback: &TokenStream,
    ) {
        if matches!(callee, Callee::Method { name, .. } if vocabulary::keeps_result(&syntax::name(name)))
        {
            self.note_recorded(result, code!(self.span => #pullback.__result()));
        }
    }

    fn note_recorded(&mut self, operand: &Operand, reader: TokenStream) {
        let frame = self.frame();
        frame
            .recorded
            .extend(operand.slot.map(|slot| (slot.number, (frame.reached.clone(), reader))));
    }

    /// A formula as code, for iteration `k`. It keeps the leaves that were not kept yet.
    fn spelled(&mut self, formula: &Formula, purpose: Purpose) -> TokenStream {
        match formula {
            Formula::Invariant(slot) => self.record_at(1, code!(self.span => #slot.get())),
            Formula::Column { column, keep } => {
                self.ask_for_column(keep, purpose);
                code!(self.span => #column.at(k))
            }
            Formula::Recorded(record) => record.clone(),
            Formula::Operation(op, a, b) => {
                let (op, a, b) =
                    (format_ident!("{op}"), self.spelled(a, purpose), self.spelled(b, purpose));
                code!(self.span => (rt::op::#op, #a, #b))
            }
        }
    }
}
