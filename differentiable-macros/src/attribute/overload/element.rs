//! An `index` that only picks an element of a `Vec` in `self`. Its derivative is the address of that
//! element's cell, and has no pullback.

use crate::names::{self, code};
use crate::source::{self, Declaration};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, Expr, Ident, Stmt};

/// `{ statements; &self.field[position] }`
pub(super) struct Element<'a> {
    statements: &'a [Stmt],
    field: &'a Ident,
    position: &'a Expr,
    borrow: &'a syn::ExprReference,
}

impl<'a> Element<'a> {
    pub fn of(body: &'a Block, owner: &syn::Type) -> Option<Self> {
        let (Stmt::Expr(Expr::Reference(borrow), None), statements) = body.stmts.split_last()?
        else {
            return None;
        };
        let Expr::Index(syn::ExprIndex { expr: vector, index: position, .. }) = &*borrow.expr
        else {
            return None;
        };
        let Expr::Field(syn::ExprField { base, member: syn::Member::Named(field), .. }) = &**vector
        else {
            return None;
        };
        let is_check = |call: &syn::Macro| {
            syntax::segment(&call.path, 0).is_some_and(|it| vocabulary::is_assertion(&it))
        };
        let mut words = syntax::identifiers(quote!(#(#statements)* #position)).into_iter();
        let may_change = |word: Ident| {
            word == "mut"
                || word == "return"
                || word == "unsafe"
                || source::declares(Declaration::Mutator, &syntax::name(&word))
        };
        let is_formula = |expr: &Expr| {
            !syntax::contains(expr, |it| match it {
                Expr::Binary(it) => syntax::is_assigning(it.op),
                Expr::MethodCall(it) => {
                    it.args.is_empty()
                        && !vocabulary::only_reads(&syntax::name(&it.method))
                        && !source::declares(Declaration::Function, &syntax::name(&it.method))
                }
                Expr::Path(it) => it.path.segments.len() > 1 && it.path.segments[0].ident == "self",
                _ => matches!(it, Expr::Assign(_) | Expr::Macro(_) | Expr::Closure(_)),
            })
        };
        let only_reads = |statement: &Stmt| match statement {
            Stmt::Local(local) => local.init.as_ref().is_some_and(|it| is_formula(&it.expr)),
            Stmt::Macro(call) => is_check(&call.mac),
            _ => false,
        };
        // Otherwise the element may be coerced to the output.
        let is_output: bool = matches!(**position, Expr::Range(_))
            || !source::declares(Declaration::NestedVector, &format!(".{field}"));
        let applies: bool = matches!(&**base, Expr::Path(it) if it.path.is_ident("self"))
            && source::is_vector(&format!(".{field}"))
            && !source::declares(Declaration::ConstantField, &syntax::name(field))
            && syntax::type_head(owner)
                .is_some_and(|(name, _)| !source::declares(Declaration::CellHolder, &name))
            && is_output
            && !words.any(may_change)
            && statements.iter().all(only_reads)
            && is_formula(position);
        applies.then_some(Self { statements, field, position, borrow })
    }

    /// `result` is the shadow of the reference. The user's code gets `self` behind a `&`, so rustc confirms that it changes nothing.
    pub fn body(&self, receiver: &syn::Receiver, result: &TokenStream, span: Span) -> TokenStream {
        let Self { statements, field, position, borrow } = self;
        let (own, shared) = (receiver.self_token, names::local("shared", 0));
        let reading = |code: TokenStream| {
            syntax::replaced(code, &|it| (it == "self").then(|| shared.to_token_stream()))
        };
        let (statements, position) = (reading(quote!(#(#statements)*)), reading(quote!(#position)));
        let (runtime, key, mutability) =
            (names::runtime(), names::key(&syntax::name(field)), borrow.mutability);
        code!(span =>
            let #shared: &Self = &*#own;
            #statements
            let position = #position;
            let address = #runtime::element_address::<#key, #result, _, _, _, _>(tape, this, &#own.#field, &position);
            (&#mutability #own.#field[position], address)
        )
    }
}
