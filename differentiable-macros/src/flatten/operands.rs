//! The operands of a call or a constructor, in Rust's order.
//!
//! Each is left in its place where that means the same, so that rustc still reborrows and coerces it. But
//! once an operand has a statement of its own, all before it must have been evaluated.

use super::{Flattener, Operand, Use};
use crate::ir::{Block, Code, Name, Op};
use crate::source::Type;
use crate::syntax;
use crate::tree::{Expr, Form, Kind, Path, Root, Step};
use quote::ToTokens;

/// What goes on around a list of operands.
#[derive(Clone, Copy, Default)]
pub(super) struct Around<'a> {
    /// It is borrowed before they are evaluated.
    pub borrowed: Option<&'a Path>,
    /// Whether all must have been evaluated in the end.
    pub is_followed: bool,
    /// Whether the last is the `..base` of a struct, of which only parts are taken.
    pub has_base: bool,
}

impl Flattener<'_> {
    pub(super) fn operands(&mut self, exprs: &[Expr], usage: Use) -> Vec<Operand> {
        self.operands_with(Around::default(), exprs, usage, |this, expr, later| {
            this.before(expr, usage, later)
        })
    }

    /// `flatten` also gets the later operands, if one of them is likely to have a statement.
    pub(super) fn operands_with(
        &mut self,
        Around { borrowed, mut is_followed, has_base }: Around,
        exprs: &[Expr],
        usage: Use,
        flatten: impl Fn(&mut Self, &Expr, &[Expr]) -> Operand,
    ) -> Vec<Operand> {
        let is_eager: Vec<bool> =
            exprs.iter().map(|it| self.is_eager(it, usage, borrowed)).collect();
        let last_eager: Option<usize> = is_eager.iter().rposition(|&it| it);
        let (outer, mut witnesses): (Block, Vec<Name>) =
            (std::mem::take(&mut self.code), Vec::new());
        let mut flattened: Vec<(Block, Operand, bool)> = Vec::new();
        for (i, expr) in exprs.iter().enumerate() {
            let later: &[Expr] =
                if is_followed || Some(i) < last_eager { &exprs[i + 1..] } else { &[] };
            let operand: Operand = flatten(self, expr, later);
            witnesses.extend(self.watch_captures(expr, later));
            flattened.push((
                std::mem::take(&mut self.code),
                operand,
                self.temporaries.take_pending(),
            ));
        }

        // To hold one operand is a statement too, so this goes from the last to the first.
        let mut held: Vec<bool> = vec![false; exprs.len()];
        for (i, (code, operand, _)) in flattened.iter().enumerate().rev() {
            let (expr, later): (&Expr, &[Expr]) = (&exprs[i], &exprs[i + 1..]);
            held[i] = match operand.shadow {
                _ if has_base && later.is_empty() && expr.place().is_some() => false,
                Some(_) if operand.is_indexed() => true,
                _ if mentions(expr, borrowed) && expr.path().is_some() => true,
                _ => self.cannot_wait(
                    expr,
                    operand,
                    later,
                    usage,
                    is_followed || (is_eager[i] && expr.path().is_none()),
                ),
            };
            is_followed |= held[i] || is_eager[i] || code.iter().any(|it| runs(&it.op));
        }

        self.code = outer;
        let operand =
            |((code, operand, has_temporaries), is_held): ((Block, Operand, bool), bool)| {
                self.code.extend(code);
                self.temporaries.add_pending(has_temporaries);
                if is_held { self.hold(operand) } else { operand }
            };
        let operands: Vec<Operand> = flattened.into_iter().zip(held).map(operand).collect();
        self.end_watch(&witnesses);
        operands
    }

    /// Whether `expr` is evaluated in a statement of its own, whatever comes after it.
    fn is_eager(&self, expr: &Expr, usage: Use, borrowed: Option<&Path>) -> bool {
        !matches!(expr.kind, Kind::Closure(_) | Kind::Observer { .. })
            && (mentions(expr, borrowed)
                || self.is_involved(expr, usage)
                || syntax::makes_temporaries(&expr.source))
    }

    /// Whether it would mean something else after the `later` operands. `is_followed` says that one has a statement.
    fn cannot_wait(
        &self,
        expr: &Expr,
        operand: &Operand,
        later: &[Expr],
        usage: Use,
        is_followed: bool,
    ) -> bool {
        let changes = |var| later.iter().any(|later| self.may_change(later, var));
        match &expr.kind {
            Kind::Constant if self.may_be_place(expr) => {
                let name: Option<&syn::Ident> = syntax::root_name(&expr.source);
                let names =
                    later.iter().flat_map(|it| syntax::identifiers(it.source.to_token_stream()));
                is_followed && names.into_iter().any(|it| Some(&it) == name)
            }
            Kind::Constant | Kind::Closure(_) | Kind::Function(_) => false,
            Kind::Observer { .. } => {
                is_followed && matches!(syntax::ungrouped(&expr.source), syn::Expr::Macro(_))
            }
            Kind::Place(place) if let Root::Variable(root) = place.root => {
                let can_change: bool = !place.steps.is_empty()
                    || self.program.variables[root.0].assignable
                    || root.0 < self.program.surrounding;
                let runs_code: bool = place.indices().iter().any(|it| {
                    usage == Use::Value
                        || it.place().is_none() && !matches!(it.kind, Kind::Constant)
                });
                let is_changed: bool = expr
                    .facts
                    .effects
                    .mentions
                    .iter()
                    .any(|&var| (var != root || can_change) && changes(var));
                // A later operand may move the whole, or change what a reference is to.
                let is_copy: bool = matches!(expr.known.ty, Type::Float(_) | Type::Integer)
                    || matches!(place.steps[..], [Step::Deref]);
                let may_go = |it: &Expr| {
                    it.facts.effects.mentions.contains(&root)
                        || !it.facts.effects.changes.is_empty()
                };
                let runs_code: bool =
                    runs_code || (is_copy && !place.steps.is_empty() && later.iter().any(may_go));
                (is_changed && (is_followed || operand.shadow.is_some()))
                    || (runs_code && is_followed)
            }
            // Behind a temporary reference, whose borrow ends with the read.
            Kind::Place(place) if operand.shadow.is_some() && !place.steps.is_empty() => {
                expr.facts.effects.mentions.iter().any(|&var| changes(var))
            }
            _ => operand.shadow.is_none() && is_followed,
        }
    }

    /// An operation that is itself of no concern, but has an operand that is.
    pub(super) fn rebuilt(&mut self, exprs: &[Expr], form: &Form) -> Operand {
        let values: Vec<Code> =
            self.operands(exprs, Use::Observed).iter().map(Operand::value).collect();
        self.evaluated(form.filled(&values))
    }
}

fn mentions(expr: &Expr, path: Option<&Path>) -> bool {
    path.is_some_and(|path| expr.facts.effects.mentions.contains(&path.root))
}

/// Whether an instruction does anything that an operand could notice.
fn runs(op: &Op) -> bool {
    !matches!(op, Op::Confirm { .. } | Op::Witness { .. } | Op::Zero { .. } | Op::Prove { .. })
}
