//! `receiver.name(..)`, where rustc also decides how the receiver is taken.

use super::{Arguments, with_mode};
use crate::emit::place::Reach;
use crate::emit::{Emitter, Use, code, forward};
use crate::ir::{Access, Call, Expr, Kind};
use crate::{names, syntax, vocabulary};
use proc_macro2::TokenStream;
use syn::{Ident, PathArguments};

impl Emitter<'_> {
    pub(super) fn method(
        &mut self,
        call: &Call,
        name: &Ident,
        turbofish: &PathArguments,
        access: Access,
        usage: Use,
        arguments: &mut Arguments,
    ) -> TokenStream {
        let Some((receiver, rest)) = call.operands.split_first() else { return TokenStream::new() };
        if let Some(Expr { kind: Kind::Closure(closure), .. }) = rest.first()
            && vocabulary::takes_error(&syntax::name(name))
        {
            let bindings = closure.function.parameters.iter().flat_map(|it| &it.bindings);
            self.error_parameters.extend(bindings.map(|binding| binding.var));
        }
        let mut operand = self.before(receiver, Use::Value, rest);
        let changed_later = receiver
            .path()
            .is_some_and(|path| rest.iter().any(|later| self.may_change(later, path.root)));
        let is_float_method =
            vocabulary::float_arity(&syntax::name(name)).is_some() || name == "powi";
        if receiver.place().is_none() || (changed_later && is_float_method && !access.lends) {
            operand = self.hold(operand);
        }
        let (witness, guard, before) = (self.name("witness"), self.name("guard"), operand.value());
        // The borrow shows that the arguments do not change a receiver that is copied before them.
        let watch = changed_later && !operand.temporary && !operand.is_indexed();
        // An element that is only read is found before the arguments run, as its bounds may fail.
        let is_found_first = operand.is_indexed() && !access.lends && !changed_later;
        let found = is_found_first.then(|| self.reach(operand.clone(), Reach::Shared));
        if watch {
            forward!(self, let #witness = &#before;);
        }
        let operands = self.evaluate(Some(receiver), rest);
        if watch {
            forward!(self, rt::probe(#witness););
        }
        let reach = if access.lends { Reach::Undecided } else { Reach::Shared };
        let reached = found.unwrap_or_else(|| self.reach(operand, reach));
        self.add_argument(&reached, arguments);
        self.add_arguments(rest, operands, true, arguments);

        let (this, arity) = (&reached.value, call.operands.len());
        let (rule, marker) =
            (names::rule(name, arity), self.method_marker(this, name, arity, access.lends));
        let flag =
            |set: bool| if set { code!(self.span => rt::Yes) } else { code!(self.span => rt::No) };
        let (moves, lends) = (flag(access.moves), flag(access.lends));
        forward!(self,
            let (plain, moved, unique, shared) = if false {
                rt::SHUT.enter();
                rt::gates::<#moves, #lends, _>(#marker)
            } else {
                rt::default()
            };
        );
        let (plain_values, values) = (&arguments.plain[1..], &arguments.ruled[1..]);
        let mut plain = code!(self.span => #this.#name #turbofish(#(#plain_values),*));
        if access.mutable && usage != Use::Discarded {
            let kind = &arguments.kinds[0];
            arguments.kinds[0] = if arguments.has_closure {
                code!(self.span => rt::unique_kind(#kind))
            } else {
                code!(self.span => rt::shared_kind(#kind))
            };
        }
        if access.mutable && usage != Use::Discarded && !arguments.has_closure {
            arguments.gated = true;
            let guarded = crate::emit::plain::read_only(this);
            // The result may borrow from it.
            let declaration = code!(self.span => let #guard;);
            self.declare_outside_scope(declaration);
            plain = code!(self.span => if as_written.is_open() { as_written.enter(); #plain } else {
                read_only.enter();
                #guard = #guarded;
                (*#guard).#name #turbofish(#(#plain_values),*)
            });
        }
        let moved = access.moves.then(|| code!(self.span => if moved.is_open() { moved.enter(); moved.give_as(rt::type_of(&#this), #this) } else));
        let unique = access.lends.then(|| code!(self.span => if unique.is_open() { unique.enter(); unique.give(#this.__unique(), AbsentRule) } else));
        let implementor =
            code!(self.span => struct AbsentRule; impl<V, S> NoRule<V, S> for AbsentRule {});
        let stand_in = self.stand_in(&rule, turbofish, true, (arity, arity - 1), implementor);
        let (turbofish, shadows, held) =
            (with_mode(turbofish), &arguments.shadows, self.name("receiver"));
        forward!(self, let mut #held;);
        let reborrow = ["clone", "clone_by_trait", "to_owned"]
            .iter()
            .any(|it| name == it)
            .then(|| code!(self.span => .__reborrowed()));
        // A borrow of the reference itself could not be returned.
        let borrowed = if self.is_unique_reference(receiver) {
            code!(self.span => (*#this))
        } else {
            this.clone()
        };
        let ruled = code!(self.span =>
            #stand_in
            #held = #moved #unique { shared.enter(); shared.give(#borrowed.__shared() #reborrow, AbsentRule) };
            #held.#rule #turbofish(tape, (#(#shadows,)*), #(#values),*)
        );
        self.at(name.span(), |this| {
            this.either(&syntax::name(name), usage, arguments, plain, ruled)
        })
    }
}
