//! The instructions of the way forward.

use super::place::{site, walk};
use super::reverse::formula;
use super::{call, closure, locator, or_nil};
use crate::ir::{Code, Hints, Name, Op, Operand, Shadow, Shape, Site, Transfer, Written};
use crate::names::code;
use crate::tree::Operator;
use proc_macro2::Span;

pub fn statement(op: &Op, span: Span) -> Option<Code> {
    Some(match op {
        Op::Zero { shadow, ty } => {
            let ty = ty.iter();
            code!(span => let mut #shadow #(: #ty)* = rt::zero();)
        }
        Op::Witness { witness } => code!(span => let #witness = ::core::marker::PhantomData;),
        Op::Walk { place, from, steps, hoist, .. } => walk(*place, from, steps, *hoist, span),
        Op::Transfer { shadow, record, how, from } => {
            let made: Code = transfer(how, from, span);
            code!(span => let (mut #shadow, #record) = #made;)
        }
        Op::Deliver { to, from } => code!(span => #to = #from;),
        Op::Write { record, to, shadow, .. } => {
            let to: Code = site(to);
            code!(span => let #record = rt::write(tape, #to, #shadow);)
        }
        Op::Update { to, shadow, .. } => {
            let to: Code = site(to);
            code!(span => rt::write(tape, #to, #shadow);)
        }
        Op::Pin { address, record, shadow } => {
            code!(span => let (#address, #record) = rt::pin(tape, #shadow);)
        }
        Op::Release { record, shadow: Shadow { name, pinned } } => {
            let shadow: Code =
                if *pinned { code!(span => #name.get()) } else { code!(span => #name) };
            code!(span => let #record = rt::probe(&#shadow).release(tape, #shadow);)
        }
        Op::Operator { value, shadow, record, op, operands, written, hints } => {
            let (locator, shadows) = (locator(span), shadows(operands, *hints, span));
            let applied = || operator(*op, operands, &shadows, span);
            let applied: Code = match written {
                Written::Unneeded => applied(),
                Written::ForInference(written) => unless_written(applied(), Some(written), span),
                Written::OnFloats(written) => {
                    let float = |Operand { value, is_reference, .. }: &Operand| {
                        if *is_reference {
                            code!(span => { let &float = #value; float })
                        } else {
                            value.clone()
                        }
                    };
                    let (name, [a, b]) = (op.name(), operands.each_ref().map(float));
                    let floats: Code = match *op {
                        Operator::Neg => code!(span => #a, #a),
                        _ if op.unassigned() == *op => code!(span => #a, #b),
                        _ => code!(span => *#a, #b),
                    };
                    return Some(code!(span =>
                        #locator
                        let (mut #shadow, #record) = tape.__linear(rt::op::#name, #floats, #shadows);
                        let mut #value = #written;
                    ));
                }
            };
            code!(span => #locator let (mut #value, mut #shadow, #record) = #applied;)
        }
        Op::Cast { shadow, record, value, operand, from } => {
            code!(span => let (mut #shadow, #record) = rt::cast(&#value, &#operand, #from);)
        }
        Op::Build { shadow, record, shape, value, parts } => {
            let built: Code = built(*shape, value, parts, span);
            code!(span => let mut #shadow = #built; let #record = rt::type_of(&#shadow);)
        }
        // A closure captures only a variable.
        Op::UnlessConstant { shadow, record, variable, from } => {
            code!(span => let (mut #shadow, #record) = rt::if_captured(&|| { rt::probe(&#variable); }, #from);)
        }
        Op::ClearError { shadow, record, variable, from } => {
            code!(span => let (mut #shadow, #record) = rt::probe_error(&#variable, &#from).cleared(#from);)
        }
        Op::Call { value, shadow, record, it } => {
            let (locator, (before, outcome)) = (locator(span), call::call(it, span));
            code!(span => #before #locator let (mut #value, mut #shadow, #record) = #outcome;)
        }
        Op::Closure { value, it } => {
            let closure: Code = closure::closure(it, span);
            code!(span => let mut #value = #closure;)
        }
        Op::Checkpoint { value, shadow, record, it } => {
            closure::checkpoint(it, [*value, *shadow, *record], span)
        }
        Op::Parallel { value, shadow, record, it } => {
            let outcome: Code = closure::parallel(it, span);
            code!(span => let (mut #value, mut #shadow, #record) = #outcome;)
        }
        Op::Stream { stream, iterator, shadow } => {
            code!(span => let mut #stream = rt::Streams::stream(#shadow, tape, &#iterator);)
        }
        Op::Generation { young } => code!(span => let mut #young = rt::Generation::new(tape);),
        Op::Collect { young, roots, seen } => {
            let visits = roots.iter().map(|Shadow { name, pinned }| match pinned {
                true => code!(span => collector.visit_pinned(tape, #name);),
                false => code!(span => #name = collector.visit(tape, #name);),
            });
            code!(span => if #young.is_due(tape) {
                let mut collector = #young.collect(tape);
                while collector.next_pass() { #(#visits)* }
                #(#seen = false;)*
            })
        }
        Op::Prove { proof, earlier, conditions } => {
            let mut all =
                earlier.iter().map(|it| code!(span => #it)).chain(conditions.iter().cloned());
            let first: Option<Code> = all.next();
            code!(span => let #proof = if false { rt::UNTAKEN.enter(); #first #(.and(#all))* } else { rt::default() };)
        }
        Op::Operands { pullback, left, right, record } => {
            code!(span => let rt::Applied(#pullback, #left, #right) = #record;)
        }
        Op::SaveUnlessKnown { saved, operand, typed } => {
            let kind: Code = match typed.as_ref().map(|it| formula(it, span)) {
                Some(it) => {
                    code!(span => if false { rt::UNTAKEN.enter(); let _k = 0; rt::type_of(&#it) } else { rt::unknown() })
                }
                None => code!(span => rt::unknown()),
            };
            code!(span => let #saved = rt::Saved::new(#operand, #kind);)
        }
        Op::Tie { witness, record } => code!(span => rt::tie(#witness, &#record);),
        Op::NoteExtreme { changed, record, value, previous, position } => {
            let expect: Code =
                if_float(previous, code!(span => rt::expect_same(&mut #value, &#previous);), span);
            code!(span => #changed |= rt::Pullback::sole_source(#record) != ::core::option::Option::Some(#position); #expect)
        }
        Op::Refresh { variable, shadow } => if_float(
            variable,
            code!(span => rt::refresh(tape, &mut #variable, &mut #shadow);),
            span,
        ),
        _ => return None,
    })
}

fn transfer(how: &Transfer, from: &Site, span: Span) -> Code {
    let from: Code = site(from);
    match how {
        Transfer::Read => code!(span => rt::read(tape, #from)),
        Transfer::Pass => code!(span => rt::pass(tape, #from)),
        Transfer::Admit(witness) => code!(span => rt::admit(tape, #from, #witness)),
        Transfer::Merge(wanted) => code!(span => rt::merge(tape, #wanted, #from)),
        Transfer::Copy => code!(span => rt::lend(tape, #from, rt::ByValue)),
        Transfer::Borrow => code!(span => rt::lend(tape, #from, rt::ByRef)),
        Transfer::BorrowMut => code!(span => rt::lend(tape, #from, rt::ByMut)),
        Transfer::Bind => code!(span => rt::bind(tape, #from)),
    }
}

/// An `outcome`, beside the user's own expression in an arm that never runs.
pub fn unless_written(outcome: Code, written: Option<&Code>, span: Span) -> Code {
    match written {
        Some(written) => code!(span => if false { rt::applied_as(#written) } else { #outcome }),
        None => outcome,
    }
}

/// The last argument of an operator's rule.
fn shadows([a, b]: &[Operand; 2], hints: Hints, span: Span) -> Code {
    let (sa, sb): (Code, Code) = (or_nil(a.shadow, span), or_nil(b.shadow, span));
    let Hints { known, reciprocal, serial_forward, serial_back } = hints;
    let bits = [serial_back, serial_forward, reciprocal, known].into_iter();
    let hints: Code = match bits.fold(0, |bits, is_set| 2 * bits + u8::from(is_set)) {
        0 => code!(span => ()),
        bits => code!(span => rt::Hinted::<#bits>),
    };
    code!(span => (#hints, #sa, #sb))
}

fn operator(op: Operator, [a, b]: &[Operand; 2], shadows: &Code, span: Span) -> Code {
    let (name, right): (syn::Ident, &Code) = (op.name(), &b.value);
    let apply = |left: &Code| {
        code!(span => tape.__operation(rt::op::#name, &#left, &#right)
            .apply(tape, rt::Operator::<rt::op::#name, _>::apply, #left, #right, #shadows))
    };
    if op.unassigned() == op {
        return apply(&a.value);
    }
    // Borrowing a place may run a user's `deref_mut`, so it is done once.
    let (place, applied): (&Code, Code) = (&a.value, apply(&code!(span => target)));
    code!(span => { let target = #place; #applied })
}

fn built(shape: Shape, value: &Code, parts: &[Name], span: Span) -> Code {
    match shape {
        Shape::Tuple => code!(span => (#(#parts,)*)),
        Shape::Array => code!(span => [#(#parts),*]),
        Shape::Repeat => code!(span => rt::repeat(&#value, #(#parts)*)),
        Shape::Present => code!(span => rt::Maybe(#(#parts)*)),
    }
}

/// Runs `code` only if `value` is a float, which is sure not to have been moved out of.
fn if_float(value: &impl quote::ToTokens, code: Code, span: Span) -> Code {
    code!(span =>
        let selector = if false { rt::UNTAKEN.enter(); rt::probe(&#value).if_float() } else { rt::default() };
        if selector.is_taken() { selector.enter(); #code }
    )
}
