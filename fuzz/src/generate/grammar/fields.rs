//! What a field or a variable may hold beside plain data: functions, trait objects, ranges, `Cow` and errors.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("with_field", &[
        (6, "`holder` `assignment` `statement` `write Float` += `read Function`(`float`); `absorb`"),
        (2, "`item`#[derive(Differentiable)] enum Stage { Scale(f64), Custom(Box<dyn FnMut(f64) -> f64>) }`end`let (mut $s, mut $t) = `pair`; \
             let mut $v = vec![Stage::Scale(`float`), Stage::Custom(Box::new(move |$a: f64| { `isolate``let Float $a``var Float $s``assignment` $s`end` }))]; \
             for $i in 0..5_usize { $t = match &mut $v[$i % 2] { Stage::Scale($a) => $t * *$a, Stage::Custom($f) => $f($t).sin() }; } `let Float $t``absorb`"),
        (4, "`item`#[differentiable] trait Force { fn at(&self, a: f64) -> f64; fn turn(&mut self, _: f64) {} } \
             #[derive(Differentiable)] struct System { main: Box<dyn Force>, others: Vec<Box<dyn Force>>, shared: Option<Rc<RefCell<dyn Force>>> } \
             #[differentiable] impl Force for Point { fn at(&self, a: f64) -> f64 { self.x * a.sin() } fn turn(&mut self, a: f64) { self.x *= a; } } \
             #[differentiable] impl Force for Odd { fn at(&self, a: f64) -> f64 { self.0 * a.cos() } }`end`let $c = Rc::new(RefCell::new(`point`)); \
             let mut $s = System { main: `force`, others: vec![`force`], shared: Some($c.clone()) }; \
             `forget System``var System $s``use_of_system` `use_of_system` `write Float` += $s.main.at($c.borrow().x) * $s.others[0].at(0.5);"),
        (2, "let mut $r = (`float`)..(`float`); `var Float $r.start, $r.end``statement` \
             if $r.contains(&`float`) { let std::ops::Range { start: $a, .. } = $r.clone(); `begin``let Float $a``assignment``end` } `absorb`"),
        (1, "let $r = (`float`)..=(`float`); `let Float *$r.start(), *$r.end()``statement` `write Float` += $r.clone().into_inner().`any 0 1`; `absorb`"),
        (4, "let mut $c: std::borrow::Cow<[f64]> = `cow`; let $d = $c.clone(); `let Slice *$d`\
             if `condition` { let $r = $c.to_mut(); `begin``var Vector *$r``statement``end` } `write Float` += digest(&$c.`any into_owned as_ref`()); `absorb`"),
        (1, "let $q = `point`; let mut $c = std::borrow::Cow::Borrowed(&$q); if `condition` { $c.to_mut().x *= `float`; } `let Point $q, *$c``absorb`"),
        (4, "`fault`let $t = match `attempt` { Ok($a) => $a, Err(Fault::At { index: $i, value: $b }) if $b < 0.5 => `begin``let Index $i``float``end`, \
             Err(_) => `float` }; `let Float $t``absorb`"),
        (1, "`fault`let $t = `attempt`.unwrap_or(`float`); `let Float $t``absorb`"),
        (3, "`item`#[derive(Differentiable)] struct Ranked(usize, f64); \
             impl PartialEq for Ranked { fn eq(&self, other: &Self) -> bool { self.0 == other.0 } } impl Eq for Ranked {} \
             impl PartialOrd for Ranked { fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> { Some(self.cmp(other)) } } \
             impl Ord for Ranked { fn cmp(&self, other: &Self) -> std::cmp::Ordering { self.0.cmp(&other.0) } }`end`\
             let (mut $h, mut $t) = (std::collections::BinaryHeap::new(), `float`); \
             for $i in 0..`any 3 6 11`_usize { $h.push(Ranked($i * `any 2 3 5` % 4, ($t + $i as f64).sin())); if $i % 3 == 2 { $t = $t * 0.5 + $h.pop().unwrap().1; } } \
             for $e in $h.`any into_vec into_sorted_vec`() { $t = $t * 0.5 + $e.1; } `let Float $t``absorb`"),
        (2, "let $f: fn(f64) -> f64 = if `condition` { |$a| $a * $a.cos() } else { |$a| $a.sin() }; let $t = $f(`float`); `let Float $t``absorb`"),
        (3, "let (mut $s, $t) = `pair`; let $v = [$t, `float`, `float`]; \
             let $n = $v.iter().`any filter take_while`(|$a| { $s = $s.sin() * **$a; **$a > 0.1 }).count(); \
             if $v.iter().`any any all`(|$a| { $s += $a.cos(); *$a > 0.1 }) { $s *= 0.5; } `let Float $s``let Index $n``absorb`"),
        (1, "let ($v, $w): (Vec<f64>, Vec<f64>) = [`float`, `float`].iter().map(|$a| ($a.sin(), $a.cos())).collect(); `let Float $v[0], $w[1]``absorb`"),
        // The float in an error has lost its derivative.
        (2, "`refusable``fault`let $t = match `attempt` { Ok($a) => $a, Err(Fault::Large($a) | Fault::At { value: $a, .. }) => $a.sin() }; `let Float $t``absorb`"),
    ]),

    table("holder", &[
        (3, "`p = any Box Rc``item`#[derive(Differentiable)] struct $T { gain: f64, law: $p<dyn Fn(f64) -> f64> }`end`\
             `function`impl $T { fn at(&self, a: f64) -> f64 { (self.law)(a) * self.gain } }`end`let $s = `float`; `forget Capture``let Capture $s`\
             let mut $h = $T { gain: `float`, law: $p::new(`law`) }; if `condition` { $h.law = $p::new(`law`); } \
             `let Float $h.gain``let Function ($h.law), $h.at`"),
        (2, "`item`#[derive(Differentiable)] struct $T<F`any : :Fn(f64)->f64`> { gain: f64, law: F } #[differentiable] \
             impl<F: Fn(f64) -> f64> $T<F> { fn at(&self, a: f64) -> f64 { (self.law)(a * self.gain) } }`end`\
             let $s = `float`; `forget Capture``let Capture $s`let $h = $T { gain: `float`, law: `law` }; `let Function ($h.law), $h.at`"),
        (1, "`item`#[derive(Differentiable)] struct Laws<'a> { lent: &'a dyn Fn(f64) -> f64, pointers: [fn(f64) -> f64; 2] }`end`\
             let $s = `float`; `forget Capture``let Capture $s`let $f = `law`; \
             let $h = Laws { lent: &$f, pointers: [f64::sin, |$a| `isolate``let Float $a``formula``end`] }; \
             `let Function ($h.lent), ($h.pointers[0]), ($h.pointers[1])`"),
    ]).open(),
    table("law", &[
        (4, "`s = read Capture`move |$a: f64| `isolate``let Float $a, $s``formula` * $s`end`"),
        (1, "|$a: f64| $a.cos()"),
        (1, "`function`fn $f(a: f64) -> f64 { `let Float a``formula` }`end`$f"),
    ]),
    table("force", &[(2, "Box::new(`point`)"), (1, "Box::new(`odd`)"), (1, "Box::new(Point { x: 0.5, y: 0.5 })")]),
    table("use_of_system", &[
        (3, "`borrow System`.`any main others[0] shared.as_ref().unwrap().borrow_mut()`.turn(`float`);"),
        (1, "`borrow System`.main = `force`;"),
        (1, "`s = borrow System`std::mem::swap(&mut $s.main, &mut $s.others[0]);"),
        (1, "`borrow System`.others.insert(0, `force`);"),
        (2, "for $f in &`share System`.others { `write Float` += $f.at(`float`); }"),
    ]),
    table("cow", &[
        (2, "std::borrow::Cow::`any Borrowed from`(&`share Long`[..])"),
        (1, "std::borrow::Cow::Owned(`vector`)"),
        (1, "`vector`.into()"),
    ]).branch(&[30], &[(1, "(if `condition` { `cow` } else { `cow` })")]).open(),

    table("fault", &[(1, "`item`enum Fault { Large(f64), At { index: usize, value: f64 } }`end`")]),
    table("attempt", &[
        (8, "`function`fn $f(mut $a: f64) -> Result<f64, Fault> { `let Exit return Ok``var Float $a``assignment` \
             if `condition` { return Err(Fault::At { index: 1, value: `float` }); } Ok($a * `faulty`?) }`end`$f(`float`)"),
        (1, "`refusable``faulty`"),
    ]),
    table("faulty", &[
        (1, "`maybe`.ok_or(Fault::Large(`float`))"),
        (1, "`maybe`.ok_or_else(|| Fault::At { index: 2, value: `captured` })"),
        (1, "`outcome`.map_err(|$i| Fault::At { index: $i, value: `captured` })"),
    ]),
];
