//! The names that generated code gives to things, and by which it reaches the runtime.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{cell::RefCell, collections::HashMap, env, ffi::OsString};
use syn::{Ident, ext::IdentExt};

/// The derivative of an associated function, or of a method that is called by its path.
pub fn path_rule(name: &Ident, arity: usize) -> Ident {
    format_ident!("__call{arity}_{}", name, span = generated(name.span()))
}

/// The same where it has to be searched for. Every type has a [`path_rule`] for std's `from`.
pub fn searched_rule(name: &Ident, arity: usize) -> Ident {
    match (name == "from", arity) {
        (true, 1) => format_ident!("__own_from", span = generated(name.span())),
        _ => path_rule(name, arity),
    }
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

/// The method that says that an associated function of another crate has a rule.
pub fn foreign_marker(name: &Ident, arity: usize) -> Ident {
    format_ident!("__foreign{arity}_{}", name, span = generated(name.span()))
}

/// A trait's own derivative of a function without a receiver.
pub fn trait_rule(name: &Ident, arity: usize) -> Ident {
    format_ident!("__trait_call{arity}_{}", name, span = generated(name.span()))
}

/// The function that gives a trait's companion for `Trait::name(..)`.
pub fn trait_marker(name: &Ident, arity: usize) -> Ident {
    format_ident!("__trait_path{arity}_{}", name, span = generated(name.span()))
}

/// The method that gives it for `Type::name(..)`.
pub fn implementor_marker(name: &Ident, arity: usize) -> Ident {
    format_ident!("__implements{arity}_{}", name, span = generated(name.span()))
}

/// The second trait, for a trait that keeps its derivatives apart.
pub fn with_derivative(name: &Ident) -> Ident {
    format_ident!("{}{WITH_DERIVATIVE}", name, span = generated(name.span()))
}

pub const WITH_DERIVATIVE: &str = "WithDerivative";

/// The runtime's `key` of a name. As a literal it costs rustc no evaluation.
pub fn key(name: &str) -> Literal {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    Literal::u64_unsuffixed(name.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

pub fn function_key(name: &Ident, arity: usize) -> Literal {
    key(&format!("{}/{arity}", name.unraw()))
}

/// A span for generated code: errors point at `user`, but its variables are apart from the user's.
pub fn generated(user: Span) -> Span {
    Span::mixed_site().located_at(user)
}

/// The line of a span, which only the compiler knows.
pub fn line(span: Span) -> usize {
    if proc_macro::is_available() { span.unwrap().line() } else { 0 }
}

/// A local trait that an error may name. Rustc leaves out the generated items on the way to it only if
/// no other has its name.
pub fn unique(name: &str, span: Span) -> Ident {
    static COUNT: AtomicUsize = AtomicUsize::new(1);
    let number: usize =
        if proc_macro::is_available() { COUNT.fetch_add(1, Ordering::Relaxed) } else { 0 };
    format_ident!("{name}{number}", span = span)
}

/// Generated code whose errors point at `$span`.
macro_rules! code {
    ($span:expr => $($tokens:tt)*) => {
        quote::quote_spanned!($crate::names::generated($span)=> $($tokens)*)
    };
}
pub(crate) use code;

/// The value of parameter number `position`.
pub fn argument(position: usize) -> Ident {
    local("argument", position)
}

pub fn shadow(position: usize) -> Ident {
    local("shadow", position)
}

/// In a debug build, inlining would only make frames large and LLVM slow.
pub fn inline_if_optimised() -> TokenStream {
    quote_spanned!(Span::mixed_site()=> #[cfg_attr(not(debug_assertions), inline(always))])
}

/// A generated variable.
pub fn local(prefix: &str, number: usize) -> Ident {
    format_ident!("{prefix}{number}", span = Span::mixed_site())
}

pub fn library() -> TokenStream {
    let name = Ident::new(&library_name(), Span::mixed_site());
    quote_spanned!(Span::mixed_site()=> ::#name)
}

pub fn runtime() -> TokenStream {
    let library = library();
    quote_spanned!(Span::mixed_site()=> #library::runtime)
}

/// Whether generated code wrote this path to something in the runtime.
pub fn is_in_runtime(path: &syn::Path) -> bool {
    let mut segments = path.segments.iter().map(|segment| &segment.ident);
    path.leading_colon.is_some()
        && segments.next().is_some_and(|first| *first == library_name())
        && segments.next().is_some_and(|second| second == "runtime")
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

/// Whether a function of the prelude, or a crate that the user depends on, has this name.
pub fn is_global(name: &Ident) -> bool {
    let name = name.to_string();
    let is_dependency =
        |package: &str| matches!(crate_name(package), Ok(FoundCrate::Name(it)) if it == name);
    ["drop", "size_of", "align_of", "std", "core"].contains(&name.as_str())
        || is_dependency(&name)
        || (name.contains('_') && is_dependency(&name.replace('_', "-")))
}

/// The type parameter of a derivative that says in which direction it works.
pub fn mode() -> Ident {
    format_ident!("DerivativeMode")
}

/// A crate that forbids a lint cannot allow it, so this leaves out those that crates often forbid.
pub fn allow_lints() -> TokenStream {
    quote! {
        #[allow(warnings, unused, unreachable_code, non_snake_case, non_camel_case_types, refining_impl_trait, private_interfaces)]
        #[allow( unreachable_pub, unused_qualifications, unused_results)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        #[allow(clippy::exhaustive_enums, clippy::missing_inline_in_public_items, clippy::renamed_function_params)]
    }
}

pub fn numbered(prefix: &str, count: usize) -> Vec<Ident> {
    (0..count).map(|i| local(prefix, i)).collect()
}

/// A tuple of one shadow for each parameter. The runtime knows tuples of twelve, so a longer one nests.
pub fn tuple(parts: impl IntoIterator<Item: ToTokens>, span: Span) -> TokenStream {
    let mut parts: Vec<TokenStream> = parts.into_iter().map(ToTokens::into_token_stream).collect();
    if parts.len() > 12 {
        let rest: TokenStream = tuple(parts.split_off(11), span);
        parts.push(rest);
    }
    code!(span => (#(#parts,)*))
}

/// The variable in which a loop adds up a `sum` or a `product`, after one that is not used otherwise.
pub fn total(fresh: &Ident) -> Ident {
    format_ident!("{fresh}{TOTAL}", span = fresh.span())
}

pub fn is_total(name: &Ident) -> bool {
    name.to_string().ends_with(TOTAL)
}

const TOTAL: &str = "_running_total";

/// The start of each generated label.
pub const LABEL: &str = "__to_";

/// Builds syntax whose errors point at `$span`.
macro_rules! desugar {
    ($span:expr => $($tokens:tt)*) => {
        syn::parse_quote_spanned!($crate::names::generated($span)=> $($tokens)*)
    };
}
pub(crate) use desugar;
