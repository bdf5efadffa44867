//! Items that parse, whatever they mean. They are not well typed: they are for the macros alone.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("odd_item", &[
        (14, "`odd_attribute` `odd_function`"),
        (3, "`odd_attribute` impl`odd_generics` `odd_type` { `odd_member` `odd_member` }"),
        (3, "`odd_attribute` impl`odd_generics` `odd_trait` for `odd_type` { `odd_member` }"),
        (1, "`odd_attribute` unsafe impl `odd_trait` for `odd_type` {}"),
        (2, "`odd_attribute` pub trait A`odd_generics`: `odd_trait` { `odd_member` fn g(`odd_receiver`) -> `odd_type`; type B<'a>; }"),
        (1, "`odd_attribute` mod m { #![allow(unused)] `odd_function` pub `odd_data` impl A { `odd_member` } }"),
        (1, "impl A { `odd_attribute` fn g(`odd_receiver`, `odd_parameter`) { `odd_statement` } }"),
        (1, "`odd_attribute` `odd_inner_item`"),
        (5, "#[derive(Differentiable)] `odd_option` `odd_data`"),
        (4, "fn f() { `odd_operator`; }"),
    ]),
    table("odd_attribute", &[
        (24, "#[differentiable]"),
        (2, "#[differentiable(wrt(x))]"),
        (1, "#[differentiable(wrt(self, r#type, a::b), where(`odd_type`: `odd_trait`))]"),
        (1, "#[differentiable(wrt())]"),
        (1, "#[differentiable(`odd_expr`)]"),
        (1, "#[differentiable(vjp = a::g, jvp = g)]"),
        (1, "#[differentiable(vjp_in_place = g)]"),
        (1, "#[differentiable] #[differentiable] #[cfg(all())] #[doc = \"a\"]"),
    ]),
    table("odd_operator", &[
        (3, "gradient!(at: `odd_expr`, in: |`odd_pattern`| `odd_expr`)"),
        (2, "value_with_pullback!(at: `odd_expr`, `odd_expr`, in: `odd_expr`)"),
        (2, "derivative!(at: x, y, along: `odd_expr`, in: move |x: `odd_type`, y| -> `odd_type` { `odd_statement` x })"),
        (1, "gradient!(of: `odd_expr`)"),
        (1, "pullback!(in: `odd_path`, at:)"),
        (1, "check_gradient!(at: `odd_expr`, in: `odd_path`)"),
    ]),
    table("odd_function", &[
        (12, "fn f`odd_generics`(x: f64, v: &mut Vec<f64>) -> f64 { let mut y = x; `odd_statement` `odd_statement` `odd_expr` }"),
        (4, "pub(crate) fn r#fn`odd_generics`(`odd_parameter`, `odd_parameter`,) -> `odd_type` { `odd_statement` `odd_expr` }"),
        (1, "const unsafe extern \"C\" fn größe(`odd_parameter`) where `odd_type`: `odd_trait`, {}"),
        (1, "async fn _f() { #![allow(unused)] `odd_statement` }"),
    ]),
    table("odd_member", &[
        (6, "fn g`odd_generics`(`odd_receiver`, `odd_parameter`) -> `odd_type` { `odd_statement` `odd_expr` }"),
        (2, "type Output = `odd_type`; fn add(`odd_receiver`, x: `odd_type`) -> Self::Output { `odd_expr` }"),
        (1, "fn index(`odd_receiver`) -> `odd_type` { `odd_expr` } fn from() {}"),
        (1, "`odd_attribute` #[no_derivative] fn h(`odd_parameter`) { `odd_statement` }"),
        (1, "const N: `odd_type` = `odd_expr`; m!();"),
    ]),
    table("odd_receiver", &[
        (3, "&self"), (2, "&'a mut self"), (2, "mut self"), (1, "self: `odd_type`"), (1, "#[no_derivative] self"),
    ]),
    table("odd_parameter", &[
        (5, "x: `odd_type`"), (3, "(`odd_pattern`): `odd_type`"), (1, "#[no_derivative] mut y: `odd_type`"),
        (1, "#[cfg(any())] _: `odd_type`"),
    ]),
    table("odd_generics", &[
        (8, ""), (1, "<>"), (2, "<T: Float>"), (1, "<'a, 'b: 'a, T: ?Sized + `odd_trait`, const N: usize,>"),
        (1, "<#[cfg(any())] T, F: `odd_trait`>"),
    ]),
    table("odd_trait", &[
        (2, "A"), (2, "Add<`odd_type`>"), (1, "::core::ops::Neg"), (1, "MulAssign"), (1, "Index<>"), (1, "IndexMut<usize>"),
        (1, "From<`odd_type`>"), (1, "AsRef<'a, 3>"), (1, "Iterator<Item = `odd_type`>"), (1, "IntoIterator<Item: Copy>"),
        (1, "FnMut(`odd_type`) -> f64"), (1, "Fn()"), (1, "Float"),
    ]),
    table("odd_type", &[
        (8, "f64"), (1, "T"), (1, "Self"), (1, "()"), (1, "!"), (1, "_"), (1, "usize"), (1, "Vec"), (1, "m![]"), (1, "&str"),
    ]).branch(&[60, 40, 20], &[
        (2, "&`odd_type`"), (2, "&'a mut `odd_type`"), (1, "*const `odd_type`"), (2, "Vec<`odd_type`>"), (1, "Option<`odd_type`,>"),
        (1, "Result<`odd_type`, `odd_type`>"), (1, "[`odd_type`]"), (1, "[`odd_type`; { `odd_expr` }]"), (1, "(`odd_type`,)"),
        (1, "(`odd_type`)"), (1, "(impl `odd_trait` + '_)"), (1, "Box<dyn for<'c> `odd_trait`>"), (1, "fn(`odd_type`) -> f64"),
        (1, "<`odd_type` as A>::B<'_, -1>"), (1, "(impl Copy + use<>)"),
    ]),
    table("odd_data", &[
        (3, "struct A`odd_generics` { `odd_option` a: `odd_type`, pub r#type: `odd_type` }"),
        (2, "struct r#A`odd_generics`(`odd_option` `odd_type`, pub(in crate) `odd_type`) where `odd_type`: `odd_trait`;"),
        (3, "enum A`odd_generics` { Zero, `odd_option` B(`odd_option` `odd_type`), C { a: `odd_type` }, D() = `odd_expr`, E {} }"),
        (1, "struct A;"), (1, "enum A {}"), (1, "union A { a: `odd_type` }"), (1, "struct A<T = `odd_type`, const N: usize = 3>([T; N]);"),
    ]),
    table("odd_option", &[
        (12, ""), (2, "#[no_derivative]"), (1, "#[tangent(Self)]"), (1, "#[tangent(recursive)]"), (1, "#[tangent]"),
        (1, "#[tangent(name = `odd_expr`, derive(a::B, Copy))]"), (1, "#[no_derivative = 1]"),
    ]),
    table("odd_inner_item", &[
        (1, "`odd_data`"), (1, "static mut S: `odd_type` = `odd_expr`;"), (1, "use a::{self, b as x, *};"),
        (1, "macro_rules! m { () => { x } }"), (1, "unsafe extern \"C\" { fn y(x: f64, ...); }"), (2, "fn x(y: f64) -> f64 { `odd_expr` }"),
    ]),
    table("odd_statement", &[
        (5, "y += `odd_expr`;"), (5, "`odd_expr`;"), (5, "let (`odd_pattern`) = `odd_expr`;"), (1, "let (`odd_pattern`): `odd_type`;"),
        (1, "let y: `odd_type` = `odd_expr`;"), (2, "let (`odd_pattern`) = (`odd_expr`) else { `odd_expr` };"), (1, ";"),
        (1, "#[cfg(any())] let y = `odd_expr`;"), (1, "#[cfg_attr(all(), cfg(all()))] { `odd_expr` }"), (1, "`odd_inner_item`"), (1, "m! { x }"),
    ]),
    table("odd_path", &[
        (3, "g"), (1, "::a::r#b::<`odd_type`>"), (1, "<`odd_type`>::new"), (1, "<A as B>::g"), (1, "Self"), (1, "Self::g"), (1, "Some"), (1, "Ok"),
        (1, "Box::new"), (1, "f64::max"), (1, "std::mem::swap"), (1, "from_fn"), (1, "without_derivative"), (1, "Vec::<f64>::push"),
        (1, "Iterator::sum"), (1, "T::from"), (1, "crate::g"), (1, "x"),
    ]),
    table("odd_method", &[
        (1, "sin"), (1, "max"), (1, "powi"), (2, "iter"), (2, "map"), (1, "zip"), (1, "filter"), (1, "flat_map"), (1, "enumerate"), (1, "fold"),
        (1, "sum::<`odd_type`>"), (1, "collect::<Vec<_>>"), (1, "for_each"), (1, "push"), (1, "into"), (1, "to_bits"), (1, "r#try"), (1, "sort_by"),
    ]),
    table("odd_arguments", &[(2, ""), (3, "`odd_expr`"), (2, "`odd_expr`, `odd_expr`,"), (2, "|`odd_pattern`| `odd_expr`")]),
    table("odd_expr", &[
        (8, "x"), (5, "y"), (4, "v"), (1, "self"), (1, "1."), (1, "1e400f32"), (1, "0xffff_ffff_ffff_ffff_ffff"), (1, "\"{x} {\""), (1, "b'a'"),
        (1, "c\"a\""), (1, "()"), (1, "[]"), (1, "(..)"), (1, "_"), (1, "(return)"), (1, "(break)"), (1, "(continue 'a)"), (1, "`odd_path`"), (1, "vec![]"),
    ]).branch(&[90, 55, 30, 10], &[
        (4, "(`odd_expr` * `odd_expr`)"), (1, "(`odd_expr` << `odd_expr`)"), (1, "(`odd_expr` && `odd_expr`)"), (1, "(`odd_expr` == `odd_expr`)"),
        (2, "(`odd_expr` = `odd_expr`)"), (1, "(`odd_expr` ^= `odd_expr`)"), (1, "(`odd_expr` %= `odd_expr`)"), (1, "([x, .., _] = `odd_expr`)"),
        (1, "(A { a: y, .. } = `odd_expr`)"), (1, "(-`odd_expr`)"), (1, "(!*`odd_expr`)"), (1, "(&mut `odd_expr`)"), (1, "(&raw const `odd_expr`)"),
        (1, "(`odd_expr` as `odd_type`)"), (1, "(`odd_expr`..=`odd_expr`)"), (2, "`odd_expr`[`odd_expr`]"), (1, "(`odd_expr`).0.1"), (1, "(`odd_expr`).r#type"),
        (1, "`odd_expr`?"), (1, "(`odd_expr`).await"), (4, "`odd_path`(`odd_arguments`)"), (1, "(`odd_expr`)(`odd_arguments`)"),
        (4, "(`odd_expr`).`odd_method`(`odd_arguments`)"), (4, "v.iter().`odd_method`(`odd_arguments`).`odd_method`(`odd_arguments`)"),
        (1, "(`odd_expr`,)"), (1, "[`odd_expr`; `odd_expr`]"), (1, "[#[cfg(any())] `odd_expr`, x]"), (1, "(A { 0: `odd_expr`, x, ..`odd_expr` })"),
        (1, "(<A>::B {})"), (2, "({ `odd_statement` `odd_expr` })"), (1, "(unsafe { `odd_expr` })"), (1, "(const { `odd_expr` })"),
        (1, "(async move { `odd_expr` })"), (1, "('a: { `odd_statement` break 'a `odd_expr` })"), (1, "(return `odd_expr`)"), (1, "(break `odd_expr`)"),
        (2, "(if `odd_expr` { `odd_statement` })"), (2, "(if let `odd_pattern` = `odd_expr` && `odd_expr` { `odd_expr` } else { `odd_expr` })"),
        (1, "(match `odd_expr` {})"), (3, "(match `odd_expr` { | `odd_pattern` if `odd_expr` => `odd_expr`, #[cfg(any())] _ => x, `odd_pattern` => {} })"),
        (1, "(match x { _ if let `odd_pattern` = `odd_expr` => y })"), (1, "(loop { `odd_statement` })"),
        (1, "('a: while let `odd_pattern` = `odd_expr` { `odd_statement` })"), (3, "(for `odd_pattern` in `odd_expr` { `odd_statement` })"),
        (2, "(move |`odd_pattern`, y: `odd_type`| `odd_expr`)"), (1, "(async || -> `odd_type` { `odd_expr` })"),
        (1, "vec![`odd_expr`; `odd_expr`]"), (1, "vec![x y]"), (1, "dbg!(`odd_arguments`)"), (1, "matches!(`odd_expr`, `odd_pattern`)"),
        (1, "assert!(`odd_expr`, \"{y:?}\", y = `odd_expr`)"), (1, "m!(`odd_expr` => @)"), (1, "`odd_operator`"),
    ]),
    table("odd_pattern", &[
        (4, "x"), (3, "mut y"), (1, "ref mut v"), (1, "r#type"), (2, "_"), (1, "(..)"), (1, "[]"), (1, "-1.0"), (1, "(..=2)"), (1, "None"), (1, "m!()"), (1, "<A>::B"),
    ]).branch(&[55, 35, 15], &[
        (2, "(`odd_pattern`, `odd_pattern`)"), (1, "(.., `odd_pattern`)"), (1, "(`odd_pattern` | `odd_pattern`)"), (1, "&(`odd_pattern`)"),
        (1, "&mut (`odd_pattern`)"), (1, "(y @ `odd_pattern`)"), (2, "Some(`odd_pattern`)"), (1, "A::B(`odd_pattern`, .., x)"),
        (1, "A { 0: `odd_pattern`, ref x, .. }"), (1, "[`odd_pattern`, v @ .., y]"),
    ]),
];
