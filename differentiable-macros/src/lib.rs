//! Macros.
#![allow(dead_code)]
mod names;
mod rules;
mod signature;
mod syntax;
use proc_macro::TokenStream;
#[doc(hidden)]
#[proc_macro_attribute]
pub fn rules(arguments: TokenStream, item: TokenStream) -> TokenStream {
    rules::expand(arguments.into(), item.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
