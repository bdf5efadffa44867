//! Writes to a `Cell` or a `RefCell`, which any variable that leads to it may make, and all of them see.
//!
//! The macro does not know which types have cells, so this only proposes where to track them. A cell that it
//! misses stays a constant, and a write of a derivative to one is refused. So is a call that it leaves
//! without a derivative, if that is given a tracked cell: see `check/exposure.rs`.

use super::{Lowerer, Position};
use crate::analysis::Write;
use crate::source::{self, Declaration};
use crate::tree::{Call, Callee, Expr, Facts, Form, Kind, Lending, Pattern, TypeKind, Var, Vars};
use crate::vocabulary::cells::{self, Access};
use crate::{names, syntax, vocabulary};
use quote::ToTokens;

impl Lowerer {
    /// Adds to the facts of a call what it may do to cells.
    pub(super) fn share_cells(&mut self, expr: &mut Expr, position: Position) {
        let Kind::Call(call) = &expr.kind else { return };
        if self.dependencies.origins.contains_key(&expr.id) {
            return;
        }
        // What a call stores in a variable becomes a part of that.
        call.changes
            .iter()
            .for_each(|&changed| self.dependencies.share(changed, &expr.facts.holds));
        let name: String = call.name().map(syntax::name).unwrap_or_default();
        let has_cells: bool = source::declares(Declaration::Spelling, "Cell");
        let access: Option<Access> =
            self.access(call, &name).filter(|it| has_cells || *it == Access::Lend);
        let receiver: Vars =
            call.operands.first().map(|it| it.facts.holds.clone()).unwrap_or_default();
        let is_reader: bool = self.is_reader(call, &name) && !expr.facts.writes_cells;
        let is_for_effect: bool = has_cells
            && position.discarded
            && call.changes.is_empty()
            && !matches!(call.callee, Callee::Builtin(_))
            && name != "drop";
        let holders: Vars = match access {
            Some(Access::Write | Access::Lend) if name == "swap" => expr.facts.holds.clone(),
            Some(Access::Write | Access::Lend) => receiver.clone(),
            Some(_) => Vars::new(),
            None if is_for_effect => expr.facts.holds.clone(),
            None if is_reader => Vars::new(),
            None => &expr.facts.holds & &self.hindsight.sharing,
        };
        let is_certain: bool = access.is_some() || is_for_effect;
        let makes_cell: bool = makes_cell(call) || self.gives(call, Declaration::CellHolder);
        let makes_value: bool =
            access.is_none() && !is_reader && has_own_type(call, &name, position);
        let is_lazy: bool = vocabulary::is_lazy(&name);

        let origin: Var = self.variable(names::local("made", 0), false);
        self.dependencies.origins.insert(expr.id, makes_value.then_some(origin));
        self.dependencies.cells.extend(makes_cell.then_some(origin));
        self.dependencies.sharing.extend(if access.is_some() { &receiver } else { &holders });
        if self.observer_start.is_none() && (!holders.is_empty() || expr.facts.writes_cells) {
            self.write_to_cells(expr, holders, origin, access, is_certain);
        }
        expr.facts.writes_cells &= is_lazy;
        if access == Some(Access::Copy) || vocabulary::is_float_method(&name) {
            expr.facts.holds.clear();
        } else if makes_value {
            expr.facts.holds.insert(origin);
            expr.facts.flows.insert(origin);
        }
    }

    /// The call then has an effect, whatever becomes of its result.
    fn write_to_cells(
        &mut self,
        expr: &mut Expr,
        holders: Vars,
        origin: Var,
        access: Option<Access>,
        is_certain: bool,
    ) {
        let (Kind::Call(call), facts) = (&mut expr.kind, &mut expr.facts) else { return };
        if access == Some(Access::Lend) {
            // The guard is a `&mut` to a variable of its own, which stands for the contents.
            self.dependencies.flow(origin, &facts.flows);
            self.dependencies.share(origin, &facts.holds);
            facts.flows.insert(origin);
            facts.effects.declares.insert(origin);
            facts.lends.insert(origin);
            facts.lending = facts.lending.max(Lending::Itself);
        }
        // What is written may be a way to other cells.
        holders.iter().for_each(|&holder| self.dependencies.share(holder, &facts.holds));
        call.changes.extend(if facts.writes_cells { &facts.flows } else { &holders });
        facts.effects.escapes.extend(&facts.flows);
        self.dependencies.outputs.extend(&facts.flows);
        self.dependencies.writes.push(Write { holders, from: facts.flows.clone(), is_certain });
        self.cell_writes += usize::from(access.is_some());
    }

    /// A method of a mutable receiver is more likely an `Option`'s or the user's, and has its effect anyway.
    fn access(&self, call: &Call, name: &str) -> Option<Access> {
        let Callee::Method { receiver, .. } = &call.callee else { return None };
        let access: Access = cells::access(name, call.operands.len() - 1)?;
        let is_other: bool = receiver.mutable || !call.changes.is_empty();
        (access != Access::Write || !is_other).then_some(access)
    }

    fn is_reader(&self, call: &Call, name: &str) -> bool {
        match &call.callee {
            Callee::Method { .. } => {
                cells::leaves_alone(name) && !self.is_user_defined(&call.operands[0])
            }
            Callee::Associated { path, .. } => {
                super::qualifier(path).is_some_and(|owner| cells::is_pointer_function(&owner, name))
            }
            _ => false,
        }
    }

    /// Whether the source suggests that these names, of a type or of a call, stand for such a holder.
    pub(super) fn names_holder(
        &self,
        names: impl IntoIterator<Item = String>,
        kind: Declaration,
    ) -> bool {
        let is_holder = |name: &str| source::declares(kind, name);
        let is_owner = |name: &str| {
            name == "Self" && self.context.owner.iter().any(|it| is_holder(&syntax::name(it)))
        };
        names.into_iter().any(|name| is_holder(&name) || is_owner(&name))
    }

    pub(super) fn gives(&self, call: &Call, kind: Declaration) -> bool {
        match &call.callee {
            Callee::Associated { path, .. } => self.names_holder(super::qualifier(path), kind),
            Callee::Free(_) => self.names_holder(call.name().map(syntax::name), kind),
            _ => false,
        }
    }

    /// A call such as `Default::default()` shows no cell, but the struct that it fills may.
    pub(super) fn note_cells_of_fields(&mut self, form: &Form, fields: &mut [Expr]) {
        if self.names_holder(super::expression::built_type(form), Declaration::CellHolder) {
            let made: Var = self.variable(names::local("made", 0), false);
            let calls = fields.iter_mut().filter(|it| matches!(it.kind, Kind::Call(_)));
            calls.for_each(|it| it.facts.holds.extend([made]));
        }
    }

    /// Notes that the variables of `pattern` have parts of a value of the type `ty`.
    pub(super) fn note_cells_in(&mut self, pattern: &Pattern, ty: &syn::Type) {
        let names = syntax::identifiers(ty.to_token_stream());
        if self.names_holder(names.iter().map(syntax::name), Declaration::CellHolder) {
            self.dependencies.sharing.extend(pattern.bindings.iter().map(|binding| binding.var));
        }
    }

    /// The variables that a read of `var` may lead to the cells of.
    pub(super) fn holding(&self, var: Var) -> Vars {
        let variable = &self.variables[var.0];
        let is_numeric: bool = variable.kind == TypeKind::Number || variable.known.is_numeric;
        if is_numeric { Vars::new() } else { Vars::from([var]) }
    }

    /// `earlier` is the number of writes before the closure's body.
    pub(super) fn closure_shares(&self, facts: &mut Facts, earlier: usize) {
        facts.holds = facts.flows.iter().flat_map(|&var| self.holding(var)).collect();
        facts.writes_cells = self.cell_writes > earlier
            || facts.flows.iter().any(|var| self.variables[var.0].writes_cells);
    }
}

/// A counter or a flag has nothing to track.
fn makes_cell(call: &Call) -> bool {
    let Callee::Associated { path, .. } = &call.callee else { return false };
    let is_discrete = |value: &Expr| matches!(&value.source, syn::Expr::Lit(it) if !matches!(it.lit, syn::Lit::Float(_)));
    super::qualifier(path).is_some_and(|owner| cells::is_cell(&owner))
        && !call.operands.iter().any(is_discrete)
}

/// Whether rustc is likely to know the type of the result at once, and that may have cells.
fn has_own_type(call: &Call, name: &str, position: Position) -> bool {
    let is_typed: bool = position.ty.is_some();
    match &call.callee {
        Callee::Method { turbofish, .. } if cells::is_inferred(name) => {
            is_typed || turbofish.is_some()
        }
        Callee::Associated { path, .. } => super::qualifier(path).is_some_and(|owner| {
            is_typed
                || !vocabulary::is_usual_type(&owner)
                || (name == "new" && !call.operands.is_empty())
        }),
        Callee::Method { .. } | Callee::Free(_) | Callee::Value => true,
        Callee::Builtin(_) | Callee::Operator(_) => false,
    }
}
