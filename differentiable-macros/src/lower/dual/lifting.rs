//! A copy of an operator's closure that runs on dual numbers, with the captures that it needs.

use super::callees;
use super::captures::{self, Names};
use super::substitution::{self, Scalar};
use crate::names::code;
use crate::syntax::{macro_arguments, request::Request};
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprClosure, Ident, spanned::Spanned};

pub struct Lifted {
    pub closure: ExprClosure,
    pub captures: Vec<Capture>,
    /// The type of the dual numbers.
    dual: syn::Type,
    /// The free functions that are sure to be given dual numbers.
    callees: Vec<syn::ExprPath>,
}

/// A variable, a field of one, or a constant.
pub struct Capture {
    pub place: Expr,
    /// Its name in the copy.
    pub name: Ident,
    /// It is only ever handed to functions, which may take it as it is.
    is_argument: bool,
}

impl Lifted {
    /// `dual` is the name of an alias in `runtime::lifted`, and `lanes` its second parameter.
    pub fn new(
        closure: &ExprClosure,
        dual: &str,
        lanes: Option<&Expr>,
        scalars: &[String],
    ) -> Self {
        let scalar = Scalar::of(closure, scalars, dual, lanes);
        let mut finder = Finder {
            free: captures::free_variables(closure),
            bound: Names::of(closure).bound,
            captures: Vec::new(),
            in_argument: false,
        };
        let mut copy = closure.clone();
        finder.visit_expr_mut(&mut copy.body);
        let captures = finder.captures;
        substitution::substitute(&mut copy, &scalar);
        Self { closure: copy, captures, dual: scalar.dual(), callees: callees::of(closure) }
    }

    /// Declares `keeper` and `lifter`.
    pub fn lifter(&self) -> TokenStream {
        let (runtime, dual) = (names::runtime(), &self.dual);
        code!(Span::call_site() =>
            use #runtime::lifted::traits::*;
            let keeper = #runtime::Keeper::default();
            let lifter = #runtime::lifter(&keeper, #runtime::unknown::<#dual>());
        )
    }

    /// Binds the captures that `is_constant` picks by their position.
    pub fn constants(&self, is_constant: impl Fn(usize) -> bool) -> TokenStream {
        let picked = self.captures.iter().enumerate().filter(|(i, _)| is_constant(*i));
        let (names, values): (Vec<_>, Vec<_>) = picked
            .map(|(_, Capture { place, name, is_argument })| {
                let how = quote::format_ident!("{}", if *is_argument { "pass" } else { "take" });
                (name, code!(place.span() => lifter.probe(&#place).capture().#how(lifter, &#place)))
            })
            .unzip();
        code!(Span::call_site() => let (#(#names,)*) = (#(#values,)*);)
    }

    /// The same first-order operator on the copy.
    pub fn request(&self, request: &Request) -> Request {
        let mut request = Request { function: self.closure.clone(), ..request.clone() };
        for callee in &self.callees {
            let (runtime, companion) =
                (names::runtime(), crate::lookup::companion_anywhere(callee));
            let first = &request.at[0];
            request.at[0] = Expr::Verbatim(code!(callee.span() => #runtime::give_duals({
                use #runtime::MayBeGeneric as _;
                #companion.__scalar()
            }, #first)));
        }
        request
    }
}

/// What `expr` is a view or a copy of.
fn viewed(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Reference(reference) => Some(&reference.expr),
        Expr::Index(index) if matches!(*index.index, Expr::Range(_)) => Some(&index.expr),
        Expr::MethodCall(call) if call.method == "clone" || call.method == "as_slice" => {
            Some(&call.receiver)
        }
        _ => None,
    }
}

/// Whether the types of a call's parameters are likely to say which scalar it wants.
pub(super) fn types_its_arguments(expr: &Expr) -> bool {
    match expr {
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(it) if syntax::segment(&it.path, 0).is_some_and(|name| !syntax::is_capitalised(&name) && name != "new" && name != "without_derivative"))
                && !substitution::is_conversion(call)
        }
        Expr::MethodCall(call) => {
            let name = syntax::name(&call.method);
            !vocabulary::is_adaptor(&name)
                && !["fold", "extend", "push", "insert", "resize", "fill"].contains(&name.as_str())
        }
        _ => false,
    }
}

fn is_constant(path: &syn::ExprPath) -> bool {
    let is_upper =
        |name: String| syntax::is_capitalised(&name) && !name.contains(char::is_lowercase);
    syntax::segment(&path.path, 0).is_some_and(is_upper)
}

/// Gives each captured place a name.
struct Finder {
    free: Vec<Ident>,
    bound: Vec<Ident>,
    captures: Vec<Capture>,
    in_argument: bool,
}

impl Finder {
    /// The name that a place has in the copy, unless it is no capture.
    fn name(&self, place: &Expr) -> Option<Ident> {
        let fresh = || {
            let mut name = names::local("captured", self.captures.len());
            name.set_span(names::generated(place.span()));
            name
        };
        match place {
            Expr::Path(path) => match path.path.get_ident() {
                Some(name) if !self.free.contains(name) => None,
                Some(name) if name == "self" => Some(fresh()),
                Some(name) if !syntax::is_capitalised(&syntax::name(name)) => Some(name.clone()),
                // A `let` cannot hide a constant, so it needs another name.
                Some(name) if self.bound.contains(name) => None,
                _ => is_constant(path).then(fresh),
            },
            Expr::Field(field) => {
                let is_shadowed =
                    syntax::root_name(place).is_some_and(|root| self.bound.contains(root));
                (!is_shadowed && self.name(&field.base).is_some()).then(fresh)
            }
            _ => None,
        }
    }
}

impl VisitMut for Finder {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_argument = self.in_argument;
        if let Some(name) = self.name(expr) {
            // A variable that is bound again inside keeps its name, so either may be meant here.
            let hygiene =
                |it: &Expr| syntax::root_name(it).map(|root| syntax::hygiene(root.span()));
            let is_same = |it: &Capture| it.place == *expr && hygiene(&it.place) == hygiene(expr);
            let known = self.captures.iter().position(is_same);
            let position = known.unwrap_or_else(|| {
                self.captures.push(Capture { place: expr.clone(), name, is_argument });
                self.captures.len() - 1
            });
            let capture = &mut self.captures[position];
            capture.is_argument &= is_argument;
            if !matches!(expr, Expr::Path(path) if path.path.is_ident(&capture.name)) {
                let name = &capture.name;
                *expr = syn::parse_quote!(#name);
            }
            return;
        }
        let (passes, views) = (types_its_arguments(expr), viewed(expr).is_some());
        self.in_argument = is_argument && views;
        let arguments = match expr {
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => Some(&mut call.args),
            Expr::MethodCall(call) => {
                self.visit_expr_mut(&mut call.receiver);
                Some(&mut call.args)
            }
            Expr::Repeat(repeat) => return self.visit_expr_mut(&mut repeat.expr),
            Expr::Const(_) => return,
            _ => return visit_mut::visit_expr_mut(self, expr),
        };
        for argument in arguments.into_iter().flatten() {
            self.in_argument = passes;
            self.visit_expr_mut(argument);
        }
        self.in_argument = false;
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        self.visit_expr_mut(&mut field.expr);
        field.colon_token.get_or_insert_default();
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        macro_arguments::rewrite(call, |argument| self.visit_expr_mut(argument));
    }

    fn visit_generic_argument_mut(&mut self, _: &mut syn::GenericArgument) {}
    fn visit_type_mut(&mut self, _: &mut syn::Type) {}
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
