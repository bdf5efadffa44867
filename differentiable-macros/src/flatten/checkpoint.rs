//! `checkpoint!`. Reverse mode runs the code plainly and keeps copies of its variables. The way back
//! replays it from them.

use super::place::Reached;
use super::{Flattened, Flattener, Operand, Options, Use, confirm};
use crate::check::Demand;
use crate::ir::{self, Checkpointed, Code, Name, Op, Reach, Transfer};
use crate::names::{self, code};
use crate::tree::Parameter;
use crate::tree::{Checkpoint, Saved, Saving};
use crate::{lower, syntax};
use quote::{ToTokens, quote};
use syn::Expr as E;

impl Flattener<'_> {
    pub(super) fn checkpoint(&mut self, checkpoint: &Checkpoint, usage: Use) -> Operand {
        self.by_mode(usage, &checkpoint.recorded, |this| {
            let variables: Vec<Checkpointed> =
                checkpoint.saved.iter().map(|saved| this.enter(saved)).collect();
            let changing = variables.iter().filter(|it| it.how != Saving::Read);
            let copies = changing.map(|it| this.copy_of(it));
            let visit: Code = code!(this.span => checkpoints.visit(|| (#(#copies,)*)););
            let plain: Code = visiting(&checkpoint.recorded.source, &visit);
            let replay: Option<ir::Function> = this.replay(checkpoint, &variables);
            let (result, value, shadow) = this.temporary();
            let it = Box::new(ir::Checkpoint { variables, plain, replay });
            this.push(Op::Checkpoint { value, shadow, record: shadow.with_role("r"), it });
            result
        })
    }

    fn enter(&mut self, saved: &Saved) -> Checkpointed {
        let (name, copy): (&syn::Ident, Name) = (&saved.name, self.name("kept"));
        if saved.how == Saving::Read {
            self.at(saved.borrow.span, |this| {
                super::plain!(this,
                    let #copy = rt::probe(&#name).kept(&#name);
                    rt::probe(#copy.original(&#name)).confirm_kept(&#copy, &#name);
                );
                this.confirm(this.checker().unchanging_check(name));
            });
        }
        let border: Option<(Name, Name)> = self.shadows.contains_key(&saved.var).then(|| {
            let operand: Operand = self.expr(&saved.borrow, Use::Value);
            let borrow: Reached = self.reach(operand, Reach::Shared);
            let (shadow, border, value) =
                (self.transfer(&borrow, Transfer::Pass), self.name("border"), &borrow.value);
            confirm!(self, rt::tie(rt::probe(&#value).shadow_kind(), &#shadow););
            let code: Code = match saved.how {
                Saving::Read => {
                    code!(self.span => let #border = rt::Entry::new(tape, &#value, #shadow);)
                }
                _ => code!(self.span => let #border = rt::State::new(tape, &*#value, #shadow);),
            };
            self.push(Op::Define { names: vec![border], code });
            (border, shadow)
        });
        Checkpointed { name: name.clone(), how: saved.how, copy, border }
    }

    /// A copy of a variable that the code changes.
    fn copy_of(&self, variable: &Checkpointed) -> Code {
        let value: Code = variable.borrowed(self.span);
        let how: Code = match variable.how {
            Saving::ChangedBehind => code!(self.span => rt::MutableReferent),
            _ => code!(self.span => rt::Itself),
        };
        code!(self.span => { let kept = rt::keep(#value, #how); rt::probe(#value).confirm_kept(&kept, #value); kept })
    }

    fn replay(
        &mut self,
        checkpoint: &Checkpoint,
        variables: &[Checkpointed],
    ) -> Option<ir::Function> {
        let parameters: Vec<Parameter> = (checkpoint.parameters.iter().zip(variables))
            .map(|(it, variable)| Parameter {
                differentiated: variable.border.is_some(),
                ..it.clone()
            })
            .collect();
        let program = lower::lower(&parameters, &checkpoint.replay, None, &checkpoint.context);
        let options = Options { result: None, demand: &Demand::default(), ..*self.options };
        // The code has been flattened before, and its errors were reported then.
        let Flattened { function, errors, .. } = super::flatten(&program, &options, self.names);
        let is_new: bool = self.errors.is_empty();
        self.errors.extend(errors.iter().filter(|_| is_new).cloned());
        errors.is_empty().then_some(function)
    }
}

/// The marked code, with `visit` before it, or at the start of each iteration if it is a loop.
fn visiting(marked: &E, visit: &Code) -> Code {
    match syntax::ungrouped(marked) {
        E::ForLoop(syn::ExprForLoop { label, pat, expr, body, .. }) => {
            let item: syn::Ident = names::local("item", 0);
            quote!(#label for #item in #expr { #visit let #pat = #item; #body })
        }
        E::While(syn::ExprWhile { label, cond, body, .. }) => {
            quote!(#label loop { #visit if #cond #body else { break } })
        }
        E::Loop(syn::ExprLoop { label, body, .. }) => quote!(#label loop { #visit #body }),
        other => {
            let other: Code = other.to_token_stream();
            quote!({ #visit #other })
        }
    }
}
