//! Writes a chain of rayon's adaptors with those of `Iterator`.

use crate::lower::{Lowerer, desugar};
use crate::tree::SourceForm;
use crate::{names, syntax, vocabulary};
use quote::quote;
use syn::{Expr as E, ExprMethodCall, Ident, spanned::Spanned};

/// A source of the chain, which calls its piece `name`.
pub(super) struct Leaf {
    pub name: Ident,
    pub written: E,
    pub sequential: E,
    pub form: SourceForm,
}

pub(super) fn is_parallel(source: &E) -> bool {
    let E::MethodCall(call) = syntax::ungrouped(source) else { return false };
    let name = syntax::name(&call.method);
    vocabulary::foreign::starts_parallel_iteration(&name)
        || (vocabulary::foreign::is_parallel_adaptor(&name) && is_parallel(&call.receiver))
}

/// Whether each piece may evaluate this argument again.
pub(super) fn is_function(argument: &E) -> bool {
    match syntax::ungrouped(argument) {
        E::Reference(borrow) => matches!(*borrow.expr, E::Path(_)),
        other => matches!(other, E::Closure(_) | E::Path(_)),
    }
}

/// `receiver.method(..)` with the arguments of `call`. All pieces share what a closure captures.
pub(super) fn link(receiver: E, call: &ExprMethodCall, method: &Ident) -> E {
    let mut call =
        ExprMethodCall { receiver: Box::new(receiver), method: method.clone(), ..call.clone() };
    for argument in &mut call.args {
        if let E::Closure(closure) = syntax::ungrouped(argument) {
            *argument = E::Closure(syn::ExprClosure { capture: None, ..closure.clone() });
        }
    }
    E::MethodCall(call)
}

/// A consumer in terms of `sum` or `collect`. Most work sequentially on the collected items.
pub(super) fn other_consumer(call: &ExprMethodCall) -> Option<E> {
    let ExprMethodCall { receiver, method, turbofish, args, .. } = call;
    if method == "count" && args.is_empty() {
        return Some(desugar!(method.span() => #receiver.map(|_| 1_usize).sum::<usize>()));
    }
    let consumer = match (syntax::name(method).as_str(), &args.iter().collect::<Vec<_>>()[..]) {
        ("collect" | "product" | "min_by" | "max_by", _) => quote!(#method #turbofish(#args)),
        ("unzip", []) if turbofish.is_none() => quote!(#method()),
        ("reduce_with", [operator]) => quote!(reduce(#operator)),
        ("reduce", [identity, operator]) => {
            // It need not be neutral, as 0 is not for `max`.
            let (runtime, items) = (names::runtime(), names::local("items", 0));
            return Some(desugar!(method.span() => {
                let mut #items = #receiver.collect::<#runtime::Vec<_>>();
                #items.insert(0, (#identity)());
                #items.into_iter().reduce(#operator).unwrap()
            }));
        }
        _ => return None,
    };
    let runtime = names::runtime();
    Some(desugar!(method.span() => #receiver.collect::<#runtime::Vec<_>>().into_iter().#consumer))
}

impl Lowerer {
    /// The chain over one piece of the `leaves`, to which it adds its own.
    pub(super) fn sequential(&mut self, source: &E, leaves: &mut Vec<Leaf>) -> E {
        let E::MethodCall(call) = syntax::ungrouped(source) else {
            return self.collection(source, leaves);
        };
        let (name, span) = (syntax::name(&call.method), call.method.span());
        if let Some(method) = vocabulary::foreign::sequential_source(&name) {
            return match syntax::ungrouped(&call.receiver) {
                range @ E::Range(syn::ExprRange {
                    limits: syn::RangeLimits::HalfOpen(_), ..
                }) => self.leaf_of(source, range.clone(), SourceForm::Range, leaves),
                receiver => {
                    let form = match receiver {
                        E::Range(_) => SourceForm::Unknown,
                        _ => SourceForm::Method,
                    };
                    let mut sequential = call.clone();
                    sequential.method = Ident::new(&method, span);
                    self.leaf_of(source, E::MethodCall(sequential), form, leaves)
                }
            };
        }
        if !is_parallel(source) {
            return self.collection(source, leaves);
        }
        let method = match (name.as_str(), &call.args.iter().collect::<Vec<_>>()[..]) {
            ("with_min_len" | "with_max_len", [_]) => {
                return self.sequential(&call.receiver, leaves);
            }
            ("enumerate", []) => {
                let all = desugar!(span => 0..usize::MAX);
                let items = self.sequential(&call.receiver, leaves);
                let counter = self.leaf_of(&all, all.clone(), SourceForm::Range, leaves);
                return desugar!(span => #counter.zip(#items));
            }
            ("zip", [other]) => {
                let items = self.sequential(&call.receiver, leaves);
                let other = self.sequential(other, leaves);
                return desugar!(span => #items.zip(#other));
            }
            ("copied" | "cloned", []) => name.as_str(),
            ("map" | "filter" | "filter_map", [function]) if is_function(function) => name.as_str(),
            ("flat_map_iter", [function]) if is_function(function) => "flat_map",
            _ => return self.leaf_of(source, source.clone(), SourceForm::Unknown, leaves),
        };
        link(self.sequential(&call.receiver, leaves), call, &Ident::new(method, span))
    }

    /// What `zip` turns into a parallel iterator by itself.
    fn collection(&mut self, source: &E, leaves: &mut Vec<Leaf>) -> E {
        if let E::Range(syn::ExprRange { limits: syn::RangeLimits::HalfOpen(_), .. }) =
            syntax::ungrouped(source)
        {
            return self.leaf_of(source, source.clone(), SourceForm::Range, leaves);
        }
        let sequential = desugar!(source.span() => (#source).into_iter());
        self.leaf_of(source, sequential, SourceForm::Collection, leaves)
    }

    fn leaf_of(
        &mut self,
        written: &E,
        sequential: E,
        form: SourceForm,
        leaves: &mut Vec<Leaf>,
    ) -> E {
        let (name, span) = (self.fresh_name(written.span()), written.span());
        leaves.push(Leaf { name: name.clone(), written: written.clone(), sequential, form });
        match form {
            // In this form a loop knows that it counts.
            SourceForm::Range => desugar!(span => (#name.start..#name.end)),
            _ => desugar!(span => #name.into_iter()),
        }
    }
}
