//! Puts each macro's output in place of its call, with its variables and labels apart from the caller's.
//!
//! A procedural macro cannot make a new hygiene. So each name that a macro writes gets the *mark* of that
//! expansion, as in `total_expansion3`. A variable or a label keeps it, and any other name loses it.

use super::matcher::matched;
use super::rules::Rules;
use super::transcriber::transcribed;
use crate::source::{self, Declaration};
use crate::syntax::macro_arguments::{self, Part};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident};
use std::rc::Rc;
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, Ident, ImplItem, Item, Macro, Pat, Stmt};

const MARK: &str = "_expansion";
/// Rustc's own default is 128 levels.
const MOST_LEVELS: usize = 64;
const MOST_EXPANSIONS: usize = 10_000;

pub(super) fn marked(name: &Ident, mark: usize) -> Ident {
    let text: String = name.to_string();
    let may_be_variable: bool = !syntax::is_capitalised(&text)
        && !text.starts_with('$')
        && syn::parse2::<Ident>(name.to_token_stream()).is_ok()
        && !["macro_rules", "union", "raw"].contains(&&*text);
    if may_be_variable {
        format_ident!("{}{MARK}{mark}", name, span = name.span())
    } else {
        name.clone()
    }
}

/// A name without its last mark, and that mark.
fn split(name: &str) -> Option<(&str, usize)> {
    let (rest, mark) = name.rsplit_once(MARK)?;
    Some((rest, mark.parse().ok()?))
}

pub(super) fn unmarked(name: &Ident) -> String {
    let text: String = name.to_string();
    let plain = std::iter::successors(Some(&*text), |name| Some(split(name)?.0)).last();
    plain.unwrap_or_default().to_owned()
}

fn renamed(name: &Ident, text: &str) -> Ident {
    match syn::parse_str::<Ident>(text) {
        Ok(_) => Ident::new(text, name.span()),
        Err(_) => Ident::new_raw(text, name.span()),
    }
}

fn unmark(name: &mut Ident) {
    if split(&name.to_string()).is_some() {
        *name = renamed(name, &unmarked(name));
    }
}

struct Definition {
    name: String,
    rules: Rules,
    /// How many variables were in scope.
    variables: usize,
}

#[derive(Default)]
pub struct Expander {
    macros: Vec<Rc<Definition>>,
    /// For each mark, the macro that was expanded.
    expansions: Vec<Rc<Definition>>,
    /// The variables and labels in scope, each as it is written and as it is emitted.
    variables: Vec<(String, Ident)>,
    /// The names that the macros use. A variable that would hide one from them is renamed.
    captured: Vec<String>,
    levels: usize,
    errors: Vec<Error>,
}

impl Expander {
    pub(super) fn define(&mut self, name: String, rules: Rules) {
        self.captured.extend(rules.names());
        self.macros.push(Rc::new(Definition { name, rules, variables: self.variables.len() }));
    }

    /// A function's `body`, and the patterns of its `parameters`.
    pub fn function<'p>(
        mut self,
        parameters: impl Iterator<Item = &'p mut Pat>,
        body: &mut Expr,
    ) -> Vec<Error> {
        if !self.macros.is_empty() || body.to_token_stream().to_string().contains("macro_rules") {
            parameters.for_each(|pattern| self.bind(pattern));
            self.visit_expr_mut(body);
        }
        self.errors
    }

    /// The items that macros write in an `impl`.
    pub fn members(mut self, block: &mut syn::ItemImpl) -> Vec<Error> {
        let mut pending: Vec<(ImplItem, bool)> =
            std::mem::take(&mut block.items).into_iter().rev().map(|it| (it, false)).collect();
        while let Some((mut item, is_written)) = pending.pop() {
            if let ImplItem::Macro(call) = &item
                && let Some(items) = self.output(&call.mac, all::<ImplItem>)
            {
                pending.extend(items.into_iter().rev().map(|it| (it, true)));
                continue;
            }
            if is_written {
                self.scoped(|this| this.visit_impl_item_mut(&mut item));
            }
            block.items.push(item);
        }
        self.errors
    }

    /// The output of `call`, if its macro is known and has a rule for it.
    fn output<T>(&mut self, call: &Macro, parser: fn(ParseStream) -> syn::Result<T>) -> Option<T> {
        let name: String = unmarked(&call.path.segments.last()?.ident);
        let definition: Rc<Definition> = self.macros.iter().rfind(|it| it.name == name)?.clone();
        if self.levels >= MOST_LEVELS || self.expansions.len() >= MOST_EXPANSIONS {
            let message = format!(
                "cannot differentiate a macro that expands more than {MOST_LEVELS} levels deep, or {MOST_EXPANSIONS} times"
            );
            self.errors.push(Error::new_spanned(&call.path, message));
            self.macros.clear();
            return None;
        }
        let mut rules = definition.rules.0.iter();
        let (matches, output) = rules
            .find_map(|(matcher, output)| Some((matched(matcher, call.tokens.clone())?, output)))?;
        let output: TokenStream = transcribed(output, &matches, self.expansions.len())?;
        self.expansions.push(definition);
        parser.parse2(syntax::with_visible_groups(output)).ok()
    }

    fn nested(&mut self, work: impl FnOnce(&mut Self)) {
        self.levels += 1;
        work(self);
        self.levels -= 1;
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer: (usize, usize) = (self.variables.len(), self.macros.len());
        work(self);
        self.variables.truncate(outer.0);
        self.macros.truncate(outer.1);
    }

    /// `sign` sets labels apart from variables. Those from number `first` on are of the same pattern.
    fn declare(&mut self, sign: &str, name: &mut Ident, first: usize) {
        let written: String = format!("{sign}{name}");
        if let Some((_, same)) = self.variables[first..].iter().find(|(it, _)| *it == written) {
            return name.clone_from(&renamed(name, &syntax::name(same)));
        }
        if self.captured.contains(&name.to_string()) && name != "self" {
            *name =
                format_ident!("{}_shadowing{}", &*name, self.variables.len(), span = name.span());
        }
        self.variables.push((written, name.clone()));
    }

    /// A marked name that its expansion does not declare means what it did where its macro was defined.
    fn resolve(&self, sign: &str, name: &mut Ident) {
        let text: String = name.to_string();
        let (mut written, mut visible): (&str, usize) = (&text, self.variables.len());
        loop {
            let mut candidates = self.variables[..visible].iter().rev();
            if let Some((_, found)) =
                candidates.find(|(it, _)| it.strip_prefix(sign) == Some(written))
            {
                let span: Span = name.span();
                name.clone_from(found);
                return name.set_span(span);
            }
            let Some((rest, mark)) = split(written) else { return unmark(name) };
            written = rest;
            visible = self.expansions.get(mark).map_or(visible, |it| visible.min(it.variables));
        }
    }

    fn bind(&mut self, pattern: &mut Pat) {
        let first: usize = self.variables.len();
        Binder { expander: self, first }.visit_pat_mut(pattern);
    }

    fn statements(&mut self, statements: Vec<Stmt>, output: &mut Vec<Stmt>) {
        let count: usize = statements.len();
        for (position, mut statement) in statements.into_iter().enumerate() {
            let call = match &statement {
                Stmt::Macro(it) => Some((&it.mac, it.semi_token)),
                Stmt::Expr(Expr::Macro(it), semicolon) => Some((&it.mac, *semicolon)),
                _ => None,
            };
            if let Some((call, semicolon)) = call
                && let Some(mut inner) = self.output(call, Block::parse_within)
            {
                let is_ended: bool = semicolon.is_some() || position + 1 < count;
                if let Some(
                    Stmt::Expr(_, end) | Stmt::Macro(syn::StmtMacro { semi_token: end, .. }),
                ) = inner.last_mut().filter(|_| is_ended)
                {
                    end.get_or_insert_default();
                }
                self.nested(|this| this.statements(inner, output));
                continue;
            }
            self.visit_stmt_mut(&mut statement);
            output.push(statement);
        }
    }

    /// The arguments of an unknown macro may be anything, so each name that could be a variable is one.
    fn resolve_tokens(&self, tokens: TokenStream) -> TokenStream {
        let mut previous: Option<char> = None;
        let each = |mut token: TokenTree| {
            match &mut token {
                TokenTree::Ident(name) if previous == Some('.') => unmark(name),
                TokenTree::Ident(name) => {
                    self.resolve(if previous == Some('\'') { "'" } else { "" }, name)
                }
                TokenTree::Group(group) => {
                    let span: Span = group.span();
                    *group = proc_macro2::Group::new(
                        group.delimiter(),
                        self.resolve_tokens(group.stream()),
                    );
                    group.set_span(span);
                }
                _ => {}
            }
            previous = match (&token, previous) {
                (TokenTree::Punct(_), Some('.')) => None,
                (TokenTree::Punct(sign), _) => Some(sign.as_char()),
                _ => None,
            };
            token
        };
        tokens.into_iter().map(each).collect()
    }

    /// Gives a format string's `{name}` its variable's new name.
    fn name_captures(&self, call: &mut Macro) {
        let literals =
            call.tokens.clone().into_iter().filter(|it| matches!(it, TokenTree::Literal(_)));
        let mut captured: Vec<Ident> = syntax::identifiers(literals.collect());
        captured.sort();
        captured.dedup();
        let mark: Option<usize> =
            call.path.segments.last().and_then(|it| Some(split(&it.ident.to_string())?.1));
        for name in captured {
            let written: Ident = mark.map_or(name.clone(), |mark| marked(&name, mark));
            let mut variable: Ident = written.clone();
            self.resolve("", &mut variable);
            let text: String = call.tokens.to_string();
            if variable != name && !text.contains(&format!("{name} =")) {
                let comma = (!text.ends_with(',')).then(<syn::Token![,]>::default);
                call.tokens.extend(quote::quote!(#comma #name = #written));
            }
        }
    }
}

impl VisitMut for Expander {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        unmark(name);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|this| this.statements(std::mem::take(&mut block.stmts), &mut block.stmts));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.attrs.iter_mut().for_each(|it| self.visit_attribute_mut(it));
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.bind(&mut local.pat);
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        self.bind(pattern);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.scoped(|this| visit_mut::visit_arm_mut(this, arm));
    }

    fn visit_label_mut(&mut self, label: &mut syn::Label) {
        self.declare("'", &mut label.name.ident, self.variables.len());
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        self.resolve("'", &mut lifetime.ident);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        field.colon_token.get_or_insert_default();
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Macro(call) if let Some(output) = self.output(&call.mac, expression) => {
                let paren_token = syn::token::Paren(crate::names::generated(syntax::span(&output)));
                *expr = Expr::Paren(syn::ExprParen {
                    attrs: Vec::new(),
                    paren_token,
                    expr: Box::new(output),
                });
                self.nested(|this| this.visit_expr_mut(expr));
            }
            Expr::Path(path) if path.qself.is_none() && path.path.get_ident().is_some() => {
                self.resolve("", &mut path.path.segments[0].ident);
            }
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.bind(&mut binding.pat);
            }
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_expr_mut(&mut branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                branch.else_branch.iter_mut().for_each(|(_, other)| self.visit_expr_mut(other));
            }
            Expr::ForLoop(counted) => self.scoped(|this| {
                this.visit_expr_mut(&mut counted.expr);
                counted.label.iter_mut().for_each(|label| this.visit_label_mut(label));
                this.bind(&mut counted.pat);
                this.visit_block_mut(&mut counted.body);
            }),
            Expr::Closure(_) | Expr::While(_) | Expr::Loop(_) | Expr::Block(_) => {
                self.scoped(|this| visit_mut::visit_expr_mut(this, expr));
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        let name: String =
            call.path.segments.last().map(|it| unmarked(&it.ident)).unwrap_or_default();
        if vocabulary::is_observer(&name, call) {
            self.name_captures(call);
        }
        self.visit_path_mut(&mut call.path);
        if name == "stringify" {
            call.tokens = without_marks(call.tokens.clone());
            return;
        }
        macro_arguments::rewrite_parts(call, |part| match part {
            Part::Argument(argument) => self.visit_expr_mut(argument),
            Part::Label(TokenTree::Ident(label)) => unmark(label),
            Part::Label(_) => {}
            Part::Rest(rest) => *rest = self.resolve_tokens(rest.clone()),
        });
    }

    /// An item sees no variable, and has an attribute of its own if it has a derivative.
    fn visit_item_mut(&mut self, item: &mut Item) {
        let Item::Macro(syn::ItemMacro { ident: Some(name), mac, attrs, .. }) = item else {
            let tokens: TokenStream = without_marks(item.to_token_stream());
            *item = syn::parse2(tokens.clone()).unwrap_or(Item::Verbatim(tokens));
            return;
        };
        unmark(name);
        attrs
            .retain(|it| syntax::segment(it.path(), 0).is_none_or(|name| name != "differentiable"));
        attrs.iter_mut().for_each(|it| self.visit_attribute_mut(it));
        let rules = Rules::parse(mac.tokens.clone());
        // A call that is not expanded here must still find its variables.
        mac.tokens = self.resolve_tokens(mac.tokens.clone());
        rules.into_iter().for_each(|rules| self.define(syntax::name(name), rules));
    }

    fn visit_token_stream_mut(&mut self, tokens: &mut TokenStream) {
        *tokens = without_marks(tokens.clone());
    }
}

fn without_marks(tokens: TokenStream) -> TokenStream {
    syntax::replaced(tokens, &|name| {
        split(&name.to_string()).map(|_| renamed(name, &unmarked(name)).into_token_stream())
    })
}

fn expression(input: ParseStream) -> syn::Result<Expr> {
    let expr: Expr = input.parse()?;
    input.parse::<Option<syn::Token![;]>>().map(|_| expr)
}

fn all<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}

/// Declares the variables of one pattern.
struct Binder<'a> {
    expander: &'a mut Expander,
    first: usize,
}

impl VisitMut for Binder<'_> {
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        let name: String = unmarked(&binding.ident);
        if syntax::is_capitalised(&name) || source::declares(Declaration::Constant, &name) {
            unmark(&mut binding.ident);
        } else {
            self.expander.declare("", &mut binding.ident, self.first);
        }
        binding.subpat.iter_mut().for_each(|(_, inner)| self.visit_pat_mut(inner));
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        visit_mut::visit_field_pat_mut(self, field);
        field.colon_token.get_or_insert_default();
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        self.expander.visit_expr_mut(expr);
    }

    fn visit_type_mut(&mut self, ty: &mut syn::Type) {
        self.expander.visit_type_mut(ty);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        self.expander.visit_macro_mut(call);
    }

    fn visit_ident_mut(&mut self, name: &mut Ident) {
        unmark(name);
    }
}
