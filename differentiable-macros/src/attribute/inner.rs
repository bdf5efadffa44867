//! Functions that are declared in a body, and may hide an outer function of their name.

use super::arguments;
use crate::names;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, Item, Meta, Stmt, parse_quote};

/// Makes each function in `body` hide the outer companion of its name too.
pub fn hide_companions(body: &Block) -> Block {
    let mut body: Block = body.clone();
    Hide.visit_block_mut(&mut body);
    body
}

struct Hide;

impl VisitMut for Hide {
    fn visit_block_mut(&mut self, block: &mut Block) {
        visit_mut::visit_block_mut(self, block);
        let mut hiders: Vec<Stmt> = Vec::new();
        for statement in &mut block.stmts {
            let Stmt::Item(Item::Fn(function)) = statement else { continue };
            if let Some(at) = arguments::position(&function.attrs, "differentiable") {
                // An import is ambiguous if a later expansion hides the outer name, so this cannot wait.
                let arguments = match function.attrs.remove(at).meta {
                    Meta::List(list) => list.tokens,
                    _ => Default::default(),
                };
                let expanded = super::expand(arguments, function.to_token_stream());
                *statement = Stmt::Item(Item::Verbatim(expanded));
            } else if function.attrs.iter().all(is_builtin) {
                let (runtime, name) = (names::runtime(), &function.sig.ident);
                hiders.push(parse_quote!(use #runtime::NoCompanion as #name;));
            }
        }
        block.stmts.splice(..0, hiders);
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}

fn is_builtin(attribute: &Attribute) -> bool {
    ["doc", "inline", "allow", "must_use"].iter().any(|name| attribute.path().is_ident(name))
}
