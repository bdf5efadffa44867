//! An impl of one of std's traits has no room for hidden methods, so its derivative is an impl of a
//! trait of the runtime.

mod element;
mod forwarding;
mod parts;

use super::{Arguments, arguments, generated, hiding};
use crate::signature::{Body, Owner, Rule, Types, bounded};
use crate::source::{self, Declaration};
use crate::{names, syntax, vocabulary};
use parts::Parts;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{GenericParam, ImplItem, ItemImpl, Result, Type};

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
    ("AsMut", "convert", "as_mut"),
    ("TryFrom", "convert", "try_from"),
    ("Clone", "clone", "clone"),
    ("Deref", "ops", "deref"),
    ("DerefMut", "ops", "deref_mut"),
    ("Iterator", "iter", "next"),
    ("IntoIterator", "iter", "into_iter"),
    ("Sum", "iter", "sum"),
    ("Product", "iter", "product"),
    ("FromIterator", "iter", "from_iter"),
    ("Extend", "iter", "extend"),
    ("Not", "ops", "not"),
    ("BitAnd", "ops", "bitand"),
    ("BitOr", "ops", "bitor"),
    ("BitXor", "ops", "bitxor"),
    ("Shl", "ops", "shl"),
    ("Shr", "ops", "shr"),
    ("BitAndAssign", "ops", "bitand_assign"),
    ("BitOrAssign", "ops", "bitor_assign"),
    ("BitXorAssign", "ops", "bitxor_assign"),
    ("ShlAssign", "ops", "shl_assign"),
    ("ShrAssign", "ops", "shr_assign"),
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
            && syntax::type_arguments(&last.arguments).count()
                <= usize::from(name != "Neg" && name != "Not");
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

    /// Looks for the inherent functions that hide the trait's.
    fn hiders(&self, block: &ItemImpl) -> TokenStream {
        let mut source = syntax::ungrouped_type(&self.argument);
        while let Type::Reference(reference) = source {
            source = &reference.elem;
        }
        let this: &Type = syntax::pointee(&block.self_ty).unwrap_or(&block.self_ty);
        let conditions: Vec<_> =
            block.attrs.iter().filter(|it| it.path().is_ident("cfg")).collect();
        if self.name == "Iterator" {
            let methods: Vec<hiding::Function> = vocabulary::iterator_methods()
                .map(|(name, arity)| hiding::Function::new(name, arity))
                .collect();
            let items: Option<TokenStream> = hiding::recorded(this, &block.generics, &methods);
            return items.map(|items| quote!(#(#conditions)* #items)).unwrap_or_default();
        }
        let asked: &[(&Type, &str)] = match self.name.as_str() {
            "From" => &[(&block.self_ty, "from"), (source, "into")],
            "TryFrom" => &[(&block.self_ty, "try_from"), (source, "try_into")],
            "Neg" | "Into" | "AsRef" | "AsMut" | "IntoIterator" => &[(this, self.method)],
            name if name == "Extend" || vocabulary::operator_of_trait(name).is_some() => {
                &[(shared(&block.self_ty).unwrap_or(&block.self_ty), self.method)]
            }
            _ => &[],
        };
        let arity: usize = 1 + usize::from(
            self.name == "Extend" || vocabulary::is_operator_method(self.method, 2),
        );
        let lookup = |(ty, name): &(&Type, &str)| {
            let names_self = syntax::identifiers(quote!(#ty)).iter().any(|word| word == "Self");
            let mut function = hiding::Function::new(name, arity);
            // The call of a reference's operator does not look for an inherent method's rule.
            function.ignores_rules = vocabulary::operator_of_trait(&self.name).is_some()
                && shared(&block.self_ty).is_some()
                && !source::declares(Declaration::InherentFunction, name);
            let items = hiding::recorded(ty, &block.generics, &[function]);
            items
                .filter(|_| !names_self && (self.name.ends_with("From") || is_own(ty)))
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
            "Iterator"
                if let Some(other) =
                    functions(&block).find(|it| *it != "next" && *it != "size_hint") =>
            {
                let message = format!(
                    "cannot differentiate an iterator with its own `{other}`, as a derivative calls only `next`: remove it, or make it an inherent method with another name"
                );
                return Err(syn::Error::new(other.span(), message));
            }
            _ => {}
        }
        let mut functions = block
            .items
            .iter_mut()
            .filter_map(|item| if let ImplItem::Fn(it) = item { Some(it) } else { None });
        // Rustc reports a method that does not fit the trait.
        let has_receiver: bool =
            !["From", "TryFrom", "Sum", "Product", "FromIterator"].contains(&&*self.name);
        let method = functions
            .find(|it| it.sig.ident == self.method && it.sig.receiver().is_some() == has_receiver);
        let Some(method) = method else { return Ok(quote!(#block)) };
        let Some(arguments) = arguments.for_member(&mut method.attrs)? else {
            return Ok(quote!(#block));
        };
        let mut rule: Rule = Rule::new(&method.sig, &arguments, &owner)?;
        let source: syn::Block =
            forwarding::with_operators(method.block.clone(), self.method, &block.self_ty);
        let types = Types::new(&syn::Generics::default(), &owner, &[]);
        let (own, argument) = (types.shadow(&block.self_ty), &self.argument);
        let in_hand = self.name.ends_with("Assign") && rule.take_receiver_in_hand(&source, &own);
        arguments::unmark(&mut method.sig);
        let pattern = |it: &syn::FnArg| {
            if let syn::FnArg::Typed(it) = it { Some((*it.pat).clone()) } else { None }
        };
        let patterns: Vec<syn::Pat> = method.sig.inputs.iter().filter_map(pattern).collect();

        // What names the method's own parameters stays with the method.
        let own_parameters: Vec<syn::Ident> = crate::signature::arguments_of(&rule.generics);
        let needed = rule.generics.where_clause.iter().flat_map(|clause| clause.predicates.clone());
        let needed = needed.filter(|it| {
            !syntax::identifiers(quote!(#it)).iter().any(|name| own_parameters.contains(name))
        });
        let generics = bounded(&used_generics(&block), needed);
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
            patterns,
            statements,
            erased,
            inline,
            argument: &self.argument,
            this,
            implement: &implement,
        };
        let derivative = match self.name.as_str() {
            "From" | "TryFrom" => {
                parts.conversion(&self.name, self.method, owner.associated.first().map(|it| &it.1))
            }
            "AsRef" | "AsMut" => parts.view(&self.name, self.method),
            "Into" => parts.reverse_conversion(),
            "Iterator" => {
                parts.iterator(owner.associated.first().map(|(_, item)| types.shadow(item)))
            }
            "IntoIterator" => parts.collection(),
            "Extend" => parts.method(quote!(ExtendRule<#argument>), quote!()),
            "Sum" | "Product" | "FromIterator" => parts.consumer(&self.name),
            "Index" | "IndexMut" => parts.index(&self.name, element::Element::of(&source, this)),
            name if name.ends_with("Assign") => parts.assignment(name, own, in_hand),
            // Rustc reports a missing `Output`.
            name => match owner.associated.first() {
                Some((_, output)) => parts.operator(name, output),
                None => TokenStream::new(),
            },
        };
        let core: &Type = shared(this).unwrap_or(this);
        // Rustc can look for an inherent method only on a type that has an example, and not behind a reference.
        let may_be_hidden: bool = (shared(this).is_some()
            || hiding::example(core, &block.generics).is_none())
            && (source::declares(Declaration::InherentFunction, self.method)
                || syntax::type_head(core)
                    .is_some_and(|(name, _)| source::has_unnamed_function(&name)));
        let has_method: bool =
            vocabulary::operator_of_trait(&self.name).is_some() && is_own(core) && !may_be_hidden;
        let name = format_ident!("{}", self.name);
        let as_method = has_method.then(|| {
            implement(quote!(operator_methods::#name<#argument>), quote!(#this), quote!())
        });
        let (hiders, block) = (self.hiders(&block), super::implementation::unmarked(block.clone()));
        // An impl sees its own trait without an import.
        let import = block
            .trait_
            .iter()
            .filter(|(path, _)| path.segments.len() > 1)
            .map(|(path, _)| syntax::importable(path));
        Ok(
            quote!(#errors #confirmation #block #attributes const _: () = { #(use #import as _;)* #derivative }; #as_method #hiders),
        )
    }
}

/// Those of `block` without the lifetimes that it only declares, as macros often do. No pullback could capture them.
fn used_generics(block: &ItemImpl) -> syn::Generics {
    let words: Vec<syn::Ident> = syntax::identifiers(block.to_token_stream());
    let is_unused = |it: &GenericParam| matches!(it, GenericParam::Lifetime(it) if words.iter().filter(|word| **word == it.lifetime.ident).count() == 1);
    let params = block.generics.params.iter().filter(|it| !is_unused(it)).cloned().collect();
    syn::Generics { params, ..block.generics.clone() }
}

/// Whether `ty` seems to be a struct or an enum.
fn is_own(ty: &Type) -> bool {
    syntax::type_head(ty).is_some_and(|(name, _)| {
        !vocabulary::has_no_lifetime(&name) && !source::declares(Declaration::FloatAlias, &name)
    })
}

/// What a `&T` refers to.
fn shared(ty: &Type) -> Option<&Type> {
    let Type::Reference(reference) = syntax::ungrouped_type(ty) else { return None };
    reference.mutability.is_none().then_some(&reference.elem)
}
