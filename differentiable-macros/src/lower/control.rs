//! Blocks, branches, loops and jumps.

use super::fuse::Leaf;
use super::{Lowerer, Position, TargetKind, combined, desugar, lending, observed, pattern};
use crate::source::Type;
use crate::tree::{
    Arm, Condition, Effects, Expr, Facts, Kind, Known, Label, Lending, LoopOrigin, Path, Source,
    Statement, TypeKind, Vars,
};
use crate::{names, syntax};
use quote::ToTokens;
use syn::{Expr as E, Pat, Stmt, spanned::Spanned};

const DISCARDED: Position = Position { discarded: true, ty: None, mutable: false };

impl Lowerer {
    pub(super) fn block(
        &mut self,
        block: &syn::Block,
        name: Option<&syn::Label>,
        unsafety: bool,
        position: Position,
    ) -> (Kind, Facts) {
        self.has_unsafe |= unsafety;
        let first_own = self.variables.len();
        self.scoped(|this| {
            let label = name.map(|name| this.push_target(TargetKind::Block, Some(name)));
            for statement in &block.stmts {
                let Stmt::Item(item) = statement else { continue };
                value_names(item).iter().for_each(|name| this.enter_name(name, None));
            }
            let (mut statements, mut tail, mut effects) = (Vec::new(), None, Effects::default());
            for (i, statement) in block.stmts.iter().enumerate() {
                let is_last = i + 1 == block.stmts.len();
                let (expr, semicolon) = match statement {
                    Stmt::Local(local) => {
                        for local in this.untupled(&super::pattern::with_rest_dropped_first(local))
                        {
                            let read = lending::used_beside(&local, &block.stmts[i + 1..]);
                            let outer = this.shared.clone();
                            this.shared.extend(&this.mentions(read));
                            statements.push(this.local(&local, &mut effects));
                            this.shared = outer;
                        }
                        continue;
                    }
                    Stmt::Item(item) => {
                        statements.push(this.item(item));
                        continue;
                    }
                    Stmt::Expr(expr, semicolon) => (expr.clone(), semicolon),
                    Stmt::Macro(call) => (
                        E::Macro(syn::ExprMacro { attrs: Vec::new(), mac: call.mac.clone() }),
                        &call.semi_token,
                    ),
                };
                if let E::Macro(call) = syntax::ungrouped(&expr) {
                    this.note_declarations(&call.mac);
                }
                if is_last && semicolon.is_none() {
                    tail = Some(Box::new(
                        this.expr_at(&expr, Position { mutable: false, ..position }),
                    ));
                } else {
                    let mut expr = this.expr_at(&expr, DISCARDED);
                    if syntax::has_attributes(&expr.source) {
                        // Only a statement may have them.
                        let source: &E = &expr.source;
                        expr.source = desugar!(source.span() => { #source; });
                    }
                    effects.extend(&expr.facts.effects);
                    statements.push(Statement::Expr(expr));
                }
            }
            let mut facts = combined(tail.as_deref());
            facts.effects.extend(&effects);
            if let Some(label) = label {
                this.close_target(label, &mut facts);
            }
            let hidden = this.hidden_by_imports(block, first_own, &facts.effects.mentions);
            (Kind::Block { label, statements, tail, unsafety, hidden }, facts)
        })
    }

    /// Adds the values that jumps carry to the facts of their target.
    fn close_target(&mut self, label: Label, facts: &mut Facts) {
        self.targets.pop();
        let carried = self.reading(label);
        facts.flows.extend(carried.flows);
        facts.lends.extend(carried.lends);
        facts.holds.extend(carried.holds);
        facts.lending = facts.lending.max(carried.lending);
        facts.effects.jumps.remove(&label);
    }

    fn item(&mut self, item: &syn::Item) -> Statement {
        self.has_items = true;
        if let syn::Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. }) = item {
            let mentions = self.mentions(mac.tokens.clone());
            let (variables, names) = self.local_macros.entry(syntax::name(name)).or_default();
            variables.extend(mentions);
            names.extend(syntax::identifiers(mac.tokens.clone()).iter().map(syntax::name));
        }
        self.errors.extend(super::statics::with_state(item));
        Statement::Item(item.to_token_stream())
    }

    /// `let (a, b) = (x, y);` without the tuple, which would hide where `a` and `b` come from.
    fn untupled(&mut self, local: &syn::Local) -> Vec<syn::Local> {
        let is_name = |part: &Pat| matches!(part, Pat::Ident(it) if it.by_ref.is_none() && it.subpat.is_none());
        let is_arithmetic =
            |part: &E| matches!(syntax::ungrouped(part), E::Binary(_) | E::Index(_) | E::Lit(_));
        // A temporary has to outlast the calls that come after it.
        let drops_early = |values: &syn::ExprTuple| {
            let mut later =
                values.elems.iter().skip_while(|it| !syntax::makes_temporaries(it)).skip(1);
            later.any(|it| {
                syntax::contains(it, |part| matches!(part, E::Call(_) | E::MethodCall(_)))
            })
        };
        let (Pat::Tuple(names), Some(syn::LocalInit { expr, diverge: None, .. })) =
            (&local.pat, &local.init)
        else {
            return vec![local.clone()];
        };
        match &**expr {
            E::Tuple(values)
                if values.elems.len() == names.elems.len()
                    && names.elems.iter().all(is_name)
                    && values.elems.iter().all(is_arithmetic)
                    && !drops_early(values) =>
            {
                let parts: Vec<_> =
                    values.elems.iter().map(|it| self.fresh_name(it.span())).collect();
                let (values, names) = (values.elems.iter(), names.elems.iter());
                let block: syn::Block = desugar!(local.span() => { #(let #parts = #values;)* #(let #names = #parts;)* });
                block
                    .stmts
                    .into_iter()
                    .filter_map(|it| if let Stmt::Local(it) = it { Some(it) } else { None })
                    .collect()
            }
            _ => vec![local.clone()],
        }
    }

    pub(super) fn local(&mut self, local: &syn::Local, effects: &mut Effects) -> Statement {
        let (pat, ty) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(&*typed.ty)),
            other => (other, None),
        };
        let Some(init) = &local.init else {
            let pattern = self.pattern(pat, &Facts::default());
            for binding in &pattern.bindings {
                let variable = &mut self.variables[binding.var.0];
                (variable.deferred, variable.assignable) = (true, true);
                effects.declares.insert(binding.var);
            }
            return Statement::Let {
                pattern,
                ty: ty.cloned(),
                value: None,
                otherwise: None,
                source: local.clone(),
            };
        };
        let mutable = matches!(pat, Pat::Ident(binding) if binding.mutability.is_some());
        let unused = |binding: &syn::PatIdent| syntax::name(&binding.ident).starts_with('_');
        let discarded =
            matches!(pat, Pat::Wild(_)) || matches!(pat, Pat::Ident(binding) if unused(binding));
        let mut value = self.expr_at(&init.expr, Position { discarded, ty, mutable });
        let otherwise = init.diverge.as_ref().map(|(_, block)| self.expr_at(block, DISCARDED));
        effects.extend(&observed([&value].into_iter().chain(&otherwise)).effects);
        let is_chain = self.is_chain(&init.expr) && matches!(pat, Pat::Ident(_)) && !mutable;
        let runs_code = self.may_run_code(&init.expr);
        let owns_state =
            matches!(syntax::ungrouped(&init.expr), E::Closure(it) if self.owns_state(it));
        let pattern = self.pattern_on(pat, &value, effects);
        self.note_type(&pattern, ty, Some(&value));
        if let (Kind::Closure(closure), [binding]) = (&mut value.kind, &pattern.bindings[..]) {
            closure.holder = Some(binding.var);
            let result: &E = super::observer::last_value(&closure.syntax.body);
            closure.has_one_body = matches!(result, E::Closure(_))
                || (super::fuse::ends_in_adaptor(result) && self.is_chain(result));
            self.owning.extend(owns_state.then_some(binding.var));
        }
        self.chains.extend(
            pattern.bindings.iter().map(|binding| (binding.var, runs_code)).filter(|_| is_chain),
        );
        if let (Kind::Borrow { .. }, [binding]) = (&value.kind, &pattern.bindings[..]) {
            self.variables[binding.var.0].reference = binding.route.is_empty();
        }
        Statement::Let {
            pattern,
            ty: ty.cloned(),
            value: Some(value),
            otherwise,
            source: local.clone(),
        }
    }

    pub(super) fn conditionally<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        // It stays set: whatever follows a branch may be skipped by a jump inside it.
        self.conditional = true;
        self.scoped(work)
    }

    pub(super) fn conditions(
        &mut self,
        source: &E,
        found: &mut Vec<Condition>,
        effects: &mut Effects,
    ) {
        match source {
            E::Binary(syn::ExprBinary { left, op: syn::BinOp::And(_), right, .. }) => {
                self.conditions(left, found, effects);
                self.conditions(right, found, effects);
            }
            E::Let(binding) => {
                let value = self.expr(&binding.expr);
                effects.extend(&value.facts.effects);
                found.push(Condition::Let(
                    Box::new(self.pattern_on(&binding.pat, &value, effects)),
                    value,
                ));
            }
            test => {
                let test = self.expr(test);
                effects.extend(&test.facts.effects);
                found.push(Condition::Test(test));
            }
        }
    }

    pub(super) fn branch(&mut self, branch: &syn::ExprIf, position: Position) -> (Kind, Facts) {
        let (mut conditions, mut effects) = (Vec::new(), Effects::default());
        let position =
            Position { discarded: position.discarded || branch.else_branch.is_none(), ..position };
        let then = self.conditionally(|this| {
            this.conditions(&branch.cond, &mut conditions, &mut effects);
            this.expr_at(&block_expr(&branch.then_branch), position)
        });
        let otherwise = branch.else_branch.as_ref().map(|(_, other)| self.expr_at(other, position));
        let mut facts = combined([&then].into_iter().chain(&otherwise));
        facts.effects.extend(&effects);
        [&then].into_iter().chain(&otherwise).for_each(|arm| self.choose(arm, &facts.flows));
        (Kind::If { conditions, then: Box::new(then), otherwise: otherwise.map(Box::new) }, facts)
    }

    pub(super) fn matching(
        &mut self,
        branch: &syn::ExprMatch,
        position: Position,
    ) -> (Kind, Facts) {
        let scrutinee = self.expr(&branch.expr);
        let (mut arms, mut effects) = (Vec::new(), scrutinee.facts.effects.clone());
        for arm in &branch.arms {
            let (pat, guard) = match &arm.pat {
                Pat::Guard(guarded) => (&*guarded.pat, Some(&*guarded.guard)),
                other => (other, None),
            };
            for case in pattern::cases(pat) {
                arms.push(self.conditionally(|this| {
                    let pattern = this.pattern_on(&case, &scrutinee, &mut effects);
                    let guard = guard.map(|guard| this.guard(guard));
                    guard.iter().for_each(|guard| effects.extend(&guard.test.facts.effects));
                    Arm { pattern, guard, body: this.expr_at(&arm.body, position) }
                }));
            }
        }
        let mut facts = combined(arms.iter().map(|arm| &arm.body));
        facts.effects.extend(&effects);
        arms.iter().for_each(|arm| self.choose(&arm.body, &facts.flows));
        (Kind::Match { scrutinee: Box::new(scrutinee), arms }, facts)
    }

    /// A `&mut` that an arm gives needs cells if another arm's has them, even if it is only read.
    fn choose(&mut self, arm: &Expr, alternatives: &Vars) {
        match &arm.kind {
            Kind::Block { tail: Some(tail), .. } => self.choose(tail, alternatives),
            Kind::If { then, otherwise, .. } => {
                [then].into_iter().chain(otherwise).for_each(|arm| self.choose(arm, alternatives));
            }
            Kind::Match { arms, .. } => {
                arms.iter().for_each(|arm| self.choose(&arm.body, alternatives));
            }
            Kind::Borrow { mutable: true, .. } => {
                arm.facts.lends.iter().for_each(|&lent| self.dependencies.flow(lent, alternatives));
            }
            _ => {
                let Some(Path { root, .. }) = arm.path() else { return };
                if self.variables[root.0].reference && arm.facts.lends.contains(&root) {
                    self.variables[root.0].changed = true;
                    self.dependencies.flow(root, alternatives);
                }
            }
        }
    }

    /// `match branch(value) { Ok(v) => v, Err(residual) => return from_residual(residual) }`
    pub(super) fn question_mark(&mut self, source: &E, question: &syn::ExprTry) -> Expr {
        let (runtime, span) = (names::runtime(), question.question_token.span());
        let (value, residual) = (self.fresh_name(span), self.fresh_name(span));
        let tried = &question.expr;
        self.instead(
            source,
            &desugar!(span => match #runtime::Try::branch(#tried) {
                ::core::result::Result::Ok(#value) => #value,
                ::core::result::Result::Err(#residual) => {
                    return #runtime::FromResidual::from_residual(#runtime::without_derivative(#residual));
                }
            }),
        )
    }

    pub(super) fn looping(
        &mut self,
        name: Option<&syn::Label>,
        leaves: &[Leaf],
        body: &syn::Block,
    ) -> (Kind, Facts) {
        let iterables: Vec<_> = leaves.iter().map(|leaf| self.iterated(&leaf.iterable)).collect();
        let mut facts = observed(&iterables);
        let label = self.push_target(TargetKind::Loop, name);
        self.loop_depth += 1;
        let (sources, body) = self.conditionally(|this| {
            let sources = leaves.iter().zip(iterables).map(|(leaf, iterable)| {
                let item = this.declare(&leaf.item, false);
                // The items of a `&mut` to a map are pairs.
                let lending = if iterable.facts.lending == Lending::No {
                    Lending::No
                } else {
                    Lending::Parts
                };
                this.assign(
                    item,
                    &Facts { pending: Default::default(), lending, ..iterable.facts.clone() },
                );
                facts.effects.declares.insert(item);
                let ty: Type =
                    if leaf.step.is_some() { Type::Integer } else { iterable.known.ty.item() };
                this.variables[item.0].known =
                    Known { ty, is_settled: iterable.known.is_settled, ..Known::default() };
                if leaf.step.is_some() {
                    this.variables[item.0].kind = TypeKind::Number;
                }
                Source { item, iterable, step: leaf.step, method: leaf.method.clone() }
            });
            (sources.collect::<Vec<_>>(), this.expr_at(&block_expr(body), DISCARDED))
        });
        self.loop_depth -= 1;
        facts.effects.extend(&body.facts.effects);
        // Drawing from an iterator that holds a `&mut` may change what that points at.
        for source in &sources {
            for &lent in &source.iterable.facts.lends {
                self.dependencies.flow(lent, &source.iterable.facts.flows);
                self.change(Path::whole(lent), &mut facts.effects);
            }
        }
        self.close_target(label, &mut facts);
        let (body, origin) = (Box::new(body), LoopOrigin::Loop);
        (Kind::Loop { label, sources, body, gathers: None, origin }, facts)
    }

    pub(super) fn jump(
        &mut self,
        name: Option<&syn::Lifetime>,
        value: Option<&E>,
        continues: bool,
    ) -> (Kind, Facts) {
        let name = name.map(|name| &name.ident);
        let in_reach =
            self.targets.iter().rev().take_while(|target| target.kind != TargetKind::Function);
        let candidates = in_reach.filter(|target| match name {
            Some(_) => target.name.as_ref() == name,
            None => target.kind == TargetKind::Loop,
        });
        // As for a variable, a label from the same macro expansion comes first.
        let hygiene = |name: Option<&syn::Ident>| name.map(|name| syntax::hygiene(name.span()));
        let target = candidates
            .min_by_key(|it| name.is_some() && hygiene(it.name.as_ref()) != hygiene(name));
        // Rustc reports a jump that has no target.
        let Some(label) = target.map(|target| target.label) else {
            return (Kind::Constant, Facts::default());
        };
        let (kind, facts) = self.leave(label, value);
        (if continues { Kind::Continue { label } } else { kind }, facts)
    }

    pub(super) fn returning(&mut self, value: Option<&E>) -> (Kind, Facts) {
        match self.targets.iter().rfind(|target| target.kind == TargetKind::Function) {
            Some(target) => self.leave(target.label, value),
            None => (Kind::Constant, Facts::default()),
        }
    }

    fn leave(&mut self, label: Label, value: Option<&E>) -> (Kind, Facts) {
        let value = value.map(|value| self.expr(value));
        let mut facts = observed(&value);
        value.iter().for_each(|value| self.assign(label, &value.facts));
        facts.effects.jumps.insert(label);
        (Kind::Break { label, value: value.map(Box::new) }, facts)
    }
}

fn block_expr(block: &syn::Block) -> E {
    E::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block: block.clone() })
}

/// The names that an item gives to values, throughout its block.
fn value_names(item: &syn::Item) -> Vec<syn::Ident> {
    match item {
        syn::Item::Fn(function) => vec![function.sig.ident.clone()],
        syn::Item::Const(constant) => vec![constant.ident.clone()],
        syn::Item::Static(constant) => vec![constant.ident.clone()],
        // An annotated function has been expanded already.
        syn::Item::Verbatim(items) => syn::parse2::<syn::File>(items.clone())
            .iter()
            .flat_map(|file| file.items.iter().filter(|it| matches!(it, syn::Item::Fn(_))))
            .flat_map(value_names)
            .collect(),
        _ => Vec::new(),
    }
}
