//! Turns a chain of iterator adaptors into the loop that it stands for.
//!
//! The adaptors that are not handled here stay calls, in the loop's sources. Rustc checks that each
//! source really is an iterator, so a user's own `map` or `sum` on anything else is never fused.

mod chain;
mod consumer;
mod inlining;
mod renaming;

pub(super) use chain::ends_in_adaptor;
pub(super) use consumer::typed_fold;

use super::{Lowerer, desugar};
use crate::syntax::{self, disturbance::Mentions, formulas};
use crate::tree::{Expr, Kind, LoopOrigin};
use chain::{Chain, Step};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::visit::Visit;
use syn::{Expr as E, Ident, spanned::Spanned};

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

/// `steps`, and then `body`.
fn nest(steps: &[Step], body: TokenStream) -> TokenStream {
    steps.iter().rfold(body, |rest, step| match step {
        Step::Statements(statements) => quote!(#statements #rest),
        Step::Loop(head) => quote!(#head { #rest }),
    })
}

/// The loop of a fused consumer has `#[consumed_by(method)]`. `collect` adds the variable that gathers.
fn consumer_parts(input: ParseStream) -> syn::Result<(Ident, Option<Ident>)> {
    Ok((input.parse()?, input.parse()?))
}

impl Lowerer {
    /// `for pattern in iterable`
    pub(super) fn for_loop(&mut self, source: &E, counted: &syn::ExprForLoop) -> Expr {
        let breaks =
            syntax::identifiers(counted.body.to_token_stream()).iter().any(|name| name == "break");
        let nests = counted.label.is_none() && !breaks;
        if syntax::contains(&counted.expr, |it| matches!(it, E::Closure(_))) {
            let mut later = Mentions::default();
            later.visit_block(&counted.body);
            self.note_disturbed(&counted.expr, later);
        }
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
}
