//! How a node is written again, once its operands have been evaluated.

use crate::names;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{BinOp, ExprPath, Ident, Member};

/// A trait of `std::ops`.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
    AddAssign,
    SubAssign,
    MulAssign,
    DivAssign,
    RemAssign,
}

impl Operator {
    pub fn of(op: BinOp) -> Option<Self> {
        Some(match op {
            BinOp::Add(_) => Self::Add,
            BinOp::Sub(_) => Self::Sub,
            BinOp::Mul(_) => Self::Mul,
            BinOp::Div(_) => Self::Div,
            BinOp::Rem(_) => Self::Rem,
            BinOp::AddAssign(_) => Self::AddAssign,
            BinOp::SubAssign(_) => Self::SubAssign,
            BinOp::MulAssign(_) => Self::MulAssign,
            BinOp::DivAssign(_) => Self::DivAssign,
            BinOp::RemAssign(_) => Self::RemAssign,
            _ => return None,
        })
    }

    /// `+` for `+=`.
    pub fn unassigned(self) -> Self {
        match self {
            Self::AddAssign => Self::Add,
            Self::SubAssign => Self::Sub,
            Self::MulAssign => Self::Mul,
            Self::DivAssign => Self::Div,
            Self::RemAssign => Self::Rem,
            other => other,
        }
    }

    pub fn is_additive(self) -> bool {
        matches!(self.unassigned(), Self::Add | Self::Sub)
    }

    pub fn name(self) -> Ident {
        format_ident!("{}", format!("{self:?}"))
    }
}

pub enum Form {
    Prefix(syn::UnOp),
    Infix(BinOp),
    Range {
        limits: syn::RangeLimits,
        has_start: bool,
    },
    Cast(syn::Type),
    Tuple,
    Array,
    Repeat(syn::Expr),
    /// One more operand than members is that of `..base`.
    Struct {
        path: ExprPath,
        members: Vec<Member>,
    },
    Call(ExprPath),
    /// A call that is taken for a constructor.
    Constructor(ExprPath),
    Method(Ident),
    /// A macro in brackets, with what follows each operand.
    Macro {
        path: syn::Path,
        separators: Vec<TokenStream>,
    },
    /// The operand goes into a variable, which `then` uses.
    Bound {
        variable: TokenStream,
        then: TokenStream,
    },
    /// The argument of `without_derivative`.
    Detached,
    /// Code that names its operands itself.
    Written(TokenStream),
}

impl Form {
    pub fn filled(&self, operands: &[TokenStream]) -> TokenStream {
        match self {
            Self::Prefix(op) => quote!(#op #(#operands)*),
            Self::Infix(op) => {
                let (left, right) = operands.split_at(1);
                quote!(#(#left)* #op #(#right)*)
            }
            Self::Range { limits, has_start } => {
                let (start, end) = operands.split_at(usize::from(*has_start));
                quote!((#(#start)* #limits #(#end)*))
            }
            Self::Cast(ty) => quote!((#(#operands)* as #ty)),
            Self::Tuple => quote!((#(#operands,)*)),
            Self::Array => quote!([#(#operands),*]),
            Self::Repeat(len) => quote!([#(#operands)*; #len]),
            Self::Struct { path, members } => {
                let (fields, base) = operands.split_at(members.len());
                quote!(#path { #(#members: #fields,)* #(..#base)* })
            }
            Self::Call(function) => quote!(#function(#(#operands),*)),
            // The pattern proves that this is a constructor, and no function with a capital letter.
            Self::Constructor(function) => {
                let runtime: TokenStream = names::runtime();
                quote!({ let built = #function(#(#operands),*); if false { #runtime::UNTAKEN.enter(); if let #function(..) = built {} } built })
            }
            Self::Method(method) => quote!(#(#operands)*.#method()),
            Self::Macro { path, separators } => quote!(#path![#(#operands #separators)*]),
            Self::Bound { variable, then } => quote!(({ let #variable = #(#operands)*; #then })),
            Self::Detached => crate::syntax::detach::expand(&quote!(#(#operands)*)),
            Self::Written(code) => code.clone(),
        }
    }
}
