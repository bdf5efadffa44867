//! Loops, and the instructions that refer to the loop around them.

use super::Generator;
use super::place::{motion, seen};
use crate::ir::{Code, Idle, Loop, Name, Op, ReverseLoop};
use crate::names::{self, code};
use proc_macro2::Span;
use quote::ToTokens;

impl<'a> Generator<'a> {
    pub(super) fn of_loops(&mut self, op: &'a Op, span: Span) -> Option<Code> {
        match op {
            Op::Loop { it } => return Some(self.forward_loop(it, span)),
            Op::Unwind { it } => return Some(self.reverse_loop(it, span)),
            _ => {}
        }
        let Loop { trips, trace, run, exit, counts, .. } =
            self.labels.iter().rev().find_map(|(_, it)| *it)?;
        Some(match op {
            Op::Plan { plan, stream, iterator, keep, .. } => {
                code!(span => let #plan = rt::Stream::plan(&#stream, tape, &#iterator, #keep, #trips.most);)
            }
            Op::Reserve { vector, shadow } => {
                let shadow = shadow.iter();
                code!(span => #vector.expect(#trips); #(rt::Completes::reserve(&mut #shadow, tape, #trips.least);)*)
            }
            Op::Draw { item, variable, iterator, stream, ended } => {
                let (ended, exit) = (self.block(ended), exit.label());
                let otherwise: Code = code!(span => else { #ended #run = rt::Slot::new(#trace.close(tape)); break #exit; };);
                let outlook: Code = match counts {
                    true => code!(span => #trips.outlook(#trace.count())),
                    false => code!(span => rt::Outlook::Unknown),
                };
                match item.zip(*stream) {
                    Some(((shadow, step), (stream, _))) => code!(span =>
                        let (drawn, #step) = rt::draw(tape, &mut #stream, &mut #iterator, #outlook);
                        let ::core::option::Option::Some((#variable, mut #shadow)) = drawn #otherwise
                    ),
                    None if *counts => code!(span =>
                        let ::core::option::Option::Some(#variable) = #outlook.draw(&mut #iterator) #otherwise
                    ),
                    None => code!(span =>
                        let ::core::option::Option::Some(#variable) = ::core::iter::Iterator::next(&mut #iterator) #otherwise
                    ),
                }
            }
            Op::ConfirmCourse { course, place, motion: expected, proof } => {
                let expected: Code = motion(*expected, *proof, span);
                code!(span => #course.confirm(#expected, &#place, #trace.count());)
            }
            Op::HoistAccess { own, place, hoist } => {
                let (hoisted, seen): (Name, Code) = (hoist.variable, seen(*hoist, span));
                code!(span => let #own = #hoisted.record(&mut #place, #seen, #trace.count());)
            }
            Op::HoistTransfer { own, record, hoist } => {
                let (hoisted, motion): (Name, Code) =
                    (hoist.variable, motion(hoist.motion, hoist.proof, span));
                code!(span => let #own = #hoisted.note(#motion, #record, #trace.count());)
            }
            Op::Column { column, place, hoist, keep } => {
                let (hoisted, seen): (Name, Code) = (hoist.variable, seen(*hoist, span));
                code!(span => if !#seen { #column = rt::Slot::new(#hoisted.column(tape, #keep, &#place, #trips.most)); })
            }
            Op::Count { number } => code!(span => let #number = #trace.count();),
            _ => return None,
        })
    }

    fn forward_loop(&mut self, it: &'a Loop, span: Span) -> Code {
        let Loop { iterators, trips, trace, idle, facts, counts, .. } = it;
        self.labels.push((it.exit, Some(it)));
        let (prologue, head): (Code, Code) = (self.block(&it.prologue), self.block(&it.head));
        let peeled: Option<Code> = it.peeled.as_ref().map(|between| self.block(between));
        self.labels.push((it.next, None));
        let body: Code = self.block(&it.body);
        self.labels.truncate(self.labels.len() - 2);

        let (exit, next, push) = (it.exit.label(), it.next.label(), push(it, span));
        let iteration: Code = match idle {
            // At the very start of an iteration, growing leaves its values in registers.
            None => code!(span => { #head #trace.make_room(tape); #next: { #body } #push }),
            Some(Idle { changed, steps, has_inner_records }) => code!(span => {
                #head
                let attempt = (#has_inner_records).then(|| tape.attempt());
                #next: { #body }
                if #trace.is_idle(tape, (#(#steps,)*), #changed) { #trace.skip_iteration(tape, attempt); } else { #push }
            }),
        };
        let grows: bool =
            !facts.counted || idle.as_ref().is_some_and(|idle| idle.has_inner_records);
        let fewer: Option<Code> = grows.then(|| code!(span => .or_fewer()));
        let certain: Option<Code> = counts.then(
            || code!(span => .certain_if(true #(&& rt::probe(&#iterators).has_certain_length())*)),
        );
        let repeated: Code = match peeled {
            Some(between) => code!(span => #exit: { #iteration #between loop #iteration }),
            None => code!(span => #exit: loop #iteration),
        };
        code!(span =>
            let #trips = rt::Trips::ENDLESS #(.along(&#iterators))* #certain;
            let mut #trace = rt::Trace::of_loop(tape, #trips #fewer);
            #prologue
            #repeated
        )
    }

    fn reverse_loop(&mut self, it: &'a ReverseLoop, span: Span) -> Code {
        let ReverseLoop { run, records, ascends, widened, .. } = it;
        let [setup, before, body, cleanup] =
            [&it.setup, &it.before, &it.body, &it.cleanup].map(|block| self.block(block));
        let after = (!it.after.is_empty()).then(|| self.block(&it.after)).into_iter();
        let order: Code = ascends.map_or_else(|| code!(span => false), ToTokens::into_token_stream);
        let mut steps: Code = code!(span =>
            #before
            for _k in #run.numbers(#order) { let (#(#records,)*) = #run.record(_k, #order); #body }
            #(if !#run.is_empty() { #after })*
            #cleanup
        );
        if let Some(adjoints) = widened {
            let (trips, adjoints) = (
                code!(span => if #ascends { #run.len() } else { 0 }),
                code!(span => (#(#adjoints,)*)),
            );
            // The wide copy is compiled apart, and has to see for itself that the order is a constant.
            let choice = it.setup.iter().filter(|it| matches!(it.op, Op::MayAscend { .. }));
            let choice: Code = choice.map(|it| self.statement(&it.op, it.span)).collect();
            let widely: Code = widely(span, trips, code!(span => #choice #steps #adjoints));
            steps = code!(span => #adjoints = #widely;);
        }
        code!(span => let #run = #run.get().open(); #setup #steps)
    }
}

/// Where most iterations may be idle, only the others ask for room.
fn push(Loop { trace, records, idle, .. }: &Loop, span: Span) -> Code {
    let room: Option<Code> = idle.as_ref().map(|_| code!(span => #trace.make_room(tape);));
    code!(span => #room #trace.end_iteration(tape, (#(#records,)*));)
}

/// Ends a loop before a jump out of it.
pub(super) fn last_iteration(it: &Loop, span: Span) -> Code {
    let (push, Loop { run, trace, .. }) = (push(it, span), it);
    code!(span => #push #run = rt::Slot::new(#trace.close(tape));)
}

/// Runs `body`, with wider vectors if its loops have enough `trips`.
pub fn widely(span: Span, trips: Code, body: Code) -> Code {
    let (runtime, inline): (Code, Code) = (names::runtime(), names::inline_if_optimised());
    code!(span => #runtime::widely(#trips, #inline move || { #body }))
}
