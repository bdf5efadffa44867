//! From the IR to Rust. It makes no decisions, and cannot fail.

mod call;
mod closure;
mod forward;
mod looping;
mod place;
mod reverse;

pub use looping::widely;

use crate::ir::{Code, Function, Initial, Loop, Name, Op, Sink, Statement, Stored, Tuning};
use crate::names::{self, code};
use proc_macro2::Span;
use quote::ToTokens;

/// A differentiated body. It needs the tape in `tape`, and the parameters under the names that
/// [`names::argument`] and [`names::shadow`] give.
pub struct Derivative {
    pub statements: Code,
    pub value: Code,
    pub shadow: Code,
    pub pullback: Code,
    pub tuning: Tuning,
}

pub fn function(function: &Function) -> Derivative {
    let Function { span, parameters, forward, value, shadow, reverse, tuning, .. } = function;
    let (mut generator, given) = (Generator::default(), (0..parameters.len()).map(names::shadow));
    let (forward, reverse): (Code, Code) = (generator.block(forward), generator.block(reverse));
    let (adjoints, inline) = (
        names::tuple(parameters.iter().map(|it| it.adjoint()), *span),
        names::inline_if_optimised(),
    );
    Derivative {
        statements: code!(*span => #(let mut #parameters = #given;)* #forward),
        value: value.to_token_stream(),
        shadow: shadow.to_token_stream(),
        pullback: code!(*span => rt::way_back(tape, #inline move |seed| { #reverse #adjoints })),
        tuning: *tuning,
    }
}

/// So many statements declare their flags, packs and slots together.
const GROUP: usize = 128;

#[derive(Default)]
struct Generator<'a> {
    /// The labels around the current statement, each with the loop that a jump to it ends.
    labels: Vec<(Name, Option<&'a Loop>)>,
}

impl<'a> Generator<'a> {
    /// The caller puts braces around it, which a lone block can share.
    fn block(&mut self, statements: &'a [Statement]) -> Code {
        match statements {
            [
                Statement {
                    op: Op::Block { label: None, is_unsafe: false, sink: Sink::Tail, body },
                    ..
                },
            ] => self.block(body),
            _ => self.block_ending(statements, &Code::new()),
        }
    }

    /// The names of the `statements` are in scope in the `tail`.
    fn block_ending(&mut self, statements: &'a [Statement], tail: &Code) -> Code {
        let mut all: Vec<Code> = Vec::with_capacity(statements.len());
        for (position, Statement { span, op, .. }) in statements.iter().enumerate() {
            // A `let` would drop the temporaries of its value at once.
            if let Op::Value { code, sink: Sink::Kept(pattern) } = op {
                let rest: Code = self.block_ending(&statements[position + 1..], tail);
                all.push(code!(*span => match (#code) { (#pattern) => { #rest } }));
                return all.into_iter().collect();
            }
            // Each `let` is one more scope around all that follows, and LLVM recurses through those.
            if position % GROUP == 0 {
                let is_kept =
                    |it: &Statement| matches!(it.op, Op::Value { sink: Sink::Kept(_), .. });
                let ahead = statements[position..].iter().take(GROUP).take_while(|it| !is_kept(it));
                let grouped: Vec<Code> = ahead.filter_map(grouped).collect();
                all.extend((!grouped.is_empty()).then(|| code!(*span => let (#(#grouped,)*);)));
            }
            all.push(self.statement(op, *span));
        }
        all.push(tail.clone());
        all.into_iter().collect()
    }

    fn statement(&mut self, op: &'a Op, span: Span) -> Code {
        match op {
            Op::Plain { code } | Op::Confirm { code } | Op::Define { code, .. } => code.clone(),
            Op::Value { code, sink } => self.deliver(code.clone(), sink, span),
            Op::LetElse { pattern, value, otherwise } => {
                let otherwise: Code = self.block(otherwise);
                code!(span => let #pattern = (#value) else { #otherwise ::core::unreachable!() };)
            }
            Op::Block { label, is_unsafe, sink, body } => {
                self.labels.extend(label.map(|label| (label, None)));
                let body: Code = self.block(body);
                self.labels.pop_if(|_| label.is_some());
                let (label, safety) = (
                    label.map(Name::label).into_iter(),
                    is_unsafe.then(|| quote::quote_spanned!(span=> unsafe)),
                );
                self.deliver(code!(span => #(#label:)* #safety { #body }), sink, span)
            }
            Op::Scope { shadow, value, variable, ty, body } => {
                let shadow: &[Name] = shadow.as_slice();
                let body: Code = self.block_ending(body, &code!(span => (#value, #(#shadow)*)));
                let variable: Code = variable.clone().unwrap_or_else(|| code!(span => mut #value));
                let (ty, inferred) = (ty.iter(), shadow.first().map(|_| code!(span => _)));
                code!(span => let (#variable, #(mut #shadow)*) #(: (#ty, #inferred))* = { #body };)
            }
            Op::If { test, then, otherwise } => {
                let (then, otherwise) =
                    (self.block(then), otherwise.as_ref().map(|it| self.block(it)).into_iter());
                code!(span => if #test { #then } #(else { #otherwise })*)
            }
            Op::Match { value, arms } => {
                let arms = arms.iter().map(|(pattern, body)| {
                    let body: Code = self.block(body);
                    code!(span => #pattern => { #body })
                });
                let arms: Vec<Code> = arms.collect();
                code!(span => match (#value) { #(#arms)* })
            }
            Op::When { flag, then, otherwise } => {
                let (then, otherwise) = (
                    self.block(then),
                    (!otherwise.is_empty()).then(|| self.block(otherwise)).into_iter(),
                );
                code!(span => if #flag { #then } #(else { #otherwise })*)
            }
            Op::Outlined { results, body } => {
                let body: Code = self.block(body);
                code!(span => let (#(mut #results,)*) = rt::outlined(|| { #body (#(#results,)*) });)
            }
            Op::Declare { variable, initial } => declaration(*variable, *initial, span),
            Op::Store { variable, value } => {
                let value: Code = stored(value, span);
                code!(span => #variable = #value;)
            }
            Op::Reach { flag } => code!(span => #flag = true;),
            Op::Pack { pack, records } => code!(span => let #pack = (#(#records,)*);),
            Op::Unpack { records, pack, is_slot: false } => {
                code!(span => let (#(#records,)*) = #pack;)
            }
            Op::Unpack { records, pack, is_slot: true } => {
                code!(span => let (#(#records,)*) = #pack.get();)
            }
            op => (self.of_loops(op, span))
                .or_else(|| forward::statement(op, span))
                .or_else(|| reverse::statement(op, span))
                .unwrap_or_default(),
        }
    }

    fn deliver(&self, value: Code, sink: &Sink, span: Span) -> Code {
        match sink {
            Sink::Dropped => code!(span => #value;),
            Sink::Let(pattern) | Sink::Kept(pattern) => code!(span => let #pattern = #value;),
            Sink::Tail => value,
            Sink::Break(label) => {
                let target: usize =
                    self.labels.iter().rposition(|(it, _)| it == label).unwrap_or_default();
                let ended = self.labels[target..].iter().rev().filter_map(|(_, it)| *it);
                let (ended, label) =
                    (ended.map(|it| looping::last_iteration(it, span)), label.label());
                let value: Option<Code> = (!value.is_empty()).then(|| code!(span => (#value)));
                code!(span => #(#ended)* break #label #value;)
            }
        }
    }
}

/// The pattern of a variable that is declared with its [`GROUP`].
fn grouped(statement: &Statement) -> Option<Code> {
    match statement.op {
        Op::Declare { variable, initial: Initial::Deferred } => Some(variable.into_token_stream()),
        Op::Declare { variable, initial: Initial::False | Initial::EmptySlot } => {
            Some(code!(statement.span => mut #variable))
        }
        _ => None,
    }
}

fn declaration(variable: Name, initial: Initial, span: Span) -> Code {
    let value: Code = match initial {
        Initial::Deferred => return Code::new(),
        Initial::False => return code!(span => #variable = false;),
        Initial::EmptySlot => return code!(span => #variable = rt::Slot::EMPTY;),
        Initial::Zero => code!(span => rt::zero()),
        Initial::None => code!(span => ::core::option::Option::None),
        Initial::HoistedAccess => code!(span => rt::Hoisted::EMPTY),
        Initial::HoistedTransfer => code!(span => rt::HoistedPass::EMPTY),
        Initial::Course => code!(span => rt::default::<rt::Course>()),
    };
    code!(span => let mut #variable = #value;)
}

fn stored(value: &Stored, span: Span) -> Code {
    let invariant = |value: Code, proof: &Option<Name>| match proof {
        Some(proof) => code!(span => rt::Slot::new((#proof, #value))),
        None => code!(span => rt::Slot::new(#value)),
    };
    match value {
        Stored::True => code!(span => true),
        Stored::Zero => code!(span => rt::zero()),
        Stored::Copy(name) => name.to_token_stream(),
        Stored::Some(name) => code!(span => ::core::option::Option::Some(#name)),
        Stored::Pack { records, is_slot: false } => code!(span => (#(#records,)*)),
        Stored::Pack { records, is_slot: true } => code!(span => rt::Slot::new((#(#records,)*))),
        Stored::Invariant { operand, proof } => invariant(operand.to_token_stream(), proof),
        Stored::Leaf { op, operands: operands @ [a, b], position, proof } => {
            let (op, operand): (syn::Ident, &Code) = (op.name(), &operands[*position]);
            invariant(code!(span => tape.__operation(rt::op::#op, &#a, &#b).leaf(&#operand)), proof)
        }
    }
}

/// The statement that tells `find_non_finite` which operation comes next, if that is compiled in.
fn locator(span: Span) -> Option<Code> {
    (cfg!(feature = "find-non-finite") && proc_macro::is_available()).then(|| {
        let (file, line): (String, usize) = (span.unwrap().file(), span.unwrap().line());
        code!(span => rt::now_at(#file, #line);)
    })
}

/// A shadow or an adjoint, or that of a constant.
fn or_nil(name: Option<Name>, span: Span) -> Code {
    name.map_or_else(|| code!(span => rt::NIL), ToTokens::into_token_stream)
}

/// `(a, (b, ()))`, which may be of any length.
fn list(
    parts: impl IntoIterator<Item: ToTokens, IntoIter: DoubleEndedIterator>,
    span: Span,
) -> Code {
    parts.into_iter().rfold(code!(span => ()), |rest, part| code!(span => (#part, #rest)))
}
