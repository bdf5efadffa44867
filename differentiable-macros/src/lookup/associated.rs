//! The code that finds the rule of `Owner::function`. See `engine/dispatch/associated.rs`.

use crate::names::{self, code};
use crate::source::{self, Declaration};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use syn::{ExprPath, Ident, Path};

/// `if_annotated` if `path` leads to a `#[differentiable]` trait, whose macro of the same name says so.
pub fn by_trait(
    path: &Path,
    if_annotated: &TokenStream,
    otherwise: &TokenStream,
    span: Span,
) -> TokenStream {
    let (runtime, path): (TokenStream, Path) = (names::runtime(), syntax::importable(path));
    code!(span => {
        #[allow(unused_imports)]
        use #runtime::macros::no_trait as Named;
        {
            #[allow(unused_imports)]
            use #path as Named;
            // In the same block, it could itself define what the import names.
            { Named! { { #if_annotated } { #otherwise } } }
        }
    })
}

/// One of three expressions, by what comes before the last segment of `path`.
fn by_owner(
    path: &ExprPath,
    [of_trait, of_plain_trait, of_type]: [TokenStream; 3],
    span: Span,
) -> TokenStream {
    if let Some(qself) = &path.qself {
        return if qself.position > 0 && qself.position + 1 == path.path.segments.len() {
            of_trait
        } else {
            of_type
        };
    }
    let mut owner: Path = path.path.clone();
    owner.segments = owner.segments.iter().take(owner.segments.len() - 1).cloned().collect();
    let name: String = syntax::segment(&owner, 0).unwrap_or_default();
    // No `use` can name `Self`, a type parameter, or what belongs to one.
    let is_type: bool = name == "Self"
        || name.len() <= 2
        || syntax::segment(&owner, 1).is_some_and(|outer| syntax::is_capitalised(&outer))
        || vocabulary::has_no_lifetime(&name)
        || (owner.segments.len() == 1 && source::declares_here(Declaration::Type, &name));
    if is_type && !source::declares_here(Declaration::Trait, &name) {
        return of_type;
    }
    // A trait has no function of another name to ask.
    let is_trait: bool = source::is_own_trait(&syntax::segments(&owner))
        && !source::declares(Declaration::Type, &name);
    let choice: TokenStream =
        by_trait(&owner, &of_trait, if is_trait { &of_plain_trait } else { &of_type }, span);
    code!(span => (#choice))
}

/// `path`, with `last` for its last segment.
fn sibling(path: &ExprPath, last: syn::PathSegment) -> ExprPath {
    let mut path: ExprPath = path.clone();
    path.path.segments.last_mut().into_iter().for_each(|it| *it = last.clone());
    path
}

/// The marker of the function `name` at `path`, its owner's type, and the companion that has its rule if
/// the owner itself does not.
pub fn associated_marker(path: &ExprPath, name: &Ident, arity: usize, span: Span) -> TokenStream {
    let [own, foreign, of_trait, implementor] =
        [names::path_marker, names::foreign_marker, names::trait_marker, names::implementor_marker]
            .map(|marker| marker(name, arity));
    let [find_own, of_trait] = [own.clone(), of_trait].map(|it| sibling(path, it.into()));
    let key = names::function_key(name, arity);
    // rustc looks for no method behind a pointer whose target is still to be inferred.
    let owner: TokenStream = match syntax::segment(&path.path, 1) {
        Some(owner) if vocabulary::is_pointer(&owner) => {
            code!(span => rt::unknown::<rt::NoOwner>())
        }
        _ => code!(span => owner),
    };
    let of_type: TokenStream = code!(span => {
    trait NoMarker {
               fn #own() -> (rt::Missing, ::core::marker::PhantomData<Self>) { rt::conjure() }
               fn #foreign(&self) -> rt::Missing { rt::Missing }
               fn #implementor(&mut self) -> rt::Implemented<rt::Missing, Self, ()> { rt::conjure() }
           }
           impl<T: ?::core::marker::Sized> NoMarker for T {}
           let (marker, owner) = #find_own();
           let companion = marker.associated(owner);
           let marker = marker.or(companion.#foreign());
           let mut _implementor = marker.implementor(#owner);
           let (search, functions) = rt::implemented::<#key, _, _, _, _>((*_implementor).#implementor(), _implementor);
           let companion = marker.if_found(companion, functions);
           (marker.or(search.__unless_hidden()), owner, companion)
       });
    let found: TokenStream = {
        let missing: TokenStream = code!(span => (rt::Missing, rt::unknown::<rt::NoOwner>(), ()));
        by_owner(path, [code!(span => #of_trait()), missing, of_type], span)
    };
    code!(span => if false { rt::UNTAKEN.enter(); #found } else { rt::default() })
}

/// The function that is the owner's own `rule`, or a stand-in.
pub fn own_rule(path: &ExprPath, rule: &syn::PathSegment, span: Span) -> TokenStream {
    let of_type: ExprPath = sibling(path, rule.clone());
    let stand_in: TokenStream = code!(span => rt::NoOwner::#rule);
    by_owner(path, [stand_in.clone(), stand_in, code!(span => #of_type)], span)
}

/// The `outcome` of the rule for `Type::from(..)`, unless the path means an inherent function.
pub fn unless_hidden(path: &ExprPath, outcome: TokenStream, span: Span) -> TokenStream {
    let names_trait: bool = path.qself.as_ref().is_some_and(|qself| qself.position > 0)
        || syntax::segment(&path.path, 1).is_some_and(|owner| owner == "From");
    let name = path.path.segments.last().map(|last| &last.ident);
    let Some(name) = name.filter(|name| *name == "from" && !names_trait) else { return outcome };
    let key = names::function_key(name, 1);
    let check: TokenStream = code!(name.span() =>
        rt::unambiguous(rt::found_by_path::<#key, _, _>(rt::type_of(&outcome.0)).__unless_hidden())
    );
    code!(span => { let outcome = #outcome; if false { #check; } outcome })
}
