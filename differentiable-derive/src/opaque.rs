//! The fields that hold functions or trait objects. They have a shadow, so a derivative passes through
//! what differentiated code puts into them. They have no tangent, as their insides have no type.

use crate::input::{Field, Input};
use crate::{paths, shadow, syntax};
use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Generics, Lifetime, PathArguments, ReturnType, Type, TypeParamBound, WherePredicate,
    parse_quote,
};

/// What such a field holds, behind any pointers, options and sequences.
pub enum Core<'a> {
    /// With its parameters, and then its result.
    Function(Vec<Type>),
    Object(&'a Type),
}

fn innermost(ty: &Type) -> &Type {
    match syntax::bare(ty) {
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Slice(syn::TypeSlice { elem, .. })
        | Type::Array(syn::TypeArray { elem, .. }) => innermost(elem),
        other => {
            let wrappers: &[&str] = &["Box", "Rc", "Arc", "Option", "Vec", "VecDeque", "RefCell"];
            syntax::contents(other, wrappers).map_or(other, innermost)
        }
    }
}

fn signature<'a>(parameters: impl Iterator<Item = &'a Type>, result: &ReturnType) -> Core<'static> {
    let result: Type = match result {
        ReturnType::Default => parse_quote!(()),
        ReturnType::Type(_, ty) => (**ty).clone(),
    };
    Core::Function(parameters.cloned().chain([result]).collect())
}

/// Only the `Fn` traits can be written with parentheses.
fn bound_signature<'a>(
    bounds: impl IntoIterator<Item = &'a TypeParamBound>,
) -> Option<Core<'static>> {
    bounds.into_iter().find_map(|bound| {
        let TypeParamBound::Trait(bound) = bound else { return None };
        let PathArguments::Parenthesized(list) = &bound.path.segments.last()?.arguments else {
            return None;
        };
        Some(signature(list.inputs.iter().map(|input| &input.ty), &list.output))
    })
}

pub fn core<'a>(ty: &'a Type, generics: &Generics) -> Option<Core<'a>> {
    match innermost(ty) {
        Type::FnPtr(pointer) => {
            Some(signature(pointer.inputs.iter().map(|it| &it.ty), &pointer.output))
        }
        whole @ Type::TraitObject(object) => {
            bound_signature(&object.bounds).or(Some(Core::Object(whole)))
        }
        other => {
            let name = syntax::as_ident(other)?;
            let inline = &generics.type_params().find(|it| it.ident == *name)?.bounds;
            let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
            let later = clauses.filter_map(|predicate| match predicate {
                WherePredicate::Type(on) if on.bounded_ty == *other => Some(&on.bounds),
                _ => None,
            });
            bound_signature(inline.iter().chain(later.flatten()))
        }
    }
}

/// Gives a type the same shadow without lifetimes, which a signature may leave out or bind itself.
struct Lasting;

impl VisitMut for Lasting {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if let Type::Reference(syn::TypeReference { mutability, elem, .. }) = ty {
            let runtime = paths::runtime();
            let pointer = if mutability.is_some() { quote!(MutTo) } else { quote!(RefTo) };
            *ty = parse_quote!(#runtime::#pointer<#elem>);
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        *lifetime = parse_quote!('static);
    }
}

/// A constant block that says whether `ty` has a shadow.
pub fn probe(input: &Input, ty: &Type) -> TokenStream {
    let (runtime, mut example) = (paths::runtime(), input.shadow_parameters.example(ty));
    Lasting.visit_type_mut(&mut example);
    quote!({
        #[allow(unused_imports)]
        use #runtime::NotMirrored as _;
        <#runtime::Mirrored<#example>>::ANSWER
    })
}

pub fn slot_type(input: &Input, field: &Field) -> TokenStream {
    struct Replace<'a>(&'a Type, Type);
    impl VisitMut for Replace<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            if ty == self.0 { *ty = self.1.clone() } else { visit_mut::visit_type_mut(self, ty) }
        }
    }
    let runtime = paths::runtime();
    let shadow_of = |ty: &Type| {
        let (probe, stand_in) = (probe(input, ty), quote!(#runtime::Having));
        let mut ty: Type = input.shadow_parameters.substitute(ty, &stand_in, &shadow::name(input));
        Lasting.visit_type_mut(&mut ty);
        quote!(<#ty as #runtime::ShadowIf<#probe>>::Shadow)
    };
    let inner: TokenStream = match core(&field.ty, &input.item.generics) {
        Some(Core::Function(types)) => {
            let mut shadows: Vec<TokenStream> = types.iter().map(shadow_of).collect();
            let result: Option<TokenStream> = shadows.pop();
            quote!(#runtime::Function<(#(#shadows,)*), #result>)
        }
        _ => quote!(#runtime::Object),
    };
    let mut ty: Type = field.ty.clone();
    Replace(innermost(&field.ty), parse_quote!(#runtime::Having<#inner>)).visit_type_mut(&mut ty);
    Lasting.visit_type_mut(&mut ty);
    quote!(<#ty as #runtime::Mirror>::Shadow)
}

/// The types that the shadow of such a field is made from.
pub fn types(field: &Field, generics: &Generics) -> Vec<Type> {
    match core(&field.ty, generics) {
        Some(Core::Function(types)) => types,
        _ => Vec::new(),
    }
}
