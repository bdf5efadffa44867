//! What an expression leaves behind: code for its value, and where its shadow is.

use super::carry::SteadyRead;
use super::invariance::Key;
use super::proof::Proof;
use super::recall::Origin;
use super::{Emitter, Use, code, forward, reverse};
use crate::ir::{Expr, Kind, Path, Root};
use crate::syntax::makes_temporaries;
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Ident, Member};

/// A variable that holds a shadow, `s3`, with its adjoint `d3`.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub number: usize,
    pub frame: usize,
    /// It holds the address of the shadow, and the adjoint is there too.
    pub pinned: bool,
}

#[derive(Clone)]
pub(super) enum Step {
    Field(Member),
    Deref,
    /// With its value, if it is a literal.
    Index(Ident, Option<usize>),
}

/// A place, or a constant expression that has not been evaluated yet.
#[derive(Clone)]
pub(super) struct Operand {
    pub base: TokenStream,
    pub steps: Vec<Step>,
    /// `None` for a constant.
    pub slot: Option<Slot>,
    /// Whether `base` is a temporary of the generated code, which nothing else uses.
    pub temporary: bool,
    pub span: Span,
    /// How the place moves in the current loop, if that is known and nothing else can move it.
    pub motion: Option<Motion>,
    /// That the motion holds.
    pub proof: Proof,
    /// Known only in a loop.
    pub key: Option<Key>,
    /// Whether the current loop leaves the values at the place alone.
    pub unchanged: bool,
    pub origin: Origin,
    /// Whether its slot stands for one value, which never changes.
    pub fixed: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Motion {
    /// By this many elements in each iteration.
    By(i8),
    /// With the items of the source that has this plan.
    WithItems(Ident),
    /// The same, for an element of an item.
    InItems(Ident),
}

impl Motion {
    /// The runtime's `Motion`.
    pub fn as_value(&self, proof: &Proof, span: Span) -> TokenStream {
        let motion = match self {
            Self::By(0) => code!(span => rt::Still),
            Self::By(1) => code!(span => rt::Up),
            Self::By(_) => code!(span => rt::Down),
            Self::InItems(plan) => code!(span => rt::Plan::element_motion(#plan.get())),
            Self::WithItems(plan) => code!(span => rt::Plan::motion(#plan.get())),
        };
        proof.as_ref().map_or(motion.clone(), |proof| code!(span => (#proof, #motion)))
    }
}

impl Operand {
    pub fn constant(base: TokenStream, span: Span) -> Self {
        Self {
            base,
            steps: Vec::new(),
            slot: None,
            temporary: false,
            span,
            motion: None,
            proof: None,
            key: None,
            unchanged: false,
            origin: Origin::Unknown,
            fixed: false,
        }
    }

    /// Whether both are one place. Their spellings do not tell: a macro's `x` is not its caller's.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let identity = |it: &Self| Some((it.slot?.number, it.value().to_string()));
        identity(self).is_some_and(|own| Some(own) == identity(other))
    }

    pub fn is_indexed(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(..)))
    }

    /// The value, in the user's own terms.
    pub fn value(&self) -> TokenStream {
        self.steps.iter().fold(self.base.clone(), |base, step| step.applied_to(&base, self.span))
    }
}

impl Step {
    pub fn applied_to(&self, base: &TokenStream, span: Span) -> TokenStream {
        match self {
            Step::Field(member) => code!(span => #base.#member),
            Step::Deref => code!(span => (*#base)),
            Step::Index(index, _) => code!(span => #base[#index]),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn slot(&mut self) -> Slot {
        self.count += 1;
        Slot { number: self.count, frame: self.frames.len() - 1, pinned: false }
    }

    /// A new temporary, with the names of its value and its shadow.
    pub(super) fn temporary(&mut self) -> (Operand, Ident, Ident) {
        let slot = self.slot();
        let (value, shadow) = (self.numbered("v", slot.number), self.numbered("s", slot.number));
        let operand = Operand {
            slot: Some(slot),
            temporary: true,
            fixed: true,
            ..Operand::constant(value.to_token_stream(), self.span)
        };
        (operand, value, shadow)
    }

    /// The adjoint variable under an operand.
    pub(super) fn root_adjoint(&mut self, operand: &Operand) -> TokenStream {
        match operand.slot {
            Some(slot) if !slot.pinned => self.adjoint(slot).into_token_stream(),
            _ => code!(self.span => rt::zero()),
        }
    }

    pub(super) fn evaluated(&mut self, value: impl ToTokens) -> Operand {
        let name = self.name("v");
        self.keep_temporaries(code!(self.span => mut #name), value);
        Operand { temporary: true, ..Operand::constant(name.into_token_stream(), self.span) }
    }

    /// Evaluates an operand now, into a temporary.
    ///
    /// `y = place`, and on the way back `d(place) += dy`.
    pub(super) fn hold(&mut self, operand: Operand) -> Operand {
        if operand.temporary && operand.steps.is_empty() {
            return operand;
        }
        if operand.slot.is_none() {
            return Operand {
                origin: operand.origin.clone(),
                span: operand.span,
                ..self.evaluated(operand.value())
            };
        }
        let (held, value, shadow) = self.temporary();
        let access = self.access(&operand, super::place::Reach::Shared);
        let (place, primal, lens) = (&access.place, &access.value, &access.lens);
        forward!(self, let mut #shadow = rt::read(tape, &#place); let mut #value = #primal;);
        let (root, adjoint) = (self.root_adjoint(&operand), self.root_adjoint(&held));
        let step = self.frame().step_count();
        reverse!(self, rt::add(#lens, &mut #root, #adjoint););
        let is_steady = operand.unchanged && self.runs_in_every_iteration();
        if let (Some(hoisted), Some(facts), true) =
            (access.hoisted, &mut self.frame().iteration, is_steady)
        {
            facts.reads.push(SteadyRead { operand: operand.clone(), hoisted, root, adjoint, step });
        }
        Operand { origin: access.origin, span: operand.span, ..held }
    }

    /// The operands of a call or a constructor, in order. Each is left in its place where that means
    /// the same, so that rustc still reborrows and coerces it.
    pub(super) fn operands(&mut self, exprs: &[Expr], usage: Use) -> Vec<Operand> {
        self.operands_with(None, exprs, usage, |this, expr, later| this.before(expr, usage, later))
    }

    /// `borrowed` is borrowed before the operands are evaluated. `emit` also gets the later operands,
    /// if one of them is evaluated in a statement of its own.
    pub(super) fn operands_with(
        &mut self,
        borrowed: Option<&Path>,
        exprs: &[Expr],
        usage: Use,
        emit: impl Fn(&mut Self, &Expr, &[Expr]) -> Operand,
    ) -> Vec<Operand> {
        let touches = |expr: &Expr| {
            borrowed.is_some_and(|path| expr.facts.effects.mentions.contains(&path.root))
        };
        let emits = |expr: &Expr| {
            !matches!(expr.kind, Kind::Closure(_) | Kind::Observer { .. })
                && (touches(expr)
                    || self.is_involved(expr, usage)
                    || makes_temporaries(&expr.source))
        };
        let last_emitting = exprs.iter().rposition(emits);
        let mut witnesses = Vec::new();
        let operand = |(i, expr): (usize, &Expr)| {
            let emits_later = if Some(i) < last_emitting { &exprs[i + 1..] } else { &[] };
            let operand = emit(self, expr, emits_later);
            witnesses.extend(self.watch_captures(expr, emits_later));
            let changed_later =
                |root| exprs[i + 1..].iter().any(|later| self.may_change(later, root));
            let hold = match (&expr.kind, expr.place().map(|place| &place.root)) {
                (
                    Kind::Constant
                    | Kind::Closure(_)
                    | Kind::Observer { encodes: false, .. }
                    | Kind::Function(_),
                    _,
                ) => false,
                _ if operand.slot.is_some() && operand.is_indexed() => true,
                (Kind::Place(place), Some(&Root::Variable(root))) => {
                    let can_change =
                        !place.steps.is_empty() || self.program.variables[root.0].assignable;
                    let fixed =
                        place.steps.iter().all(|step| !matches!(step, crate::ir::Step::Index(_)));
                    touches(expr)
                        || (can_change && changed_later(root))
                        || (!fixed && usage == Use::Value && Some(i) < last_emitting)
                }
                // Behind a temporary reference, whose borrow ends with the read.
                (Kind::Place(place), _) if operand.slot.is_some() && !place.steps.is_empty() => {
                    expr.facts.effects.mentions.iter().any(|&var| changed_later(var))
                }
                _ => operand.slot.is_none() && Some(i) <= last_emitting,
            };
            if hold { self.hold(operand) } else { operand }
        };
        let operands = exprs.iter().enumerate().map(operand).collect();
        self.end_watch(&witnesses);
        operands
    }

    /// Emits what the operands need, for an operation that is itself of no concern.
    pub(super) fn rebuilt(
        &mut self,
        exprs: &[Expr],
        rebuild: impl FnOnce(&[TokenStream]) -> TokenStream,
    ) -> Operand {
        let values: Vec<_> =
            self.operands(exprs, Use::Observed).iter().map(Operand::value).collect();
        self.evaluated(rebuild(&values))
    }
}
