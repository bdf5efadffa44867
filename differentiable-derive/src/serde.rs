//! The tangent's impls for serde, which exist if the library's `serde` feature is on.
//!
//! Turning a feature on must break nothing. So they are bounded by what the fields allow, and are
//! left out where no bound can say that.

use crate::input::{Field, Input, Variant};
use crate::{paths, syntax, tangent};
use darling::ast::Style;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Generics, Type, parse_quote};

pub fn expand(input: &Input) -> TokenStream {
    let serde = module();
    let Some((generics, ty)) = bind(input) else { return quote!() };
    let (parameters, _, bounds) = generics.split_for_impl();

    let (mut write, mut read) = (quote!(), quote!());
    let zero = input.zero_variant().map(|name| Variant {
        opaque: Vec::new(),
        count: 0,
        name: Some(name),
        style: Style::Unit,
        fields: Vec::new(),
        constants: Vec::new(),
    });
    let variants: Vec<_> = input.variants.iter().chain(&zero).collect();
    // A variant does not settle the parameters that the others use.
    let types: Vec<_> = input.fields().map(|field| field_type(input, field)).collect();
    let (outs, ins) = (quote!(#(#serde::Out<'_, #types>),*), quote!(#(#serde::In<#types>),*));
    for variant in &variants {
        let (pattern, name) = (input.tangent_pattern(variant, "field"), variant.name.iter());
        let members: Vec<_> = variant.fields.iter().map(|field| &field.tangent_member).collect();
        let fields: Vec<_> = variant.fields.iter().map(|field| field.binding("field")).collect();
        let form = quote!(__Form #(::#name)*);
        write.extend(quote!(#pattern => #form { #(#members: #serde::Out(#fields)),* },));
        read.extend(quote!(#form { #(#members: #serde::In(#fields)),* } => #pattern,));
    }

    let (library, form) = (paths::library(), form(input, &variants));
    let (result, null) = (quote!(::core::result::Result), null(input));
    let traits = (!input.is_own_tangent && !derives_serde(input)).then(|| traits(&generics, &ty));
    quote! {
        #library::__if_serde! {
            #form
            #[automatically_derived]
            #[doc(hidden)]
            impl #parameters #serde::Serial for #ty #bounds {
                #null
                fn write<__To: #serde::Serializer>(__this: &Self, __to: __To) -> #result<__To::Ok, __To::Error> {
                    let __form: __Form<#outs> = match __this { #write };
                    #serde::Serialize::serialize(&__form, __to)
                }
                fn read<'__de, __From: #serde::Deserializer<'__de>>(__from: __From) -> #result<Self, __From::Error> {
                    let __form: __Form<#ins> = #serde::Deserialize::deserialize(__from)?;
                    #result::Ok(match __form { #read })
                }
            }
            #traits
        }
    }
}

fn module() -> TokenStream {
    let runtime = paths::runtime();
    quote!(#runtime::serde)
}

/// Serde writes a unit struct as `null`, and a struct of one unnamed field as that field.
fn null(input: &Input) -> TokenStream {
    let ([variant], None) = (&input.variants[..], input.zero_variant()) else { return quote!() };
    match (variant.style, &variant.fields[..]) {
        (Style::Unit, _) => quote!(
            const NULLABLE: ::core::primitive::bool = true;
        ),
        (Style::Tuple, [field]) => {
            let (serde, ty, member) = (module(), field_type(input, field), &field.tangent_member);
            quote! {
                const NULLABLE: ::core::primitive::bool = <#ty as #serde::Serial>::NULLABLE;
                fn null_depth(__this: &Self) -> ::core::option::Option<::core::primitive::usize> {
                    #serde::Serial::null_depth(&__this.#member)
                }
            }
        }
        _ => quote!(),
    }
}

/// A copy of the tangent's definition with a parameter for each field, for serde to derive for.
fn form(input: &Input, variants: &[&Variant]) -> TokenStream {
    let parameter = |field: &Field| format_ident!("__Field{}", field.index);
    let parameters = input.fields().map(parameter);
    let bodies = variants.iter().map(|variant| {
        let (name, types) = (&variant.name, variant.fields.iter().map(parameter));
        let members = variant.fields.iter().map(|field| &field.member);
        let end = name.is_none().then(|| quote!(;));
        match variant.style {
            Style::Struct => quote!(#name { #(#members: #types),* }),
            Style::Tuple => quote!(#name (#(#types),*) #end),
            Style::Unit => quote!(#name #end),
        }
    });
    let item = match input.zero_variant() {
        Some(_) => quote!(enum __Form<#(#parameters),*> { #(#bodies),* }),
        None => quote!(struct __Form<#(#parameters),*> #(#bodies)*),
    };
    let (serde, name) = (module(), input.tangent_name.to_string());
    let path = quote!(#serde::library).to_string();
    quote! {
        #[derive(#serde::Serialize, #serde::Deserialize)]
        #[serde(crate = #path, rename = #name, expecting = #name, deny_unknown_fields)]
        #[allow(nonstandard_style)]
        #item
    }
}

fn traits(generics: &Generics, ty: &TokenStream) -> TokenStream {
    let (serde, result) = (module(), quote!(::core::result::Result));
    let (parameters, bounds) = (&generics.params, &generics.where_clause);
    quote! {
        #[automatically_derived]
        impl<#parameters> #serde::Serialize for #ty #bounds {
            fn serialize<__To: #serde::Serializer>(&self, __to: __To) -> #result<__To::Ok, __To::Error> {
                #serde::Serial::write(self, __to)
            }
        }
        #[automatically_derived]
        impl<'__de, #parameters> #serde::Deserialize<'__de> for #ty #bounds {
            fn deserialize<__From: #serde::Deserializer<'__de>>(__from: __From) -> #result<Self, __From::Error> {
                #serde::Serial::read(__from)
            }
        }
    }
}

fn derives_serde(input: &Input) -> bool {
    let mut names = input.tangent_derives.iter().filter_map(|path| path.segments.last());
    names.any(|name| name.ident == "Serialize" || name.ident == "Deserialize")
}

fn field_type(input: &Input, field: &Field) -> TokenStream {
    let ty = &field.ty;
    if input.is_own_tangent { quote!(#ty) } else { tangent::field_type(input, field) }
}

/// The tangent and its generics, with the bounds under which each field is `Serial`.
fn bind(input: &Input) -> Option<(Generics, TokenStream)> {
    let (library, serde) = (paths::library(), module());
    let (mut generics, ty): (Generics, _) = if input.is_own_tangent {
        (input.item.generics.clone(), input.self_type())
    } else {
        let (name, arguments) = (&input.tangent_name, input.tangent_parameters.arguments());
        let declared = input.tangent_parameters.declared(&quote!(#library::Tangent));
        (parse_quote!(<#declared>), quote!(#name #arguments))
    };
    let mut bounded: Vec<TokenStream> = Vec::new();
    for field in input.fields().filter(|field| !syntax::is_primitive(&field.ty)) {
        if !field.is_recursive {
            bounded.push(field_type(input, field));
        } else if is_plainly_serial(input, &field.ty) {
            // A bound on the field itself would be a cycle.
            bounded.extend(generics.type_params().map(|it| &it.ident).map(|name| quote!(#name)));
        } else {
            return None;
        }
    }
    // Rustc checks a higher-ranked bound where the impl is used, not where it is defined.
    let bounds = bounded
        .iter()
        .map(|ty| -> syn::WherePredicate { parse_quote!(for<'__deferred> #ty: #serde::Serial) });
    generics.make_where_clause().predicates.extend(bounds);
    Some((generics, ty))
}

/// Whether `ty` has only std's types around the type being derived for and its parameters.
fn is_plainly_serial(input: &Input, ty: &Type) -> bool {
    const CONTAINERS: &[&str] =
        &["Arc", "BTreeMap", "Box", "HashMap", "Option", "Rc", "Vec", "VecDeque"];
    let is_leaf =
        |ty: &Type| syntax::is_primitive(ty) || syntax::is_one_of(ty, &["char", "String"]);
    if syntax::contents(ty, &["BTreeMap", "HashMap"]).is_some_and(|key| !is_leaf(key)) {
        return false;
    }
    let is_container = !matches!(syntax::bare(ty), Type::Path(_) | Type::Macro(_))
        || syntax::contents(ty, CONTAINERS).is_some();
    is_leaf(ty)
        || syntax::is_named(ty, &input.item.ident)
        || input.tangent_parameters.name_of(ty).is_some()
        || (is_container && syntax::children(ty).iter().all(|part| is_plainly_serial(input, part)))
}
