//! A program under test.

use std::fmt;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, File, Stmt};

/// Items that include `fn program(x: &[f64], w: Vec<f64>, p: f64, k: usize) -> f64`, and may use the
/// harness's library.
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
