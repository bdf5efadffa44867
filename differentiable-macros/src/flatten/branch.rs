//! Blocks, branches and jumps: expressions whose value comes from one of several places.

use super::{Flattener, Operand, Use, confirm};
use crate::ir::{Block, Code, Name, Op, Reach, Sink, Transfer};
use crate::names::code;
use crate::syntax::types;
use crate::tree::{Arm, Condition, Expr, Function, Guard, Kind, Label, Statement};
use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;

/// Where the values of the arms of a branch, or of the jumps to a label, go.
#[derive(Clone)]
pub(super) struct Target {
    pub label: Name,
    usage: Use,
    ty: Option<syn::Type>,
    /// The result's shadow. Unless its type is known, with a value whose type says which is wanted.
    result: Option<(Name, Option<Name>)>,
}

impl Flattener<'_> {
    pub(super) fn labelled(&mut self, label: Label, target: Target) -> Target {
        let target = Target { label: self.name("exit"), ..target };
        self.targets.insert(label, target.clone());
        target
    }

    /// Evaluates the block that `work` fills into a temporary. `known` is the type of its shadow, if that is.
    fn join(
        &mut self,
        usage: Use,
        ty: Option<&syn::Type>,
        known: Option<Code>,
        work: impl FnOnce(&mut Self, Target),
    ) -> Operand {
        let (mut operand, value, shadow) = self.temporary();
        operand.shadow = operand.shadow.filter(|_| usage == Use::Value);
        let wanted: Option<Name> =
            (usage == Use::Value && known.is_none()).then(|| self.name("wanted"));
        let ty: Option<syn::Type> = ty.filter(|ty| types::can_annotate(ty)).cloned();
        let annotation: Option<Code> = ty.as_ref().map(|ty| code!(self.span => : #ty));
        let result = operand.shadow.map(|_| (shadow, wanted));
        let (body, ()) = self.nested(|this| work(this, Target { label: value, usage, ty, result }));
        wanted.into_iter().for_each(|witness| self.push(Op::Witness { witness }));
        if usage == Use::Value {
            self.push(Op::Zero { shadow, ty: known });
        }
        self.push_block(None, body, Sink::Let(code!(self.span => mut #value #annotation)));
        match wanted {
            Some(wanted) if self.delivered.contains(&shadow) => {
                confirm!(self, rt::wants(#wanted, rt::probe(&#value).wanted(), &#shadow););
            }
            Some(wanted) => confirm!(self,
                rt::same(#wanted, rt::unknown::<()>());
                rt::tie(rt::probe(&#value).shadow_kind(), &#shadow);
            ),
            None => {}
        }
        operand
    }

    pub(super) fn push_block(&mut self, label: Option<Name>, body: Block, sink: Sink) {
        self.push(Op::Block { label, is_unsafe: false, sink, body });
    }

    pub(super) fn joined(&mut self, expr: &Expr, usage: Use, ty: Option<&syn::Type>) -> Operand {
        // The temporaries of what is matched outlast the `match`.
        if let Kind::Match { scrutinee, arms } = &expr.kind
            && self.temporaries.would_keep(&scrutinee.source)
        {
            let mut matched = self.scrutinee(scrutinee, arms.iter().map(|arm| &arm.pattern));
            if !matched.is_temporary && scrutinee.place().is_none() {
                matched.value = self.evaluated(matched.value).value();
            }
            self.matched = Some(matched);
        }
        self.join(usage, ty, None, |this, target| this.tail(expr, &target))
    }

    /// `forward` in forward mode, and otherwise what `reverse` appends.
    pub(super) fn by_mode(
        &mut self,
        usage: Use,
        forward: &Expr,
        reverse: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        self.join(usage, None, None, |this, target| {
            let then: Block = this.arm(forward, &target);
            let (otherwise, ()) = this.nested(|this| {
                let operand: Operand = reverse(this);
                let code: Code = this.deliver(operand, &target);
                this.push(Op::Value { code, sink: Sink::Tail });
            });
            let test: Code = code!(this.span => rt::Mode::has_tangents(tape));
            this.push(Op::If { test, then, otherwise: Some(otherwise) });
        })
    }

    /// The shadow of a function's result.
    pub(super) fn returned(&mut self, function: &Function, known: Option<Code>) -> Name {
        let operand = self.join(Use::Value, function.result.as_ref(), known, |this, target| {
            let target: Target = this.labelled(function.exit, target);
            let body: Block = this.arm(&function.body, &target);
            this.push_block(Some(target.label), body, Sink::Tail);
        });
        operand.shadow.map_or_else(|| self.name("s"), |shadow| shadow.name)
    }

    /// A block that gives the value of `expr`, after handing its shadow to the target.
    fn arm(&mut self, expr: &Expr, target: &Target) -> Block {
        self.nested(|this| this.tail(expr, target)).0
    }

    /// Ends the current block with `expr`.
    fn tail(&mut self, expr: &Expr, target: &Target) {
        if let Some(code) = self.tail_value(expr, target) {
            self.push(Op::Value { code, sink: Sink::Tail });
        }
    }

    /// The same, but a value that is no branch is returned.
    fn tail_value(&mut self, expr: &Expr, target: &Target) -> Option<Code> {
        if !self.is_involved(expr, target.usage) && self.matched.is_none() {
            let value: Code = self.verbatim(expr).value();
            return Some(self.as_expected(expr, value));
        }
        if expr.branches() {
            self.confirm_names(expr);
        }
        let outer: bool = self.temporaries.may_last(true);
        let value: Option<Code> = self.at(expr.span, |this| {
            match &expr.kind {
                Kind::Block { label, statements, tail, unsafety, hidden } => {
                    let label: Option<Name> =
                        label.map(|label| this.labelled(label, target.clone()).label);
                    let (body, ()) = this.nested(|this| {
                        this.confirm(this.checker().import_checks(hidden));
                        this.block(statements, tail.as_deref(), target);
                    });
                    this.push(Op::Block { label, is_unsafe: *unsafety, sink: Sink::Tail, body });
                }
                Kind::If { conditions, then, otherwise } => {
                    this.branch(conditions, then, otherwise.as_deref(), target)
                }
                Kind::Match { scrutinee, arms } => this.matching(scrutinee, arms, target),
                Kind::Loop { label, sources, body, .. } => {
                    this.repeatable(|this| {
                        this.looping(expr, *label, sources, body, target.clone())
                    });
                }
                _ => {
                    let operand: Operand = this.typed_expr(expr, target.usage, target.ty.as_ref());
                    let value: Code = this.deliver(operand, target);
                    return Some(this.as_expected(expr, value));
                }
            }
            None
        });
        self.temporaries.may_last(outer);
        value
    }

    fn block(&mut self, statements: &[Statement], tail: Option<&Expr>, target: &Target) {
        let first: usize = self.names.count;
        self.open_fold(statements);
        self.unwritten.extend(super::unwritten::first_borrows(statements));
        self.temporaries.shorten(statements);
        statements.iter().for_each(|statement| self.block_statement(statement));
        let Some(tail) = tail else { return self.release_owners(first) };
        let has_owners: bool = self.owners.iter().any(|shadow| shadow.name.number > first);
        let releases: bool = tail.facts.effects.jumps.is_empty();
        let code: Option<Code> = if releases && has_owners && tail.branches() {
            let (body, name): (Block, Name) = (self.arm(tail, target), self.name("v"));
            self.push_block(None, body, Sink::Let(name.into_token_stream()));
            Some(name.into_token_stream())
        } else {
            self.tail_value(tail, target)
        };
        let Some(code) = code else { return };
        if releases {
            self.release_owners(first);
        }
        self.push(Op::Value { code, sink: Sink::Tail });
    }

    /// Hands an operand's shadow to a target, and returns its value.
    fn deliver(&mut self, operand: Operand, target: &Target) -> Code {
        let (Some((to, wanted)), Some(_)) = (target.result, operand.shadow) else {
            return operand.value();
        };
        let operand: Operand = if operand.is_indexed() { self.hold(operand) } else { operand };
        let reached = self.reach(operand, Reach::Shared);
        let how =
            wanted.map_or(Transfer::Pass, |wanted| Transfer::Merge(wanted.into_token_stream()));
        let from: Name = self.transfer(&reached, how);
        self.push(Op::Deliver { to, from });
        self.delivered.insert(to);
        reached.value
    }

    /// `'exit: { { if a { if let b = c { break 'exit then } } } otherwise }` gives each condition room for
    /// statements of its own. A lone condition without any needs none of that.
    fn branch(
        &mut self,
        conditions: &[Condition],
        then: &Expr,
        otherwise: Option<&Expr>,
        target: &Target,
    ) {
        let label: Name = self.name("exit");
        let (mut taken, ()) = self.nested(|this| this.conditions(conditions, then, label, target));
        let mut otherwise: Option<Block> = otherwise.map(|otherwise| self.arm(otherwise, target));
        if let ([_], [only]) = (conditions, &mut taken[..])
            && let Op::If { then, otherwise: absent, .. } = &mut only.op
            && let Some(Op::Block { sink, .. }) = then.last_mut().map(|last| &mut last.op)
        {
            (*sink, *absent) = (Sink::Tail, otherwise.take());
            return self.code.extend(taken);
        }
        let (body, ()) = self.nested(|this| {
            this.push_block(None, taken, Sink::Dropped);
            otherwise
                .into_iter()
                .for_each(|otherwise| this.push_block(None, otherwise, Sink::Tail));
        });
        self.push_block(Some(label), body, Sink::Tail);
    }

    fn conditions(&mut self, conditions: &[Condition], then: &Expr, label: Name, target: &Target) {
        let Some((first, rest)) = conditions.split_first() else {
            let then: Block = self.arm(then, target);
            return self.push_block(None, then, Sink::Break(label));
        };
        let (test, matched) = match first {
            Condition::Test(test) => {
                self.temporaries.end_with(test);
                (self.expr(test, Use::Observed).value(), None)
            }
            Condition::Let(pattern, value) => {
                let scrutinee = self.scrutinee(value, [&**pattern]);
                let (syntax, value) = (&pattern.syntax, &scrutinee.value);
                (code!(self.span => let #syntax = (#value)), Some((pattern, scrutinee)))
            }
        };
        let (then, ()) = self.nested(|this| {
            matched.iter().for_each(|(pattern, scrutinee)| this.bind(pattern, scrutinee, true));
            this.conditions(rest, then, label, target);
        });
        self.push(Op::If { test, then, otherwise: None });
    }

    fn matching(&mut self, scrutinee: &Expr, arms: &[Arm], target: &Target) {
        let patterns = arms.iter().map(|arm| &arm.pattern);
        let scrutinee = self.matched.take().unwrap_or_else(|| self.scrutinee(scrutinee, patterns));
        let arm = |Arm { pattern, guard, body }: &Arm| {
            let guard = guard.as_ref().map(|guard| self.guard(guard)).into_iter();
            let (body, ()) = self.nested(|this| {
                this.bind(pattern, &scrutinee, true);
                this.tail(body, target);
            });
            let syntax: &syn::Pat = &pattern.syntax;
            (code!(self.span => #syntax #(if #guard)*), body)
        };
        let arms: Vec<(Code, Block)> = arms.iter().map(arm).collect();
        self.push(Op::Match { value: scrutinee.value, arms });
    }

    fn guard(&mut self, Guard { test, binds }: &Guard) -> Code {
        if self.program.activity.any_active(binds) {
            let message =
                "cannot differentiate a binding in a guard: move the `if let` into the arm";
            self.at(test.span, |this| this.refuse(message));
        }
        // A `let` may not stand in the parentheses that verbatim code gets.
        let test: Code = self.expr(test, Use::Observed).value();
        match &test.clone().into_iter().collect::<Vec<TokenTree>>()[..] {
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
        let code: Option<Code> = value.map(|value| {
            let operand: Operand = self.typed_expr(value, target.usage, target.ty.as_ref());
            self.deliver(operand, &target)
        });
        self.jump(target.label, code.unwrap_or_default())
    }

    pub(super) fn next_iteration(&mut self, label: Label) -> Operand {
        match self.targets.get(&label) {
            Some(target) => self.jump(target.label.with_role("next"), Code::new()),
            None => self.evaluated(code!(self.span => ())),
        }
    }

    /// The operand that it gives is never reached, and has any type.
    fn jump(&mut self, label: Name, code: Code) -> Operand {
        self.push(Op::Value { code, sink: Sink::Break(label) });
        Operand::constant(code!(self.span => (loop {})), self.span)
    }
}
