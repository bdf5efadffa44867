//! The coercions inside a literal argument, as in `f(Some(&vector))`. A derivative evaluates the literal
//! before the call, so a copy of the call that never runs tells each reference and closure its type.

use crate::flatten::expected::lacks_type;
use crate::flatten::{Flattener, Use, confirm};
use crate::ir::{Code, Name};
use crate::names::code;
use crate::tree::{Call, Callee, Expr, Kind, Shape};
use crate::{syntax, vocabulary};
use quote::ToTokens;

/// The parts of a literal that has no declared fields, or of a borrow of one.
fn parts(expr: &Expr) -> &[Expr] {
    match &expr.kind {
        Kind::Build { shape: Shape::Tuple | Shape::Array | Shape::Present, operands, .. } => {
            operands
        }
        Kind::Borrow { place, .. } => parts(place),
        _ => &[],
    }
}

/// Whether a copy of `expr` surely means the same, and is short.
fn can_copy(expr: &Expr) -> bool {
    expr.facts.effects.jumps.is_empty()
        && !syntax::contains(&expr.source, |it| matches!(it, syn::Expr::Closure(_)))
}

impl Flattener<'_> {
    /// Gives the type of the copy's result, if the real call must have the same.
    pub(super) fn expect_arguments(&mut self, call: &Call) -> Option<Name> {
        let (receiver, arguments): (&[Expr], &[Expr]) =
            call.operands.split_at(usize::from(matches!(call.callee, Callee::Method { .. })));
        let (open, copied): (Vec<&Expr>, Vec<&Expr>) =
            call.operands.iter().partition(|it| lacks_type(it, call));
        if (open.is_empty() && !arguments.iter().any(|it| self.has_reference(it)))
            || !copied.into_iter().all(can_copy)
        {
            return None;
        }
        // A chain has another type in the derivative.
        let is_chain: bool = receiver.iter().any(|it| it.place().is_none());
        let callee: Code = match (&call.callee, receiver) {
            (Callee::Method { name, turbofish, .. }, [Expr { source, .. }])
                if !(is_chain
                    && vocabulary::is_common_method(&syntax::name(name), call.operands.len())) =>
            {
                code!(self.span => (#source).#name #turbofish)
            }
            (Callee::Free(path) | Callee::Associated { path, certain: false }, _) => {
                path.to_token_stream()
            }
            _ => return None,
        };
        let arguments: Vec<Code> =
            arguments
                .iter()
                .map(|it| {
                    if lacks_type(it, call) {
                        self.noting_closure(it)
                    } else {
                        self.noting_parts(it)
                    }
                })
                .collect();
        let result: Name = self.witness();
        confirm!(self, if false { rt::UNTAKEN.enter(); rt::tie(#result, &#callee(#(#arguments),*)); });
        (!is_chain).then_some(result)
    }

    /// Stands for an argument with a closure, and notes its type.
    fn noting_closure(&mut self, argument: &Expr) -> Code {
        let kind: Name = self.witness();
        self.expect(argument, kind);
        code!(argument.span => rt::typed(#kind, rt::conjure()))
    }

    fn has_reference(&self, literal: &Expr) -> bool {
        self.is_involved(literal, Use::Value)
            && parts(literal).iter().any(|it| self.may_be_coerced(it) || self.has_reference(it))
    }

    fn may_be_coerced(&self, part: &Expr) -> bool {
        match &part.kind {
            Kind::Borrow { .. } => true,
            Kind::Place(_) => part.path().is_some_and(|path| {
                path.parts.is_empty() && self.program.variables[path.root.0].reference
            }),
            _ => {
                !self.is_involved(part, Use::Value)
                    && syntax::contains(&part.source, |it| matches!(it, syn::Expr::Reference(_)))
            }
        }
    }

    /// A copy of `expr` that notes the type of each part that may be coerced.
    fn noting_parts(&mut self, expr: &Expr) -> Code {
        match &expr.kind {
            _ if !self.has_reference(expr) => expr.source.to_token_stream(),
            Kind::Borrow { mutable, place } => {
                let (mutability, place): (Option<Code>, Code) =
                    (mutable.then(|| code!(self.span => mut)), self.noting_parts(place));
                code!(expr.span => &#mutability #place)
            }
            Kind::Build { operands, form, .. } => {
                form.filled(&operands.iter().map(|it| self.noting(it)).collect::<Vec<Code>>())
            }
            _ => expr.source.to_token_stream(),
        }
    }

    fn noting(&mut self, part: &Expr) -> Code {
        let copy: Code = self.noting_parts(part);
        if self.may_be_coerced(part) {
            let kind: Name = self.witness();
            self.expected.insert(part.id, kind);
        }
        self.as_expected(part, copy)
    }
}
