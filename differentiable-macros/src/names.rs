//! The names that generated code gives to things, and by which it reaches the runtime.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::Ident;

/// The derivative of an associated function, or of a method that is called by its path.
pub fn path_rule(name: &Ident, arity: usize) -> Ident {
    format_ident!("__call{arity}_{}", name, span = generated(name.span()))
}

/// The derivative of a method. `arity` counts the receiver too.
pub fn rule(name: &Ident, arity: usize) -> Ident {
    format_ident!("__rule{arity}_{}", name, span = generated(name.span()))
}

/// The method that says that a [`rule`] exists.
pub fn marker(name: &Ident, arity: usize) -> Ident {
    format_ident!("__has{arity}_{}", name, span = generated(name.span()))
}

/// The associated function that says that a [`rule`] exists.
pub fn path_marker(name: &Ident, arity: usize) -> Ident {
    format_ident!("__path{arity}_{}", name, span = generated(name.span()))
}

/// A span for generated code: errors point at `user`, but its variables are apart from the user's.
pub fn generated(user: Span) -> Span {
    Span::mixed_site().located_at(user)
}

/// A generated variable.
pub fn local(prefix: &str, number: usize) -> Ident {
    format_ident!("{prefix}{number}", span = Span::mixed_site())
}

pub fn runtime() -> TokenStream {
    quote_spanned!(Span::mixed_site()=> ::differentiable::runtime)
}

/// The type parameter of a derivative that says in which direction it works.
pub fn mode() -> Ident {
    format_ident!("DerivativeMode")
}
