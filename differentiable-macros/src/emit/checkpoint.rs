//! `checkpoint!`. Reverse mode runs the code plainly and keeps copies of its variables. The way back
//! replays it from them, a stretch at a time, each on a tape of its own.

use super::place::Reach;
use super::plain::{Blame, Fault};
use super::{Derivative, Emitter, Operand, Use, code, forward, reverse};
use crate::ir::{Checkpoint, Saved, Saving};
use crate::{lower, names, syntax};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr as E, Ident};

/// The names that stand for one variable.
struct Crossing<'a> {
    saved: &'a Saved,
    kept: Ident,
    /// If the variable is active: its side of the boundary, and its adjoint as a tangent.
    border: Option<(Ident, Ident)>,
}

impl Emitter<'_> {
    pub(super) fn checkpoint(&mut self, checkpoint: &Checkpoint, usage: Use) -> Operand {
        self.by_mode(usage, &checkpoint.recorded, |this| this.replayed(checkpoint))
    }

    fn replayed(&mut self, checkpoint: &Checkpoint) -> Operand {
        let (mut adjoints, mut back) = (Vec::new(), TokenStream::new());
        let crossings: Vec<_> = (checkpoint.saved.iter())
            .map(|saved| self.enter(saved, &mut adjoints, &mut back))
            .collect();
        let state: Vec<_> = crossings.iter().filter(|it| it.saved.how != Saving::Read).collect();
        let (copies, leave): (Vec<_>, Vec<_>) = state.iter().map(|it| self.changing(it)).unzip();
        let visit = code!(self.span => checkpoints.visit(|| (#(#copies,)*)););
        let plain = visiting(&checkpoint.recorded.source, &visit);
        let replay = self.replay(checkpoint, &crossings);
        let (borders, tangents): (Vec<_>, Vec<_>) =
            crossings.iter().filter_map(|it| it.border.clone()).unzip();
        let ((result, value, shadow), kept) = (self.temporary(), state.iter().map(|it| &it.kept));
        let names = state.iter().map(|it| it.saved.name.to_token_stream());
        let last = self.digest(names.chain([value.to_token_stream()]));
        forward!(self,
            let mut checkpoints = <rt::Checkpoints<_> as ::core::default::Default>::default();
            let mut #value = #plain;
                        #(#leave)*
            let last = #last;
            let (exit, mut #shadow) = rt::Exit::new(tape, &#value);
            rt::tie(rt::probe(&#value).shadow_kind(), &#shadow);
            let pullback = rt::owning(tape, move |seed| {
                                let (seed, mut expected) = (exit.adjoint(seed), last);
                #(let mut #tangents = #borders.open();)*
                for ((#(#kept,)*), iterations0) in checkpoints.backwards() { #replay }
                (#(#borders.close(#tangents),)*)
            });
        );
        let (pullback, seed) =
            (self.record(code!(self.span => pullback)), self.root_adjoint(&result));
        reverse!(self, let (#(#adjoints,)*) = rt::Pullback::run(#pullback, #seed); #back);
        result
    }

    fn enter<'c>(
        &mut self,
        saved: &'c Saved,
        adjoints: &mut Vec<Ident>,
        back: &mut TokenStream,
    ) -> Crossing<'c> {
        let (name, kept) = (&saved.name, self.name("kept"));
        if saved.how == Saving::Read {
            self.at(saved.borrow.span, |this| {
                forward!(this,
                    let #kept = rt::probe(&#name).kept(&#name);
                                        rt::probe(#kept.original(&#name)).confirm_kept(&#kept, &#name);
                );
                this.require_unchanging(name);

            });
        }
        let border = self.slots.contains_key(&saved.var).then(|| {
            let operand = self.expr(&saved.borrow, Use::Value);
            let (borrow, adjoint) = (self.reach(operand, Reach::Shared), self.name("adjoint"));
            let ((shadow, step), value) = (self.pass(&borrow, &adjoint), &borrow.value);
            let (border, tangent) = (self.name("border"), self.name("tangent"));
            forward!(self, rt::tie(rt::probe(&#value).shadow_kind(), &#shadow););
            match saved.how {
                Saving::Read => {
                    forward!(self, let #border = rt::Entry::new(tape, &#value, #shadow);)
                }
                _ => forward!(self, let #border = rt::State::new(tape, &*#value, #shadow);),
            }
            adjoints.push(adjoint);
            back.extend(step);
            (border, tangent)
        });
        Crossing { saved, kept, border }
    }

    /// One copy of a variable that is only read serves all stretches, so no cell in it may change.
    fn require_unchanging(&mut self, name: &Ident) {
        let fault = Fault {
            wanted: "Unchanging",
            message: &format!(
                "`checkpoint!` cannot replay a change to a cell or a lock in `{name}`"
            ),
            label: "may change it",
            advice: "keep that state in a `let mut` variable",
            blame: Blame::at(self.span),
        };
        let core = code!(self.span => rt::probe(rt::probe(&#name).core(&#name)));
        let verdict = code!(self.span => rt::question((#core.has_cell(), rt::unknown::<rt::Yes>())).verdict());
        let check = self.check(&fault, &[verdict]);
        forward!(self, #check);
    }

    /// A copy of a variable that the code changes, and the statement that renews its shadow.
    fn changing(&self, Crossing { saved, border, .. }: &Crossing) -> (TokenStream, TokenStream) {
        let (name, border) = (&saved.name, border.iter().map(|(border, _)| border));
        let (value, how) = match saved.how {
            Saving::ChangedBehind => {
                (code!(self.span => &*#name), code!(self.span => MutableReferent))
            }
            _ => (code!(self.span => &#name), code!(self.span => Itself)),
        };
        (
            code!(self.span => {
                let kept = rt::keep(#value, rt::#how);
                rt::probe(#value).confirm_kept(&kept, #value);
                kept
            }),
            code!(self.span => #(let #border = #border.changed(tape, #value);)*),
        )
    }

    fn digest(&self, values: impl Iterator<Item = TokenStream>) -> TokenStream {
        let start = code!(self.span => rt::Digest::rough());
        values.fold(
            start,
            |digest, value| code!(self.span => rt::probe(&#value).digest(&#value, #digest)),
        )
    }

    /// Takes the adjoints back through one stretch.
    fn replay(&mut self, checkpoint: &Checkpoint, crossings: &[Crossing]) -> TokenStream {
        let parameters = checkpoint.parameters.iter().zip(crossings);
        let parameters: Vec<_> = parameters
            .map(|(it, crossing)| lower::Parameter {
                differentiated: crossing.border.is_some(),
                ..it.clone()
            })
            .collect();
        let program = lower::lower(&parameters, &checkpoint.replay, None, &checkpoint.context);
        // The code has been lowered before, and its errors were reported then.
        let Ok(Derivative { statements, value, shadow, pullback, .. }) =
            super::derivative(&program, None)
        else {
            return TokenStream::new();
        };
        let (mut enter, mut seed, mut leave) = (Vec::new(), Vec::new(), Vec::new());
        let mut outputs = (1..).map(syn::Index::from);
        for (i, Crossing { saved, kept, border }) in crossings.iter().enumerate() {
            let (argument, own, input) =
                (super::value(i), super::shadow(i), names::local("input", i));
            let output = (saved.how != Saving::Read).then(|| outputs.next()).flatten();
            enter.push(code!(self.span => let mut #kept = #kept.again(); let #argument = #kept.variable();));
            let Some((_, tangent)) = border else {
                enter.push(code!(self.span => let #own = rt::NIL;));
                continue;
            };
            enter.push(code!(self.span =>
                let (#input, #own) = rt::replay_input(tape, rt::probe(&#argument).shadow_kind(), &#argument);
            ));
            let i = syn::Index::from(i);
            if let Some(output) = output {
                seed.push(code!(self.span => rt::replay_seed(&#value.#output, &mut adjoint.#output, &#tangent);));
                leave.push(code!(self.span => #tangent = #input.adjoint(adjoints.#i);));
            } else {
                leave.push(code!(self.span => rt::Tangent::add_tangent(&mut #tangent, &#input.adjoint(adjoints.#i));));
            }
        }
        let shadows = (0..crossings.len()).map(super::shadow);
        let state: Vec<_> =
            (0..crossings.len()).filter(|&i| crossings[i].saved.how != Saving::Read).collect();
        let first = self.digest(state.iter().map(|&i| super::value(i).into_token_stream()));
        let last = self.digest(
            (1..=state.len())
                .chain([0])
                .map(syn::Index::from)
                .map(|i| code!(self.span => #value.#i)),
        );
        code!(self.span =>
            let owner = rt::scratch();
            let tape = &owner;
            #(#enter)*
                        let wanted = ::core::mem::replace(&mut expected, #first);
            #statements
            wanted.confirm_replay(#last);
            let mut adjoint = #shadow;
            rt::replay_seed(&#value.0, &mut adjoint.0, &seed);
            #(#seed)*
            let adjoints = rt::Pullback::run(#pullback, adjoint);
            rt::same(adjoints, (#(#shadows,)*));
            #(#leave)*
        )
    }
}

/// The marked code, with `visit` before it, or at the start of each iteration if it is a loop.
fn visiting(marked: &E, visit: &TokenStream) -> TokenStream {
    match syntax::ungrouped(marked) {
        E::ForLoop(syn::ExprForLoop { label, pat, expr, body, .. }) => {
            let item = names::local("item", 0);
            quote::quote!(#label for #item in #expr { #visit let #pat = #item; #body })
        }
        E::While(syn::ExprWhile { label, cond, body, .. }) => {
            quote::quote!(#label loop { #visit if #cond #body else { break } })
        }
        E::Loop(syn::ExprLoop { label, body, .. }) => quote::quote!(#label loop { #visit #body }),
        other => quote::quote!({ #visit #other }),
    }
}
