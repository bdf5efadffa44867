//! What `#[differentiable]` makes of three small functions, to be read in `snapshots/`.
//!
//! After a change to the generated code, rewrite them with
//! `INSTA_UPDATE=always cargo test -p differentiable-macros`, and read the diff.

use proc_macro2::TokenStream;
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Type, TypePath, parse_quote};

/// Shortens what the generated code repeats: `#[allow(..)]` lists go, and the lookup of a type's
/// shadow becomes `shadow_of!(Type)`.
struct Abridge;

impl VisitMut for Abridge {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain(|attribute| !attribute.path().is_ident("allow"));
    }

    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Path(TypePath { qself: Some(qself), path, .. }) = ty
            && path.segments.iter().any(|segment| segment.ident == "ShadowIf")
        {
            let of = &qself.ty;
            *ty = parse_quote!(shadow_of!(#of));
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

fn expansion(item: TokenStream) -> String {
    let tokens = crate::attribute::expand(TokenStream::new(), item);
    let mut file = syn::parse2(tokens).expect("the expansion is a list of items");
    visit_mut::visit_file_mut(&mut Abridge, &mut file);
    prettyplease::unparse(&file)
}

#[test]
fn square() {
    let generated = expansion(quote! {
        fn square(x: f64) -> f64 {
            x * x
        }
    });
    insta::assert_snapshot!(generated);
}

#[test]
fn dot() {
    let generated = expansion(quote! {
        fn dot(a: &[f64], b: &[f64]) -> f64 {
            let mut sum = 0.0;
            for i in 0..a.len() {
                sum += a[i] * b[i];
            }
            sum
        }
    });
    insta::assert_snapshot!(generated);
}

#[test]
fn method_call() {
    let generated = expansion(quote! {
        fn predict(model: &Model, x: f64) -> f64 {
            model.apply(x)
        }
    });
    insta::assert_snapshot!(generated);
}
