//! The paths by which generated code names the library.

use proc_macro2::TokenStream;
use quote::quote;

pub fn library() -> TokenStream {
    quote!(::differentiable)
}

pub fn runtime() -> TokenStream {
    let library = library();
    quote!(#library::runtime)
}

pub fn derived() -> TokenStream {
    let library = library();
    quote!(#library::runtime::derived)
}
