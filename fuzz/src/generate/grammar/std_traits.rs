//! Annotated impls of std's traits, none of which does what std's own would.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("std_trait_float", &[
        (1, "`t = newtype``function`impl std::iter::Product<f64> for $t { \
             fn product<I: Iterator<Item = f64>>(items: I) -> Self { `gathered` } }`end``chain`.product::<$t>().0"),
        (2, "`t = newtype``function`impl FromIterator<f64> for $t { \
             fn from_iter<I: IntoIterator<Item = f64>>(items: I) -> Self { `gathered` } }`end``chain`.collect::<$t>().0"),
        (1, "`t = newtype``function`impl std::iter::Sum for $t { fn sum<I: Iterator<Item = Self>>(items: I) -> Self { \
             items.fold($t(0.5, 0.5), |s, a| $t(`let Float s.0, a.0``formula`, s.1 * a.1)) } }`end`\
             `chain`.map(|$a| $t($a, 0.5)).sum::<$t>().0"),
        (1, "`t = newtype``function`impl TryFrom<f64> for $t { type Error = (); fn try_from(a: f64) -> Result<Self, ()> { \
             if a > -0.5 { Ok(Self(`let Float a``formula`, a)) } else { Err(()) } } }`end`\
             ({ let $a = `float`; let $r: Result<$t, ()> = `any $t::try_from($a) $a.try_into()`; $r.map_or(0.5, |$b| $b.0 * $b.1) })"),
        (1, "`item`#[differentiable] trait $T { fn $m(self) -> f64; } #[differentiable] impl<I: Iterator<Item = f64>> $T for I { \
             fn $m(self) -> f64 { self.fold(0.5, |s: f64, a| `let Float s, a`(`formula` + a).sin()) } }`end``chain`.$m()"),
        (1, "`function`fn $f<V: std::ops::Index<usize, Output = f64> + ?Sized>(v: &V) -> f64 { `let Float v[0], v[1]``formula` }`end`\
             $f(&`share Long`[..])"),
        // An inherent method comes before `Iterator`'s.
        (1, "`refusable``t = iterator_impl``m = any sum product``item``attribute` impl $t { fn $m(self) -> f64 { self.level.cos() } }`end`\
             ($t { level: `float`, left: 3 }).$m()"),
        (3, "`clone_impl``t = read Owner`({ let $a = $t { x: `float`, y: `float` }; \
             let $c = `any $a.clone() (&$a).clone() $t::clone(&$a)`; $c.x * $c.y.cos() + $a.y })"),
    ]),
    table("gathered", &[
        (1, "let mut s = Self(0.5, 0.25); for a in items { s = Self(`let Float s.0, s.1, a``formula`.sin(), a); } s"),
        (1, "Self(items.into_iter().skip(1).fold(0.5, |s: f64, a| `let Float s, a`(`formula` + a).sin()), 0.5)"),
    ]),
    table("clone_impl", &[(1, "`item`#[derive(Differentiable)] struct $T { x: f64, y: f64 }`end``forget Owner``let Owner $T`\
        `function`impl Clone for $T { fn clone(&self) -> $T { `let Float self.x, self.y`$T { `fields_of_clone` } } }`end`")]).open(),
    table("fields_of_clone", &[
        (3, "x: `formula`, y: self.x"),
        // Equal values do not show that it is a copy.
        (1, "`refusable`x: without_derivative(self.x), y: self.y"),
    ]),
    table("own_comparison", &[(1, "`t = newtype``function`impl PartialEq for $t { fn eq(&self, b: &Self) -> bool { note(\"eq\"); self.0 > b.1 } }`end`\
        `function`impl PartialOrd for $t { fn partial_cmp(&self, b: &Self) -> Option<std::cmp::Ordering> { \
        note(\"partial_cmp\"); b.0.partial_cmp(&self.1) } }`end`($t(`float`, `start`) `any == != < >=` $t(`start`, `float`))")]),

    table("with_std_trait", &[
        (6, "`wrapper` `block` `absorb`"),
        (2, "`t = newtype``function`impl Default for $t { fn default() -> Self { $t(weight(\"$n\"), 0.5) } }`end`\
             let mut $a = $t { 0: `float`, ..`any Default $t`::default() }; `var Float $a.0, $a.1``statement` \
             let $t($b, $c) = std::mem::take(&mut $a); `let Float $b, $c``absorb`"),
        (2, "`t = newtype``function`impl Extend<f64> for $t { fn extend<I: IntoIterator<Item = f64>>(&mut self, items: I) { \
             for a in items { self.0 = `formula_of_self`.sin(); } } }`end`let mut $a = $t(`float`, `start`); $a.extend(`iterable`); `let Float $a.0``absorb`"),
        (3, "let mut $t = `own_iterator`; `write Float` *= $t.`any next() nth(1) by_ref().take(2).last()`.unwrap_or(0.5); \
             $t.level *= `float`; for $a in `any (&mut($t)) $t.by_ref()` { `begin``let Float $a``iteration``end` } `write Float` += $t.level;"),
        (3, "let $v = `own_collection`; for $a in $v { `let Float $a``iteration` }"),
        (1, "`refusable`for $a in `own_collection` { `let Float $a``iteration` }"),
        (1, "`item`#[derive(Differentiable)] struct $T(Vec<f64>);`end``function`impl<'a> IntoIterator for &'a $T { type Item = &'a f64; \
             type IntoIter = std::slice::Iter<'a, f64>; fn into_iter(self) -> Self::IntoIter { note(\"$n\"); self.0[1..].iter() } }`end`\
             let $v = $T(`vector`); for $a in &$v { `let Float *$a``iteration` }"),
    ]),
    // Its target is not its first field, and is then a place like any other.
    table("wrapper", &[
        (1, "`forget Target``let Target f64``t = deref_impls`let mut $w = $t(`start`, `float`); `var Float $w.0, $w.1, *$w`"),
        (1, "`forget Target``let Target Point``t = deref_impls`let mut $w = $t(`point`, `point`); `var Float $w.0.x, $w.1.x, $w.x, $w.y`"),
        (1, "`forget Target``let Target Vec<f64>``t = deref_impls`let mut $w = $t(vec![`start`], `vector`); `var Float $w.1[0]``var Slice *$w`"),
    ]).open(),
    table("deref_impls", &[(1, "`t = read Target``item`#[derive(Differentiable)] struct $T($t, $t); \
        #[differentiable] impl std::ops::Deref for $T { type Target = $t; fn deref(&self) -> &$t { `logged_deref` &self.1 } } \
        #[differentiable] impl std::ops::DerefMut for $T { fn deref_mut(&mut self) -> &mut $t { &mut self.1 } }`end`$T")]),
    table("logged_deref", &[(8, ""), (1, "`refusable`note(\"deref\");")]),

    // Gives the name of a new type.
    table("iterator_impl", &[(1, "`item`#[derive(Differentiable)] struct $T { level: f64, left: usize } \
        #[differentiable] impl Iterator for $T { type Item = f64; fn next(&mut self) -> Option<f64> { self.left = self.left.checked_sub(1)?; \
        `var Float self.level`self.level = `formula`.cos(); Some(`formula`) } `override` }`end`$T")]),
    // Std's adaptors call these in place of `next`.
    table("override", &[
        (6, ""),
        (3, "fn size_hint(&self) -> (usize, Option<usize>) { (self.left, Some(self.left)) }"),
        (3, "`refusable`fn nth(&mut self, _: usize) -> Option<f64> { self.level *= self.level; self.next() }"),
        (3, "`refusable`fn fold<B, F: FnMut(B, f64) -> B>(self, start: B, mut f: F) -> B { f(start, self.level.sin()) }"),
        (3, "`refusable`fn last(self) -> Option<f64> { Some(self.level.sin()) }"),
    ]),
    table("own_iterator", &[(1, "(`iterator_impl` { level: `float`, left: `any 1 3 4` })")]),
    table("own_collection", &[(1, "`t = newtype``i = iterator_impl``function`impl IntoIterator for $t { type Item = f64; type IntoIter = $i; \
        fn into_iter(self) -> $i { $i { level: self.0 * self.1, left: 3 } } }`end`$t(`float`, `start`)")]),
    table("iterable", &[(4, "`chain`"), (1, "`array`"), (1, "`vector`"), (1, "`maybe`"), (1, "`refusable``own_collection`")]).open(),
];
