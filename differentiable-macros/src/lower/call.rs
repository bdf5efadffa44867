//! Calls of every kind, and paths that name functions.

use super::{Lowerer, Position, combined, desugar};
use crate::source::{self, Declaration};
use crate::tree::{
    Call, Callee, Expr, Facts, Form, Kind, Lending, Path, PendingUse, Refusal, Shape,
};
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Expr as E, ExprPath, spanned::Spanned};

/// The type or trait before a path's last segment, if that is no module.
pub fn qualifier(path: &ExprPath) -> Option<String> {
    let before = syntax::segment(&path.path, 1);
    match &path.qself {
        Some(qself) => {
            before.or(syntax::type_head(&qself.ty).map(|(name, _)| name)).or(Some("[]".to_owned()))
        }
        None => before.filter(|name| source::is_owner(name)),
    }
}

/// The same for a call. No method of a float takes that many arguments if `f64` is a module.
pub fn owner_of_call(path: &ExprPath, arity: usize) -> Option<String> {
    let expected: Option<usize> =
        syntax::segment(&path.path, 0).and_then(|name| vocabulary::float_arity(&name));
    let is_own = |name: String| source::declares(Declaration::Function, &name);
    let is_miscounted: bool = expected.is_some_and(|it| it != arity)
        && syntax::segment(&path.path, 0).is_some_and(is_own);
    qualifier(path).filter(|owner| !(is_miscounted && vocabulary::is_float_type(owner)))
}

/// Whether `path` is like `Real::sqrt`, in a crate that has a `Real` of its own.
pub fn is_of_own_item(path: &ExprPath) -> bool {
    let segments: Vec<String> = syntax::segments(&path.path);
    let is_own = |owner: String| {
        vocabulary::foreign::has_float_methods(&owner)
            && [Declaration::Trait, Declaration::Type]
                .iter()
                .any(|&how| source::declares(how, &owner))
    };
    qualifier(path).is_some_and(is_own) && !source::is_foreign(&segments[..segments.len() - 1])
}

/// The type before a path's last segment, if its arguments are written and so could settle a literal's.
fn written_owner(path: &ExprPath) -> Option<TokenStream> {
    let owner: Option<&syn::PathSegment> = path.path.segments.iter().nth_back(1);
    match (&path.qself, owner) {
        (Some(syn::QSelf { ty, .. }), _) => Some(quote!(#ty)),
        (None, Some(owner)) if !owner.arguments.is_none() => {
            let segments = path.path.segments.iter().take(path.path.segments.len() - 1);
            let root: &Option<syn::token::PathSep> = &path.path.leading_colon;
            Some(quote!(#root #(#segments)::*))
        }
        _ => None,
    }
}

/// The type by which a method of std's that is called by its path borrows its receiver.
fn receiver_type(path: &ExprPath, qualifier: &str, name: &str, first: &E) -> Option<TokenStream> {
    let runtime = names::runtime();
    let owner = match (path.qself.as_ref().map(|it| &*it.ty), qualifier, name) {
        (Some(slice @ syn::Type::Slice(_)), _, _) if name != "from" => quote!(#slice),
        (_, "Vec", "len" | "clone" | "push" | "pop") => quote!(#runtime::Vec<_>),
        (_, "Rc" | "Arc", "clone") => {
            let pointer = format_ident!("{qualifier}");
            quote!(#runtime::#pointer<_>)
        }
        (_, "f32" | "f64", "clone") => {
            let float = format_ident!("{qualifier}");
            quote!(::core::primitive::#float)
        }
        (_, "Option", "clone") => quote!(::core::option::Option<_>),
        _ => return None,
    };
    let owner: TokenStream = written_owner(path).unwrap_or(owner);
    match syntax::ungrouped(first) {
        _ if vocabulary::only_reads(name) => Some(quote!(&#owner)),
        E::Reference(borrow) if borrow.mutability.is_none() => Some(quote!(&#owner)),
        E::Reference(_) => Some(quote!(&mut #owner)),
        _ => (qualifier == "Vec").then(|| quote!(&mut #owner)),
    }
}

/// Whether `qualifier::name(a)`, whose derivative is that of `a.name()`, may mean another function than that.
fn may_pass_over(qualifier: &str, name: &str) -> bool {
    ["Iterator", "IntoIterator"].contains(&qualifier)
        && source::declares(Declaration::Implemented, qualifier)
        && source::declares(Declaration::InherentFunction, name)
}

/// Whether `path` is like `Owner::clone`, and seems to mean `<Owner as Clone>::clone`.
pub fn is_clone_of_own_type(path: &ExprPath) -> bool {
    let [owner, name] = &syntax::segments(&path.path)[..] else { return false };
    let is_own = || {
        owner == "Self"
            || (source::declares(Declaration::Definition, owner) && !source::is_generic_type(owner))
    };
    name == "clone"
        && path.qself.is_none()
        && is_own()
        && !source::declares(Declaration::InherentFunction, name)
        && !source::declares(Declaration::TraitFunction, name)
}

/// Whether a path that ends in `name` is likely to be no function with a body.
fn is_constant(name: &str) -> bool {
    let is_function: bool = source::declares(Declaration::Function, name);
    source::is_constructor(name) || (syntax::is_capitalised(name) && !is_function)
}

/// Whether a call gives an iterator that has yet to run its operands.
fn is_lazy(callee: &Callee) -> bool {
    match callee {
        Callee::Method { name, .. } => vocabulary::is_lazy(&syntax::name(name)),
        Callee::Free(path) | Callee::Associated { path, .. } => {
            let name = syntax::segment(&path.path, 0).unwrap_or_default();
            vocabulary::is_lazy(&name)
                || qualifier(path).is_some_and(|it| vocabulary::is_std_constructor(&it, &name))
        }
        _ => false,
    }
}

/// Any other range may be of floats, and have a method of the user's that is named like an adaptor.
fn has_integer_end(range: &E) -> bool {
    let E::Range(range) = syntax::ungrouped(range) else { return false };
    range.start.iter().chain(&range.end).any(|end| syntax::integer::<u128>(end).is_some())
}

impl Lowerer {
    pub(super) fn is_scalar(&self, name: &str) -> bool {
        vocabulary::is_float_type(name) || self.context.scalars.iter().any(|scalar| scalar == name)
    }

    /// A path that is not called: a constant, or a function as a value.
    pub(super) fn item_path(&mut self, source: &E, path: &ExprPath) -> Expr {
        let name = syntax::segment(&path.path, 0).unwrap_or_default();
        let (kind, facts) = match (qualifier(path), vocabulary::float_arity(&name)) {
            _ if name == "self" || is_constant(&name) || self.is_declared_by_macro(path) => {
                (Kind::Constant, Facts::default())
            }
            (None, _) => {
                (Kind::Function(path.clone()), Facts { on_demand: true, ..Facts::default() })
            }
            (Some(float), Some(arity)) if self.is_scalar(&float) && name != "sin_cos" => {
                let (runtime, float) = (names::runtime(), format_ident!("{float}"));
                let closure = self.closure_calling(source, arity, Some(&float));
                let (mut kind, facts) = self.closure(&closure, false);
                if let Kind::Closure(closure) = &mut kind {
                    let reals = vec![quote!(#runtime::Real<#float>); arity];
                    closure.signature =
                        Some(quote!(#runtime::Function<(#(#reals,)*), #runtime::Real<#float>>));
                }
                (kind, facts)
            }
            _ => (Kind::Constant, Facts::default()),
        };
        self.node(source, kind, facts)
    }

    pub(super) fn call(&mut self, source: &E, call: &syn::ExprCall, position: Position) -> Expr {
        let arguments: Vec<&E> = call.args.iter().collect();
        let path = match syntax::ungrouped(&call.func) {
            E::Path(path) if self.resolve_path(path).is_none() => path,
            function => return self.value_call(source, function, &arguments, position),
        };
        let (name, qualifier) = (
            syntax::segment(&path.path, 0).unwrap_or_default(),
            owner_of_call(path, arguments.len()),
        );
        if qualifier.as_deref().is_some_and(|it| may_pass_over(it, &name)) {
            let refusal = Refusal {
                message: format!(
                    "cannot differentiate this call by its path, as the crate has an inherent `{name}` too"
                ),
                advice: "call it as a method, or rename that one",
            };
            let (kind, facts) = self.opaque(arguments, Form::Call(path.clone()), Some(refusal));
            return self.node(source, kind, facts);
        }
        let foreign = || super::foreign::desugared(path, &arguments);
        if let Some(desugared) =
            self.as_method_or_operator(path, qualifier.as_deref(), &arguments).or_else(foreign)
        {
            return Expr { source: source.clone(), ..self.expr_at(&desugared, position) };
        }
        let form = Form::Call(path.clone());
        let (kind, facts) = match (qualifier.as_deref(), name.as_str(), &arguments[..]) {
            (None, "gather" | "gathered" | "unwrap_slots", _)
                if names::is_in_runtime(&path.path) =>
            {
                let (runtime, name) = (names::runtime(), &path.path.segments.last());
                let rule = desugar!(source.span() => #runtime::functions::#name);
                self.calling(Callee::Builtin(rule), &arguments, position)
            }
            (None, "with_adjoint", [value, hook]) => {
                // The hook sees only adjoints, so it may do as it likes with them.
                let operands = vec![
                    self.expr(value),
                    Expr { kind: Kind::Constant, ..self.observer(hook, [*hook]) },
                ];
                self.finish_call(Callee::Free(path.clone()), operands, Facts::default(), position)
            }
            // The vector behind it is out of sight until it is complete.
            (Some("Gathering"), "new", _) if names::is_in_runtime(&path.path) => {
                (Kind::Constant, Facts::default())
            }
            (_, "without_derivative", _) => self.opaque(arguments, form, None),
            (Some(owner), "with_capacity", [_]) if vocabulary::has_capacity(owner) => {
                self.opaque(arguments, form, None)
            }
            (Some("Try"), "branch", [value])
            | (Some("Summed"), "total", [value])
            | (Some("Known"), "known", [value])
                if names::is_in_runtime(&path.path) =>
            {
                self.transparent(value, form)
            }
            (None, "foreseen", [kind, value]) if names::is_in_runtime(&path.path) => {
                let variable: syn::Ident = names::local("value", 0);
                self.transparent(
                    value,
                    Form::Bound {
                        then: quote!(#path(#kind, #variable)),
                        variable: quote!(#variable),
                    },
                )
            }
            (None | Some("Option" | "Result"), "Some" | "Ok", [_])
                if qualifier.is_some() || source::is_of_std(&name) =>
            {
                self.build(Shape::Present, arguments, form)
            }
            _ if source::is_constructor(&name) => {
                let names = (0..arguments.len()).map(|i| i.to_string()).collect();
                self.build(
                    Shape::Fields { variant: name, names },
                    arguments,
                    Form::Constructor(path.clone()),
                )
            }
            (Some(owner), _, [_])
                if let Some(rule) = self.cast_rule(owner, &name, source.span()) =>
            {
                self.calling(Callee::Builtin(rule), &arguments, position)
            }
            (Some(qualifier), ..) => {
                let wraps = vocabulary::is_std_constructor(qualifier, &name);
                let is_own: bool = self.context.converters.iter().any(|it| it == qualifier)
                    || source::declares(Declaration::Converter, qualifier);
                let certain = wraps || (name == "from" && arguments.len() == 1 && !is_own);
                self.note_call(&name);
                let (kind, mut facts) = self.calling(
                    Callee::Associated { path: path.clone(), certain },
                    &arguments,
                    position,
                );
                if let (true, Kind::Call(call)) = (wraps, &kind) {
                    facts.on_demand = call.operands.iter().any(|operand| operand.facts.on_demand);
                }
                (kind, facts)
            }
            (None, ..) => {
                self.note_conditional_call(&name);
                self.calling(Callee::Free(path.clone()), &arguments, position)
            }
        };
        self.node(source, kind, facts)
    }

    /// The rule of `owner::name`, if that is a cast of num-traits. It asks for the trait, and any other
    /// function of that name would be ambiguous with the trait's.
    fn cast_rule(&self, owner: &str, name: &str, span: Span) -> Option<ExprPath> {
        let target: TokenStream = match (owner, name) {
            ("NumCast", "from") => quote!(_),
            _ if self.context.casts.iter().any(|it| it.0 == owner && it.1 == name) => {
                owner.parse().ok()?
            }
            _ => return None,
        };
        let (runtime, function) = (names::runtime(), format_ident!("{name}"));
        Some(match name {
            "from" => desugar!(span => #runtime::functions::num_cast::<#target, _, _>),
            _ => desugar!(span => #runtime::functions::#function::<#target, _>),
        })
    }

    pub(super) fn transparent(&mut self, value: &E, form: Form) -> (Kind, Facts) {
        let value = self.expr(value);
        let facts = value.facts.clone();
        (Kind::Transparent { value: Box::new(value), form }, facts)
    }

    /// `f64::sin(x)` as `x.sin()`, and `Add::add(a, b)` as `a + b`.
    fn as_method_or_operator(
        &self,
        path: &ExprPath,
        qualifier: Option<&str>,
        arguments: &[&E],
    ) -> Option<E> {
        let (qualifier, last, span) = (qualifier?, path.path.segments.last()?, path.span());
        let (name, (first, rest)) = (syntax::name(&last.ident), arguments.split_first()?);
        let bound: Option<&str> = self
            .context
            .operators
            .iter()
            .find(|it| it.0 == qualifier && it.1.to_lowercase() == name.replace('_', ""))
            .map(|it| &*it.1);
        if let Some((symbol, _)) = vocabulary::operator_of_trait(bound.unwrap_or(qualifier))
            .filter(|(_, method)| *method == name)
        {
            let op: TokenStream = symbol.parse().ok()?;
            let (target, value) = (names::local("target", 0), names::local("operand", 0));
            // The types in the path pick the impl.
            let owner: &syn::PathSegment = path.path.segments.iter().nth_back(1).unwrap_or(last);
            let given = [
                path.qself.as_ref().map(|it| &*it.ty),
                syntax::type_arguments(&owner.arguments).next(),
            ];
            let [this, other]: [TokenStream; 2] =
                given.map(|ty| ty.map_or(quote!(_), |ty| quote!(#ty)));
            let is_typed: bool = given.iter().any(Option::is_some);
            return Some(match rest {
                [] if is_typed => desugar!(span => { let #target: #this = #first; -#target }),
                [] => desugar!(span => -(#first)),
                [right] if symbol.ends_with('=') => {
                    desugar!(span => { let #target: &mut #this = #first; let #value: #other = #right; *#target #op #value })
                }
                [right] if is_typed => {
                    desugar!(span => { let #target: #this = #first; let #value: #other = #right; #target #op #value })
                }
                [right] => desugar!(span => (#first) #op (#right)),
                _ => return None,
            });
        }
        if self.is_scalar(qualifier) && vocabulary::is_method_path("Float", &name) {
            let (runtime, float) = (names::runtime(), format_ident!("{qualifier}"));
            return Some(
                desugar!(span => #runtime::Known::<#float>::known(#first).#last(#(#rest),*)),
            );
        }
        if let (Some(syn::QSelf { ty, .. }), "[]", "try_from") = (&path.qself, qualifier, &*name) {
            return Some(desugar!(span => {
                use ::core::convert::TryInto as _;
                let converted: ::core::result::Result<#ty, _> = (#first).try_into();
                converted
            }));
        }
        if name == "from"
            && rest.is_empty()
            && let Some(converted) = self.as_conversion(path, qualifier, first)
        {
            return Some(converted);
        }
        if is_clone_of_own_type(path) {
            let owner: Option<&syn::PathSegment> = path.path.segments.iter().nth_back(1);
            let receiver: syn::Ident = names::local("coerced", 0);
            return Some(desugar!(span => { let #receiver: &#owner = #first; #receiver.#last() }));
        }
        // The method of that name could be an inherent one.
        if let ("Clone", "clone") | ("Into", "into") | ("ToPrimitive", "to_f32" | "to_f64") =
            (qualifier, &*name)
        {
            let method = format_ident!("{name}_by_trait", span = last.ident.span());
            let (receiver, borrow) =
                (names::local("coerced", 0), (name != "into").then(|| quote!(&)));
            let call: E = match &path.qself {
                Some(syn::QSelf { ty, .. }) => {
                    desugar!(span => { let #receiver: #borrow #ty = #first; #receiver.#method(#(#rest),*) })
                }
                None => desugar!(span => (#first).#method(#(#rest),*)),
            };
            let owner: &syn::PathSegment = path.path.segments.iter().nth_back(1)?;
            let converted: syn::Ident = names::local("converted", 0);
            return Some(match syntax::type_arguments(&owner.arguments).next() {
                Some(ty) => desugar!(span => { let #converted: #ty = #call; #converted }),
                None => call,
            });
        }
        // The path coerces its first argument, where a method could be that of what refers to it.
        if let Some(ty) = receiver_type(path, qualifier, &name, first) {
            let receiver = names::local("coerced", 0);
            return Some(
                desugar!(span => { let #receiver: #ty = #first; #receiver.#last(#(#rest),*) }),
            );
        }
        // A slice or an array has few functions that are not methods.
        let is_method: bool = name != "from"
            && !source::declares(Declaration::TraitFunction, &name)
            && path.qself.iter().all(|it| {
                matches!(syntax::ungrouped_type(&it.ty), syn::Type::Slice(_) | syn::Type::Array(_))
            });
        let is_usual: bool = vocabulary::is_method_path(qualifier, &name) && !is_of_own_item(path);
        // Before edition 2021, the method `into_iter` would borrow an array.
        let mut method: syn::PathSegment = last.clone();
        if name == "into_iter" {
            method.ident.set_span(names::generated(method.ident.span()));
        }
        let runtime: TokenStream = names::runtime();
        let receiver: TokenStream = match (written_owner(path), syntax::ungrouped(first)) {
            (Some(ty), E::Reference(syn::ExprReference { mutability, .. }))
                if !ty.to_string().starts_with('&') =>
            {
                quote!(#runtime::Known::<&#mutability #ty>::known(#first))
            }
            (Some(ty), _) => quote!(#runtime::Known::<#ty>::known(#first)),
            (None, _) => quote!((#first)),
        };
        ((qualifier == "[]" && is_method) || is_usual)
            .then(|| desugar!(span => #receiver.#method(#(#rest),*)))
    }

    /// `<B as From<A>>::from(a)` as `Into::into(a)`, whose rule a bound on `A` can have.
    fn as_conversion(&self, path: &ExprPath, qualifier: &str, value: &E) -> Option<E> {
        let (runtime, span, owner) =
            (names::runtime(), path.span(), path.path.segments.iter().nth_back(1)?);
        let target: TokenStream = match &path.qself {
            _ if self.context.conversions.iter().any(|it| it == qualifier)
                && !self.context.converters.iter().any(|it| it == qualifier) =>
            {
                quote!(#owner)
            }
            _ if qualifier != "From" || source::declares(Declaration::Trait, qualifier) => {
                return None;
            }
            Some(syn::QSelf { ty, .. }) => quote!(#ty),
            None => quote!(_),
        };
        let source: TokenStream =
            syntax::type_arguments(&owner.arguments).next().map_or(quote!(_), |ty| quote!(#ty));
        let converted: syn::Ident = names::local("converted", 0);
        Some(desugar!(span => {
            let #converted: #target = #runtime::Known::<#source>::known(#value).into_by_trait();
            #converted
        }))
    }

    fn note_call(&mut self, name: &str) {
        let is_sibling = self.context.siblings.iter().any(|sibling| sibling == name);
        if is_sibling || !vocabulary::only_reads(name) {
            self.note_conditional_call(name);
        }
    }

    fn note_conditional_call(&mut self, name: &str) {
        if self.conditional {
            self.conditional_calls.insert(name.to_owned());
        }
    }

    pub(super) fn calling(
        &mut self,
        callee: Callee,
        arguments: &[&E],
        position: Position,
    ) -> (Kind, Facts) {
        let lower = match callee {
            Callee::Free(_) | Callee::Associated { certain: false, .. } => Self::argument,
            _ => Self::expr,
        };
        let operands = arguments.iter().map(|argument| lower(self, argument)).collect();
        self.finish_call(callee, operands, Facts::default(), position)
    }

    /// `receiver` holds what the call may do to its first operand, beyond what that lends anyway.
    fn finish_call(
        &mut self,
        callee: Callee,
        operands: Vec<Expr>,
        receiver: Facts,
        position: Position,
    ) -> (Kind, Facts) {
        let mut facts = combined(&operands);
        facts.effects.extend(&receiver.effects);
        facts.effects.calls |= match &callee {
            Callee::Method { name, .. } => name != "len",
            callee => !matches!(callee, Callee::Builtin(_)),
        };
        facts.effects.exposes.extend(operands.iter().filter_map(Expr::path));
        self.pass_items_to_predicates(&operands);
        let mut changes = receiver.lends;
        let has_receiver = matches!(callee, Callee::Method { .. });
        let is_named =
            has_receiver || matches!(callee, Callee::Free(_) | Callee::Associated { .. });
        for operand in operands.iter().skip(usize::from(has_receiver)) {
            changes.extend(&operand.facts.lends);
            if is_named && operand.path().is_some_and(|path| self.is_observed(path.root)) {
                for &lent in &operand.facts.lends {
                    self.variables[lent.0].changed = true;
                    self.passed.insert(lent);
                }
            } else if !matches!(operand.kind, Kind::Borrow { .. }) {
                // A borrow has noted its own, more exact, path.
                operand
                    .facts
                    .lends
                    .iter()
                    .for_each(|&lent| self.change(Path::whole(lent), &mut facts.effects));
            }
        }
        let stored = combined(operands.iter().skip(usize::from(has_receiver)));
        for &changed in &changes {
            self.dependencies.flow(changed, &facts.flows);
        }
        if let (Some(root), Lending::Itself | Lending::Parts) =
            (operands.first().and_then(Expr::path), stored.lending)
            && has_receiver
            && changes.contains(&root.root)
        {
            self.assign(root.root, &Facts { lending: Lending::Parts, ..stored });
        }
        for callable in self.callables(&facts.flows) {
            self.dependencies.flow(callable, &facts.flows);
        }
        if position.discarded {
            facts.effects.escapes.extend(&facts.flows);
            self.dependencies.outputs.extend(&facts.flows);
        }
        facts.lending = if changes.is_empty() { Lending::No } else { Lending::Parts };
        // The items of a collection of closures are closures.
        facts.on_demand &= matches!(&callee, Callee::Method { name, .. } if vocabulary::starts_iteration(&syntax::name(name)));
        facts.lends = changes.clone();
        if !is_lazy(&callee) {
            facts.pending.clear();
        } else if let Callee::Method { name, .. } = &callee
            && name == "by_ref"
        {
            facts
                .pending
                .extend(changes.iter().map(|&var| ((var, PendingUse::Draws), name.span())));
        }
        // Only the types can tell that a reader leaves alone what a temporary lends it.
        if let Some(receiver) = operands.first().filter(|it| has_receiver && it.path().is_none()) {
            changes.extend(super::receiver::lent_by(receiver));
        }
        (Kind::Call(Call { callee, operands, changes }), facts)
    }

    fn value_call(
        &mut self,
        source: &E,
        function: &E,
        arguments: &[&E],
        position: Position,
    ) -> Expr {
        let mut operands: Vec<_> =
            [function].into_iter().chain(arguments.iter().copied()).map(|e| self.expr(e)).collect();
        // Only the derivative of `make(2.0)` gives a closure that has one.
        operands[0].facts.on_demand |= matches!(operands[0].kind, Kind::Call(_));
        if let Some(Path { root, .. }) = operands[0].path() {
            self.variables[root.0].callable = true;
        }
        let (kind, facts) = self.finish_call(Callee::Value, operands, Facts::default(), position);
        self.node(source, kind, facts)
    }

    pub(super) fn method_call(
        &mut self,
        source: &E,
        call: &syn::ExprMethodCall,
        position: Position,
    ) -> Expr {
        if let Some(parallel) = self.parallel(source, call, position) {
            return parallel;
        }
        if let Some(fused) = self.fuse_consumer(call, position.ty) {
            return self.instead(source, &fused);
        }
        if let Some(inlined) = self.inline_accessor(call) {
            return self.instead(source, &inlined);
        }
        if let Some(typed) = super::fuse::typed_fold(call, position.ty) {
            return Expr { source: source.clone(), ..self.expr_at(&typed, position) };
        }
        let name = syntax::name(&call.method);
        if vocabulary::exposes_bits(&name) && call.args.is_empty() {
            let method = call.method.clone();
            let refusal = Refusal {
                message: "the bits of a float have no derivative".to_owned(),
                advice: Refusal::CONSTANT_ADVICE,
            };
            let (kind, facts) = self.opaque([&*call.receiver], Form::Method(method), Some(refusal));
            return self.node(source, kind, facts);
        }
        let receiver = if vocabulary::is_adaptor(&name) && has_integer_end(&call.receiver) {
            self.iterable(&call.receiver)
        } else if ["into", "into_by_trait", "try_into"].contains(&&*name) && call.args.is_empty() {
            // Every type has this method, so a borrow of the receiver would be converted instead.
            let (runtime, value) = (names::runtime(), &call.receiver);
            let is_slice = matches!(&**value, E::Index(part) if matches!(*part.index, E::Range(_)));
            let variable = match &**value {
                E::Path(path) => self.resolve_path(path).map(|var| &self.variables[var.0]),
                _ => None,
            };
            // A `&mut` stays usable after the call.
            let borrow = match variable {
                Some(it) if it.reference && it.lending == Lending::Itself => Some(quote!(&mut *)),
                _ => is_slice.then(|| quote!(&)),
            };
            self.expr(&desugar!(value.span() => #runtime::Known::known(#borrow #value)))
        } else {
            self.expr(&call.receiver)
        };
        let (access, lent) = self.receiver_access(&receiver, call, position);
        let mut operands = vec![receiver];
        for (i, argument) in call.args.iter().enumerate() {
            let arity = vocabulary::callback_arity(&name, i, call.args.len());
            operands.push(match (syntax::ungrouped(argument), arity) {
                _ if self.is_predicate(&name, &operands[0], argument) => {
                    self.predicate(&call.method, argument)
                }
                (E::Path(path), Some(arity)) if self.resolve_path(path).is_none() => {
                    let closure = self.closure_calling(argument, arity, None);
                    self.expr(&E::Closure(closure))
                }
                (E::Closure(source), _) if name == "flat_map" => {
                    let mut operand = self.expr(argument);
                    if let Kind::Closure(closure) = &mut operand.kind {
                        closure.has_one_body = super::fuse::ends_in_adaptor(&source.body);
                    }
                    operand
                }
                _ if vocabulary::is_adaptor(&name) => self.expr(argument),
                _ => self.argument(argument),
            });
        }
        self.note_call(&name);
        let callee = Callee::Method {
            name: call.method.clone(),
            turbofish: call.turbofish.clone(),
            receiver: access,
        };
        let (kind, facts) = self.finish_call(callee, operands, lent, position);
        self.node(source, kind, facts)
    }

    /// An expression that is iterated over.
    pub(super) fn iterable(&mut self, source: &E) -> Expr {
        match syntax::ungrouped(source) {
            E::Range(range) => {
                let (kind, facts) = self.range(range, false);
                self.node(source, kind, facts)
            }
            _ => self.expr(source),
        }
    }

    /// The same for a loop, which may have to run the derivative of a user's `into_iter`.
    pub(super) fn iterated(&mut self, source: &E) -> Expr {
        let iterable: Expr = self.iterable(source);
        let is_collection: bool = matches!(iterable.kind, Kind::Place(_) | Kind::Borrow { .. });
        if !is_collection
            || self.is_chain(source)
            || !(self.is_user_defined(&iterable)
                || super::foreign::may_lend_array(&iterable)
                || source::declares(Declaration::Implemented, "IntoIterator"))
        {
            return iterable;
        }
        let runtime: TokenStream = names::runtime();
        let callee = Callee::Builtin(desugar!(source.span() => #runtime::functions::iterated));
        let (kind, facts) =
            self.finish_call(callee, vec![iterable], Facts::default(), Position::default());
        self.node(source, kind, facts)
    }
}
