//! A user's traits by every path and behind every pointer, and functions whose bounds are operators.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    // Gives the name of a new type.
    table("newtype", &[
        (3, "`item`#[derive(Differentiable)] struct $T(f64, f64);`end`$T"),
        (1, "`item`#[derive(Differentiable)] struct $t(f64, f64);`end`$t"),
    ]),
    // A short body, which makes each impl differ from the others.
    table("formula", &[
        (3, "(`read Float`.sin() * `float`)"),
        (2, "(`read Float` * weight(\"$n\") + `float`.cos())"),
    ]),
    table("formula_of_self", &[(1, "`let Float self.0, self.1, a``formula`")]),

    table("trait_float", &[
        (5, "`t = newtype``item`type $A = $t; #[differentiable] trait $U: Sized { fn new(a: f64) -> Self; fn at(&self, a: f64) -> f64; \
             fn both(a: f64) -> f64 { Self::at(&Self::new(a), a.cos()) } } \
             #[differentiable] impl $U for $t { fn new(a: f64) -> Self { Self(a, a.sin()) } fn at(&self, a: f64) -> f64 { `formula_of_self` } }`end`\
             `forget Owner``let Owner $t``inherent_twin``forget Path``let Path $t, $A, <$t>, <$t as $U>, <$A as $U>``by_path`"),
        (1, "`item`type $A = f64; #[differentiable] trait $U { fn sin(self) -> Self; } \
             #[differentiable] impl $U for $A { fn sin(self) -> Self { Self::sin(self) * self } }`end``any $A $U f64 <$A>`::sin(`float`)"),
        // The receiver's type alone picks the impl.
        (2, "`t = newtype``item`#[differentiable] trait $U { fn at(self, a: f64) -> f64; } \
             #[differentiable] impl $U for $t { fn at(self, a: f64) -> f64 { `formula_of_self` } } \
             #[differentiable] impl $U for &$t { fn at(self, a: f64) -> f64 { self.0 * a.cos() } }`end`\
             (`any & && Box::new *&&`($t(`float`, `start`))).at(`float`)"),
        (2, "`t = newtype``item`#[differentiable] trait $U<A> { fn at(&self, a: A) -> f64; } \
             #[differentiable] impl $U<f64> for $t { fn at(&self, a: f64) -> f64 { `formula_of_self` } } \
             #[differentiable] impl $U<&[f64]> for $t { fn at(&self, a: &[f64]) -> f64 { self.0 * a[0] } }`end`\
             ({ let $a = $t(`float`, `start`); $a.at(`float`) * `any $t $U`::at(&$a, `slice`) })"),
        (6, "`bounded_call`"),
        (4, "`operators`(`operator_method`)"),
    ]),
    table("inherent_twin", &[
        (2, ""),
        (1, "`t = read Owner``function`impl $t { fn at(&self, a: f64) -> f64 { `formula_of_self` } }`end`"),
        (1, "`t = read Owner``function`impl $t { fn new(a: f64) -> Self { Self(a * a, a) } }`end`"),
    ]),
    table("by_path", &[
        (3, "`read Path`::at(&`read Path`::new(`float`), `float`)"),
        (1, "`read Path`::both(`float`)"),
        (1, "`slice`.iter().copied().map(`read Path`::both).sum::<f64>()"),
    ]),

    // Each pointer has an impl of its own, which does more than pass the call on.
    table("with_pointer", &[(1, "`t = newtype``item`#[differentiable] trait $U { fn at(&self, a: f64) -> f64; \
        fn turn(&mut self, _: f64) {} fn twice(&self, a: f64) -> f64 { self.at(`inner_call`) } } \
        #[differentiable] impl $U for $t { fn at(&self, a: f64) -> f64 { `formula_of_self` } fn turn(&mut self, a: f64) { self.0 *= a; } } \
        #[differentiable] impl<S: $U + ?Sized> $U for &S { fn at(&self, a: f64) -> f64 { (**self).at(a).sin() } } \
        #[differentiable] impl<S: $U + ?Sized> $U for Box<S> { fn at(&self, a: f64) -> f64 { (**self).at(a * a) } \
        fn turn(&mut self, a: f64) { (**self).turn(a.cos()); } }`end`\
        let $a = $t(`float`, `start`); `forget Trait``let Trait $U``forget Target``let Target $a`let mut $r = `pointer`; \
        `forget Pointer``var Pointer $r``use_of_pointer` `use_of_pointer` `write Float` += $r.at(0.5);")]),
    table("inner_call", &[(3, "self.at(a)"), (1, "`refusable`Self::at(self, a)")]),
    table("pointer", &[(1, "`read Target`")]).branch(&[90, 40], &[
        (2, "Box::new(`pointer`)"),
        (1, "&`read Target`"),
        (2, "({ let $b: Box<dyn `read Trait`> = Box::new(`read Target`); $b })"),
        (1, "`refusable`(Box::new(`read Target`) as Box<dyn `read Trait`>)"),
    ]),
    table("use_of_pointer", &[
        (3, "`write Float` += (`any & &&` `share Pointer`).`any at twice`(`float`);"),
        (3, "`borrow Pointer`.turn(`float`);"),
        (1, "`write Float` *= `read Trait`::at(&`share Pointer`, `float`);"),
        (2, "`u = read Trait``function`fn $f(a: impl $u, b: f64) -> f64 { a.twice(b) }`end``write Float` += $f(&`share Pointer`, `float`);"),
    ]),

    table("operators", &[(1, "`item`use std::ops::*;`end`")]),
    table("operator_method", &[
        (2, "`float`.`any add sub mul`(`float`)"),
        (1, "`float_ref`.`any add mul`(`float_ref`)"),
        (1, "`float`.neg()"),
        (3, "`odd`.`any add mul`(`odd`).0"),
        (1, "`odd`.neg().mul(`float`)"),
        (1, "{ let mut $o = `odd`; $o.add_assign(`float`); $o.0 }"),
        (1, "{ let mut $a = `float`; $a.`any add_assign mul_assign`(`float`); $a }"),
        (1, "`point`.mul(`float`).add(`point`).x"),
        (1, "`refusable`*`share Point`.index(`bit`)"),
    ]),
    // A `Number` is of the type `V`, which is a float or an `Odd`.
    table("bounded_call", &[
        (5, "`operators``function`fn $f<V>(mut a: V, b: &[V]) -> V where V: Copy + Add<Output = V> + Mul<Output = V> + Neg<Output = V> { \
             `generic_body` }`end``forget Callee``let Callee $f``with_numbers`"),
        (2, "`operators``item`#[differentiable] trait $U: Copy + Add<Output = Self> + Mul<Output = Self> + Neg<Output = Self> { \
             const HALF: Self; fn sin(self) -> Self; fn cos(&self) -> Self { Self::sin(*self * Self::HALF) + -*self } } \
             #[differentiable] impl $U for f64 { const HALF: f64 = 0.5; fn sin(self) -> f64 { self.tanh() } } \
             #[differentiable] impl $U for Odd { const HALF: Odd = Odd(0.5); fn sin(self) -> Odd { Odd(self.0.cos()) } }`end`\
             `function`fn $f<V: $U>(mut a: V, b: &[V]) -> V { `let Number V::HALF, b[0].sin(), b[1].cos(), V::sin(b[1])``generic_body` }`end`\
             `forget Callee``let Callee $f``with_numbers`"),
        (1, "`operators``function`fn $f<L: Mul<R>, R>(a: L, b: R) -> L::Output { a * b }`end`$f(`any Odd & -`(`read Float`), `float`)"),
        (2, "`t = newtype``function`impl From<$t> for f64 { fn from(a: $t) -> f64 { `let Float a.0, a.1``formula` } }`end`\
             `function`fn $f<V: Into<f64>>(a: V, b: impl Into<f64>) -> f64 { let a: f64 = a.into(); a * b.into().sin() }`end`\
             $f($t(`float`, `start`), `float`)"),
    ]),
    table("with_numbers", &[
        (1, "`read Callee`(`float`, &`share Long`[..])"),
        (1, "`read Callee`(`odd`, &[`odd`, Odd(`start`)]).0"),
    ]),
    table("generic_body", &[
        (1, "`let Number a, b[0], b[1]``number` * `number`"),
        (1, "`let Number a, b[1]`for &e in &b[..2] { a = `number` + e; } a * `number`"),
        (1, "`let Number a, b[1]`b.iter().take(4).fold(`number`, |s, &e| `let Number s, e``number` + s * e)"),
    ]),
    table("number", &[(1, "`read Number`")]).branch(&[70, 25], &[
        (3, "(`number` `any + *` `number`)"),
        (1, "(-`number`)"),
        (2, "`refusable``number`.`any add mul`(`number`)"),
        (1, "`any Add::add Mul::mul`(`number`, `number`)"),
        (1, "`refusable`V::`any add mul`(`number`, `number`)"),
    ]),
];
