//! Checks that a stage has left a function in which every name is defined before it is used.

use super::parts::Piece;
use super::{Block, Function, Name, Op, each_statement};
use std::collections::HashSet;

/// Until its records are `laid_out`, the way back may use any name of the way forward, and any adjoint.
pub fn verify(function: &Function, laid_out: bool) -> Result<(), String> {
    let mut verifier = Verifier { laid_out, ..Verifier::default() };
    verifier.function(function);
    verifier.fault.map_or(Ok(()), Err)
}

#[derive(Default)]
struct Verifier {
    laid_out: bool,
    in_scope: HashSet<Name>,
    /// The same, in the order of their definitions.
    defined: Vec<Name>,
    fault: Option<String>,
}

impl Verifier {
    fn define(&mut self, name: Name) {
        if self.in_scope.insert(name) {
            self.defined.push(name);
        }
    }

    fn require(&mut self, name: Name, user: &str) {
        let is_implicit: bool = name.is_adjoint() && !self.laid_out;
        if !self.in_scope.contains(&name) && !is_implicit {
            self.fault
                .get_or_insert_with(|| format!("`{user}` uses `{name}`, which is not in scope"));
        }
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer: usize = self.defined.len();
        work(self);
        for name in self.defined.split_off(outer) {
            self.in_scope.remove(&name);
        }
    }

    fn function(&mut self, function: &Function) {
        self.scoped(|this| {
            function.parameters.iter().for_each(|name| this.define(*name));
            this.statements(&function.forward);
            function
                .records
                .iter()
                .chain([&function.shadow])
                .for_each(|name| this.require(*name, "return"));
        });
        let mut back = Self { laid_out: self.laid_out, ..Self::default() };
        function.records.iter().for_each(|name| back.define(*name));
        if !self.laid_out {
            let mut define = |op: &Op| op.outputs().into_iter().for_each(|name| back.define(name));
            each_statement(&function.forward, &mut |statement| define(&statement.op));
        }
        back.statements(&function.reverse);
        self.fault = self.fault.take().or(back.fault);
    }

    fn statements(&mut self, block: &Block) {
        for statement in block {
            self.scoped(|this| this.operands(&statement.op));
            statement.op.outputs().into_iter().for_each(|name| self.define(name));
        }
    }

    fn operands(&mut self, op: &Op) {
        if let Op::Block { label: Some(name), .. } | Op::Draw { item: Some((_, name)), .. } = op {
            self.define(*name);
        }
        op.visit_operands(&mut |piece| match piece {
            Piece::Name(name) | Piece::Label(name) => self.require(name, op.mnemonic()),
            Piece::Binding(name) => self.define(name),
            Piece::Block(block) => self.scoped(|this| this.statements(block)),
            Piece::Open(block) => self.statements(block),
            Piece::Function(function) => self.function(function),
            Piece::Word(_) | Piece::Setting(_) | Piece::Code(_) => {}
        });
    }
}
