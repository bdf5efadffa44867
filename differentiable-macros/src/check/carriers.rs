//! Which places carry a derivative into plain code. The checks see syntax, so they go by name, and
//! leave it to rustc whether a place holds floats.

use super::Checker;
use super::text::Texts;
use crate::analysis::Program;
use crate::names::code;
use crate::tree::{Lending, TypeKind, Var, Variable};
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use quote::ToTokens;
use std::collections::HashSet;
use syn::visit::{self, Visit};
use syn::{Expr, Ident};

#[derive(Clone, Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    pub fn of(program: &Program, variables: impl IntoIterator<Item = Var>) -> Self {
        Self(
            variables.into_iter().map(|var| syntax::name(&program.variables[var.0].name)).collect(),
        )
    }

    /// Those that the patterns in `expr` bind.
    pub fn bound_in(expr: &Expr) -> Self {
        let mut names = Self::default();
        names.visit_expr(expr);
        names
    }

    pub fn has(&self, name: &Ident) -> bool {
        self.0.contains(&syntax::name(name))
    }

    /// Whether `place` is part of one of these variables.
    pub fn own(&self, place: &Expr) -> bool {
        syntax::root_name(place).is_some_and(|root| self.has(root))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Visit<'_> for Names {
    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.0.insert(syntax::name(&binding.ident));
        visit::visit_pat_ident(self, binding);
    }
}

/// What the checks know of a function's variables.
pub struct Leaks {
    pub(super) varied: Names,
    /// Those that could hold a cell. A closure's own code is checked where it is written.
    pub(super) stores: Names,
    /// The varied ones that could hold a cell with a derivative.
    pub(super) holders: Names,

    /// Those whose contents could reach a result.
    pub(super) needed: Names,
    pub(super) shared_with_needed: Names,
    /// Those with a shadow that are declared `mut`, and those that may be a `&mut`.
    pub(super) assignable: Names,
    pub(super) lending: Names,
    /// All that may be a `&mut` or hold one.
    pub(super) may_lend: Names,

    /// The closures that are given to a method as predicates.
    pub(super) predicates: Names,
    pub(super) texts: Texts,
}

impl Leaks {
    pub fn of(program: &Program) -> Self {
        let Program { activity, variables, .. } = program;
        let names = |chosen: &dyn Fn(Var) -> bool| {
            Names::of(program, (0..variables.len()).map(Var).filter(|&var| chosen(var)))
        };
        Self {
            varied: names(&|var| activity.is_varied(var)),
            stores: names(&|var| {
                variables[var.0].kind != TypeKind::Number && !variables[var.0].callable
            }),
            holders: names(&|var| {
                let Variable { kind, known, .. } = &variables[var.0];
                let is_numeric = *kind == TypeKind::Number || known.is_numeric;
                activity.is_varied(var) && !is_numeric
            }),

            needed: names(&|var| activity.is_needed(var)),
            shared_with_needed: names(&|var| activity.may_share_with_needed(var)),
            assignable: names(&|var| activity.is_active(var) && variables[var.0].assignable),
            lending: names(&|var| {
                activity.is_varied(var) && variables[var.0].lending != Lending::No
            }),
            may_lend: names(&|var| variables[var.0].lending != Lending::No),
            predicates: names(&|var| variables[var.0].is_predicate),
            texts: Texts::parsed_in(&program.function.body.source),
        }
    }

    /// The varied places that the value of `operand` is computed from.
    pub(super) fn carriers(&self, operand: &Expr) -> Vec<Expr> {
        let mut search =
            Carriers { varied: &self.varied, own: Names::default(), found: Vec::new() };
        search.visit_expr(operand);
        search.found
    }

    /// Those of all `operands` of `call` but one. A predicate is checked by itself.
    pub(super) fn carriers_beside(
        &self,
        call: &Expr,
        operands: &[&Expr],
        position: usize,
    ) -> Vec<Expr> {
        let only_decides = matches!(syntax::ungrouped(call), Expr::MethodCall(it) if vocabulary::takes_predicate(&syntax::name(&it.method)));
        let others = operands[..position].iter().chain(&operands[position + 1..]);
        others
            .filter(|it| !(only_decides && matches!(it, Expr::Closure(_))))
            .flat_map(|other| self.carriers(other))
            .collect()
    }

    pub(super) fn mentions_varied(&self, syntax: &impl ToTokens) -> bool {
        syntax::identifiers(syntax.to_token_stream()).iter().any(|name| self.varied.has(name))
    }
}

struct Carriers<'a> {
    varied: &'a Names,
    /// The operand's own variables that are in scope here.
    own: Names,
    found: Vec<Expr>,
}

impl Carriers<'_> {
    fn add(&mut self, carrier: &Expr, place: &Expr) {
        if self.varied.own(place) && !self.own.own(place) && !self.found.contains(carrier) {
            self.found.push(carrier.clone());
        }
    }

    /// Only the `let`s of a condition pass anything on.
    fn visit_bindings(&mut self, condition: &Expr) {
        match condition {
            Expr::Let(binding) => {
                self.visit_expr(&binding.expr);
                self.own.visit_pat(&binding.pat);
            }
            Expr::Binary(both) => {
                [&both.left, &both.right].into_iter().for_each(|it| self.visit_bindings(it))
            }
            _ => {}
        }
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.own.clone();
        work(self);
        self.own = outer;
    }
}

impl Visit<'_> for Carriers<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            _ if is_field_path(expr) => self.add(expr, expr),
            _ if is_cut_off(expr) => {}
            // A callee may keep what a closure gives it.
            Expr::Closure(closure) => self.scoped(|this| {
                closure.inputs.iter().for_each(|input| this.own.visit_pat(input));
                if gives_value(&closure.body) {
                    this.visit_expr(&closure.body);
                }
            }),
            Expr::MethodCall(call) if vocabulary::takes_predicate(&syntax::name(&call.method)) => {
                self.visit_expr(&call.receiver);
                call.args
                    .iter()
                    .filter(|it| !matches!(it, Expr::Closure(_)))
                    .for_each(|it| self.visit_expr(it));
            }
            Expr::While(repeated) => self.scoped(|this| {
                this.visit_bindings(&repeated.cond);
                this.visit_block(&repeated.body);
            }),
            Expr::ForLoop(counted) => self.scoped(|this| {
                this.visit_expr(&counted.expr);
                this.own.visit_pat(&counted.pat);
                this.visit_block(&counted.body);
            }),

            _ if syntax::is_truth_value(expr) => {}
            Expr::Cast(cast) if syntax::is_integer_cast(cast) => {}
            Expr::Index(index) => self.visit_expr(&index.expr),
            Expr::MethodCall(call) if call.method == "len" && is_field_path(&call.receiver) => {
                self.add(expr, &call.receiver);
            }
            Expr::Call(call) => call.args.iter().for_each(|argument| self.visit_expr(argument)),
            Expr::If(branch) => {
                self.scoped(|this| {
                    this.visit_bindings(&branch.cond);
                    this.visit_block(&branch.then_branch);
                });
                branch.else_branch.iter().for_each(|(_, other)| self.visit_expr(other));
            }
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|this| visit::visit_block(this, block));
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.own.visit_pat(&local.pat);
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|this| {
            this.own.visit_pat(&arm.pat);
            this.visit_expr(&arm.body);
        });
    }

    /// One that starts with a string makes text.
    fn visit_macro(&mut self, call: &syn::Macro) {
        if !call.tokens.to_string().starts_with('"') {
            crate::syntax::macro_arguments::rewrite(&mut call.clone(), |it| self.visit_expr(it));
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

fn gives_value(body: &Expr) -> bool {
    match syntax::ungrouped(body) {
        Expr::Block(block) => {
            matches!(block.block.stmts.last(), Some(syn::Stmt::Expr(tail, None)) if gives_value(tail))
        }
        Expr::Assign(_) | Expr::ForLoop(_) | Expr::While(_) => false,
        Expr::Binary(binary) if syntax::is_assigning(binary.op) => false,
        other => !syntax::is_truth_value(other),
    }
}

pub(super) fn is_field_path(expr: &Expr) -> bool {
    match expr {
        Expr::Field(field) => is_field_path(&field.base),
        Expr::Path(path) => path.qself.is_none() && path.path.get_ident().is_some(),
        _ => false,
    }
}

/// The variables and fields that `expr` names, each once.
pub(super) fn field_paths(expr: &Expr) -> Vec<Expr> {
    struct Search(Vec<Expr>);
    impl Visit<'_> for Search {
        fn visit_expr(&mut self, expr: &Expr) {
            if !is_field_path(expr) {
                visit::visit_expr(self, expr);
            } else if !self.0.contains(expr) {
                self.0.push(expr.clone());
            }
        }
        fn visit_item(&mut self, _: &syn::Item) {}
    }
    let mut search = Search(Vec::new());
    search.visit_expr(expr);
    search.0
}

/// What an operand like `&cell` or `self.log.lock()?` is made from, one step further in.
macro_rules! inner {
    ($operand:expr) => {
        match $operand {
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, op: syn::UnOp::Deref(_), .. })
            | Expr::Index(syn::ExprIndex { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::MethodCall(syn::ExprMethodCall { receiver: expr, .. }) => Some(expr),
            _ => None,
        }
    };
}

/// The variable or field that an operand is reached from.
pub(super) fn origin(operand: &Expr) -> Option<&Expr> {
    if is_field_path(operand) { Some(operand) } else { origin(inner!(operand)?) }
}

/// A variable or a field that an operand may give access to.
pub(super) struct Store<'e> {
    pub place: &'e Expr,
    pub is_lent: bool,
    /// It only goes into a call, whose result may have nothing of it.
    pub is_indirect: bool,
}

/// The [`origin`] of an operand, or those of what it is built or computed from.
pub(super) fn stores(operand: &Expr) -> Vec<Store<'_>> {
    if let Some(place) = origin(operand) {
        let is_lent =
            matches!(syntax::ungrouped(operand), Expr::Reference(it) if it.mutability.is_some());
        return vec![Store { place, is_lent, is_indirect: false }];
    }
    let parts: Vec<&Expr> = match operand {
        Expr::Call(_) if is_cut_off(operand) => Vec::new(),
        Expr::Call(call) => call.args.iter().collect(),
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter().collect()
        }
        Expr::Struct(literal) => literal.fields.iter().map(|field| &field.expr).collect(),
        Expr::Cast(cast) if !syntax::is_integer_cast(cast) => vec![&cast.expr],
        _ => inner!(operand).into_iter().map(|it| &**it).collect(),
    };
    let is_call = matches!(operand, Expr::Call(_)) && as_call(operand).is_some();
    let found = parts.into_iter().flat_map(stores);
    found.map(|it| Store { is_indirect: it.is_indirect || is_call, ..it }).collect()
}

/// The first place on the way to an operand's [`origin`].
pub(super) fn first_place(operand: &mut Expr) -> Option<&mut Expr> {
    if syntax::root_name(operand).is_some() { Some(operand) } else { first_place(inner!(operand)?) }
}

/// The callee's name and the operands, if `expr` is a call that may do more than construct.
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
    let builds: bool = matches!(syntax::ungrouped(expr), Expr::Call(_))
        && crate::source::is_constructor(&syntax::name(name));
    (!builds).then_some((name, operands))
}

pub(super) fn is_cut_off(expr: &Expr) -> bool {
    as_call(expr).is_some_and(|(name, _)| name == "without_derivative")
}

impl Checker<'_> {
    /// The judgement that `value` holds no float.
    pub(super) fn float_free(&self, value: &impl ToTokens) -> TokenStream {
        code!(self.span => rt::question((rt::unknown::<rt::Yes>(), &#value)).judgement())
    }

    /// A flag that says whether any of the `carriers` holds floats.
    pub(super) fn any_floats(&self, carriers: &[Expr]) -> TokenStream {
        code!(self.span => rt::unknown::<rt::No>() #(.or_flag(rt::probe(&#carriers).holds_floats()))*)
    }
}
