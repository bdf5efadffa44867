//! An operator inside differentiated code: a copy of it runs on dual numbers.

use super::captures::{self, Names};
use super::lifting::Lifted;
use crate::names::code;
use crate::names::numbered;
use crate::syntax::expressions;
use crate::syntax::request::{Expand, Operator, Request};
use crate::{names, syntax};
use proc_macro2::{Span, TokenStream};
use syn::{Error, Expr, Ident, Result, spanned::Spanned};

pub struct Nested {
    request: Request,
    lifted: Lifted,
    span: Span,
}

/// An operand's value, with its shadow unless it is a constant.
pub type Given = (TokenStream, Option<TokenStream>);

impl Nested {
    pub fn new(request: Request, scalars: &[String], span: Span) -> Self {
        let lifted = Lifted::new(&request.function, "Nested", None, scalars);
        Self { request, lifted, span }
    }

    /// The first operands: the arguments and the directions.
    pub fn arguments(&self) -> Vec<&Expr> {
        let given = self.request.at.iter().filter(|_| !self.request.is_function);
        given.chain(&self.request.along).collect()
    }

    /// The rest are borrows of these.
    pub fn captures(&self) -> impl Iterator<Item = &Expr> {
        self.lifted.captures.iter().map(|capture| &capture.place)
    }

    /// The other names that it uses, any of which may be a variable.
    pub fn unlifted(&self) -> Vec<Ident> {
        let Request { function, into, sparsity, .. } = &self.request;
        let Names { called, in_macros, .. } = Names::of(function);
        let is_captured =
            |name: &Ident| self.captures().any(|it| syntax::root_name(it) == Some(name));
        let free = captures::free_variables(function).into_iter();
        let options = syntax::identifiers(quote::quote!(#(#into)* #sparsity));
        free.filter(|name| !is_captured(name))
            .chain(called)
            .chain(in_macros)
            .chain(options)
            .collect()
    }

    /// The captured variables that it may change.
    pub fn changed(&self, is_owned: impl FnMut(&Ident) -> bool) -> Vec<Ident> {
        let function = &self.request.function;
        let owned = Names::of(function).read.into_iter().filter(is_owned).collect();
        captures::changed_variables(function, owned)
    }

    pub fn check(&self) -> Result<()> {
        let Request { operator, is_function, into, aux, .. } = &self.request;
        let gives_tangents = matches!(
            operator,
            Operator::Gradient | Operator::Derivative | Operator::HessianVectorProduct
        );
        if gives_tangents && !is_function && !aux && into.is_empty() {
            return Ok(());
        }
        Err(Error::new(
            self.span,
            "cannot differentiate through this operator: those that nest are `gradient!`, \
             `derivative!`, their `value_with_` forms and `hessian_vector_product!`, with `at:` and \
             without `into:` or `aux:`",
        ))
    }

    /// The call of the rule. `captured` has the captures that are not constants.
    pub fn rule(
        &self,
        given: &[Given],
        captured: &[Option<Given>],
        expand: Expand,
    ) -> Result<TokenStream> {
        let (runtime, span) = (names::runtime(), self.span);
        let arguments = numbered("lifted", given.len());
        let (mut entries, mut ways_back) = (TokenStream::new(), Vec::new());
        let mut way_back = || {
            ways_back.push(names::local("way_back", ways_back.len()));
            ways_back.last().cloned()
        };
        for (((value, shadow), name), source) in given.iter().zip(&arguments).zip(self.arguments())
        {
            entries.extend(match shadow.as_ref().zip(shadow.as_ref().and_then(|_| way_back())) {
                Some((shadow, back)) => {
                    code!(source.span() => let (#name, #back) = nest.argument(&#value, #shadow);)
                }
                None => code!(source.span() => let #name = lifter.constant(&#value);),
            });
        }
        entries.extend(self.lifted.constants(|position| captured[position].is_none()));
        let mut varied = Vec::new();
        for (capture, given) in self.lifted.captures.iter().zip(captured) {
            let Some((value, shadow)) = given else { continue };
            let (name, back) = (&capture.name, way_back());
            entries.extend(code!(capture.place.span() =>
                let (#name, #back) = lifter.probe(#value).capture().enter(&mut nest, #value, #shadow);
            ));
            varied.push(name.clone());
        }
        let (at, along) = arguments.split_at(self.request.at.len());
        let request = Request {
            at: expressions(at),
            along: expressions(along),
            varied,
            ..self.request.clone()
        };
        let (lifter, copy) = (self.lifted.lifter(), expand(&self.lifted.request(&request))?);
        Ok(code!(span => {
            #lifter
            let mut nest = #runtime::Nest::new(lifter, tape);
            #entries
            let outcome = nest.run(|| #copy, move |adjoints| (#(#ways_back.close(adjoints),)*));
            outcome
        }))
    }
}
