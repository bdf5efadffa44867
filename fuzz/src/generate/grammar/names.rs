//! A user's methods, functions, types and macros that take the names of std's, and do something else.
//!
//! Each is defined where it is used. A `Gauge` has derivatives, and a `Dial` is a constant.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("method_name", &[
        (4, "`predicate_name`"), (3, "`float_name`"), (4, "`reader_name`"), (3, "`iterator_name`"), (1, "`other_name`"),
    ]),
    table("predicate_name", &[(1, "`any filter skip_while take_while inspect any all position rposition find rfind next_if \
        min_by max_by min_by_key max_by_key partition partition_point retain is_some_and is_none_or is_ok_and map_err \
        ok_or_else sort_by sort_out binary_search_by_key`")]),
    table("float_name", &[(1, "`any max min max min sin exp sqrt tanh abs recip floor signum powi powf hypot mul_add clamp`")]),
    table("reader_name", &[(1, "`any len len iter unwrap get first windows split_at to_vec to_owned to_string clone contains \
        as_slice as_ref cmp total_cmp to_f64 is_nan is_finite is_zero is_empty is_some is_none is_ok`")]),
    table("iterator_name", &[(1, "`any map and_then filter_map flat_map for_each map_or mapv fold reduce scan fill_with zip \
        enumerate copied rev skip take sum product chain by_ref into_iter iter_mut drain values chunks collect next`")]),
    table("other_name", &[(1, "`any push pop swap insert get_mut add mul neg add_assign index deref drop par_iter dedup_by`")]),
    table("function_name", &[(1, "`any swap replace take drop identity black_box from_fn once repeat zip successors stack \
        sin max clone len gather`")]),
    table("macro_name", &[(1, "`any trace debug info warn error array println eprintln write assert debug_assert assert_eq \
        matches format dbg vec todo unreachable checkpoint`")]),

    table("gauge", &[(1, "`item`#[derive(Differentiable)] struct Gauge { level: f64, gain: f64 }`end`\
        let mut $g = Gauge { level: `start`, gain: `start` }; `var Gauge $g``var Float $g.level`")]).open(),
    table("start", &[(2, "`read Float`"), (1, "`literal`")]),
    // The transform tells a variable from other operands.
    table("operand", &[(2, "`variable Float`"), (1, "`float`")]),
    table("gauge_float", &[
        (4, "`m = fresh method_name``function`impl Gauge { fn $m(&mut self, a: f64) -> f64 { note(\"$m\"); \
             self.level += self.gain * a; self.level } }`end``borrow Gauge`.$m(`operand`)"),
        (3, "`m = fresh method_name``function`impl Gauge { fn $m(&self, a: f64) -> f64 { note(\"$m\"); self.level * a } }`end`\
             `share Gauge`.$m(`operand`)"),
        (3, "`m = fresh method_name``function`impl Gauge { fn $m(&mut self) -> f64 { note(\"$m\"); \
             self.level *= self.gain; self.level } }`end``borrow Gauge`.$m()"),
        (1, "`m = fresh method_name``function`impl Gauge { fn $m(&self) -> f64 { note(\"$m\"); self.level.sin() } }`end`\
             Gauge::$m(&`share Gauge`)"),
        (4, "`m = fresh method_name``function`impl Gauge { fn $m(&self, f: impl Fn(f64) -> f64) -> f64 { note(\"$m\"); f(f(self.level)) } }`end`\
             `share Gauge`.$m(|$a: f64| `let Float $a``captured` * $a)"),
        (1, "`m = fresh method_name``function`impl Gauge { fn $m(&self, a: f64, f: impl Fn(f64, f64) -> f64) -> f64 { f(self.level, a) } }`end`\
             `share Gauge`.$m(`operand`, |$a: f64, $b: f64| $a * $b.sin() + `captured`)"),
        (2, "`m = fresh method_name``function`impl Gauge { fn $m(&self, f: impl Fn(f64) -> f64) -> f64 { f(self.level) } }`end`\
             `share Gauge`.$m(f64::sin)"),
        (3, "((`gauge_test` as usize) as f64)"),
    ]),
    table("gauge_test", &[
        (3, "`m = fresh method_name``function`impl Gauge { fn $m(&mut self, a: f64) -> bool { note(\"$m\"); \
             self.level *= a; self.level > 0.0 } }`end``borrow Gauge`.$m(`operand`)"),
        (2, "`m = fresh method_name``function`impl Gauge { fn $m(&mut self) -> bool { self.level = self.level.sin(); self.gain > 0.0 } }`end`\
             `borrow Gauge`.$m()"),
    ]),
    table("gauge_statement", &[
        (6, "`a = gauge_float`let $t = $a; `write Float` += $t;"),
        (2, "`write Float` += `gauge_float` * `float`;"),
        (3, "if `gauge_test` { `assignment` }"),
        (1, "`m = fresh method_name``function`impl Gauge { fn $m(&mut self, a: f64) { note(\"$m\"); self.level *= a; } }`end`\
             `borrow Gauge`.$m(`operand`);"),
        (1, "`m = fresh method_name``function`impl Gauge { fn $m(&mut self) -> &mut f64 { note(\"$m\"); &mut self.level } }`end`\
             `a = float`*`borrow Gauge`.$m() *= $a;"),
    ]),
    table("with_gauge", &[
        (3, "`gauge` `gauge_statement` `absorb`"),
        (1, "`gauge` `gauge_statement` `statement` `absorb`"),
        (3, "`gauge` `begin``repeat` { `forget NearJump``gauge_statement` }`end` `absorb`"),
        (2, "`gauge` `g = read Gauge``begin``repeat` { `forget NearJump``write Float` += $g.level * `read Float`; `gauge_statement` }`end` `absorb`"),
        (1, "`gauge` assert!(`seal``gauge_test` || true); `absorb`"),
    ]),
    table("dial", &[(1, "`item`struct Dial { at: f64, turns: Cell<usize> } \
        impl Dial { fn turned(&self) -> usize { self.turns.replace(noted(self.turns.get()) + 1) % 3 } }`end`\
        let mut $d = Dial { at: 0.5, turns: Cell::new(0) }; `forget Dial``let Dial $d`")]).open(),

    // What has a name of std's in another role than a method's.
    table("namesake", &[
        (4, "`f = function_name``item`mod $m { use super::*; #[differentiable] \
             pub fn $f(a: f64, b: f64) -> f64 { note(\"$f\"); a * b.sin() } }`end`$m::$f(`float`, `float`)"),
        (2, "`f = function_name``item`mod $m { use super::*; #[differentiable] \
             pub fn $f(a: f64) -> f64 { note(\"$f\"); a * a } }`end`({ use $m::$f; $f(`read Float`) })"),
        (2, "`f = any swap replace take``item`mod $m { use super::*; #[differentiable] \
             pub fn $f(a: &mut f64, b: f64) -> f64 { *a *= b; b.cos() } }`end`$m::$f(`float_mut`, `float`)"),
        // A trait's path beside an inherent method.
        (2, "`item`#[derive(Clone, Differentiable)] struct $T(f64); #[differentiable] \
             impl $T { fn clone(&self) -> $T { note(\"clone\"); $T(self.0.sin()) } }`end`\
             ({ let $a = $T(`float`); `any Clone std::clone::Clone $T`::clone(&$a).0 * $a.clone().0 })"),
        (2, "`m = method_name``item`#[derive(Differentiable)] struct $T(f64); \
             #[differentiable] trait $U { fn $m(&self) -> f64; } \
             #[differentiable] impl $U for $T { fn $m(&self) -> f64 { note(\"trait\"); self.0.sin() } } \
             #[differentiable] impl $T { fn $m(&self) -> f64 { note(\"inherent\"); self.0.cos() } }`end`\
             ({ let $a = $T(`float`); <$T as $U>::$m(&$a) * $a.$m() })"),
        (1, "`m = method_name``item`#[differentiable] trait $U { fn $m(&self, a: f64) -> f64; } \
             #[differentiable] impl $U for Point { fn $m(&self, a: f64) -> f64 { note(\"$m\"); self.x * a } }`end`\
             <Point as $U>::$m(&`point`, `operand`)"),
        // Constants, which a plain function gives anew each time.
        (2, "`f = any zero one infinity from epsilon new default``item`struct $T; \
             impl $T { const MAX: f64 = 0.25; fn $f() -> f64 { weight(\"$f\") } }`end`($T::$f() * `float` + $T::MAX)"),
        (1, "`item`#[derive(Differentiable)] struct $T(f64); #[differentiable] \
             impl From<f64> for $T { fn from(a: f64) -> $T { note(\"from\"); $T(a.sin()) } }`end`$T::from(`float`).0"),
    ]),
    table("doubtful_namesake", &[
        (4, "`item`mod $m { use super::*; #[differentiable] pub fn without_derivative(a: f64) -> f64 { note(\"$m\"); a * a } }`end`\
             $m::without_derivative(`float`)"),
        (2, "`item`mod $m { use super::*; #[differentiable] pub fn without_derivative(a: f64) -> f64 { a.sin() } \
             #[differentiable] pub fn $f(a: f64) -> f64 { a * without_derivative(a) } }`end`$m::$f(`float`)"),
        (1, "`item`mod $m { use super::*; pub fn without_derivative(a: f64) -> f64 { a * a } }`end`$m::without_derivative(`float`)"),
        (1, "`item`mod $m { use super::*; #[differentiable] pub fn with_adjoint(a: f64, f: impl Fn(f64) -> f64) -> f64 { f(a) } }`end`\
             $m::with_adjoint(`float`, |$a: f64| $a * `captured`)"),
        (1, "`f = any Some Ok Box``item`mod $m { use super::*; pub fn $f(a: f64) -> Option<f64> { Option::Some(a * a) } }`end`\
             $m::$f(`float`).unwrap()"),
        (6, "`n = macro_name``item`mod $m { use super::*; macro_rules! $n { ($$a:expr, $$b:expr) => { $$a * $$b.sin() }; } \
             #[differentiable] pub fn $f(a: f64, b: f64) -> f64 { $n!(a, b) + b } }`end`$m::$f(`float`, `float`)"),
        (4, "`n = macro_name``item`mod $m { use super::*; macro_rules! $n { ($$a:expr, $$b:expr) => { $$a *= $$b }; } \
             #[differentiable] pub fn $f(mut a: f64, b: f64) -> f64 { $n!(a, b); a } }`end`$m::$f(`float`, `float`)"),
        (3, "`n = any vec array``item`mod $m { use super::*; macro_rules! $n { ($$a:expr, $$b:expr) => { ::std::vec![$$b, $$a * $$b] }; } \
             #[differentiable] pub fn $f(a: f64, b: f64) -> f64 { $n![a, b][1] } }`end`$m::$f(`float`, `float`)"),
        (3, "`n = macro_name``item`mod $m { macro_rules! $o { ($$a:expr) => { $$a.sin() }; } pub(crate) use $o as $n; }`end`\
             $m::$n!(`read Float`)"),
        // A user's type or trait with the name of std's.
        (12, "`std_path``t = read Owner``f = read Member``item`mod $m { use super::*; pub struct $t; #[differentiable] \
             impl $t { pub fn $f(a: f64) -> f64 { note(\"$f\"); a * a } } }`end`$m::$t::$f(`read Float`)"),
        (5, "`operator_path``t = read Owner``f = read Member``item`mod $m { use super::*; pub struct $t; #[differentiable] \
             impl $t { pub fn $f(a: f64, b: f64) -> f64 { a.sin() * b.cos() } } }`end`$m::$t::$f(`read Float`, `read Float`)"),
        (2, "`f = any sin exp abs sqrt``item`mod $m { pub mod f64 { use super::super::*; #[differentiable] \
             pub fn $f(a: f64) -> f64 { a * a } } }`end`$m::f64::$f(`float`)"),
        // An inherent method that hides a trait's.
        (4, "`m = method_name``item`#[derive(Differentiable)] struct $T(f64); \
             #[differentiable] trait $U { fn $s(&self) -> f64; fn $m(&self) -> f64 { self.$s().sin() } } \
             #[differentiable] impl $U for $T { fn $s(&self) -> f64 { self.0 } } \
             `attribute` impl $T { fn $m(&self) -> f64 { self.0 * self.0 } }`end`$T(`float`).$m()"),
        (2, "`item`#[derive(Clone, Differentiable)] struct $T(f64); `m = any clone to_owned`\
             impl $T { fn $m(&self) -> $T { $T(self.0 * self.0) } }`end`$T(`float`).$m().0"),
        (2, "`item`#[derive(Differentiable)] struct $T(f64); #[differentiable] impl From<$T> for Odd { fn from(a: $T) -> Odd { Odd(a.0) } } \
             #[differentiable] impl $T { fn into(self) -> Odd { Odd(self.0.sin()) } }`end`\
             ({ let $a: Odd = `any Into::into $T::into`($T(`float`)); $a.0 })"),
        // An extension trait whose method is found before std's.
        (3, "`f = any sin exp abs tanh sqrt recip``a = attribute``item`mod $m { use super::*; $a pub trait $U { fn $f(&self) -> f64; } \
             $a impl $U for Box<f64> { fn $f(&self) -> f64 { **self * **self } } }`end`({ let $b = Box::new(`float`); { use $m::$U; $b.$f() } })"),
        (3, "`f = any sin exp abs tanh sqrt recip``item`mod $m { use super::*; pub trait $U { fn $f(self) -> f64; } \
             impl $U for &f64 { fn $f(self) -> f64 { *self * *self } } }`end`({ let $b = `float`; { use $m::$U; (&$b).$f() } })"),
        (4, "`f = any first last``a = attribute``item`mod $m { use super::*; $a pub trait $U { fn $f(&self) -> Option<&f64>; } \
             $a impl $U for Vec<f64> { fn $f(&self) -> Option<&f64> { Some(&self[1]) } } }`end`\
             ({ let $v = `vector`; { use $m::$U; *$v.$f().unwrap() } })"),
        (3, "`f = any reverse sort sort_unstable``a = attribute``item`mod $m { use super::*; $a pub trait $U { fn $f(&mut self); } \
             $a impl $U for Vec<f64> { fn $f(&mut self) { self[0] *= self[1]; } } }`end`\
             ({ let mut $v = `vector`; { use $m::$U; $v.$f(); digest(&$v) } })"),
        (4, "`item`mod $m { use super::*; pub trait $U { fn iter(&self) -> std::slice::Iter<'_, f64>; } \
             impl $U for Vec<f64> { fn iter(&self) -> std::slice::Iter<'_, f64> { self[1..].iter() } } }`end`\
             ({ let $v = `vector`; { use $m::$U; $v.iter().fold(0.5, |$s: f64, $a| ($s * $a).cos()) } })"),
        // A whole chain of the user's.
        (3, "`s = any iter into_iter``e = any sum product``item`#[derive(Differentiable)] struct $T(f64); #[differentiable] impl $T { \
             fn $s(&self) -> $T { $T(self.0.sin()) } fn map(self, f: impl Fn(f64) -> f64) -> $T { $T(f(f(self.0))) } \
             fn $e(self) -> f64 { self.0 } }`end`$T(`float`).$s().map(|$a: f64| $a * `captured`).$e()"),
        (3, "`m = any rev copied cloned fuse``item`struct $T(usize); impl Iterator for $T { type Item = usize; \
             fn next(&mut self) -> Option<usize> { self.0 = self.0.checked_sub(1)?; Some(self.0) } } \
             impl $T { fn iter(self) -> $T { self } fn $m(self) -> $T { $T(noted(self.0) - 1) } \
             fn enumerate(self) -> impl Iterator<Item = (usize, usize)> { self.map(|i| (i / 2, i)) } }`end`\
             `s = share Long`$T(3).iter().$m().enumerate().map(|($i, $j)| $s[$i] * $s[$j].sin()).sum::<f64>()"),
    ]),
    table("std_path", &[
        (1, "`t = any Box Rc Arc``let Owner $t``let Member new`"),
        (1, "`t = any Clone Rc Vec``let Owner $t``let Member clone`"),
        (1, "`t = any Vec VecDeque HashMap``let Owner $t``let Member with_capacity`"),
        (1, "`f = any sin abs exp``let Owner Float``let Member $f`"),
        (1, "`let Owner Into``let Member into`"),
        (1, "`let Owner Neg``let Member neg`"),
        (1, "`let Owner Try``let Member branch`"),
        (1, "`let Owner NumCast``let Member from`"),
    ]).open(),
    table("operator_path", &[
        (1, "`let Owner Add``let Member add`"),
        (1, "`let Owner Mul``let Member mul`"),
        (1, "`f = any max hypot``let Owner Float``let Member $f`"),
    ]).open(),
    table("attribute", &[(1, ""), (1, "#[differentiable]")]),
];
