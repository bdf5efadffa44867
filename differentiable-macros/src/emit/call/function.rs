//! Calls of free and associated functions, and of function values.

use super::{Arguments, with_mode};
use crate::emit::place::{Reach, Reached};
use crate::emit::{Emitter, Use, code, forward};
use crate::ir::{Call, Kind};
use crate::{names, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Ident, PathArguments};

impl Emitter<'_> {
    pub(super) fn free_function(
        &mut self,
        call: &Call,
        path: &syn::ExprPath,
        usage: Use,
        arguments: &mut Arguments,
    ) -> TokenStream {
        self.arguments(&call.operands, true, arguments);
        let Some(last) = path.path.segments.last() else { return TokenStream::new() };
        let (name, companion) =
            (syntax::name(&last.ident), crate::emit::companion(path, self.span));
        forward!(self, let companion = #companion;);
        // Behind a `&mut` its type stays the very same, so its bounds still type a closure.
        forward!(self, let function = &mut #path;);
        let mut turbofish = with_mode(&last.arguments);
        let qualifier = syntax::segment(&path.path, 1);
        if let Some((module, parameters)) =
            vocabulary::generic_function(qualifier.as_deref(), &name)
        {
            let home = format_ident!("{module}");
            let (home, rules) = match module {
                "ndarray" => (code!(self.span => rt::#home), code!(self.span => #home::functions)),
                "iter" => (code!(self.span => ::core::#home), code!(self.span => iter_functions)),
                _ => (code!(self.span => ::core::#home), code!(self.span => functions)),
            };
            // The rule has other generic parameters.
            if arguments.has_closure && qualifier.as_deref() == Some(module) {
                turbofish = PathArguments::None;
            }
            let (name, parameters) = (&last.ident, parameters.parse::<TokenStream>().ok());
            forward!(self,
                let probe = rt::probe_std(&*function, #home::#name);
                let companion = probe.choose(#home::#name::#parameters, rt::#rules::#name, companion);
            );
        } else {
            let arity = call.operands.len();
            forward!(self, let companion = rt::question((companion, [(); #arity])).counted(companion););
            if super::foreign::may_have_rule(&name) {
                self.choose_foreign(&last.ident);
            }
        }
        forward!(self, let (plain, _, _, shared) = rt::gates::<rt::No, rt::No, _>(companion.__marker()););
        let Arguments { plain, ruled: values, shadows, .. } = &*arguments;
        // A closure has a kind for each of its captures.
        let kinds = if arguments.has_closure {
            code!(self.span => ())
        } else {
            arguments.kind_list(self.span)
        };
        let rule = format_ident!("__rule", span = names::generated(self.span));
        let implementor =
            code!(self.span => struct AbsentRule; impl<V, S> NoRule<V, S> for AbsentRule {});
        let stand_in =
            self.stand_in(&rule, &last.arguments, true, (values.len(), values.len()), implementor);
        let ruled = code!(self.span =>
            #stand_in
            shared.enter();
            let callee = rt::probe(&companion);
            callee.confirm(&*function);
            callee.announce(tape, #kinds);
            shared.give(companion, AbsentRule).#rule #turbofish(tape, (#(#shadows,)*), #(#values),*)
        );
        self.either(&name, usage, arguments, code!(self.span => (*function)(#(#plain),*)), ruled)
    }

    pub(super) fn associated(
        &mut self,
        call: &Call,
        path: &syn::ExprPath,
        certain: bool,
        usage: Use,
        arguments: &mut Arguments,
    ) -> TokenStream {
        let Some(last) = path.path.segments.last() else { return TokenStream::new() };
        let (name, arity) = (syntax::name(&last.ident), call.operands.len());
        let sibling = |name: Ident, generics: PathArguments| {
            let mut path = path.clone();
            path.path.segments.pop();
            path.path.segments.push(syn::PathSegment { ident: name, arguments: generics });
            path
        };
        let rule = names::path_rule(&last.ident, arity);
        let ruled = sibling(rule.clone(), with_mode(&last.arguments));
        if certain {
            // A container's shadow is made of its contents' canonical one.
            if let ("new", [value]) = (name.as_str(), &call.operands[..]) {
                let operand = self.expr(value, Use::Value);
                let operand = self.hold_canonical(operand);
                let reached = self.reach(operand, Reach::Shared);
                self.add_argument(&reached, arguments);
            } else {
                self.arguments(&call.operands, false, arguments);
            }
            let Arguments { ruled: values, shadows, .. } = &*arguments;
            let outcome = code!(self.span => #ruled(tape, (#(#shadows,)*), #(#values),*));
            return self.unless_hidden(path, arity, outcome);
        }
        self.arguments(&call.operands, true, arguments);
        let marker = names::path_marker(&last.ident, arity);
        let foreign_marker = names::foreign_marker(&last.ident, arity);
        let find = sibling(marker.clone(), PathArguments::None);
        forward!(self,
            let (marker, owner, companion) = {
                trait NoMarker {
                    fn #marker() -> (rt::Missing, ::core::marker::PhantomData<Self>) { (rt::Missing, ::core::marker::PhantomData) }
                    fn #foreign_marker(&self) -> rt::Missing { rt::Missing }
                }
                impl<T: ?::core::marker::Sized> NoMarker for T {}
                let (marker, owner) = #find();
                let companion = marker.associated(owner);
                (marker.or(companion.#foreign_marker()), owner, companion)
            };
            let (plain, foreign, _, shared) = rt::gates::<rt::No, rt::No, _>(marker);
        );
        let Arguments { plain, ruled: values, shadows, .. } = &*arguments;
        let first = match (call.operands.first().map(|first| &first.kind), values.first()) {
            (Some(kind), Some(first))
                if matches!(kind, Kind::Place(_) | Kind::Borrow { .. }) || is_variable(first) =>
            {
                code!(self.span => rt::type_of(&#first))
            }
            _ => code!(self.span => rt::unknown::<()>()),
        };
        let plain = code!(self.span => {
            let first = #first;
            let value = #path(#(#plain),*);
            rt::probe_self(owner, &value, first).infer_self();
            value
        });
        let implementor =
            code!(self.span => impl<T: ?::core::marker::Sized, V, S> NoRule<V, S> for T {});
        let stand_in = self.stand_in(&rule, &last.arguments, false, (arity, arity), implementor);
        let foreign = self.foreign_associated(&rule, &last.arguments, arguments);
        // A closure's shadows are known only from its own arm on, and foreign ones take mere indices.
        let ruled = code!(self.span => if !foreign.is_open() {
            #stand_in
            shared.enter();
            shared.called_on(owner, #ruled(tape, shared.shadows((#(#shadows,)*)), #(#values),*))
        } else {
            #foreign
        });
        self.either(&name, usage, arguments, plain, ruled)
    }

    pub(super) fn builtin(
        &mut self,
        call: &Call,
        path: &syn::ExprPath,
        ty: Option<&syn::Type>,
        arguments: &mut Arguments,
    ) -> TokenStream {
        let element = ty.and_then(syntax::type_head).and_then(|(_, element)| element);
        let name = syntax::segment(&path.path, 0).unwrap_or_default();
        for (i, expr) in call.operands.iter().enumerate() {
            let ty: Option<syn::Type> = element
                .filter(|_| name == "vec_from_array")
                .map(|element| syn::parse_quote!([#element; _]));
            let operand = self.typed_expr(expr, Use::Value, ty.as_ref());
            let operand = if (i == 0 && name != "num_cast") || (i == 1 && name == "gather") {
                self.hold_canonical(operand)
            } else {
                self.hold(operand)
            };
            let reached = self.reach(operand, Reach::Shared);
            self.add_argument(&reached, arguments);
        }
        let mut companion = path.clone();
        let turbofish = companion
            .path
            .segments
            .last_mut()
            .map(|last| with_mode(&std::mem::take(&mut last.arguments)));
        let Arguments { ruled: values, shadows, .. } = &*arguments;
        let companion = match values.first().filter(|_| name == "repeat_vec") {
            Some(value) => code!(self.span => rt::probe(&#value).repeating(#companion)),
            None => code!(self.span => #companion),
        };
        code!(self.span => #companion.__rule #turbofish(tape, (#(#shadows,)*), #(#values),*))
    }

    pub(super) fn function_call(&mut self, call: &Call, arguments: &mut Arguments) -> TokenStream {
        let Some((function, rest)) = call.operands.split_first() else { return TokenStream::new() };
        let mut operand = self.before(function, Use::Value, rest);
        if function.place().is_none() {
            operand = self.hold(operand);
        }
        // Nothing may run between dialling and the call.
        let operands = self.operands(rest, Use::Value).into_iter().zip(rest);
        for (operand, expr) in operands.collect::<Vec<_>>() {
            let operand = if expr.place().is_some() && !operand.is_indexed() {
                operand
            } else {
                self.hold(operand)
            };
            let reached = self.reach(operand, Reach::Shared);
            self.add_argument(&reached, arguments);
        }
        let Reached { place, value: function, .. } = self.reach(operand, Reach::Undecided);
        let Arguments { ruled: values, shadows, .. } = &*arguments;
        let nils = vec![code!(self.span => rt::NIL); values.len()];
        code!(self.span => {
            let mut line = rt::open_line(tape, &rt::peel(tape, #place), (#(#nils,)*), (#(#shadows,)*));
            rt::Call::dial(&mut line);
            let value = (#function)(#(#values),*);
            let (shadow, pullback) = rt::Call::hang_up(&mut line);
            (value, shadow, pullback)
        })
    }
}

fn is_variable(value: &TokenStream) -> bool {
    syn::parse2::<Ident>(value.clone())
        .is_ok_and(|name| !syntax::is_capitalised(&syntax::name(&name)))
}
