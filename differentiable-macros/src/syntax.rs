use proc_macro2::{TokenStream, TokenTree};
pub fn identifiers(tokens: TokenStream) -> Vec<syn::Ident> {
    tokens
        .into_iter()
        .flat_map(|t| match t {
            TokenTree::Ident(i) => vec![i],
            TokenTree::Group(g) => identifiers(g.stream()),
            _ => vec![],
        })
        .collect()
}
