//! The signature of a derivative: the function's, with a tape and the shadows added.

mod adaptors;
pub mod arguments;
mod body;
mod bounds;
mod chains;
mod defaults;
mod elision;
mod foresight;
mod further;
mod generics;
mod in_hand;
mod indexing;
mod inlining;
mod iterators;
mod precheck;
mod shadows;
mod traits;
mod widening;

pub use arguments::Arguments;
pub use body::Body;
pub use defaults::typed_defaults;
pub use generics::{arguments_of, bounded};
pub use precheck::declare_precheck;
pub use shadows::Types;
pub use traits::{Implied, implied_by, second_trait};

use crate::custom::{self, Custom};
use crate::lower::shares_self;
use crate::names::code;
pub use crate::syntax::types::can_annotate;
use crate::tree::{Accessor, Context, Parameter, lending, unclear_types};
use crate::{check, names, syntax, vocabulary};
use iterators::{Flows, Iteration};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{FnArg, Generics, Ident, ReceiverKind, ReturnType, Type, parse_quote, spanned::Spanned};

/// Where a function is declared.
#[derive(Clone, Default)]
pub struct Owner {
    pub kind: OwnerKind,
    pub self_type: Option<Type>,
    /// The trait of an impl, or the one that is declared.
    pub implemented: Option<syn::Path>,
    pub generics: Generics,
    /// Those of the trait that is declared.
    pub supertraits: Vec<syn::TypeParamBound>,
    /// The values of the associated types of an impl.
    pub associated: Vec<(Ident, Type)>,
    pub siblings: Vec<String>,
    pub accessors: Vec<Accessor>,
    /// The types that a trait itself says to have shadows.
    pub mirrored: Vec<Type>,
    /// See [`typed_defaults`].
    pub typed_defaults: Vec<String>,
    /// The second trait of the one that is declared, if that keeps its derivatives apart.
    pub second: Option<Second>,
}

#[derive(Clone)]
pub struct Second {
    pub path: syn::Path,
    /// Whether it serves only sized types. No trait object could have a method that asks for it otherwise.
    pub is_sized: bool,
}

impl Owner {
    pub fn is_in_trait(&self) -> bool {
        matches!(self.kind, OwnerKind::Trait | OwnerKind::TraitImpl)
    }

    /// What the impl says `Self`, `Self::Item` or `<Self as Trait>::Item` to be.
    fn meaning_of(&self, ty: &Type) -> Option<&Type> {
        let Type::Path(syn::TypePath { qself, path, .. }) = ty else { return None };
        let segments: Vec<&syn::PathSegment> = path.segments.iter().collect();
        let item: &Ident = match (qself, &segments[..]) {
            (None, [this]) if this.ident == "Self" => return self.self_type.as_ref(),
            (None, [this, item]) if this.ident == "Self" => &item.ident,
            (Some(syn::QSelf { ty: this, .. }), [.., named, item]) => {
                let own: &syn::PathSegment = self.implemented.as_ref()?.segments.last()?;
                let is_self =
                    |ty: &Type| *ty == parse_quote!(Self) || Some(ty) == self.self_type.as_ref();
                // An operator's argument is `Self` by default.
                let is_default: bool = named.arguments.is_none()
                    && syntax::type_arguments(&own.arguments).all(is_self);
                let is_own: bool = own.ident == named.ident && (own == *named || is_default);
                (is_self(this) && is_own).then_some(&item.ident)?
            }
            _ => return None,
        };
        self.associated.iter().find(|(name, _)| name == item).map(|(_, ty)| ty)
    }

    /// A type that names the parameters of the trait that is declared, if that has any.
    pub fn trait_parameters(&self) -> Option<TokenStream> {
        let types =
            self.generics.type_params().map(|it| &it.ident).map(|name| quote!(*const #name));
        let lengths = self.generics.const_params().filter(|it| it.ty == parse_quote!(usize));
        let all: Vec<TokenStream> =
            types.chain(lengths.map(|it| &it.ident).map(|name| quote!([(); #name]))).collect();
        (self.kind == OwnerKind::Trait && !all.is_empty()).then(|| quote!((#(#all,)*)))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum OwnerKind {
    #[default]
    Module,
    Impl,
    /// An impl that the attribute cannot see, because it is on one method.
    UnseenImpl,
    Trait,
    TraitImpl,
}

/// A function's derivative, in parts that each kind of item puts together in its own way.
#[derive(Clone)]
pub struct Rule {
    /// The function's own generic parameters, with the bounds that the derivative needs.
    pub generics: Generics,
    pub receiver: Option<syn::Receiver>,
    pub types: Vec<Type>,
    /// The shadows' types, the receiver's first.
    pub shadows: Vec<TokenStream>,
    pub result: Type,
    pub result_shadow: TokenStream,
    /// Statements that refuse a `wrt` that names a parameter without a derivative.
    pub checks: TokenStream,
    parameters: Vec<Parameter>,
    /// The generic parameters in scope, other than lifetimes.
    generic_names: Vec<Ident>,
    /// Whether the result has the lifetime of a borrowed receiver, whatever the other parameters are.
    borrows_receiver: bool,
    /// Whether the type of the result depends on that of a closure.
    returns_function: bool,
    context: Context,
    /// The type parameters that an opaque pullback would capture, if none of them can hold a borrow.
    captures: Option<Vec<Ident>>,
    name: String,
    /// Turns a trait method's receiver into a shadow that its body can use.
    prologue: TokenStream,
    flows: Flows,
    custom: Option<Custom>,
    demand: check::Demand,
    /// The parameters of a generic trait, which its marker shares with this rule.
    tied_to: Option<TokenStream>,
    /// See [`Types::overshadowed`].
    overshadowed: Vec<String>,
}

impl Rule {
    pub fn new(
        signature: &syn::Signature,
        arguments: &Arguments,
        owner: &Owner,
    ) -> syn::Result<Self> {
        if let Some(token) = signature.asyncness {
            return Err(syn::Error::new(
                token.span,
                "an `async` function cannot be differentiated: move the arithmetic into a plain one",
            ));
        }
        let differentiated = arguments.differentiated(signature)?;
        let mut signature = signature.clone();
        generics::name_impl_traits(&mut signature);
        iterators::name_items(&mut signature);
        if !owner.is_in_trait() {
            adaptors::hide_type(&mut signature.output);
        }
        let types = Types::new(&signature.generics, owner, &arguments.bounds);
        let result = match &signature.output {
            ReturnType::Default => parse_quote!(()),
            ReturnType::Type(_, ty) => (**ty).clone(),
        };
        let custom = arguments.custom_rules().map(|rules| Custom {
            name: signature.ident.clone(),
            rules,
            parameters: Vec::new(),
            result: result.clone(),
            is_higher_order: arguments.higher_order.is_present(),
        });
        let mut rule = Self {
            generics: signature.generics.clone(),
            receiver: signature.receiver().cloned(),
            types: Vec::new(),
            shadows: Vec::new(),
            result_shadow: types.result_shadow(&result),
            returns_function: types.holds_function(&result),
            result,
            checks: arguments.check_named(&signature, &types),
            parameters: Vec::new(),
            generic_names: types.names.clone(),
            borrows_receiver: signature
                .receiver()
                .is_some_and(|it| matches!(it.kind, ReceiverKind::Reference(..))),
            context: Context {
                is_operator: false,
                owned: Vec::new(),
                surrounding: Vec::new(),
                scalars: types.scalars.clone(),
                casts: types.casts(),
                operators: types.operators(),
                scope: types.scope(),
                conversions: types.conversions(),
                converters: types.converters(),
                has_totals: types.has_totals(),
                iterators: Vec::new(),
                is_generic: types.parameters.len() > types.scalars.len() + types.functions().len()
                    || owner.kind == OwnerKind::Trait,
                constants: types.constants(),
                functions: types.functions(),
                owner: syntax::identifiers(owner.self_type.to_token_stream()),
                siblings: owner
                    .siblings
                    .iter()
                    .cloned()
                    .chain([syntax::name(&signature.ident)])
                    .collect(),
                accessors: if shares_self(&signature) {
                    owner.accessors.clone()
                } else {
                    Vec::new()
                },

                macros: arguments.macros.clone(),
                receiver_in_hand: false,
            },
            captures: types
                .captures()
                .filter(|_| matches!(owner.kind, OwnerKind::Module | OwnerKind::Impl)),
            name: syntax::name(&signature.ident),
            prologue: TokenStream::new(),
            flows: Flows::default(),
            custom,
            demand: arguments.demand.clone(),
            tied_to: None,
            overshadowed: Vec::new(),
        };
        let mut tracked = vec![rule.result.clone()];
        if let Some(iteration) = Iteration::behind(&rule.result) {
            let (runtime, item_shadow) = (names::runtime(), types.shadow(&iteration.item));
            rule.result_shadow = quote!(#runtime::Flowing<#item_shadow>);
            (rule.flows.result, rule.captures) = (Some(item_shadow), None);
        }
        for (input, differentiated) in signature.inputs.iter().zip(differentiated) {
            let differentiated = differentiated && !types.is_constant_by_bound(input);
            tracked.extend(rule.add_parameter(input, differentiated, &types, owner));
        }
        rule.generics.make_where_clause().predicates.extend(types.bounds(&tracked));
        rule.overshadowed = types.overshadowed(&tracked);
        rule.captures.take_if(|_| !rule.types.iter().all(can_annotate));
        if rule.flows.result.is_some() && rule.context.is_generic && !owner.is_in_trait() {
            rule.name_borrow();
        }
        Ok(rule)
    }

    /// Names the lifetime that the result has by elision, so that it can be said to outlive the tape's.
    fn name_borrow(&mut self) {
        let of_receiver = self.receiver.iter_mut().filter_map(|it| match &mut it.kind {
            ReceiverKind::Reference(_, lifetime, _) => Some(lifetime),
            _ => None,
        });
        let of_others = self.types.iter_mut().filter_map(|ty| match ty {
            Type::Reference(reference) => Some(&mut reference.lifetime),
            _ => None,
        });
        if let Some(elided @ None) = of_receiver.chain(of_others).next() {
            let lifetime: &syn::Lifetime = elided.insert(parse_quote!('borrowed));
            self.generics.params.insert(0, parse_quote!(#lifetime));
            elision::name(&mut self.result, lifetime, &self.generic_names);
        }
    }

    /// Returns the parameter's type, if the type of its shadow depends on that.
    fn add_parameter(
        &mut self,
        input: &FnArg,
        differentiated: bool,
        types: &Types,
        owner: &Owner,
    ) -> Option<Type> {
        let is_extended: bool = differentiated
            && matches!(input, FnArg::Receiver(it) if types.is_extended(&receiver_type(it)));
        let (pattern, ty): (syn::Pat, Type) = match input {
            FnArg::Receiver(syn::Receiver { mutability, self_token, .. }) if is_extended => {
                let name: Ident = iterators::other_self(self_token.span);
                self.flows.this = Some(*self_token);
                self.generics = bounded(
                    &self.generics,
                    [parse_quote!(Self: ::core::iter::Iterator + ::core::marker::Sized)],
                );
                (parse_quote!(#mutability #name), parse_quote!(Self))
            }
            FnArg::Typed(typed) => {
                self.types.push((*typed.ty).clone());
                ((*typed.pat).clone(), (*typed.ty).clone())
            }
            FnArg::Receiver(receiver @ syn::Receiver { mutability, self_token, .. }) => {
                (parse_quote!(#mutability #self_token), receiver_type(receiver))
            }
        };
        let runtime = names::runtime();
        let is_erased = owner.is_in_trait()
            && differentiated
            && matches!(input, FnArg::Receiver(receiver) if matches!(receiver.kind, ReceiverKind::Reference(..)));
        let is_typed: bool = is_erased && owner.typed_defaults.contains(&self.name);
        if is_erased {
            let shadow = match owner.kind {
                OwnerKind::Trait if !is_typed && !owner.mirrored.contains(&parse_quote!(Self)) => {
                    quote!(#runtime::Object)
                }
                _ => types.shadow(&parse_quote!(Self)),
            };
            let how = self.receiver.as_ref().map(access);
            let this = names::shadow(0);
            self.prologue = code!(Span::call_site() => let (#this, receiver) = #this.typed::<#shadow, _>(tape, #runtime::#how););
        }
        let iteration: Option<Iteration> = match is_extended {
            true => Some(types.extended()),
            false => types
                .bounds_of(iterators::lent(&ty).unwrap_or(&ty))
                .and_then(Iteration::of)
                .filter(|_| differentiated),
        };
        let shadow = match (is_erased, differentiated, &iteration) {
            (true, ..) => quote!(#runtime::Receiver),
            (.., Some(iteration)) => self.add_iterator(&ty, iteration, types),
            (_, true, _) => types.shadow(&ty),
            (_, false, _) => quote!(#runtime::Nil),
        };
        self.shadows.push(shadow);
        if let (Some(_), syn::Pat::Ident(binding)) = (&iteration, &pattern) {
            self.context.iterators.push(binding.ident.clone());
        }
        if let Some(custom) = &mut self.custom {
            custom.parameters.push(custom::Parameter {
                pattern: pattern.clone(),
                ty: ty.clone(),
                differentiated,
            });
        }
        let is_reference = matches!(syntax::ungrouped_type(&ty), Type::Reference(_));
        self.parameters.push(Parameter {
            pattern,
            differentiated,
            lending: types.lending(&ty),
            unclear_types: unclear_types(&ty, &types.names),
            is_reference,
            ty: Some(ty.clone()),
        });
        // Only an impl may know the items of an extended iterator, so their shadow is its concern.
        (differentiated && (is_typed || !is_erased) && !is_extended)
            .then(|| iteration.map_or(ty, |iteration| iteration.item))
    }

    /// The shadow of the next parameter, an iterator: whichever the caller has.
    fn add_iterator(&mut self, ty: &Type, iteration: &Iteration, types: &Types) -> TokenStream {
        let (runtime, position) = (names::runtime(), self.shadows.len());
        let (name, item_shadow) =
            (quote::format_ident!("ImplShadow{position}"), types.shadow(&iteration.item));
        self.generics.params.push(parse_quote!(#name));
        self.generics.make_where_clause().predicates.push(iteration.parameter_bound(ty, &name));
        self.flows.parameters.push((position, item_shadow));
        let lent: Option<usize> = iterators::lent(ty).map(|_| position);
        self.flows.lent.extend(lent);
        self.flows.boxed.extend(lent.filter(|_| iteration.is_bare()));
        quote!(#runtime::Any<#name>)
    }

    /// The same rule with more bounds.
    pub fn bounded(&self, bounds: impl IntoIterator<Item = syn::WherePredicate>) -> Self {
        Self { generics: bounded(&self.generics, bounds), ..self.clone() }
    }

    /// The same rule with its receiver as an ordinary parameter.
    pub fn by_path(&self) -> Self {
        let mut rule = Self { receiver: None, ..self.clone() };
        let Some(receiver) = &self.receiver else { return rule };
        let mut this = receiver_type(receiver);
        // Without `self`, elision would not prefer the receiver's lifetime to the others.
        if let Type::Reference(reference) = &mut this
            && elision::may_borrow(&self.result, &self.generic_names)
        {
            reference.lifetime.take_if(|lifetime| lifetime.ident == "_");
            let lifetime = reference.lifetime.get_or_insert_with(|| {
                rule.generics.params.insert(0, parse_quote!('borrowed));
                parse_quote!('borrowed)
            });
            elision::name(&mut rule.result, lifetime, &self.generic_names);
        }
        rule.types.insert(0, this);

        rule
    }

    /// The names of the parameters after the receiver.
    pub fn values(&self) -> Vec<Ident> {
        (usize::from(self.receiver.is_some())..self.shadows.len()).map(names::argument).collect()
    }

    /// The type of the parameter `tape`, whose lifetime may have to be added to `generics`.
    pub fn tape_type(&self, mode: impl ToTokens, generics: &mut Generics) -> TokenStream {
        let runtime: TokenStream = names::runtime();
        let tape: TokenStream = match &self.tied_to {
            Some(parameters) => quote!(#runtime::Tied<'_, #mode, #parameters>),
            None => quote!(&#mode),
        };
        let may_borrow = elision::may_borrow(&self.result, &self.generic_names);
        if self.flows.result.is_none() && (self.borrows_receiver || !may_borrow) {
            return tape;
        }
        let lifetime = iterators::tape_lifetime();
        // Among lifetimes that it cannot order, rustc picks `'static` for one that an opaque type hides.
        if self.flows.result.is_some() {
            generics.lifetimes_mut().for_each(|it| it.bounds.push(lifetime.clone()));
        }
        generics.params.insert(0, parse_quote!(#lifetime));
        elision::sealed(tape, &lifetime)
    }

    pub fn shadow_tuple(&self) -> TokenStream {
        names::tuple(&self.shadows, Span::call_site())
    }

    /// `impl Pullback<..>` for these types, or the erased pullback.
    pub fn pullback_type(
        &self,
        erased: bool,
        seed: &TokenStream,
        back: &TokenStream,
    ) -> TokenStream {
        let (runtime, mode) = (names::runtime(), names::mode());
        match &self.captures {
            Some(captures) if !erased => {
                quote!(impl #runtime::Pullback<Seed = #seed, Back = #back> + use<#(#captures,)* #mode>)
            }
            _ => quote!(#runtime::Erased<#seed, #back>),
        }
    }

    /// `fn name<.., Mode>(receiver, tape, shadows, ..) -> (..) where ..`. Unless `generic_mode`, the
    /// mode is chosen at run time, so that the method can be called on a trait object.
    pub fn signature(
        &self,
        name: &Ident,
        receiver: Option<TokenStream>,
        erased: bool,
        generic_mode: bool,
    ) -> TokenStream {
        let (runtime, mode, mut generics) =
            (names::runtime(), names::mode(), self.generics.clone());
        if generic_mode {
            generics.params.push(parse_quote!(#mode: #runtime::Mode));
        }
        let tape: TokenStream = match (generic_mode, &self.tied_to) {
            (true, _) => mode.into_token_stream(),
            (_, Some(_)) => quote!(#runtime::Either),
            _ => quote!(#runtime::Tape),
        };
        let (shadows, Self { types, result, result_shadow, .. }) = (self.shadow_tuple(), self);
        let (pullback, values, receiver) = (
            self.pullback_type(erased, result_shadow, &shadows),
            self.values(),
            receiver.into_iter(),
        );
        let tape = self.tape_type(tape, &mut generics);
        let mut result = generics::capturing(result, &generics).into_token_stream();
        if let (Some(iteration), Some(item_shadow)) =
            (Iteration::behind(&self.result), &self.flows.result)
        {
            result = iteration.result(item_shadow);
        }
        let (parameters, _, bounds) = generics.split_for_impl();
        code!(Span::call_site() =>
            fn #name #parameters(#(#receiver,)* tape: #tape, shadows: #shadows, #(#values: #types),*)
                -> (#result, #result_shadow, #pullback) #bounds
        )
    }

    /// The signature of the method by which a call enters a trait's rule.
    pub fn entry(
        &self,
        name: &Ident,
        receiver: &syn::Receiver,
        parameters: Option<&TokenStream>,
        generic_mode: bool,
    ) -> TokenStream {
        let mut rule = Self { tied_to: parameters.cloned(), ..self.clone() };
        let is_moved: bool = matches!(receiver.kind, ReceiverKind::Value);
        rule.generics =
            bounded(&rule.generics, is_moved.then(|| parse_quote!(Self: ::core::marker::Sized)));
        let receiver = syn::Receiver { attrs: Vec::new(), mutability: None, ..receiver.clone() };
        rule.signature(name, Some(receiver.into_token_stream()), true, generic_mode)
    }

    /// The type of the marker that announces this rule.
    pub fn found(&self) -> TokenStream {
        self.found_with(self.receiver.as_ref().map_or(quote!(ByRef), access), quote!(Anywhere))
    }

    /// The same for a method, which another may hide.
    pub fn found_as_method(&self, owner: &Owner) -> TokenStream {
        let rule = Self { tied_to: owner.trait_parameters(), ..self.clone() };
        let place: TokenStream =
            if owner.is_in_trait() { quote!(AsRule) } else { quote!(Inherent) };
        match &self.receiver {
            Some(receiver) if !matches!(receiver.kind, ReceiverKind::Typed(..)) => {
                rule.found_with(access(receiver), place)
            }
            _ => rule.found(),
        }
    }

    /// The same for a call by path, where the receiver is one more argument.
    pub fn found_by_path(&self) -> TokenStream {
        self.found_with(quote!(ByRef), quote!(Anywhere))
    }

    pub fn found_in_companion(&self) -> TokenStream {
        self.found_with(quote!(ByOwner), quote!(Anywhere))
    }

    fn found_with(&self, access: TokenStream, place: TokenStream) -> TokenStream {
        let runtime = names::runtime();
        let result = if can_annotate(&self.result) && !self.returns_function {
            quote!(SameResult)
        } else {
            quote!(OpaqueResult)
        };
        let result: TokenStream = match &self.tied_to {
            Some(parameters) => quote!(#runtime::OfTrait<#runtime::#result, #parameters>),
            None => quote!(#runtime::#result),
        };
        quote!(#runtime::Found<#runtime::#access, #result, #runtime::#place>)
    }

    fn is_float(&self, ty: &impl ToTokens) -> bool {
        let name = ty.to_token_stream().to_string();
        vocabulary::is_float_type(&name) || self.context.scalars.contains(&name)
    }

    fn is_number(&self, ty: &Type) -> bool {
        self.is_float(ty) || vocabulary::is_integer_type(&ty.to_token_stream().to_string())
    }
}

fn receiver_type(receiver: &syn::Receiver) -> Type {
    match &receiver.kind {
        ReceiverKind::Reference(_, lifetime, mutable) => parse_quote!(&#lifetime #mutable Self),
        ReceiverKind::Typed(_, ty) => (**ty).clone(),
        _ => parse_quote!(Self),
    }
}

/// How a method takes its receiver.
pub fn access(receiver: &syn::Receiver) -> TokenStream {
    match &receiver.kind {
        ReceiverKind::Reference(_, _, Some(_)) => quote!(ByMut),
        ReceiverKind::Reference(..) => quote!(ByRef),
        _ => quote!(ByValue),
    }
}

pub(crate) fn span_of(ty: &Type) -> Span {
    names::generated(ty.span())
}
