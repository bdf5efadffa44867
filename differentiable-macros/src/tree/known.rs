//! What is certain about the type of a value.

use crate::{syntax, vocabulary};
use syn::Type;

#[derive(Clone, Copy, Default)]
pub struct Known {
    pub float: Option<Float>,
    /// The same for the elements of a slice or an array.
    pub elements: Option<Float>,
    /// It is not the open type of a literal, which later code may still settle.
    pub is_settled: bool,
    /// The integer that it is.
    pub literal: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Float {
    /// `f32` or `f64`
    Primitive,
    /// A type parameter.
    Generic,
}

impl Known {
    /// `scalars` are the type parameters that are floats.
    pub fn of_type(ty: &Type, scalars: &[String]) -> Self {
        let float = |ty: &Type| {
            let Type::Path(syn::TypePath { qself: None, path, .. }) = syntax::ungrouped_type(ty)
            else {
                return None;
            };
            let name: String = syntax::name(path.get_ident()?);
            let generic: Option<Float> = scalars.contains(&name).then_some(Float::Generic);
            generic.or(vocabulary::is_float_type(&name).then_some(Float::Primitive))
        };
        let referent: &Type = match syntax::ungrouped_type(ty) {
            Type::Reference(reference) => syntax::ungrouped_type(&reference.elem),
            other => other,
        };
        let elements: Option<Float> = match referent {
            Type::Slice(syn::TypeSlice { elem, .. }) | Type::Array(syn::TypeArray { elem, .. }) => {
                float(elem)
            }
            _ => None,
        };
        Self {
            float: float(ty),
            elements,
            literal: None,
            is_settled: !syntax::types::mentions_any(ty, &["_"]),
        }
    }
}
