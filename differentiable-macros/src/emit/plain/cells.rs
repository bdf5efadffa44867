//! A call whose result needs no derivative can still pass a float on, through a cell or a channel
//! among its operands. Such code has no shadows, so these checks go by the types of the values.

use super::text::{self, Texts};
use super::{ACTIVE, Blame, Fault};
use crate::emit::{Emitter, code};
use crate::ir::{self, Var};
use crate::lower::Program;
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::collections::HashSet;
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Ident};

/// What the checks know of a function's variables. They see syntax, so they go by name.
pub struct Leaks {
    varied: HashSet<String>,
    /// Those that are not `mut`. A cell has no need to be, and their types are known in time.
    immutable: HashSet<String>,
    references: HashSet<String>,
    texts: Texts,
}

impl Leaks {
    pub fn of(program: &Program) -> Self {
        let names = |chosen: &dyn Fn(Var) -> bool| -> HashSet<_> {
            let variables = (0..program.variables.len()).map(Var).filter(|&var| chosen(var));
            variables.map(|var| syntax::name(&program.variables[var.0].name)).collect()
        };
        Self {
            // The analysis does not follow values into a predicate.
            varied: names(&|var| {
                program.activity.is_varied(var) || program.variables[var.0].closure_depth > 0
            }),
            immutable: &names(&|_| true) - &names(&|var| program.variables[var.0].assignable),
            references: names(&|var| program.variables[var.0].reference),
            texts: Texts::parsed_in(&program.function.body.source),
        }
    }

    /// The varied places that the value of `operand` is computed from.
    fn carriers(&self, operand: &Expr) -> Vec<Expr> {
        let mut places = Places(Vec::new());
        places.visit_expr(operand);
        places.0.retain(|place| is_among(place, &self.varied));
        places.0
    }
}

fn is_among(place: &Expr, names: &HashSet<String>) -> bool {
    syntax::root_name(place).is_some_and(|root| names.contains(&syntax::name(root)))
}

fn is_field_path(expr: &Expr) -> bool {
    match expr {
        Expr::Field(field) => is_field_path(&field.base),
        Expr::Path(path) => path.qself.is_none() && path.path.get_ident().is_some(),
        _ => false,
    }
}

/// The variable or field that an operand like `&cell` or `self.log.lock()?` is reached from.
pub(super) fn origin(operand: &Expr) -> Option<&Expr> {
    match syntax::ungrouped(operand) {
        place if is_field_path(place) => Some(place),
        Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, op: syn::UnOp::Deref(_), .. })
        | Expr::Index(syn::ExprIndex { expr, .. })
        | Expr::Try(syn::ExprTry { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: expr, .. }) => origin(expr),
        _ => None,
    }
}

/// The callee's name and the operands, if `expr` is a call that may do more than read or construct.
pub(super) fn as_call(expr: &Expr) -> Option<(&Ident, Vec<&Expr>)> {
    let (name, operands) = match syntax::ungrouped(expr) {
        Expr::MethodCall(call) => {
            (&call.method, [&*call.receiver].into_iter().chain(&call.args).collect())
        }
        Expr::Call(syn::ExprCall { func, args, .. }) => {
            let Expr::Path(path) = syntax::ungrouped(func) else { return None };
            (&path.path.segments.last()?.ident, args.iter().collect())
        }
        _ => return None,
    };
    (!syntax::is_capitalised(&syntax::name(name))).then_some((name, operands))
}

pub(super) fn is_cut_off(expr: &Expr) -> bool {
    as_call(expr).is_some_and(|(name, _)| name == "without_derivative")
}

fn opens_scope(expr: &Expr) -> bool {
    matches!(
        expr,
        Expr::Closure(_) | Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_) | Expr::While(_)
    )
}

/// Finds the places that are in scope wherever an expression is, and whose floats may reach its value.
struct Places(Vec<Expr>);

impl Visit<'_> for Places {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            _ if is_field_path(expr) => self.0.push(expr.clone()),
            _ if is_cut_off(expr) || opens_scope(expr) => {}
            Expr::MethodCall(call) if call.method == "len" => {}
            Expr::Call(call) => call.args.iter().for_each(|argument| self.visit_expr(argument)),
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_block(&mut self, _: &syn::Block) {}
}

impl Emitter<'_> {
    /// Whether `carrier`, a reference, could be left in what the reference `store` leads to.
    pub(super) fn cell_verdict(&self, store: TokenStream, carrier: TokenStream) -> TokenStream {
        code!(self.span => {
            let store = #store;
            rt::question((rt::probe(rt::probe(store).core(store)).keeps_floats(), #carrier)).verdict()
        })
    }

    /// The places among a call's operands that may be cells, each with the varied places among the others.
    fn exposures(&self, call: &Expr) -> Vec<(Expr, Vec<Expr>)> {
        let Some((_, operands)) =
            as_call(call).filter(|(name, _)| !vocabulary::only_reads(&syntax::name(name)))
        else {
            return Vec::new();
        };
        // A reference to a `static mut` is an error of its own.
        let is_static = |place: &Expr| {
            let name = syntax::root_name(place).map(syntax::name);
            !self.program.has_unsafe && name.is_some_and(|name| !name.contains(char::is_lowercase))
        };
        let exposure = |(i, operand): (usize, &&Expr)| {
            let store = origin(operand)
                .filter(|place| is_among(place, &self.leaks.immutable) || is_static(place))?;
            let others = operands[..i].iter().chain(&operands[i + 1..]);
            let carriers: Vec<_> = others.flat_map(|other| self.leaks.carriers(other)).collect();
            (!carriers.is_empty()).then(|| (store.clone(), carriers))
        };
        operands.iter().enumerate().filter_map(exposure).collect()
    }

    /// The operands to check in a call that may have a rule. Each costs compile time, so this leaves
    /// out the varied values that are passed by value.
    pub(in crate::emit) fn stores(&self, call: &Expr) -> Vec<Expr> {
        let arguments = match syntax::ungrouped(call) {
            Expr::Call(call) => &call.args,
            Expr::MethodCall(call) => &call.args,
            _ => return Vec::new(),
        };
        let is_moved = |store: &Expr| {
            is_among(store, &self.leaks.varied)
                && !is_among(store, &self.leaks.references)
                && arguments
                    .iter()
                    .any(|it| !matches!(it, Expr::Reference(_)) && origin(it) == Some(store))
        };
        let stores = self.exposures(call).into_iter().map(|(store, _)| store);
        stores.filter(|store| !is_moved(store)).collect()
    }

    /// The check of a call that has no rule's arm. It follows the call, which may settle types.
    pub(in crate::emit) fn cell_check(&self, call: &Expr) -> TokenStream {
        let Some((name, _)) = as_call(call) else { return TokenStream::new() };
        let mut verdicts = Vec::new();
        for (store, carriers) in self.exposures(call) {
            verdicts.extend(carriers.iter().map(|carrier| {
                self.cell_verdict(code!(self.span => &#store), code!(self.span => &#carrier))
            }));
        }
        let fault = Fault {
            wanted: "Constant",
            message: &format!(
                "a derivative would be lost if `{name}` puts a float into a cell or a channel"
            ),
            label: &format!("is given one, and a value that {ACTIVE}"),
            advice: "keep the value in a local variable, or wrap it in `without_derivative(..)`",
            blame: Blame::at(name.span()),
        };
        self.check(&fault, &verdicts)
    }

    /// The check of an expression that writes text, if the function goes on to parse that.
    pub(in crate::emit) fn text_check(&self, expr: &Expr) -> TokenStream {
        let Some(line) = self.leaks.texts.line_that_parses(expr) else { return TokenStream::new() };
        let carriers = text::written(expr).into_iter().flat_map(|it| self.leaks.carriers(&it));
        let verdict = |carrier| code!(self.span => rt::question((rt::unknown::<rt::Yes>(), &#carrier)).verdict());
        let fault = Fault {
            wanted: "Constant",
            message: &format!("text has no derivative, and this text is parsed on line {line}"),
            label: &format!("writes a value that {ACTIVE}"),
            advice: "use the value itself, or write `without_derivative(value)`",
            blame: Blame::of(expr),
        };
        self.check(&fault, &carriers.map(verdict).collect::<Vec<_>>())
    }

    /// The syntax of an expression that stays as it is, with these checks added.
    pub(in crate::emit) fn watched(&self, expr: &ir::Expr) -> Expr {
        let mut source = expr.source.clone();
        let is_predicate =
            matches!((&expr.kind, &source), (ir::Kind::Observer { .. }, Expr::Closure(_)));
        if is_predicate
            || expr.facts.effects.mentions.iter().any(|&var| self.program.activity.is_varied(var))
        {
            Watch(self).visit_expr_mut(&mut source);
        }
        source
    }
}

/// Finds the calls in a macro's arguments. Those may be printed, so their checks have to stand outside it.
struct Calls<'a>(Vec<&'a Expr>);

impl<'a> Visit<'a> for Calls<'a> {
    fn visit_expr(&mut self, expr: &'a Expr) {
        if !opens_scope(expr) {
            self.0.extend(
                matches!(expr, Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_))
                    .then_some(expr),
            );
            visit::visit_expr(self, expr);
        }
    }

    fn visit_block(&mut self, _: &syn::Block) {}
}

struct Watch<'a, 'e>(&'a Emitter<'e>);

impl VisitMut for Watch<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if matches!(expr, Expr::Paren(_) | Expr::Group(_)) {
            return visit_mut::visit_expr_mut(self, expr);
        }
        let arguments = ["assert", "vec"].iter().find_map(|name| text::macro_arguments(expr, name));
        let mut calls = Calls(vec![expr]);
        arguments.iter().flatten().for_each(|argument| calls.visit_expr(argument));
        let checks =
            calls.0.iter().flat_map(|call| [self.0.cell_check(call), self.0.text_check(call)]);
        let checks: TokenStream = checks.collect();
        visit_mut::visit_expr_mut(self, expr);
        if !checks.is_empty() {
            let call = expr.to_token_stream();
            *expr = Expr::Verbatim(
                code!(self.0.span => (match (#call) { value => { #checks value } })),
            );
        }
    }

    fn visit_stmt_mut(&mut self, statement: &mut syn::Stmt) {
        if let syn::Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = statement {
            let call = syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() };
            *statement = syn::Stmt::Expr(Expr::Macro(call), *semi_token);
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}
