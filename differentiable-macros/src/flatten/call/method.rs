//! `receiver.name(..)`, where rustc also decides how the receiver is taken.

use super::Arguments;
use crate::flatten::place::Reached;
use crate::flatten::{Flattener, Operand, Use};
use crate::ir::{Callee, Code, Name, Reach, Transfer};
use crate::names::{self, code};
use crate::source::{self, Declaration, Float};
use crate::tree::{Access, Call, Expr, Kind};
use crate::{lower, syntax, vocabulary};
use syn::{Ident, PathArguments};

impl Flattener<'_> {
    pub(super) fn method(
        &mut self,
        call: &Call,
        name: &Ident,
        turbofish: PathArguments,
        access: Access,
        arguments: &mut Arguments,
    ) -> Callee {
        let Some((receiver, rest)) = call.operands.split_first() else {
            return Callee::Expanded(Code::new());
        };
        if let Some(Expr { kind: Kind::Closure(closure), .. }) = rest.first()
            && vocabulary::takes_error(&syntax::name(name))
        {
            let bindings = closure.function.parameters.iter().flat_map(|it| &it.bindings);
            self.error_parameters.extend(bindings.map(|binding| binding.var));
        }
        let this: Code = self.receiver_and_arguments(receiver, name, rest, access, arguments);
        if let crate::tree::Callee::Method { path: Some(path), .. } = &call.callee {
            return self.of_number_trait(path, name, arguments);
        }
        if let Some(float) =
            crate::analysis::float_receiver(call).filter(|_| !arguments.has_closure)
        {
            let values: &[Code] = &arguments.plain[1..];
            let written =
                (float == Float::Generic).then(|| code!(self.span => #this.#name(#(#values),*)));
            return Callee::Float { name: name.clone(), written };
        }
        let may_only_read: bool = access.mutable && arguments.usage != Use::Discarded;
        if let (Some(kind), true) = (arguments.kinds.first_mut(), may_only_read) {
            *kind = match arguments.has_closure {
                true => code!(self.span => rt::unique_kind(#kind)),
                false => code!(self.span => rt::shared_kind(#kind)),
            };
        }
        let guard: Option<Name> =
            (may_only_read && !arguments.has_closure).then(|| self.name("guard"));
        if let Some(guard) = guard {
            arguments.selects = true;
            // The result may borrow from it.
            self.declare_outside_scope(code!(self.span => let #guard;));
        }
        // The rules that every type has would take a `&mut` for their own.
        let is_of_every_type: bool =
            matches!(&*syntax::name(name), "clone" | "clone_by_trait" | "to_owned");
        let reborrow: Option<Code> = is_of_every_type.then(|| code!(self.span => .__reborrowed()));
        let shared: Code = if self.is_unique_reference(receiver) {
            // A borrow of the reference itself could not be returned.
            code!(self.span => (*#this).__shared() #reborrow)
        } else {
            code!(self.span => #this.__shared() #reborrow)
        };
        let plain = self.at(name.span(), |this| this.plain_arm(name, arguments));
        let (turbofish, holder) = (self.turbofish(turbofish), self.name("receiver"));
        Callee::Method { name: name.clone(), turbofish, access, shared, holder, guard, plain }
    }

    /// The rule of `Float::name` or the like.
    fn of_number_trait(&self, path: &syn::ExprPath, name: &Ident, arguments: &Arguments) -> Callee {
        let Some(owner) = lower::qualifier(path).filter(|owner| owner != "Float") else {
            return Callee::Float { name: name.clone(), written: None };
        };
        let (bound, rule) =
            (quote::format_ident!("{owner}Bound"), names::rule(name, arguments.plain.len()));
        let ((this, rest), shadows) = (arguments.plain.split_at(1), &arguments.shadows);
        Callee::Expanded(
            code!(self.span => rt::#bound::#rule(#(#this)*, tape, (#(#shadows,)*), #(#rest),*)),
        )
    }

    /// Gives a constant temporary a shadow that a method can write to.
    fn with_room(&mut self, temporary: Operand) -> Operand {
        let (from, value): (Reached, &Code) =
            (self.reach(temporary.clone(), Reach::Shared), &temporary.base);
        let wanted: Code = code!(self.span => rt::probe(&#value).wanted_if_owned());
        let shadow: Name = self.transfer(&from, Transfer::Merge(wanted));
        temporary.with_shadow(shadow)
    }

    /// Returns the receiver.
    fn receiver_and_arguments(
        &mut self,
        receiver: &Expr,
        name: &Ident,
        rest: &[Expr],
        access: Access,
        arguments: &mut Arguments,
    ) -> Code {
        let mut operand: Operand = self.before(receiver, Use::Value, rest);
        let changed_later: bool = receiver
            .path()
            .is_some_and(|path| rest.iter().any(|later| self.may_change(later, path.root)));
        let is_float_method: bool = vocabulary::is_float_method(&syntax::name(name));
        if receiver.place().is_none() {
            operand = self.hold(operand);
        } else if changed_later && is_float_method && !access.lends {
            // Behind a `&`, the copy cannot take a change that was meant for the place.
            operand = self.hold(operand);
            let copy: &Code = &operand.base;
            operand.base = code!(self.span => (*&#copy));
        }
        if receiver.place().is_none()
            && operand.shadow.is_none()
            && source::declares(Declaration::Mutator, &syntax::name(name))
        {
            operand = self.with_room(operand);
        }
        // A closure in a variable wants the shadows of its parameters' types.
        if operand.shadow.is_none() && is_given_function_variable(name, rest) {
            operand =
                self.with_room(Operand { base: operand.value(), steps: Vec::new(), ..operand });
        }
        let is_watched: bool = changed_later && !operand.temporary;
        // An element that is only read is found before the arguments run, as its bounds may fail.
        let is_found_first: bool = operand.is_indexed() && !access.lends && !changed_later;
        let found: Option<Reached> = match access.must_lend {
            true => Some(self.reach(operand.clone(), Reach::Unique)),
            false => is_found_first.then(|| self.reach(operand.clone(), Reach::Shared)),
        };
        let witness: Option<Name> = is_watched.then(|| self.watch_receiver(&operand));
        let loan: Option<Name> = (!operand.temporary)
            .then(|| self.watch_base(receiver, &Vec::from_iter(rest)))
            .flatten();
        let operands: Vec<Operand> = self.evaluate(Some(receiver), rest);
        self.end_watch(&Vec::from_iter(witness.into_iter().chain(loan)));
        let reach: Reach = if access.lends { Reach::Undecided } else { Reach::Shared };
        let reached: Reached = found.unwrap_or_else(|| self.reach(operand, reach));
        self.add_reached(&reached, arguments);
        self.offer_unwritten(receiver, arguments);
        self.add_arguments(rest, operands, true, arguments);
        reached.value
    }
}

fn is_given_function_variable(method: &Ident, arguments: &[Expr]) -> bool {
    let takes_function = |position: usize| {
        vocabulary::callback_arity(&syntax::name(method), position, arguments.len()).is_some()
    };
    arguments
        .iter()
        .enumerate()
        .any(|(position, it)| it.path().is_some() && takes_function(position))
}
