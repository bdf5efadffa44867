//! What the spelling of a type says.

use quote::ToTokens;
use syn::Type;

pub fn mentions_any(ty: &Type, words: &[&str]) -> bool {
    super::identifiers(ty.to_token_stream())
        .iter()
        .any(|name| words.iter().any(|word| name == word))
}

/// Whether a `let` can have this type.
pub fn can_annotate(ty: &Type) -> bool {
    !mentions_any(ty, &["impl"]) && !matches!(ty, Type::Never(_))
}

/// Whether a value of another type may be coerced to this one.
pub fn may_coerce(ty: &Type) -> bool {
    ty.to_token_stream().to_string().contains('&') || mentions_any(ty, &["Box", "Rc", "Arc", "fn"])
}

/// Whether the outermost name of `ty` may stand for a type with a lifetime that is not written.
/// `parameters` are the generic ones in scope.
pub fn may_hide(ty: &Type, parameters: &[syn::Ident]) -> bool {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return false };
    let (first, name) = (&path.segments[0].ident, super::segment(path, 0).unwrap_or_default());
    first != "Self" && !parameters.contains(first) && !crate::vocabulary::has_no_lifetime(&name)
}
