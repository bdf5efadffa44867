//! Writes out a short loop between two literals, as in `for k in 0..3`. Its indices then need no records, and
//! the adjoints of small arrays stay in registers.

use super::only_name;
use crate::names::desugar;
use crate::syntax;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprForLoop, spanned::Spanned};

const MOST_TRIPS: usize = 4;
/// About as many take as long to compile as two loops.
const MOST_OPERATORS: usize = 48;

pub fn unroll(body: &mut Expr) {
    Loops.visit_expr_mut(body);
}

struct Loops;

impl VisitMut for Loops {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::ForLoop(it) = expr
            && let Some(copies) = unrolled(it)
        {
            *expr = copies;
        }
    }
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn unrolled(ExprForLoop { attrs, label, pat, expr, body, .. }: &ExprForLoop) -> Option<Expr> {
    let Expr::Range(syn::ExprRange { start, limits: syn::RangeLimits::HalfOpen(_), end, .. }) =
        &**expr
    else {
        return None;
    };
    let (counter, [start, end]) =
        (only_name(pat)?, [start, end].map(|it| syntax::integer::<usize>(it.as_deref()?)));
    let (trips, mut size) = (
        start?..end?,
        Size { counter: &counter.ident, operators: 0, is_straight: true, indexes: false },
    );
    size.visit_block(body);
    let applies: bool = attrs.is_empty()
        && label.is_none()
        && size.is_straight
        && size.indexes
        && (1..=MOST_TRIPS).contains(&trips.len())
        && trips.len() * size.operators <= MOST_OPERATORS
        && !quote::quote!(#expr).to_string().contains(char::is_alphabetic);
    let numbers = trips.map(proc_macro2::Literal::usize_unsuffixed);
    applies.then(|| desugar!(expr.span() => { #({ let #pat = #numbers; #body })* }))
}

struct Size<'a> {
    counter: &'a syn::Ident,
    operators: usize,
    /// Whether it has only arithmetic. Rustc would refuse an index that is out of bounds in a branch.
    is_straight: bool,
    /// Whether the counter is an index itself, which settles its type in each copy.
    indexes: bool,
}

impl Visit<'_> for Size<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Binary(it) => {
                self.operators += 1;
                self.is_straight &= !matches!(it.op, syn::BinOp::And(_) | syn::BinOp::Or(_));
            }
            Expr::Index(it) => self.indexes |= super::is_variable(&it.index, self.counter),
            Expr::Assign(_) => self.operators += 1,
            Expr::Block(syn::ExprBlock { label: None, .. }) => {}
            Expr::Path(_)
            | Expr::Lit(_)
            | Expr::Field(_)
            | Expr::Unary(_)
            | Expr::Paren(_)
            | Expr::Group(_) => {}
            _ => self.is_straight = false,
        }
        visit::visit_expr(self, expr);
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        self.is_straight &= matches!(statement, syn::Stmt::Local(_) | syn::Stmt::Expr(..));
        visit::visit_stmt(self, statement);
    }
}
