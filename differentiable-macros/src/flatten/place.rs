//! Walking to a place's shadow, and handing that on.

use super::operand::Step;
use super::{Flattener, Operand, Use};
use crate::ir::{self, Code, Course, Name, Op, Reach, Shadow, Site, Transfer};
use crate::names::code;
use crate::syntax;
use crate::tree::{self, Expr, Kind, Root};
use quote::ToTokens;

/// An operand that has been walked to.
#[derive(Clone)]
pub(super) struct Reached {
    pub site: Site,
    pub value: Code,
    /// Whether it is the whole of a temporary.
    pub is_temporary: bool,
}

impl Reached {
    /// The type of its shadow, as a value.
    pub fn kind(&self) -> Code {
        let span = self.site.span;
        match (self.site.part, self.site.root) {
            (Some(part), _) => code!(span => rt::kind(&#part)),
            (None, Some(Shadow { name, pinned: true })) => {
                code!(span => rt::kind(&rt::pinned(#name)))
            }
            (None, Some(Shadow { name, .. })) => code!(span => rt::type_of(&#name)),
            (None, None) => code!(span => rt::NIL_KIND),
        }
    }
}

impl Flattener<'_> {
    pub(super) fn place(&mut self, expr: &Expr, place: &tree::Place, usage: Use) -> Operand {
        let mut operand: Operand = match &place.root {
            Root::Variable(var) => {
                let variable = &self.program.variables[var.0];
                let name = syntax::root_name(&expr.source).unwrap_or(&variable.name);
                Operand {
                    shadow: self.shadows.get(var).copied(),
                    fixed: !variable.assignable && !variable.changed,
                    ..Operand::constant(name.to_token_stream(), self.span)
                }
            }
            Root::Value(value) => {
                let operand =
                    self.expr(value, if usage == Use::Value { usage } else { Use::Observed });
                if matches!(value.kind, Kind::Constant) { operand } else { self.hold(operand) }
            }
        };
        let loan: Option<Name> = self.watch_base(expr, &place.indices());
        for step in &place.steps {
            operand.steps.push(match step {
                tree::Step::Field(member) => Step::Field(member.clone()),
                tree::Step::Deref => Step::Deref,
                tree::Step::Index(index) => {
                    let (value, name): (Code, Name) = (self.index_value(index), self.name("index"));
                    self.keep_temporaries(name.into_token_stream(), value);
                    if operand.shadow.is_none() {
                        self.confirm(self.checker().key_check(&index.source, &name));
                    }
                    Step::Index(name, self.program.literal(index))
                }
            });
        }
        self.end_watch(loan.as_slice());
        let course = if operand.shadow.is_some() { self.course(expr) } else { Course::default() };
        Operand { span: self.span, course, ..operand }
    }

    pub(super) fn reach(&mut self, operand: Operand, reach: Reach) -> Reached {
        let Operand { shadow, fixed, span, temporary, .. } = operand;
        let root = shadow.map(|it| Shadow { name: it.name.at(span), ..it });
        let (site, is_temporary) =
            (Site { root, part: None, fixed, span }, temporary && operand.steps.is_empty());
        // A loop may keep the address of a pinned variable once.
        let is_part = |it: Shadow| {
            !operand.steps.is_empty() || (it.pinned && operand.course.motion.is_some())
        };
        if !shadow.is_some_and(is_part) {
            return Reached { site, value: operand.value(), is_temporary };
        }
        let (mut value, mut steps): (Code, Vec<ir::Step>) = (operand.base, Vec::new());
        for step in operand.steps {
            let base: Code = value;
            value = step.applied_to(&base, span);
            steps.push(match step {
                Step::Deref => ir::Step::Deref,
                Step::Field(member) => ir::Step::Member(syntax::member_name(&member)),
                Step::Index(index, literal) => {
                    let element: Name = self.names.fresh("element", span);
                    if reach != Reach::Undecided {
                        value = code!(span => (*#element));
                    }
                    ir::Step::Index {
                        base,
                        index: index.into_token_stream(),
                        literal,
                        element,
                        reach,
                    }
                }
            });
        }
        Reached { site: self.walk(site, steps, operand.course), value, is_temporary }
    }

    pub(super) fn walk(&mut self, from: Site, steps: Vec<ir::Step>, course: Course) -> Site {
        let place: Name = self.names.fresh("p", from.span);
        self.code.push(Op::Walk { place, from, steps, course, hoist: None }.at(from.span));
        Site { part: Some(place), ..from }
    }

    /// A new shadow, made of that at `from`.
    pub(super) fn transfer(&mut self, from: &Reached, how: Transfer) -> Name {
        self.transfer_from(from.site, how).0
    }

    /// The same, with its record.
    pub(super) fn transfer_from(&mut self, from: Site, how: Transfer) -> (Name, Name) {
        let shadow: Name = self.name("s");
        let record: Name = shadow.with_role("r");
        self.code.push(Op::Transfer { shadow, record, how, from }.at(from.span));
        (shadow, record)
    }

    /// The canonical shadow for `value`, which the operand at `from` has been moved into.
    pub(super) fn canonical(&mut self, from: &Reached, value: impl ToTokens) -> Name {
        self.transfer(from, Transfer::Merge(code!(self.span => rt::probe(&#value).wanted())))
    }

    pub(super) fn borrow(&mut self, mutable: bool, place: &Expr, usage: Use) -> Operand {
        let mutability: Option<Code> = mutable.then(|| code!(self.span => mut));
        let mut operand: Operand = self.expr(place, usage);
        if usage != Use::Value {
            let value: Code = operand.value();
            return self.evaluated(code!(self.span => &#mutability #value));
        }
        if place.place().is_none() {
            operand = if mutable { self.hold_canonical(operand) } else { self.hold(operand) };
            self.owners.extend(operand.shadow.filter(|_| !mutable && place.may_make_vector()));
        }
        let (reach, how) = match mutable {
            true => (Reach::Unique, Transfer::BorrowMut),
            false => (Reach::Shared, Transfer::Borrow),
        };
        let from: Reached = self.reach(operand, reach);
        let (shadow, value): (Name, &Code) = (self.transfer(&from, how), &from.value);
        self.evaluated(code!(self.span => &#mutability #value)).with_shadow(shadow)
    }
}
