//! Lowering gives some functions and macros their usual meaning by name. Here rustc confirms that each
//! name leads to that very item, and not to a namesake.

use super::Checker;
use super::{Blame, Fault};
use crate::names::code;
use crate::syntax::request::Operator;
use crate::tree::{Var, Vars};
use crate::{lower, names, syntax, vocabulary};
use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::{Expr, ExprPath, spanned::Spanned};

impl Checker<'_> {
    pub fn namesake_check(&self, expr: &Expr) -> TokenStream {
        let check = match syntax::ungrouped(expr) {
            Expr::Macro(call) => self.macro_check(&call.mac.path),
            Expr::Call(call) => match syntax::ungrouped(&call.func) {
                Expr::Path(path) => self.function_check(path, call.args.len()),
                _ => None,
            },
            _ => None,
        };
        check.unwrap_or_default()
    }

    /// For the start of a block: that these names are still variables, which a closure would capture.
    pub fn import_checks(&self, hidden: &Vars) -> TokenStream {
        let active = hidden.iter().filter(|&&var| self.program.activity.is_active(var));
        let check = |var: &Var| {
            let name = &self.program.variables[var.0].name;
            code!(name.span() => rt::is_captured(
                if false { rt::UNTAKEN.enter(); rt::type_of(&|| { rt::probe(&#name); }) } else { rt::default() }
            );)
        };
        active.map(check).collect()
    }

    /// Two functions are the same if their types are.
    fn function_check(&self, written: &ExprPath, arity: usize) -> Option<TokenStream> {
        let has_trait = written.qself.as_ref().is_none_or(|qself| qself.position > 0);
        let mut path =
            Some(written.path.clone()).filter(|path| has_trait && !names::is_in_runtime(path))?;
        let (name, qualifier) = (syntax::segment(&path, 0)?, lower::owner_of_call(written, arity));
        if lower::is_of_own_item(written) {
            return None;
        }
        let (sibling, usual) = match written.path.segments.first() {
            Some(owner) if lower::is_clone_of_own_type(written) => {
                (&*name, code!(self.span => <#owner as ::core::clone::Clone>::clone))
            }
            _ => usual_function(qualifier.as_deref(), &name, arity, self.span)?,
        };
        path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
        let last = &mut path.segments.last_mut()?.ident;
        *last = syn::Ident::new(sibling, last.span());
        let shown: String =
            [qualifier, Some(name.clone())].into_iter().flatten().collect::<Vec<_>>().join("::");
        let fault = Fault {
            wanted: "Usual",
            message: &format!("cannot differentiate this `{shown}`, which is not the usual one"),
            label: "has the name of an item of std, num-traits or this library",
            advice: "import it under another name",
            blame: Blame::of(written),
        };
        Some(self.check(&fault, &[code!(self.span => rt::probe_std(&#path, #usual).is_same())]))
    }

    /// A glob import that hides a macro is ambiguous, unless both are the same. The error shows the alias.
    fn macro_check(&self, path: &syn::Path) -> Option<TokenStream> {
        let name = syntax::segment(path, 0).filter(|_| !names::is_in_runtime(path))?;
        let (home, span) = (usual_macro(&name)?, path.span());
        // With the user's span, an import of edition 2015 would start at the crate's root.
        let alias =
            format_ident!("only_the_usual_{name}_has_a_derivative", span = names::generated(span));
        // An import cannot name what a local variable hides, so it must not see those.
        let mut path = path.clone();
        path.segments
            .iter_mut()
            .for_each(|it| it.ident.set_span(names::generated(it.ident.span())));
        let name = format_ident!("{name}", span = names::generated(span));
        Some(code!(span => {
            use #path as #alias;
            mod usual { pub use #home::#name as #alias; }
            { use usual::*; use #alias as _; }
        }))
    }
}

/// The module of a macro that lowering takes apart.
fn usual_macro(name: &str) -> Option<TokenStream> {
    let (span, runtime) = (Span::call_site(), names::runtime());
    Some(match name.strip_prefix("debug_").unwrap_or(name) {
        "assert" | "assert_eq" | "assert_ne" | "matches" => code!(span => ::core),
        "izip" if vocabulary::foreign::is_dependency("itertools") => code!(span => ::itertools),
        "dbg" => code!(span => ::std),
        "vec" => code!(span => #runtime::macros),
        _ if vocabulary::foreign::is_macro(name) => code!(span => #runtime::macros),
        _ if ["checkpoint", "implicit"].contains(&name) || Operator::named(name).is_some() => {
            names::library()
        }
        _ => return None,
    })
}

/// For a function that lowering knows by its path: one of the same owner, and the item that this must be.
fn usual_function<'n>(
    qualifier: Option<&str>,
    name: &'n str,
    arity: usize,
    span: Span,
) -> Option<(&'n str, TokenStream)> {
    let library = names::library();
    if name == "without_derivative" {
        return Some((name, code!(span => rt::without_derivative::<()>)));
    }
    let Some(qualifier) = qualifier else {
        let usual = match (name, arity) {
            ("Some" | "Ok", _) if !crate::source::is_of_std(name) => return None,
            ("Some", 1) => code!(span => ::core::option::Option::<()>::Some),
            ("Ok", 1) => code!(span => ::core::result::Result::<(), ()>::Ok),
            ("with_adjoint", 2) => {
                code!(span => { let usual = #library::with_adjoint; let _: fn((), fn(&mut ())) = usual; usual })
            }
            _ => return None,
        };
        return Some((name, usual));
    };
    let (owner, function) =
        (syn::parse_str::<syn::Ident>(qualifier).ok()?, syn::parse_str::<syn::Ident>(name).ok()?);
    let float = code!(span => ::core::primitive::f64);
    Some(match (qualifier, name) {
        _ if vocabulary::operator_of_trait(qualifier).is_some_and(|(_, method)| method == name) => {
            let operand = (qualifier != "Neg").then(|| code!(span => <#float>));
            (name, code!(span => <#float as ::core::ops::#owner #operand>::#function))
        }
        _ if let Some(it) = lower::operator_of_float(qualifier, name) => {
            let (operator, operand) =
                (format_ident!("{it}"), (it != "Neg").then(|| code!(span => <#owner>)));
            (name, code!(span => <#owner as ::core::ops::#operator #operand>::#function))
        }
        ("From", "from") => (name, code!(span => <() as ::core::convert::From<()>>::from)),
        ("NumCast", "from") => {
            (name, code!(span => <#float as rt::floats::NumCast>::from::<#float>))
        }
        _ if let Some(usual) = lower::foreign::usual_function(qualifier, name, span) => {
            (name, usual)
        }
        ("ToPrimitive", "to_f32" | "to_f64") => {
            (name, code!(span => <#float as rt::floats::ToPrimitive>::#function))
        }
        _ if !vocabulary::is_method_path(qualifier, name) => return None,
        ("f32" | "f64", _) => (name, code!(span => <::core::primitive::#owner>::#function)),
        _ if vocabulary::foreign::has_float_methods(qualifier) => {
            (name, code!(span => <#float as rt::floats::#owner>::#function))
        }

        ("Clone", _) => (name, code!(span => <() as ::core::clone::Clone>::clone)),
        ("Into", _) => ("into", code!(span => <() as ::core::convert::Into<()>>::into)),
        ("IntoIterator", _) => {
            ("into_iter", code!(span => <[(); 0] as ::core::iter::IntoIterator>::into_iter))
        }
        ("Iterator", _) => {
            ("next", code!(span => <::core::iter::Empty<()> as ::core::iter::Iterator>::next))
        }
        ("Option", _) => ("is_some", code!(span => ::core::option::Option::<()>::is_some)),
        // An alias may have settled the error.
        ("Result", _) => (
            "is_ok",
            code!(span => {
                let usual = ::core::result::Result::is_ok;
                if false { usual(&::core::result::Result::Ok(loop {})); usual(&::core::result::Result::Err(loop {})); }
                usual
            }),
        ),
        ("Vec" | "VecDeque", _) => ("len", code!(span => rt::#owner::<()>::len)),
        _ => ("new", code!(span => rt::#owner::<()>::new)),
    })
}
