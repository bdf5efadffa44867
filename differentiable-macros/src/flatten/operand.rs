//! What an expression leaves behind: code for its value, and where its shadow is.

use super::{Flattener, Use};
use crate::ir::{Code, Course, Name, Op, Reach, Shadow, Sink, Transfer};
use crate::names::code;
use crate::syntax::{self, makes_temporaries};
use crate::tree::{self, Expr, Form, Kind, Path, Root};
use proc_macro2::Span;
use quote::ToTokens;
use syn::Member;

#[derive(Clone)]
pub(super) enum Step {
    Field(Member),
    Deref,
    /// With its value, if it is a literal.
    Index(Name, Option<usize>),
}

/// A place, or a constant expression that has not been evaluated yet.
#[derive(Clone)]
pub(super) struct Operand {
    pub base: Code,
    pub steps: Vec<Step>,
    /// That of `base`. `None` for a constant.
    pub shadow: Option<Shadow>,
    /// Whether `base` is a temporary of the generated code, which nothing else uses.
    pub temporary: bool,
    /// Whether `base` stands for one value, which never changes.
    pub fixed: bool,
    pub span: Span,
    pub course: Course,
}

impl Operand {
    pub fn constant(base: Code, span: Span) -> Self {
        let course = Course::default();
        Self { base, steps: Vec::new(), shadow: None, temporary: false, fixed: false, span, course }
    }

    /// The temporary that has this shadow.
    pub fn temporary(shadow: Name, span: Span) -> Self {
        let value = Self::constant(shadow.with_role("v").into_token_stream(), span);
        Self { temporary: true, fixed: true, ..value.with_shadow(shadow) }
    }

    /// A shadow whose value is of no concern.
    pub fn bare(shadow: Option<Shadow>, span: Span) -> Self {
        Self { shadow, ..Self::constant(Code::new(), span) }
    }

    pub fn with_shadow(self, name: Name) -> Self {
        Self { shadow: Some(Shadow { name, pinned: false }), ..self }
    }

    pub fn is_indexed(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(..)))
    }

    /// The value, in the user's own terms.
    pub fn value(&self) -> Code {
        self.steps.iter().fold(self.base.clone(), |base, step| step.applied_to(&base, self.span))
    }
}

impl Step {
    pub fn applied_to(&self, base: &Code, span: Span) -> Code {
        match self {
            Step::Field(member) => code!(span => #base.#member),
            Step::Deref => code!(span => (*#base)),
            Step::Index(index, _) => code!(span => #base[#index]),
        }
    }
}

impl Flattener<'_> {
    /// A new temporary, with the names of its value and its shadow.
    pub(super) fn temporary(&mut self) -> (Operand, Name, Name) {
        let shadow: Name = self.name("s");
        (Operand::temporary(shadow, self.span), shadow.with_role("v"), shadow)
    }

    /// `let mut name = code;`
    pub(super) fn bind_value(&mut self, name: Name, code: Code) {
        self.push(Op::Value { code, sink: Sink::Let(code!(self.span => mut #name)) });
    }

    pub(super) fn evaluated(&mut self, value: Code) -> Operand {
        let name: Name = self.name("v");
        self.keep_temporaries(code!(self.span => mut #name), value);
        Operand {
            temporary: true,
            fixed: true,
            ..Operand::constant(name.into_token_stream(), self.span)
        }
    }

    /// Evaluates an operand now, into a temporary.
    pub(super) fn hold(&mut self, operand: Operand) -> Operand {
        if operand.temporary && operand.steps.is_empty() {
            return operand;
        }
        let span: Span = operand.span;
        if operand.shadow.is_none() {
            return Operand { span, ..self.evaluated(operand.value()) };
        }
        let from = self.reach(operand, Reach::Shared);
        let shadow: Name = self.transfer(&from, Transfer::Read);
        self.bind_value(shadow.with_role("v"), from.value);
        Operand::temporary(shadow, span)
    }

    /// Holds an operand with the canonical shadow of its type, even if it is a constant.
    pub(super) fn hold_canonical(&mut self, operand: Operand) -> Operand {
        let held: Operand = self.hold(operand);
        let from = self.reach(held.clone(), Reach::Shared);
        let shadow: Name = self.canonical(&from, &held.base);
        held.with_shadow(shadow)
    }

    /// The operands of a call or a constructor, in order. Each is left in its place where that means
    /// the same, so that rustc still reborrows and coerces it.
    pub(super) fn operands(&mut self, exprs: &[Expr], usage: Use) -> Vec<Operand> {
        self.operands_with(None, exprs, usage, |this, expr, later| this.before(expr, usage, later))
    }

    /// `borrowed` is borrowed before the operands are evaluated. `flatten` also gets the later operands,
    /// if one of them is evaluated in a statement of its own.
    pub(super) fn operands_with(
        &mut self,
        borrowed: Option<&Path>,
        exprs: &[Expr],
        usage: Use,
        flatten: impl Fn(&mut Self, &Expr, &[Expr]) -> Operand,
    ) -> Vec<Operand> {
        let touches = |expr: &Expr| {
            borrowed.is_some_and(|path| expr.facts.effects.mentions.contains(&path.root))
        };
        let has_statements = |expr: &Expr| {
            !matches!(expr.kind, Kind::Closure(_) | Kind::Observer { .. })
                && (touches(expr)
                    || self.is_involved(expr, usage)
                    || makes_temporaries(&expr.source))
        };
        let last_with_statements: Option<usize> = exprs.iter().rposition(has_statements);
        let mut witnesses: Vec<Name> = Vec::new();
        let operand = |(i, expr): (usize, &Expr)| {
            let later: &[Expr] = if Some(i) < last_with_statements { &exprs[i + 1..] } else { &[] };
            let operand: Operand = flatten(self, expr, later);
            witnesses.extend(self.watch_captures(expr, later));
            let changed_later =
                |root| exprs[i + 1..].iter().any(|later| self.may_change(later, root));
            let hold: bool = match (&expr.kind, expr.place().map(|place| &place.root)) {
                (Kind::Constant | Kind::Closure(_) | Kind::Function(_), _) => false,
                (Kind::Observer { encodes: false, .. }, _)
                    if !matches!(syntax::ungrouped(&expr.source), syn::Expr::Macro(_)) =>
                {
                    false
                }
                _ if operand.shadow.is_some() && operand.is_indexed() => true,
                (Kind::Place(place), Some(&Root::Variable(root))) => {
                    let can_change =
                        !place.steps.is_empty() || self.program.variables[root.0].assignable;
                    let is_indexed =
                        place.steps.iter().any(|step| matches!(step, tree::Step::Index(_)));
                    touches(expr)
                        || (can_change && changed_later(root))
                        || (is_indexed && usage == Use::Value && !later.is_empty())
                }
                // Behind a temporary reference, whose borrow ends with the read.
                (Kind::Place(place), _) if operand.shadow.is_some() && !place.steps.is_empty() => {
                    expr.facts.effects.mentions.iter().any(|&var| changed_later(var))
                }
                _ => operand.shadow.is_none() && Some(i) <= last_with_statements,
            };
            if hold { self.hold(operand) } else { operand }
        };
        let operands: Vec<Operand> = exprs.iter().enumerate().map(operand).collect();
        self.end_watch(&witnesses);
        operands
    }

    /// An operation that is itself of no concern, but has an operand that is.
    pub(super) fn rebuilt(&mut self, exprs: &[Expr], form: &Form) -> Operand {
        let values: Vec<Code> =
            self.operands(exprs, Use::Observed).iter().map(Operand::value).collect();
        self.evaluated(form.filled(&values))
    }
}
