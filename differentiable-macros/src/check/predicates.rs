//! A function that is taken for a predicate runs without shadows. That loses nothing, whoever calls
//! it, unless its result has floats from what it captures.

use super::Checker;
use super::{ACTIVE, Blame, Fault};
use crate::names::code;
use crate::{syntax, vocabulary};
use proc_macro2::TokenStream;
use syn::{Expr, ExprClosure, Ident};

impl Checker<'_> {
    /// Adds the check of its result to a closure that is given to `method`.
    pub(super) fn check_predicate(
        &self,
        method: &Ident,
        closure: &mut ExprClosure,
        written: &ExprClosure,
    ) {
        let carriers = self.leaks.carriers(&Expr::Closure(written.clone()));
        if carriers.is_empty() {
            return;
        }
        let check = self.result_check(method, &self.any_floats(&carriers), Blame::of(written));
        let body = &closure.body;
        *closure.body = Expr::Verbatim(code!(self.span => { let result = #body; #check result }));
    }

    /// The check of the closures that `call` is given by their variables.
    pub fn predicate_variables_check(&self, call: &Expr) -> TokenStream {
        let Expr::MethodCall(call) = syntax::ungrouped(call) else { return TokenStream::new() };
        let is_closure = |argument: &&Expr| {
            matches!(argument, Expr::Path(_))
                && self.leaks.predicates.own(argument)
                && self.leaks.varied.own(argument)
        };
        let closures =
            call.args.iter().filter(|_| vocabulary::takes_predicate(&syntax::name(&call.method)));
        let check = |closure: &Expr| {
            let check = self.result_check(
                &call.method,
                &code!(self.span => rt::unknown::<rt::Yes>()),
                Blame::of(closure),
            );
            code!(self.span => if false { rt::UNTAKEN.enter(); let result = rt::result_of(&#closure); #check })
        };
        closures.filter(is_closure).map(check).collect()
    }

    fn result_check(&self, method: &Ident, has_floats: &TokenStream, blame: Blame) -> TokenStream {
        let result = match vocabulary::takes_key(&syntax::name(method)) {
            true => code!(self.span => rt::probe(&result).unless_ordered(&result)),
            false => code!(self.span => &result),
        };
        let fault = Fault {
            wanted: "Constant",
            message: &format!("the result of this function has no derivative in `{method}`"),
            label: &format!("uses a value that {ACTIVE}"),
            advice: "wrap that value in `without_derivative(..)`; if the method is your own, call it by its path",
            blame,
        };
        let parts = [result, code!(self.span => rt::probe(&result).error(&result))];
        self.check(
            &fault,
            &parts.map(|part| code!(self.span => rt::question((#has_floats, #part)).judgement())),
        )
    }
}
