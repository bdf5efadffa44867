//! A program under test.

use std::fmt;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, File, Item, Stmt, parse_quote};

/// Lines of a program's `//!` documentation that tell the judge what to expect.
pub(crate) const MAY_BE_REFUSED: &str = " It may be refused.";
pub(crate) const MAY_PANIC: &str = " It may panic.";

/// The harness's modules for programs in `f64` and in `f32`.
pub(crate) const PRECISIONS: [&str; 2] = ["double", "single"];

/// Items that include `fn program(x: &[f64], w: Vec<f64>, p: f64, k: usize) -> f64`, or the same in
/// `f32`, and may use the harness's libraries.
#[derive(Clone, PartialEq)]
pub struct Program(pub(crate) File);

impl Program {
    pub fn parse(source: &str) -> syn::Result<Program> {
        /// Leaves it to the printer to put back the parentheses that are needed.
        struct Ungroup;
        impl VisitMut for Ungroup {
            fn visit_expr_mut(&mut self, expr: &mut Expr) {
                while let Expr::Paren(group) = expr {
                    *expr = std::mem::replace(&mut group.expr, Expr::PLACEHOLDER);
                }
                visit_mut::visit_expr_mut(self, expr);
            }
        }
        let mut file = syn::parse_file(source)?;
        Ungroup.visit_file_mut(&mut file);
        Ok(Program(file))
    }

    pub(crate) fn says(&self, remark: &str) -> bool {
        self.0.attrs.iter().any(|attribute| attribute.meta == parse_quote!(doc = #remark))
    }

    /// One of [`PRECISIONS`].
    pub(crate) fn precision(&self) -> &'static str {
        let is_single = |item: &Item| matches!(item, Item::Fn(it) if it.sig.ident == "program" && it.sig.output == parse_quote!(-> f32));
        PRECISIONS[usize::from(self.0.items.iter().any(is_single))]
    }

    /// The number of statements at any depth, with the expressions that end blocks.
    pub fn statements(&self) -> usize {
        struct Count(usize);
        impl Visit<'_> for Count {
            fn visit_stmt(&mut self, statement: &Stmt) {
                self.0 += 1;
                visit::visit_stmt(self, statement);
            }
        }
        let mut count = Count(0);
        count.visit_file(&self.0);
        count.0
    }
}

impl fmt::Display for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&prettyplease::unparse(&self.0))
    }
}
