//! What the expander refuses.

use super::Answers;
use proc_macro2::{Delimiter, Group, TokenStream};
use quote::quote;

/// The messages for `body`, where `act!` has answered.
fn errors(body: TokenStream) -> String {
    let (answers, _) = Answers::split(quote!(@act { () => { 1.0 } })).unwrap();
    let mut body: syn::Expr = syn::parse_quote!({ #body });
    let errors: Vec<syn::Error> = answers.expander().function(std::iter::empty(), &mut body);
    errors.iter().map(ToString::to_string).collect()
}

#[test]
fn a_name_that_may_be_a_constant_hides_no_other() {
    let binds = quote!(
        macro_rules! m {
            ($e:expr) => {
                match 2.0 {
                    K => K * $e,
                }
            };
        }
    );
    assert!(errors(quote!(#binds let K = 1.0; m!(1.0))).is_empty());
    assert!(errors(quote!(let K = 1.0; #binds m!(K))).contains("this `K`"));
    let mentions = quote!(let K = 1.0; macro_rules! m { () => { K } });
    assert!(errors(quote!(#mentions if let Some(K) = o { m!() })).contains("this `K`"));
}

#[test]
fn an_unknown_macro_may_declare_what_it_is_given() {
    let mentions = quote!(let k = 2.0; macro_rules! m { () => { k } });
    assert!(errors(quote!(#mentions declare!(k); m!())).contains("may declare it anew"));
    assert!(errors(quote!(#mentions { declare!(k); } println!("{}", k); m!())).is_empty());
    let declares = quote!(
        macro_rules! m {
            () => {
                declare!(k);
            };
        }
    );
    assert!(errors(quote!(let k = 2.0; #declares m!(); k)).contains("may declare it anew"));
}

#[test]
fn an_import_may_hide_an_annotated_macro() {
    assert!(
        errors(quote!(
            act!() + {
                let a = act!();
                use other::act;
                a
            }
        ))
        .contains("which macro")
    );
    assert!(errors(quote!({ use other::act; } act!())).is_empty());
}

#[test]
fn a_condition_on_a_macro_is_not_dropped() {
    for written in [
        quote!(act!();),
        quote!(
            macro_rules! n {
                () => {};
            }
        ),
    ] {
        let body = quote!(macro_rules! m { () => { #[cfg(any())] #written } } m!(););
        assert!(errors(body).contains("a `cfg` on a macro"));
    }
}

#[test]
fn an_unknown_macro_may_capture_a_renamed_variable() {
    let body = quote! { macro_rules! m { () => {{ let w = 1; show!("{w}") }} } m!() };
    assert!(errors(body).contains("captures `w`"));
}

#[test]
fn the_kind_of_an_outer_fragment_is_unknown() {
    let fragment = Group::new(Delimiter::None, quote!(a));
    let body =
        quote! { macro_rules! m { ($i:ident) => { 1.0 }; ($e:expr) => { 2.0 } } m!(#fragment) };
    assert!(errors(body).contains("which rule"));
}

#[test]
fn an_unknown_macro_may_tell_a_fragment_from_its_tokens() {
    let calling = |output: TokenStream| {
        errors(quote! { macro_rules! m { ($e:expr) => { #output } } m!(-1.5) })
    };
    assert!(calling(quote!(unknown!([$e]))).contains("fragment on to `unknown!`"));
    assert!(
        calling(quote!({
            const C: f64 = unknown!($e);
            C
        }))
        .contains("fragment on to `unknown!`")
    );
    assert!(calling(quote!({ let e = $e; unknown!(e, vec![$e]) })).is_empty());
}
