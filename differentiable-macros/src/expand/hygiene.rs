//! Puts each macro's output in place of its call, with its variables and labels apart from the caller's.
//!
//! A procedural macro cannot make a new hygiene. So each name that a macro writes gets the *mark* of that
//! expansion, as in `total_expansion3`. A variable or a label keeps it, and any other name loses it.

use super::calls::{imports, is_condition, last_name, may_declare, start, takes_any_fragment};
use super::marks::{self, split, unmark, unmark_string, unmarked, without_marks};
use super::matcher::matched;
use super::rules::Rules;
use super::transcriber::transcribed;
use super::variables::Variables;
use super::{fragments, templates};
use crate::syntax::macro_arguments::{self, Part};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use std::rc::Rc;
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Block, Error, Expr, Ident, ImplItem, Item, Macro, Pat, Stmt};

/// Rustc's own default is 128 levels.
const MOST_LEVELS: usize = 64;
const MOST_EXPANSIONS: usize = 10_000;

struct Definition {
    /// The whole path by which it is called.
    name: String,
    rules: Rules,
    /// Otherwise it has answered, to a question from outside the annotated code.
    is_local: bool,
    /// How many variables were in scope.
    variables: usize,
}

#[derive(Default)]
pub struct Expander {
    macros: Vec<Rc<Definition>>,
    /// For each mark, the start of the outermost call that led to its expansion.
    origins: Vec<Span>,
    pub(super) variables: Variables,
    /// What the open blocks import, and their modules.
    imports: Vec<String>,
    levels: usize,
    errors: Vec<Error>,
}

impl Expander {
    pub(super) fn define(&mut self, name: String, rules: Rules, is_local: bool) {
        self.variables.captured.extend(rules.names());
        let variables: usize = self.variables.count();
        self.macros.push(Rc::new(Definition { name, rules, is_local, variables }));
    }

    fn into_errors(mut self) -> Vec<Error> {
        self.errors.append(&mut self.variables.errors);
        self.errors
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
        self.into_errors()
    }

    /// The items that macros write in an `impl`.
    pub fn members(mut self, block: &mut syn::ItemImpl) -> Vec<Error> {
        let mut pending: Vec<(ImplItem, bool)> =
            std::mem::take(&mut block.items).into_iter().rev().map(|it| (it, false)).collect();
        while let Some((mut item, is_written)) = pending.pop() {
            if let ImplItem::Macro(call) = &item
                && let Some(items) = self.output(&call.mac, all::<ImplItem>)
            {
                let conditions: Vec<&Attribute> =
                    call.attrs.iter().filter(|it| is_condition(it)).collect();
                let configured =
                    |item: ImplItem| syn::parse2(quote!(#(#conditions)* #item)).unwrap_or(item);
                pending.extend(items.into_iter().rev().map(|it| (configured(it), true)));
                continue;
            }
            if is_written {
                self.scoped(|this| this.visit_impl_item_mut(&mut item));
            }
            block.items.push(item);
        }
        self.into_errors()
    }

    /// The output of `call`, if its macro is known and has a rule for it.
    fn output<T>(&mut self, call: &Macro, parser: fn(ParseStream) -> syn::Result<T>) -> Option<T> {
        let name: String = marks::key(&call.path);
        let definition: Rc<Definition> = self.macros.iter().rfind(|it| it.name == name)?.clone();
        let first: &str = name.split("::").next()?;
        if !definition.is_local && self.imports.iter().any(|it| it == first) {
            let message = format!(
                "cannot tell which macro `{name}!` is, as this body has a `{first}` of its own: call it by its path from `crate`"
            );
            self.errors.push(Error::new_spanned(&call.path, message));
        }
        if self.levels >= MOST_LEVELS || self.origins.len() >= MOST_EXPANSIONS {
            let message = format!(
                "cannot differentiate a macro that expands more than {MOST_LEVELS} levels deep, or {MOST_EXPANSIONS} times"
            );
            self.errors.push(Error::new_spanned(&call.path, message));
            self.macros.clear();
            return None;
        }
        let choose = |arguments: TokenStream| {
            let mut rules = definition.rules.0.iter().enumerate();
            rules.find_map(|(number, (matcher, _))| {
                Some((number, matched(matcher, arguments.clone())?))
            })
        };
        let (rule, matches) = choose(call.tokens.clone())?;
        // The kind of such a fragment is lost, and rustc sees only its tokens in the function itself.
        if fragments::without_outer_groups(call.tokens.clone())
            .and_then(choose)
            .is_some_and(|it| it.0 != rule)
        {
            let message = format!(
                "cannot tell which rule of `{name}!` takes this fragment of an outer macro: bind it with `let` first, or pass it as `tt`"
            );
            self.errors.push(Error::new_spanned(call, message));
        }
        let output: TokenStream =
            transcribed(&definition.rules.0[rule].1, &matches, self.origins.len())?;
        self.origins.push(self.origin(call).unwrap_or_else(|| start(call)));
        self.variables.seen_by_mark.push(definition.variables);
        parser.parse2(fragments::as_code(output)).ok()
    }

    /// If a macro has written `call`, the start of the outermost call that led to it.
    fn origin(&self, call: &Macro) -> Option<Span> {
        let mark: usize = split(&call.path.segments.last()?.ident.to_string())?.1;
        self.origins.get(mark).copied()
    }

    /// Conditions are evaluated before macros are expanded, so one that is still there was written by one.
    fn refuse_conditions(&mut self, attributes: &[Attribute]) {
        let message: &str = "cannot differentiate a `cfg` on a macro inside a macro: put it on a block around the call, or use `if cfg!(..)`";
        let conditions = attributes.iter().filter(|it| is_condition(it));
        self.errors.extend(conditions.map(|it| Error::new_spanned(it, message)));
    }

    /// Only rustc can make a fragment, and a macro that it expands may tell one from its tokens.
    fn refuse_fragments(&mut self, call: &Macro) {
        if fragments::has_any(call.tokens.clone()) && !takes_any_fragment(call) {
            let message = format!(
                "cannot pass a macro's fragment on to `{}!` here: put `#[differentiable]` on its `macro_rules!`, or bind the value with `let` first",
                last_name(call)
            );
            self.errors.push(Error::new_spanned(&call.path, message));
        }
    }

    /// Tokens whose macros are left to rustc.
    fn left_to_rustc(&mut self, tokens: TokenStream) -> TokenStream {
        fragments::calls(tokens.clone()).iter().for_each(|call| self.refuse_fragments(call));
        fragments::as_final_code(tokens)
    }

    fn nested(&mut self, work: impl FnOnce(&mut Self)) {
        self.levels += 1;
        work(self);
        self.levels -= 1;
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer: (usize, usize, usize) =
            (self.variables.count(), self.macros.len(), self.imports.len());
        work(self);
        self.variables.truncate(outer.0);
        self.macros.truncate(outer.1);
        self.imports.truncate(outer.2);
    }

    fn statements(&mut self, statements: Vec<Stmt>, output: &mut Vec<Stmt>) {
        let count: usize = statements.len();
        self.imports.extend(statements.iter().flat_map(imports));
        for (position, mut statement) in statements.into_iter().enumerate() {
            let call = match &statement {
                Stmt::Macro(it) => Some((&it.mac, &it.attrs, it.semi_token)),
                Stmt::Expr(Expr::Macro(it), semicolon) => Some((&it.mac, &it.attrs, *semicolon)),
                _ => None,
            };
            if let Some((call, attributes, semicolon)) = call
                && let Some(mut inner) = self.output(call, Block::parse_within)
            {
                self.refuse_conditions(attributes);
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
            let unknown: Option<&Macro> = call.map(|it| it.0).filter(|it| may_declare(it));
            let offered: Vec<Ident> =
                unknown.map_or_else(Vec::new, |it| Variables::offered(it.tokens.clone()));
            self.visit_stmt_mut(&mut statement);
            offered.iter().for_each(|name| self.variables.declare_offered(name));
            output.push(statement);
        }
    }

    /// Gives a format string's `{name}` its variable's new name. Only a macro that `formats` can take that.
    fn name_captures(&mut self, call: &mut Macro, formats: bool) {
        for literal in templates::literals(call.tokens.clone()) {
            let text: String = literal.to_string();
            let marks: &str = &text[unmarked(&text).len()..];
            for name in syntax::format_captures(&literal).iter().map(syntax::name) {
                if templates::is_given(&name, call.tokens.clone()) {
                    continue;
                }
                let written: Ident = format_ident!("{name}{marks}", span = literal.span());
                let mut variable: Ident = written.clone();
                self.variables.resolve("", &mut variable);
                if variable != name && formats {
                    let label: Ident = Ident::new(&name, literal.span());
                    let comma =
                        (!call.tokens.to_string().ends_with(',')).then(<syn::Token![,]>::default);
                    call.tokens.extend(quote!(#comma #label = #written));
                } else if variable != name {
                    let message = format!(
                        "cannot tell whether this string captures `{name}`: pass `{name} = {name}` beside it, or bind the string with `let` first"
                    );
                    self.errors.push(Error::new(literal.span(), message));
                }
            }
        }
    }
}

impl VisitMut for Expander {
    fn visit_ident_mut(&mut self, name: &mut Ident) {
        unmark(name);
    }

    fn visit_lit_str_mut(&mut self, text: &mut syn::LitStr) {
        unmark_string(text);
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        self.scoped(|this| this.statements(std::mem::take(&mut block.stmts), &mut block.stmts));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.attrs.iter_mut().for_each(|it| self.visit_attribute_mut(it));
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        match local.init.as_ref().is_some_and(|init| init.diverge.is_some()) {
            true => self.bind_refutable(&mut local.pat),
            false => self.bind(&mut local.pat),
        }
    }

    fn visit_pat_mut(&mut self, pattern: &mut Pat) {
        self.bind(pattern);
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        arm.attrs.iter_mut().for_each(|it| self.visit_attribute_mut(it));
        self.scoped(|this| {
            this.bind_refutable(&mut arm.pat);
            this.visit_expr_mut(&mut arm.body);
        });
    }

    fn visit_label_mut(&mut self, label: &mut syn::Label) {
        self.variables.declare("'", &mut label.name.ident, self.variables.count());
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
        self.variables.resolve("'", &mut lifetime.ident);
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        field.colon_token.get_or_insert_default();
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Macro(call) if let Some(output) = self.output(&call.mac, expression) => {
                self.refuse_conditions(&call.attrs);
                let paren_token = syn::token::Paren(crate::names::generated(syntax::span(&output)));
                *expr = Expr::Paren(syn::ExprParen {
                    attrs: Vec::new(),
                    paren_token,
                    expr: Box::new(output),
                });
                self.nested(|this| this.visit_expr_mut(expr));
            }
            Expr::Macro(call) if !takes_any_fragment(&call.mac) => {
                let mut literals: Vec<TokenStream> = Vec::new();
                call.mac.tokens =
                    fragments::with_literals_named(call.mac.tokens.clone(), &mut literals);
                self.visit_expr_macro_mut(call);
                if !literals.is_empty() {
                    literals.iter_mut().for_each(|it| self.visit_token_stream_mut(it));
                    *expr = fragments::remade(call, &literals);
                }
            }
            Expr::Path(path) if path.qself.is_none() && path.path.get_ident().is_some() => {
                self.variables.resolve("", &mut path.path.segments[0].ident);
            }
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.bind_refutable(&mut binding.pat);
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
        let name: String = last_name(call);
        let origin: Option<Span> = self.origin(call);
        self.visit_path_mut(&mut call.path);
        if name == "stringify" {
            call.tokens = without_marks(fragments::as_text(call.tokens.clone()));
            return;
        }
        // These tell where the outermost call is.
        if let ("line" | "column" | "file", Some(origin), true) =
            (&*name, origin, call.tokens.is_empty())
        {
            call.path.segments.iter_mut().for_each(|it| it.ident.set_span(origin));
            call.path.leading_colon.iter_mut().for_each(|it| it.spans = [origin; 2]);
            let path: &syn::Path = &call.path;
            *call = syn::parse_quote_spanned!(origin => #path!());
        }
        self.refuse_fragments(call);
        call.tokens = fragments::as_code(call.tokens.clone());
        if name != "vec" {
            self.name_captures(call, name == "format_args" || vocabulary::is_observer(&name, call));
        }
        macro_arguments::rewrite_parts(call, |part| match part {
            Part::Argument(argument) => self.visit_expr_mut(argument),
            Part::Label(TokenTree::Ident(label)) => unmark(label),
            Part::Label(_) => {}
            Part::Rest(rest) => {
                let tokens: TokenStream = self.left_to_rustc(rest.clone());
                *rest = self.variables.resolve_tokens(tokens);
            }
        });
    }

    /// An item sees no variable, and has an attribute of its own if it has a derivative.
    fn visit_item_mut(&mut self, item: &mut Item) {
        let Item::Macro(syn::ItemMacro { ident: Some(name), mac, attrs, .. }) = item else {
            let tokens: TokenStream = without_marks(self.left_to_rustc(item.to_token_stream()));
            *item = syn::parse2(tokens.clone()).unwrap_or(Item::Verbatim(tokens));
            return;
        };
        unmark(name);
        self.refuse_conditions(attrs);
        attrs
            .retain(|it| syntax::segment(it.path(), 0).is_none_or(|name| name != "differentiable"));
        attrs.iter_mut().for_each(|it| self.visit_attribute_mut(it));
        let rules = Rules::parse(mac.tokens.clone());
        // A call that is not expanded here must still find its variables.
        mac.tokens = self.variables.resolve_tokens(fragments::as_final_code(mac.tokens.clone()));
        rules.into_iter().for_each(|rules| self.define(syntax::name(name), rules, true));
    }

    fn visit_token_stream_mut(&mut self, tokens: &mut TokenStream) {
        *tokens = without_marks(fragments::as_final_code(tokens.clone()));
    }
}

fn expression(input: ParseStream) -> syn::Result<Expr> {
    let expr: Expr = input.parse()?;
    input.parse::<Option<syn::Token![;]>>().map(|_| expr)
}

fn all<T: Parse>(input: ParseStream) -> syn::Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect()
}
