//! Finds the text that a function writes into a variable and later parses.
//!
//! Text that is only passed along has a shadow that says where it came from. A `String` that is
//! changed or stored has none, so this follows its name.

use super::carriers::{as_call, is_cut_off, origin};
use crate::syntax;
use quote::ToTokens;
use std::collections::{HashMap, HashSet};
use syn::visit::{self, Visit};
use syn::{Expr, Token, punctuated::Punctuated};

/// Each expression that writes such text, with the line of a call that parses it.
pub struct Texts(HashMap<Expr, usize>);

impl Texts {
    pub fn parsed_in(body: &Expr) -> Self {
        let mut flows = Flows::default();
        flows.visit_expr(body);
        let (mut found, mut seen) = (HashMap::new(), HashSet::new());
        let mut pending: Vec<_> =
            flows.parsed.iter().map(|&(text, line)| (text, line, false)).collect();
        while let Some((text, line, is_stored)) = pending.pop() {
            let is_stored = is_stored || !is_passed_along(text);
            if is_stored {
                let mut writers = Writers(Vec::new());
                writers.visit_expr(text);
                found.extend(writers.0.into_iter().map(|writer| (writer, line)));
            }
            for name in
                names(text).into_iter().filter(|name| seen.insert((name.clone(), is_stored)))
            {
                let into = flows.all.iter().filter(|flow| names(flow.to).contains(&name));
                pending.extend(into.map(|flow| (flow.from, line, is_stored || flow.in_place)));
            }
            let writes = flows.writes.iter().filter(|(to, _)| names(text).contains(to));
            found.extend(writes.map(|&(_, write)| (write.clone(), line)));
        }
        Self(found)
    }

    pub fn line_that_parses(&self, expr: &Expr) -> Option<usize> {
        if self.0.is_empty() { None } else { self.0.get(syntax::ungrouped(expr)).copied() }
    }
}

/// Whether `text` is sure to keep the shadow of the text that it is made from.
fn is_passed_along(text: &Expr) -> bool {
    match syntax::ungrouped(text) {
        Expr::Reference(it) => is_passed_along(&it.expr),
        Expr::MethodCall(it) => {
            it.method == "to_string" || (it.args.is_empty() && is_passed_along(&it.receiver))
        }
        other => matches!(other, Expr::Path(_)) || macro_arguments(other, "format").is_some(),
    }
}

fn names(syntax: &dyn ToTokens) -> Vec<String> {
    syntax::identifiers(syntax.to_token_stream()).iter().map(syntax::name).collect()
}

pub(super) fn macro_arguments(expr: &Expr, prefix: &str) -> Option<Vec<Expr>> {
    let Expr::Macro(syn::ExprMacro { mac, .. }) = expr else { return None };
    syntax::segment(&mac.path, 0).filter(|name| name.starts_with(prefix))?;
    let arguments = mac.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
    Some(arguments.into_iter().collect())
}

/// The values that a `write!`, a `format!` or a `to_string` turns into text.
pub(super) fn written(expr: &Expr) -> Vec<Expr> {
    let expr = syntax::ungrouped(expr);
    if let Some((_, operands)) = as_call(expr).filter(|(name, _)| *name == "to_string") {
        return operands.into_iter().cloned().collect();
    }
    let arguments = macro_arguments(expr, "write").map(|all| all.into_iter().skip(1).collect());
    let arguments: Vec<_> = arguments.or(macro_arguments(expr, "format")).unwrap_or_default();
    let Some((template @ Expr::Lit(_), rest)) = arguments.split_first() else { return Vec::new() };
    let mut captured = syntax::identifiers(template.to_token_stream());
    let mut values = Vec::new();
    for argument in rest {
        if let Expr::Assign(named) = argument {
            captured.retain(|name| Some(name) != syntax::root_name(&named.left));
            values.push((*named.right).clone());
        } else {
            values.push(argument.clone());
        }
    }
    values.extend(captured.iter().map(|name| -> Expr { syn::parse_quote!(#name) }));
    values
}

struct Writers(Vec<Expr>);

impl Visit<'_> for Writers {
    fn visit_expr(&mut self, expr: &Expr) {
        if !written(expr).is_empty() {
            self.0.push(syntax::ungrouped(expr).clone());
        } else if let Some(elements) = macro_arguments(expr, "vec") {
            elements.iter().for_each(|element| self.visit_expr(element));
        } else if !is_cut_off(expr) {
            visit::visit_expr(self, expr);
        }
    }
}

/// The names in `to` get something of `from`.
struct Flow<'a> {
    to: &'a dyn ToTokens,
    from: &'a Expr,
    in_place: bool,
}

#[derive(Default)]
struct Flows<'a> {
    all: Vec<Flow<'a>>,
    /// Each `write!`, with the variable that it writes to.
    writes: Vec<(String, &'a Expr)>,
    /// The operands of the calls that parse, with their lines.
    parsed: Vec<(&'a Expr, usize)>,
}

impl<'a> Flows<'a> {
    fn add(&mut self, to: &'a dyn ToTokens, from: &'a Expr, in_place: bool) {
        self.all.push(Flow { to, from, in_place });
    }

    fn method_call(&mut self, call: &'a syn::ExprMethodCall) {
        for argument in &call.args {
            if let Expr::Closure(closure) = argument {
                self.add(&closure.inputs, &call.receiver, false);
            }
            if let Some(receiver) = origin(&call.receiver) {
                self.add(receiver, argument, true);
            }
        }
    }
}

impl<'a> Visit<'a> for Flows<'a> {
    fn visit_local(&mut self, local: &'a syn::Local) {
        if let Some(init) = &local.init {
            self.add(&local.pat, &init.expr, names(&local.pat).iter().any(|word| word == "mut"));
        }
        visit::visit_local(self, local);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        if is_cut_off(expr) {
            return;
        }
        if let Some((name, operands)) = as_call(expr)
            && ["parse", "from_str"].iter().any(|word| syntax::name(name).contains(word))
        {
            let texts = operands.into_iter().filter(|operand| !is_cut_off(operand));
            self.parsed.extend(texts.map(|text| (text, crate::names::line(name.span()))));
        }
        match expr {
            Expr::Assign(it) => self.add(&it.left, &it.right, true),
            Expr::Binary(it) if matches!(it.op, syn::BinOp::AddAssign(_)) => {
                self.add(&it.left, &it.right, true);
            }
            Expr::Let(it) => self.add(&it.pat, &it.expr, false),
            Expr::ForLoop(it) => self.add(&it.pat, &it.expr, false),
            Expr::Match(it) => it.arms.iter().for_each(|arm| self.add(&arm.pat, &it.expr, false)),
            Expr::MethodCall(call) => self.method_call(call),
            _ => {
                let arguments = macro_arguments(expr, "write").unwrap_or_default();
                let target = arguments.first().and_then(origin).and_then(syntax::root_name);
                self.writes.extend(target.map(|target| (syntax::name(target), expr)));
            }
        }
        visit::visit_expr(self, expr);
    }
}
