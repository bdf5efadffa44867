//! An impl of one of std's traits has no room for hidden methods, so its derivative is an impl of a
//! trait of the runtime.

use super::{Arguments, arguments, generated, hiding};
use crate::names::code;
use crate::signature::{Body, Owner, Rule, Types, bounded};
use crate::source::{self, Declaration};
use crate::{names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{ImplItem, ItemImpl, Result, Type};

pub(super) struct Overload {
    name: String,
    module: &'static str,
    method: &'static str,
    /// The trait's type argument.
    argument: Type,
}

/// The traits of std whose impls have a derivative, each with its module and its method.
const OVERLOADS: &[(&str, &str, &str)] = &[
    ("Add", "ops", "add"),
    ("Sub", "ops", "sub"),
    ("Mul", "ops", "mul"),
    ("Div", "ops", "div"),
    ("Rem", "ops", "rem"),
    ("Neg", "ops", "neg"),
    ("AddAssign", "ops", "add_assign"),
    ("SubAssign", "ops", "sub_assign"),
    ("MulAssign", "ops", "mul_assign"),
    ("DivAssign", "ops", "div_assign"),
    ("RemAssign", "ops", "rem_assign"),
    ("Index", "ops", "index"),
    ("IndexMut", "ops", "index_mut"),
    ("From", "convert", "from"),
    ("AsRef", "convert", "as_ref"),
];

/// Those that a module's attribute does not reach, as they mostly need no derivative.
const ON_REQUEST: &[(&str, &str, &str)] = &[
    ("Into", "convert", "into"),
    ("Clone", "clone", "clone"),
    ("Deref", "ops", "deref"),
    ("DerefMut", "ops", "deref_mut"),
    ("Iterator", "iter", "next"),
    ("IntoIterator", "iter", "into_iter"),
    ("Sum", "iter", "sum"),
    ("Product", "iter", "product"),
    ("FromIterator", "iter", "from_iter"),
    ("Extend", "iter", "extend"),
];

fn functions(block: &ItemImpl) -> impl Iterator<Item = &syn::Ident> {
    block
        .items
        .iter()
        .filter_map(|item| if let ImplItem::Fn(it) = item { Some(&it.sig.ident) } else { None })
}

impl Overload {
    /// The trait of std that `block` seems to implement. [`Overload::confirm`] has rustc check that.
    pub fn of(block: &ItemImpl) -> Option<Self> {
        let last = block.trait_.as_ref()?.0.segments.last()?;
        let &(name, module, method) =
            OVERLOADS.iter().chain(ON_REQUEST).find(|(name, ..)| last.ident == name)?;
        let has_others: bool = name == "Iterator" || name == "Clone";
        let fits: bool = functions(block).any(|it| it == method)
            && (has_others || functions(block).all(|it| it == method))
            && syntax::type_arguments(&last.arguments).count() <= usize::from(name != "Neg");
        let argument = syntax::type_arguments(&last.arguments).next().unwrap_or(&block.self_ty);
        let this: TokenStream = block.self_ty.to_token_stream();
        let argument: Type = syn::parse2(syntax::replaced(quote!(#argument), &|it| {
            (it == "Self").then(|| this.clone())
        }))
        .ok()?;
        fits.then(|| Self { name: name.to_owned(), module, method, argument })
    }

    pub fn is_on_request(&self) -> bool {
        ON_REQUEST.iter().any(|(name, ..)| self.name == *name)
    }

    /// Refuses a trait that only has the name of std's: not every type that has the one has the other.
    fn confirm(&self, block: &ItemImpl) -> Option<TokenStream> {
        let (path, _) = block.trait_.as_ref()?;
        let (written, last) = (syntax::bare(path), path.segments.last()?);
        let (module, name) = (format_ident!("{}", self.module), format_ident!("{}", self.name));
        let given = syntax::type_arguments(&last.arguments).next().map(|_| quote!(<Argument>));
        let (attributes, span) = (generated(&block.attrs), names::generated(last.ident.span()));
        let message = format!(
            "cannot differentiate this impl: `{name}` is taken for `std::{module}::{name}`, and is another trait"
        );
        Some(quote_spanned! {span=>
            #attributes
            const _: () = {
                #[diagnostic::on_unimplemented(
                    message = #message,
                    note = "give the trait another name, or import it under one"
                )]
                trait Written<Argument> {}
                #[diagnostic::do_not_recommend]
                impl<Implementor: #written #given, Argument> Written<Argument> for Implementor {}
                trait InStd<Argument>: Written<Argument> {}
                impl<Implementor: ::core::#module::#name #given, Argument> InStd<Argument> for Implementor {}
            };
        })
    }

    /// Looks for the inherent functions that hide a conversion.
    fn hiders(&self, block: &ItemImpl) -> TokenStream {
        let mut source = syntax::ungrouped_type(&self.argument);
        while let Type::Reference(reference) = source {
            source = &reference.elem;
        }
        let this: &Type = syntax::pointee(&block.self_ty).unwrap_or(&block.self_ty);
        let asked: &[(&Type, &str)] = match self.name.as_str() {
            "From" => &[(&block.self_ty, "from"), (source, "into")],
            "Neg" | "Into" | "AsRef" | "IntoIterator" => &[(this, self.method)],
            name if name == "Extend" || vocabulary::operator_of_trait(name).is_some() => {
                &[(&block.self_ty, self.method)]
            }
            _ => &[],
        };
        let arity: usize = 1 + usize::from(
            self.name == "Extend" || vocabulary::is_operator_method(self.method, 2),
        );
        let conditions: Vec<_> =
            block.attrs.iter().filter(|it| it.path().is_ident("cfg")).collect();
        let lookup = |(ty, name): &(&Type, &str)| {
            let names_self = syntax::identifiers(quote!(#ty)).iter().any(|word| word == "Self");
            let items =
                hiding::recorded(ty, &block.generics, &[hiding::Function::new(name, arity)]);
            items
                .filter(|_| !names_self && (self.name == "From" || is_own(ty)))
                .map(|items| quote!(#(#conditions)* #items))
        };
        asked.iter().filter_map(lookup).collect()
    }

    pub fn expand(
        &self,
        arguments: &Arguments,
        mut block: ItemImpl,
        owner: Owner,
    ) -> Result<TokenStream> {
        let confirmation: Option<TokenStream> = self.confirm(&block);
        match &*self.name {
            "Clone" => return Ok(super::clone::expand(arguments, block, owner, confirmation)),
            "Deref" | "DerefMut" => return super::deref::expand(block, &owner, confirmation),
            _ => {}
        }
        let mut functions = block
            .items
            .iter_mut()
            .filter_map(|item| if let ImplItem::Fn(it) = item { Some(it) } else { None });
        // Rustc reports a method that does not fit the trait.
        let has_receiver: bool = !["From", "Sum", "Product", "FromIterator"].contains(&&*self.name);
        let method = functions
            .find(|it| it.sig.ident == self.method && it.sig.receiver().is_some() == has_receiver);
        let Some(method) = method else { return Ok(quote!(#block)) };
        let Some(arguments) = arguments.for_member(&mut method.attrs)? else {
            return Ok(quote!(#block));
        };
        let (mut rule, source) =
            (Rule::new(&method.sig, &arguments, &owner)?, method.block.clone());
        let types = Types::new(&syn::Generics::default(), &owner, &[]);
        let (own, argument) = (types.shadow(&block.self_ty), &self.argument);
        let in_hand = self.name.ends_with("Assign") && rule.take_receiver_in_hand(&source, &own);
        arguments::unmark(&mut method.sig);

        // What names the method's own parameters stays with the method.
        let own_parameters: Vec<syn::Ident> = crate::signature::arguments_of(&rule.generics);
        let needed = rule.generics.where_clause.iter().flat_map(|clause| clause.predicates.clone());
        let needed = needed.filter(|it| {
            !syntax::identifiers(quote!(#it)).iter().any(|name| own_parameters.contains(name))
        });
        let generics = bounded(&block.generics, needed);
        let (parameters, _, bounds) = generics.split_for_impl();
        let (attributes, this) = (generated(&block.attrs), &block.self_ty);
        let implement = |name: TokenStream, ty: TokenStream, items: TokenStream| {
            let runtime = names::runtime();
            quote!(#attributes impl #parameters #runtime::#name for #ty #bounds { #items })
        };
        let Body { statements, erased, inline, errors, .. } =
            rule.body(&super::inner::hide_companions(&source));
        let parts = Parts {
            rule: &rule,
            statements,
            erased,
            inline,
            argument: &self.argument,
            this,
            implement: &implement,
        };
        let derivative = match self.name.as_str() {
            "From" => parts.conversion(),
            "AsRef" => parts.view(),
            "Into" => parts.reverse_conversion(),
            "Iterator" => {
                parts.iterator(owner.associated.first().map(|(_, item)| types.shadow(item)))
            }
            "IntoIterator" => parts.collection(),
            "Extend" => parts.method(quote!(ExtendRule<#argument>), quote!()),
            "Sum" | "Product" | "FromIterator" => parts.consumer(&self.name),
            "Index" | "IndexMut" => parts.index(&self.name),
            name if name.ends_with("Assign") => parts.assignment(name, own, in_hand),
            // Rustc reports a missing `Output`.
            name => match owner.associated.first() {
                Some((_, output)) => parts.operator(name, output),
                None => TokenStream::new(),
            },
        };
        let has_method: bool = vocabulary::operator_of_trait(&self.name).is_some() && is_own(this);
        let name = format_ident!("{}", self.name);
        let as_method = has_method.then(|| {
            implement(quote!(operator_methods::#name<#argument>), quote!(#this), quote!())
        });
        let (hiders, block) = (self.hiders(&block), super::implementation::unmarked(block.clone()));
        Ok(quote!(#errors #confirmation #block #derivative #as_method #hiders))
    }
}

/// Whether `ty` seems to be a struct or an enum.
fn is_own(ty: &Type) -> bool {
    syntax::type_head(ty).is_some_and(|(name, _)| {
        !vocabulary::has_no_lifetime(&name) && !source::declares(Declaration::FloatAlias, &name)
    })
}

struct Parts<'a> {
    rule: &'a Rule,
    statements: TokenStream,
    erased: bool,
    inline: TokenStream,
    argument: &'a Type,
    this: &'a Type,
    /// Writes `impl Trait for Type { items }`.
    implement: &'a dyn Fn(TokenStream, TokenStream, TokenStream) -> TokenStream,
}

impl Parts<'_> {
    /// The type of an operator's pullback, which wraps the body's as `wrapper<..>`.
    fn pullback(&self, wrapper: TokenStream, seed: &TokenStream) -> TokenStream {
        let (runtime, inner) = (
            names::runtime(),
            self.rule.pullback_type(self.erased, seed, &self.rule.shadow_tuple()),
        );
        quote!(#runtime::#wrapper #inner>)
    }

    fn operator(&self, name: &str, output: &Type) -> TokenStream {
        let Self { rule, statements, inline, argument, this, .. } = self;
        let (runtime, mode, op, span) =
            (names::runtime(), names::mode(), format_ident!("{name}"), Span::call_site());
        let (receiver, left, shadow) = (&rule.receiver, &rule.shadows[0], &rule.result_shadow);
        let (rhs, parameter, right) =
            match (rule.values().first(), rule.types.first(), rule.shadows.get(1)) {
                (Some(value), Some(ty), Some(right)) => {
                    (quote!(#argument), quote!(#value: #ty), right.clone())
                }
                _ => (quote!(#runtime::Unary), quote!(_: #runtime::Unary), quote!(#runtime::Nil)),
            };
        let (pullback, narrow, given) = match rule.shadows.len() {
            1 => (
                self.pullback(quote!(OverloadedUnary<), shadow),
                code!(span => let shadows = (shadows.0,);),
                code!(span => #runtime::OverloadedUnary(pullback)),
            ),
            _ => {
                let pullback = rule.pullback_type(self.erased, shadow, &rule.shadow_tuple());
                (pullback, quote!(), code!(span => pullback))
            }
        };
        let items = code!(span =>
            type Output = #output;
            type Shadows = (#left, #right);
            type Shadow = #shadow;
            #inline
            fn apply<#mode: #runtime::Mode>(#receiver, #parameter, tape: &#mode, shadows: (#left, #right)) -> (#output, #shadow, #pullback) {
                #narrow
                #statements
                (value, shadow, #given)
            }
        );
        (self.implement)(quote!(Operator<#runtime::op::#op, #rhs>), quote!(#this), items)
    }

    /// The body goes into an impl for the type itself, where `Self` means what it did.
    fn assignment(&self, name: &str, left: TokenStream, in_hand: bool) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, mode, op, span) =
            (names::runtime(), names::mode(), format_ident!("{name}"), Span::call_site());
        let (right, shadows) = (rule.shadows.last(), rule.shadow_tuple());
        let signature = rule.signature(
            &format_ident!("assign"),
            rule.receiver.as_ref().map(|receiver| quote!(#receiver)),
            self.erased,
            true,
        );
        let (shadow, inline) = (&rule.result_shadow, &self.inline);
        let body = code!(span =>
            type Shadows = #shadows;
            type Shadow = #shadow;
            #inline #signature { #statements (value, shadow, pullback) }
        );
        let assign = quote!(<#this as #runtime::AssignRule<#runtime::op::#op, #argument>>::assign);
        let (wrapper, call) = match in_hand {
            true => (
                quote!(AssignedInHand<),
                code!(span =>
                    let (_, left, pullback) = #assign(self, tape, (#runtime::InHand(left), right), rhs);
                    ((), left.0, #runtime::AssignedInHand(pullback))
                ),
            ),
            false => (
                quote!(Assigned<#left,),
                code!(span =>
                    let cell = tape.cell(left);
                    let (_, _, pullback) = #assign(self, tape, (#runtime::Mut::new(cell), right), rhs);
                    ((), cell.load(tape), #runtime::Assigned(cell, pullback))
                ),
            ),
        };
        let pullback = self.pullback(wrapper, shadow);
        let operator = code!(span =>
            type Output = ();
            type Shadows = (#left, #right);
            type Shadow = #left;
            #[inline(always)]
            fn apply<#mode: #runtime::Mode>(self, rhs: #argument, tape: &#mode, (left, right): (#left, #right)) -> ((), #left, #pullback) {
                #call
            }
        );
        let body =
            (self.implement)(quote!(AssignRule<#runtime::op::#op, #argument>), quote!(#this), body);
        let operator = (self.implement)(
            quote!(Operator<#runtime::op::#op, #argument>),
            quote!(&mut #this),
            operator,
        );
        quote!(#body #operator)
    }

    fn index(&self, name: &str) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, name, values) =
            (names::runtime(), format_ident!("{name}Rule"), rule.values());
        let Rule { receiver, types, shadows, result, result_shadow, .. } = rule;
        let (own, index) = (shadows.first(), shadows.last());
        let items = code!(crate::signature::span_of(argument) =>
            #[inline]
            fn index_rule(#receiver, tape: &impl #runtime::Mode, this: #own, #(#values: #types),*) -> #runtime::Indexing<#result, #result_shadow, #own> {
                #runtime::inert(#runtime::unknown::<#index>());
                let shadows = (this, #runtime::zero::<#index>());
                #statements
                (value, shadow, #runtime::erased(tape, move |seed| {
                    let (this, _): (#own, #index) = #runtime::Pullback::run(pullback, seed);
                    this
                }))
            }
        );
        (self.implement)(quote!(#name<#argument>), quote!(#this), items)
    }

    fn view(&self) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, receiver, span) = (names::runtime(), &rule.receiver, Span::call_site());
        let (name, shadows) = (names::rule(&format_ident!("as_ref"), 1), rule.shadow_tuple());
        let signature = code!(span =>
            #[inline]
            fn #name(#receiver, tape: &impl #runtime::Mode, shadows: #shadows) -> #runtime::Viewed<'_, Self, #argument>
        );
        let this_value = receiver.as_ref().map(|receiver| receiver.self_token);
        let own = code!(span => #signature { #statements (value, shadow, #runtime::erase(tape, pullback)) });
        let bound = code!(span => #signature { #runtime::OwnAsRef::<#argument>::#name(#this_value, tape, shadows) });
        let own = (self.implement)(quote!(OwnAsRef<#argument>), quote!(#this), own);
        let bound = (self.implement)(quote!(AsRefBound<#argument>), quote!(#this), bound);
        quote!(#own #bound)
    }

    /// An impl of the runtime's trait `name`, whose method `rule` has the form of any method's derivative.
    fn method(&self, name: TokenStream, types: TokenStream) -> TokenStream {
        let receiver: Option<TokenStream> =
            self.rule.receiver.as_ref().map(ToTokens::to_token_stream);
        let function: TokenStream = self.function("rule", receiver);
        (self.implement)(name, self.this.to_token_stream(), quote!(#types #function))
    }

    fn function(&self, name: &str, receiver: Option<TokenStream>) -> TokenStream {
        let (runtime, statements) = (names::runtime(), &self.statements);
        let signature: TokenStream =
            self.rule.signature(&format_ident!("{name}"), receiver, true, true);
        code!(Span::call_site() => #[inline] #signature { #statements (value, shadow, #runtime::erase(tape, pullback)) })
    }

    fn iterator(&self, item: Option<TokenStream>) -> TokenStream {
        self.method(quote!(IteratorRule), quote!(type ItemShadow = #item;))
    }

    fn collection(&self) -> TokenStream {
        let (from, shadow) = (self.rule.shadows.first(), &self.rule.result_shadow);
        self.method(quote!(IntoIteratorRule), quote!(type From = #from; type Shadow = #shadow;))
    }

    fn consumer(&self, name: &str) -> TokenStream {
        let (runtime, name, argument) = (names::runtime(), format_ident!("{name}"), self.argument);
        (self.implement)(
            quote!(ConsumerRule<#runtime::consumer::#name, #argument>),
            self.this.to_token_stream(),
            self.function("consume", None),
        )
    }

    fn reverse_conversion(&self) -> TokenStream {
        let Self { rule, argument, this, .. } = self;
        let (runtime, from, to) = (names::runtime(), rule.shadows.first(), &rule.result_shadow);
        let own: TokenStream = self.method(quote!(IntoRule<#argument, #from, #to>), quote!());
        let items: TokenStream = code!(Span::call_site() =>
            type From = #from;
            type Shadow = #to;
            #[inline]
            fn from_rule(tape: &impl #runtime::Mode, from: #from, value: #this) -> (Self, #to, #runtime::Erased<#to, (#from,)>) {
                #runtime::IntoRule::<Self, #from, #to>::rule(value, tape, (from,))
            }
        );
        let from: TokenStream = (self.implement)(quote!(FromRule<#this>), quote!(#argument), items);
        quote!(#own #from)
    }

    fn conversion(&self) -> TokenStream {
        let Self { rule, statements, argument, this, .. } = self;
        let (runtime, values, Rule { types, shadows, result_shadow, .. }) =
            (names::runtime(), rule.values(), rule);
        let from = shadows.first();
        let items = code!(Span::call_site() =>
            type From = #from;
            type Shadow = #result_shadow;
            #[inline]
            fn from_rule(tape: &impl #runtime::Mode, from: #from, #(#values: #types),*) -> (Self, #result_shadow, #runtime::Erased<#result_shadow, (#from,)>) {
                let shadows = (from,);
                #statements
                (value, shadow, #runtime::erase(tape, pullback))
            }
        );
        (self.implement)(quote!(FromRule<#argument>), quote!(#this), items)
    }
}
