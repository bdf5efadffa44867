//! From the tree to the [IR](crate::ir): the way forward, with a shadow beside each active value.
//!
//! Only what a derivative touches is taken apart. The rest stays as the user wrote it, with the checks
//! that it loses none. Every refusal that syntax can tell is made here, and no later stage fails.

mod adoption;
mod branch;
mod build;
mod call;
mod checkpoint;
mod closure;
mod expected;
mod loans;
mod looping;
mod operand;
mod operands;
mod operator;
mod parallel;
mod pattern;
mod place;
mod sequencing;
mod statement;
mod temporaries;
mod unwritten;
mod verbatim;
mod zip;

use crate::analysis::{Induction, Program};
use crate::check::{Checker, Demand, Leaks, Setting};
use crate::ir::{self, Block, Code, Name, Namer, Op, Shadow, Tuning};
use crate::names::code;
use crate::syntax;
use crate::tree::{Expr, Function, Kind, Label, Var};
use operand::Operand;
use proc_macro2::Span;
use std::collections::{HashMap, HashSet};
use syn::Ident;

pub struct Flattened {
    pub function: ir::Function,
    /// The functions and methods whose rules it asks for.
    pub callees: Vec<Ident>,
    pub errors: Vec<syn::Error>,
}

pub struct Options<'a> {
    /// The type of the result's shadow, if the signature gives it.
    pub result: Option<Code>,
    pub demand: &'a Demand,
    /// Whether a pass will ask how places move in loops.
    pub analyses_loops: bool,
    pub expand: syntax::request::Expand,
}

pub fn flatten(program: &Program, options: &Options, names: &mut Namer) -> Flattened {
    let mut flattener = Flattener {
        program,
        options,
        leaks: &Leaks::of(program),
        names,
        callees: Vec::new(),
        errors: program.errors.clone(),
        span: Span::call_site(),
        code: Block::new(),
        frames: Vec::new(),
        shadows: HashMap::new(),

        targets: HashMap::new(),
        delivered: HashSet::new(),
        owners: Vec::new(),
        opened: HashMap::new(),
        matched: None,
        error_parameters: HashSet::new(),
        for_sources: HashSet::new(),
        drawn_in_full: HashSet::new(),
        early: HashMap::new(),
        expected: HashMap::new(),
        unwritten: HashSet::new(),
        temporaries: temporaries::Temporaries::default(),
    };
    let function: ir::Function = flattener.function(&program.function, options.result.clone());
    Flattened { function, callees: flattener.callees, errors: flattener.errors }
}

/// Appends statements that have no derivative.
macro_rules! plain {
    ($this:expr, $($tokens:tt)*) => {{
        let code = $crate::names::code!($this.span => $($tokens)*);
        $this.push($crate::ir::Op::Plain { code });
    }};
}
use plain;

/// Appends code that only has rustc confirm something.
macro_rules! confirm {
    ($this:expr, $($tokens:tt)*) => {{
        let code = $crate::names::code!($this.span => $($tokens)*);
        $this.confirm(code);
    }};
}
use confirm;

/// What becomes of an expression's value.
pub use crate::check::Use;

struct Flattener<'a> {
    program: &'a Program,
    options: &'a Options<'a>,
    leaks: &'a Leaks,
    names: &'a mut Namer,
    callees: Vec<Ident>,
    errors: Vec<syn::Error>,
    /// The expression that errors are blamed on.
    span: Span,
    /// The current block.
    code: Block,
    /// The loops around it, with `None` for each function.
    frames: Vec<Option<Induction<'a>>>,
    /// The shadow of each active variable.
    shadows: HashMap<Var, Shadow>,

    targets: HashMap<Label, branch::Target>,
    /// The shadows of the branches that an arm has handed one to.
    delivered: HashSet<Name>,
    /// The shadows in scope whose values are never moved, and may be vectors.
    owners: Vec<Shadow>,
    /// The sources of the loops that come after the current statement, but are evaluated before it.
    opened: HashMap<Label, Vec<looping::Opened>>,
    /// What the next `match` is on, if that has been evaluated before its block.
    matched: Option<place::Reached>,
    /// The parameters of closures that are likely to be given the error of a `Result`.
    error_parameters: HashSet<Var>,
    /// The iterators that a `for` loop draws from itself.
    for_sources: HashSet<crate::tree::Id>,
    /// The iterators whose consumer draws every item that they skip.
    drawn_in_full: HashSet<crate::tree::Id>,
    /// The variables of the indices that may have been evaluated before their turn.
    early: HashMap<crate::tree::Id, Name>,
    /// The types that are expected of values.
    expected: HashMap<crate::tree::Id, Name>,
    /// The operands that borrow a buffer which is sure to hold only constants so far.
    unwritten: HashSet<crate::tree::Id>,
    temporaries: temporaries::Temporaries,
}

impl<'a> Flattener<'a> {
    fn name(&mut self, role: &'static str) -> Name {
        self.names.fresh(role, self.span)
    }

    fn push(&mut self, op: Op) {
        self.code.push(op.at(self.span));
    }

    fn confirm(&mut self, code: Code) {
        if !code.is_empty() {
            self.push(Op::Confirm { code });
        }
    }

    fn checker(&self) -> Checker<'a> {
        Checker {
            program: self.program,
            leaks: self.leaks,
            demand: self.options.demand,
            span: self.span,
        }
    }

    fn refuse(&mut self, message: &str) {
        self.errors.push(syn::Error::new(self.span, message));
    }

    /// Collects what `work` appends in a block of its own.
    fn nested<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> (Block, R) {
        let (outer, in_scope): (Block, usize) = (std::mem::take(&mut self.code), self.names.count);
        let result: R = work(self);
        self.owners.retain(|shadow| shadow.name.number <= in_scope);
        (std::mem::replace(&mut self.code, outer), result)
    }

    fn at<R>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer: Span = std::mem::replace(&mut self.span, span);
        let result: R = work(self);
        self.span = outer;
        result
    }

    fn needs_shadow(&self, expr: &Expr, usage: Use) -> bool {
        usage == Use::Value
            && (expr.facts.on_demand || self.program.activity.any_active(&expr.facts.flows))
    }

    fn changes_active(&self, expr: &Expr) -> bool {
        expr.facts.effects.changes.iter().any(|path| self.program.activity.is_active(path.root))
    }

    /// Whether `expr` has to be taken apart, or can stay as the user wrote it.
    fn is_involved(&self, expr: &Expr, usage: Use) -> bool {
        let effects = &expr.facts.effects;
        self.needs_shadow(expr, usage)
            || self.changes_active(expr)
            || self.program.activity.any_active(&effects.escapes)
            || !effects.jumps.is_empty()
            || matches!(&expr.kind, Kind::Loop { label, .. } if self.opened.contains_key(label))
    }

    fn expr(&mut self, expr: &Expr, usage: Use) -> Operand {
        self.typed_expr(expr, usage, None)
    }

    /// `ty` is the type that the expression is known to have, which may call for a coercion.
    fn typed_expr(&mut self, expr: &Expr, usage: Use, ty: Option<&syn::Type>) -> Operand {
        if let Some(ty) = ty.filter(|_| self.is_involved(expr, usage)) {
            self.expect_pointer(expr, ty);
        }
        self.in_scope_of_its_own(expr, |this| this.any_expr(expr, usage, ty))
    }

    /// Has rustc confirm what lowering has made of the names in a node that is taken apart.
    fn confirm_names(&mut self, expr: &Expr) {
        self.refuse_effect_before_zip(expr);
        if !matches!(expr.kind, Kind::Observer { .. }) {
            self.confirm(self.checker().namesake_check(&expr.source));
            self.confirm(self.checker().cut_off_check(&expr.source, Setting::Function));
        }
    }

    fn any_expr(&mut self, expr: &Expr, usage: Use, ty: Option<&syn::Type>) -> Operand {
        if !self.is_involved(expr, usage) {
            let constant: Operand = self.verbatim_for(expr, usage);
            return Operand { base: self.as_expected(expr, constant.base), ..constant };
        }
        match self.written_origin(expr, usage) {
            Some(origin) if !self.expected.contains_key(&expr.id) || !expr.facts.on_demand => {
                self.at(expr.span, |this| this.adopted_call(expr, origin, ty))
            }
            _ => self.taken_apart(expr, usage, ty),
        }
    }

    fn taken_apart(&mut self, expr: &Expr, usage: Use, ty: Option<&syn::Type>) -> Operand {
        let is_observed: bool = usage == Use::Value && !self.needs_shadow(expr, usage);
        let usage: Use = if is_observed { Use::Observed } else { usage };
        if !expr.branches() {
            self.confirm_names(expr);
        }
        if matches!(expr.kind, Kind::Opaque { .. }) {
            self.confirm(self.checker().operator_check(&expr.source));
        }
        self.note_effect(expr);
        if let Some(closure) = self.at(expr.span, |this| this.expected_closure(expr)) {
            return closure;
        }
        self.at(expr.span, |this| match &expr.kind {
            Kind::Constant => this.verbatim(expr),
            Kind::Place(place) => this.place(expr, place, usage),
            Kind::Borrow { mutable, place } => this.borrow(*mutable, place, usage),
            Kind::Operator { op, left, right, form } => {
                this.operator(*op, left, right.as_deref(), form, usage)
            }
            Kind::Assign { place, op, value } => {
                op.is_none().then(|| this.expect_assigned(place, value));
                this.assign(place, *op, value)
            }
            Kind::Cast { value, to } => this.cast(value, to, usage),
            Kind::Opaque { operands, form, refusal } => {
                this.opaque(expr, operands, form, refusal.as_ref(), usage)
            }
            Kind::Transparent { value, form } => this.transparent(value, form, usage),
            Kind::Observer { encodes, passed, .. } => this.observer(expr, *encodes, passed, usage),
            Kind::Build { shape, operands, form } => {
                this.build(expr, shape, operands, form, usage, ty)
            }
            Kind::Call(call) => this.call(expr, call, usage, ty),
            Kind::Closure(closure) => this.closure(expr, closure),
            Kind::Checkpoint(checkpoint) => this.checkpoint(checkpoint, usage),
            Kind::Parallel(parallel) => this.parallel(parallel),
            Kind::Function(path) => this.function_value(path),
            Kind::Block { .. } | Kind::If { .. } | Kind::Match { .. } | Kind::Loop { .. } => {
                this.joined(expr, usage, ty)
            }
            Kind::Break { label, value } => this.leave(*label, value.as_deref()),
            Kind::Continue { label } => this.next_iteration(*label),
            Kind::Unsupported(message) => {
                this.refuse(message);
                this.verbatim(expr)
            }
        })
    }

    /// `result` is the type of the result's shadow, if that is known.
    fn function(&mut self, function: &Function, result: Option<Code>) -> ir::Function {
        let in_hand: bool = self.program.receiver_in_hand && self.frames.is_empty();
        let result: Option<Code> = if in_hand { Some(code!(self.span => ())) } else { result };
        self.frames.push(None);
        let (forward, (parameters, outcome)) = self.nested(|this| {
            for ty in &function.unclear_types {
                this.confirm(this.checker().hidden_borrow_check(ty));
            }
            if this.frames.len() == 1 {
                this.confirm(this.checker().outsiders_check(&function.body));
            }
            let parameters: Vec<Name> = (function.parameters.iter().enumerate())
                .map(|(position, pattern)| this.parameter(position, pattern))
                .collect();
            (parameters, this.returned(function, result))
        });
        self.frames.pop();
        let is_part = |it: &syn::Expr| matches!(it, syn::Expr::Index(_) | syn::Expr::Field(_));
        ir::Function {
            span: self.span,
            value: outcome.with_role("v"),
            shadow: parameters.first().copied().filter(|_| in_hand).unwrap_or(outcome),
            parameters,
            forward,
            records: Vec::new(),
            reverse: Block::new(),
            calls: function.body.facts.effects.calls,
            has_parts: self.options.analyses_loops
                && syntax::contains(&function.body.source, is_part),
            tuning: Tuning::default(),
        }
    }
}
