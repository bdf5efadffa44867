//! What an operator's closure takes from its surroundings.

use crate::analysis::Program;
use crate::syntax::macro_arguments;
use crate::syntax::request::{Operator, Request};
use crate::tree::{self, Context, Parameter, Var};
use crate::{lower, syntax, vocabulary};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprClosure, Ident, Pat};

/// The names in a closure's body.
#[derive(Default)]
pub struct Names {
    /// Those that may be variables of the enclosing function: the ones that are not called.
    pub read: Vec<Ident>,
    pub called: Vec<Ident>,
    /// Those that a pattern binds.
    pub bound: Vec<Ident>,
    /// Those in macros that are not understood, with the macros' own.
    pub in_macros: Vec<Ident>,
    /// The parameters and `let` bindings in scope at this point of the walk.
    locals: Vec<Ident>,
    /// The called names that are none of those.
    outer_callees: Vec<Ident>,
}

impl Names {
    pub fn of(closure: &ExprClosure) -> Self {
        let mut names = Self::default();
        names.visit_expr_closure_mut(&mut closure.clone());
        // In `let f = f(x)`, the callee is no variable.
        names.read.retain(|name| !names.outer_callees.contains(name));
        names
    }

    fn visit_callee(&mut self, callee: &mut Expr) {
        match syntax::ungrouped(callee) {
            Expr::Path(path) => {
                let name: Option<&Ident> = path.path.get_ident();
                self.called.extend(name.cloned());
                self.outer_callees.extend(name.filter(|it| !self.locals.contains(it)).cloned());
            }
            _ => self.visit_expr_mut(callee),
        }
    }

    fn declare(&mut self, pattern: &mut Pat) {
        let before: usize = self.bound.len();
        self.visit_pat_mut(pattern);
        self.locals.extend_from_slice(&self.bound[before..]);
    }

    fn in_scope(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer: usize = self.locals.len();
        visit(self);
        self.locals.truncate(outer);
    }
}

impl VisitMut for Names {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.in_scope(|names| visit_mut::visit_block_mut(names, block));
    }

    fn visit_expr_closure_mut(&mut self, closure: &mut ExprClosure) {
        self.in_scope(|names| {
            closure.inputs.iter_mut().for_each(|input| names.declare(input));
            names.visit_expr_mut(&mut closure.body);
        });
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.declare(&mut local.pat);
    }

    fn visit_expr_call_mut(&mut self, call: &mut syn::ExprCall) {
        self.visit_callee(&mut call.func);
        call.args.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
    }

    fn visit_expr_method_call_mut(&mut self, call: &mut syn::ExprMethodCall) {
        self.visit_expr_mut(&mut call.receiver);
        let (name, count) = (syntax::name(&call.method), call.args.len());
        for (position, argument) in call.args.iter_mut().enumerate() {
            match vocabulary::callback_arity(&name, position, count) {
                Some(_) => self.visit_callee(argument),
                None => self.visit_expr_mut(argument),
            }
        }
    }

    fn visit_expr_path_mut(&mut self, path: &mut syn::ExprPath) {
        self.read.extend(path.path.get_ident().filter(|name| *name != "None").cloned());
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.bound.push(pattern.ident.clone());
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        // An operator calls the path after `in:`.
        let name = syntax::segment(&call.path, 0).unwrap_or_default();
        if let Ok(Request { path: Some(path), .. }) = Request::parse(&name, call.tokens.clone()) {
            self.visit_callee(&mut Expr::Path(path));
        }
        let is_understood = Operator::named(&name).is_some()
            || vocabulary::is_observer(&name, call)
            || ["vec", "dbg", "checkpoint", "detached", "implicit"].contains(&name.as_str());
        if !is_understood {
            self.in_macros.extend(syntax::identifiers(call.to_token_stream()));
        }
        macro_arguments::rewrite(call, |argument| self.visit_expr_mut(argument));
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        if let syn::Item::Macro(definition) = item {
            self.in_macros.extend(syntax::identifiers(definition.mac.tokens.clone()));
        }
    }
}

/// The closure as a function. The `varied` captures are its last parameters.
pub fn lowered(closure: &ExprClosure, varied: &[Ident]) -> Program {
    Program { captured: varied.len(), ..lowered_knowing(closure, varied, Vec::new()) }
}

fn lowered_knowing(closure: &ExprClosure, varied: &[Ident], owned: Vec<Ident>) -> Program {
    let parameter = |pattern: Pat| {
        let (lending, unclear_types) = match &pattern {
            Pat::Type(typed) => (tree::lending(&typed.ty), tree::unclear_types(&typed.ty, &[])),
            _ => Default::default(),
        };
        Parameter {
            pattern,
            differentiated: true,
            lending,
            is_reference: false,
            ty: None,
            unclear_types,
        }
    };
    let varied = varied.iter().map(|name| syn::parse_quote!(#name));
    let parameters: Vec<_> = closure.inputs.iter().cloned().chain(varied).map(parameter).collect();
    let result =
        if let syn::ReturnType::Type(_, ty) = &closure.output { Some(&**ty) } else { None };
    let context = Context {
        surrounding: Names::of(closure).read,
        owned,
        is_operator: true,
        ..Context::default()
    };
    lower::lower(&parameters, &closure.body, result, &context)
}

/// The variables from outside that the closure uses.
pub fn free_variables(closure: &ExprClosure) -> Vec<Ident> {
    let effects = lowered(closure, &[]).function.body.facts.effects;
    surrounding(closure, |var| effects.mentions.contains(&var))
}

/// Those that it may change, given the ones that are no `&mut`.
pub fn changed_variables(closure: &ExprClosure, owned: Vec<Ident>) -> Vec<Ident> {
    let effects = lowered_knowing(closure, &[], owned).function.body.facts.effects;
    surrounding(closure, |var| effects.changes_variable(var))
}

/// The surrounding names are the first variables.
fn surrounding(closure: &ExprClosure, is_chosen: impl Fn(Var) -> bool) -> Vec<Ident> {
    let names = Names::of(closure).read.into_iter().enumerate();
    names.filter(|(i, _)| is_chosen(Var(*i))).map(|(_, name)| name).collect()
}
