//! Adds `move` to the closures of a function that returns `impl Trait`, if they only read its `&` parameters.
//!
//! Rust lets such a closure outlive the call, as it captures what the parameter refers to. That of a derivative
//! borrows the parameter itself, unless it has a copy. No code can tell the copy from the original.

use super::{Bound, names_in, only_name};
use crate::syntax;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprClosure, Item, Pat, Type};

pub(super) fn copy_references(
    parameters: &[(&Pat, Option<&Type>)],
    result: Option<&Type>,
    body: &mut Expr,
) {
    // A local macro may name a variable that the closure does not.
    if !matches!(result.map(syntax::ungrouped_type), Some(Type::ImplTrait(_)))
        || names_in(&*body).iter().any(|it| it == "macro_rules")
    {
        return;
    }
    let mut variables: Bound = Bound::default();
    variables.visit_expr(body);
    for (pattern, ty) in parameters {
        let is_shared: bool = matches!(ty.map(syntax::ungrouped_type), Some(Type::Reference(it)) if it.mutability.is_none());
        if !is_shared || only_name(pattern).is_none_or(|it| it.mutability.is_some()) {
            variables.0.extend(names_in(pattern));
        }
    }
    let parameters: Vec<String> =
        parameters.iter().flat_map(|(pattern, _)| names_in(pattern)).collect();
    Escapes { variables: variables.0, parameters }.visit_expr_mut(body);
}

struct Escapes {
    /// All but those that may be copied, each as often as it is bound.
    variables: Vec<String>,
    parameters: Vec<String>,
}

impl VisitMut for Escapes {
    /// Only the outermost closures, as the others end with a call of those.
    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        let mut own: Bound = Bound::default();
        own.visit_expr_closure(closure);
        let count = |names: &[String], name: &String| names.iter().filter(|it| *it == name).count();
        let names: Vec<String> = names_in(&*closure);
        if names.iter().all(|it| count(&self.variables, it) == count(&own.0, it))
            && names.iter().any(|it| self.parameters.contains(it))
        {
            closure.capture.get_or_insert_default();
        }
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
