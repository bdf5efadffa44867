//! Rules that have the signature of their method.
//!
//! The body is plain Rust, which is differentiated:
//!
//! ```text
//! fn pop_if(&mut self, test: impl FnOnce(&mut T) -> bool) -> Option<T> {
//!     if test(self.last_mut()?) { self.pop() } else { None }
//! }
//! ```
//!
//! Or it is written by hand. It then has `tape`, and the shadows under the names that its attribute gives
//! them. The attribute also names the pullback's type, and after `as` the result's shadow, if the
//! result's type does not tell that:
//!
//! ```text
//! #[primitive(this, _ => Nothing)]
//! fn truncate(&mut self, len: usize) { .. }
//! ```
//!
//! A bare `Nothing` stands for `Nothing<Seed, Back>`, and those two words for the adjoints' types.

use super::shadows::Shadows;
use crate::names::{self, code};
use crate::signature::{Arguments, Body, Owner, OwnerKind, Rule, arguments};
use crate::syntax;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::visit_mut::{self, VisitMut};
use syn::{FnArg, ImplItemFn, ItemImpl, Result, ReturnType, Token, Type, parse_quote};

/// The arguments of `#[primitive(..)]`.
struct Primitive {
    patterns: Vec<syn::Pat>,
    pullback: syn::Path,
    result: Option<Type>,
}

impl Parse for Primitive {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut patterns: Vec<syn::Pat> = vec![syn::Pat::parse_single(input)?];
        while input.parse::<Option<Token![,]>>()?.is_some() {
            patterns.push(syn::Pat::parse_single(input)?);
        }
        input.parse::<Token![=>]>()?;
        let pullback: syn::Path = input.parse()?;
        let result = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { patterns, pullback, result })
    }
}

/// The types of a rule's shadows.
struct Sides {
    arguments: Vec<TokenStream>,
    result: TokenStream,
}

/// Brings each rule of `block` into the full form.
pub fn complete(mut block: ItemImpl) -> Result<ItemImpl> {
    let owner = Owner {
        // Its pullbacks are erased, as a trait could not name their types.
        kind: OwnerKind::UnseenImpl,
        self_type: Some((*block.self_ty).clone()),
        generics: block.generics.clone(),
        ..Owner::default()
    };
    for rule in super::rules_of(&mut block) {
        if syntax::identifiers(rule.sig.to_token_stream()).iter().any(|name| name == "Mode") {
            continue;
        }
        let shadows = Shadows::new(&owner, &rule.sig.generics);
        let sides = Sides {
            arguments: rule.sig.inputs.iter_mut().map(|input| shadows.parameter(input)).collect(),
            result: shadows.result(&rule.sig.output),
        };
        match arguments::take(&mut rule.attrs, "primitive") {
            Some(attribute) => by_hand(rule, &attribute, sides)?,
            None => differentiate(rule, &owner, sides)?,
        }
    }
    Ok(block)
}

fn by_hand(rule: &mut ImplItemFn, attribute: &syn::Attribute, mut sides: Sides) -> Result<()> {
    let Primitive { patterns, mut pullback, result } = attribute.parse_args()?;
    sides.result = result.map_or(sides.result, |result| result.to_token_stream());
    if pullback.get_ident().is_some() {
        pullback = parse_quote!(#pullback<Seed, Back>);
    }
    // The body may come from a `macro_rules!`, whose names only its own tokens reach.
    let tape: TokenStream = quote_spanned!(rule.block.brace_token.span.open()=> tape);
    rule.attrs.push(parse_quote!(#[allow(unused_variables)]));
    extend(&mut rule.sig, (tape, quote!((#(#patterns,)*))), &sides, parse_quote!(#pullback));
    Ok(())
}

fn differentiate(rule: &mut ImplItemFn, owner: &Owner, sides: Sides) -> Result<()> {
    let mut derivative = Rule::new(&rule.sig, &Arguments::default(), owner)?;
    derivative.shadows.clone_from(&sides.arguments);
    derivative.result_shadow.clone_from(&sides.result);
    let Body { statements, errors, .. } = derivative.body(&rule.block);
    let (span, lints) = (Span::call_site(), names::allow_lints());
    let body: TokenStream = code!(span => #errors #statements (value, shadow, pullback));
    rule.block.stmts = vec![syn::Stmt::Expr(syn::Expr::Verbatim(body), None)];
    rule.attrs.extend(syn::parse::Parser::parse2(syn::Attribute::parse_outer, lints)?);
    for (position, input) in rule.sig.inputs.iter_mut().enumerate() {
        if let FnArg::Typed(typed) = input {
            let value: syn::Ident = names::argument(position);
            *typed.pat = parse_quote!(#value);
        }
    }
    let (runtime, patterns) = (names::runtime(), (code!(span => tape), code!(span => shadows)));
    extend(&mut rule.sig, patterns, &sides, parse_quote!(#runtime::Erased<Seed, Back>));
    Ok(())
}

/// Adds the mode, the tape and the shadows to a method's signature.
fn extend(
    signature: &mut syn::Signature,
    (tape, shadows): (TokenStream, TokenStream),
    sides: &Sides,
    mut pullback: Type,
) {
    let (runtime, mode, Sides { arguments, result }) = (names::runtime(), names::mode(), sides);
    let value: TokenStream = match &signature.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, ty) => ty.to_token_stream(),
    };
    Adjoints(sides).visit_type_mut(&mut pullback);
    arguments::unmark(signature);
    signature.generics.params.push(parse_quote!(#mode: #runtime::Mode));
    signature.inputs.insert(1, parse_quote!(#tape: &#mode));
    signature.inputs.insert(2, parse_quote!(#shadows: (#(#arguments,)*)));
    signature.output = parse_quote!(-> (#value, #result, #pullback));
}

/// Fills in `Seed` and `Back`.
struct Adjoints<'a>(&'a Sides);

impl VisitMut for Adjoints<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let Sides { arguments, result } = self.0;
        match syntax::type_head(ty) {
            Some((name, None)) if name == "Seed" => *ty = Type::Verbatim(result.clone()),
            Some((name, None)) if name == "Back" => *ty = Type::Verbatim(quote!((#(#arguments,)*))),
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }
}
