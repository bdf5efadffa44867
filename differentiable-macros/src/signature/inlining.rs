//! Which derivatives are always inlined, and which never.
//!
//! A derivative looks several times as large as its function, until its caller shows which operands
//! are constants. So LLVM leaves calls in where it would have inlined the function. But it inlines one
//! of any size that is called once, and then optimises it again in each caller above.

use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::quote;
use syn::Expr;
use syn::visit::{self, Visit};

const SHORT: usize = 24;
const LONG: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inlining {
    Always,
    Maybe,
    Never,
}

impl Inlining {
    /// Only a short body without loops is forced in. If it has calls, it must also be `admitted`.
    pub fn of(body: &syn::Block, admitted: impl FnOnce() -> bool) -> Self {
        let mut size = Size { operations: 0, calls: false, repeats: false };
        size.visit_block(body);
        match size.operations {
            ..=SHORT if !size.repeats && (!size.calls || admitted()) => Self::Always,
            ..LONG => Self::Maybe,
            _ => Self::Never,
        }
    }

    pub fn attributes(self) -> TokenStream {
        match self {
            Self::Always => quote!(#[cfg_attr(not(debug_assertions), inline(always))]),
            Self::Maybe => quote!(#[cfg_attr(not(debug_assertions), inline)]),
            Self::Never => quote!(#[inline(never)]),
        }
    }
}

struct Size {
    operations: usize,
    calls: bool,
    /// It has a loop, a closure or a macro.
    repeats: bool,
}

impl Visit<'_> for Size {
    fn visit_expr(&mut self, expr: &Expr) {
        /// A call counts as so many operations.
        const CALL: usize = 4;
        let arity =
            |call: &syn::ExprMethodCall| vocabulary::float_arity(&syntax::name(&call.method));
        match expr {
            Expr::Binary(_) => self.operations += 1,
            Expr::MethodCall(call) if let Some(arity) = arity(call) => self.operations += arity,
            Expr::Call(_) | Expr::MethodCall(_) => {
                (self.operations, self.calls) = (self.operations + CALL, true)
            }
            Expr::Closure(_)
            | Expr::Macro(_)
            | Expr::ForLoop(_)
            | Expr::Loop(_)
            | Expr::While(_) => self.repeats = true,
            _ => {}
        }
        visit::visit_expr(self, expr);
    }
}
