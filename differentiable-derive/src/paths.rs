//! The paths by which generated code names the library.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::{cell::RefCell, collections::HashMap, env, ffi::OsString};

pub fn library() -> TokenStream {
    let name = format_ident!("{}", library_name());
    quote!(::#name)
}

/// What the user's manifest calls the library. The library itself, its tests and its doctests all
/// know it by its own name.
fn library_name() -> String {
    thread_local! {
        /// For each package, because an editor expands several in one process.
        static NAMES: RefCell<HashMap<Option<OsString>, String>> = RefCell::default();
    }
    let look_up = || match crate_name("differentiable") {
        Ok(FoundCrate::Name(name)) => name,
        Ok(FoundCrate::Itself) | Err(_) => "differentiable".to_owned(),
    };
    let package = env::var_os("CARGO_MANIFEST_DIR");
    NAMES.with_borrow_mut(|names| names.entry(package).or_insert_with(look_up).clone())
}

pub fn runtime() -> TokenStream {
    let library = library();
    quote!(#library::runtime)
}

pub fn derived() -> TokenStream {
    let library = library();
    quote!(#library::runtime::derived)
}
