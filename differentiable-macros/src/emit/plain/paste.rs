//! Code that stays as the user wrote it.

use super::{Blame, Fault};
use crate::emit::{Emitter, Operand, Use, code, forward};
use crate::ir::{Expr, Kind, Vars};
use quote::ToTokens;

const EFFECT: &str =
    "cannot differentiate a change or a jump inside a guard, a predicate or a macro's arguments";
const EFFECT_ADVICE: &str = "move it to a statement of its own";

impl Emitter<'_> {
    pub(in crate::emit) fn paste(&mut self, expr: &Expr) -> Operand {
        self.paste_for(expr, Use::Observed)
    }

    pub(in crate::emit) fn paste_for(&mut self, expr: &Expr, usage: Use) -> Operand {
        self.temporaries.note(&expr.source);
        let source = self.watched(expr, usage);
        let is_atom = matches!(expr.kind, Kind::Constant | Kind::Function(_))
            || matches!(source, syn::Expr::Path(_) | syn::Expr::Closure(_) | syn::Expr::Macro(_));
        let tokens =
            if is_atom { source.into_token_stream() } else { code!(expr.span => (#source)) };
        Operand::constant(tokens, expr.span)
    }

    pub(in crate::emit) fn observer(
        &mut self,
        expr: &Expr,
        encodes: bool,
        passed: &Vars,
        usage: Use,
    ) -> Operand {
        if !expr.facts.effects.jumps.is_empty() {
            self.refuse(&format!("{EFFECT}: {EFFECT_ADVICE}"));
        }
        self.require_no_change_of_floats(expr, passed);
        let pasted = self.paste_for(expr, usage);
        if !encodes {
            return pasted;
        }
        let ((result, value, shadow), text) = (self.temporary(), pasted.value());
        forward!(self, let mut #value = #text; let mut #shadow = rt::zero::<rt::Encoded>(););
        result
    }

    /// An observer may count, or keep indices.
    fn require_no_change_of_floats(&mut self, observer: &Expr, passed: &Vars) {
        let changed: Vars = observer.facts.effects.changes.iter().map(|path| path.root).collect();
        let active =
            changed.difference(passed).filter(|&&var| self.program.activity.is_active(var));
        let verdicts: Vec<_> =
            active.map(|var| self.float_free(&self.program.variables[var.0].name)).collect();
        let label = "changes a variable that has a derivative";
        let blame = Blame::of(&observer.source);
        let check = self.check(
            &Fault { wanted: "Pure", message: EFFECT, label, advice: EFFECT_ADVICE, blame },
            &verdicts,
        );
        forward!(self, #check);
    }
}
