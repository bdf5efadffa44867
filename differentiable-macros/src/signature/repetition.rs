//! Which functions may run once more without anyone being able to tell.
//!
//! Such a function is given only numbers, and names nothing but its own variables and std's
//! arithmetic. So it has no way to reach any state.

use super::Rule;
use crate::{syntax, vocabulary};
use syn::visit::{self, Visit};
use syn::{Expr, Stmt, Type};

impl Rule {
    pub fn is_repeatable(&self, function: &syn::ItemFn) -> bool {
        let mut check = Check { rule: self, variables: Vec::new(), passes: true };
        function.sig.inputs.iter().for_each(|input| check.visit_fn_arg(input));
        check.visit_block(&function.block);
        check.passes
            && self.custom.is_none()
            && function.sig.safety == syn::Safety::Default
            && self.is_float(&self.result)
    }
}

struct Check<'a> {
    rule: &'a Rule,
    variables: Vec<String>,
    passes: bool,
}

impl Check<'_> {
    /// A variable, or an item of a float type's such as `T::zero` or `f64::MAX`.
    fn is_harmless(&self, path: &syn::ExprPath) -> bool {
        let name = syntax::segment(&path.path, 0).unwrap_or_default();
        match path.path.segments.len() {
            1 => self.variables.contains(&name) && !syntax::is_capitalised(&name),
            2 => self.rule.is_float(&path.path.segments[0]) && vocabulary::is_float_item(&name),
            _ => false,
        }
    }
}

impl Visit<'_> for Check<'_> {
    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.variables.push(syntax::name(&pattern.ident));
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        self.passes &= matches!(statement, Stmt::Local(_) | Stmt::Expr(..));
        visit::visit_stmt(self, statement);
    }

    fn visit_type(&mut self, ty: &Type) {
        self.passes &= match ty {
            Type::Reference(reference) => reference.mutability.is_none(),
            Type::Slice(_) | Type::Array(_) | Type::Tuple(_) | Type::Group(_) => true,
            _ => self.rule.is_number(ty),
        };
        // An array's length may be any constant.
        match ty {
            Type::Array(array) => self.visit_type(&array.elem),
            _ => visit::visit_type(self, ty),
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        // A variable's name may mean a function outside the variable's scope.
        let is_variable = |it: &Expr| matches!(it, Expr::Path(it) if it.path.segments.len() == 1);
        self.passes &= match expr {
            Expr::Path(path) => path.qself.is_none() && self.is_harmless(path),
            Expr::Call(call) => matches!(*call.func, Expr::Path(_)) && !is_variable(&call.func),
            Expr::MethodCall(call) => match &*syntax::name(&call.method) {
                "map" | "fold" => {
                    is_iterator(&call.receiver)
                        && matches!(call.args.last(), Some(Expr::Closure(_)))
                }
                name if vocabulary::only_draws(name) => is_iterator(&call.receiver),
                name => vocabulary::only_computes(name),
            },
            Expr::Lit(_) | Expr::Binary(_) | Expr::Unary(_) | Expr::Cast(_) => true,
            Expr::Assign(_) | Expr::Index(_) | Expr::Field(_) | Expr::Reference(_) => true,
            Expr::Range(_) | Expr::Tuple(_) | Expr::Array(_) | Expr::Closure(_) => true,
            Expr::Block(_) | Expr::Paren(_) | Expr::Group(_) | Expr::If(_) => true,
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => true,
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => true,
            _ => false,
        };
        visit::visit_expr(self, expr);
    }
}

/// On anything else, an iterator's method could only be a namesake from one of the user's traits.
fn is_iterator(expr: &Expr) -> bool {
    match syntax::ungrouped(expr) {
        Expr::Range(_) => true,
        Expr::MethodCall(call) => {
            let name = syntax::name(&call.method);
            name == "iter" || (vocabulary::is_adaptor(&name) && is_iterator(&call.receiver))
        }
        _ => false,
    }
}
