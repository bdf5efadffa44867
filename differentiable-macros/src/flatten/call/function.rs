//! Calls of free and associated functions, and of function values.

use super::Arguments;
use crate::flatten::operands::Around;
use crate::flatten::place::Reached;
use crate::flatten::{Flattener, Operand, Use};
use crate::ir::{Argument, Callee, Code, Name, Plain, Reach, Turbofish};
use crate::names::code;
use crate::syntax;
use crate::tree::{Call, Kind};
use syn::{ExprPath, Ident};

impl Flattener<'_> {
    /// Evaluates the arguments of a call by `path`, which may have no rule.
    fn by_path(
        &mut self,
        call: &Call,
        path: &ExprPath,
        arguments: &mut Arguments,
    ) -> (Turbofish, Plain) {
        self.arguments(&call.operands, true, arguments);
        let unnamed = || Ident::new("function", self.span).into();
        let last: syn::PathSegment = path.path.segments.last().cloned().unwrap_or_else(unnamed);
        (self.turbofish(last.arguments), self.plain_arm(&last.ident, arguments))
    }

    pub(super) fn free_function(
        &mut self,
        call: &Call,
        path: &ExprPath,
        arguments: &mut Arguments,
    ) -> Callee {
        let (turbofish, plain) = self.by_path(call, path, arguments);
        Callee::Free { path: path.clone(), turbofish, plain }
    }

    pub(super) fn associated(
        &mut self,
        call: &Call,
        path: &ExprPath,
        arguments: &mut Arguments,
    ) -> Callee {
        let (turbofish, plain) = self.by_path(call, path, arguments);
        let first: Code =
            match (call.operands.first().map(|first| &first.kind), arguments.ruled.first()) {
                (Some(kind), Some(Argument::Code(first)))
                    if matches!(kind, Kind::Place(_) | Kind::Borrow { .. })
                        || is_variable(first) =>
                {
                    code!(self.span => rt::type_of(&#first))
                }
                _ => code!(self.span => rt::unknown::<()>()),
            };
        Callee::Associated { path: path.clone(), turbofish, first, plain }
    }

    pub(super) fn ruled_function(
        &mut self,
        call: &Call,
        path: &ExprPath,
        arguments: &mut Arguments,
    ) -> Callee {
        // A container's shadow is made of its contents' canonical one.
        if let (Some("new"), [value]) =
            (syntax::segment(&path.path, 0).as_deref(), &call.operands[..])
        {
            let operand: Operand = self.expr(value, Use::Value);
            let operand: Operand = self.hold_canonical(operand);
            self.add_argument(operand, arguments);
        } else {
            self.arguments(&call.operands, false, arguments);
        }
        Callee::Ruled(path.clone())
    }

    pub(super) fn builtin(
        &mut self,
        call: &Call,
        path: &ExprPath,
        ty: Option<&syn::Type>,
        arguments: &mut Arguments,
    ) -> Callee {
        let name: String = syntax::segment(&path.path, 0).unwrap_or_default();
        let element = ty.and_then(syntax::type_head).and_then(|(_, element)| element);
        let array: Option<syn::Type> = element
            .filter(|_| name == "vec_from_array")
            .map(|element| syn::parse_quote!([#element; _]));
        for (i, expr) in call.operands.iter().enumerate() {
            let operand: Operand = self.typed_expr(expr, Use::Value, array.as_ref());
            let is_stored: bool = (i == 0
                && !["num_cast", "from_f32", "from_f64", "iterated"].contains(&&*name))
                || (i == 1 && name == "gather");
            let operand: Operand =
                if is_stored { self.hold_canonical(operand) } else { self.hold(operand) };
            self.add_argument(operand, arguments);
        }
        Callee::Builtin(path.clone())
    }

    pub(super) fn function_call(&mut self, call: &Call, arguments: &mut Arguments) -> Callee {
        let Some((function, rest)) = call.operands.split_first() else {
            return Callee::Expanded(Code::new());
        };
        let mut operand: Operand = self.before(function, Use::Value, rest);
        if function.place().is_none() {
            operand = self.hold(operand);
        }
        let loan: Option<Name> = self.watch_base(function, &Vec::from_iter(rest));
        // Nothing may run between announcing the shadows and the call.
        let around = Around { is_followed: true, ..Around::default() };
        let operands: Vec<Operand> =
            self.operands_with(around, rest, Use::Value, |this, it, _| this.expr(it, Use::Value));
        for (operand, expr) in operands.into_iter().zip(rest) {
            let stays: bool = expr.place().is_some() && !operand.is_indexed();
            let operand: Operand = if stays { operand } else { self.hold(operand) };
            self.add_argument(operand, arguments);
        }
        self.end_watch(loan.as_slice());
        let Reached { site, value, .. } = self.reach(operand, Reach::Undecided);
        Callee::Value { function: value, shadow: site }
    }
}

fn is_variable(value: &Code) -> bool {
    syn::parse2::<Ident>(value.clone())
        .is_ok_and(|name| !syntax::is_capitalised(&syntax::name(&name)))
}
