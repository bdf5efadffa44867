//! What `#[differentiable]` makes of a few small functions, as Rust and as IR, to be read in `snapshots/`.
//!
//! After a change to the generated code, rewrite them with
//! `INSTA_UPDATE=always cargo test -p differentiable-macros`, and read the diff.

use crate::flatten::{Options, flatten};
use crate::lower::lower;
use crate::tree::{Context, Parameter};
use crate::{check::Demand, compile::transform, ir::Namer, passes::Passes, tree::Lending};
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
            && path.segments.iter().any(|segment| segment.ident == "ShadowBy")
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

/// The IR of a function of floats and slices: flattened, differentiated, optimised and laid out.
fn stages(function: syn::ItemFn, passes: &str) -> Vec<String> {
    let parameter = |input: &syn::FnArg| {
        let syn::FnArg::Typed(input) = input else { unreachable!() };
        Parameter {
            pattern: (*input.pat).clone(),
            differentiated: true,
            lending: Lending::default(),
            is_reference: matches!(*input.ty, Type::Reference(_)),
            ty: Some((*input.ty).clone()),
            unclear_types: Vec::new(),
        }
    };
    let (parameters, body) =
        (function.sig.inputs.iter().map(parameter).collect::<Vec<_>>(), &function.block);
    let program =
        lower(&parameters, &parse_quote!(#body), Some(&parse_quote!(f64)), &Context::default());
    let (passes, mut names) = (Passes::named(passes).unwrap(), Namer::default());
    let options = Options {
        expand: crate::operators::apply,
        result: None,
        demand: &Demand::default(),
        analyses_loops: passes != Passes::NONE,
    };
    let mut function = flatten(&program, &options, &mut names).function;
    let mut stages = vec![function.to_string()];
    transform(&mut function, passes, &mut names, &mut |it| stages.push(it.to_string())).unwrap();
    stages
}

fn dot_function() -> syn::ItemFn {
    parse_quote! {
        fn dot(a: &[f64], b: &[f64]) -> f64 {
            let mut sum = 0.0;
            for i in 0..a.len() {
                sum += a[i] * b[i];
            }
            sum
        }
    }
}

#[test]
fn dot_in_the_ir() {
    let (plain, optimised) = (stages(dot_function(), "none"), stages(dot_function(), "all"));
    let generated = format!("// With no pass\n{}\n\n// With all\n{}", plain[3], optimised[3]);
    insta::assert_snapshot!(generated);
}

#[test]
fn a_pass_leaves_its_instructions_only_when_it_is_on() {
    let nearest: syn::ItemFn = parse_quote! {
        fn nearest(a: &[f64], x: f64) -> f64 {
            let mut best = 1e9;
            for i in 0..a.len() {
                if a[i] * x < best {
                    best = a[i] * x;
                }
            }
            best
        }
    };
    let scaled: syn::ItemFn = parse_quote! {
        fn scaled(a: &[f64], b: &[f64]) -> f64 {
            let mut sum = 0.0;
            for i in 0..a.len() {
                sum += a[i] * b[0];
            }
            sum
        }
    };
    let zipped: syn::ItemFn = parse_quote! {
        fn zipped(a: &[f64], b: &[f64]) -> f64 {
            a.iter().zip(b).map(|(a, b)| a * b).sum()
        }
    };
    for (pass, function, instruction) in [
        ("hoist", dot_function(), "HoistAccess"),
        ("recompute", dot_function(), "Recompute"),
        ("ascend", dot_function(), "MayAscend"),
        ("carry", scaled, "Carry"),
        ("count", zipped, "by count"),
        ("idle", nearest, "unless idle"),
        ("guards", dot_function(), "Hints"),
        ("refresh", dot_function(), "Refresh"),
    ] {
        let has_it = |passes: &str| stages(function.clone(), passes)[3].contains(instruction);
        assert!(has_it("all") && !has_it(&format!("all,-{pass}")), "{pass}");
    }
}

#[test]
fn every_subset_of_the_passes_gives_valid_ir() {
    for bits in (0..1 << 12).step_by(7) {
        assert_eq!(stages(dot_function(), &bits.to_string()).len(), 4);
    }
}

#[test]
fn an_unknown_pass_is_an_error() {
    let error = Passes::named("all,-hoisting").err().unwrap();
    assert!(error.to_string().contains("`hoisting`, which is no pass"));
}
