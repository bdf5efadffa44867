//! `gradient!` and its relatives. Each differentiates a closure's body where it stands.

use crate::emit::{self, code};
use crate::lower::{self, Context, Parameter};
use crate::{names, signature, syntax};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::visit::{self, Visit};
use syn::{Error, Expr, ExprClosure, Ident, Pat, Result, Token, ext::IdentExt, spanned::Spanned};

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Gradient,
    Pullback,
    Derivative,
}

/// `at: a, b, along: c, d, in: f`, or `of: f`.
struct Request {
    at: Option<Vec<Expr>>,
    along: Option<Vec<Expr>>,
    function: Expr,
}

const USAGE: &str =
    "a derivative is asked for as `at: arguments, in: function`, or as `of: function`";

impl Parse for Request {
    fn parse(input: ParseStream) -> Result<Self> {
        let at_label = |input: ParseStream| {
            input.peek(Ident::peek_any) && input.peek2(Token![:]) && !input.peek2(Token![::])
        };
        let (mut at, mut along) = (None, None);
        while at_label(input) {
            let (label, _) = (input.call(Ident::parse_any)?, input.parse::<Token![:]>()?);
            let mut values = Vec::new();
            while !input.is_empty() && !at_label(input) {
                values.push(input.parse::<Expr>()?);
                if !input.is_empty() {
                    input.parse::<Token![,]>()?;
                }
            }
            match (label.to_string().as_str(), &values[..], &at) {
                ("at", [_, ..], None) => at = Some(values),
                ("along", [_, ..], Some(_)) if along.is_none() => along = Some(values),
                ("in", [function], Some(_)) | ("of", [function], None) => {
                    return Ok(Self { at, along, function: function.clone() });
                }
                _ => return Err(Error::new(label.span(), USAGE)),
            }
        }
        Err(input.error(USAGE))
    }
}

pub fn expand(operator: Operator, with_value: bool, tokens: TokenStream) -> Result<TokenStream> {
    crate::depth::check(&tokens)?;
    let Request { at, along, function } = syn::parse2(syntax::with_visible_groups(tokens))?;
    let closure = as_closure(&function, at.as_ref().map_or(1, Vec::len))?;
    if let (Some(along), false) = (&along, operator == Operator::Derivative) {
        return Err(Error::new(along[0].span(), "only `derivative!` takes a direction"));
    }
    let Some(at) = at else {
        let names: Vec<_> = (0..closure.inputs.len()).map(|i| names::local("at", i)).collect();
        let types = closure.inputs.iter().map(annotation);
        let at: Vec<_> = names.iter().map(|name| syn::parse_quote!(#name)).collect();
        let (capture, body) =
            (closure.capture, differentiate(operator, with_value, &at, None, &closure)?);
        return Ok(quote!((#capture |#(#names #types),*| #body)));
    };
    if at.len() != closure.inputs.len() {
        let message = format!(
            "cannot differentiate: `at:` gives {} arguments, and the closure takes {}",
            at.len(),
            closure.inputs.len()
        );
        return Err(Error::new(function.span(), message));
    }
    differentiate(operator, with_value, &at, along.as_deref(), &closure)
}

fn as_closure(function: &Expr, arity: usize) -> Result<ExprClosure> {
    match syntax::ungrouped(function) {
        Expr::Closure(closure) => Ok(closure.clone()),
        Expr::Path(path) => {
            let mut names: Vec<_> = (0..arity).map(|i| names::local("input", i)).collect();
            names.iter_mut().for_each(|name| name.set_span(names::generated(path.span())));
            Ok(syn::parse_quote_spanned!(path.span()=> |#(#names),*| #path(#(#names),*)))
        }
        _ => Err(Error::new(
            function.span(),
            "only a closure literal or the path of a `#[differentiable]` function can be differentiated",
        )),
    }
}

fn annotation(input: &Pat) -> Option<TokenStream> {
    if let Pat::Type(syn::PatType { ty, .. }) = input { Some(quote!(: #ty)) } else { None }
}

fn differentiate(
    operator: Operator,
    with_value: bool,
    at: &[Expr],
    along: Option<&[Expr]>,
    closure: &ExprClosure,
) -> Result<TokenStream> {
    let parameter = |pattern: &Pat| {
        let lending = if let Pat::Type(typed) = pattern {
            signature::lending(&typed.ty)
        } else {
            Default::default()
        };
        Parameter { pattern: pattern.clone(), differentiated: true, lending, is_reference: false }
    };
    let parameters: Vec<_> = closure.inputs.iter().map(parameter).collect();
    let result =
        if let syn::ReturnType::Type(_, ty) = &closure.output { Some(&**ty) } else { None };
    let mut surrounding = Surrounding::default();
    surrounding.visit_expr(&closure.body);
    let context = Context { surrounding: surrounding.0, ..Context::default() };
    let program = lower::lower(&parameters, &closure.body, result, &context);
    let emit::Derivative { statements, value, shadow, pullback } =
        emit::derivative(&program, None)?;

    let (runtime, span, body) = (names::runtime(), Span::call_site(), closure.body.span());
    let (values, shadows): (Vec<_>, Vec<_>) =
        (0..at.len()).map(|i| (emit::value(i), emit::shadow(i))).unzip();
    let inputs: Vec<_> = (0..at.len()).map(|i| names::local("input_record", i)).collect();
    let types = closure.inputs.iter().map(annotation);
    let (mode, frozen) = (
        if operator == Operator::Derivative { quote!(forward) } else { quote!(reverse) },
        operator == Operator::Gradient,
    );
    let directions: Vec<_> = match (operator, along) {
        (Operator::Derivative, Some(along)) if along.len() == at.len() => {
            along.iter().map(|direction| quote!(#direction)).collect()
        }
        (Operator::Derivative, None) if at.len() == 1 => {
            vec![quote!(#runtime::unit_direction(&#(#values)*))]
        }
        (Operator::Derivative, _) => {
            return Err(Error::new(
                span,
                "`derivative!` needs `along:`, with one direction for each argument",
            ));
        }
        _ => Vec::new(),
    };
    let enter = at.iter().enumerate().map(|(i, at)| {
        let (value, shadow, input) = (&values[i], &shadows[i], &inputs[i]);
        match directions.get(i) {
            Some(direction) => {
                code!(at.span() => let #shadow = #runtime::directed(tape, &#value, &#direction);)
            }
            None => {
                code!(at.span() => let (#input, #shadow) = #runtime::input(tape, &#value, #frozen);)
            }
        }
    });
    let derivative = match operator {
        Operator::Gradient => {
            code!(body => #runtime::gradient(&#value, #shadow, #pullback, (#(#inputs,)*)))
        }
        Operator::Derivative => code!(body => #runtime::tangent(&#value, &#shadow)),
        Operator::Pullback => code!(body => {
            let recording = #runtime::Recording::new(owner, &#value, #shadow, #pullback, (#(#inputs,)*));
            move |seed| recording.pull(seed)
        }),
    };
    let outcome =
        if with_value { code!(span => (#value, derivative)) } else { code!(span => derivative) };
    let lints = crate::attribute::allow_lints();
    Ok(code!(span => match (#(#at,)*) {
        #lints
        (#(#values,)*) => {
            #(let #values #types = #values;)*
            // Naming these types at the end keeps borrowed inputs unchanged until the pullback has run.
            let borrows = (#(#runtime::type_of(&#values),)*);
            let owner = #runtime::#mode();
            let tape = &owner;
            #(#enter)*
            #statements
            let derivative = #derivative;
            #runtime::probe(&borrows);
            #outcome
        }
    }))
}

/// Finds the names that may be variables of the enclosing function: those that are not called.
#[derive(Default)]
struct Surrounding(Vec<Ident>);

impl Visit<'_> for Surrounding {
    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if !matches!(*call.func, Expr::Path(_)) {
            self.visit_expr(&call.func);
        }
        call.args.iter().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        self.0.extend(path.path.get_ident().filter(|name| *name != "None").cloned());
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = syn::punctuated::Punctuated::<Expr, Token![,]>::parse_terminated;
        let repeated = || {
            syn::parse2::<Expr>({
                let tokens = &call.tokens;
                quote!([#tokens])
            })
        };
        match call.parse_body_with(arguments) {
            Ok(arguments) => arguments.iter().for_each(|argument| self.visit_expr(argument)),
            Err(_) => repeated().iter().for_each(|array| visit::visit_expr(self, array)),
        }
    }
}
