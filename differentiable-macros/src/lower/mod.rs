//! From syntax to the [tree](crate::tree): resolves names, desugars, and notes how values flow.

mod accessors;
mod aliases;
mod assertion;
mod call;
mod checkpoint;
mod closure;
mod control;
mod expression;
pub mod foreign;
mod fuse;
mod hindsight;
mod imports;
mod inference;
mod lending;
mod macros;
mod observer;
pub mod operator;
mod paths;
mod pattern;
mod predicates;
mod receiver;
mod respell;
mod sharing;
mod statics;
mod type_kind;

pub use accessors::shares_self;
pub use assertion::as_match;
pub use paths::{
    is_clone_of_own_type, is_of_own_item, operator_of_float, owner_of_call, qualifier,
};

use crate::analysis::{Activity, Dependencies, Program};
use crate::names::desugar;
use crate::tree::{
    Context, Effects, Expr, Facts, Function, Id, Kind, Known, Label, Lending, Parameter, Path,
    PendingUse, Step, TypeKind, Var, Variable, Vars,
};
use crate::{names, syntax};
use hindsight::Hindsight;
use proc_macro2::Span;
use std::collections::{HashMap, HashSet};
use syn::Ident;

pub fn lower(
    parameters: &[Parameter],
    body: &syn::Expr,
    result: Option<&syn::Type>,
    context: &Context,
) -> Program {
    let (mut parameters, mut body): (Vec<Parameter>, syn::Expr) =
        (parameters.to_vec(), body.clone());
    let errors: Vec<syn::Error> = context
        .macros
        .expander()
        .function(parameters.iter_mut().map(|it| &mut it.pattern), &mut body);
    crate::configure::as_branches(&mut body);
    aliases::as_closures(&mut body);
    macros::fix_texts(&mut body);
    crate::simplify::simplify(
        parameters.iter().map(|it| (&it.pattern, it.ty.as_ref())),
        result,
        &mut body,
    );
    let mut program: Program =
        lower_marked(&parameters, &crate::syntax::detach::marked(body), result, context);
    program.errors.extend(errors);
    program
}

fn lower_marked(
    parameters: &[Parameter],
    body: &syn::Expr,
    result: Option<&syn::Type>,
    context: &Context,
) -> Program {
    let run = |hindsight: Hindsight| {
        let mut lowerer = Lowerer { context: context.clone(), hindsight, ..Lowerer::default() };
        let function = lowerer.outermost(parameters, body, result);
        (lowerer, function)
    };
    let (mut lowerer, mut function) = run(Hindsight::default());
    while let Some(hindsight) = lowerer.new_hindsight() {
        (lowerer, function) = run(hindsight);
    }
    lowerer.errors.extend(crate::configure::unevaluated(body));
    let activity = Activity::of(&lowerer.variables, &lowerer.dependencies);
    if let Some(body) = lowerer.obstacles.respelled(body, &activity) {
        return lower_marked(parameters, &body, result, context);
    }
    Program {
        origins: lowerer.dependencies.origins,
        surrounding: context.surrounding.len(),
        captured: 0,
        function,
        variables: lowerer.variables,
        activity,
        conditional_calls: lowerer.conditional_calls,
        has_unsafe: lowerer.has_unsafe,
        has_items: lowerer.has_items,
        has_signature: parameters.iter().any(|it| it.ty.is_some()),
        redeclared: lowerer.redeclared,
        errors: lowerer.errors,
        receiver_in_hand: lowerer.context.receiver_in_hand,
        constants: lowerer.context.constants,
    }
}

struct JumpTarget {
    label: Label,
    name: Option<Ident>,
    kind: TargetKind,
}

#[derive(PartialEq)]
enum TargetKind {
    Function,
    Loop,
    Block,
}

#[derive(Default)]
struct Lowerer {
    context: Context,
    variables: Vec<Variable>,
    dependencies: Dependencies,
    /// For each name the variables in scope, innermost last, each with its hygiene. An item
    /// that hides them is `None`.
    scope: HashMap<String, Vec<(String, Option<Var>)>>,
    declared: Vec<String>,

    targets: Vec<JumpTarget>,
    /// The variables and the names that the body's own `macro_rules!` of each name mention.
    local_macros: HashMap<String, (Vars, Vec<String>)>,
    /// For the item pattern of each fused consumer's loop: its function, the arguments before the
    /// item, and what the result is assigned to.
    consumers: HashMap<syn::Pat, (syn::Expr, Vec<fuse::Item>, proc_macro2::TokenStream)>,
    /// The variables that hold the start of a chain of adaptors, each with whether that may run code.
    chains: HashMap<Var, bool>,
    /// Each use of a variable so far, with the fields that follow it.
    places: Vec<(Var, Vec<syn::Member>)>,
    /// The closures in chains whose captures may change while the chain runs.
    disturbed: Vec<syn::ExprClosure>,
    /// The variables that hold a closure with state of its own.
    owning: Vars,
    closure_depth: usize,
    /// Whether methods whose results are used may change what the current closure captures.
    closure_mutates: bool,
    loop_depth: usize,
    /// Inside code that may only read: the number of its own first variable.
    observer_start: Option<usize>,
    /// The variables whose methods have been taken to only read, by their names.
    trusted: Vars,
    /// The variables that have been given a `&mut` by code that may run again, after their uses.
    lending_late: Vars,
    /// The captures that a method changes, though their closures are not taken to. Each has the call's operands.
    changed_captures: Vec<(Var, Vars)>,
    hindsight: Hindsight,
    obstacles: respell::Obstacles,
    /// How many calls so far are named like a write to a cell.
    cell_writes: usize,

    /// What that code has passed to calls, which may be a `&mut`.
    passed: Vars,
    /// What the current closure cannot capture mutably, because other code uses it meanwhile.
    shared: Vars,
    /// Inside a branch or a loop, or after a jump.
    conditional: bool,
    conditional_calls: HashSet<String>,
    has_unsafe: bool,
    has_items: bool,
    redeclared: HashSet<String>,
    fresh_names: usize,
    nodes: std::cell::Cell<usize>,
    errors: Vec<syn::Error>,
    depth: usize,
}

/// Where an expression stands.
#[derive(Clone, Copy, Default)]
struct Position<'a> {
    discarded: bool,
    /// The type that it is known to have.
    ty: Option<&'a syn::Type>,
    /// It initialises a `let mut`.
    mutable: bool,
}

impl Lowerer {
    fn outermost(
        &mut self,
        parameters: &[Parameter],
        body: &syn::Expr,
        result: Option<&syn::Type>,
    ) -> Function {
        for name in self.context.surrounding.clone() {
            let var = self.declare(&name, false);
            if self.context.owned.contains(&name) {
                self.variables[var.0].assignable = true;
            } else {
                self.variables[var.0].lending = Lending::Itself;
            }
            self.dependencies.outputs.insert(var);
        }
        // They are captures, which a method may change only if it is called for its effects.
        self.closure_depth += 1;
        let function: Function = self.function(parameters, body, result);
        let is_number: bool = result.is_none_or(|ty| self.kind_of_type(ty) == TypeKind::Number);
        self.dependencies.returned.extend((!is_number).then_some(function.exit));
        function
    }

    fn function(
        &mut self,
        parameters: &[Parameter],
        body: &syn::Expr,
        result: Option<&syn::Type>,
    ) -> Function {
        self.scoped(|this| {
            let parameters: Vec<_> =
                parameters.iter().map(|it| lending::judged(it, body)).collect();
            let unclear_types = parameters.iter().flat_map(|it| it.unclear_types.clone()).collect();
            let parameters = parameters.iter().map(|parameter| this.parameter(parameter)).collect();
            let exit = this.push_target(TargetKind::Function, None);
            let mut body = this.expr_at(body, Position { ty: result, ..Position::default() });
            this.targets.pop();
            this.assign(exit, &body.facts);
            this.dependencies.outputs.insert(exit);
            this.dependencies.results.extend(this.observer_start.is_none().then_some(exit));
            // The caller may write through a result that is a `&mut`.
            this.variables[exit.0].changed = true;
            body.facts.flows.insert(exit);
            Function { parameters, unclear_types, exit, body, result: result.cloned() }
        })
    }

    fn parameter(&mut self, parameter: &Parameter) -> crate::tree::Pattern {
        let pattern = self
            .pattern(&parameter.pattern, &Facts { lending: parameter.lending, ..Facts::default() });
        for binding in &pattern.bindings {
            if parameter.differentiated {
                self.dependencies.inputs.insert(binding.var);
            }
            if parameter.lending != Lending::No {
                self.dependencies.outputs.insert(binding.var);
                self.dependencies
                    .results
                    .extend(self.observer_start.is_none().then_some(binding.var));
            }
            if parameter.is_reference && binding.route.is_empty() {
                self.variables[binding.var.0].reference = true;
            }
        }
        let written =
            if let syn::Pat::Type(typed) = &parameter.pattern { Some(&*typed.ty) } else { None };

        self.note_type(&pattern, written.or(parameter.ty.as_ref()), None);
        pattern
    }

    fn scoped<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.declared.len();
        let result = work(self);
        for name in self.declared.split_off(outer) {
            self.scope.get_mut(&name).and_then(Vec::pop);
        }
        result
    }

    fn variable(&mut self, name: Ident, assignable: bool) -> Var {
        let lending = self.hindsight.lending(Var(self.variables.len()), assignable);
        self.variables.push(Variable {
            name,
            assignable,
            deferred: false,
            reference: false,
            lending,
            callable: false,
            is_predicate: false,
            writes_cells: false,
            pending: Default::default(),
            kind: TypeKind::Unknown,
            known: Known::default(),
            changed: false,
            pinned: false,
            assigned: Default::default(),
            captured: Default::default(),
            moves: 0,
            borrows: 0,
            closure_depth: self.closure_depth,
            loop_depth: self.loop_depth,
        });
        Var(self.variables.len() - 1)
    }

    fn declare(&mut self, name: &Ident, assignable: bool) -> Var {
        let var = self.variable(name.clone(), assignable);
        self.enter_name(name, Some(var));
        var
    }

    fn enter_name(&mut self, name: &Ident, var: Option<Var>) {
        self.scope.entry(syntax::name(name)).or_default().push((syntax::hygiene(name.span()), var));
        self.declared.push(syntax::name(name));
    }

    fn resolve(&self, name: &Ident) -> Option<Var> {
        let candidates = self.scope.get(&syntax::name(name))?;
        let hygiene = syntax::hygiene(name.span());
        let same = candidates.iter().rfind(|(context, _)| *context == hygiene);
        // A macro's body also sees the variables that were in scope where it was defined.
        same.or(candidates.last()).and_then(|&(_, var)| var)
    }

    fn resolve_path(&self, path: &syn::ExprPath) -> Option<Var> {
        self.resolve(path.path.get_ident().filter(|_| path.qself.is_none())?)
    }

    /// A name for a variable that desugaring introduces.
    fn fresh_name(&mut self, span: Span) -> Ident {
        self.fresh_names += 1;
        let mut name = names::local("item", self.fresh_names);
        name.set_span(names::generated(span));
        name
    }

    fn push_target(&mut self, kind: TargetKind, name: Option<&syn::Label>) -> Label {
        let label = self.variable(names::local("exit", 0), false);
        self.targets.push(JumpTarget {
            label,
            name: name.map(|name| name.name.ident.clone()),
            kind,
        });
        label
    }

    /// Notes that `var`, or a part of it, is given a value.
    fn assign(&mut self, var: Var, value: &Facts) {
        self.dependencies.flow(var, &value.flows);
        self.dependencies.alias(var, &value.lends);
        self.dependencies.share(var, &value.holds);
        let callables = self.callables(&value.flows);
        for &callable in &callables {
            self.dependencies.flow(callable, &Vars::from([var]));
        }
        let variable = &mut self.variables[var.0];
        let is_repeated =
            variable.loop_depth < self.loop_depth || variable.closure_depth < self.closure_depth;
        if is_repeated && variable.assignable && variable.lending < value.lending {
            self.lending_late.insert(var);
        }
        variable.lending = variable.lending.max(value.lending);
        variable.callable |= value.on_demand;
        variable.writes_cells |= value.writes_cells;
        variable.pending.extend(&value.pending);
    }

    fn callables(&self, vars: &Vars) -> Vars {
        vars.iter().copied().filter(|var| self.variables[var.0].callable).collect()
    }

    /// The facts of reading a whole variable.
    fn reading(&self, var: Var) -> Facts {
        let Variable { lending, callable, writes_cells, .. } = self.variables[var.0];
        Facts {
            flows: Vars::from([var]),
            lends: if lending == Lending::No { Vars::new() } else { Vars::from([var]) },
            lending,
            holds: self.holding(var),
            writes_cells,
            on_demand: callable,
            pending: self.variables[var.0].pending.clone(),
            effects: Effects { mentions: Vars::from([var]), ..Effects::default() },
        }
    }

    fn change(&mut self, path: Path, effects: &mut Effects) {
        self.variables[path.root.0].changed = true;
        effects.changes.insert(path);
    }

    /// The path of a place that changes. An index that may be a range leads to no element, so the
    /// indices after it say nothing of the depth.
    fn written_path(&self, place: &Expr) -> Option<Path> {
        let (mut path, steps) = (place.path()?, &place.place()?.steps);
        let parts: Vec<_> = steps.iter().filter(|step| !matches!(step, Step::Deref)).collect();
        let may_slice = |pair: &[&Step]| matches!(pair, [Step::Index(first), Step::Index(_)] if !self.is_number(first));
        if let Some(at) = parts.windows(2).position(may_slice) {
            path.parts.truncate(at + 1);
            path.derefs = 0;
        }
        Some(path)
    }

    /// Forgets the pending uses that only a check by the variable's name could follow up.
    fn forget_hidden(&self, facts: &mut Facts) {
        facts.pending.retain(|&(var, how), _| {
            how != PendingUse::Shares || self.resolve(&self.variables[var.0].name) == Some(var)
        });
    }

    /// Notes a mutable borrow of `place`, and returns the variables that it gives access to.
    fn lend(&mut self, place: &Expr, effects: &mut Effects) -> Vars {
        if let Some(path) = self.written_path(place) {
            let variable = &mut self.variables[path.root.0];
            variable.pinned |= variable.assignable;
            let root = path.root;
            self.change(path, effects);
            return Vars::from([root]);
        }
        let lent: Vars = receiver::lent_by(place).clone();
        // A `&mut` variable in a temporary is borrowed again without a word.
        let unnoted: Vec<Var> = lent
            .iter()
            .copied()
            .filter(|&var| !place.facts.effects.changes_variable(var))
            .collect();
        unnoted.into_iter().for_each(|var| self.change(Path::whole(var), effects));
        lent
    }

    /// Notes a shared borrow. One that a loop repeats must not copy a large shadow each time.
    fn share(&mut self, place: &Expr) {
        if let Some(Path { root, .. }) = place.path()
            && !self.variables[root.0].reference
        {
            let variable = &mut self.variables[root.0];
            variable.pinned |= variable.loop_depth < self.loop_depth;
        }
    }

    /// Notes that `operand`, if it is a whole variable, is only borrowed.
    fn not_moved(&mut self, operand: &Expr) {
        if let Some(Path { root, .. }) =
            operand.path().filter(|path| *path == Path::whole(path.root))
        {
            let variable = &mut self.variables[root.0];
            (variable.moves, variable.borrows) = (variable.moves - 1, variable.borrows + 1);
        }
    }

    fn node(&self, source: &syn::Expr, kind: Kind, facts: Facts) -> Expr {
        let id = Id(self.nodes.replace(self.nodes.get() + 1));
        let known: Known = self.infer(source, &kind);
        Expr { id, kind, span: syntax::span(source), source: source.clone(), facts, known }
    }

    fn is_mutable(&self, var: Var) -> bool {
        self.variables[var.0].assignable || self.variables[var.0].lending != Lending::No
    }
}

/// The facts of a value that is made of these.
fn combined<'a>(parts: impl IntoIterator<Item = &'a Expr>) -> Facts {
    let mut facts = Facts::default();
    for part in parts {
        facts.flows.extend(&part.facts.flows);
        facts.lends.extend(&part.facts.lends);
        facts.lending = facts.lending.max(part.facts.lending);
        facts.holds.extend(&part.facts.holds);
        facts.writes_cells |= part.facts.writes_cells;
        facts.on_demand |= part.facts.on_demand;
        facts.pending.extend(&part.facts.pending);
        facts.effects.extend(&part.facts.effects);
    }
    facts
}

/// The facts of a number that is computed from these.
fn computed<'a>(parts: impl IntoIterator<Item = &'a Expr>) -> Facts {
    let Facts { flows, effects, .. } = combined(parts);
    Facts { flows, effects, ..Facts::default() }
}

/// The facts of a constant that is computed from these.
fn observed<'a>(parts: impl IntoIterator<Item = &'a Expr>) -> Facts {
    Facts { effects: combined(parts).effects, ..Facts::default() }
}
