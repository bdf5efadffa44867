//! `implicit_writes!(Type, Probe)`: the cells that a type's `Drop`, `Iterator` or `Deref` could write to.
//!
//! The probe is `Implicit<Type>`. A type with type parameters has none, so there the text has to tell.

use crate::{names, source, syntax};
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Ident, Result, Token, Type};

pub fn expand(tokens: TokenStream) -> Result<TokenStream> {
    let parser = |input: ParseStream| -> Result<(Ident, Option<Type>)> {
        let (name, comma): (Ident, Option<Token![,]>) = (input.parse()?, input.parse()?);
        Ok((name, comma.map(|_| input.parse()).transpose()?))
    };
    let (name, probe) = parser.parse2(tokens)?;
    let (runtime, name): (TokenStream, String) = (names::runtime(), syntax::name(&name));
    let has = |implemented: &str| !source::impls_of(&name, implemented).is_empty();
    let may_write: bool = source::impls_of(&name, "Deref").contains(&false);
    let parts: Vec<TokenStream> = match probe {
        Some(probe) if has("Deref") && !may_write => {
            vec![quote!(<#probe>::DROP), quote!(<#probe>::NEXT)]
        }
        Some(probe) => {
            vec![quote!(<#probe>::DROP), quote!(<#probe>::NEXT), quote!(<#probe>::DEREF)]
        }
        None => {
            let alias = (has("Drop") || has("Iterator")).then(|| quote!(#runtime::Contents::ALIAS));
            let loan = has("Drop").then(|| quote!(#runtime::Contents::LOAN));
            alias
                .into_iter()
                .chain(loan)
                .chain(may_write.then(|| quote!(#runtime::Contents::CELL)))
                .collect()
        }
    };
    Ok(quote!(#runtime::Contents::PLAIN #(.and(#parts))*))
}
