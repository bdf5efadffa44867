//! The code that finds the marker of `receiver.name(..)`, and checks that no other method hides its
//! own. It never runs. See `runtime/dispatch/hiding.rs`.

use crate::emit::{Emitter, code};
use crate::names;
use proc_macro2::TokenStream;
use syn::{ExprPath, Ident};

impl Emitter<'_> {
    /// An expression whose type is the marker's. `arity` counts the receiver too.
    pub(super) fn method_marker(&self, this: &TokenStream, name: &Ident, arity: usize) -> TokenStream {
        let (marker, key) = (names::marker(name, arity), names::key(name, arity));
        let (parameters, values) = (
            vec![code!(self.span => _: ()); arity - 1],
            vec![code!(self.span => rt::conjure()); arity - 1],
        );
        let mut name = name.clone();
        name.set_span(names::generated(name.span()));
        let next = code!(self.span =>
            let search = search.__after((*search.__candidate()).#name(#(#values),*)).__next();
        );
        code!(self.span => {
            let core = rt::probe(&#this).core(&#this);
            let elements = rt::probe(core).elements();
            let steps = (core, elements, rt::probe(core).__by_value(), rt::probe(&#this).__pointers());
            {
                trait NoMarker {
                    fn #marker(&mut self) -> rt::Missing { rt::Missing }
                    fn #name(&mut self, #(#parameters),*) -> rt::Unhidden { rt::Unhidden }
                }
                impl<T: ?::core::marker::Sized> NoMarker for T {}
                let markers = ((*rt::conjure_like(core)).#marker(), (*elements).#marker());
                let search = rt::search(steps, markers, rt::conjure::<&mut dyn NoMarker>());
                #next #next #next
                {
                    trait CannotDifferentiateAMethodThatHidesAnother: ::core::marker::Sized {
                        fn #name(self, #(#parameters),*) -> rt::Unhidden { rt::Unhidden }
                    }
                    impl<T> CannotDifferentiateAMethodThatHidesAnother for T {}
                    #next
                    search.__named::<#key, _, _>().__unless_hidden()
                }
            }
        })
    }

    /// Refuses `Owner::name(..)` if it may mean an inherent function, while the rule is a trait's. It
    /// needs `owner` and the gate `plain`.
    pub(super) fn path_check(&self, path: &ExprPath, arity: usize) -> Option<TokenStream> {
        let names_trait = path.qself.as_ref().is_some_and(|qself| qself.position > 0);
        let name = &path.path.segments.last().filter(|_| !names_trait)?.ident;
        let (key, span) = (names::key(name, arity), names::generated(name.span()));
        Some(code!(span => rt::unambiguous(plain, rt::path_named::<#key, _, _>(owner).__hider());))
    }
}
