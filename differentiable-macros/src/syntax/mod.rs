//! Small questions about syntax that several stages ask.

pub mod detach;
pub mod disturbance;
pub mod formulas;
pub mod implicit;
pub mod macro_arguments;
pub mod request;
pub mod types;

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::{Expr, Ident, Member, Path};

/// Every identifier in `tokens`, with those that format strings capture.
pub fn identifiers(tokens: TokenStream) -> Vec<Ident> {
    let (mut found, mut pending) = (Vec::new(), vec![tokens]);
    while let Some(tokens) = pending.pop() {
        for token in tokens {
            match token {
                TokenTree::Ident(ident) => found.push(ident),
                TokenTree::Group(group) => pending.push(group.stream()),
                TokenTree::Literal(literal) => found.extend(format_captures(&literal)),
                TokenTree::Punct(_) => {}
            }
        }
    }
    found
}

/// The arguments of each `gradient!` or the like in `tokens`.
pub fn operator_inputs(tokens: TokenStream) -> Vec<TokenStream> {
    let is_word = |token: &TokenTree, word| matches!(token, TokenTree::Ident(it) if it == word);
    let is_sign =
        |token: &TokenTree, sign| matches!(token, TokenTree::Punct(it) if it.as_char() == sign);
    let names_function = |arguments: TokenStream| {
        let tokens: Vec<_> = arguments.into_iter().collect();
        tokens
            .windows(2)
            .any(|it| (is_word(&it[0], "in") || is_word(&it[0], "of")) && is_sign(&it[1], ':'))
    };
    let (mut found, mut pending) = (Vec::new(), vec![tokens]);
    while let Some(tokens) = pending.pop() {
        let tokens: Vec<_> = tokens.into_iter().collect();
        for (i, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            let is_operator = matches!(&tokens[..i], [.., name, bang] if is_sign(bang, '!')
                && (is_word(name, "differentiable_fn") || names_function(group.stream())));
            if is_operator { &mut found } else { &mut pending }.push(group.stream());
        }
    }
    found
}

/// The names in `{value:width$.precision$}`.
pub fn format_captures(literal: &Literal) -> Vec<Ident> {
    let syn::Lit::Str(text) = syn::Lit::new(literal.clone()) else { return Vec::new() };
    let text: String = text.value().replace("{{", "");
    let mut names: Vec<&str> = Vec::new();
    for (inside, _) in text.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
        let (value, format): (&str, &str) = inside.split_once(':').unwrap_or((inside, ""));
        names.push(value.trim_end());
        for before in format.split('$').rev().skip(1) {
            // The `0` of `{:0width$}` is a flag.
            let word: Option<&str> = before.rsplit(|it| !is_letter(it)).next();
            names.extend(word.map(|it| it.trim_start_matches('0')));
        }
    }
    names.retain(|name| name.chars().all(is_letter));
    let mut names: Vec<Ident> =
        names.into_iter().filter_map(|name| syn::parse_str(name).ok()).collect();
    names.iter_mut().for_each(|name| name.set_span(literal.span()));
    names
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub fn name(ident: &Ident) -> String {
    ident.unraw().to_string()
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => name(ident),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The name of a path's segment, counted from the end.
pub fn segment(path: &Path, from_end: usize) -> Option<String> {
    path.segments.iter().nth_back(from_end).map(|segment| name(&segment.ident))
}

pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// `expr` without parentheses, and without the invisible ones around a macro's fragment.
pub fn ungrouped(mut expr: &Expr) -> &Expr {
    loop {
        match expr {
            Expr::Paren(inner) => expr = &inner.expr,
            Expr::Group(inner) => expr = &inner.expr,
            _ => return expr,
        }
    }
}

pub fn integer<N: std::str::FromStr<Err: std::fmt::Display>>(expr: &Expr) -> Option<N> {
    match ungrouped(expr) {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) => number.base10_parse().ok(),
        _ => None,
    }
}

pub fn has_attributes(expr: &Expr) -> bool {
    let attributes: &[syn::Attribute] = match expr {
        Expr::Block(it) => &it.attrs,
        Expr::Call(it) => &it.attrs,
        Expr::ForLoop(it) => &it.attrs,
        Expr::If(it) => &it.attrs,
        Expr::Loop(it) => &it.attrs,
        Expr::Match(it) => &it.attrs,
        Expr::MethodCall(it) => &it.attrs,
        Expr::Unsafe(it) => &it.attrs,
        Expr::While(it) => &it.attrs,
        _ => &[],
    };
    !attributes.is_empty()
}

pub fn is_assigning(op: syn::BinOp) -> bool {
    let symbol: String = quote::quote!(#op).to_string();
    symbol.ends_with('=') && !["==", "!=", "<=", ">="].contains(&&*symbol)
}

/// Whether the value of `expr` is that of a comparison, `&&` or `||`.
pub fn is_truth_value(expr: &Expr) -> bool {
    use syn::BinOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
    matches!(ungrouped(expr), Expr::Binary(it) if matches!(it.op, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_) | And(_) | Or(_)))
}

pub fn is_integer_cast(cast: &syn::ExprCast) -> bool {
    type_head(&cast.ty).is_some_and(|(name, _)| crate::vocabulary::is_integer_type(&name))
}

pub fn ungrouped_type(mut ty: &syn::Type) -> &syn::Type {
    loop {
        match ty {
            syn::Type::Paren(inner) => ty = &inner.elem,
            syn::Type::Group(inner) => ty = &inner.elem,
            _ => return ty,
        }
    }
}

/// The name of a type's outermost constructor, and its first type argument.
pub fn type_head(ty: &syn::Type) -> Option<(String, Option<&syn::Type>)> {
    let syn::Type::Path(path) = ungrouped_type(ty) else { return None };
    let last = path.path.segments.last()?;
    Some((name(&last.ident), type_arguments(&last.arguments).next()))
}

pub fn type_arguments(arguments: &syn::PathArguments) -> impl Iterator<Item = &syn::Type> {
    let list = if let syn::PathArguments::AngleBracketed(list) = arguments {
        Some(&list.args)
    } else {
        None
    };
    list.into_iter().flatten().filter_map(|argument| match argument {
        syn::GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

/// The variable that a place expression is part of.
pub fn root_name(expr: &Expr) -> Option<&Ident> {
    match ungrouped(expr) {
        Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        Expr::Field(field) => root_name(&field.base),
        Expr::Index(index) => root_name(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Deref(_)) => root_name(&unary.expr),
        _ => None,
    }
}

/// Which macro expansion a token comes from. Two variables of one name are apart if this differs.
/// Stable Rust shows it only in a span's debug form, `#context bytes(..)`.
pub fn hygiene(span: Span) -> String {
    let debug = format!("{span:?}");
    debug
        .split(' ')
        .next()
        .filter(|context| context.starts_with('#'))
        .unwrap_or_default()
        .to_owned()
}

/// What a reference, a `Box`, an `Rc` or an `Arc` points at.
pub fn pointee(ty: &syn::Type) -> Option<&syn::Type> {
    match (ungrouped_type(ty), type_head(ty)) {
        (syn::Type::Reference(reference), _) => Some(ungrouped_type(&reference.elem)),
        (_, Some((name, inner))) if ["Box", "Rc", "Arc"].contains(&&*name) => {
            inner.map(ungrouped_type)
        }
        _ => None,
    }
}

/// Rustc forgets the invisible brackets around a `macro_rules!` fragment once it has been through a
/// procedural macro. This makes them real where precedence depends on them.
pub fn with_visible_groups(tokens: TokenStream) -> TokenStream {
    let rewrite = |token| {
        let TokenTree::Group(group) = &token else { return token };
        let binds_loosely = group.delimiter() == Delimiter::None
            && syn::parse2(group.stream()).is_ok_and(|expr: Expr| {
                matches!(
                    ungrouped(&expr),
                    Expr::Binary(_)
                        | Expr::Cast(_)
                        | Expr::Range(_)
                        | Expr::Unary(_)
                        | Expr::Reference(_)
                )
            });
        let delimiter = if binds_loosely { Delimiter::Parenthesis } else { group.delimiter() };
        let mut visible = Group::new(delimiter, with_visible_groups(group.stream()));
        visible.set_span(if binds_loosely {
            crate::names::generated(group.span())
        } else {
            group.span()
        });
        visible.into()
    };
    tokens.into_iter().map(rewrite).collect()
}

/// An expression as the end of a block, where `if c { a } else { b } * x` needs parentheses.
pub fn tail(expr: &syn::Expr) -> syn::Stmt {
    syn::Stmt::Expr(expr.clone(), None)
}

/// Whether `expr`, or any expression inside it, passes `test`.
pub fn contains(expr: &syn::Expr, test: impl Fn(&syn::Expr) -> bool) -> bool {
    struct Search<F>(F, bool);
    impl<F: Fn(&syn::Expr) -> bool> syn::visit::Visit<'_> for Search<F> {
        fn visit_expr(&mut self, expr: &syn::Expr) {
            self.1 |= self.0(expr);
            syn::visit::visit_expr(self, expr);
        }
    }
    let mut search = Search(test, false);
    syn::visit::Visit::visit_expr(&mut search, expr);
    search.1
}

/// Whether `expr` gives a new value, which may have a destructor.
pub fn is_made(expr: &syn::Expr) -> bool {
    match ungrouped(expr) {
        syn::Expr::Call(_)
        | syn::Expr::MethodCall(_)
        | syn::Expr::Struct(_)
        | syn::Expr::Macro(_)
        | syn::Expr::Binary(_)
        | syn::Expr::Try(_) => true,
        syn::Expr::Field(syn::ExprField { base, .. })
        | syn::Expr::Index(syn::ExprIndex { expr: base, .. }) => is_made(base),
        _ => false,
    }
}

/// Whether evaluating `expr` may leave a value that is dropped only with the statement around it.
pub fn makes_temporaries(expr: &syn::Expr) -> bool {
    makes_temporary(expr, |_| true)
}

/// The same for a value that is made by code which `counts`.
pub fn makes_temporary(expr: &syn::Expr, counts: fn(&syn::Expr) -> bool) -> bool {
    struct Search(bool, fn(&syn::Expr) -> bool);
    impl syn::visit::Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &syn::Expr) {
            let borrowed = match expr {
                syn::Expr::Closure(_)
                | syn::Expr::Block(_)
                | syn::Expr::If(_)
                | syn::Expr::ForLoop(_)
                | syn::Expr::While(_)
                | syn::Expr::Loop(_) => return,
                syn::Expr::Macro(syn::ExprMacro { mac, .. }) if mac.path.is_ident("vec") => {
                    let elements = &mac.tokens;
                    return syn::parse2(quote::quote!([#elements]))
                        .iter()
                        .for_each(|it| self.visit_expr(it));
                }
                syn::Expr::Macro(syn::ExprMacro { mac, .. }) if mac.path.is_ident("matches") => {
                    let first = |input: syn::parse::ParseStream| {
                        Ok((input.parse::<Expr>()?, input.parse::<TokenStream>()?))
                    };
                    return mac
                        .parse_body_with(first)
                        .iter()
                        .for_each(|(matched, _)| self.visit_expr(&syn::parse_quote!(&(#matched))));
                }
                // A comparison borrows its operands. What a method gives is most often a number.
                syn::Expr::Binary(it) if is_truth_value(expr) => [&it.left, &it.right]
                    .into_iter()
                    .find(|it| matches!(ungrouped(it), Expr::Call(_) | Expr::Struct(_))),
                syn::Expr::MethodCall(call) => Some(&call.receiver),
                syn::Expr::Reference(syn::ExprReference { expr, .. })
                | syn::Expr::Match(syn::ExprMatch { expr, .. })
                | syn::Expr::Field(syn::ExprField { base: expr, .. })
                | syn::Expr::Index(syn::ExprIndex { expr, .. })
                | syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => {
                    Some(expr)
                }
                _ => None,
            };
            // A part is taken from a tuple or an array, and the rest is left.
            if let syn::Expr::Field(syn::ExprField { base, .. })
            | syn::Expr::Index(syn::ExprIndex { expr: base, .. }) = expr
                && let syn::Expr::Tuple(syn::ExprTuple { elems, .. })
                | syn::Expr::Array(syn::ExprArray { elems, .. }) = ungrouped(base)
            {
                self.0 |= elems.iter().any(is_made);
            }
            self.0 |= borrowed
                .map(|it| ungrouped(it))
                .is_some_and(|it| is_made(it) && !matches!(it, syn::Expr::Binary(_)) && self.1(it));
            if !self.0 {
                syn::visit::visit_expr(self, expr);
            }
        }
    }
    let mut search = Search(false, counts);
    syn::visit::Visit::visit_expr(&mut search, expr);
    search.0
}

/// The span of the first token, which is all that stable Rust has of an expression's. `Spanned` would
/// print the whole expression to find it.
pub fn span(expr: &Expr) -> Span {
    match expr {
        Expr::Binary(syn::ExprBinary { left: first, .. })
        | Expr::Assign(syn::ExprAssign { left: first, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: first, .. })
        | Expr::Call(syn::ExprCall { func: first, .. })
        | Expr::Field(syn::ExprField { base: first, .. })
        | Expr::Index(syn::ExprIndex { expr: first, .. })
        | Expr::Cast(syn::ExprCast { expr: first, .. }) => span(first),
        Expr::Paren(it) => it.paren_token.span.join(),
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => block.brace_token.span.join(),
        Expr::If(it) => it.if_token.span,
        Expr::Match(it) => it.match_token.span,
        Expr::ForLoop(syn::ExprForLoop { label: None, for_token, .. }) => for_token.span,
        other => syn::spanned::Spanned::span(other),
    }
}

pub fn expressions(tokens: impl IntoIterator<Item = impl quote::ToTokens>) -> Vec<syn::Expr> {
    tokens.into_iter().map(|it| syn::Expr::Verbatim(it.into_token_stream())).collect()
}

pub fn segments(path: &Path) -> Vec<String> {
    path.segments.iter().map(|segment| name(&segment.ident)).collect()
}

/// A path without its generic arguments.
pub fn bare(path: &Path) -> Path {
    let mut path: Path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
    path
}

/// `path` for a `use`, which looks it up where an expression would. In edition 2015 it would start at the root.
pub fn importable(path: &Path) -> Path {
    let mut path: Path = bare(path);
    // `$crate` has its meaning from its span.
    let is_relative: bool = path.leading_colon.is_none();
    if let Some(first) = path.segments.first_mut().filter(|it| is_relative && it.ident != "$crate")
    {
        first.ident.set_span(Span::call_site().located_at(first.ident.span()));
    }
    path
}

/// `tokens`, with what `replace` gives for some of their names.
pub fn replaced(
    tokens: TokenStream,
    replace: &impl Fn(&Ident) -> Option<TokenStream>,
) -> TokenStream {
    let each = |token: TokenTree| match &token {
        TokenTree::Ident(name) => replace(name).unwrap_or_else(|| token.into()),
        TokenTree::Group(group) => {
            let mut inner = Group::new(group.delimiter(), replaced(group.stream(), replace));
            inner.set_span(group.span());
            TokenTree::from(inner).into()
        }
        _ => token.into(),
    };
    tokens.into_iter().map(each).collect()
}

/// The names that `block` may call: its methods, its paths, and all in its macros.
pub fn callees(block: &syn::Block) -> Vec<Ident> {
    struct Callees(Vec<Ident>);
    impl syn::visit::Visit<'_> for Callees {
        fn visit_expr(&mut self, expr: &Expr) {
            match expr {
                Expr::MethodCall(call) => self.0.push(call.method.clone()),
                Expr::Path(it) => self.0.extend(it.path.segments.last().map(|it| it.ident.clone())),
                _ => {}
            }
            syn::visit::visit_expr(self, expr);
        }
        fn visit_macro(&mut self, call: &syn::Macro) {
            self.0.extend(identifiers(call.tokens.clone()));
        }
    }
    let mut callees = Callees(Vec::new());
    syn::visit::Visit::visit_block(&mut callees, block);
    callees.0
}
