//! The arguments of `#[tangent(..)]` and `#[no_derivative]`.

use darling::util::{Flag, PathList};
use darling::{Error, FromAttributes, Result};
use syn::{Attribute, Ident, Meta};

#[derive(FromAttributes)]
#[darling(attributes(tangent))]
pub struct TypeOptions {
    #[darling(rename = "Self")]
    pub own: Flag,
    pub name: Option<Ident>,
    #[darling(default)]
    pub derive: PathList,
}

#[derive(FromAttributes)]
#[darling(attributes(tangent))]
pub struct FieldOptions {
    pub recursive: Flag,
}

pub fn has_no_derivative(attributes: &[Attribute]) -> Result<bool> {
    match attributes.iter().find(|attribute| attribute.path().is_ident("no_derivative")) {
        None => Ok(false),
        Some(Attribute { meta: Meta::Path(_), .. }) => Ok(true),
        Some(other) => Err(error(other, "`#[no_derivative]` takes no arguments")),
    }
}

pub fn refuse(attributes: &[Attribute], name: &str, message: &str) -> Result<()> {
    let misplaced = attributes.iter().find(|attribute| attribute.path().is_ident(name));
    misplaced.map_or(Ok(()), |attribute| Err(error(attribute, message)))
}

pub fn error(at: impl quote::ToTokens, message: &str) -> Error {
    syn::Error::new_spanned(at, message).into()
}
