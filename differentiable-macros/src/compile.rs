//! The stages from a lowered body to the code of its derivative.

use crate::analysis::Program;
use crate::check::Demand;
use crate::codegen::{self, Derivative};
use crate::flatten::{Flattened, Options, flatten};
use crate::ir::{self, Code, Function, Namer};
use crate::names::{self, code};
use crate::passes::{Pass, Passes};
use crate::syntax::request::Expand;
use crate::{depth, differentiate::differentiate, optimise::optimise, record::lay_out};
use proc_macro2::Span;
use syn::{Error, Ident, Result};

/// The derivative of an operator's closure. Its pullback must be used just if it `goes_back`.
pub fn derivative(program: &Program, goes_back: bool, expand: Expand) -> Result<Derivative> {
    let passes: Passes = Passes::chosen()?;
    // What this pass saves gets its type from the way back.
    let passes: Passes = if goes_back { passes } else { passes.without(Pass::Recompute) };
    with_passes(program, None, &Demand::default(), passes, expand).0
}

/// The calls in a body whose derivatives it needs.
pub fn callees(program: &Program, expand: Expand) -> Vec<Ident> {
    let options =
        Options { result: None, demand: &Demand::default(), analyses_loops: false, expand };
    flatten(program, &options, &mut Namer::default()).callees
}

/// A derivative with its [`callees`]. `result` is the type of the result's shadow, if the signature gives it.
pub fn demanded(
    program: &Program,
    result: Option<Code>,
    demand: &Demand,
    expand: Expand,
) -> (Result<Derivative>, Vec<Ident>) {
    match Passes::chosen() {
        Ok(passes) => with_passes(program, result, demand, passes, expand),
        Err(error) => (Err(error), Vec::new()),
    }
}

fn with_passes(
    program: &Program,
    result: Option<Code>,
    demand: &Demand,
    passes: Passes,
    expand: Expand,
) -> (Result<Derivative>, Vec<Ident>) {
    let (mut names, options) = (
        Namer::default(),
        Options { result, demand, analyses_loops: passes != Passes::NONE, expand },
    );
    let Flattened { mut function, callees, errors } = flatten(program, &options, &mut names);
    let errors: Vec<Error> = errors.into_iter().map(|error| demand.relocate(error)).collect();
    let derivative = fatal(program, &errors).and_then(|()| {
        transform(&mut function, passes, &mut names, &mut |_| ())?;
        let derivative: Derivative = codegen::function(&function);
        // The rest of the body is kept, so that the mistakes that only rustc can find are reported too.
        let (runtime, errors) = (names::runtime(), errors.iter().map(Error::to_compile_error));
        let mut statements: Code =
            code!(Span::call_site() => use #runtime as rt; use #runtime::prelude::*; #(#errors;)*);
        statements.extend([derivative.statements]);
        Ok(Derivative { statements, ..derivative })
    });
    (derivative, callees)
}

/// The errors after which the rest of the body would only mislead rustc.
fn fatal(program: &Program, errors: &[Error]) -> Result<()> {
    if let Some(error) = errors.iter().find(|error| error.to_string().contains(depth::TOO_DEEP)) {
        return Err(error.clone());
    }
    let all: Option<Error> = errors.iter().cloned().reduce(|mut all, error| {
        all.combine(error);
        all
    });
    all.filter(|_| !program.errors.is_empty()).map_or(Ok(()), Err)
}

/// Runs the stages on the IR, and shows it to `inspect` after each.
pub fn transform(
    function: &mut Function,
    passes: Passes,
    names: &mut Namer,
    inspect: &mut dyn FnMut(&Function),
) -> Result<()> {
    let mut verify = |function: &Function, laid_out: bool| {
        inspect(function);
        ir::verify(function, laid_out).map_err(|fault| {
            Error::new(Span::call_site(), format!("internal error in `#[differentiable]`: {fault}"))
        })
    };
    ir::each_function(function, &mut |function| differentiate(function, names));
    if cfg!(test) {
        verify(function, false)?;
    }
    ir::each_function(function, &mut |function| optimise(function, passes, names));
    if cfg!(test) {
        verify(function, false)?;
    }
    ir::each_function(function, &mut |function| lay_out(function, names));
    verify(function, true)
}
