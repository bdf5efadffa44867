//! Guards, alternatives, predicates and errors that a derivative has to pass through, written again in forms that it can.
//!
//! Those forms move values a little earlier, so all others stay as they were written.

use super::{desugar, pattern};
use crate::analysis::Activity;
use crate::source::{self, Declaration};
use crate::tree::Vars;
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Arm, Expr, ExprMatch, Pat, Stmt, spanned::Spanned};

/// The guards and the `a | b` of a body, each with the variables for which it would need a derivative.
#[derive(Default)]
pub(super) struct Obstacles {
    pub guards: Vec<(Expr, Vars)>,
    pub choices: Vec<(Pat, Vars)>,
    /// The calls that make an error, each with the variables that it may report.
    pub errors: Vec<(Expr, Vars)>,
    /// The calls that are given a predicate, each with the variables that it changes.
    pub predicates: Vec<(syn::ExprMethodCall, Vars)>,
    consumed: Vec<syn::ExprMethodCall>,
}

impl Obstacles {
    /// `None` if that would change nothing.
    pub fn respelled(mut self, body: &Expr, activity: &Activity) -> Option<Expr> {
        self.guards.retain(|(_, variables)| activity.any_active(variables));
        self.choices.retain(|(_, variables)| activity.any_active(variables));
        self.errors.retain(|(_, variables)| variables.iter().any(|&var| activity.is_varied(var)));
        self.predicates.retain(|(_, variables)| activity.any_active(variables));
        if self.predicates.is_empty()
            && self.guards.is_empty()
            && self.choices.is_empty()
            && self.errors.is_empty()
        {
            return None;
        }
        let mut new: Expr = body.clone();
        self.visit_expr_mut(&mut new);
        Some(new).filter(|new| new != body)
    }

    fn has_choice(&self, pattern: &Pat) -> bool {
        struct Search<'a>(&'a Obstacles, bool);
        impl Visit<'_> for Search<'_> {
            fn visit_pat(&mut self, pattern: &Pat) {
                self.1 |= self.0.choices.iter().any(|(choice, _)| choice == pattern);
                syn::visit::visit_pat(self, pattern);
            }
        }
        let mut search = Search(self, false);
        search.visit_pat(pattern);
        search.1
    }

    /// `let P = e` as `let (a, b) = match e { P => (a, b) }`, where each case of `P` gets an arm.
    fn respell_let(&self, pattern: &mut Pat, value: &mut Expr, is_refutable: bool) {
        if !self.has_choice(pattern) {
            return;
        }
        let (span, mut bindings) = (pattern.span(), Bindings::default());
        let (mut inner, ty) = match &*pattern {
            Pat::Type(typed) => ((*typed.pat).clone(), Some(typed.ty.clone())),
            other => (other.clone(), None),
        };
        bindings.visit_pat_mut(&mut inner);
        let (names, declared) =
            (bindings.0.iter().map(|it| &it.0), bindings.0.iter().map(|it| &it.1));
        let matched: TokenStream =
            ty.map_or(quote!((#value)), |ty| quote!(({ let typed: #ty = #value; typed })));
        let some: TokenStream = quote!(::core::option::Option::Some);
        let (new, declared): (Expr, TokenStream) = match is_refutable {
            true => (
                desugar!(span => (match #matched { #inner => #some((#(#names,)*)), _ => ::core::option::Option::None })),
                quote!(#some((#(#declared,)*))),
            ),
            false => (
                desugar!(span => (match #matched { #inner => (#(#names,)*) })),
                quote!((#(#declared,)*)),
            ),
        };
        let arm: Arm = desugar!(span => #declared => (),);
        (*pattern, *value) = (arm.pat, new);
    }

    /// For a loop or a closure: a name in place of `pattern`, and the `let` that takes it apart.
    fn deferred(&self, pattern: &mut Pat, position: usize) -> Option<Stmt> {
        let pattern: &mut Pat =
            if let Pat::Type(typed) = pattern { &mut typed.pat } else { pattern };
        let (name, span) = (fresh("chosen", position), pattern.span());
        let old: Pat = self
            .has_choice(pattern)
            .then(|| std::mem::replace(pattern, syn::parse_quote!(#name)))?;
        Some(desugar!(span => let (#old) = #name;))
    }

    /// `match s { a, P if g => b, c }` as `match s { a, _ => if let P = s && g { b } else { match s { c } } }`.
    fn respell_match(&self, branch: &ExprMatch) -> Option<Expr> {
        let is_obstacle = |arm: &Arm| matches!(&arm.pat, Pat::Guard(it) if self.guards.iter().any(|(guard, _)| *guard == *it.guard));
        let first: usize = branch.arms.iter().position(is_obstacle)?;
        let (span, mut scrutinee, mut indices) =
            (branch.match_token.span, (*branch.expr).clone(), Indices::default());
        indices.hoist(&mut scrutinee);
        // Each arm finds the place anew, which a user's `index` could notice.
        let patterns: Vec<syn::Ident> = branch
            .arms
            .iter()
            .flat_map(|arm| syntax::identifiers(arm.pat.to_token_stream()))
            .collect();
        // A guard may change an array whose element is matched, unless that is borrowed.
        let is_free: bool = syntax::root_name(&scrutinee).is_some_and(|it| !patterns.contains(it));
        if syntax::contains(&scrutinee, |it| matches!(it, Expr::Index(_)))
            && (is_free || source::declares(Declaration::Function, "index"))
        {
            let has_mut = |arm: &Arm| arm.pat.to_token_stream().to_string().contains("ref mut");
            let (name, unique) =
                (fresh("element", 0), branch.arms.iter().any(has_mut).then(|| quote!(mut)));
            indices.0.push((quote!(#name), desugar!(span => &#unique #scrutinee)));
            scrutinee = desugar!(span => *#name);
        }
        let (before, [Arm { pat: Pat::Guard(guarded), body, .. }, after @ ..]) =
            branch.arms.split_at(first)
        else {
            return None;
        };
        let [before, after] = [before, after].map(|arms| {
            arms.iter().map(|Arm { pat, body, .. }| quote!(#pat => #body,)).collect::<TokenStream>()
        });
        let mut rest: Expr =
            desugar!(span => match #scrutinee { #after _ => ::core::unreachable!() });
        let guard: &Expr = &guarded.guard;
        let has_let: bool = matches!(
            guard,
            Expr::Let(_) | Expr::Binary(syn::ExprBinary { op: syn::BinOp::And(_), .. })
        );
        let guard: TokenStream = if has_let { quote!(#guard) } else { quote!((#guard)) };
        // A guard that fails moves nothing, and this `if let` does.
        let (runtime, mut bindings) = (names::runtime(), Bindings::default());
        bindings.visit_pat_mut(&mut guarded.pat.clone());
        let bound = bindings.0.iter().map(|(name, _)| name);
        let checks: TokenStream = quote!(#(#runtime::has_no_destructor(&#bound) &&)*);
        for case in pattern::cases(&guarded.pat).iter().rev() {
            rest = desugar!(span => if let #case = #scrutinee && #checks #guard { #body } else { #rest });
        }
        let mut whole: Expr = if first == 0 {
            rest
        } else {
            desugar!(span => match #scrutinee { #before _ => #rest })
        };
        for (name, value) in indices.0.iter().rev() {
            whole = desugar!(span => match (#value) { #name => #whole });
        }
        Some(whole)
    }
}

impl VisitMut for Obstacles {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Expr::Match(branch) = expr
            && let Some(new) = self.respell_match(branch)
        {
            *expr = new;
        }
        if self.errors.iter().any(|(call, _)| call == expr)
            && let Some(new) = with_error_written_out(expr)
        {
            *expr = new;
        }
        if !self.predicates.is_empty() {
            self.consumed.extend(super::predicates::consumed_by(expr));
        }
        if let Expr::MethodCall(call) = expr
            && self.predicates.iter().any(|(it, _)| it == call)
            && let Some(new) =
                super::predicates::with_derivative(call, self.consumed.contains(call))
        {
            *expr = new;
        }
        match expr {
            Expr::Let(binding) => self.respell_let(&mut binding.pat, &mut binding.expr, true),
            Expr::ForLoop(counted) => {
                drop(counted.body.stmts.splice(..0, self.deferred(&mut counted.pat, 0)))
            }
            Expr::Closure(closure) => {
                let inputs = closure.inputs.iter_mut().enumerate();
                let lets: Vec<Stmt> =
                    inputs.filter_map(|(i, input)| self.deferred(input, i)).collect();
                if !lets.is_empty() {
                    let body: &Expr = &closure.body;
                    *closure.body = desugar!(body.span() => { #(#lets)* #body });
                }
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        if let Some(init) = &mut local.init {
            self.respell_let(&mut local.pat, &mut init.expr, init.diverge.is_some());
        }
        visit_mut::visit_local_mut(self, local);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// `ok_or`, `ok_or_else` or `map_err` with a literal for its error, as a `match` that gives `Err(literal)`. The
/// patterns confirm that the receiver is std's.
pub(super) fn with_error_written_out(call: &Expr) -> Option<Expr> {
    let Expr::MethodCall(syn::ExprMethodCall { receiver, method, args, turbofish: None, .. }) =
        call
    else {
        return None;
    };
    let (span, value) = (method.span(), fresh("value", 0));
    let (option, result) = (quote!(::core::option::Option), quote!(::core::result::Result));
    if let Some(respelled) = with_value_withheld(receiver, method, args) {
        return Some(respelled);
    }
    // A `move` closure would change its own copy.
    let may_change = |it: &Expr| {
        matches!(
            it,
            Expr::Block(_)
                | Expr::MethodCall(_)
                | Expr::Reference(syn::ExprReference { mutability: Some(_), .. })
        )
    };
    if matches!(args.first()?, Expr::Closure(it) if it.capture.is_some() && syntax::contains(&it.body, may_change))
    {
        return None;
    }
    let mut binding: Option<TokenStream> = None;
    let (present, absent, error): (TokenStream, TokenStream, &Expr) =
        match (&*syntax::name(method), args.first()?) {
            ("ok_or", error) => (quote!(#option::Some), quote!(#option::None), error),
            ("ok_or_else", Expr::Closure(it)) => {
                (quote!(#option::Some), quote!(#option::None), &it.body)
            }
            ("map_err", Expr::Closure(it)) => {
                let given: &Pat = it.inputs.first().filter(|it| !matches!(it, Pat::Type(_)))?;
                // What the pattern leaves of the old error is dropped when the closure ends.
                binding = Some(quote!(let #given = #value;));
                (quote!(#result::Ok), quote!(#result::Err(#value)), &it.body)
            }
            _ => return None,
        };
    let jumps: bool = syntax::contains(error, |it| matches!(it, Expr::Return(_) | Expr::Try(_)));
    // `ok_or` makes its error in any case, and a closure that is not called drops what it has taken.
    let unused: TokenStream = match &args[0] {
        Expr::Closure(closure) => {
            let own: Vec<syn::Ident> = syntax::identifiers(closure.inputs.to_token_stream());
            let is_capture = |it: &&Expr| {
                syntax::root_name(it).is_some_and(|name| {
                    !own.contains(name) && !syntax::is_capitalised(&syntax::name(name))
                })
            };
            let captures = moved_into(error).into_iter().filter(is_capture);
            quote!(#(let _ = { #captures };)*)
        }
        _ => quote!(let _ = #result::<(), _>::Err(#error);),
    };
    (is_literal(error) && !jumps).then(|| {
        desugar!(span => (match ({ #receiver }) { #present(#value) => { #unused #result::Ok(#value) } #absent => { #binding #result::Err(#error) } }))
    })
}

/// `value.context(..)`, with the real method called on a stand-in for what the receiver holds.
fn with_value_withheld(
    receiver: &Expr,
    method: &syn::Ident,
    arguments: &Punctuated<Expr, syn::Token![,]>,
) -> Option<Expr> {
    let name: String = syntax::name(method);
    let is_own = || {
        source::declares(Declaration::InherentFunction, &name)
            || source::declares(Declaration::TraitFunction, &name)
    };
    let has_crate = || {
        ["anyhow", "eyre", "snafu", "miette"].into_iter().any(vocabulary::foreign::is_dependency)
    };
    if !vocabulary::foreign::adds_context(&name) || arguments.len() != 1 || is_own() || !has_crate()
    {
        return None;
    }
    let (runtime, result): (TokenStream, TokenStream) =
        (names::runtime(), quote!(::core::result::Result));
    let [value, rest, error]: [syn::Ident; 3] =
        ["value", "rest", "error"].map(|role| fresh(role, 0));
    Some(desugar!(method.span() => (match (#receiver).into_outline() {
        (#value, #rest) => match #runtime::macros::returned!(context, ({ #rest }).#method(#arguments)) {
            #result::Ok(()) => #result::Ok(#value.unwrap()),
            #result::Err(#error) => #result::Err(#error),
        },
    })))
}

/// The variables and fields that `value` is made of.
fn moved_into(value: &Expr) -> Vec<&Expr> {
    let is_element = |it: &Expr| matches!(it, Expr::Index(_) | Expr::Unary(_));
    match syntax::ungrouped(value) {
        Expr::Block(it) if let [Stmt::Expr(only, None)] = &it.block.stmts[..] => moved_into(only),
        Expr::Call(syn::ExprCall { args: parts, .. })
        | Expr::Tuple(syn::ExprTuple { elems: parts, .. }) => {
            parts.iter().flat_map(moved_into).collect()
        }
        Expr::Struct(it) => it.fields.iter().flat_map(|field| moved_into(&field.expr)).collect(),
        place @ (Expr::Path(_) | Expr::Field(_)) if !syntax::contains(place, is_element) => {
            vec![place]
        }
        _ => Vec::new(),
    }
}

fn is_literal(value: &Expr) -> bool {
    match syntax::ungrouped(value) {
        Expr::Block(it) => {
            matches!(&it.block.stmts[..], [Stmt::Expr(only, None)] if is_literal(only))
        }
        Expr::Call(call) => {
            matches!(&*call.func, Expr::Path(it) if syntax::segment(&it.path, 0).is_some_and(|name| syntax::is_capitalised(&name)))
        }
        other => matches!(other, Expr::Struct(_)),
    }
}

fn fresh(role: &str, number: usize) -> syn::Ident {
    format_ident!("_{role}{number}", span = Span::mixed_site())
}

/// The variables of a pattern, each with its declaration. That takes the `mut` from the pattern.
#[derive(Default)]
struct Bindings(Vec<(syn::Ident, TokenStream)>);

impl VisitMut for Bindings {
    /// A name that some case lacks is a constant. Any other constant does no harm as a variable.
    fn visit_pat_or_mut(&mut self, choice: &mut syn::PatOr) {
        let of_case = |case: &mut Pat| {
            let mut bindings = Self::default();
            bindings.visit_pat_mut(case);
            bindings.0
        };
        let cases: Vec<Vec<(syn::Ident, TokenStream)>> =
            choice.cases.iter_mut().map(of_case).collect();
        let is_in_all = |(name, _): &&(syn::Ident, TokenStream)| {
            cases.iter().all(|case| case.iter().any(|it| it.0 == *name))
        };
        self.0.extend(cases.first().into_iter().flatten().filter(is_in_all).cloned());
    }

    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        let name: syn::Ident = binding.ident.clone();
        let mutability = binding.mutability.take_if(|_| binding.by_ref.is_none());
        if name != "None" && self.0.iter().all(|it| it.0 != name) {
            self.0.push((name.clone(), quote!(#mutability #name)));
        }
        visit_mut::visit_pat_ident_mut(self, binding);
    }
}

/// What a scrutinee has to evaluate only once, each with the pattern of the variable that stands for it.
#[derive(Default)]
struct Indices(Vec<(TokenStream, Expr)>);

impl Indices {
    /// Leaves a place whose root and indices are variables.
    fn hoist(&mut self, place: &mut Expr) {
        match place {
            Expr::Path(_) => {}
            Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: inner, .. }) => {
                self.hoist(inner)
            }
            Expr::Index(element) => {
                self.hoist(&mut element.expr);
                let ends: Vec<&mut Box<Expr>> = match &mut *element.index {
                    Expr::Range(range) => range.start.iter_mut().chain(&mut range.end).collect(),
                    _ => vec![&mut element.index],
                };
                for index in ends.into_iter().filter(|it| !matches!(***it, Expr::Lit(_))) {
                    let name: syn::Ident = fresh("position", self.0.len());
                    self.0
                        .push((quote!(#name), std::mem::replace(index, syn::parse_quote!(#name))));
                }
            }
            _ => {
                let name: syn::Ident = fresh("matched", 0);
                self.0
                    .push((quote!(mut #name), std::mem::replace(place, syn::parse_quote!(#name))));
            }
        }
    }
}
