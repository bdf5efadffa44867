//! Calls. One that may have no rule holds both the plain call and the rule's, behind selectors that types decide.

use super::forward::unless_written;
use super::{closure, place};
use crate::ir::{Argument, Call, Callee, Code, Name, Plain, Turbofish};
use crate::lookup::{self, Fallback};
use crate::names::{self, code};
use crate::syntax;
use crate::tree::Access;
use proc_macro2::Span;
use syn::{ExprPath, Ident, PathArguments};

/// The arguments of a rule.
struct Arguments {
    values: Vec<Code>,
    /// As a tuple.
    shadows: Code,
    span: Span,
}

/// Statements for before the call, and its outcome: a value, its shadow and a pullback.
pub fn call(Call { callee, values, shadows }: &Call, span: Span) -> (Code, Code) {
    let value = |argument: &Argument| match argument {
        Argument::Code(code) => code.clone(),
        Argument::Closure(it) => closure::closure(it, span),
    };
    let arguments = Arguments {
        values: values.iter().map(value).collect(),
        shadows: names::tuple(shadows, span),
        span,
    };
    let Arguments { values, shadows, .. } = &arguments;
    let outcome: Code = match callee {
        Callee::Method { name, turbofish, access, shared, holder, guard, plain } => {
            let method = Method {
                name,
                turbofish,
                access: *access,
                shared,
                holder: *holder,
                guard: *guard,
                plain,
            };
            return arguments.method(&method);
        }
        Callee::Free { path, turbofish, plain } => {
            return arguments.free_function(path, turbofish, plain);
        }
        Callee::Associated { path, turbofish, first, plain } => {
            return arguments.associated(path, turbofish, first, plain);
        }
        Callee::Float { name, written } => {
            let (rule, (this, rest)) = (names::rule(name, values.len()), values.split_at(1));
            unless_written(
                code!(span => rt::Float(#(#this)*).#rule(tape, #shadows, #(#rest),*)),
                written.as_ref(),
                span,
            )
        }
        Callee::Ruled(path) => {
            let rule: ExprPath = rule_by_path(path, values.len());
            lookup::unless_hidden(path, code!(span => #rule(tape, #shadows, #(#values),*)), span)
        }
        Callee::Builtin(path) => arguments.builtin(path),
        Callee::Value { function, shadow } => {
            let (shadow, nils) = (
                place::site(shadow),
                names::tuple(values.iter().map(|_| code!(span => rt::NIL)), span),
            );
            code!(span => {
                let mut frame = rt::prepare_call(tape, rt::peel(tape, #shadow), #nils, #shadows);
                rt::Call::announce(&mut frame);
                let value = (#function)(#(#values),*);
                let (shadow, pullback) = rt::Call::finish(&mut frame);
                (value, shadow, pullback)
            })
        }
        Callee::Expanded(code) => code.clone(),
    };
    (Code::new(), outcome)
}

struct Method<'a> {
    name: &'a Ident,
    turbofish: &'a Turbofish,
    access: Access,
    shared: &'a Code,
    holder: Name,
    guard: Option<Name>,
    plain: &'a Plain,
}

impl Arguments {
    fn method(
        &self,
        &Method { name, turbofish, access, shared, holder, guard, plain }: &Method,
    ) -> (Code, Code) {
        let (Self { values, shadows, span }, generics) = (self, &turbofish.arguments);
        let ([this, rest @ ..], [_, plain_values @ ..], span) =
            (&values[..], &plain.values[..], *span)
        else {
            return Default::default();
        };
        let flag = |set: bool| if set { code!(span => rt::Yes) } else { code!(span => rt::No) };
        let moves: Code = flag(access.moves);
        let lends: Code =
            if access.must_lend { code!(span => rt::Must) } else { flag(access.lends) };
        let marker: Code = lookup::method_marker(this, name, values.len(), access.lends, span);
        let before: Code = code!(span =>
            let (plain, _moved, _unique, _shared) = if false { rt::UNTAKEN.enter(); rt::selectors::<#moves, #lends, _>(#marker) } else { rt::default() };
            let mut #holder;
        );

        let mut written: Code = code!(span => #this.#name #generics(#(#plain_values),*));
        if let Some(guard) = guard {
            let guarded: Code = lookup::read_only(this);
            written = code!(span => if _as_written.is_taken() { _as_written.enter(); #written } else {
                _read_only.enter();
                #guard = #guarded;
                (*#guard).#name #generics(#(#plain_values),*)
            });
        }
        let moved = access.moves.then(|| code!(span => if _moved.is_taken() { _moved.enter(); _moved.give_as(rt::type_of(&#this), #this) } else));
        let unique = access.lends.then(|| code!(span => if _unique.is_taken() { _unique.enter(); _unique.give(#this.__unique(), AbsentRule) } else));
        let stand_in: Code =
            Fallback::Method(name, values.len()).stand_in(&turbofish.parameters, span);
        let (rule, generics) = (names::rule(name, values.len()), with_mode(generics));
        let ruled: Code = code!(span =>
            #stand_in
            #holder = #moved #unique { _shared.enter(); _shared.give(#shared, AbsentRule) };
            #holder.#rule #generics(plain.__tape(tape), #shadows, #(#rest),*)
        );
        (before, either(plain, written, ruled, name.span()))
    }

    fn free_function(&self, path: &ExprPath, turbofish: &Turbofish, plain: &Plain) -> (Code, Code) {
        let (Self { values, shadows, span }, plain_values) = (self, &plain.values);
        let (span, companion) = (*span, lookup::companion(path, *span));
        let (choice, has_own_generics): (Code, bool) =
            lookup::rule_of_function(path, values.len(), span);
        // Behind a `&mut` the function's type stays the very same, so its bounds still type a closure.
        let before: Code = code!(span =>
            let companion = #companion;
            let function = &mut #path;
            #choice
            let (plain, _, _, _shared) = rt::selectors::<rt::No, rt::No, _>(companion.__marker());
        );
        let generics =
            if has_own_generics { PathArguments::None } else { with_mode(&turbofish.arguments) };
        let stand_in: Code = Fallback::Function(values.len()).stand_in(&turbofish.parameters, span);
        let ruled: Code = code!(span =>
            #stand_in
            _shared.enter();
            rt::probe(&companion).confirm(&*function);
            _shared.give(companion, AbsentRule).__rule #generics(tape, #shadows, #(#values),*)
        );
        (before, either(plain, code!(span => (*function)(#(#plain_values),*)), ruled, span))
    }

    fn associated(
        &self,
        path: &ExprPath,
        turbofish: &Turbofish,
        first: &Code,
        plain: &Plain,
    ) -> (Code, Code) {
        let (Self { values, shadows, span }, plain_values) = (self, &plain.values);
        let (Some(last), span, arity) = (path.path.segments.last(), *span, values.len()) else {
            return Default::default();
        };
        let marker: Code = lookup::associated_marker(path, &last.ident, arity, span);
        let before: Code = code!(span =>
            let (marker, owner, companion) = #marker;
            let (plain, _foreign, _, _shared) = rt::selectors::<rt::No, rt::No, _>(marker);
        );
        let written: Code = code!(span => {
            let _first = #first;
            let _value = #path(#(#plain_values),*);
            rt::probe_self(_shared.owner(owner), &_value, _first).infer_self();
            _value
        });
        let (own, foreign) =
            (Fallback::Associated(&last.ident, arity), Fallback::Foreign(&last.ident, arity));
        let [own, foreign] = [own, foreign].map(|it| it.stand_in(&turbofish.parameters, span));
        let rule = syn::PathSegment {
            ident: names::searched_rule(&last.ident, arity),
            arguments: with_mode(&last.arguments),
        };
        let by_path: Code = lookup::own_rule(path, &rule, span);
        // A closure's shadows are known only from its own arm on, and foreign ones take mere indices.
        let ruled: Code = code!(span => if !_foreign.is_taken() {
            #own
            _shared.enter();
            _shared.called_on(owner, #by_path(tape, _shared.shadows(#shadows), #(#values),*))
        } else {
            #foreign
            _foreign.enter();
            _foreign.called(_foreign.companion(companion, AbsentRule).#rule(tape, _foreign.shadows(#shadows), #(#values),*))
        });
        (before, either(plain, written, ruled, span))
    }

    fn builtin(&self, path: &ExprPath) -> Code {
        let (Self { values, shadows, span }, mut companion) = (self, path.clone());
        let generics = companion
            .path
            .segments
            .last_mut()
            .map(|last| with_mode(&std::mem::take(&mut last.arguments)));
        let companion: Code = match (syntax::segment(&path.path, 0).as_deref(), values.first()) {
            (Some("repeat_vec"), Some(value)) => {
                code!(*span => rt::probe(&#value).repeating(#companion))
            }
            (Some("iterated"), Some(value)) => {
                code!(*span => rt::probe(&#value).iterating(#companion))
            }
            _ => code!(*span => #companion),
        };
        code!(*span => #companion.__rule #generics(tape, #shadows, #(#values),*))
    }
}

/// Both arms of a call. It needs the selector `plain`.
fn either(
    Plain { kinds, selects, result, judgement, .. }: &Plain,
    written: Code,
    ruled: Code,
    span: Span,
) -> Code {
    let result = result.iter();
    let judge: Code =
        code!(span => let (_judge, _as_written, _read_only) = plain.operands(#kinds).judge(););
    let call: Code = code!(span => let _value #(: #result)* = #written;);
    // The call may settle the type of a literal, and with that an operand's shadow.
    let (first, second): (Code, Code) = if *selects { (judge, call) } else { (call, judge) };
    code!(span => if plain.is_taken() {
        plain.enter();
        #first
        #second
        let _shadow = #judgement;
        plain.outcome(_value, _shadow)
    } else {
        #ruled
    })
}

fn rule_by_path(path: &ExprPath, arity: usize) -> ExprPath {
    let mut path: ExprPath = path.clone();
    if let Some(last) = path.path.segments.last_mut() {
        (last.ident, last.arguments) =
            (names::path_rule(&last.ident, arity), with_mode(&last.arguments));
    }
    path
}

/// A turbofish with room for the mode, which is a rule's last generic parameter.
fn with_mode(turbofish: &PathArguments) -> PathArguments {
    let mut turbofish: PathArguments = turbofish.clone();
    if let PathArguments::AngleBracketed(list) = &mut turbofish {
        list.args.push(syn::parse_quote!(_));
    }
    turbofish
}
