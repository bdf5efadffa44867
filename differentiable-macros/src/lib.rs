//! The attribute and the operators of the `differentiable` crate, which documents them.
//!
//! A function goes from syntax to a small IR (`lower`), whose variables are found to be active or
//! not (`analysis`), and from there to its derivative (`emit`). `signature` and `attribute` put that
//! into items, and `operators` into expressions.

mod analysis;
mod attribute;
mod check;
mod custom;
mod depth;
mod emit;
mod ir;
mod lower;
mod names;
mod operators;
mod rules;
mod signature;
#[cfg(test)]
mod snapshots;
mod syntax;
mod vocabulary;

use operators::Operator;
use proc_macro::TokenStream;

#[proc_macro_attribute]
pub fn differentiable(arguments: TokenStream, item: TokenStream) -> TokenStream {
    attribute::expand(arguments.into(), item.into()).into()
}

#[proc_macro]
pub fn check_gradient(tokens: TokenStream) -> TokenStream {
    check::expand(tokens.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[doc(hidden)]
#[proc_macro_attribute]
pub fn rules(arguments: TokenStream, item: TokenStream) -> TokenStream {
    rules::expand(arguments.into(), item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

macro_rules! operators {
    ($($name:ident: $operator:ident, $with_value:literal;)*) => {$(
        #[proc_macro]
        pub fn $name(tokens: TokenStream) -> TokenStream {
            let expanded = operators::expand(Operator::$operator, $with_value, tokens.into());
            let failed = |error: syn::Error| {
                let errors = error.into_compile_error();
                quote::quote!({ #errors })
            };
            expanded.unwrap_or_else(failed).into()
        }
    )*};
}
operators! {
    gradient: Gradient, false;
    value_with_gradient: Gradient, true;
    pullback: Pullback, false;
    value_with_pullback: Pullback, true;
    derivative: Derivative, false;
    value_with_derivative: Derivative, true;
}
