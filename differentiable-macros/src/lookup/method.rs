//! The code that finds the marker of `receiver.name(..)`, and checks that no other method hides its own.
//! It never runs. See `engine/dispatch/hiding.rs`.

use super::fallback::Decoy;
use crate::names::{self, code};
use crate::source::{self, Declaration};
use crate::{syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Ident, spanned::Spanned};

/// An expression whose type is the marker's. `arity` counts the receiver too, which the call `lends` if it
/// may borrow it mutably.
pub fn method_marker(
    this: &TokenStream,
    name: &Ident,
    arity: usize,
    lends: bool,
    span: Span,
) -> TokenStream {
    let (marker, key, text) =
        (names::marker(name, arity), names::function_key(name, arity), syntax::name(name));
    let [no_marker, by_value] =
        [Decoy::NoMarker, Decoy::ByValue].map(|decoy| decoy.import(name, arity, span));
    let (mut namesake, values) = (name.clone(), vec![code!(span => loop {}); arity - 1]);
    namesake.set_span(names::generated(name.span()));
    let call: TokenStream = code!(span => #namesake(#(#values),*));

    let mut markers: TokenStream = code!(span => ((*_core).#marker(), (*_elements).#marker()));
    if arity == 1 && (text == "abs" || text == "signum") {
        markers = code!(span => rt::probe(&(rt::conjure::<&rt::SignedNumber>().#call, #markers)).__unless_signed());
    }
    if vocabulary::is_float_method(&text) && source::declares(Declaration::TraitFunction, &text) {
        markers = code!(span => rt::probe(&(rt::type_of(&#this), (&*_core).#marker(), #markers)).__or_borrowing());
    }
    if let Some(question) = vocabulary::foreign::number_method(&text, arity) {
        let question: Ident = Ident::new(question, names::generated(span));
        let units: Vec<TokenStream> = vec![code!(span => ()); arity - 1];
        let witness: TokenStream =
            code!(span => rt::conjure::<rt::Witness>().#namesake(#(#units),*));
        markers = code!(span => rt::probe(&(#witness, rt::type_of(&*_core), #markers)).#question());
    }
    let mut in_scope: Option<TokenStream> = None;
    if vocabulary::is_operator_method(&text, arity) {
        let (decoy, units) =
            (Decoy::OnReference.import(name, arity, span), vec![code!(span => ()); arity - 1]);
        in_scope = Some(
            code!(span => let _in_scope = { #decoy rt::conjure::<&mut rt::operator_methods::Operand>().#namesake(#(#units),*) };),
        );
        markers = code!(span => {
            let _asked = (rt::type_of(&#this), _in_scope);
            let _of_reference = rt::probe(&rt::probe(&_asked).__reference().#marker());
            let _core = _of_reference.__or_core(_core);
            _of_reference.__or_of_core(#markers)
        });
        markers =
            code!(span => rt::probe(&(_in_scope, rt::type_of(&*_core), #markers)).__if_in_scope());
    }
    if !vocabulary::is_common_method(&text, arity) {
        markers = code!(span => _steps.on_pointer::<#key, _, _>().__or_markers(#markers));
    }
    let parameters: Vec<TokenStream> = vec![code!(span => _: ()); arity - 1];
    // Every `&T` has these, which rustc does not come to for a receiver that it borrows itself.
    let on_shared: Option<TokenStream> = matches!(&*text, "clone" | "to_owned").then(|| code!(span =>
        trait CannotDifferentiateAMethodThatHidesAnother: ::core::marker::Sized { fn #namesake(self, #(#parameters),*) -> rt::Unhidden { rt::Unhidden } }
        impl<T: ?::core::marker::Sized> CannotDifferentiateAMethodThatHidesAnother for &T {}
    ));
    let (first, others): (TokenStream, TokenStream) = (
        code!(span => { #on_shared (*_first).#call }),
        code!(span => (*_others.0).#call, (*_others.1).#call),
    );
    let search: TokenStream = code!(span =>
        #no_marker
        let (_steps, _core, _elements) = rt::probe(&#this).__pointers().__shape();
        (_search, _first, _others, _last) = rt::search((#markers, _steps, Decoy));
    );
    let earlier: TokenStream = if lends {
        // A method that takes `&mut self` would be ambiguous with the decoy of `NoMarker`.
        let on_reference: TokenStream = Decoy::OnReference.import(name, arity, span);
        code!(span =>
            { #search }
            let _first = { #on_reference #first };
            let _earlier = { #no_marker let _others = rt::probe(&_first).__go_on(_others, Decoy); (_first, #others) };
        )
    } else {
        code!(span => let _earlier = { #search (#first, #others) };)
    };
    let found: TokenStream = code!(span => {
        #in_scope
        let (_search, _first, _others, _last);
        #earlier
        _search.found::<#key, _, _>((_earlier, { #by_value (*_last).#call })).__unless_hidden()
    });
    match (&*text, arity) {
        ("to_mut", 1) => code!(span => rt::probe(&#this).__of_cow(rt::ByMut).or(#found)),
        ("into_owned", 1) => code!(span => rt::probe(&#this).__of_cow(rt::ByValue).or(#found)),
        _ => found,
    }
}

/// A receiver that gives no mutable access.
pub fn read_only(receiver: impl ToTokens) -> TokenStream {
    code!(receiver.span() => rt::MethodNeedsDifferentiableAttribute(&#receiver))
}
