//! The default methods that must know the shadow of `Self`.
//!
//! Any other takes `self` for a trait object, which serves for calling its methods. A generic callee wants more.

use crate::source::{self, Declaration};
use crate::syntax;
use quote::quote;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, ItemTrait, TraitItem, TraitItemFn};

/// Those that hand `self` to a generic function, and their callers.
pub fn typed_defaults(declaration: &ItemTrait) -> Vec<String> {
    let methods: Vec<&TraitItemFn> = Vec::from_iter(
        declaration
            .items
            .iter()
            .filter_map(|it| if let TraitItem::Fn(it) = it { Some(it) } else { None }),
    );
    let is_sibling = |name: &Ident| methods.iter().any(|it| it.sig.ident == *name);
    let hands_on = |method: &&&TraitItemFn| {
        let (supertraits, clause) = (&declaration.supertraits, &method.sig.generics.where_clause);
        // Only then could the callee's parameter be an `&impl Trait`.
        let is_sized: bool =
            syntax::identifiers(quote!(#supertraits #clause)).iter().any(|it| it == "Sized");
        let kind: Declaration =
            if is_sized { Declaration::Function } else { Declaration::GenericFunction };
        let mut takers: Takers = Takers::default();
        method.default.iter().for_each(|body| takers.visit_block(body));
        takers.0.iter().any(|it| !is_sibling(it) && source::declares(kind, &syntax::name(it)))
    };
    let mut typed: Vec<&Ident> = methods.iter().filter(hands_on).map(|it| &it.sig.ident).collect();
    while let Some(caller) = methods.iter().find(|it| {
        !typed.contains(&&it.sig.ident)
            && it.default.iter().flat_map(syntax::callees).any(|it| typed.contains(&&it))
    }) {
        typed.push(&caller.sig.ident);
    }
    typed.into_iter().map(syntax::name).collect()
}

/// The functions and methods that have `self` among their arguments.
#[derive(Default)]
struct Takers(Vec<Ident>);

impl Visit<'_> for Takers {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::MethodCall(call) if call.args.iter().any(is_self) => {
                self.0.push(call.method.clone())
            }
            Expr::Call(call)
                if call.args.iter().any(is_self)
                    && let Expr::Path(callee) = &*call.func =>
            {
                self.0.extend(callee.path.segments.last().map(|it| it.ident.clone()));
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }
}

/// Whether it is `self`, or a reborrow of it.
fn is_self(expr: &Expr) -> bool {
    match syntax::ungrouped(expr) {
        Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. }) => is_self(expr),
        Expr::Path(it) => it.path.is_ident("self"),
        _ => false,
    }
}
