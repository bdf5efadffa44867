//! The code that finds the rule of a free or an associated function.

use crate::names::{self, code};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::{ExprPath, Ident, PathArguments, spanned::Spanned};

/// The type that has a function's name, and so is imported along with it. `use` brings in only the
/// namespaces that exist, so without one the name falls through to the outer block.
pub fn companion(path: &ExprPath, span: Span) -> TokenStream {
    // An import of a name that is in scope everywhere would be ambiguous.
    if let Some(name) = path.path.get_ident().filter(|name| names::is_global(name)) {
        return code!(span => ({ use rt::NoCompanion as #name; { use self::*; <#name>::__COMPANION } }));
    }
    let mut bare: syn::Path = path.path.clone();
    bare.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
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
    if let Some((module, parameters)) = vocabulary::generic_function(qualifier.as_deref(), &text) {
        let (home, parameters) =
            (format_ident!("{module}"), parameters.parse::<TokenStream>().ok());
        let (home, rules): (TokenStream, TokenStream) = match module {
            _ if vocabulary::foreign::is_crate(module) => {
                (code!(span => rt::#home), code!(span => #home::functions))
            }
            "iter" => (code!(span => ::core::#home), code!(span => iter_functions)),
            _ => (code!(span => ::core::#home), code!(span => functions)),
        };
        let choice: TokenStream = code!(span =>
            let companion = rt::probe_std(&*function, #home::#name).choose(#home::#name::#parameters, rt::#rules::#name, companion);
        );
        return (choice, qualifier.as_deref() == Some(module));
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
    (
        code!(span => let companion = rt::question((companion, [(); #arity])).counted(companion); #foreign),
        false,
    )
}

/// The marker of `Owner::function`, the type of `Owner`, and its companion if it is another crate's.
pub fn associated_marker(path: &ExprPath, arity: usize, span: Span) -> TokenStream {
    let mut find: ExprPath = path.clone();
    let Some(last) = find.path.segments.last_mut() else { return TokenStream::new() };
    let (marker, foreign): (Ident, Ident) =
        (names::path_marker(&last.ident, arity), names::foreign_marker(&last.ident, arity));
    *last = marker.clone().into();
    code!(span => {
        trait NoMarker {
            fn #marker() -> (rt::Missing, ::core::marker::PhantomData<Self>) { (rt::Missing, ::core::marker::PhantomData) }
            fn #foreign(&self) -> rt::Missing { rt::Missing }
        }
        impl<T: ?::core::marker::Sized> NoMarker for T {}
        let (marker, owner) = #find();
        let companion = marker.associated(owner);
        (marker.or(companion.#foreign()), owner, companion)
    })
}

/// The `outcome` of a trait's rule for `Self::name(..)` or `Type::from(..)`, unless the path means an
/// inherent function.
pub fn unless_hidden(
    path: &ExprPath,
    arity: usize,
    outcome: TokenStream,
    span: Span,
) -> TokenStream {
    let names_trait: bool = path.qself.as_ref().is_some_and(|qself| qself.position > 0);
    let Some(name) = path.path.segments.last().filter(|_| !names_trait).map(|last| &last.ident)
    else {
        return outcome;
    };
    let owner: TokenStream = match syntax::segment(&path.path, 1).as_deref() {
        Some("Self") => code!(span => ::core::marker::PhantomData::<Self>),
        Some("From") => return outcome,
        _ if name == "from" => code!(span => rt::type_of(&outcome.0)),
        _ => return outcome,
    };
    let key = names::function_key(name, arity);
    let check: TokenStream = code!(name.span() => rt::unambiguous(rt::found_by_path::<#key, _, _>(#owner).__unless_hidden()));
    code!(span => { let outcome = #outcome; if false { #check; } outcome })
}

/// The same as [`companion`], for code that has not imported the runtime.
pub fn companion_anywhere(path: &ExprPath) -> TokenStream {
    let (runtime, companion) = (names::runtime(), companion(path, path.span()));
    code!(path.span() => ({ use #runtime as rt; #companion }))
}
