//! What an expression leaves behind: code for its value, and where its shadow is.

use super::Flattener;
use crate::ir::{Code, Course, Name, Op, Reach, Shadow, Sink, Transfer};
use crate::names::code;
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
    /// Whether `base` is a macro, or a variable that one has declared. A copy of that must not be changed.
    pub may_be_place: bool,
    pub span: Span,
    pub course: Course,
}

impl Operand {
    pub fn constant(base: Code, span: Span) -> Self {
        let course = Course::default();
        Self {
            base,
            steps: Vec::new(),
            shadow: None,
            temporary: false,
            fixed: false,
            may_be_place: false,
            span,
            course,
        }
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
        if operand.may_be_place && operand.steps.is_empty() {
            // The borrow checker's error shows this name.
            let name: Name = self.name("macro_needs_the_attribute");
            self.keep_temporaries(name.into_token_stream(), operand.base);
            return Operand {
                temporary: true,
                fixed: true,
                ..Operand::constant(name.into_token_stream(), span)
            };
        }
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
}
