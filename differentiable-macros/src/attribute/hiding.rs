//! Looks for the inherent functions that hide a trait's, and have no rule.
//!
//! That takes the type's name, which only an impl has, and the functions' names, which only the trait
//! has. So a trait defines a macro of its own name, which every `use` brings along, and each impl
//! invokes it. The answer is an impl of `HiddenIn`: see `engine/dispatch/hiding.rs`.

use super::generated;
use crate::{names, signature, source, syntax};
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::sync::atomic::{AtomicUsize, Ordering};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    GenericParam, Generics, Ident, ItemImpl, ItemTrait, Result, Signature, Token, Type,
    TypeParamBound, Visibility, WherePredicate, parse_quote,
};

/// A function of a trait, written `name arity is_generic access`.
#[derive(PartialEq)]
pub(super) struct Function {
    name: Ident,
    arity: usize,
    is_generic: bool,
    /// How it takes its receiver, or `ByOwner`.
    access: Ident,
    /// Whether an inherent function hides it even if that has a rule.
    pub ignores_rules: bool,
}

impl Function {
    pub fn new(name: &str, arity: usize) -> Self {
        Self {
            name: format_ident!("{name}"),
            arity,
            is_generic: false,
            access: format_ident!("ByOwner"),
            ignores_rules: false,
        }
    }

    /// One that may be configured out counts as generic, as no path to it is sure to be valid.
    pub fn of(signature: &Signature, attributes: &[syn::Attribute]) -> Self {
        let has_impl = syntax::identifiers(signature.inputs.to_token_stream())
            .iter()
            .any(|word| word == "impl");
        let is_generic = has_impl
            || attributes.iter().any(|attribute| attribute.path().is_ident("cfg"))
            || signature.generics.where_clause.is_some()
            || !signature::arguments_of(&signature.generics).is_empty();
        let access: TokenStream = signature.receiver().map_or(quote!(ByOwner), signature::access);
        Self {
            name: signature.ident.clone(),
            arity: signature.inputs.len(),
            is_generic,
            access: parse_quote!(#access),
            ignores_rules: false,
        }
    }

    /// Whether an inherent function of this name is likely to have parameters that nothing infers.
    fn may_be_generic(&self) -> bool {
        const IN_STD: &str = "and and_then as_array binary_search_by concat dedup_by drain fill_with \
            filter get get_mut join map map_or retain sort sort_by sort_unstable split zip";
        self.is_generic || IN_STD.split_whitespace().any(|name| self.name == name)
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { name, arity, is_generic, access, .. } = self;
        tokens.extend(quote!(#name #arity #is_generic #access));
    }
}

impl Parse for Function {
    fn parse(input: ParseStream) -> Result<Self> {
        let (name, arity) = (input.parse()?, input.parse::<syn::LitInt>()?.base10_parse()?);
        Ok(Self {
            name,
            arity,
            is_generic: input.parse::<syn::LitBool>()?.value,
            access: input.parse()?,
            ignores_rules: false,
        })
    }
}

/// The macro of a trait's name, which passes its `functions` on to [`expand`], and has one more `rule`.
pub(super) fn declare(
    declaration: &ItemTrait,
    functions: &[Function],
    rule: &TokenStream,
) -> TokenStream {
    // Exported macros share the crate's root, and one span may stand for many traits.
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let (name, visibility) = (&declaration.ident, &declaration.vis);
    let unique = format_ident!("__functions_of_{}_{}", name, COUNT.fetch_add(1, Ordering::Relaxed));
    let import: syn::Path = syntax::importable(&unique.clone().into());
    let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let attributes = generated(&declaration.attrs);
    quote! {
        #attributes
        #export
        macro_rules! #unique {
            ({ $($annotated:tt)* } $otherwise:tt) => { $($annotated)* };
            ([$($callback:tt)*] $($header:tt)*) => { $($callback)*! { $($header)* #(#functions),* } };
            #rule
        }
        #attributes
        #visibility use #import as #name;
    }
}

/// What an impl of an annotated trait needs. `generics` are those that the user wrote.
pub(super) fn invoke(block: &ItemImpl, generics: &Generics) -> Option<TokenStream> {
    let (path, _) = block.trait_.as_ref()?;
    let (runtime, name, this) = (names::runtime(), syntax::bare(path), &block.self_ty);
    let generics = if example(this, generics).is_some() && syntax::pointee(this).is_none() {
        generics
    } else {
        &block.generics
    };
    let (parameters, _, bounds) = generics.split_for_impl();
    let conditions = block.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    Some(quote! {
        #(#conditions)*
        #name! { [#runtime::find_hiders] impl #parameters #path for #this #bounds {} }
    })
}

/// `find_hiders! { impl<..> Trait for Type {} functions }`. Without a trait, they are std's, and the
/// type's derive asks.
pub fn expand(tokens: TokenStream) -> Result<TokenStream> {
    let parser = |input: ParseStream| {
        Ok((
            input.parse::<ItemImpl>()?,
            Punctuated::<Function, Token![,]>::parse_terminated(input)?,
        ))
    };
    let (block, functions) =
        syn::parse::Parser::parse2(parser, syntax::with_visible_groups(tokens))?;
    let functions: Vec<_> = functions.into_iter().collect();
    if let Some(pointee) = syntax::pointee(&block.self_ty) {
        let hiders = recorded(pointee, &block.generics, &functions)
            .filter(|_| !matches!(pointee, Type::TraitObject(_)));
        return Ok([Some(on_pointer(&block, &functions)), hiders].into_iter().flatten().collect());
    }
    let hiders = recorded(&block.self_ty, &block.generics, &functions)
        .or_else(|| refused(&block, &functions));
    Ok(hiders.into_iter().chain(block.trait_.is_none().then(|| lacking(&block))).collect())
}

/// Says which inherent functions of a derived type have no rule. A trait's impl may be for any type, or for
/// other parameters than the example's, or lie where the function is private.
fn lacking(block: &ItemImpl) -> TokenStream {
    let (runtime, attributes, ty) = (names::runtime(), generated(&[]), &block.self_ty);
    let (parameters, _, bounds) = block.generics.split_for_impl();
    let (owner, _) = syntax::type_head(ty).unwrap_or_default();
    let written = source::plain_functions(&owner);
    // A macro may have written one of these.
    let others = &source::blanket_functions() - &written;
    let [known, asked]: [Vec<Function>; 2] = [written, others].map(|functions| {
        functions
            .iter()
            .filter(|it| it.name != "$")
            .map(|it| Function::new(&it.name, it.arity))
            .collect()
    });
    let says = |Function { name, arity, .. }: &Function, answer: TokenStream| {
        let key = names::function_key(name, *arity);
        quote!(impl #parameters #runtime::LacksRule<#ty, #answer> for #runtime::Name<#key> #bounds {})
    };
    let answers =
        (!asked.is_empty()).then(|| answered(ty, &block.generics, &asked, says)).flatten();
    let impls = known.iter().map(|function| says(function, quote!(true)));
    quote!(#(#attributes #impls)* #answers)
}

/// Says that a pointer has these methods too, so that they are not taken to hide those of its pointee.
fn on_pointer(block: &ItemImpl, functions: &[Function]) -> TokenStream {
    let (runtime, attributes, ty) = (names::runtime(), generated(&[]), &block.self_ty);
    let generics: Generics = used_by(ty, &block.generics);
    let (parameters, _, bounds) = generics.split_for_impl();
    // A call shares what a `&mut` points at, and so would not find the method of the `&mut`.
    let is_unique: bool =
        matches!(syntax::ungrouped_type(ty), Type::Reference(it) if it.mutability.is_some());
    let methods = functions
        .iter()
        .filter(|it| it.access != "ByOwner" && !(is_unique && it.access == "ByRef"));
    let impls = methods.map(|Function { name, arity, access, .. }| {
        let key = names::function_key(name, *arity);
        quote!(impl #parameters #runtime::OnPointer<Impl, #ty, #runtime::#access> for #runtime::Name<#key> #bounds {})
    });
    quote!(#attributes const _: () = { pub struct Impl; #(#impls)* };)
}

/// Says for each function whether it is hidden, if the type has an [`example`].
pub(super) fn recorded(
    ty: &Type,
    generics: &Generics,
    functions: &[Function],
) -> Option<TokenStream> {
    let (runtime, used): (TokenStream, Generics) = (names::runtime(), used_by(ty, generics));
    let (parameters, _, bounds) = used.split_for_impl();
    answered(ty, generics, functions, |Function { name, arity, .. }, answer| {
        let key = names::function_key(name, *arity);
        quote!(impl #parameters #runtime::HiddenIn<inherent::Impl, #ty, #answer> for #runtime::Name<#key> #bounds {})
    })
}

/// Gives `says` a constant for each function: whether the type has an inherent namesake without a rule.
///
/// In a module where no trait is in scope but a decoy, `Type::name` is the inherent function or else
/// the decoy's constant, and their sizes differ.
fn answered(
    ty: &Type,
    generics: &Generics,
    functions: &[Function],
    says: impl Fn(&Function, TokenStream) -> TokenStream,
) -> Option<TokenStream> {
    let (example, runtime, attributes) = (example(ty, generics)?, names::runtime(), generated(&[]));
    let (mut decoys, mut answers, mut impls) = (Vec::new(), TokenStream::new(), TokenStream::new());
    for (number, function @ Function { name, arity, ignores_rules, .. }) in
        functions.iter().enumerate()
    {
        let marker: Ident = names::path_marker(name, *arity);
        let (answer, may_be_generic) = (format_ident!("HIDDEN{number}"), function.may_be_generic());
        for decoy in [name.clone(), marker.clone()] {
            decoys.extend((!decoys.contains(&decoy)).then_some(decoy));
        }
        answers.extend(quote! {
            pub(super) const #answer: bool = ::core::mem::size_of_val(&<Asked<{
                (IS_OWN || IS_STD && !#may_be_generic) && (#ignores_rules || ::core::mem::size_of_val(&<Asked<true>>::#marker) > 0)
            }>>::#name) == 0;
        });
        impls.extend(says(function, quote!({ inherent::#answer })));
    }
    Some(quote! {
        #attributes
        #[allow(non_upper_case_globals, deprecated)]
        const _: () = {
            #[no_implicit_prelude]
            mod inherent {
                use #runtime::NotMirrored as _;
                pub(super) struct Impl;
                pub(super) trait Example<const ASKED: bool> { type Type: ?::core::marker::Sized; }
                impl Example<false> for Impl { type Type = Impl; }
                type Asked<const ASKED: bool> = <Impl as Example<ASKED>>::Type;
                trait Decoys { #(const #decoys: u8 = 0;)* }
                impl<T: ?::core::marker::Sized> Decoys for T {}
                const IS_OWN: bool = <#runtime::Mirrored<Asked<true>>>::IS_OWN;
                const IS_STD: bool = <#runtime::Mirrored<Asked<true>>>::IS_STD;
                #answers
            }
            impl inherent::Example<true> for inherent::Impl { type Type = #example; }
            #impls
        };
    })
}

/// A type without an example can only be asked in generic code, whose answer no call site can see. So
/// the impl itself is refused.
fn refused(block: &ItemImpl, functions: &[Function]) -> Option<TokenStream> {
    let ((path, _), ty) = (block.trait_.as_ref()?, syntax::ungrouped_type(&block.self_ty));
    let Type::Path(named) = ty else { return None };
    if block.generics.type_params().any(|parameter| named.path.is_ident(&parameter.ident)) {
        return None;
    }
    let (runtime, attributes, span) =
        (names::runtime(), generated(&[]), names::generated(ty.span()));
    let checks = functions.iter().filter(|it| !it.is_generic).map(|Function { name, arity, .. }| {
        let message = format!(
            "cannot differentiate this impl: an inherent `{name}` without a derivative hides the trait's"
        );
        let is_same = |name: &Ident, owner: &dyn ToTokens| {
            quote!(#runtime::probe(&(<#ty>::#name, <#ty as #owner>::#name)).__are_same())
        };
        let decoy: Ident = names::path_marker(name, *arity);
        let (function, marker) = (is_same(name, path), is_same(&decoy, &quote!(NoMarker)));
        quote_spanned!(span=> {
            #[diagnostic::on_unimplemented(
                message = #message,
                note = "add `#[differentiable]` to the inherent `impl`, or rename its function"
            )]
            trait Unhidden {}
            #[diagnostic::do_not_recommend]
            impl<Marker> Unhidden for (#runtime::Yes, Marker) {}
            #[diagnostic::do_not_recommend]
            impl Unhidden for (#runtime::No, #runtime::No) {}
            trait NoMarker { fn #decoy() {} }
            impl<T: ?::core::marker::Sized> NoMarker for T {}
            let _: &dyn Unhidden = &(#function, #marker);
        })
    });
    let import = (path.segments.len() > 1).then(|| syntax::importable(path)).into_iter();
    let (parameters, _, bounds) = block.generics.split_for_impl();
    // The argument implies the type's outlives bounds, as the impl's header does.
    Some(quote! {
        #attributes
        const _: () = {
            #(use #import as _;)*
            fn check #parameters(_: ::core::marker::PhantomData<#ty>) #bounds { #(#checks)* }
        };
    })
}

fn name_of(parameter: &GenericParam) -> &Ident {
    match parameter {
        GenericParam::Type(it) => &it.ident,
        GenericParam::Const(it) => &it.ident,
        GenericParam::Lifetime(it) => &it.lifetime.ident,
    }
}

/// The parameters that `ty` names, with the bounds that name no other.
fn used_by(ty: &Type, generics: &Generics) -> Generics {
    let named = syntax::identifiers(ty.to_token_stream());
    let (used, unused): (Vec<_>, Vec<_>) =
        generics.params.iter().cloned().partition(|it| named.contains(name_of(it)));
    let is_free = |tokens: TokenStream| {
        let is_unused =
            |word: &Ident| word == "Self" || unused.iter().any(|it| name_of(it) == word);
        !syntax::identifiers(tokens).iter().any(is_unused)
    };
    let used = used.into_iter().map(|mut parameter| {
        if let GenericParam::Type(it) = &mut parameter {
            it.bounds = it.bounds.iter().filter(|it| is_free(quote!(#it))).cloned().collect();
            it.default = None;
        }
        parameter
    });
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let predicates = predicates.filter(|it| is_free(quote!(#it))).cloned();
    signature::bounded(&parse_quote!(<#(#used),*>), predicates)
}

/// `ty` with `f64` for its type parameters, if that meets their bounds.
pub(super) fn example(ty: &Type, generics: &Generics) -> Option<TokenStream> {
    const OF_FLOATS: &str = "Clone Copy Debug Default Differentiable Display Float FloatConst FloatCore \
        MoveBy PartialEq PartialOrd Real RealField Scalar Send Sized Sync Tangent";
    let generics = used_by(ty, generics);
    let is_parameter =
        |ty: &Type| generics.type_params().any(|it| it.ident == quote!(#ty).to_string());
    let is_met = |bound: &TypeParamBound| {
        let TypeParamBound::Trait(bound) = bound else { return true };
        let is_listed = |last: &syn::PathSegment| {
            last.arguments.is_none() && OF_FLOATS.split_whitespace().any(|name| last.ident == name)
        };
        bound.path.segments.last().is_some_and(is_listed)
    };
    let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let all_are_met = generics.type_params().all(|it| it.bounds.iter().all(is_met))
        && predicates.all(|predicate| match predicate {
            WherePredicate::Type(it) => {
                is_parameter(&it.bounded_ty) && it.bounds.iter().all(is_met)
            }
            _ => true,
        });
    match syntax::ungrouped_type(ty) {
        ty if is_parameter(ty) => None,
        ty if all_are_met => Some(substituted(ty.to_token_stream(), &generics)),
        Type::Slice(_) => Some(quote!([f64])),
        Type::Array(_) => Some(quote!([f64; 1])),
        Type::Path(it) if it.path.segments.len() == 1 => {
            let head = &it.path.segments[0].ident;
            (head == "Vec" || head == "Option").then(|| quote!(#head<f64>))
        }
        _ => None,
    }
}

pub(super) fn substituted(tokens: TokenStream, generics: &Generics) -> TokenStream {
    let mut is_lifetime = false;
    let substitute = |tree: TokenTree| {
        let follows_tick = is_lifetime;
        is_lifetime = matches!(&tree, TokenTree::Punct(punct) if punct.as_char() == '\'');
        match &tree {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), substituted(group.stream(), generics))
                    .into_token_stream()
            }
            TokenTree::Ident(_) if follows_tick => {
                Ident::new("static", Span::call_site()).into_token_stream()
            }
            TokenTree::Ident(word) => match generics.params.iter().find(|it| name_of(it) == word) {
                Some(GenericParam::Type(_)) => quote!(f64),
                Some(GenericParam::Const(syn::ConstParam { ty, .. }))
                    if quote!(#ty).to_string() == "bool" =>
                {
                    quote!(true)
                }
                Some(GenericParam::Const(syn::ConstParam { ty, .. })) => quote!({ 1_u8 as #ty }),
                _ => tree.into(),
            },
            _ => tree.into(),
        }
    };
    tokens.into_iter().map(substitute).collect()
}
