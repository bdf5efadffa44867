//! Closures and functions as values.

use super::place::Reached;
use super::{Flattener, Operand, plain};
use crate::ir::{self, Code, Name, Op, Reach, Transfer};
use crate::names::{self, code};
use crate::tree::{Closure, Expr};
use crate::{lookup, syntax};
use quote::ToTokens;
use syn::{Ident, Pat};

/// A closure that is written in the place of an argument, where rustc infers its parameters' types.
pub(super) struct Inline {
    pub plain: Code,
    pub derivative: Box<ir::Closure>,
    /// The types of the shadows of what it captures.
    pub captures: Vec<Code>,
    pub shadow: Name,
}

impl Flattener<'_> {
    pub(super) fn closure(&mut self, expr: &Expr, closure: &Closure) -> Operand {
        let Inline { derivative, shadow, .. } = self.inline_closure(expr, closure, false, None);
        self.push(Op::Closure { value: shadow.with_role("v"), it: derivative });
        Operand::temporary(shadow, self.span)
    }

    /// `beside_plain` says that the plain closure is type-checked first, in another arm. `wanted` is
    /// the type of the shadow that the callee asks for, if rustc would compare the two too late.
    pub(super) fn inline_closure(
        &mut self,
        expr: &Expr,
        closure: &Closure,
        beside_plain: bool,
        wanted: Option<Name>,
    ) -> Inline {
        // With its types known it captures no witness, and so still coerces to a function pointer.
        let beside_plain: bool = beside_plain && closure.signature.is_none();
        let outer_shadows = self.shadows.clone();
        let (captures, loans): (Vec<Code>, Code) =
            (self.capture(expr, closure), self.loans_of(closure));
        let (shadow, kind): (Name, Code) = self.closure_shadow(expr, closure);
        let (tie_inputs, tie_output) =
            if beside_plain { self.witnesses(closure) } else { Default::default() };
        let pinned =
            closure.captures.iter().filter_map(|var| self.shadows.get(var)).filter(|it| it.pinned);
        let pinned: Vec<Name> = pinned.map(|shadow| shadow.name).collect();
        let function: ir::Function = self.repeatable(|this| this.function(&closure.function, None));
        self.shadows = outer_shadows;

        let home: Option<Name> = closure.has_one_body.then(|| self.name("home"));
        if let Some(name) = home {
            self.push(Op::Define {
                names: vec![name],
                code: code!(self.span => let #name = tape.either();),
            });
        }
        let unique: Vec<Name> = self.state_markers(expr, closure);

        let (header, original): (Code, Code) = self.header_and_body(closure);
        let wanted = wanted.filter(|_| beside_plain).into_iter();
        let derivative = ir::Closure {
            prologue: code!(self.span => #(rt::question((#kind, #wanted)).take_signature();)* #(rt::probe(&#unique);)* #loans #tie_inputs),
            epilogue: if closure.has_one_body { Code::new() } else { tie_output.clone() },
            plain: match closure.has_one_body {
                true => {
                    code!(self.span => ::core::unreachable!())
                }
                false => original.clone(),
            },
            header: header.clone(),
            infers_shadows: !beside_plain,
            kind,
            home,
            captures: pinned,
            expected: None,
            function,
        };
        let plain: Code =
            code!(self.span => #header { #tie_inputs let result = #original; #tie_output result });
        Inline { plain, derivative: Box::new(derivative), captures, shadow }
    }

    /// Copies of a `move` closure would have states of their own, but one shadow. These captures forbid a
    /// copy if it changes a variable, or owns a cell.
    fn state_markers(&mut self, expr: &Expr, closure: &Closure) -> Vec<Name> {
        let mut markers: Vec<Name> = Vec::new();
        for &var in closure.captures.iter().filter(|_| closure.syntax.capture.is_some()) {
            let (variable, shadow) = (&self.program.variables[var.0], self.shadows.get(&var));
            let marker: Code = match shadow.copied() {
                Some(_) if expr.facts.effects.changes_variable(var) => {
                    code!(self.span => rt::ClosureWithDerivativeState)
                }
                Some(shadow) if !variable.reference && !variable.known.is_numeric => {
                    let owned = Operand::bare(Some(shadow), self.span);
                    let kind: Code = self.reach(owned, Reach::Shared).kind();
                    code!(self.span => rt::Captured(#kind))
                }
                _ => continue,
            };
            let name: Name = self.name("unique");
            plain!(self, let #name = #marker;);
            markers.push(name);
        }
        markers
    }

    /// Also gives the type of the shadow, as a value that the closure may capture.
    fn closure_shadow(&mut self, expr: &Expr, closure: &Closure) -> (Name, Code) {
        let (shadow, kind): (Name, Name) = (self.name("s"), self.name("kind"));
        let new: Ident =
            quote::format_ident!("{}", if self.changes_active(expr) { "CHANGING" } else { "NEW" });
        let signature: Code = closure.signature.clone().unwrap_or(code!(self.span => _));
        // It may become a predicate, which runs as plain code.
        let contents = self.checker().contents_of(&closure.captures).into_iter();
        let code = code!(self.span => let mut #shadow: #signature = rt::Function::#new #(.capturing(#contents))*; let #kind = rt::type_of(&#shadow););
        self.push(Op::Define { names: vec![shadow], code });
        let known = closure.signature.as_ref().map(|ty| code!(self.span => rt::unknown::<#ty>()));
        (shadow, known.unwrap_or_else(|| kind.into_token_stream()))
    }

    /// In an arm that has no rule, nothing else would tell the derivative its types. Gives code for the
    /// start of both closures, and for their ends.
    fn witnesses(&mut self, closure: &Closure) -> (Code, Code) {
        let inputs: Vec<Name> =
            closure.syntax.inputs.iter().map(|_| self.name("witness")).collect();
        let (output, values) = (self.name("witness"), (0..inputs.len()).map(names::argument));
        inputs.iter().chain([&output]).for_each(|&witness| self.push(Op::Witness { witness }));
        (
            code!(self.span => if false { rt::UNTAKEN.enter(); #(rt::tie(#inputs, &#values);)* }),
            code!(self.span => if false { rt::UNTAKEN.enter(); rt::tie(#output, &result); }),
        )
    }

    /// The closure as it was written, with plain names for its parameters.
    fn header_and_body(&self, closure: &Closure) -> (Code, Code) {
        let syn::ExprClosure { capture, inputs: patterns, output, body, .. } = &closure.syntax;
        let values: Vec<Ident> = (0..patterns.len()).map(names::argument).collect();
        let inputs = values.iter().zip(patterns).map(|(value, pattern)| match pattern {
            Pat::Type(syn::PatType { ty, .. }) => code!(self.span => #value: #ty),
            _ => value.to_token_stream(),
        });
        // Without captures it may as well own the type witnesses, and so stay `'static`.
        let capture =
            (capture.is_some() || closure.captures.is_empty()).then(|| code!(self.span => move));
        let (borrow, patterns, body) = (&closure.borrow, patterns.iter(), syntax::tail(body));
        (
            code!(self.span => #borrow #capture |#(#inputs),*| #output),
            code!(self.span => { #(let #patterns = #values;)* #body }),
        )
    }

    /// A `move` closure gets pinned copies. What any other captures is pinned already.
    fn capture(&mut self, expr: &Expr, closure: &Closure) -> Vec<Code> {
        let mut kinds: Vec<Code> = Vec::new();
        for &var in &closure.captures {
            let Some(&shadow) = self.shadows.get(&var) else { continue };
            let from: Reached = self.reach(Operand::bare(Some(shadow), self.span), Reach::Shared);
            let kind: Code = from.kind();
            kinds.push(match expr.facts.effects.changes_variable(var) {
                true => code!(self.span => rt::unique_kind(#kind)),
                false => code!(self.span => rt::shared_kind(#kind)),
            });
            if closure.syntax.capture.is_some() {
                let copy: Name = self.transfer(&from, Transfer::Copy);
                let pinned = self.pin(copy);
                self.shadows.insert(var, pinned);
            }
        }
        kinds
    }

    pub(super) fn function_value(&mut self, path: &syn::ExprPath) -> Operand {
        self.callees.extend(path.path.segments.last().map(|last| last.ident.clone()));
        let ((operand, value, shadow), companion) =
            (self.temporary(), lookup::companion(path, self.span));
        let code: Code = code!(self.span =>
            let (companion, function) = (#companion, #path);
            rt::probe(&companion).confirm(&function);
            let (mut #value, mut #shadow) = companion.__value(function);
        );
        self.push(Op::Define { names: vec![shadow], code });
        operand
    }
}
