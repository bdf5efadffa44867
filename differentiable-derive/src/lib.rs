//! The derive macro of the `differentiable` crate. Use it through that crate.

#![forbid(unsafe_code)]

mod arithmetic;
mod checks;
mod cloning;
mod differentiable;
mod input;
mod move_by;
mod one_scalar;
mod opaque;
mod options;
mod parameters;
mod paths;
mod serde;
mod shadow;
mod syntax;
mod tangent;

use input::Input;
use proc_macro2::TokenStream;
use quote::quote;

#[proc_macro_derive(Differentiable, attributes(no_derivative, tangent))]
pub fn derive_differentiable(item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse(item).map_err(darling::Error::from).and_then(Input::new);
    input.map_or_else(darling::Error::write_errors, |input| expand(&input)).into()
}

fn expand(input: &Input) -> TokenStream {
    let definition = (!input.is_own_tangent).then(|| tangent::definition(input));
    let operators = (!input.is_own_tangent).then(|| arithmetic::operators(input));
    let impls = [
        checks::expand(input),
        shadow::expand(input),
        arithmetic::tangent_impl(input),
        differentiable::expand(input),
        move_by::expand(input),
        one_scalar::expand(input).unwrap_or_default(),
        serde::expand(input),
    ];
    quote! {
        #[allow(missing_copy_implementations)]
        #definition
        #[allow(private_bounds, non_camel_case_types, unused_qualifications, clippy::all, clippy::pedantic)]
        const _: () = {
            #(#impls)*
            #operators
        };
    }
}
