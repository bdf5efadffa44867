//! Calls: `(y, sy, pullback) = rule(tape, shadows, arguments)`.

mod arguments;
mod coercions;
mod function;
mod method;
mod nested;

use super::{Flattener, Operand, Use};
use crate::ir::{self, Code, Name, Op, Plain, Turbofish};
use crate::names::code;
use crate::tree::{Call, Callee, Expr, Path};
use crate::{check, syntax, vocabulary};
use arguments::Arguments;
use quote::format_ident;
use syn::{GenericArgument, Ident, PathArguments};

impl Flattener<'_> {
    pub(super) fn call(
        &mut self,
        expr: &Expr,
        call: &Call,
        usage: Use,
        ty: Option<&syn::Type>,
    ) -> Operand {
        let activity = &self.program.activity;
        let has_effect: bool = activity.any_active(&call.changes)
            || (usage == Use::Discarded && activity.any_active(&expr.facts.flows));
        if usage != Use::Value && !has_effect && !matches!(call.callee, Callee::Operator(_)) {
            let result: Operand = self.plain_call(expr, call);
            self.confirm(self.checker().cell_check(&expr.source));
            return result;
        }
        self.callees.extend(call.name().cloned());
        let mut arguments = Arguments::new(expr, usage, ty, check::has_handovers(call));
        arguments.foreseen = self.expect_arguments(call);
        let callee: ir::Callee = match &call.callee {
            Callee::Method { name, turbofish, receiver, .. } => {
                let turbofish =
                    turbofish.clone().map(PathArguments::AngleBracketed).unwrap_or_default();
                self.method(call, name, turbofish, *receiver, &mut arguments)
            }
            Callee::Free(path) => self.free_function(call, path, &mut arguments),
            Callee::Associated { path, certain: true } => {
                self.ruled_function(call, path, &mut arguments)
            }
            Callee::Associated { path, .. } => self.associated(call, path, &mut arguments),
            Callee::Builtin(path) => self.builtin(call, path, ty, &mut arguments),
            Callee::Operator(nested) => self.nested_operator(call, nested, &mut arguments),
            Callee::Value => self.function_call(call, &mut arguments),
        };
        if call.name().is_some_and(|name| vocabulary::stores(&syntax::name(name))) {
            for (stored, kind) in call.operands.iter().zip(&arguments.given).skip(1) {
                self.confirm(self.checker().lent_field_check(stored, kind, &arguments.given[0]));
            }
        }
        let ((result, value, shadow), Arguments { ruled, shadows, handovers, .. }) =
            (self.temporary(), arguments);
        let (record, it) =
            (shadow.with_role("r"), Box::new(ir::Call { callee, values: ruled, shadows }));
        self.confirm(self.checker().predicate_variables_check(&expr.source));
        self.push(Op::Call { value, shadow, record, it });
        self.confirm(self.checker().handover_checks(call, handovers.unwrap_or_default()));
        self.confirm(self.checker().text_check(&expr.source));
        self.note_extreme(expr, record);
        result
    }

    /// A call that is of no concern itself, but has an operand that is.
    fn plain_call(&mut self, expr: &Expr, call: &Call) -> Operand {
        let operands: Vec<Operand> = match (&call.callee, call.operands.split_first()) {
            (Callee::Method { .. } | Callee::Value, Some((receiver, rest)))
                if receiver.place().is_some() =>
            {
                self.place_and_arguments(receiver, rest)
            }
            _ => self.operands(&call.operands, Use::Observed),
        };
        let values: Vec<Code> = operands.iter().map(Operand::value).collect();
        let rebuilt: Code = match (&call.callee, &values[..]) {
            (Callee::Method { path: Some(path), .. }, _) => code!(self.span => #path(#(#values),*)),
            (Callee::Method { name, turbofish, .. }, [receiver, rest @ ..]) => {
                code!(self.span => #receiver.#name #turbofish(#(#rest),*))
            }
            (Callee::Value, [function, rest @ ..]) => code!(self.span => (#function)(#(#rest),*)),
            (Callee::Free(path) | Callee::Associated { path, .. }, _) => {
                code!(self.span => #path(#(#values),*))
            }
            (Callee::Builtin(path), _) => {
                let mut name: Option<syn::PathSegment> = path.path.segments.last().cloned();
                // The last is the type of a shadow.
                if let Some(PathArguments::AngleBracketed(list)) =
                    name.as_mut().map(|it| &mut it.arguments)
                {
                    list.args.pop();
                }
                code!(self.span => rt::plain_functions::#name(#(#values),*))
            }
            _ => Code::new(),
        };
        self.evaluated(self.checker().watched_call(expr, rebuilt))
    }

    /// A receiver stays in its place, as the call may change it.
    fn place_and_arguments(&mut self, receiver: &Expr, rest: &[Expr]) -> Vec<Operand> {
        let place: Operand = self.before(receiver, Use::Observed, rest);
        let may_change = |path: Path| rest.iter().any(|later| self.may_change(later, path.root));
        let witness: Option<Name> =
            receiver.path().is_some_and(may_change).then(|| self.watch_receiver(&place));
        let arguments: Vec<Operand> = self.operands(rest, Use::Observed);
        self.end_watch(witness.as_slice());
        [place].into_iter().chain(arguments).collect()
    }

    /// The arm that calls `name` if it has no rule.
    fn plain_arm(&self, name: &Ident, arguments: &Arguments) -> Plain {
        let checker = self.checker();
        let kinds =
            checker.with_errors(arguments.call, &arguments.plain, &arguments.kinds).into_iter();
        let judgement: Code = checker.plain_result(name, &arguments.call.source, arguments.usage);
        Plain {
            values: arguments.plain.clone(),
            kinds: kinds
                .rfold(code!(self.span => ()), |rest, kind| code!(self.span => (#kind, #rest))),
            selects: arguments.selects,
            result: arguments.result.filter(|ty| is_plain_data(ty)).cloned(),
            judgement: match arguments.foreseen {
                Some(kind) => code!(self.span => { rt::tie(#kind, &_value); #judgement }),
                None => judgement,
            },
        }
    }

    /// The syntax of a generic argument does not always tell whether it is a type.
    fn turbofish(&self, arguments: PathArguments) -> Turbofish {
        let given = if let PathArguments::AngleBracketed(list) = &arguments {
            Some(&list.args)
        } else {
            None
        };
        let is_constant = |ty: &syn::Type| {
            syntax::type_head(ty).is_some_and(|(name, _)| self.program.is_constant(&name))
        };
        let parameter = |(i, argument): (usize, &GenericArgument)| {
            let name: Ident = format_ident!("G{i}");
            match argument {
                GenericArgument::Const(syn::Expr::Lit(syn::ExprLit {
                    lit: syn::Lit::Bool(_),
                    ..
                })) => {
                    code!(self.span => const #name: bool)
                }
                GenericArgument::Const(_) => code!(self.span => const #name: usize),
                GenericArgument::Type(ty) if is_constant(ty) => {
                    code!(self.span => const #name: usize)
                }
                _ => code!(self.span => #name: ?::core::marker::Sized),
            }
        };
        Turbofish {
            parameters: given.into_iter().flatten().enumerate().map(parameter).collect(),
            arguments,
        }
    }
}

fn is_plain_data(ty: &syn::Type) -> bool {
    let names: Vec<Ident> = syntax::identifiers(quote::quote!(#ty));
    !syntax::types::may_coerce(ty)
        && !names.is_empty()
        && names.iter().all(|name| vocabulary::is_float_type(&syntax::name(name)))
}
