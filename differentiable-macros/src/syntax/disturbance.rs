//! Whether other code may change a variable while a closure that names it is alive.
//!
//! Rust allows that if the closure only reads through a shared reference: it then borrows the referent,
//! and keeps seeing the old one. Its body, written out in the place of a call, would see the new one.

use super::macro_arguments::{self, Part};
use crate::source::{self, Declaration};
use crate::{syntax, vocabulary};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, ExprClosure, Ident};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Access {
    /// An operand of arithmetic.
    Computed,
    Read,
    /// The receiver of a method that only reads, if it is std's.
    Asked,
    /// It may be borrowed mutably without a `&mut` to show it.
    Offered,
    Changed,
}

#[derive(Clone)]
struct Mention {
    root: Ident,
    /// Those before any index.
    fields: Vec<String>,
    is_indexed: bool,
    is_dereferenced: bool,
    access: Access,
}

/// The places that some code names.
#[derive(Clone, Default)]
pub struct Mentions(Vec<Mention>);

impl Mentions {
    /// `is_mutable` says whether a variable may be declared `mut`, or be a `&mut`.
    pub fn disturb(&self, closure: &ExprClosure, is_mutable: &dyn Fn(&Ident) -> bool) -> bool {
        let mut captures = Self::default();
        captures.visit_expr(&closure.body);
        // Only a leak gives a `&mut` that comes from no mutable variable.
        let leaks: bool = source::declares(Declaration::Spelling, "leak");
        let changes = |it: &&Mention| {
            it.access == Access::Changed
                || (it.access >= Access::Asked && (leaks || is_mutable(&it.root)))
        };
        let mut changes = self.0.iter().filter(changes);
        closure.capture.is_none()
            && changes.any(|change| captures.0.iter().any(|capture| change.redirects(capture)))
    }

    /// The variables that the code may move from.
    pub fn moved(&self) -> impl Iterator<Item = &Ident> {
        let moves =
            |it: &&Mention| it.access == Access::Offered && !it.is_indexed && !it.is_dereferenced;
        self.0.iter().filter(moves).map(|it| &it.root)
    }

    fn note(&mut self, expr: &Expr, access: Access) {
        let (mut fields, mut is_indexed, mut is_dereferenced) = (Vec::new(), false, false);
        let mut at: &Expr = expr;
        let root: &Ident = loop {
            at = match syntax::ungrouped(at) {
                Expr::Field(it) => {
                    fields.insert(0, syntax::member_name(&it.member));
                    &it.base
                }
                Expr::Index(it) => {
                    self.note(&it.index, Access::Computed);
                    (fields, is_indexed) = (Vec::new(), true);
                    &it.expr
                }
                Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => {
                    is_dereferenced = true;
                    expr
                }
                Expr::Path(it) if let Some(name) = it.path.get_ident() => break name,
                other => return self.operands_of(other),
            };
        };
        self.0.push(Mention { root: root.clone(), fields, is_indexed, is_dereferenced, access });
    }

    fn operands_of(&mut self, expr: &Expr) {
        match expr {
            Expr::Assign(it) => {
                self.note(&it.left, Access::Changed);
                self.visit_expr(&it.right);
            }
            Expr::Binary(it) => {
                let is_changed: bool = !syntax::is_truth_value(expr)
                    && it.op.to_token_stream().to_string().ends_with('=');
                self.note(&it.left, if is_changed { Access::Changed } else { Access::Computed });
                self.note(&it.right, Access::Computed);
            }
            Expr::Cast(syn::ExprCast { expr, .. }) | Expr::Unary(syn::ExprUnary { expr, .. }) => {
                self.note(expr, Access::Computed)
            }
            Expr::Reference(it) => {
                let is_unique: bool = it.mutability.is_some();
                self.note(&it.expr, if is_unique { Access::Changed } else { Access::Read })
            }
            Expr::MethodCall(it) if vocabulary::only_reads(&syntax::name(&it.method)) => {
                self.note(&it.receiver, Access::Asked);
                it.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::Call(it) => {
                self.note(&it.func, Access::Read);
                it.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            _ => visit::visit_expr(self, expr),
        }
    }
}

impl Mention {
    /// Whether this change may replace a reference that `capture` is reached through.
    fn redirects(&self, capture: &Self) -> bool {
        let overlaps: bool = syntax::name(&self.root) == syntax::name(&capture.root)
            && self.fields.iter().zip(&capture.fields).all(|(a, b)| a == b);
        let goes_through: bool =
            capture.is_indexed || capture.is_dereferenced || capture.access > Access::Computed;
        // What has fields is of the user's, and its methods may do anything.
        let is_whole: bool = !self.is_indexed && self.access != Access::Asked;
        overlaps && (self.fields.len() < capture.fields.len() || (goes_through && is_whole))
    }
}

impl Visit<'_> for Mentions {
    fn visit_expr(&mut self, expr: &Expr) {
        self.note(expr, Access::Offered);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let whole = |root: Ident, access: Access| Mention {
            root,
            fields: Vec::new(),
            is_indexed: false,
            is_dereferenced: false,
            access,
        };
        macro_arguments::rewrite_parts(&mut call.clone(), |part| match part {
            // A format string names variables too.
            Part::Argument(text @ Expr::Lit(_)) => {
                let names = syntax::identifiers(text.to_token_stream()).into_iter();
                self.0.extend(names.map(|name| whole(name, Access::Read)));
            }
            Part::Argument(argument) => self.visit_expr(argument),
            Part::Rest(tokens) => {
                let names = syntax::identifiers(tokens.clone()).into_iter();
                self.0.extend(names.map(|name| whole(name, Access::Offered)));
            }
            Part::Label(_) => {}
        });
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
