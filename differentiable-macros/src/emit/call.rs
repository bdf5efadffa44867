//! Calls. `(y, sy, pullback) = rule(tape, shadows, arguments)`, and on the way back the pullback
//! takes `dy` to the arguments' adjoints.
//!
//! The macro cannot know whether a callee has a rule, so a call holds both the plain call and the
//! rule's, behind gates that types decide.

use super::place::{Reach, Reached};
use super::{Emitter, Operand, Use, code, forward, paste, reverse};
use crate::ir::{Access, Call, Callee, Expr, Kind, Lending, Path};
use crate::{names, syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{GenericArgument, Ident, PathArguments};

/// The operands of a call, evaluated.
#[derive(Default)]
struct Arguments {
    /// Their values, for the plain call and for the rule.
    plain: Vec<TokenStream>,
    ruled: Vec<TokenStream>,
    /// The types of the shadows that a plain call could get at.
    kinds: Vec<TokenStream>,
    shadows: Vec<Ident>,
    adjoints: Vec<Ident>,
    back: TokenStream,
    has_closure: bool,
    /// The call is made for its effects, so that a plain callee cannot be taken to only read.
    discarded: bool,
}

impl Emitter<'_> {
    pub(super) fn call(
        &mut self,
        expr: &Expr,
        call: &Call,
        usage: Use,
        ty: Option<&syn::Type>,
    ) -> Operand {
        let activity = &self.program.activity;
        let has_effect = activity.any_active(&call.changes)
            || (usage == Use::Discarded && activity.any_active(&expr.facts.flows));
        if usage != Use::Value && !has_effect {
            return self.plain_call(call);
        }
        let mut arguments =
            Arguments { discarded: usage == Use::Discarded, ..Arguments::default() };
        let outcome = match &call.callee {
            Callee::Method { name, turbofish, receiver } => {
                let turbofish =
                    turbofish.clone().map(PathArguments::AngleBracketed).unwrap_or_default();
                self.method(call, name, &turbofish, *receiver, usage, &mut arguments)
            }
            Callee::Free(path) => self.free_function(call, path, usage, &mut arguments),
            Callee::Associated { path, certain } => {
                self.associated(call, path, *certain, usage, &mut arguments)
            }
            Callee::Builtin(path) => self.builtin(call, path, ty, &mut arguments),
            Callee::Value => self.function_call(call, &mut arguments),
        };
        let ((result, value, shadow), Arguments { adjoints, back, .. }) =
            (self.temporary(), arguments);
        forward!(self, let (mut #value, mut #shadow, pullback) = #outcome;);
        let (pullback, adjoint) =
            (self.record(code!(self.span => pullback)), self.root_adjoint(&result));
        reverse!(self, let (#(#adjoints,)*) = rt::Pullback::run(#pullback, #adjoint); #back);
        result
    }

    /// A call that is of no concern itself, but has an operand that is.
    fn plain_call(&mut self, call: &Call) -> Operand {
        let span = self.span;
        self.rebuilt(&call.operands, |values| match (&call.callee, values) {
            (Callee::Method { name, turbofish, .. }, [receiver, rest @ ..]) => {
                code!(span => #receiver.#name #turbofish(#(#rest),*))
            }
            (Callee::Value, [function, rest @ ..]) => code!(span => (#function)(#(#rest),*)),
            (Callee::Free(path) | Callee::Associated { path, .. }, _) => {
                code!(span => #path(#(#values),*))
            }
            (Callee::Builtin(path), _) => {
                let name = path.path.segments.last();
                code!(span => rt::plain_functions::#name(#(#values),*))
            }
            _ => TokenStream::new(),
        })
    }

    fn add_argument(&mut self, reached: &Reached, arguments: &mut Arguments) {
        let (adjoint, place) = (self.name("argument_adjoint"), &reached.place);
        let (shadow, back) = self.pass(reached, &adjoint);
        arguments.kinds.push(code!(self.span => rt::kind(&#place)));
        arguments.plain.push(reached.value.clone());
        arguments.ruled.push(reached.value.clone());
        arguments.shadows.push(shadow);
        arguments.adjoints.push(adjoint);
        arguments.back.extend(back);
    }

    /// Evaluates all but closure literals, which are left for [`Self::add_arguments`].
    fn evaluate(&mut self, receiver: Option<&Expr>, exprs: &[Expr]) -> Vec<Operand> {
        self.operands_with(
            receiver.and_then(Expr::path).as_ref(),
            exprs,
            Use::Value,
            |this, expr| match expr.kind {
                Kind::Closure(_) => Operand::constant(TokenStream::new(), expr.span),
                _ => this.expr(expr, Use::Value),
            },
        )
    }

    /// A `&mut` that is active reaches a plain callee as a `&`, which is all that most of them want.
    fn offer_read_only(&self, expr: &Expr, arguments: &mut Arguments) {
        let variable = expr
            .path()
            .filter(|path| *path == Path::whole(path.root))
            .map(|path| &self.program.variables[path.root.0]);
        if variable.is_some_and(|variable| variable.reference && variable.lending != Lending::No)
            && !arguments.discarded
            && let (Some(value), Some(kind)) =
                (arguments.plain.last_mut(), arguments.kinds.last_mut())
        {
            *value = code!(expr.span => read_only.lend(&mut *#value));
            *kind = code!(expr.span => rt::shared_kind(#kind));
        }
    }

    fn add_arguments(
        &mut self,
        exprs: &[Expr],
        operands: Vec<Operand>,
        beside_plain: bool,
        arguments: &mut Arguments,
    ) {
        for (expr, operand) in exprs.iter().zip(operands) {
            let Kind::Closure(closure) = &expr.kind else {
                let reached = self.reach(operand, Reach::Shared);
                self.add_argument(&reached, arguments);
                self.offer_read_only(expr, arguments);
                continue;
            };
            let inline =
                self.at(expr.span, |this| this.inline_closure(expr, closure, beside_plain));
            let reached = self.reach(inline.operand, Reach::Shared);
            self.add_argument(&Reached { value: inline.derivative, ..reached }, arguments);
            arguments.plain.pop();
            arguments.plain.push(inline.plain);
            arguments.kinds.pop();
            arguments.kinds.extend(inline.captures);
            arguments.has_closure = true;
        }
    }

    fn arguments(&mut self, exprs: &[Expr], beside_plain: bool, arguments: &mut Arguments) {
        let operands = self.evaluate(None, exprs);
        self.add_arguments(exprs, operands, beside_plain, arguments);
    }

    /// Both arms of a call. It needs the gate `plain`, and `callee` must give the plain `value`.
    fn either(
        &self,
        name: &str,
        usage: Use,
        arguments: &Arguments,
        plain: TokenStream,
        ruled: TokenStream,
    ) -> TokenStream {
        let kinds = arguments
            .kinds
            .iter()
            .rev()
            .fold(code!(self.span => ()), |rest, kind| code!(self.span => (#kind, #rest)));
        let shadow = self.plain_result(name, usage);
        code!(self.span => if plain.is_open() {
            plain.enter();
            let (judge, as_written, read_only) = plain.operands(#kinds).judge();
            let value = #plain;
            let shadow = #shadow;
            plain.outcome(value, shadow)
        } else {
            #ruled
        })
    }

    /// A trait that gives `implementor` a stand-in for a rule that may not exist.
    fn stand_in(
        &self,
        rule: &Ident,
        turbofish: &PathArguments,
        takes_self: bool,
        counts: (usize, usize),
        implementor: TokenStream,
    ) -> TokenStream {
        let given = if let PathArguments::AngleBracketed(list) = turbofish {
            list.args.iter().collect()
        } else {
            Vec::new()
        };
        let generics = given.iter().enumerate().map(|(i, argument)| {
            let name = format_ident!("G{i}");
            let is_constant_name = |ty: &syn::Type| {
                syntax::type_head(ty).is_some_and(|(name, _)| self.program.is_constant(&name))
            };
            match argument {
                GenericArgument::Const(syn::Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Bool(_),
                    ..
                })) => code!(self.span => const #name: bool),
                GenericArgument::Const(_) => code!(self.span => const #name: usize),
                GenericArgument::Type(ty) if is_constant_name(ty) => {
                    code!(self.span => const #name: usize)
                }
                _ => code!(self.span => #name: ?Sized),
            }
        });
        let (skips, values) = (
            vec![code!(self.span => rt::Skip); counts.0],
            vec![code!(self.span => _: impl Sized); counts.1],
        );
        let receiver = takes_self.then(|| code!(self.span => &self,));
        let mut result = code!(self.span => (V, S, rt::Nothing<S, (#(#skips,)*)>));
        if !takes_self {
            result = code!(self.span => (#result, ::core::marker::PhantomData<Self>));
        }
        code!(self.span =>
            trait NoRule<V, S> {
                fn #rule<#(#generics,)* M>(#receiver _: &M, _: (#(#skips,)*), #(#values),*) -> #result {
                    rt::conjure()
                }
            }
            #implementor
        )
    }

    fn method(
        &mut self,
        call: &Call,
        name: &Ident,
        turbofish: &PathArguments,
        access: Access,
        usage: Use,
        arguments: &mut Arguments,
    ) -> TokenStream {
        let Some((receiver, rest)) = call.operands.split_first() else { return TokenStream::new() };
        let mut operand = self.expr(receiver, Use::Value);
        let changed_later = receiver.path().is_some_and(|path| {
            rest.iter().any(|later| later.facts.effects.changes_variable(path.root))
        });
        let is_float_method =
            vocabulary::float_arity(&syntax::name(name)).is_some() || name == "powi";
        if receiver.place().is_none() || (changed_later && is_float_method && !access.lends) {
            operand = self.hold(operand);
        }
        let (witness, guard, before) = (self.name("witness"), self.name("guard"), operand.value());
        // The borrow shows that the arguments do not change a receiver that is copied before them.
        let watch = changed_later && !operand.temporary && !operand.is_indexed();
        if watch {
            forward!(self, let #witness = &#before;);
        }
        let operands = self.evaluate(Some(receiver), rest);
        if watch {
            forward!(self, rt::probe(#witness););
        }
        let reached =
            self.reach(operand, if access.lends { Reach::Undecided } else { Reach::Shared });
        self.add_argument(&reached, arguments);
        self.add_arguments(rest, operands, true, arguments);

        let (this, arity) = (&reached.value, call.operands.len());
        let (rule, marker) = (names::rule(name, arity), names::marker(name, arity));
        let flag =
            |set: bool| if set { code!(self.span => rt::Yes) } else { code!(self.span => rt::No) };
        let (moves, lends) = (flag(access.moves), flag(access.lends));
        forward!(self,
            let (plain, moved, unique, shared) = if false {
                trait NoMarker { fn #marker(&mut self) -> rt::Missing { rt::Missing } }
                impl<T: ?Sized> NoMarker for T {}
                rt::SHUT.enter();
                let core = rt::probe(&#this).core(&#this);
                rt::gates::<#moves, #lends, _>((*rt::conjure_like(core)).#marker().or((*rt::probe(core).elements()).#marker()))
            } else {
                rt::default()
            };
        );
        let (plain_values, values) = (&arguments.plain[1..], &arguments.ruled[1..]);
        let mut plain = code!(self.span => #this.#name #turbofish(#(#plain_values),*));
        if access.mutable && usage != Use::Discarded {
            let kind = &arguments.kinds[0];
            arguments.kinds[0] = if arguments.has_closure {
                code!(self.span => rt::unique_kind(#kind))
            } else {
                code!(self.span => rt::shared_kind(#kind))
            };
        }
        if access.mutable && usage != Use::Discarded && !arguments.has_closure {
            let guarded = paste::read_only(this);
            forward!(self, let #guard;);
            plain = code!(self.span => if as_written.is_open() { as_written.enter(); #plain } else {
                read_only.enter();
                #guard = #guarded;
                (*#guard).#name #turbofish(#(#plain_values),*)
            });
        }
        let moved = access.moves.then(|| code!(self.span => if moved.is_open() { moved.enter(); moved.give_as(rt::type_of(&#this), #this) } else));
        let unique = access.lends.then(|| code!(self.span => if unique.is_open() { unique.enter(); unique.give(#this.__unique(), Absent) } else));
        let implementor = code!(self.span => struct Absent; impl<V, S> NoRule<V, S> for Absent {});
        let stand_in = self.stand_in(&rule, turbofish, true, (arity, arity - 1), implementor);
        let (turbofish, shadows, held) =
            (with_mode(turbofish), &arguments.shadows, self.name("receiver"));
        forward!(self, let mut #held;);
        let ruled = code!(self.span =>
            #stand_in
            #held = #moved #unique { shared.enter(); shared.give(#this.__shared(), Absent) };
            #held.#rule #turbofish(tape, (#(#shadows,)*), #(#values),*)
        );
        self.at(name.span(), |this| {
            this.either(&syntax::name(name), usage, arguments, plain, ruled)
        })
    }

    fn free_function(
        &mut self,
        call: &Call,
        path: &syn::ExprPath,
        usage: Use,
        arguments: &mut Arguments,
    ) -> TokenStream {
        self.arguments(&call.operands, true, arguments);
        let Some(last) = path.path.segments.last() else { return TokenStream::new() };
        let (name, companion) = (syntax::name(&last.ident), self.companion(path));
        forward!(self, let companion = #companion;);
        let mut function = code!(self.span => #path);
        if let Some((module, parameters)) =
            vocabulary::std_function(syntax::segment(&path.path, 1).as_deref(), &name)
        {
            let rules = if module == "iter" {
                code!(self.span => iter_functions)
            } else {
                code!(self.span => functions)
            };
            let (module, name, parameters) =
                (format_ident!("{module}"), &last.ident, parameters.parse::<TokenStream>().ok());
            let example = code!(self.span => ::core::#module::#name::#parameters);
            forward!(self,
                let function = #path;
                let probe = rt::probe_std(&function, ::core::#module::#name);
                let companion = probe.choose(#example, rt::#rules::#name, companion);
            );
            // A call settles the generic parameters of `function`, but would not type a closure's.
            if arguments.has_closure {
                forward!(self, probe.settle(#example););
            } else {
                function = code!(self.span => function);
            }
        }
        forward!(self, let (plain, _, _, shared) = rt::gates::<rt::No, rt::No, _>(companion.__marker()););
        let Arguments { plain, ruled: values, shadows, .. } = &*arguments;
        let rule = format_ident!("__rule", span = names::generated(self.span));
        let implementor = code!(self.span => struct Absent; impl<V, S> NoRule<V, S> for Absent {});
        let stand_in =
            self.stand_in(&rule, &last.arguments, true, (values.len(), values.len()), implementor);
        let turbofish = with_mode(&last.arguments);
        let ruled = code!(self.span =>
            #stand_in
            shared.enter();
            shared.give(companion, Absent).#rule #turbofish(tape, (#(#shadows,)*), #(#values),*)
        );
        self.either(&name, usage, arguments, code!(self.span => #function(#(#plain),*)), ruled)
    }

    fn associated(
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
            return code!(self.span => #ruled(tape, (#(#shadows,)*), #(#values),*));
        }
        self.arguments(&call.operands, true, arguments);
        let marker = names::path_marker(&last.ident, arity);
        let find = sibling(marker.clone(), PathArguments::None);
        forward!(self,
            let (marker, owner) = {
                trait NoMarker {
                    fn #marker() -> (rt::Missing, ::core::marker::PhantomData<Self>) { (rt::Missing, ::core::marker::PhantomData) }
                }
                impl<T: ?Sized> NoMarker for T {}
                #find()
            };
            let (plain, _, _, shared) = rt::gates::<rt::No, rt::No, _>(marker);
        );
        let Arguments { plain, ruled: values, shadows, .. } = &*arguments;
        let first = match (call.operands.first().map(|first| &first.kind), values.first()) {
            (Some(Kind::Place(_) | Kind::Borrow { .. }), Some(first)) => {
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
        let implementor = code!(self.span => impl<T: ?Sized, V, S> NoRule<V, S> for T {});
        let stand_in = self.stand_in(&rule, &last.arguments, false, (arity, arity), implementor);
        let ruled = code!(self.span => #stand_in shared.enter(); shared.called_on(owner, #ruled(tape, (#(#shadows,)*), #(#values),*)));
        self.either(&name, usage, arguments, plain, ruled)
    }

    fn builtin(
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
        code!(self.span => #companion.__rule #turbofish(tape, (#(#shadows,)*), #(#values),*))
    }

    fn function_call(&mut self, call: &Call, arguments: &mut Arguments) -> TokenStream {
        let Some((function, rest)) = call.operands.split_first() else { return TokenStream::new() };
        let mut operand = self.expr(function, Use::Value);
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

/// A turbofish with room for the mode, which is a rule's last generic parameter.
fn with_mode(turbofish: &PathArguments) -> PathArguments {
    let mut turbofish = turbofish.clone();
    if let PathArguments::AngleBracketed(list) = &mut turbofish {
        list.args.push(syn::parse_quote!(_));
    }
    turbofish
}
