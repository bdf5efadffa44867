//! Inlines a closure in a variable that is only called, or given to `map`.

use super::{Bound, Mutables, chains, is_variable, names_in, only_name};
use crate::names::{self, desugar};
use crate::syntax::{self, disturbance::Mentions, formulas};
use crate::vocabulary;
use proc_macro2::Span;
use quote::quote;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, ExprClosure, Ident, Pat, ReturnType, Stmt, spanned::Spanned};

/// How many names the further copies of a body may have in all.
const MOST_NAMES: usize = 64;

pub fn inline(mutables: &Mutables, body: &mut Expr) {
    Blocks(mutables).visit_expr_mut(body);
}

struct Blocks<'a>(&'a Mutables);

impl VisitMut for Blocks<'_> {
    /// Last first, so that a closure is weighed with all the copies that its callers have made.
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        for at in (0..block.stmts.len()).rev() {
            let (earlier, rest) = block.stmts.split_at_mut(at);
            if let [Stmt::Local(syn::Local { attrs, pat, init: Some(init), .. }), later @ ..] = rest
                && let (Some(binding), Expr::Closure(closure)) = (only_name(pat), &*init.expr)
                && attrs.is_empty()
                && is_inlinable(&binding.ident, closure, later)
                && !is_disturbed(&binding.ident, closure, later, self.0)
                && !may_settle_a_type(closure, earlier, later)
            {
                let mut calls = Substitution { name: &binding.ident, closure };
                later.iter_mut().for_each(|statement| calls.visit_stmt_mut(statement));
                block.stmts.remove(at);
            }
        }
    }
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn is_inlinable(name: &Ident, closure: &ExprClosure, later: &[Stmt]) -> bool {
    let ExprClosure { attrs, lifetimes, constness, asyncness, capture, inputs, body, .. } = closure;
    let is_plain: bool =
        attrs.is_empty() && lifetimes.is_none() && constness.is_none() && asyncness.is_none();
    let (mut own, mut inside) = (Bound::default(), Uses::of(name, inputs.len()));
    inputs.iter().for_each(|input| own.visit_pat(input));
    inside.visit_expr(body);
    let is_flat: bool = !inside.may_declare
        && !formulas::may_return(body)
        && !syntax::contains(body, |it| matches!(it, Expr::Closure(_)));
    // What a pattern leaves of an argument is dropped between the others.
    let drops_alike: bool = inputs.len() == 1 || inputs.iter().all(formulas::leaves_nothing);
    if !is_plain || capture.is_some() || !is_flat || !drops_alike || has_namesakes(closure, &own) {
        return false;
    }

    let (mut rebound, mut uses) = (Bound::default(), Uses::of(name, inputs.len()));
    for statement in later {
        rebound.visit_stmt(statement);
        uses.visit_stmt(statement);
    }
    let words: Vec<String> = names_in(body);
    let is_hidden = |word: &String| (words.contains(word) && !own.0.contains(word)) || name == word;
    let mentions: usize = later.iter().flat_map(names_in).filter(|it| name == it).count();
    // One that is called only once may own what it uses, and would drop that sooner.
    let is_called_again: bool = (uses.repeats || (uses.count > 1 && uses.is_certain))
        && !(uses.jumps && may_consume(body, &own));
    uses.count == mentions
        && is_called_again
        && !uses.may_declare
        && !rebound.0.iter().any(is_hidden)
        && (uses.count - 1) * words.len() <= MOST_NAMES
        && (uses.count == 1 || has_own_types(closure))
}

/// Whether a capture may change before the last use of the closure.
fn is_disturbed(name: &Ident, closure: &ExprClosure, later: &[Stmt], mutables: &Mutables) -> bool {
    let last: Option<usize> = later.iter().rposition(|it| names_in(it).iter().any(|it| name == it));
    let mut mentions = Mentions::default();
    later.iter().take(last.map_or(0, |at| at + 1)).for_each(|it| mentions.visit_stmt(it));
    mentions.disturb(closure, &|name| mutables.has(name))
}

/// Whether a macro has given `closure` two variables of one name.
fn has_namesakes(closure: &ExprClosure, own: &Bound) -> bool {
    let names: Vec<Ident> = syntax::identifiers(quote!(#closure));
    own.0.iter().any(|own| {
        let uses = names.iter().filter(|it| syntax::name(it) == *own);
        let contexts: Vec<String> = uses.map(|it| syntax::hygiene(it.span())).collect();
        contexts.windows(2).any(|pair| pair[0] != pair[1])
    })
}

/// Whether `body` may take a capture for good.
fn may_consume(body: &Expr, own: &Bound) -> bool {
    let mut mentions = Mentions::default();
    mentions.visit_expr(body);
    mentions.moved().any(|name| !own.0.contains(&syntax::name(name)))
}

/// Whether the closure is what gives a type to a variable that is bound to a literal, and whose method is called.
fn may_settle_a_type(closure: &ExprClosure, earlier: &[Stmt], later: &[Stmt]) -> bool {
    let is_receiver = |name: &Ident| {
        let is_call =
            |it: &Expr| matches!(it, Expr::MethodCall(it) if is_variable(&it.receiver, name));
        syntax::contains(&desugar!(name.span() => { #(#later)* }), is_call)
    };
    earlier.iter().any(|statement| {
        matches!(statement, Stmt::Local(syn::Local { pat, init: Some(init), .. })
            if matches!(*init.expr, Expr::Lit(_))
                && only_name(pat).is_some_and(|it| names_in(closure).contains(&syntax::name(&it.ident)) && is_receiver(&it.ident)))
    })
}

/// Whether no call has a say in its types, which would then be lost on the other calls.
fn has_own_types(closure: &ExprClosure) -> bool {
    let is_typed =
        |it: &Pat| matches!(it, Pat::Type(it) if !syntax::types::mentions_any(&it.ty, &["_"]));
    closure.inputs.iter().all(is_typed)
        && match &closure.output {
            ReturnType::Type(_, ty) => !syntax::types::mentions_any(ty, &["_"]),
            ReturnType::Default => is_determined(&closure.body, &[]),
        }
}

/// Whether the type of `value` follows from those of variables, other than the `open` ones.
fn is_determined(value: &Expr, open: &[String]) -> bool {
    use syn::BinOp::{Shl, Shr};
    let in_block = |block: &Block| {
        let mut open = Bound(open.to_vec());
        for statement in &block.stmts {
            match statement {
                Stmt::Local(local)
                    if !local.init.as_ref().is_some_and(|it| is_determined(&it.expr, &open.0)) =>
                {
                    open.visit_pat(&local.pat);
                }
                _ => {}
            }
        }
        match block.stmts.last() {
            Some(Stmt::Expr(tail, None)) => is_determined(tail, &open.0),
            _ => true,
        }
    };
    match syntax::ungrouped(value) {
        Expr::Path(path) => path
            .path
            .get_ident()
            .map(syntax::name)
            .is_some_and(|it| !syntax::is_capitalised(&it) && !open.contains(&it)),
        Expr::Binary(it) => {
            is_determined(&it.left, open)
                || (!matches!(it.op, Shl(_) | Shr(_)) && is_determined(&it.right, open))
        }
        Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Index(syn::ExprIndex { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. }) => is_determined(expr, open),
        Expr::MethodCall(it) => vocabulary::is_float_method(&syntax::name(&it.method)),
        Expr::Block(it) => it.label.is_none() && in_block(&it.block),
        Expr::If(it) => {
            !syntax::contains(&it.cond, |it| matches!(it, Expr::Let(_)))
                && in_block(&it.then_branch)
        }
        _ => false,
    }
}

/// The uses of a closure that can be replaced.
struct Uses<'a> {
    name: &'a Ident,
    arity: usize,
    count: usize,
    /// Whether one is in a loop or a closure, and whether one is under no condition.
    repeats: bool,
    is_certain: bool,
    /// Whether there is a `return`, a `break` or a closure, which may make a use the last.
    jumps: bool,
    /// Whether there is an item, or a macro that may declare something or jump.
    may_declare: bool,
    /// How many loops, and how many conditions, are around the current expression.
    depths: [usize; 2],
}

impl<'a> Uses<'a> {
    fn of(name: &'a Ident, arity: usize) -> Self {
        Self {
            name,
            arity,
            count: 0,
            repeats: false,
            is_certain: false,
            jumps: false,
            may_declare: false,
            depths: [0; 2],
        }
    }
}

impl Visit<'_> for Uses<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let outer: [usize; 2] = self.depths;
        match expr {
            // It would take the captures for itself.
            Expr::Closure(ExprClosure { capture: Some(_), .. }) | Expr::Async(_) => return,
            Expr::Closure(_) => (self.depths[0], self.jumps) = (self.depths[0] + 1, true),
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => self.depths[0] += 1,
            Expr::Return(_) | Expr::Break(_) => self.jumps = true,
            Expr::If(_) | Expr::Match(_) => self.depths[1] += 1,
            Expr::Call(call)
                if is_variable(&call.func, self.name) && call.args.len() == self.arity =>
            {
                self.count += usize::from(!call.args.iter().any(syntax::makes_temporaries));
                self.repeats |= outer[0] > 0;
                self.is_certain |= outer[1] == 0;
            }
            Expr::MethodCall(call) if is_mapping(call, self.name) => {
                self.count += 1;
                self.repeats |= chains::is_chain(&call.receiver);
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
        self.depths = outer;
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let name: String = syntax::segment(&call.path, 0).unwrap_or_default();
        self.may_declare |= name != "vec"
            && !vocabulary::is_assertion(&name)
            && !vocabulary::is_observer(&name, call);
    }

    fn visit_item(&mut self, _: &syn::Item) {
        self.may_declare = true;
    }
}

fn is_mapping(call: &syn::ExprMethodCall, name: &Ident) -> bool {
    call.method == "map" && call.args.len() == 1 && is_variable(&call.args[0], name)
}

struct Substitution<'a> {
    name: &'a Ident,
    closure: &'a ExprClosure,
}

impl VisitMut for Substitution<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            Expr::MethodCall(call) if is_mapping(call, self.name) => {
                call.args[0] = Expr::Closure(self.closure.clone());
            }
            Expr::Call(call) if is_variable(&call.func, self.name) => {
                *expr = applied(self.closure, call)
            }
            _ => {}
        }
    }
}

/// The arguments are evaluated before any parameter hides a name. The body's temporaries end with it.
fn applied(ExprClosure { inputs, output, body, .. }: &ExprClosure, call: &syn::ExprCall) -> Expr {
    let span: Span = call.func.span();
    let given: Vec<Ident> = (0..inputs.len()).map(|i| names::local("given", i)).collect();
    let (patterns, types): (Vec<&Pat>, Vec<_>) = (inputs.iter())
        .map(|input| match input {
            Pat::Type(syn::PatType { pat, ty, .. }) => (&**pat, Some(quote!(: #ty))),
            other => (other, None),
        })
        .unzip();
    let (arguments, result) = (call.args.iter(), names::local("given", inputs.len()));
    let ty = if let ReturnType::Type(_, ty) = output { Some(quote!(: #ty)) } else { None };
    desugar!(span => ({
        #(let #given #types = #arguments;)*
        #(let #patterns = #given;)*
        let #result #ty = #body;
        #result
    }))
}
