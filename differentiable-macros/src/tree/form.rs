//! How a node is written again, once its operands have been evaluated.

use crate::{names, source};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{BinOp, ExprPath, Ident, Member};

macro_rules! operators {
    (arithmetic: $($arithmetic:ident)*; bitwise: $($bitwise:ident)*) => {
        /// A trait of `std::ops`.
        #[derive(Clone, Copy, PartialEq, Debug)]
        pub enum Operator {
            $($arithmetic,)*
            $($bitwise,)*
            Neg,
            Not,
        }

        impl Operator {
            /// `None` if it can have no derivative.
            pub fn of(op: BinOp) -> Option<Self> {
                match op {
                    $(BinOp::$arithmetic(_) => Some(Self::$arithmetic),)*
                    $(BinOp::$bitwise(_) => Self::$bitwise.if_overloaded(),)*
                    _ => None,
                }
            }

            pub fn is_bitwise(self) -> bool {
                matches!(self, Self::Not $(| Self::$bitwise)*)
            }
        }
    };
}
operators! {
    arithmetic: Add Sub Mul Div Rem AddAssign SubAssign MulAssign DivAssign RemAssign;
    bitwise: BitAnd BitOr BitXor Shl Shr BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign
}

impl Operator {
    /// No float has a bitwise operator, so only an impl of the crate's can give it a derivative.
    pub fn if_overloaded(self) -> Option<Self> {
        source::has_annotated_impl(&format!("{self:?}")).then_some(self)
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
