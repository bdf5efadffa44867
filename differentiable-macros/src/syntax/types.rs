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
