//! The sources and the steps of a loop, from a chain of adaptors.

use super::{Item, Leaf};
use crate::lower::{Lowerer, desugar};
use crate::source::{self, Declaration};
use crate::syntax::{self, formulas};
use crate::{names, vocabulary};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr as E, ExprMethodCall, Pat, spanned::Spanned};

pub(super) enum Step {
    Statements(TokenStream),
    /// The head of an inner loop, in which all later steps run.
    Loop(TokenStream),
}

/// A loop under construction.
pub(super) struct Chain {
    pub leaves: Vec<Leaf>,
    /// The statements that make `item` from the leaves' items.
    pub steps: Vec<Step>,
    pub item: Item,
    /// Whether the steps do more than copy, or may skip an item.
    computes: bool,
    pub skips: bool,
    /// Whether a draw from a leaf may run the user's code, so that one too many would show.
    runs_code: bool,
    /// Whether a step too few might show.
    has_effects: bool,
    /// Whether its first iterator is known to have std's methods.
    pub is_confirmed: bool,
}

impl Chain {
    fn then(&mut self, statements: TokenStream) {
        self.steps.push(Step::Statements(statements));
    }

    /// Whether its leaves give only integers and shared references, so that no item has a destructor.
    pub(super) fn borrows(&self) -> bool {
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

pub(in crate::lower) fn ends_in_adaptor(body: &E) -> bool {
    match syntax::ungrouped(body) {
        E::MethodCall(call) => vocabulary::is_adaptor(&syntax::name(&call.method)),
        E::Block(block) => {
            matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if ends_in_adaptor(tail))
        }
        _ => false,
    }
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
    pub(in crate::lower) fn is_chain(&self, source: &E) -> bool {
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
    pub(super) fn is_iterator(&self, source: &E) -> bool {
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

    pub(in crate::lower) fn may_run_code(&self, iterable: &E) -> bool {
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
    pub(super) fn chain(&mut self, source: &E, nests: bool) -> Chain {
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
                        chain.steps.push(Step::Statements(self.bind(&pattern, &item)));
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
            && !self.names_redeclared(&count.to_token_stream())
            && self.mentions(count.to_token_stream()).iter().all(|&var| !self.is_mutable(var))
    }

    /// The parameter and the body of a `flat_map`'s closure, if the loop over that can be fused too. The
    /// parameter then lasts for the later steps, so it gets new names, and must have nothing to drop.
    fn inner_chain(&mut self, outer: &Chain, function: &E) -> Option<(Pat, E)> {
        let E::Closure(closure) = function else { return None };
        let fits: bool = closure.inputs.len() == 1
            && !outer.computes
            && outer.borrows()
            && self.can_inline(closure)
            && !formulas::may_return(&closure.body)
            && self.is_chain(&closure.body);
        let renamed: syn::ExprClosure = fits.then(|| self.with_new_parameters(closure))??;
        Some((renamed.inputs.into_iter().next()?, *renamed.body))
    }
}
