//! Turns a chain of iterator adaptors into the loop that it stands for.
//!
//! The adaptors that are not handled here stay calls, in the loop's sources. Rustc checks that each
//! source really is an iterator, so a user's own `map` or `sum` on anything else is never fused.

use super::{Lowerer, desugar};
use crate::source::{self, Declaration};
use crate::syntax::formulas;
use crate::tree::{Expr, Kind, LoopOrigin, TypeKind, Var};
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr as E, ExprMethodCall, Ident, Pat, spanned::Spanned};

/// One of the iterators that a loop draws from in lockstep.
pub(super) struct Leaf {
    pub item: Ident,
    pub iterable: E,
    pub step: Option<i8>,
    pub method: Option<Ident>,
}

/// The current item, with the structure that `zip` and `enumerate` gave it.
#[derive(Clone)]
pub(super) enum Item {
    One(Ident),
    Pair(Box<Item>, Box<Item>),
}

impl ToTokens for Item {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Item::One(name) => quote!(#name),
            Item::Pair(left, right) => quote!((#left, #right)),
        });
    }
}

/// The parts of `pattern` with their items, without building the pairs that it takes apart.
fn parts<'a>(pattern: &'a Pat, item: &'a Item) -> Vec<(&'a Pat, &'a Item)> {
    match (pattern, item) {
        (Pat::Tuple(tuple), Item::Pair(left, right))
            if tuple.elems.len() == 2
                && !tuple.elems.iter().any(|part| matches!(part, Pat::Rest(_))) =>
        {
            [parts(&tuple.elems[0], left), parts(&tuple.elems[1], right)].concat()
        }
        _ => vec![(pattern, item)],
    }
}

enum Step {
    Statements(TokenStream),
    /// The head of an inner loop, in which all later steps run.
    Loop(TokenStream),
}

/// `steps`, and then `body`.
fn nest(steps: &[Step], body: TokenStream) -> TokenStream {
    steps.iter().rfold(body, |rest, step| match step {
        Step::Statements(statements) => quote!(#statements #rest),
        Step::Loop(head) => quote!(#head { #rest }),
    })
}

/// A loop under construction.
struct Chain {
    leaves: Vec<Leaf>,
    /// The statements that make `item` from the leaves' items.
    steps: Vec<Step>,
    item: Item,
    /// Whether the steps do more than copy, or may skip an item.
    computes: bool,
    skips: bool,
    /// Whether a draw from a leaf may run the user's code, so that one too many would show.
    runs_code: bool,
    /// Whether a step too few might show.
    has_effects: bool,
    /// Whether its first iterator is known to have std's methods.
    is_confirmed: bool,
}

impl Chain {
    fn then(&mut self, statements: TokenStream) {
        self.steps.push(Step::Statements(statements));
    }

    /// Whether its leaves give only integers and shared references, so that no item has a destructor.
    fn borrows(&self) -> bool {
        self.leaves.iter().all(|leaf| leaf.step.is_some() || lends_items(&leaf.iterable))
    }

    /// Puts `other` beside it, as `zip` does.
    fn join(&mut self, other: Chain) {
        self.runs_code = other.runs_code;
        self.computes |= other.computes;
        self.has_effects |= other.has_effects;
        self.leaves.extend(other.leaves);
        self.steps.extend(other.steps);
        self.item = Item::Pair(Box::new(self.item.clone()), Box::new(other.item));
    }
}

fn lends_items(iterable: &E) -> bool {
    matches!(syntax::ungrouped(iterable), E::MethodCall(it) if vocabulary::shares_items(&syntax::name(&it.method)))
}

/// The function and the arguments of `iter::zip(a, b)`.
fn zipped(source: &E) -> Option<(&syn::ExprPath, [&E; 2])> {
    let E::Call(syn::ExprCall { func, args, .. }) = syntax::ungrouped(source) else { return None };
    let E::Path(path) = &**func else { return None };
    let is_zip: bool =
        path.path.segments.last().is_some_and(|it| it.ident == "zip" && it.arguments.is_none())
            && syntax::segment(&path.path, 1).is_none_or(|module| module == "iter")
            && !source::declares(Declaration::Function, "zip");
    (is_zip && args.len() == 2).then(|| (path, [&args[0], &args[1]]))
}

pub(super) fn ends_in_adaptor(body: &E) -> bool {
    match syntax::ungrouped(body) {
        E::MethodCall(call) => vocabulary::is_adaptor(&syntax::name(&call.method)),
        E::Block(block) => {
            matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if ends_in_adaptor(tail))
        }
        _ => false,
    }
}

/// The loop of a fused consumer has `#[consumed_by(method)]`. `collect` adds the variable that gathers.
fn consumer_parts(input: ParseStream) -> syn::Result<(Ident, Option<Ident>)> {
    Ok((input.parse()?, input.parse()?))
}

fn counter_step(source: &E) -> Option<i8> {
    match syntax::ungrouped(source) {
        E::Range(_) => Some(1),
        E::MethodCall(call) if call.method == "rev" => {
            matches!(syntax::ungrouped(&call.receiver), E::Range(_)).then_some(-1)
        }
        _ => None,
    }
}

impl Lowerer {
    pub(super) fn is_chain(&self, source: &E) -> bool {
        match syntax::ungrouped(source) {
            E::Range(_) => true,
            E::Path(path) => {
                self.resolve_path(path).is_some_and(|var| self.chains.contains_key(&var))
            }
            E::MethodCall(call) => {
                let name = syntax::name(&call.method);
                vocabulary::starts_iteration(&name)
                    || (vocabulary::is_adaptor(&name) && self.is_chain(&call.receiver))
            }
            other => zipped(other).is_some_and(|(path, _)| self.resolve_path(path).is_none()),
        }
    }

    /// Whether `source` seems to be an iterator that a signature speaks of, or an adaptor on one.
    fn is_iterator(&self, source: &E) -> bool {
        let is_declared = |name: String| source::declares(Declaration::IteratorFunction, &name);
        match syntax::ungrouped(source) {
            E::Path(it) => {
                it.path.get_ident().is_some_and(|name| self.context.iterators.contains(name))
            }
            E::Call(call) => {
                matches!(&*call.func, E::Path(it) if syntax::segment(&it.path, 0).is_some_and(is_declared))
            }
            E::MethodCall(call) => {
                let name: String = syntax::name(&call.method);
                (vocabulary::is_adaptor(&name) && self.is_iterator(&call.receiver))
                    || is_declared(name)
            }
            _ => false,
        }
    }

    fn leaf(&mut self, iterable: &E) -> Chain {
        let item = self.fresh_name(iterable.span());
        let leaves = vec![Leaf {
            item: item.clone(),
            iterable: iterable.clone(),
            step: counter_step(iterable),
            method: None,
        }];
        let runs_code = self.may_run_code(iterable);
        Chain {
            leaves,
            steps: Vec::new(),
            item: Item::One(item),
            computes: false,
            skips: false,
            runs_code,
            has_effects: false,
            is_confirmed: false,
        }
    }

    pub(super) fn may_run_code(&self, iterable: &E) -> bool {
        match syntax::ungrouped(iterable) {
            E::Path(path) => {
                self.resolve_path(path).is_some_and(|var| self.chains.get(&var) == Some(&true))
            }
            E::MethodCall(call) if vocabulary::is_adaptor(&syntax::name(&call.method)) => {
                call.method == "map"
                    || call.args.iter().any(|it| matches!(it, E::Closure(_)))
                    || self.may_run_code(&call.receiver)
            }
            E::MethodCall(call) if call.method == "into_iter" => self.may_run_code(&call.receiver),
            E::MethodCall(call) => !vocabulary::starts_iteration(&syntax::name(&call.method)),
            other => match zipped(other) {
                Some((_, both)) => both.iter().any(|it| self.may_run_code(it)),
                None => matches!(other, E::Call(_)),
            },
        }
    }

    /// `nests` says that the body may go into an inner loop.
    fn chain(&mut self, source: &E, nests: bool) -> Chain {
        let adapted = match syntax::ungrouped(source) {
            E::MethodCall(call) if self.is_chain(&call.receiver) && call.turbofish.is_none() => {
                self.adapt(call, nests)
            }
            E::Call(_) if self.is_chain(source) => self.pairs(source),
            _ => None,
        };
        adapted.unwrap_or_else(|| self.leaf(source))
    }

    fn pairs(&mut self, source: &E) -> Option<Chain> {
        let (function, [first, second]) = zipped(source)?;
        let mut chain: Chain =
            Some(self.chain(first, false)).filter(|it| !it.computes && !it.runs_code)?;
        let (runtime, arguments) = (names::runtime(), quote!(::<[(); 0], [(); 0]>));
        chain.then(names::code!(function.span() => const { #runtime::are_one(#function #arguments, ::core::iter::zip #arguments) };));
        chain.join(self.partner(second));
        Some(Chain { is_confirmed: true, ..chain })
    }

    /// The second iterator of a `zip`.
    fn partner(&mut self, source: &E) -> Chain {
        Some(self.chain(source, false))
            .filter(|it| !it.skips && !it.has_effects)
            .unwrap_or_else(|| self.leaf(source))
    }

    fn adapt(&mut self, call: &ExprMethodCall, nests: bool) -> Option<Chain> {
        let (name, span) = (syntax::name(&call.method), call.method.span());
        let arguments: Vec<_> = call.args.iter().collect();
        // The rule of `cloned` is the faster, but has to know whether the items are floats.
        let clones: bool = name == "cloned" && self.context.is_generic;
        if !clones && !vocabulary::is_fusable(&name) {
            return None;
        }
        let mut chain = self.chain(&call.receiver, nests);
        if !std::mem::replace(&mut chain.is_confirmed, true) {
            chain.leaves[0].method = Some(call.method.clone());
        }
        let (item, next) = (chain.item.clone(), self.fresh_name(span));
        // Before a `zip`, a step may or may not run for an item that finds no partner.
        let is_optional: bool = !chain.skips && !chain.has_effects && chain.borrows();
        match (name.as_str(), &arguments[..]) {
            ("zip", [other]) if !chain.runs_code && (!chain.computes || is_optional) => {
                chain.join(self.partner(other))
            }
            // Without a closure before it, the rule of the adaptor is as fast.
            ("take", [count])
                if chain.computes && !chain.skips && chain.borrows() && self.is_fixed(count) =>
            {
                // The counter is drawn from first, so that no item is drawn in vain.
                chain.leaves.splice(..0, self.leaf(&desugar!(span => (0_usize..(#count)))).leaves);
            }
            ("rev", [])
                if let (true, [leaf]) =
                    (chain.computes && !chain.skips && chain.borrows(), &mut chain.leaves[..]) =>
            {
                let iterable: &E = &leaf.iterable;
                (leaf.iterable, leaf.step) =
                    (desugar!(span => (#iterable).rev()), leaf.step.map(|it| -it));
            }
            ("filter_map", [function]) => {
                let (found, own) = (self.apply(function, &[item])?, self.fresh_name(span));
                chain.then(quote!(let #own = #found; let ::core::option::Option::Some(#next) = #own else { continue };));
                (chain.item, chain.computes, chain.skips) = (Item::One(next), true, true);
            }
            ("take_while", [predicate])
                if chain.steps.iter().all(|it| matches!(it, Step::Statements(_))) =>
            {
                let reference = self.fresh_name(span);
                let goes_on = self.apply(predicate, &[Item::One(reference.clone())])?;
                chain.then(
                    quote!(let #next = #item; if !{ let #reference = &#next; #goes_on } { break; }),
                );
                (chain.item, chain.computes, chain.skips) = (Item::One(next), true, true);
            }
            ("enumerate", []) if !chain.skips => {
                let counter = self.leaf(&desugar!(span => (0_usize..)));
                chain.leaves.extend(counter.leaves);
                chain.item = Item::Pair(Box::new(counter.item), Box::new(item));
            }
            ("copied", []) => {
                chain.steps.push(Step::Statements(quote!(let #next = *#item;)));
                chain.item = Item::One(next);
            }
            ("cloned", []) => {
                let clone: TokenStream = names::code!(span => ::core::clone::Clone::clone(#item));
                chain.steps.push(Step::Statements(quote!(let #next = #clone;)));
                (chain.item, chain.computes) = (Item::One(next), true);
            }
            ("map", [function]) => {
                let mapped = self.apply(function, &[item])?;
                chain.has_effects |= !matches!(function, E::Closure(it) if formulas::only_computes(it, vocabulary::is_float_method));
                chain.steps.push(Step::Statements(quote!(let #next = #mapped;)));
                (chain.item, chain.computes) = (Item::One(next), true);
            }
            ("flatten", []) if nests => {
                chain.steps.push(Step::Loop(quote!(for #next in (#item))));
                (chain.item, chain.computes, chain.skips) = (Item::One(next), true, true);
            }
            ("flat_map", [function]) if nests => {
                let inner = match self.inner_chain(&chain, function) {
                    Some((pattern, inner)) => {
                        chain.steps.push(Step::Statements(self.bind(pattern, &item)));
                        inner.to_token_stream()
                    }
                    None => self.apply(function, &[item])?,
                };
                chain.steps.push(Step::Loop(quote!(for #next in (#inner))));
                (chain.item, chain.computes, chain.skips) = (Item::One(next), true, true);
            }
            ("filter", [predicate]) => {
                // The predicate takes a reference, so a pair has to be put together first.
                let reference = self.fresh_name(span);
                let keep = self.apply(predicate, &[Item::One(reference.clone())])?;
                chain.steps.push(Step::Statements(
                    quote!(let #next = #item; if !{ let #reference = &#next; #keep } { continue; }),
                ));
                (chain.item, chain.computes, chain.skips) = (Item::One(next), true, true);
            }
            _ => return None,
        }
        Some(chain)
    }

    /// Whether `count` may be evaluated earlier than it is written.
    fn is_fixed(&self, count: &E) -> bool {
        formulas::only_operates(count, &|call| call.method == "len")
            && self.mentions(count.to_token_stream()).iter().all(|&var| !self.is_mutable(var))
    }

    /// The parameter and the body of a `flat_map`'s closure, if the loop over that can be fused too. The
    /// parameter then lasts for the later steps, so it must hide no name, and have nothing to drop.
    fn inner_chain<'a>(&self, outer: &Chain, function: &'a E) -> Option<(&'a Pat, &'a E)> {
        let E::Closure(closure) = function else { return None };
        let (pattern, body): (&Pat, &E) = (closure.inputs.first()?, &closure.body);
        let is_new = |name: &Ident| {
            self.resolve(name).is_none()
                && !source::declares(Declaration::Function, &syntax::name(name))
                && !source::declares(Declaration::Import, &syntax::name(name))
        };
        let fits: bool = closure.inputs.len() == 1
            && !outer.computes
            && outer.borrows()
            && syntax::identifiers(pattern.to_token_stream()).iter().all(is_new)
            && !self.owns_state(closure)
            && !formulas::may_return(body);
        (fits && self.is_chain(body)).then_some((pattern, body))
    }

    /// A `move` closure has copies of its own, which differ from the originals once either changes,
    /// and it drops what is not `Copy`.
    pub(super) fn owns_state(&self, closure: &syn::ExprClosure) -> bool {
        let is_mere_copy = |var: &Var| {
            let variable = &self.variables[var.0];
            !variable.assignable
                && (variable.reference
                    || variable.kind == TypeKind::Number
                    || variable.known.float.is_some())
        };
        closure.capture.is_some()
            && !self.mentions(closure.body.to_token_stream()).iter().all(is_mere_copy)
    }

    /// Binds items as a function does its arguments: what a pattern leaves of one is dropped after the
    /// pattern's variables, at the end of the block.
    fn bind(&mut self, pattern: &Pat, item: &Item) -> TokenStream {
        let (mut rests, mut bindings) = (TokenStream::new(), TokenStream::new());
        for (pattern, item) in parts(pattern, item) {
            if matches!(pattern, Pat::Or(_)) {
                bindings.extend(quote!(let (#pattern) = #item;));
            } else if formulas::leaves_nothing(pattern) {
                bindings.extend(quote!(let #pattern = #item;));
            } else {
                let rest = self.fresh_name(pattern.span());
                rests = quote!(let #rest = #item; #rests);
                bindings.extend(quote!(let #pattern = #rest;));
            }
        }
        quote!(#rests #bindings)
    }

    /// The call of a closure, inlined, or of a named function.
    fn apply(&mut self, function: &E, arguments: &[Item]) -> Option<TokenStream> {
        let closure = match syntax::ungrouped(function) {
            E::Closure(closure) if closure.inputs.len() == arguments.len() => closure,
            // The adaptor would get a copy of its own, or drop it.
            E::Path(path)
                if self.resolve_path(path).is_some_and(|var| {
                    self.variables[var.0].assignable || self.owning.contains(&var)
                }) =>
            {
                return None;
            }
            E::Path(_) | E::Reference(_) => {
                let function =
                    if let E::Reference(borrow) = function { &borrow.expr } else { function };
                return matches!(function, E::Path(_)).then(|| quote!(#function(#(#arguments),*)));
            }
            _ => return None,
        };
        if self.owns_state(closure) {
            return None;
        }
        let label = syn::Lifetime::new(
            &format!("'{}", self.fresh_name(Span::mixed_site())),
            Span::mixed_site(),
        );
        let (mut body, mut returns) =
            ((*closure.body).clone(), Returns { label: &label, found: false, inlinable: true });
        returns.visit_expr_mut(&mut body);
        let label = returns.found.then(|| quote!(#label:));
        let bindings =
            closure.inputs.iter().zip(arguments).map(|(pattern, item)| self.bind(pattern, item));
        let body = syntax::tail(&body);
        let block = quote!(#label { #(#bindings)* #body });
        returns.inlinable.then(|| match &closure.output {
            syn::ReturnType::Type(_, ty) => {
                let result = self.fresh_name(ty.span());
                quote!({ let #result: #ty = #block; #result })
            }
            syn::ReturnType::Default => block,
        })
    }

    /// `for pattern in iterable`
    pub(super) fn for_loop(&mut self, source: &E, counted: &syn::ExprForLoop) -> Expr {
        let breaks =
            syntax::identifiers(counted.body.to_token_stream()).iter().any(|name| name == "break");
        let nests = counted.label.is_none() && !breaks;
        let mut chain: Chain = self.chain(&counted.expr, nests);
        // On the way out, nested loops drop the inner iterator first, and std the outer one.
        let is_nested: bool = chain.steps.iter().any(|it| matches!(it, Step::Loop(_)));
        if is_nested && !chain.borrows() && formulas::may_return(source) {
            chain = self.chain(&counted.expr, false);
        }
        let Chain { mut leaves, steps, item, skips, is_confirmed, .. } = chain;
        let consumer = counted.attrs.iter().find(|mark| mark.path().is_ident("consumed_by"));
        let (method, gathered) =
            consumer.and_then(|mark| mark.parse_args_with(consumer_parts).ok()).unzip();
        let folds = method.as_ref().is_some_and(|name| name == "fold");
        leaves[0].method = leaves[0].method.take().or(method.filter(|_| !is_confirmed));
        let body = &counted.body;
        // Inside a loop that `fuse_consumer` made, the closure's own pattern gets the item.
        let body = match self.consumers.remove(&counted.pat) {
            Some((function, mut arguments, target)) => {
                arguments.push(item);
                let applied = self.apply(&function, &arguments);
                quote!(#target #applied;)
            }
            None => [self.bind(&counted.pat, &item), quote!(#body)].into_iter().collect(),
        };
        let body = nest(&steps, body);
        let body = desugar!(source.span() => { #body });
        let (mut kind, facts) = self.looping(counted.label.as_ref(), &leaves, &body);
        if let (Kind::Loop { gathers, origin, .. }, Some(gathered)) = (&mut kind, gathered) {
            *origin = if folds { LoopOrigin::Fold } else { LoopOrigin::Consumer };
            *gathers = gathered.and_then(|name| self.resolve(&name)).filter(|_| !skips);
        }
        self.node(source, kind, facts)
    }

    /// A block with a `for` loop in place of `chain.consumer(..)`, whose type may be known to be `ty`.
    pub(super) fn fuse_consumer(
        &mut self,
        call: &ExprMethodCall,
        ty: Option<&syn::Type>,
    ) -> Option<E> {
        let (source, span, runtime) = (&call.receiver, call.method.span(), names::runtime());
        let is_total: bool = call.method == "sum" || call.method == "product";
        // The rules of these two have to know that the items are floats.
        let is_needed: bool = is_total && self.context.has_totals && self.is_iterator(source);
        if !(self.is_chain(source) || is_needed) || self.observer_start.is_some() {
            return None;
        }
        let turbofish =
            call.turbofish.clone().map(syn::PathArguments::AngleBracketed).unwrap_or_default();
        let ty = syntax::type_arguments(&turbofish).next().or(ty);
        // A type of the user's has a `Sum` or a `Product` of its own.
        let is_own = |name: &str| {
            let is_foreign: bool = name.len() > 2
                && syntax::is_capitalised(name)
                && !source::declares(Declaration::Type, name);
            name == "Self"
                || (!self.is_scalar(name)
                    && (source::declares(Declaration::Definition, name)
                        || (is_foreign && !vocabulary::foreign::may_be_total(name))))
        };
        if ty.and_then(syntax::type_head).is_some_and(|(name, _)| {
            name == "Option" || name == "Result" || (is_total && is_own(&name))
        }) {
            return None;
        }
        let (mut total, item, method) =
            (self.fresh_name(span), self.fresh_name(span), &call.method);
        if is_total {
            total = names::total(&total);
        }
        let arguments: Vec<_> = call.args.iter().collect();
        let (start, step) = match (syntax::name(&call.method).as_str(), &arguments[..]) {
            ("sum", []) => (quote!(#runtime::Total::empty_sum()), quote!(#total = #total + #item;)),
            ("product", []) => {
                (quote!(#runtime::Total::empty_product()), quote!(#total = #total * #item;))
            }
            ("collect", [])
                if ty.and_then(syntax::type_head).is_some_and(|(name, _)| name == "Vec") =>
            {
                let element =
                    ty.and_then(syntax::type_head).and_then(|(_, element)| element).into_iter();
                let items = self.fresh_name(span);
                return Some(desugar!(span => {
                    let mut #items = #runtime::Vec #(::<#element>)*::new();
                    let mut #total = #runtime::Gathering::new(&mut #items);
                    #[consumed_by(#method #total)]
                    for #item in (#source) {
                        #total = #runtime::plain_functions::gather(#total, #item);
                    }
                    #runtime::plain_functions::gathered(#total)
                }));
            }
            ("fold", [start, function]) if call.turbofish.is_none() => (
                quote!(#start),
                self.consume(function, vec![Item::One(total.clone())], &item, quote!(#total =))?,
            ),
            // Its items are computed first, and then compared.
            ("max_by" | "min_by", [E::Closure(compare)])
                if self.is_ranked_afterwards(source, compare) =>
            {
                return Some(
                    desugar!(span => #source.collect::<#runtime::Vec<_>>().into_iter().#method(#compare)),
                );
            }
            ("for_each", [function]) => {
                (quote!(()), self.consume(function, Vec::new(), &item, quote!())?)
            }
            _ => return None,
        };
        let annotation = ty.map(|ty| quote!(: #ty));
        Some(
            desugar!(span => { let mut #total #annotation = #start; #[consumed_by(#method)] for #item in (#source) { #step } #total }),
        )
    }

    /// Whether no effect shows that all items are computed before a comparison panics.
    fn is_ranked_afterwards(&self, source: &E, compare: &syn::ExprClosure) -> bool {
        let E::MethodCall(map) = source else { return false };
        let compares = |name: &str| ["total_cmp", "partial_cmp", "unwrap"].contains(&name);
        let is_formula = |it: &syn::ExprClosure| {
            formulas::is_arithmetic(&it.body)
                && formulas::only_computes(it, vocabulary::is_float_method)
        };
        matches!(map.args.first(), Some(E::Closure(it)) if map.method == "map" && is_formula(it))
            && !self.may_run_code(&map.receiver)
            && formulas::only_computes(compare, compares)
    }

    /// The step `target function(arguments.., item)` of a consumer's loop.
    fn consume(
        &mut self,
        function: &E,
        arguments: Vec<Item>,
        item: &Ident,
        target: TokenStream,
    ) -> Option<TokenStream> {
        let applied =
            self.apply(function, &[&arguments[..], &[Item::One(item.clone())]].concat())?;
        let step = quote!(#target #applied;);
        self.consumers.insert(syn::parse_quote!(#item), (function.clone(), arguments, target));
        Some(step)
    }
}

/// `fold(0.0, ..)` with the literal's suffix. Its closure learns the type from the one that is
/// expected of the result, and a derivative's call has no such expectation.
pub(super) fn typed_fold(call: &ExprMethodCall, ty: Option<&syn::Type>) -> Option<E> {
    let (float, _) = syntax::type_head(ty?).filter(|(name, _)| vocabulary::is_float_type(name))?;
    let mut call = (call.method == "fold" || call.method == "rfold").then(|| call.clone())?;
    match call.args.first_mut()? {
        E::Lit(syn::ExprLit { lit: syn::Lit::Float(start), .. }) if start.suffix().is_empty() => {
            let digits = start.base10_digits().trim_end_matches('.');
            *start = syn::LitFloat::new(&format!("{digits}{float}"), start.span());
        }
        _ => return None,
    }
    Some(E::MethodCall(call))
}

/// Turns a closure's `return` into a `break` out of its inlined body.
struct Returns<'a> {
    label: &'a syn::Lifetime,
    found: bool,
    /// False if it may also return in a way that cannot be rewritten.
    inlinable: bool,
}

impl VisitMut for Returns<'_> {
    fn visit_expr_mut(&mut self, expr: &mut E) {
        if matches!(expr, E::Closure(_) | E::Async(_)) {
            return;
        }
        visit_mut::visit_expr_mut(self, expr);
        match expr {
            E::Return(syn::ExprReturn { expr: value, .. }) => {
                let (label, value) = (self.label, value.take());
                self.found = true;
                *expr = syn::parse_quote!(break #label #value);
            }
            E::Try(_) => self.inlinable = false,
            _ => {}
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        self.inlinable &= !formulas::macro_may_return(call);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
