//! Operators, assignments and casts.

use super::place::Reached;
use super::{Flattener, Operand, Use, confirm, plain};
use crate::check::Blame;
use crate::ir::{self, Code, Constancy, Hints, Name, Op, Reach, Site, Transfer, Written};
use crate::names::{self, code};
use crate::syntax;
use crate::tree::{Expr, Form, Kind, Operator, Path, Refusal};
use quote::ToTokens;

impl Flattener<'_> {
    /// An operand of an operator, in a variable. `later` is evaluated before the operator is.
    fn operator_operand(&mut self, expr: &Expr, usage: Use, later: Option<&Expr>) -> Operand {
        let operand: Operand = self.expr(expr, usage);
        let stays: bool = (expr.path())
            .is_some_and(|path| !later.is_some_and(|later| self.may_change(later, path.root)));
        let is_variable: bool = expr.place().is_some_and(|place| place.steps.is_empty());
        if stays && is_variable && operand.shadow.is_none_or(|shadow| !shadow.pinned) {
            return operand;
        }
        self.hold(operand)
    }

    /// What the passes may want to know about such an operand, which has been made of `expr`.
    fn described(&mut self, operand: &Operand, expr: &Expr) -> ir::Operand {
        let constancy: Constancy = match (&expr.kind, syntax::ungrouped(&expr.source)) {
            (Kind::Constant, syn::Expr::Lit(it)) if matches!(it.lit, syn::Lit::Float(_)) => {
                Constancy::Named(it.to_token_stream())
            }
            // The way back is outside the scope of the body's own items.
            (Kind::Constant, syn::Expr::Path(it))
                if !self.program.has_unsafe && !self.program.has_items =>
            {
                Constancy::Named(it.to_token_stream())
            }
            _ => self.constancy(expr),
        };
        ir::Operand {
            constancy,
            is_reference: expr.known.ty.referent().float().is_some(),
            ..undescribed(operand)
        }
    }

    pub(super) fn operator(
        &mut self,
        op: Operator,
        left: &Expr,
        right: Option<&Expr>,
        form: &Form,
        usage: Use,
    ) -> Operand {
        let may_write: bool = [left].into_iter().chain(right).any(|operand| {
            let is_reference = self.is_unique_reference(operand)
                || matches!(operand.kind, Kind::Borrow { .. } | Kind::Operator { .. });
            is_reference && self.program.activity.any_active(&operand.facts.lends)
        });
        let usage: Use = if usage == Use::Value || may_write { Use::Value } else { Use::Observed };
        let a: Operand = self.operator_operand(left, usage, right);
        let b: Option<Operand> = right.map(|right| self.operator_operand(right, usage, None));
        // `Sum<T>` need not be `Add<T>` for any other `T`.
        if let (Some(root), Some(term)) = (syntax::root_name(&left.source), &b)
            && names::is_total(root)
            && !self.program.are_floats(left, right.unwrap_or(left))
        {
            let (total, term): (Code, Code) = (a.value(), term.value());
            confirm!(self, if false { rt::UNTAKEN.enter(); rt::is_term(&#total, &#term); });
        }
        let written =
            || form.filled(&[&a].into_iter().chain(&b).map(Operand::value).collect::<Vec<Code>>());
        if usage != Use::Value {
            let operands = [left].into_iter().chain(right).zip([&a].into_iter().chain(&b));
            let lending =
                operands.filter(|(it, _)| self.program.activity.any_active(&it.facts.lends));
            let values: Vec<Code> = lending.map(|(_, operand)| operand.value()).collect();
            self.confirm(self.checker().lending_check(&left.source, &values));
            return self.evaluated(written());
        }
        let written: Written = self.written(op, left, right, written);
        let b: ir::Operand = match b.zip(right) {
            Some((b, right)) => self.described(&b, right),
            None => undescribed(&Operand::constant(code!(self.span => rt::Unary), self.span)),
        };
        let operands: [ir::Operand; 2] = [self.described(&a, left), b];
        let shadow: Name = self.apply(op, operands, written);
        Operand::temporary(shadow, self.span)
    }

    fn written(
        &self,
        op: Operator,
        left: &Expr,
        right: Option<&Expr>,
        code: impl FnOnce() -> Code,
    ) -> Written {
        if self.program.are_floats(left, right.unwrap_or(left)) {
            Written::OnFloats(code())
        } else if !op.is_bitwise()
            && [left].into_iter().chain(right).any(|it| self.program.is_settled(it))
        {
            Written::Unneeded
        } else {
            Written::ForInference(code())
        }
    }

    fn apply(&mut self, op: Operator, operands: [ir::Operand; 2], written: Written) -> Name {
        let shadow: Name = self.name("s");
        let (value, record, hints) =
            (shadow.with_role("v"), shadow.with_role("r"), Hints::default());
        self.push(Op::Operator { value, shadow, record, op, operands, written, hints });
        shadow
    }

    pub(super) fn assign(&mut self, place: &Expr, op: Option<syn::BinOp>, value: &Expr) -> Operand {
        let root = place.path().map(|path| path.root);
        let is_active: bool = root.is_none_or(|root| self.program.activity.is_active(root));
        let usage: Use = if is_active { Use::Value } else { Use::Observed };
        let arithmetic: Option<Operator> = op.and_then(Operator::of);
        let early: Option<Name> = op.and_then(|_| self.early_indices(place, value));
        let mut source: Operand = self.operator_operand(value, usage, Some(place));
        if root.is_some_and(|root| value.facts.effects.mentions.contains(&root)) {
            source = self.hold(source);
        }
        let target: Operand = match place.place() {
            Some(inner) => self.at(place.span, |this| this.place(place, inner, usage)),
            None => self.verbatim(place),
        };
        let right: Code = source.value();
        let symbol: Code = op.map_or(code!(self.span => =), |op| op.to_token_stream());
        if op.is_some() {
            self.require_same_order((place, &target.value()), (value, &right), early);
        }
        if target.shadow.is_none() {
            if is_active {
                self.require_constant(source, &lost_in(place));
            }
            if let Some(op) = op.filter(|_| self.program.activity.any_active(&value.facts.lends)) {
                self.confirm(self.checker().lending_check(&op, std::slice::from_ref(&right)));
            }
            let left: Code = target.value();
            return self.evaluated(code!(self.span => #left #symbol #right));
        }
        let (to, is_addition) =
            (self.reach(target, Reach::Unique), adds_to_variable(place, arithmetic, value));
        let left: &Code = &to.value;
        if let Some(op) = arithmetic {
            let (old, record): (Name, Name) = self.transfer_from(to.site, Transfer::Read);
            let borrowed = Operand::constant(code!(self.span => &mut #left), self.span);
            let operands = [
                undescribed(&Operand { fixed: true, ..borrowed.with_shadow(old) }),
                self.described(&source, value),
            ];
            let written: Written =
                self.written(op, place, Some(value), || code!(self.span => #left #symbol #right));
            let new: Name = self.apply(op, operands, written);
            let (shadow, _) = self.transfer_from(Site::of(new, self.span), Transfer::Pass);
            self.push(Op::Update { to: to.site, shadow, record, is_addition });
        } else if let Some(op) = op {
            // The shadow stays as it is, but the way to it has to be taken back.
            let given = source.shadow.map(|_| self.reach(source, Reach::Shared).kind());
            let kinds: Vec<Code> = given.into_iter().chain([to.kind()]).collect();
            let refusal: Refusal = Refusal::of_operator(op);
            self.confirm(self.checker().constant_check(&kinds, &refusal, Blame::of(&op)));
            let (shadow, record): (Name, Name) = self.transfer_from(to.site, Transfer::Read);
            plain!(self, #left #symbol #right;);
            self.push(Op::Update { to: to.site, shadow, record, is_addition });
        } else {
            let from: Reached = self.reach(source, Reach::Shared);
            let shadow: Name = self.transfer(&from, Transfer::Pass);
            self.write(to.site, shadow, is_addition);
            plain!(self, #left = #right;);
            self.change_stand_in(place);
            self.confirm(self.checker().lent_field_check(value, &from.kind(), &to.kind()));
            if whole_variable(place).is_some_and(|var| self.program.variables[var.0].deferred) {
                let kind: Code = to.kind();
                confirm!(self, rt::same(rt::probe(&#left).shadow_kind(), #kind););
            }
        }
        Operand::constant(code!(self.span => ()), self.span)
    }

    pub(super) fn write(&mut self, to: Site, shadow: Name, is_addition: bool) {
        let record: Name = self.name("r");
        self.push(Op::Write { record, to, shadow, is_addition });
    }

    pub(super) fn cast(&mut self, value: &Expr, to: &syn::Type, usage: Use) -> Operand {
        let operand: Operand = self.expr(value, usage);
        let operand: Operand = self.hold(operand);
        let primal: Code = operand.value();
        let Some(from) = operand.shadow else {
            return self.evaluated(code!(self.span => #primal as #to));
        };
        let (result, value, shadow) = self.temporary();
        self.bind_value(value, code!(self.span => #primal as #to));
        self.push(Op::Cast {
            shadow,
            record: shadow.with_role("r"),
            value: code!(self.span => #value),
            operand: primal,
            from: from.name.at(self.span),
        });
        result
    }

    pub(super) fn transparent(&mut self, value: &Expr, form: &Form, usage: Use) -> Operand {
        let operand = self.expr(value, if usage == Use::Value { usage } else { Use::Observed });
        let operand: Operand = self.hold(operand);
        Operand { shadow: operand.shadow, ..self.evaluated(form.filled(&[operand.value()])) }
    }
}

fn undescribed(operand: &Operand) -> ir::Operand {
    ir::Operand {
        value: operand.value(),
        shadow: operand.shadow.map(|shadow| shadow.name.at(operand.span)),
        fixed: operand.fixed,
        is_reference: false,
        constancy: Constancy::Unknown,
    }
}

fn lost_in(place: &Expr) -> Refusal {
    let name = syntax::root_name(&place.source)
        .map_or("this place".to_owned(), |name| format!("`{name}`"));
    Refusal {
        message: format!("a derivative would be lost in {name}, which is not differentiated"),
        advice: "keep the value in a local variable, or wrap it in `without_derivative(..)`",
    }
}

fn whole_variable(expr: &Expr) -> Option<crate::tree::Var> {
    expr.path().filter(|path| *path == Path::whole(path.root)).map(|path| path.root)
}

/// Whether an assignment is `sum += term` or `sum = sum + term`.
fn adds_to_variable(place: &Expr, op: Option<Operator>, value: &Expr) -> bool {
    whole_variable(place).is_some_and(|sum| match (op, &value.kind) {
        (Some(op), _) => op.is_additive(),
        (None, Kind::Operator { op, left, right: Some(right), .. }) => {
            op.is_additive()
                && whole_variable(left) == Some(sum)
                && !right.facts.effects.changes_variable(sum)
        }
        _ => false,
    })
}
