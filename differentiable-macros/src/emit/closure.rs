//! Closures and functions as values.

use super::place::Reach;
use super::{Derivative, Emitter, Operand, code, forward};
use crate::ir::{Closure, Expr, Var};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Ident, Pat};

/// A closure that is written in the place of an argument, where rustc infers its parameters' types.
pub(super) struct Inline {
    pub plain: TokenStream,
    pub derivative: TokenStream,
    /// The types of the shadows of what it captures.
    pub captures: Vec<TokenStream>,
    /// Its shadow.
    pub operand: Operand,
}

impl Emitter<'_> {
    pub(super) fn closure(&mut self, expr: &Expr, closure: &Closure) -> Operand {
        let Inline { derivative, operand, .. } = self.inline_closure(expr, closure, false, None);
        Operand { slot: operand.slot, ..self.evaluated(derivative) }
    }

    /// `beside_plain` says that the plain closure is type-checked first, in another arm. `wanted`
    /// is the type of the shadow that the callee asks for, if rustc would compare the two too late.
    pub(super) fn inline_closure(
        &mut self,
        expr: &Expr,
        closure: &Closure,
        beside_plain: bool,
        wanted: Option<&Ident>,
    ) -> Inline {
        // With its types known it captures no witness, and so still coerces to a function pointer.
        let beside_plain = beside_plain && closure.signature.is_none();
        let wanted = wanted.filter(|_| beside_plain).into_iter();
        let outer_slots = self.slots.clone();
        let captures = self.capture(expr, closure);
        let ((operand, _, shadow), kind) = (self.temporary(), self.name("kind"));
        let new =
            quote::format_ident!("{}", if self.changes_active(expr) { "CHANGING" } else { "NEW" });
        let signature = closure.signature.clone().unwrap_or(code!(self.span => _));
        forward!(self, let mut #shadow: #signature = rt::Function::#new; let #kind = rt::type_of(&#shadow););
        let kind = closure
            .signature
            .as_ref()
            .map_or(kind.into_token_stream(), |ty| code!(self.span => rt::unknown::<#ty>()));

        let syntax = &closure.syntax;
        let (values, shadows): (Vec<_>, Vec<_>) =
            (0..syntax.inputs.len()).map(|i| (super::value(i), super::shadow(i))).unzip();
        let types = syntax
            .inputs
            .iter()
            .map(|input| if let Pat::Type(typed) = input { Some(&typed.ty) } else { None });
        let inputs: Vec<_> = values
            .iter()
            .zip(types)
            .map(|(value, ty)| {
                ty.map_or(value.to_token_stream(), |ty| code!(self.span => #value: #ty))
            })
            .collect();
        // Without captures it may as well own the type witnesses, and so stay `'static`.
        let capture = (syntax.capture.is_some() || closure.captures.is_empty())
            .then(|| code!(self.span => move));
        let (output, patterns, body) =
            (&syntax.output, syntax.inputs.iter(), crate::syntax::tail(&syntax.body));
        let original = code!(self.span => { #(let #patterns = #values;)* #body });
        let borrow = &closure.borrow;
        let header = code!(self.span => #borrow #capture |#(#inputs),*| #output);

        // In an arm that has no rule, nothing else would tell the derivative its types.
        let witnesses: Vec<Ident> =
            (0..=values.len()).filter(|_| beside_plain).map(|_| self.name("witness")).collect();
        forward!(self, #(let #witnesses = rt::unknown();)*);
        let (tie_inputs, tie_output) = witnesses.split_last().map_or_else(Default::default, |(output, inputs)| {
            (
                code!(self.span => if false { rt::SHUT.enter(); #(rt::tie(#inputs, &#values);)* }),
                code!(self.span => if false { rt::SHUT.enter(); rt::tie(#output, &result); }),
            )
        });
        let own_shadows = (!beside_plain).then(
            || code!(self.span => #(rt::tie(rt::probe(&#values).shadow_kind(), &#shadows);)*),
        );

        let Derivative { statements, value, shadow, pullback, .. } =
            self.repeatable(|this| this.function(&closure.function, None));
        self.slots = outer_slots;
        let (unanswered, tie_own_output) = if closure.returns_flow {
            (code!(self.span => ::core::unreachable!("`flat_map` asks for the derivative")), None)
        } else {
            (original.clone(), Some(&tie_output))
        };
        let tape = if closure.returns_flow {
            let lifetime = self.name("lifetime");
            forward!(self, let #lifetime = rt::lifetime_of(tape););
            code!(self.span => line.tape_for(#lifetime))
        } else {
            code!(self.span => line.tape())
        };
        // Copies of a closure would have states of their own, but one shadow. So it cannot be copied.
        let changes =
            |&var: &Var| self.slots.contains_key(&var) && expr.facts.effects.changes_variable(var);
        let unique = (syntax.capture.is_some() && closure.captures.iter().any(changes))
            .then(|| self.name("unique"));
        let unique = unique.as_slice();
        forward!(self, #(let #unique = rt::ClosureWithDerivativeState;)*);
        let derivative = code!(self.span => #header {
            #(rt::question((#kind, #wanted)).take_signature();)*
            #(rt::probe(&#unique);)*
            #tie_inputs
            let result = match rt::answer(#kind) {
                ::core::option::Option::None => #unanswered,
                ::core::option::Option::Some(line) => {
                    let (tape, (#(#shadows,)*)) = (#tape, line.arguments());
                    #own_shadows
                    #statements
                    line.reply(#shadow, #pullback);
                    #value
                }
            };
            #tie_own_output
            result
        });
        let plain =
            code!(self.span => #header { #tie_inputs let result = #original; #tie_output result });
        Inline { plain, derivative, captures, operand }
    }

    /// A `move` closure gets pinned copies. What any other captures is pinned already.
    fn capture(&mut self, expr: &Expr, closure: &Closure) -> Vec<TokenStream> {
        let mut kinds = Vec::new();
        for &var in &closure.captures {
            let Some(&slot) = self.slots.get(&var) else { continue };
            let from = self.reach(
                Operand { slot: Some(slot), ..Operand::constant(TokenStream::new(), self.span) },
                Reach::Shared,
            );
            let place = &from.place;
            kinds.push(match expr.facts.effects.changes_variable(var) {
                true => code!(self.span => rt::unique_kind(rt::kind(&#place))),
                false => code!(self.span => rt::shared_kind(rt::kind(&#place))),
            });
            if closure.syntax.capture.is_some() {
                let copy = self.derived_slot(
                    &from.operand,
                    code!(self.span => rt::lend(tape, #place, rt::ByValue)),
                );
                let pinned = self.pin(copy);
                self.slots.insert(var, pinned);
            }
        }
        kinds
    }

    pub(super) fn function_value(&mut self, path: &syn::ExprPath) -> Operand {
        let ((operand, value, shadow), companion) = (self.temporary(), companion(path, self.span));
        forward!(self,
            let (companion, function) = (#companion, #path);
            rt::probe(&companion).confirm(&function);
            let (mut #value, mut #shadow) = companion.__value(function);
        );
        operand
    }
}

/// The type that has a function's name, and so is imported along with it. `use` brings in only
/// the namespaces that exist, so without one the name falls through to the outer block.
pub fn companion(path: &syn::ExprPath, span: proc_macro2::Span) -> TokenStream {
    // An import of a name that is in scope everywhere would be ambiguous.
    if let Some(name) = path.path.get_ident().filter(|name| crate::names::is_global(name)) {
        return code!(span => ({ use rt::NoCompanion as #name; { use self::*; <#name>::__COMPANION } }));
    }
    let mut bare = path.path.clone();
    bare.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
    // The type may also be a module or a crate, which has no such variant to import.
    code!(span => ({
        use rt::{NoCompanion as Companion, NoCompanion::__COMPANION};
        { use #bare as Companion; { use Companion::*; __COMPANION } }
    }))
}
