//! The attribute and the operators of the `differentiable` crate, which documents them.
//!
//! `compile` lists the stages from a body to its derivative. `signature` and `attribute` put that into
//! items, and `operators` into expressions.

#![forbid(unsafe_code)]

mod analysis;
mod attribute;
mod check;
mod check_gradient;
mod codegen;
mod compile;
mod configure;
mod constants;
mod custom;
mod depth;
mod differentiate;
mod expand;
mod flatten;
mod ir;
mod lookup;
mod lower;
mod names;
mod operators;
mod optimise;
mod passes;
mod record;
mod rules;
mod signature;
mod simplify;
#[cfg(test)]
mod snapshots;
mod source;
mod syntax;
mod tree;
mod vocabulary;
mod wording;

use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn differentiable(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(arguments.into(), item.into()).into()
}

#[proc_macro]
pub fn check_gradient(tokens: TokenStream) -> TokenStream {
    expression(check_gradient::expand(tokens.into()))
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn rules(arguments: TokenStream, item: TokenStream) -> TokenStream {
    rules::expand(arguments.into(), item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[doc(hidden)]
#[proc_macro]
pub fn find_hiders(tokens: TokenStream) -> TokenStream {
    attribute::find_hiders(tokens.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn implicit_writes(tokens: TokenStream) -> TokenStream {
    attribute::implicit_writes(tokens.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn fallbacks(_: TokenStream) -> TokenStream {
    lookup::fallbacks().into()
}

/// Errors in a block, so that several of them are still one expression.
fn expression(expanded: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    let failed = |error: syn::Error| {
        let errors = error.into_compile_error();
        quote::quote!({ #errors })
    };
    expanded.map(constants::renamed_around).unwrap_or_else(failed).into()
}

#[proc_macro]
pub fn differentiable_fn(tokens: TokenStream) -> TokenStream {
    expression(operators::bundle(tokens.into()))
}

#[proc_macro]
pub fn implicit(tokens: TokenStream) -> TokenStream {
    let tokens: proc_macro2::TokenStream = tokens.into();
    let solved = depth::check(&tokens).and_then(|()| syntax::implicit::desugar(tokens));
    expression(solved.map(quote::ToTokens::into_token_stream))
}

#[doc(hidden)]
#[proc_macro]
pub fn detached(tokens: TokenStream) -> TokenStream {
    syntax::detach::expand(&tokens.into()).into()
}

macro_rules! operators {
    ($($name:ident)*) => {$(
        #[proc_macro]
        pub fn $name(tokens: TokenStream) -> TokenStream {
            expression(operators::expand(stringify!($name), tokens.into()))
        }
    )*};
}
operators! {
    gradient value_with_gradient
    pullback value_with_pullback
    derivative value_with_derivative
    differential value_with_differential
    jacobian value_with_jacobian
    hessian hessian_vector_product gradient_with_hessian_vector_product
}
