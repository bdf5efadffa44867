//! From the IR to Rust: the function again, with a shadow beside each active value, and a closure
//! that goes back through it.
//!
//! One walk writes both directions. Each case appends its statements to the way forward, and their
//! adjoints to the current [`Frame`]. In generated code `v3` is a value, `s3` its shadow, `d3` its
//! adjoint, `p3` a place and `r3` a record. Forward mode runs the same code and ignores the closure.

mod bindings;
mod branch;
mod call;
mod carry;
mod checkpoint;
mod closure;
mod columns;
mod frame;
mod idle;
mod invariance;
mod looping;
mod operand;
mod operator;
mod order;
mod place;
mod plain;
mod proof;
mod rayon;
mod recall;
mod sequencing;
mod sources;
mod statement;
mod temporaries;
mod widening;
mod zip;

pub use plain::Demand;
pub use widening::widely;

use crate::ir::{Expr, Function, Kind, Label, Var};
use crate::lower::Program;
use crate::{depth, names, syntax};
pub use closure::companion;
use frame::Frame;
use operand::{Operand, Slot};
use proc_macro2::{Span, TokenStream};
use std::collections::{HashMap, HashSet};
use syn::Ident;

/// A differentiated body. It needs the tape in `tape`, and the parameters in [`value`] and [`shadow`].
pub struct Derivative {
    pub statements: TokenStream,
    pub value: Ident,
    pub shadow: Ident,
    pub pullback: TokenStream,
    /// Whether it does less work if it is told which arguments are constants.
    pub heeds_constants: bool,
    /// Whether its way forward has a loop that may be vectorised.
    pub vectorises: bool,
}

/// The name of parameter number `position`.
pub fn value(position: usize) -> Ident {
    names::local("argument", position)
}

pub fn shadow(position: usize) -> Ident {
    names::local("shadow", position)
}

/// `result` is the type of the result's shadow, if the signature gives it.
pub fn derivative(program: &Program, result: Option<TokenStream>) -> syn::Result<Derivative> {
    demanded(program, result, &Demand::default()).0
}

/// As [`derivative`], with the calls whose derivatives it needs.
pub fn demanded(
    program: &Program,
    result: Option<TokenStream>,
    demand: &Demand,
) -> (syn::Result<Derivative>, Vec<Ident>) {
    let mut emitter = Emitter {
        program,
        demand,
        leaks: plain::Leaks::of(program),
        callees: Vec::new(),
        span: Span::call_site(),
        code: TokenStream::new(),
        frames: Vec::new(),
        slots: HashMap::new(),
        targets: HashMap::new(),
        delivered: HashSet::new(),
        owners: Vec::new(),
        opened: HashMap::new(),
        matched: None,
        error_parameters: HashSet::new(),
        for_sources: HashSet::new(),
        early: HashMap::new(),
        temporaries: temporaries::Temporaries::default(),
        uses: HashMap::new(),
        heavy_steps: 0,
        has_loop: false,
        heeds_constants: false,
        loops: widening::Loops::default(),
        count: 0,
        errors: program.errors.clone(),
    };
    let mut derivative = emitter.function(&program.function, result);
    let (runtime, statements) =
        (names::runtime(), emitter.temporaries.kept_in(derivative.statements, false));
    let errors: Vec<_> = emitter.errors.into_iter().map(|error| demand.relocate(error)).collect();
    if let Some(error) = errors.iter().find(|error| error.to_string().contains(depth::TOO_DEEP)) {
        return (Err(error.clone()), emitter.callees);
    }
    if let ([_, ..], [first, rest @ ..]) = (&program.errors[..], &errors[..]) {
        let mut all = first.clone();
        all.extend(rest.iter().cloned());
        return (Err(all), emitter.callees);
    }
    // The rest of the body is kept, so that the mistakes that only rustc can find are reported too.
    let errors = errors.iter().map(syn::Error::to_compile_error);
    derivative.statements = code!(Span::call_site() =>
        use #runtime as rt; use #runtime::prelude::*; #(#errors;)* #statements
    );
    (Ok(derivative), emitter.callees)
}

/// Generated code whose errors point at `$span`.
macro_rules! code {
    ($span:expr => $($tokens:tt)*) => {
        quote::quote_spanned!($crate::names::generated($span)=> $($tokens)*)
    };
}
pub(crate) use code;

/// Appends to the way forward.
macro_rules! forward {
    ($emitter:expr, $($tokens:tt)*) => {{
        let statements = $crate::emit::code!($emitter.span => $($tokens)*);
        $emitter.code.extend(statements);
    }};
}
use forward;

/// Prepends to the way back.
macro_rules! reverse {
    ($emitter:expr, $($tokens:tt)*) => {{
        let statements = $crate::emit::code!($emitter.span => $($tokens)*);
        $emitter.frame().reverse(statements);
    }};
}
use reverse;

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It may reach the result.
    Value,
    /// It picks a branch or an index, or goes into a variable that is not useful.
    Observed,
    Discarded,
}

struct Emitter<'a> {
    program: &'a Program,
    demand: &'a Demand,
    leaks: plain::Leaks,
    /// The functions and methods whose rules have been asked for.
    callees: Vec<Ident>,
    /// The expression that errors are blamed on.
    span: Span,
    code: TokenStream,
    frames: Vec<Frame>,
    /// Where each active variable's shadow is.
    slots: HashMap<Var, Slot>,
    targets: HashMap<Label, branch::Target>,
    /// The slots of the branches that an arm has handed a shadow to.
    delivered: HashSet<usize>,
    /// The slots in scope whose values are never moved, and may be vectors.
    owners: Vec<Slot>,
    /// The sources of the loops that come after the current statement, but are evaluated before it.
    opened: HashMap<Label, Vec<sources::Drawing>>,
    /// What the next `match` is on, if that has been evaluated before its block.
    matched: Option<place::Reached>,
    /// The parameters of closures that are likely to be given the error of a `Result`.
    error_parameters: HashSet<Var>,
    /// The iterators that a `for` loop draws from itself.
    for_sources: HashSet<*const Expr>,
    /// The variables of the indices that may have been evaluated before their turn.
    early: HashMap<*const Expr, Ident>,
    temporaries: temporaries::Temporaries,
    /// How often each variable has been used, other than to add to it.
    uses: HashMap<Var, isize>,
    /// How many loops there have been, and calls of other than float methods.
    heavy_steps: usize,
    has_loop: bool,
    loops: widening::Loops,
    heeds_constants: bool,
    count: usize,
    errors: Vec<syn::Error>,
}

impl Emitter<'_> {
    fn name(&mut self, prefix: &str) -> Ident {
        self.count += 1;
        self.numbered(prefix, self.count)
    }

    fn numbered(&self, prefix: &str, number: usize) -> Ident {
        let mut name = names::local(prefix, number);
        name.set_span(names::generated(self.span));
        name
    }

    /// The statement that tells `find_non_finite` which operation comes next, if that is compiled in.
    fn locator(&self) -> Option<TokenStream> {
        (cfg!(feature = "find-non-finite") && proc_macro::is_available()).then(|| {
            let span = self.span.unwrap();
            let (file, line) = (span.file(), span.line());
            code!(self.span => rt::now_at(#file, #line);)
        })
    }

    fn refuse(&mut self, message: &str) {
        self.errors.push(syn::Error::new(self.span, message));
    }

    /// Collects what `work` emits, in place of appending it.
    fn nested<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> (TokenStream, R) {
        let outer = std::mem::take(&mut self.code);
        let in_scope = self.count;
        let result = work(self);
        self.owners.retain(|slot| slot.number <= in_scope);
        (std::mem::replace(&mut self.code, outer), result)
    }

    fn at<R>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = std::mem::replace(&mut self.span, span);
        let result = work(self);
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
        self.in_scope_of_its_own(expr, |this| this.any_expr(expr, usage, ty))
    }

    /// Has rustc confirm what lowering has made of the names in a node that is taken apart.
    fn confirm(&mut self, expr: &Expr) {
        self.refuse_effect_before_zip(expr);
        if !matches!(expr.kind, Kind::Observer { .. }) {
            let checks = [self.namesake_check(&expr.source), self.cut_off_check(&expr.source)];
            forward!(self, #(#checks)*);
        }
    }

    fn any_expr(&mut self, expr: &Expr, usage: Use, ty: Option<&syn::Type>) -> Operand {
        if !self.is_involved(expr, usage) {
            return self.paste_for(expr, usage);
        }
        let usage = if usage == Use::Value && !self.needs_shadow(expr, usage) {
            Use::Observed
        } else {
            usage
        };
        if !expr.branches() {
            self.confirm(expr);
        }
        if matches!(expr.kind, Kind::Opaque { .. }) {
            let check = self.operator_check(&expr.source);
            forward!(self, #check);
        }
        self.note_occasion(expr);
        self.at(expr.span, |this| match &expr.kind {
            Kind::Constant => this.paste(expr),
            Kind::Place(place) => this.place(expr, place, usage),
            Kind::Borrow { mutable, place } => this.borrow(*mutable, place, usage),
            Kind::Operator { op, left, right, rebuild } => {
                this.operator(op, left, right.as_deref(), rebuild, usage)
            }
            Kind::Assign { place, op, value } => this.assign(place, op.as_ref(), value),
            Kind::Cast { value, to } => this.cast(value, to, usage),
            Kind::Opaque { operands, rebuild, refusal } => {
                this.opaque(expr, operands, rebuild, refusal.as_ref(), usage)
            }
            Kind::Transparent { value, rebuild } => this.transparent(value, rebuild, usage),
            Kind::Observer { encodes, passed, .. } => this.observer(expr, *encodes, passed, usage),
            Kind::Build { shape, operands, rebuild } => {
                this.build(expr, shape, operands, rebuild, usage, ty)
            }
            Kind::Call(call) => this.call(expr, call, usage, ty),
            Kind::Closure(closure) => this.closure(expr, closure),
            Kind::Checkpoint(checkpoint) => this.checkpoint(checkpoint, usage),
            Kind::Parallel(parallel) => this.parallel(parallel),
            Kind::Function(path) => {
                this.callees.extend(path.path.segments.last().map(|last| last.ident.clone()));
                this.function_value(path)
            }
            Kind::Block { .. } | Kind::If { .. } | Kind::Match { .. } | Kind::Loop { .. } => {
                this.joined(expr, usage, ty)
            }
            Kind::Break { label, value } => this.leave(*label, value.as_deref()),
            Kind::Continue { label } => this.next_iteration(*label),
            Kind::Unsupported(message) => {
                this.refuse(message);
                this.paste(expr)
            }
        })
    }

    /// A function that only reads has nothing to do for a zero seed, as when `min` did not choose its
    /// result. Asking is worth it if it has a loop. Gives code for the way forward, and for the way back.
    fn skip_if_idle(&self, parameters: usize, seed: &Ident) -> (TokenStream, TokenStream) {
        if !self.has_loop || !self.frames.is_empty() || parameters == 0 {
            return Default::default();
        }
        let shadows = (0..parameters).map(shadow);
        (
            code!(self.span => let may_skip = rt::probe(&(#(#shadows,)*)).only_reads() && tape.is_linear();),
            code!(self.span => if may_skip && rt::Shadow::is_zero_float(#seed) { return rt::zero(); }),
        )
    }

    fn function(&mut self, function: &Function, result: Option<TokenStream>) -> Derivative {
        let in_hand = self.program.receiver_in_hand && self.frames.is_empty();
        let result = if in_hand { Some(code!(self.span => ())) } else { result };
        self.frames.push(Frame::default());
        // A plain formula may be inlined into a loop that is vectorised, but not one on parts of values.
        let calls = function.body.facts.effects.calls;
        let has_parts = syntax::contains(&function.body.source, |it| {
            matches!(it, syn::Expr::Index(_) | syn::Expr::Field(_))
        });
        self.frame().is_serial = (calls, calls || has_parts);
        let (body, (parameters, outcome)) = self.nested(|this| {
            function.unclear_types.iter().for_each(|ty| this.require_no_hidden_borrow(ty));
            let parameters: Vec<Slot> = (function.parameters.iter().enumerate())
                .map(|(position, pattern)| this.parameter(position, pattern))
                .collect();
            (parameters, this.returned(function, result))
        });
        let given = parameters.first().copied().filter(|_| in_hand).unwrap_or(outcome);
        let seed = self.adjoint(given);
        let adjoints: Vec<_> = parameters.into_iter().map(|slot| self.adjoint(slot)).collect();
        let frame = self.frames.pop().unwrap_or_default();
        let declarations = frame.declarations();
        let (may_skip, skip) = self.skip_if_idle(adjoints.len(), &seed);
        let backward = frame.backward(
            code!(self.span => #seed = seed; #skip),
            code!(self.span => (#(#adjoints,)*)),
        );
        let heeds_constants = self.heeds_constants && self.frames.is_empty();
        let constants = heeds_constants
            .then(|| code!(self.span => let constant_arguments = tape.take_constant_arguments();));
        let pullback = code!(self.span => rt::way_back(tape, #[cfg_attr(not(debug_assertions), inline(always))] move |seed| { #backward }));
        Derivative {
            heeds_constants,
            vectorises: self.loops.vectorises(),
            statements: code!(self.span => #constants #declarations #body #may_skip),
            value: self.numbered("v", outcome.number),
            shadow: self.numbered("s", given.number),
            pullback,
        }
    }
}
