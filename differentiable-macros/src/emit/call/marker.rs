//! The code that finds the marker of `receiver.name(..)`, and checks that no other method hides its
//! own. It never runs. See `runtime/dispatch/hiding.rs`.

use crate::emit::{Emitter, code};
use crate::{names, syntax};
use proc_macro2::TokenStream;
use syn::{ExprPath, Ident};

impl Emitter<'_> {
    /// An expression whose type is the marker's. `arity` counts the receiver too.
    pub(in crate::emit) fn method_marker(
        &self,
        this: &TokenStream,
        name: &Ident,
        arity: usize,
        lends: bool,
    ) -> TokenStream {
        let (marker, key) = (names::marker(name, arity), names::function_key(name, arity));
        let (parameters, values) = (
            vec![code!(self.span => _: ()); arity - 1],
            vec![code!(self.span => rt::conjure()); arity - 1],
        );
        let mut name = name.clone();
        name.set_span(names::generated(name.span()));
        let decoy = |receiver: TokenStream| code!(self.span => fn #name(#receiver, #(#parameters),*) -> rt::Unhidden { rt::Unhidden });
        let (by_unique, by_value) =
            (decoy(code!(self.span => &mut self)), decoy(code!(self.span => self)));
        let next = code!(self.span =>
            let search = search.__after((*search.__candidate()).#name(#(#values),*)).__next();
        );
        let signed = (arity == 1 && (name == "abs" || name == "signum")).then(|| code!(self.span =>
            let search = rt::probe(&(rt::conjure::<&rt::SignedNumber>().#name(), search)).__unless_signed();
        ));
        let start = code!(self.span =>
            trait NoMarker { fn #marker(&mut self) -> rt::Missing { rt::Missing } #by_unique }
            impl<T: ?::core::marker::Sized> NoMarker for T {}
            let markers = ((*rt::conjure_like(core)).#marker(), (*elements).#marker());
            let search = rt::search(steps, markers, rt::conjure::<&mut dyn NoMarker>());
            #signed
        );
        // Every `&T` has these, which rustc does not come to for a receiver that it borrows itself.
        let on_shared = matches!(&*syntax::name(&name), "clone" | "to_owned").then(|| code!(self.span =>
            trait CannotDifferentiateAMethodThatHidesAnother: ::core::marker::Sized { #by_value }
            impl<T: ?::core::marker::Sized> CannotDifferentiateAMethodThatHidesAnother for &T {}
        ));
        // A method that takes `&mut self` would be ambiguous with the decoy of `NoMarker`.
        let searches = match lends {
            false => {
                code!(self.span => let search = { #start let search = { #on_shared #next search }; #next #next search };)
            }
            true => code!(self.span =>
                let search = { #start search };
                let search = { trait Decoy { #by_unique } impl<T: rt::Reference> Decoy for T {} #on_shared #next search };
                let search = { trait Decoy { #by_unique } impl<T: ?::core::marker::Sized> Decoy for T {} #next #next search };
            ),
        };
        code!(self.span => {
            let core = rt::probe(&#this).core(&#this);
            let elements = rt::probe(core).elements();
            let steps = (core, elements, rt::probe(core).__by_value(), rt::probe(&#this).__pointers());
            #searches
            {
                trait CannotDifferentiateAMethodThatHidesAnother: ::core::marker::Sized { #by_value }
                impl<T> CannotDifferentiateAMethodThatHidesAnother for T {}
                #next
                search.__named::<#key, _>().__unless_hidden()
            }
        })
    }

    /// The `outcome` of a trait's rule for `Self::name(..)` or `Type::from(..)`, unless the path means an
    /// inherent function.
    pub(super) fn unless_hidden(
        &self,
        path: &ExprPath,
        arity: usize,
        outcome: TokenStream,
    ) -> TokenStream {
        let names_trait = path.qself.as_ref().is_some_and(|qself| qself.position > 0);
        let Some(name) = path.path.segments.last().filter(|_| !names_trait).map(|last| &last.ident)
        else {
            return outcome;
        };
        let (key, span) = (names::function_key(name, arity), names::generated(name.span()));
        let owner = match syntax::segment(&path.path, 1).as_deref() {
            Some("Self") => code!(self.span => ::core::marker::PhantomData::<Self>),
            Some("From") => return outcome,
            _ if name == "from" => code!(self.span => rt::type_of(&outcome.0)),
            _ => return outcome,
        };
        let check = code!(span => rt::unambiguous(rt::search_path(#owner).__named::<#key, _>().__unless_hidden()));
        code!(self.span => {
            let outcome = #outcome;
            if false { #check; }
            outcome
        })
    }
}
