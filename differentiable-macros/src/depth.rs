//! A limit on nesting, so that no input overflows the stack of a recursive stage.

use proc_macro2::{TokenStream, TokenTree};

const BRACKETS: usize = 64;
/// Each operator of `a + b + ..`, and each call of a chain, is one more level of the tree.
pub const LEVELS: usize = 200;

pub const TOO_DEEP: &str =
    "this is nested too deeply to differentiate: split it with `let`, or into functions";

pub fn check(tokens: &TokenStream) -> syn::Result<()> {
    let mut pending = vec![(tokens.clone(), 0)];
    while let Some((tokens, depth)) = pending.pop() {
        for token in tokens {
            match token {
                TokenTree::Group(group) if depth == BRACKETS => {
                    return Err(syn::Error::new(group.span_open(), TOO_DEEP));
                }
                TokenTree::Group(group) => pending.push((group.stream(), depth + 1)),
                _ => {}
            }
        }
    }
    Ok(())
}
