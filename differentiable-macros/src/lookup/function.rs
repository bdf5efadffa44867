//! The code that finds the rule of a free function.

use crate::names::{self, code};
use crate::source::{self, Declaration};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::{ExprPath, Ident, spanned::Spanned};

/// The companion of the function at `path`.
pub fn companion(path: &ExprPath, span: Span) -> TokenStream {
    let name: String = syntax::segment(&path.path, 0).unwrap_or_default();
    let imported: TokenStream = match vocabulary::is_primitive_type(&name) {
        true => code!(span => rt::NoCompanion::__COMPANION),
        false => imported_companion(path, span),
    };
    let is_own: bool = source::declares(Declaration::Function, &name);
    if is_own && !is_registered(&name) {
        return imported;
    }
    let key = names::key(&name);
    code!(span => rt::registry::<#key, _, _>(#imported).__or_registered())
}

/// Whether a type of this name would hide a primitive one, or this crate from those that use it.
pub fn is_reserved(name: &str) -> bool {
    vocabulary::is_primitive_type(name)
        || std::env::var("CARGO_CRATE_NAME").is_ok_and(|it| it == name)
}

/// Whether that or a module may take the name of this crate's function `name`, so that no `use` would
/// bring its companion along.
pub fn is_registered(name: &str) -> bool {
    is_reserved(name) || source::declares(Declaration::Module, name)
}

/// The type that has a function's name, and so is imported along with it. `use` brings in only the
/// namespaces that exist, so without one the name falls through to the outer block.
fn imported_companion(path: &ExprPath, span: Span) -> TokenStream {
    // An import of a name that is in scope everywhere would be ambiguous.
    if let Some(name) = path.path.get_ident().filter(|name| names::is_global(name)) {
        return code!(span => ({ use rt::NoCompanion as #name; { use self::*; <#name>::__COMPANION } }));
    }
    let bare: syn::Path = syntax::importable(&path.path);
    // The type may also be a module or a crate, which has no such variant to import.
    code!(span => ({
        use rt::{NoCompanion as Companion, NoCompanion::__COMPANION};
        { use #bare as Companion; { use Companion::*; __COMPANION } }
    }))
}

/// Replaces `companion` if `function` is one whose rule the runtime has. Also says whether that rule is
/// sure to be chosen, and has other generic parameters than the function.
pub fn rule_of_function(path: &ExprPath, arity: usize, span: Span) -> (TokenStream, bool) {
    let Some(name) = path.path.segments.last().map(|last| &last.ident) else {
        return Default::default();
    };
    let (text, qualifier): (String, Option<String>) =
        (syntax::name(name), syntax::segment(&path.path, 1));
    let generic: Option<(&str, &str)> = vocabulary::generic_function(qualifier.as_deref(), &text);
    let mut choice: TokenStream = TokenStream::new();
    if let Some((module, parameters)) = generic {
        let (home, parameters) =
            (format_ident!("{module}"), parameters.parse::<TokenStream>().ok());
        let (home, rules): (TokenStream, TokenStream) = match module {
            _ if vocabulary::foreign::is_crate(module) => {
                (code!(span => rt::#home), code!(span => #home::functions))
            }
            "iter" => (code!(span => ::core::#home), code!(span => iter_functions)),
            _ => (code!(span => ::core::#home), code!(span => functions)),
        };
        choice = code!(span =>
            let companion = rt::probe_std(&*function, #home::#name).choose(#home::#name::#parameters, rt::#rules::#name, companion);
        );
        let is_cast: bool = text == "cast" && !source::declares(Declaration::Function, &text);
        // libm has a `pow` too.
        if !vocabulary::foreign::is_function(&text) {
            return (choice, is_cast || qualifier.as_deref() == Some(module));
        }
    }
    // If the other crate's feature is off, the name falls through to the outer block.
    let foreign: Option<TokenStream> = vocabulary::foreign::is_function(&text).then(|| {
        let name = Ident::new(&text, names::generated(name.span()));
        code!(span => let companion = {
            use rt::NoCompanion::__COMPANION as #name;
            let known = { use rt::foreign::functions::*; #name };
            rt::probe_std(&*function, known).choose(known, { use rt::foreign::rules::*; #name }, companion)
        };)
    });
    let of_nalgebra = vocabulary::nalgebra::homes_of(&text).map(|home| {
        let home: Ident = format_ident!("{home}");
        code!(span => let companion = rt::probe_std(&*function, rt::#home::#name)
            .choose(rt::#home::#name::<::core::primitive::f64, 1>, rt::#home::rules::#name, companion);)
    });
    let cameras = vocabulary::foreign::camera_modules(&text).into_iter().map(|module| {
        let path: Option<TokenStream> = format!("{module}::{text}").parse().ok();
        let known: TokenStream = code!(span => rt::foreign::functions::#path);
        code!(span => let companion = rt::probe_std(&*function, #known).choose(#known, rt::foreign::rules::#path, companion);)
    });
    (
        code!(span => let companion = rt::question((companion, [(); #arity])).counted(companion); #choice #foreign #(#of_nalgebra)* #(#cameras)*),
        false,
    )
}

/// The same as [`companion`], for code that has not imported the runtime.
pub fn companion_anywhere(path: &ExprPath) -> TokenStream {
    let (runtime, companion) = (names::runtime(), companion(path, path.span()));
    code!(path.span() => ({ use #runtime::{self as rt, Unregistered as _}; #companion }))
}
