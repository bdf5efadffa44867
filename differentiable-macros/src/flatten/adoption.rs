//! Starts to track the cells of a value that plain code has made. See `engine/shadow/adoption.rs`.

use super::place::Reached;
use super::{Flattener, Operand, Use, plain};
use crate::ir::{Code, Name, Op, Reach, Sink, Transfer};
use crate::names::code;
use crate::syntax::types;
use crate::tree::{Expr, Var};
use quote::ToTokens;

impl Flattener<'_> {
    /// The origin of a call, if the cells of its result may be written to.
    pub(super) fn written_origin(&self, call: &Expr, usage: Use) -> Option<Var> {
        let origin: Var = (*self.program.origins.get(&call.id)?)?;
        (usage == Use::Value && self.program.activity.is_active(origin)).then_some(origin)
    }

    /// Such a call. If nothing else about it is active, it stays as it was written.
    pub(super) fn adopted_call(
        &mut self,
        call: &Expr,
        origin: Var,
        ty: Option<&syn::Type>,
    ) -> Operand {
        let is_active = |var: &Var| *var != origin && self.program.activity.is_active(*var);
        let is_constant: bool = !call.facts.on_demand
            && !call.facts.flows.iter().any(is_active)
            && !self.is_involved(call, Use::Observed);
        let operand: Operand =
            if is_constant { self.verbatim(call) } else { self.taken_apart(call, Use::Value, ty) };
        let operand: Operand =
            match ty.filter(|ty| types::can_annotate(ty) && operand.shadow.is_none()) {
                Some(ty) => {
                    let name: Name = self.name("v");
                    let sink = Sink::Let(code!(self.span => mut #name: #ty));
                    self.push(Op::Value { code: operand.value(), sink });
                    Operand {
                        temporary: true,
                        ..Operand::constant(name.into_token_stream(), call.span)
                    }
                }
                None => self.hold(operand),
            };
        let from: Reached = self.reach(operand.clone(), Reach::Shared);
        let value: &Code = &operand.base;
        let shadow: Name = self.transfer(
            &from,
            Transfer::Merge(code!(self.span => rt::probe(&#value).wanted_for_cells())),
        );
        self.adopt(value, shadow);
        operand.with_shadow(shadow)
    }

    pub(super) fn adopt(&mut self, value: impl ToTokens, shadow: Name) {
        plain!(self, rt::probe(&#value).adopt(tape, &#value, &mut #shadow););
    }
}
