//! Code that stays as the user wrote it, and operations that have no derivative.

use super::{Flattener, Operand, Use};
use crate::check::{Blame, EFFECT, EFFECT_ADVICE};
use crate::ir::{Code, Op, Reach};
use crate::names::code;
use crate::syntax;
use crate::tree::{Expr, Form, Kind, Refusal, Vars};
use quote::ToTokens;

impl Flattener<'_> {
    pub(super) fn verbatim(&mut self, expr: &Expr) -> Operand {
        self.verbatim_for(expr, Use::Observed)
    }

    pub(super) fn verbatim_for(&mut self, expr: &Expr, usage: Use) -> Operand {
        self.temporaries.note(&expr.source);
        let source: syn::Expr = self.checker().watched(expr, usage);
        let is_atom: bool = matches!(expr.kind, Kind::Constant | Kind::Function(_))
            || matches!(source, syn::Expr::Path(_) | syn::Expr::Closure(_) | syn::Expr::Macro(_));
        let code: Code =
            if is_atom { source.into_token_stream() } else { code!(expr.span => (#source)) };
        Operand { may_be_place: self.may_be_place(expr), ..Operand::constant(code, expr.span) }
    }

    /// Whether a macro that is not understood may have made `expr` a mutable variable, or a part of one.
    pub(super) fn may_be_place(&self, expr: &Expr) -> bool {
        match (&expr.kind, syntax::ungrouped(&expr.source)) {
            (Kind::Opaque { form: Form::Written(_), .. }, _) => {
                !expr.facts.lends.is_empty() || self.program.surrounding > 0
            }
            (Kind::Constant, syn::Expr::Path(it)) => it
                .path
                .get_ident()
                .is_some_and(|name| self.program.redeclared.contains(&syntax::name(name))),
            _ => false,
        }
    }

    pub(super) fn observer(
        &mut self,
        expr: &Expr,
        encodes: bool,
        passed: &Vars,
        usage: Use,
    ) -> Operand {
        if !expr.facts.effects.jumps.is_empty() {
            self.refuse(&format!("{EFFECT}: {EFFECT_ADVICE}"));
        }
        self.confirm(self.checker().observer_check(expr, passed));
        let verbatim: Operand = self.verbatim_for(expr, usage);
        if !encodes {
            return verbatim;
        }
        let (result, value, shadow) = self.temporary();
        self.bind_value(value, verbatim.value());
        self.push(Op::Zero { shadow, ty: Some(code!(self.span => rt::Encoded)) });
        result
    }

    pub(super) fn opaque(
        &mut self,
        expr: &Expr,
        exprs: &[Expr],
        form: &Form,
        refusal: Option<&Refusal>,
        usage: Use,
    ) -> Operand {
        let matters: bool = usage != Use::Observed || self.changes_active(expr);
        let refusal: Option<&Refusal> = refusal.filter(|_| matters);
        let operands: Vec<Operand> =
            self.operands(exprs, if refusal.is_some() { Use::Value } else { Use::Observed });
        let values: Vec<Code> = operands.iter().map(Operand::value).collect();
        if let Some(refusal) = refusal {
            self.require_constants(operands, refusal, Blame::of(&expr.source));
        }
        let result = Operand::constant(form.filled(&values), self.span);
        self.hold(Operand { may_be_place: self.may_be_place(expr), ..result })
    }

    pub(super) fn require_constant(&mut self, operand: Operand, refusal: &Refusal) {
        self.require_constants(vec![operand], refusal, Blame::at(self.span));
    }

    fn require_constants(&mut self, operands: Vec<Operand>, refusal: &Refusal, blame: Blame) {
        let active = operands.into_iter().filter(|operand| operand.shadow.is_some());
        let kinds: Vec<Code> =
            active.map(|operand| self.reach(operand, Reach::Undecided).kind()).collect();
        self.confirm(self.checker().constant_check(&kinds, refusal, blame));
    }
}
