use proc_macro2::TokenStream;
use quote::quote;
pub fn access(receiver: &syn::Receiver) -> TokenStream {
    match &receiver.kind {
        syn::ReceiverKind::Reference(_, _, Some(_)) => quote!(ByMut),
        syn::ReceiverKind::Reference(..) => quote!(ByRef),
        _ => quote!(ByValue),
    }
}
