//! The types of variables that only later code settles, as in `let total = values.iter().sum();`.
//!
//! A derivative asks about a value's type wherever it is used, and rustc answers with what it knows by then. So a
//! copy of the function, which never runs, comes first and settles them.

use crate::names::{self, code};
use crate::tree::Parameter;
use crate::{source, syntax};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Ident, Pat, Type, parse_quote_spanned, spanned::Spanned};

/// The statements with that copy, and `body` with each such value tied to its copy's. `None` if there is no need.
pub(super) fn foresee(
    parameters: &[Parameter],
    result: &Type,
    body: &Block,
) -> Option<(TokenStream, Block)> {
    let (mut ties, mut body): (Ties, Block) = (Ties::default(), body.clone());
    ties.visit_block_mut(&mut body);
    // An inner type is another in the copy, and an operator would be expanded once more.
    if ties.kinds.is_empty()
        || ties.has_types
        || !syntax::operator_inputs(body.to_token_stream()).is_empty()
    {
        return None;
    }
    let (runtime, kinds, span) = (names::runtime(), &ties.kinds, Span::call_site());
    let named = parameters
        .iter()
        .enumerate()
        .filter(|(_, it)| !matches!(&it.pattern, Pat::Ident(name) if name.ident == "self"));
    let (values, patterns): (Vec<Ident>, Vec<&Pat>) =
        named.map(|(at, it)| (names::argument(at), &it.pattern)).unzip();
    let result = super::can_annotate(result).then(|| code!(span => -> #result));
    let statements: TokenStream = code!(span =>
        #(let #kinds = #runtime::unknown();)*
        if false {
            #runtime::UNTAKEN.enter();
            #(let #patterns = #values;)*
            let _ = || #result { #runtime::UNTAKEN.enter(); #body };
        }
    );
    Some((statements, body))
}

#[derive(Default)]
struct Ties {
    kinds: Vec<Ident>,
    has_types: bool,
}

impl VisitMut for Ties {
    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        visit_mut::visit_local_mut(self, local);
        if let (Pat::Ident(_), Some(syn::LocalInit { expr, diverge: None, .. })) =
            (&local.pat, &mut local.init)
            && is_open(expr)
        {
            let (runtime, kind): (TokenStream, Ident) =
                (names::runtime(), names::local("foreseen", self.kinds.len()));
            **expr = parse_quote_spanned!(names::generated(expr.span())=> #runtime::foreseen(#kind, #expr));
            self.kinds.push(kind);
        }
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        self.has_types |= matches!(
            item,
            syn::Item::Struct(_) | syn::Item::Enum(_) | syn::Item::Mod(_) | syn::Item::Impl(_)
        );
    }
}

/// Whether `value` seems to be of any type that is asked for.
fn is_open(value: &Expr) -> bool {
    match syntax::ungrouped(value) {
        Expr::Try(tried) => is_open(&tried.expr),
        Expr::MethodCall(call) if call.method == "unwrap" || call.method == "expect" => {
            is_open(&call.receiver)
        }
        // A variable's bound mostly settles its conversion.
        Expr::MethodCall(call) if call.method == "into" => !matches!(*call.receiver, Expr::Path(_)),
        Expr::MethodCall(call) => {
            call.turbofish.is_none() && (call.method == "sum" || call.method == "product")
        }
        Expr::Call(call) => {
            let Expr::Path(function) = &*call.func else { return false };
            let is_bare: bool = function.qself.is_none()
                && function.path.segments.iter().all(|it| it.arguments.is_none());
            let names: Vec<String> = syntax::segments(&function.path);
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let is_own: bool = names.last().is_some_and(|name| source::has_open_result(name));
            let is_of_numbers: bool = matches!(
                names[..],
                [.., "cast"] | [.., "NumCast", "from"] | [.., "Zero", "zero"] | [.., "One", "one"]
            );
            is_bare && (is_own || is_of_numbers)
        }
        _ => false,
    }
}
