//! Calls of every kind, and functions as values.

use super::paths::{may_pass_over, owner_of_call, qualifier};
use super::{Lowerer, Position, combined, desugar};
use crate::source::{self, Declaration};
use crate::tree::{
    Call, Callee, Expr, Facts, Form, Kind, Lending, Path, PendingUse, Refusal, Shape,
};
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::{Expr as E, ExprPath, spanned::Spanned};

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
            (Some(owner), _) if let Some(arity) = self.annotated_arity(&owner, &name) => {
                let closure = self.closure_calling(source, arity, None);
                self.closure(&closure, false)
            }
            _ => (Kind::Constant, Facts::default()),
        };
        self.node(source, kind, facts)
    }

    fn annotated_arity(&self, owner: &str, name: &str) -> Option<usize> {
        let this: Option<String> =
            self.context.owner.first().filter(|_| owner == "Self").map(syntax::name);
        source::annotated_arity(this.as_deref().unwrap_or(owner), name)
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
            let mut lowered = Expr { source: source.clone(), ..self.expr_at(&desugared, position) };
            let is_generic: bool = self.context.is_generic || !self.context.scalars.is_empty();
            if let Kind::Call(Call { callee: Callee::Method { path: written, .. }, .. }) =
                &mut lowered.kind
                && is_generic
                && qualifier.is_some_and(|it| vocabulary::foreign::has_float_methods(&it))
            {
                *written = Some(Box::new(path.clone()));
            }
            return lowered;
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
                let mut operands: Vec<Expr> = vec![self.expr(value), self.observer(hook, [*hook])];
                if matches!(syntax::ungrouped(hook), E::Closure(_))
                    || operands[1].facts.effects.changes.is_empty()
                {
                    operands[1].kind = Kind::Constant;
                }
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
            | (Some("Known"), "known" | "of_std", [value])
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
                    self.predicate(call, argument)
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
        self.note_change_of_capture(&name, access, &operands);
        let callee = Callee::Method {
            name: call.method.clone(),
            turbofish: call.turbofish.clone(),
            receiver: access,
            path: None,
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
