//! The arguments of `#[differentiable(..)]`, and the marks on a function's parts.

use crate::{check::Demand, custom::Form, names, signature::Types, syntax};
use darling::{FromMeta, ast::NestedMeta, util::PathList};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, FnArg, Result, Signature, Token, WherePredicate, punctuated::Punctuated,
};

#[derive(Clone, Default, FromMeta)]
pub struct Arguments {
    wrt: Option<PathList>,
    vjp: Option<syn::Path>,
    vjp_in_place: Option<syn::Path>,
    jvp: Option<syn::Path>,
    pub higher_order: darling::util::Flag,
    /// On a trait: that each impl has derivatives. It is `source` that reads this.
    pub required: darling::util::Flag,
    /// From `where(..)`, which is no path and so is parsed apart.
    #[darling(skip)]
    pub bounds: Vec<WherePredicate>,
    /// From `__demand(..)`, which only the attribute on a module writes.
    #[darling(skip)]
    pub demand: Demand,
    /// From the annotated macros that the item calls.
    #[darling(skip)]
    pub macros: crate::expand::Answers,
}

impl Arguments {
    pub fn parse(tokens: TokenStream) -> Result<Self> {
        let (mut bounds, mut named, mut demand) = (Vec::new(), Vec::new(), Demand::default());
        let parser = |input: ParseStream| {
            while !input.is_empty() {
                if input.parse::<Option<Token![where]>>()?.is_some() {
                    let content;
                    syn::parenthesized!(content in input);
                    bounds.extend(Punctuated::<WherePredicate, Token![,]>::parse_terminated(
                        &content,
                    )?);
                } else if input.fork().parse::<syn::Ident>().is_ok_and(|name| name == "__demand") {
                    let calls = Punctuated::<syn::Ident, Token![,]>::parse_terminated;
                    demand.0.extend(input.parse::<syn::MetaList>()?.parse_args_with(calls)?);
                } else {
                    named.push(input.parse::<NestedMeta>()?);
                }
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            Ok(())
        };
        parser.parse2(tokens)?;
        let arguments = Self::from_list(&named).map_err(|error| {
            Error::new(
                error.span(),
                format!("`#[differentiable]` takes `wrt(..)`, `where(..)`, `vjp =`, `vjp_in_place =`, `jvp =`, `higher_order` and `required`: {error}"),
            )
        })?;
        if let (Some(_), Some(second)) = (&arguments.vjp, &arguments.vjp_in_place) {
            return Err(Error::new_spanned(
                second,
                "a derivative has a `vjp` or a `vjp_in_place`: remove one",
            ));
        }
        Ok(Self { bounds, demand, ..arguments })
    }

    pub fn with_macros(self, macros: crate::expand::Answers) -> Self {
        Self { macros, ..self }
    }

    /// The hand-written rules for reverse mode and for forward mode. Either stands in for the other.
    pub fn custom_rules(&self) -> Option<[(Form, syn::Path); 2]> {
        let rule = |form: Form, path: &Option<syn::Path>| Some((form, path.clone()?));
        let reverse = rule(Form::Vjp, &self.vjp).or(rule(Form::VjpInPlace, &self.vjp_in_place));
        let forward = rule(Form::Jvp, &self.jvp);
        Some([reverse.clone().or(forward.clone())?, forward.or(reverse)?])
    }

    /// The arguments for the functions of a block, which takes no `wrt` itself.
    pub fn for_block(&self) -> Result<Self> {
        if let Some([(_, path), _]) = self.custom_rules() {
            return Err(Error::new_spanned(
                path,
                "a custom derivative goes on a function, not on its block",
            ));
        }
        match self.wrt.as_deref().and_then(|names| names.first()) {
            Some(name) => Err(Error::new_spanned(
                name,
                "`wrt` goes on a function: put `#[differentiable(wrt(..))]` on each",
            )),
            None => Ok(self.clone()),
        }
    }

    /// Takes the marks off a function in an annotated block. `None` if it is to be left alone.
    pub fn for_member(&self, attributes: &mut Vec<Attribute>) -> Result<Option<Self>> {
        let own = take(attributes, "differentiable");
        if take(attributes, "no_derivative").is_some() {
            return Ok(None);
        }
        let mut arguments = match own.map(|attribute| attribute.meta) {
            Some(syn::Meta::List(list)) => Self::parse(list.tokens)?,
            _ => Self::default(),
        };
        arguments.bounds.extend(self.bounds.iter().cloned());
        arguments.macros = self.macros.clone();
        Ok(Some(arguments))
    }

    /// For each parameter, whether the function is differentiated with respect to it.
    pub fn differentiated(&self, signature: &Signature) -> Result<Vec<bool>> {
        for path in self.wrt.iter().flat_map(|list| list.iter()) {
            if !signature.inputs.iter().any(|input| is_named(input, path)) {
                let (name, function) =
                    (syntax::segment(path, 0).unwrap_or_default(), &signature.ident);
                return Err(Error::new_spanned(
                    path,
                    format!(
                        "cannot differentiate with respect to `{name}`: `{function}` has no such parameter"
                    ),
                ));
            }
        }
        let chosen = |input: &FnArg| {
            let (FnArg::Receiver(syn::Receiver { attrs, .. })
            | FnArg::Typed(syn::PatType { attrs, .. })) = input;
            position(attrs, "no_derivative").is_none()
                && self
                    .wrt
                    .as_ref()
                    .is_none_or(|list| list.iter().any(|path| is_named(input, path)))
        };
        Ok(signature.inputs.iter().map(chosen).collect())
    }

    /// Refuses each parameter in `wrt` whose type can have no derivative. A generic one may have one.
    pub fn check_named(&self, signature: &Signature, types: &Types) -> TokenStream {
        let check = |path: &syn::Path| {
            let input = signature.inputs.iter().find(|input| is_named(input, path))?;
            let FnArg::Typed(syn::PatType { ty, .. }) = input else { return None };
            let message = format!(
                "cannot differentiate with respect to `{}`: its type has no derivative",
                syntax::segment(path, 0)?
            );
            let (runtime, shadow) = (names::runtime(), types.shadow(ty));
            let span = names::generated(path.span());
            let (bound, parameter) =
                (names::unique("Varies", span), names::unique("Parameter", span));
            (!types.is_generic(ty)).then(|| quote_spanned!(span=> {
                #[diagnostic::on_unimplemented(
                    message = #message,
                    label = "this parameter is a constant",
                    note = "leave it out of `wrt`, or give it a type with floats that is `Differentiable`"
                )]
                trait #bound {}
                struct #parameter<const IS_CONSTANT: bool>;
                #[diagnostic::do_not_recommend]
                impl #bound for #parameter<false> {}
                let _: &dyn #bound = &#parameter::<{ <#shadow as #runtime::Shadow>::INERT }>;
            }))
        };
        self.wrt.iter().flat_map(|list| list.iter()).filter_map(check).collect()
    }
}

fn is_named(input: &FnArg, path: &syn::Path) -> bool {
    path.get_ident().is_some_and(|name| match input {
        FnArg::Receiver(_) => name == "self",
        FnArg::Typed(typed) => syntax::identifiers(typed.pat.to_token_stream())
            .iter()
            .any(|bound| syntax::name(bound) == syntax::name(name)),
    })
}

pub fn position(attributes: &[Attribute], name: &str) -> Option<usize> {
    attributes
        .iter()
        .position(|attribute| syntax::segment(attribute.path(), 0).is_some_and(|last| last == name))
}

pub fn take(attributes: &mut Vec<Attribute>, name: &str) -> Option<Attribute> {
    position(attributes, name).map(|at| attributes.remove(at))
}

/// Takes `#[no_derivative]` off the parameters, where rustc would not know it.
pub fn unmark(signature: &mut Signature) {
    for input in &mut signature.inputs {
        let (FnArg::Receiver(syn::Receiver { attrs, .. })
        | FnArg::Typed(syn::PatType { attrs, .. })) = input;
        take(attrs, "no_derivative");
    }
}
