//! The IR as text: one instruction on each line, as `outputs = mnemonic operands`.

use super::parts::Piece;
use super::{Function, Name, Op, Statement};
use std::fmt;

impl fmt::Display for Function {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&function(self, ""))
    }
}

fn list(names: &[Name]) -> String {
    names.iter().map(Name::to_string).collect::<Vec<String>>().join(", ")
}

fn function(it: &Function, indent: &str) -> String {
    let (parameters, forward) = (list(&it.parameters), block(&it.forward, indent));
    let forward: String = format!("fn({parameters}) -> {}, {} {forward}", it.value, it.shadow);
    match it.reverse.is_empty() {
        true => forward,
        false => format!("{forward} back({}) {}", list(&it.records), block(&it.reverse, indent)),
    }
}

fn block(statements: &[Statement], indent: &str) -> String {
    let inner: String = format!("{indent}    ");
    let line = |statement: &Statement| format!("{inner}{}\n", instruction(&statement.op, &inner));
    format!("{{\n{}{indent}}}", statements.iter().map(line).collect::<String>())
}

fn instruction(op: &Op, indent: &str) -> String {
    let outputs: Vec<Name> = op.outputs();
    let mut words: Vec<String> = Vec::new();
    words.extend((!outputs.is_empty()).then(|| format!("{} =", list(&outputs))));
    words.push(op.mnemonic().to_owned());
    // Only rustc has a use for this code.
    let is_abridged: bool = matches!(op, Op::Confirm { .. } | Op::Prove { .. } | Op::Define { .. });
    op.visit_operands(&mut |piece| {
        words.push(match piece {
            Piece::Name(name) | Piece::Binding(name) | Piece::Label(name) => name.to_string(),
            Piece::Word("") => return,
            Piece::Word(word) => word.to_owned(),
            Piece::Setting(setting) => format!("{setting:?}"),
            Piece::Code(_) if is_abridged => return,
            Piece::Code(code) => format!("`{}`", code.to_token_stream()),
            Piece::Block(inner) | Piece::Open(inner) if inner.is_empty() => return,
            Piece::Block(inner) | Piece::Open(inner) => block(inner, indent),
            Piece::Function(inner) => function(inner, indent),
        });
    });
    words.join(" ")
}
