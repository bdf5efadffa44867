//! Blocks, branches and jumps: expressions whose value comes from one of several places.

use super::place::Reach;
use super::statement::STATEMENTS_IN_A_PACK;
use super::{Emitter, Operand, Slot, Use, code, forward, reverse};
use crate::ir::{Arm, Condition, Expr, Function, Guard, Kind, Label, Pattern, Statement};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::{Ident, Lifetime};

/// Where the values of the arms of a branch, or of the jumps to a label, go.
#[derive(Clone)]
pub(super) struct Target {
    pub label: Lifetime,
    /// The first frame that a jump here leaves.
    pub frame: usize,
    usage: Use,
    ty: Option<syn::Type>,
    /// The result's slot, and the name of a value whose type says which shadow is wanted there.
    result: Option<(Slot, Ident)>,
}

impl Target {
    /// For a loop, the label of its body.
    pub fn next(&self) -> Lifetime {
        Lifetime::new(&format!("{}_next", self.label), self.label.span())
    }
}

impl Emitter<'_> {
    fn label(&mut self) -> Lifetime {
        let name = self.name("exit");
        Lifetime::new(&format!("'{name}"), proc_macro2::Span::mixed_site())
    }

    pub(super) fn labelled(&mut self, label: Label, target: Target) -> Target {
        let target = Target { label: self.label(), frame: self.frames.len(), ..target };
        self.targets.insert(label, target.clone());
        target
    }

    /// Evaluates `work` into a temporary. `shadow` is the type of its shadow, if that is known.
    fn join(
        &mut self,
        usage: Use,
        ty: Option<&syn::Type>,
        shadow: Option<TokenStream>,
        work: impl FnOnce(&mut Self, Target) -> TokenStream,
    ) -> Operand {
        let (mut operand, value, name) = self.temporary();
        operand.slot = operand.slot.filter(|_| usage == Use::Value);
        let wanted = self.name("wanted");
        let ty = ty.filter(|ty| crate::signature::can_annotate(ty)).cloned();
        let annotation = ty.as_ref().map(|ty| code!(self.span => : #ty));
        let result = operand.slot.map(|slot| (slot, wanted.clone()));
        let target = Target { label: self.label(), frame: self.frames.len(), usage, ty, result };
        let (statements, tail) = self.nested(|this| work(this, target));
        let evaluate = code!(self.span => let mut #value #annotation = { #statements #tail };);
        match (operand.slot, shadow) {
            (None, _) => forward!(self, #evaluate),
            (Some(_), Some(shadow)) => {
                forward!(self, let #wanted = rt::unknown::<rt::Exactly<#shadow>>(); let mut #name: #shadow = rt::zero(); #evaluate);
            }
            (Some(slot), None) => {
                forward!(self, let #wanted = rt::unknown(); let mut #name = rt::zero(); #evaluate);
                if self.delivered.contains(&slot.number) {
                    forward!(self, rt::wants(#wanted, rt::probe(&#value).wanted(), &#name););
                } else {
                    forward!(self, rt::same(#wanted, rt::unknown::<()>()); rt::tie(rt::probe(&#value).shadow_kind(), &#name););
                }
            }
        }
        operand
    }

    pub(super) fn joined(&mut self, expr: &Expr, usage: Use, ty: Option<&syn::Type>) -> Operand {
        // The temporaries of what is matched outlast the `match`.
        if let Kind::Match { scrutinee, arms } = &expr.kind
            && self.temporaries.would_keep(&scrutinee.source)
        {
            let mut matched = self.scrutinee(scrutinee, arms.iter().map(|arm| &arm.pattern));
            if !matched.operand.temporary && scrutinee.place().is_none() {
                matched.value = self.evaluated(&matched.value).value();
            }
            self.matched = Some(matched);
        }
        let operand = self.join(usage, ty, None, |this, target| this.tail(expr, &target));
        if !expr.facts.effects.jumps.is_empty() {
            self.mark_reached();
        }
        operand
    }

    /// `forward` in forward mode, and otherwise what `reverse` emits.
    pub(super) fn by_mode(
        &mut self,
        usage: Use,
        forward: &Expr,
        reverse: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let reached = self.frame().reached.clone();
        let operand = self.join(usage, None, None, |this, target| {
            let forward = this.reached_arm(forward, &target, |_| ());
            let (statements, value) = this.nested(|this| {
                this.mark_reached();
                let operand = reverse(this);
                this.deliver(operand, &target)
            });
            code!(this.span => if rt::Mode::is_forward(tape) #forward else { #statements #value })
        });
        self.frame().reached = reached;
        operand
    }

    pub(super) fn returned(&mut self, function: &Function, shadow: Option<TokenStream>) -> Slot {
        let operand = self.join(Use::Value, function.result.as_ref(), shadow, |this, target| {
            let target = this.labelled(function.exit, target);
            let (label, body) = (&target.label, this.arm(&function.body, &target));
            code!(this.span => #label: { #body })
        });
        operand.slot.unwrap_or_else(|| self.slot())
    }

    /// A block that gives the value of `expr`, after handing its shadow to the target.
    fn arm(&mut self, expr: &Expr, target: &Target) -> TokenStream {
        let (statements, tail) = self.nested(|this| this.tail(expr, target));
        code!(self.span => { #statements #tail })
    }

    fn tail(&mut self, expr: &Expr, target: &Target) -> TokenStream {
        if !self.is_involved(expr, target.usage) && self.matched.is_none() {
            return self.paste(expr).value();
        }
        if expr.branches() {
            self.confirm(expr);
        }
        let reached = self.frame().reached.clone();
        let outer = self.temporaries.may_last(true);
        let tail = self.at(expr.span, |this| match &expr.kind {
            Kind::Block { label, statements, tail, unsafety, hidden } => {
                let checks = this.import_checks(hidden);
                let label =
                    label.map(|label| this.labelled(label, target.clone()).label).into_iter();
                let (statements, tail) =
                    this.nested(|this| this.block(statements, tail.as_deref(), target));
                let unsafety = unsafety.then(|| quote::quote_spanned!(this.span=> unsafe));
                code!(this.span => #(#label:)* #unsafety { #checks #statements #tail })
            }
            Kind::If { conditions, then, otherwise } => {
                this.branch(conditions, then, otherwise.as_deref(), target)
            }
            Kind::Match { scrutinee, arms } => this.matching(scrutinee, arms, target),
            Kind::Loop { label, sources, body, .. } => {
                this.repeatable(|this| this.looping(expr, *label, sources, body, target.clone()))
            }
            _ => {
                let operand = this.typed_expr(expr, target.usage, target.ty.as_ref());
                this.deliver(operand, target)
            }
        });
        self.temporaries.may_last(outer);
        self.frame().reached = reached;
        tail
    }

    fn block(
        &mut self,
        statements: &[Statement],
        tail: Option<&Expr>,
        target: &Target,
    ) -> Option<TokenStream> {
        let first = self.count;
        self.open_fold(statements);
        let recorded = self.frame().recorded.clone();
        self.statements(statements);
        let value = tail.map(|tail| self.tail(tail, target));
        // The records of a pack go out of scope with its block.
        if statements.len() > STATEMENTS_IN_A_PACK {
            self.frame().recorded = recorded;
        }
        let may_jump = tail.is_some_and(|tail| !tail.facts.effects.jumps.is_empty());
        if may_jump || self.owners.iter().all(|slot| slot.number <= first) {
            return value;
        }
        let is_pending = tail.is_some_and(Expr::branches);
        let value =
            value.map(|value| if is_pending { self.evaluated(value).value() } else { value });
        self.release_owners(first);
        value
    }

    /// Hands an operand's shadow to a target, and returns its value.
    fn deliver(&mut self, operand: Operand, target: &Target) -> TokenStream {
        let (Some((slot, wanted)), Some(_)) = (&target.result, operand.slot) else {
            return operand.value();
        };
        let operand = if operand.is_indexed() { self.hold(operand) } else { operand };
        let from = self.reach(operand, Reach::Shared);
        let (place, adjoint, result) =
            (&from.place, self.adjoint(*slot), self.numbered("s", slot.number));
        let (shadow, back) = self.hand_on(
            &from.operand,
            code!(from.operand.span => rt::merge(tape, #wanted, #place)),
            adjoint,
        );
        forward!(self, #result = #shadow;);
        reverse!(self, #back);
        self.delivered.insert(slot.number);
        from.value
    }

    /// `'exit: { if a { if let b = c { break 'exit then } } otherwise }`, which gives each condition
    /// room for statements of its own.
    fn branch(
        &mut self,
        conditions: &[Condition],
        then: &Expr,
        otherwise: Option<&Expr>,
        target: &Target,
    ) -> TokenStream {
        let label = self.label();
        let taken = self.conditions(conditions, then, &label, target);
        let otherwise = otherwise.map(|otherwise| self.reached_arm(otherwise, target, |_| ()));
        code!(self.span => #label: { { #taken } #otherwise })
    }

    fn conditions(
        &mut self,
        conditions: &[Condition],
        then: &Expr,
        label: &Lifetime,
        target: &Target,
    ) -> TokenStream {
        let Some((first, rest)) = conditions.split_first() else {
            let then = self.arm(then, target);
            return code!(self.span => break #label (#then););
        };
        let (statements, ()) = self.nested(|this| {
            let (test, matched) = match first {
                Condition::Test(test) => {
                    this.temporaries.end_with(test);
                    (this.expr(test, Use::Observed).value(), None)
                }
                Condition::Let(pattern, value) => {
                    let scrutinee = this.scrutinee(value, [&**pattern]);
                    let (syntax, value) = (&pattern.syntax, &scrutinee.value);
                    (code!(this.span => let #syntax = (#value)), Some((pattern, scrutinee)))
                }
            };
            let (inner, rest) = this.nested(|this| {
                this.mark_reached();
                matched.iter().for_each(|(pattern, scrutinee)| this.bind(pattern, scrutinee));
                this.conditions(rest, then, label, target)
            });
            forward!(this, if #test { #inner #rest });
        });
        statements
    }

    fn reached_arm(
        &mut self,
        body: &Expr,
        target: &Target,
        bind: impl FnOnce(&mut Self),
    ) -> TokenStream {
        let (statements, tail) = self.nested(|this| {
            this.mark_reached();
            bind(this);
            this.tail(body, target)
        });
        code!(self.span => { #statements #tail })
    }

    fn matching(&mut self, scrutinee: &Expr, arms: &[Arm], target: &Target) -> TokenStream {
        let patterns = arms.iter().map(|arm| &arm.pattern);
        let scrutinee = self.matched.take().unwrap_or_else(|| self.scrutinee(scrutinee, patterns));
        let arms = arms.iter().map(|Arm { pattern, guard, body }| {
            let guard = guard.as_ref().map(|guard| self.guard(guard)).into_iter();
            let body = self.reached_arm(body, target, |this| this.bind(pattern, &scrutinee));
            let Pattern { syntax, .. } = pattern;
            code!(self.span => #syntax #(if #guard)* => #body,)
        });
        let (arms, value): (TokenStream, _) = (arms.collect(), &scrutinee.value);
        code!(self.span => match (#value) { #arms })
    }

    fn guard(&mut self, Guard { test, binds }: &Guard) -> TokenStream {
        if self.program.activity.any_active(binds) {
            self.at(test.span, |this| {
                this.refuse(
                    "cannot differentiate a binding in a guard: move the `if let` into the arm",
                );
            });
        }
        // A `let` may not stand in the parentheses that pasted code gets.
        let test = self.expr(test, Use::Observed).value();
        match &test.clone().into_iter().collect::<Vec<_>>()[..] {
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Parenthesis => {
                group.stream()
            }
            _ => test,
        }
    }

    pub(super) fn leave(&mut self, label: Label, value: Option<&Expr>) -> Operand {
        let Some(target) = self.targets.get(&label).cloned() else {
            return self.evaluated(code!(self.span => ()));
        };
        let value = value.map(|value| {
            let operand = self.typed_expr(value, target.usage, target.ty.as_ref());
            self.deliver(operand, &target)
        });
        let (finish, ()) = self.nested(|this| this.finish_loops(target.frame));
        let label = &target.label;
        Operand::constant(code!(self.span => { #finish break #label #value }), self.span)
    }

    pub(super) fn next_iteration(&mut self, label: Label) -> Operand {
        let Some(target) = self.targets.get(&label).cloned() else {
            return self.evaluated(code!(self.span => ()));
        };
        let ((finish, ()), next) =
            (self.nested(|this| this.finish_loops(target.frame + 1)), target.next());
        Operand::constant(code!(self.span => { #finish break #next }), self.span)
    }
}
