//! The shadow: what travels beside a value of the type in a differentiated function.

use crate::cloning::Cloning;
use crate::input::{Field, Input, Variant, member_name};
use crate::parameters::Binding;
use crate::{checks, opaque, paths, syntax};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Member, Type};

/// The most numbers that a shared reference carries a copy of.
const SMALL_FIELDS: usize = 8;

pub fn name(input: &Input) -> Ident {
    format_ident!("__{}Shadow", input.item.ident)
}

pub fn expand(input: &Input) -> TokenStream {
    let (runtime, name, self_type) = (paths::runtime(), name(input), input.self_type());
    let declared = input.shadow_parameters.declared(&quote!(#runtime::Live));
    let own_arguments = input.shadow_parameters.arguments();
    let shadow = quote!(#name #own_arguments);
    let all = || input.fields().chain(input.opaque_fields());
    let owners = || all().filter(|field| field.slot_index == field.index);
    let slots: Vec<_> = owners().map(Field::slot).collect();
    let types: Vec<_> = owners().map(|field| slot_type(input, field)).collect();

    let is_small = input.zero_variant().is_none()
        && slots.len() <= SMALL_FIELDS
        && all().all(|field| syntax::is_primitive(&field.ty));
    let small = if is_small { quote!(Yes) } else { quote!(No) };
    // Asking a recursive field would be a cycle, and it has a pointer anyway.
    let is_recursive: bool = input.fields().any(|field| field.is_recursive);
    let pointers = if is_recursive {
        quote!(true)
    } else {
        quote!(false #(|| <#types as #runtime::Shadow>::POINTERS)*)
    };
    let cloning: Cloning = Cloning::of(input);
    let own_clone = if is_recursive || cloning != Cloning::Derived {
        quote!(true)
    } else {
        quote!(false #(|| <#types as #runtime::Shadow>::OWN_CLONE)*)
    };
    let read_only = input.item.generics.lifetimes().next().is_none().then(|| {
        let declared =
            input.shadow_parameters.declared(&quote!(#runtime::Live + #runtime::ReadOnly));
        quote!(impl<#declared> #runtime::ReadOnly for #shadow {})
    });
    let fields = input.variants.iter().map(|variant| field_impls(input, variant, &shadow));
    let Binding { generics, arguments } = input.shadow_parameters.bind(
        &quote!(#runtime::Mirror),
        &quote!(Shadow),
        &quote!(#runtime::Live),
    );
    let (generics, _, where_clause) = generics.split_for_impl();

    let (visits, contents, instance) =
        (visits(input, cloning), contents(input, cloning), instance(input));

    // `end` lets rustc see that a recursive shadow is `Sized` without looking at the others.
    quote! {
        #[allow(dead_code, unnameable_types, unreachable_pub)]
        pub struct #name<#declared> {
            #(#slots: #types,)*
            end: (),
        }
        #[doc(hidden)]
        impl #generics #runtime::Mirror for #self_type #where_clause {
            type Shadow = #name #arguments;
            const AUTHOR: #runtime::Author = #runtime::Author::User;
            #visits
        }
        impl<#declared> ::core::marker::Copy for #shadow {}
        impl<#declared> ::core::clone::Clone for #shadow {
            #[inline(always)]
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<#declared> #runtime::Shadow for #shadow {
            type Small = #runtime::#small;
            type Floats = #runtime::Yes;
            type Real = #runtime::No;
            const POINTERS: ::core::primitive::bool = #pointers;
            const OWN_CLONE: ::core::primitive::bool = #own_clone;
            #contents
            #[inline(always)]
            fn zero() -> Self {
                let _ = const { <Self as #runtime::Shadow>::CONTENTS };
                Self { #(#slots: #runtime::Shadow::zero(),)* end: () }
            }
            #[inline(always)]
            fn accumulate(&mut self, __other: Self) {
                #(#runtime::Shadow::accumulate(&mut self.#slots, __other.#slots);)*
            }
            #[inline(always)]
            fn duplicate(self, __tape: &#runtime::Either) -> Self {
                Self { #(#slots: #runtime::Shadow::duplicate(self.#slots, __tape),)* end: () }
            }
            #[inline]
            fn without_floats(self) -> Self {
                Self { #(#slots: #runtime::Shadow::without_floats(self.#slots),)* end: () }
            }
            #[inline]
            fn relocate(self, __collector: &mut #runtime::Collector<'_>) -> Self {
                Self { #(#slots: #runtime::Shadow::relocate(self.#slots, __collector),)* end: () }
            }
        }
        impl<#declared> #runtime::Live for #shadow {}
        impl<#declared> #runtime::Terminal for #shadow {}
        impl<#declared> #runtime::Varying for #shadow {}
        impl<#declared> #runtime::Derived for #shadow {}
        #read_only
        #instance
        #(#fields)*
    }
}

fn instance(input: &Input) -> Option<TokenStream> {
    let (runtime, name, self_type) = (paths::runtime(), name(input), input.self_type());
    let (generics, shadows, arguments) = input.shadow_parameters.instance()?;
    let ((generics, _, bounds), (own, _, own_bounds)) =
        (generics.split_for_impl(), input.item.generics.split_for_impl());
    Some(quote! {
        #[doc(hidden)]
        impl #own #runtime::Generic for #self_type #own_bounds {}
        #[doc(hidden)]
        impl #generics #runtime::Instance<(#(#shadows,)*)> for #self_type #bounds {
            type Shadow = #name #arguments;
        }
    })
}

/// Asking a recursive field would be a cycle. So a float stands for the type itself in one, and where the
/// way back leads through other types, their auto traits tell.
fn contents(input: &Input, cloning: Cloning) -> Option<TokenStream> {
    struct WithoutOwner<'a>(&'a Ident);
    impl VisitMut for WithoutOwner<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            if syntax::is_named(ty, self.0) {
                *ty = syn::parse_quote!(::core::primitive::f64);
            }
            visit_mut::visit_type_mut(self, ty);
        }
    }
    let (runtime, derived) = (paths::runtime(), paths::derived());
    let part = |field: &Field| {
        let mut ty: Type = field.ty.clone();
        WithoutOwner(&input.item.ident).visit_type_mut(&mut ty);
        if field.is_recursive && ty == field.ty && !is_opaque(input, field) {
            let example: Type = input.shadow_parameters.example(&ty);
            return quote!({
                #[allow(unused_imports)]
                use #derived::ProbeFallback as _;
                <#derived::Probe<#example>>::CONTENTS
            });
        }
        let shadow: TokenStream = if is_opaque(input, field) {
            slot_type(input, field)
        } else {
            shadow_of(input, field, &ty)
        };
        quote!(<#shadow as #runtime::Shadow>::CONTENTS)
    };
    let fields = input.fields().chain(input.opaque_fields());
    let is_cell = |it: &Type| syntax::contents(it, &["Cell", "RefCell"]).is_some();
    let hidden = |ty: &Type| {
        // The shadow type has other generic parameters, so there the spelling has to tell.
        let names_self: bool = syntax::contains(
            ty,
            &|it| matches!(it, Type::Path(it) if it.path.segments.iter().any(|it| it.ident == "Self")),
        );
        if names_self || !input.item.generics.params.is_empty() {
            let name: TokenStream =
                if syntax::contains(ty, &is_cell) { quote!(HIDDEN) } else { quote!(PLAIN) };
            return quote!(#runtime::Contents::#name);
        }
        quote!({
            #[allow(unused_imports)]
            use #derived::ProbeFallback as _;
            <#derived::Probe<#ty>>::CONTENTS.hidden()
        })
    };
    let parts = fields.filter(|it| !syntax::is_primitive(&it.ty)).map(part);
    let parts: Vec<TokenStream> = parts.chain(sharing_constants(input).map(hidden)).collect();
    let aliased = input.fields().any(|field| field.is_recursive).then(|| quote!(.aliased()));
    // A clone that may be no copy is compared with its original, which shows a write to a cell that it owns.
    let cloned: Option<TokenStream> = match cloning {
        Cloning::Unknown if constant_types(input).any(|ty| syntax::contains(ty, &is_cell)) => {
            Some(quote!(.and(#runtime::Contents::CLONE_MAY_WRITE)))
        }
        Cloning::Unknown => Some(
            quote!(.if_clone_reaches(#runtime::Contents::ALIAS.and(#runtime::Contents::HIDDEN))),
        ),
        Cloning::AfterReading => Some(quote!(.if_clone_reaches(#runtime::Contents::CELL))),
        Cloning::Derived | Cloning::FieldByField => None,
    };
    let is_generic: bool = input.item.generics.type_params().next().is_some();
    let check = is_generic.then(|| checks::nothing_implicit_beside(input, &quote!(__contents)));
    (!parts.is_empty() || cloning == Cloning::Unknown).then(|| {
        quote!(const CONTENTS: #runtime::Contents = {
            let __contents = #runtime::Contents::PLAIN #(.and(#parts))* .in_fields() #aliased #cloned;
            #check
            __contents
        };)
    })
}

/// The types of the `#[no_derivative]` fields that may point at what another field holds.
fn sharing_constants(input: &Input) -> impl Iterator<Item = &Type> {
    constant_types(input)
        .filter(|ty| !syntax::is_primitive(ty) && syntax::contents(ty, &["Cell"]).is_none())
}

fn constant_types(input: &Input) -> impl Iterator<Item = &Type> {
    let fields: Vec<&syn::Field> = match &input.item.data {
        syn::Data::Struct(data) => data.fields.iter().collect(),
        syn::Data::Enum(data) => data.variants.iter().flat_map(|it| &it.fields).collect(),
        syn::Data::Union(_) => Vec::new(),
    };
    let constants = fields
        .into_iter()
        .filter(|it| crate::options::has_no_derivative(&it.attrs).unwrap_or(false));
    constants.map(|it| &it.ty)
}

/// The methods of `Mirror` that go through the fields.
fn visits(input: &Input, cloning: Cloning) -> TokenStream {
    let runtime = paths::runtime();
    let arms = |method: TokenStream, is_numbered: bool| -> TokenStream {
        let arm = |(number, variant): (u64, &Variant)| {
            let pattern = input.value_pattern(variant, "own");
            let number = is_numbered.then(|| quote!(__visitor.word(#number);));
            let calls = variant.fields.iter().map(|field| {
                let (judgement, binding) = (checks::judgement(input, field), field.binding("own"));
                quote!(#runtime::ShadowIf::<#judgement>::#method(#binding, __visitor);)
            });
            quote!(#pattern => { #number #(#calls)* })
        };
        (0..).zip(&input.variants).map(arm).collect()
    };
    if input.variants.is_empty() {
        return TokenStream::new();
    }
    let digests = arms(quote!(digest_field), input.variants.len() > 1);
    let tags = arms(quote!(tag_field), false);
    let adoption = adoption(input);
    let unknown = (cloning == Cloning::Unknown).then(|| quote!(__visitor.note_unknown_clone();));
    quote! {
        #[inline]
        fn digest_into(__this: &Self, __visitor: &mut #runtime::Digest) {
            #unknown
            match __this { #digests }
        }
        #[inline]
        fn tag_floats(__this: &mut Self, __visitor: &mut #runtime::Tags) {
            match __this { #tags }
        }
        #adoption
    }
}

fn adoption(input: &Input) -> Option<TokenStream> {
    let runtime = paths::runtime();
    let may_hold_cell = |field: &&Field| !syntax::is_primitive(&field.ty);
    let arms = input.variants.iter().map(|variant| {
        let pattern = input.value_pattern(variant, "own");
        let calls = variant.fields.iter().filter(may_hold_cell).map(|field| {
            let (judgement, binding, slot) = (checks::judgement(input, field), field.binding("own"), field.slot());
            quote!(#runtime::ShadowIf::<#judgement>::adopt_field(#binding, &mut __shadow.#slot, __adoption);)
        });
        quote!(#pattern => { #(#calls)* })
    });
    input.fields().any(|field| may_hold_cell(&field)).then(|| {
        quote! {
            #[inline]
            fn adopt(__this: &Self, __shadow: &mut <Self as #runtime::Mirror>::Shadow, __adoption: &mut #runtime::Adoption<'_>) {
                match __this { #(#arms)* }
            }
        }
    })
}

fn is_opaque(input: &Input, field: &Field) -> bool {
    input.opaque_fields().any(|it| it.index == field.index)
}

fn slot_type(input: &Input, field: &Field) -> TokenStream {
    if is_opaque(input, field) {
        opaque::slot_type(input, field)
    } else {
        shadow_of(input, field, &field.ty)
    }
}

fn shadow_of(input: &Input, field: &Field, ty: &Type) -> TokenStream {
    let (runtime, judgement) = (paths::runtime(), checks::judgement(input, field));
    let ty = input.shadow_parameters.substitute(ty, &quote!(#runtime::Having), &name(input));
    quote!(<#ty as #runtime::ShadowIf<#judgement>>::Shadow)
}

fn field_impls(input: &Input, variant: &Variant, shadow: &TokenStream) -> TokenStream {
    let runtime = paths::runtime();
    let mut declared = input.shadow_parameters.declared(&quote!(#runtime::Live));
    let variant_key = if let Some(name) = &variant.name {
        let name = name.unraw().to_string();
        quote!({ #runtime::key(#name) })
    } else {
        declared.extend(quote!(const __VARIANT: ::core::primitive::u64));
        quote!(__VARIANT)
    };
    let field_impl = |member: &Member, part: TokenStream, offset: TokenStream| {
        // A pattern finds a field after a `..` by its distance from the end.
        let from_end: Option<String> = match member {
            Member::Unnamed(it) => Some(format!("-{}", variant.count - it.index as usize)),
            Member::Named(_) => None,
        };
        let impls = [member_name(member)].into_iter().chain(from_end).map(|name| {
            quote! {
                impl<#declared> #runtime::Field<#variant_key, { #runtime::key(#name) }, #part> for #shadow {
                    const OFFSET: ::core::primitive::usize = #offset;
                }
            }
        });
        impls.collect::<TokenStream>()
    };
    let fields = variant.fields.iter().chain(&variant.opaque).map(|field| {
        let slot = field.slot();
        field_impl(
            &field.member,
            slot_type(input, field),
            quote!(::core::mem::offset_of!(Self, #slot)),
        )
    });
    let constant = |member| field_impl(member, quote!(#runtime::Cut), quote!(0));
    fields.chain(variant.constants.iter().map(constant)).collect()
}
