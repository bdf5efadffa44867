//! Which private functions of a module are needed by the derivatives of the others.

use super::Arguments;
use super::module::{is_annotated, is_on_demand, is_wanted};
use crate::signature::{Owner, Rule};
use crate::syntax;
use quote::ToTokens;
use std::collections::{HashMap, VecDeque};
use syn::{Attribute, Block, Ident, ImplItem, Item, Signature, TraitItem};

/// The private functions whose derivatives are needed, by name, each with the calls that lead to it.
pub(super) type Demands = HashMap<String, Vec<Ident>>;

struct Function<'a> {
    attributes: &'a [Attribute],
    signature: &'a Signature,
    body: &'a Block,
    generics: Option<&'a syn::Generics>,
    is_on_demand: bool,
}

impl Function<'_> {
    /// If the function is in error, its own attribute says so.
    fn callees(&self, arguments: &Arguments) -> Vec<Ident> {
        let owner =
            Owner { generics: self.generics.cloned().unwrap_or_default(), ..Owner::default() };
        let own = arguments.for_member(&mut self.attributes.to_vec()).ok().flatten();
        let rule = own.and_then(|own| Rule::new(self.signature, &own, &owner).ok());
        rule.map(|rule| rule.callees(self.body)).unwrap_or_default()
    }

    /// Whether all that it gives is a truth value or an index, for which a plain call will do.
    fn only_decides(&self) -> bool {
        let syn::ReturnType::Type(_, result) = &self.signature.output else { return false };
        let may_change = syntax::identifiers(self.signature.inputs.to_token_stream())
            .iter()
            .any(|word| ["mut", "impl", "dyn", "fn"].iter().any(|keyword| word == keyword));
        syntax::type_head(result).is_some_and(|(name, _)| name == "bool" || name == "usize")
            && !may_change
            && self.signature.generics.params.is_empty()
            && self.generics.is_none_or(|generics| generics.params.is_empty())
    }
}

fn functions(item: &Item) -> Vec<Function<'_>> {
    match item {
        Item::Fn(it) => vec![Function {
            attributes: &it.attrs,
            signature: &it.sig,
            body: &it.block,
            generics: None,
            is_on_demand: is_on_demand(&it.attrs, &it.vis),
        }],
        Item::Impl(block) => {
            let methods = block.items.iter().filter_map(|item| {
                let ImplItem::Fn(it) = item else { return None };
                Some(Function {
                    attributes: &it.attrs,
                    signature: &it.sig,
                    body: &it.block,
                    generics: Some(&block.generics),
                    is_on_demand: block.trait_.is_none()
                        && !is_annotated(&block.attrs)
                        && is_on_demand(&it.attrs, &it.vis),
                })
            });
            methods.collect()
        }
        Item::Trait(declaration) => {
            let defaults = declaration.items.iter().filter_map(|item| {
                let TraitItem::Fn(it) = item else { return None };
                Some(Function {
                    attributes: &it.attrs,
                    signature: &it.sig,
                    body: it.default.as_ref()?,
                    generics: Some(&declaration.generics),
                    is_on_demand: false,
                })
            });
            defaults.collect()
        }
        _ => Vec::new(),
    }
}

/// The names in an operator's arguments, and in an inner module that is differentiated.
fn asked_for(item: &Item, traits: &[String]) -> Vec<Ident> {
    let tokens = item.to_token_stream();
    if matches!(item, Item::Mod(_)) && is_wanted(item, traits) {
        return syntax::identifiers(tokens);
    }
    syntax::identifiers(syntax::operator_inputs(tokens).into_iter().collect())
}

/// A search by breadth, so that each function has the shortest way to it.
pub(super) fn demands(arguments: &Arguments, items: &[Item], traits: &[String]) -> Demands {
    let wanted = items.iter().filter(|item| is_wanted(item, traits));
    let (private, roots): (Vec<_>, Vec<_>) =
        wanted.flat_map(functions).partition(|function| function.is_on_demand);
    let mut demands = Demands::new();
    if private.is_empty() {
        return demands;
    }
    let mut pending: VecDeque<_> = roots.iter().map(|root| (root, Vec::new())).collect();
    let named =
        |name: String| private.iter().filter(move |it| syntax::name(&it.signature.ident) == name);
    for name in items.iter().flat_map(|item| asked_for(item, traits)) {
        if demands.insert(syntax::name(&name), Vec::new()).is_none() {
            pending.extend(named(syntax::name(&name)).map(|function| (function, Vec::new())));
        }
    }
    while let Some((caller, mut way)) = pending.pop_front() {
        if way.is_empty() {
            way.push(caller.signature.ident.clone());
        }
        for call in caller.callees(arguments) {
            let name = syntax::name(&call);
            let callees: Vec<_> = named(name.clone()).filter(|it| !it.only_decides()).collect();
            if !callees.is_empty() && !demands.contains_key(&name) {
                let way = [&way[..], &[call]].concat();
                pending.extend(callees.into_iter().map(|callee| (callee, way.clone())));
                demands.insert(name, way);
            }
        }
    }
    demands
}
