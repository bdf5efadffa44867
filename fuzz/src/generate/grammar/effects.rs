//! What shows whether the derivative is the same program: operands, items and drops that are logged,
//! a user's operators and `Clone`, cells, panics, and a pullback that is entered twice.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("hostile_float", &[
        (3, "(`float` * weight(\"$n\"))"),
        (2, "(weight(\"$n\") * `float` - weight(\"$m\"))"),
        (2, "({ note(\"$n\"); `float` })"),
        (4, "`odd`.0"),
        (1, "(`odd` * `float`)"),
        (6, "`with_temporary`"),
        (3, "`overtaking`"),
        (6, "`namesake`"),
        (20, "`gauge_float`"),
        (12, "`refusable``doubtful_namesake`"),
        (2, "`refusable``copy`"),
        (1, "`refusable`with_adjoint(`float`, |_| reenter())"),
    ]),
    table("hostile_statement", &[
        (8, "`with_gauge`"),
        (5, "`with_assertion`"),
        (12, "`drift`"),
        (5, "`crooked_loop`"),
        (6, "`with_drop`"),
        (4, "`with_rest`"),
        (8, "`in_order`"),
        (3, "`logged_statement`"),
        (4, "`write Float` += `hostile_float`;"),
        (22, "`refusable``write Float` += `doubtful_namesake`;"),
        (18, "`refusable``with_observer`"),
        (6, "`refusable``with_cell`"),
        (5, "`refusable``write Float` += `copy`;"),
        (4, "`refusable``with_change_before_zip`"),
        (4, "`refusable`let $t: f64 = `with_replaced_reference`; `let Float $t``absorb`"),
        (2, "`refusable``item`struct $T(usize); impl Iterator for $T { type Item = usize; \
             fn next(&mut self) -> Option<usize> { self.0 = self.0.checked_sub(1)?; Some(self.0) } \
             fn size_hint(&self) -> (usize, Option<usize>) { (2, Some(2)) } }`end`\
             for ($i, $a) in $T(`any 1 3 40`).zip(`slice`) { `let Index $i``let Float *$a``iteration` }"),
    ]),
    // An operand that has a statement of its own comes after one that has none.
    table("overtaking", &[
        (1, "({ let mut $v = vec![1.0_f64, 2.0, 3.0]; let $t = (`float`, $v.remove(0), $v[0], $v.len()); $t.0 * $t.2 })"),
        (1, "({ let ($v, mut $i) = ([0.5_f64, 2.0], 0_usize); let $f = |$a: f64, $b: f64, (): ()| $a * $b; $f(`float`, $v[$i], $i += 1) })"),
        (1, "({ let (mut $k, $c): (f64, f64) = (1.0, `float`); let $p = ($c, { $k *= 3.0; 0 }, move |$t: f64| $t * $k * $c); ($p.2)(0.5) })"),
        (1, "({ let (mut $c, mut $a) = (([0_usize, 1], vec![1_usize]), [`float`, `float`]); \
             $c.0.swap(0, { $a[0] *= 0.5; $c.1.pop().unwrap() }); $a[$c.0[0]] })"),
    ]),
    // A closure borrows the referent, and so keeps reading the first array.
    table("with_replaced_reference", &[
        (1, "({ let ($u, $v) = ([`float`, `float`], [`float`, `float`]); let mut $r: &[f64] = &$u; \
             let $f = |$i: usize| $r[$i]; $r = &$v; $f(0) * $f(1) + $r[0] })"),
        (1, "({ let ($u, $v) = ([`float`, `float`], [`float`, `float`]); let mut $r: &[f64] = &$u; \
             let mut $s = 0.0; for $a in (0..2_usize).map(|$i| $r[$i]) { $s += $a; $r = &$v; } $s })"),
    ]),
    table("odd", &[(1, "Odd(`read Float`)")]).branch(&[100, 30], &[
        (2, "(`odd` + `odd`)"),
        (2, "(`odd` * `odd`)"),
        (1, "(-`odd`)"),
        (1, "`a = read Float`(Odd($a) * Odd($a))"),
        (1, "(Odd(0.5) + Odd(`literal`) + `odd`)"),
        (1, "std::ops::Add::add(`odd`, `odd`)"),
        (1, "({ let mut $o = `odd`; $o += `float`; $o })"),
    ]),
    // A temporary lives to the end of its statement.
    table("with_temporary", &[
        (3, "(`float` * guard(\"$n\").half() * scale())"),
        (2, "(guard(\"$n\").half() * `float` + scale() * `float`)"),
        (2, "(`read Long`[guard(\"$n\").two()] * scale())"),
        (3, "(Tracked::new(`float`).get() * weight(\"$n\"))"),
        (1, "(Tracked::new(`float`).value + Tracked::new(`float`).finish())"),
        (1, "`float`.mul_add(guard(\"$n\").half(), `float` * scale())"),
        (1, "(match guard(\"$n\").two() { 2 => `float` * scale(), _ => `float` })"),
        (1, "(if guard(\"$n\").half() > `read Float` { `float` * scale() } else { `float` })"),
        (1, "({ let $g = guard(\"$n\"); `float` * guard(\"$m\").half() } * scale())"),
        (1, "(`float`, guard(\"$n\"), `float` * scale()).2"),
    ]),
    table("with_drop", &[
        (2, "{ let `any _ _guard` = `any guard &guard`(\"$n\"); `block` `write Float` *= scale(); }"),
        (3, "{ let $t = Tracked::new(`float`); `let Float $t.value``block` `write Float` += $t.get() * weight(\"$n\"); }"),
        (2, "let mut $t = Tracked::new(`float`); `begin``repeat` { `forget NearJump`$t = Tracked::new($t.get() * `float`); note(\"$n\"); }`end` `write Float` += $t.finish();"),
        (2, "{ let $t = Tracked::new(`float`); if `condition` { `write Float` += $t.finish(); } note(\"$n\"); }"),
        (1, "{ let $t = Tracked::new(`float`); let $u = Tracked::new($t.get()); drop($t); `write Float` += $u.value * weight(\"$n\"); }"),
        (1, "{ let (`any _ _first`, $t) = (Tracked::new(`float`), Tracked::new(`float`)); `write Float` += $t.value * weight(\"$n\"); }"),
        (2, "{ let mut $v = vec![Tracked::new(`float`), Tracked::new(`float`)]; $v.`any truncate(1) pop() remove(0) swap_remove(0) reverse()`; \
             `write Float` += $v[0].value * weight(\"$n\"); }"),
        (2, "for $t in `any vec! &`[Tracked::new(`float`), Tracked::new(`float`)] { `let Float $t.value`note(\"$n\"); `iteration` }"),
        (1, "if let Some($t) = `maybe`.map(|$a| Tracked::new($a)) { `write Float` += $t.get() * weight(\"$n\"); } else { note(\"$m\"); }"),
        (2, "`function`fn $f(_: Tracked, a: Tracked, `any _ _guard`: Guard) -> f64 { a.value * scale() }`end`\
             `write Float` += $f(Tracked::new(`float`), Tracked::new(`float`), guard(\"$n\"));"),
        (1, "{ let $t = Tracked::new(`float`); let $f = move |$a: f64| $a * $t.get(); `write Float` += $f(`float`); note(\"$n\"); }"),
        (2, "for $i in 0..guard(\"$n\").two() { `let Index $i``forget NearJump``write Float` *= scale(); `statement` }"),
        (1, "if let 2 = guard(\"$n\").two() { `write Float` *= scale(); }"),
        (1, "Tracked::new(`float`); `write Float` += `with_temporary`;"),
    ]),
    // A later operand changes what an earlier one has used.
    table("in_order", &[
        (1, "{ let mut $k = [0.25_f64, 0.75]; let mut $i = 0_usize; `write Float` += $k[$i].min({ $i += 1; `float` }); }"),
        (1, "{ let $k = [-9.0_f64, 9.0]; let mut $i = 0_usize; if $k[$i] < ({ $i += 1; `assignment` `float` }) { `assignment` } }"),
        (1, "{ let mut $v = [`odd`, `odd`]; $v[noted(1)] += `float` * weight(\"$n\"); `write Float` += $v[1].0; }"),
        (1, "{ let mut $v = [`float`, `float`]; $v[noted(1)] += `float` * weight(\"$n\"); `write Float` += $v[1]; }"),
        (1, "{ let mut $r = `draws`; let $t = ($r.left, `float` * $r.draw()); `write Float` += $t.1 * $t.0 as f64; }"),
        (1, "{ let $s: f64 = [guard(\"$n\"), guard(\"$m\")].into_iter().zip(&`share Long`).map(|(_, $a)| $a * $a).map(|$a| $a * scale()).sum(); \
             `write Float` += $s; }"),
        (1, "{ macro_rules! $m { ($$i:ident) => { let $$i = 1 - $$i % 2; } } for $i in 0..3_usize { $m!($i); `write Float` += `read Long`[$i]; } }"),
    ]),
    table("draws", &[(1, "(Draws { left: `any 2 3 9`, is_exact: `any true false` })")]),
    table("logged_chain", &[
        (4, "`chain`.map(|$a| $a * weight(\"$n\"))"),
        // Std leaves open whether a longer first iterator is drawn from once more, and the log would show it.
        (4, "`slice`.iter().map(|$a| $a * weight(\"$n\")).zip(DATA.iter()).map(|($a, $b)| $a * $b)"),
        (2, "`slice`.iter().zip(`chain`.map(|$a| $a + weight(\"$n\"))).map(|($a, $b)| $a * $b)"),
        (1, "`slice`.iter().map(|$a| $a * weight(\"$n\")).rev()"),
        (2, "`chain`.inspect(|_| note(\"$n\"))"),
        (3, "`chain`.`any filter take_while skip_while`(|$a| *$a < weight(\"$n\"))"),
        (2, "`draws`.zip(`chain`).map(|($a, $b)| $a * $b)"),
        (2, "`chain`.zip(`draws`).map(|($a, $b)| $a * $b)"),
        (1, "`chain`.chain(`draws`)"),
        (1, "`chain`.map(|$a| Tracked::new($a)).map(|$t| $t.get())"),
    ]).open(),
    // What an iterator has left after a part of it is used.
    table("with_rest", &[
        (1, "`refusable`let mut $t = `slice`.iter(); let $s: f64 = $t.by_ref().zip(`partner`).map(|($a, $b)| $a * $b).sum(); \
             `write Float` += $s * $t.fold(0.5, |$s: f64, $a| ($s + $a).sin());"),
        (2, "let mut $t = `chain`; let $s: f64 = $t.by_ref().`part`.sum(); `write Float` += $s * $t.next().unwrap_or(0.5);"),
        (1, "let mut $t = `chain`; for ($a, $b) in $t.by_ref().zip(`partner`) { `write Float` += $a * $b; } `write Float` *= $t.next().unwrap_or(0.5);"),
        (1, "`refusable`let mut $t = `draws`; let $s: f64 = $t.by_ref().zip(`slice`).map(|($a, $b)| $a * $b).sum(); `write Float` += $s * $t.draw();"),
    ]),
    table("partner", &[(2, "&DATA[..2]"), (2, "&`share Long`[..2]"), (1, "[0.5_f64]"), (1, "`draws`")]).open(),
    table("part", &[(1, "take(2)"), (1, "take_while(|a| *a < 0.5)"), (1, "`refusable`zip(1..3_usize).map(|(a, i)| a * i as f64)")]),
    table("with_change_before_zip", &[
        (2, "let mut $r = `draws`; let $s: f64 = `slice`.iter().map(|$a| $r.draw() * $a).zip(`partner`).map(|($a, $b)| $a * $b).sum(); \
             `write Float` += $s * $r.draw();"),
        (1, "let mut $r = `draws`; let $s: f64 = `chain`.filter(|$a| *$a < $r.draw()).zip(`partner`).map(|($a, $b)| $a * $b).sum(); \
             `write Float` += $s * $r.draw();"),
        (1, "let $t: f64 = `begin``s = borrow Float``chain`.map(|$a| { $s = ($s * $a).cos(); $s }).zip(`partner`)`end`.map(|($a, $b)| $a * $b).sum(); \
             `write Float` += $t;"),
    ]),
    // A `Clone` that makes no copy, by each way that calls it.
    table("copy", &[
        (5, "`item`#[derive(Differentiable)] struct $T { x: f64, y: f64 } impl Clone for $T { fn clone(&self) -> $T { note(\"clone\"); \
             $T { `any x:self.x,y:0.0 x:self.y,y:self.x x:self.x*0.5,y:self.y x:self.x,y:self.y` } } }`end`\
             ({ let $a = $T { x: `float`, y: `float` }; `forget Original``let Original $a`let $c = `cloned`; $c.x * $c.y.cos() + $c.y })"),
        (3, "`clone_impl`({ let $a = `read Owner` { x: `float`, y: `float` }; `forget Original``let Original $a`let $c = `cloned`; $c.x * $c.y.cos() })"),
        (1, "`item`#[derive(Differentiable)] struct $T { a: Vec<f64>, b: Vec<f64> } impl std::ops::Deref for $T { type Target = Vec<f64>; \
             fn deref(&self) -> &Vec<f64> { note(\"deref\"); &self.b } }`end`\
             ({ let $c = $T { a: `read Long`.to_vec(), b: `vector` }; `any $c[1] digest(&$c) $c.iter().sum::<f64>()` })"),
    ]),
    table("cloned", &[
        (4, "`read Original`.clone()"),
        (1, "`read Original`.to_owned()"),
        (1, "Clone::clone(&`read Original`)"),
        (1, "vec![`read Original`; 2].remove(0)"),
        (1, "[`read Original`].to_vec().remove(0)"),
        (1, "vec![`read Original`].clone().remove(0)"),
        (1, "[`read Original`].iter().cloned().next().unwrap()"),
        (1, "Some(`read Original`).clone().unwrap()"),
        (1, "*Box::new(`read Original`).clone()"),
    ]),
    // Plain code keeps an active value in a cell among its arguments.
    table("with_cell", &[
        (2, "let $c = `store`; `let Store $c``offering` `write Float` += $c.load() * `float`;"),
        (1, "let mut $c = `store`; `let Store $c``offering` `write Float` += $c.load() * `float`;"),
    ]),
    table("store", &[
        (2, "Cell::new(0.5_f64)"),
        (1, "&Cell::new(0.5_f64)"),
        (3, "Shared(Rc::new(RefCell::new(0.5)))"),
        (1, "Box::new(Cell::new(0.5_f64)) as Box<dyn Store>"),
    ]),
    table("offering", &[
        (3, "if `read Store`.offer(`float`) { `assignment` }"),
        (1, "`seal`assert!(`read Store`.offer(`float`) || true);"),
        (1, "for $a in `slice` { if !`read Store`.offer($a * $a) { break; } }"),
        (1, "let _ = `slice`.iter().any(|$a| `read Store`.offer(*$a));"),
    ]),

    // It panics at some points, with updates under way that a `Witness` then shows.
    table("with_panic", &[
        (3, "`function`fn $f($a: &mut [f64], $b: &[f64], $j: usize) { `let Index $j``let Slice *$b``var Slice *$a``fatal` }`end`\
             let mut $v = Witness { values: `vector` }; $f(&mut $v.values, &`share Long`, `read Index`); `write Float` += digest(&$v.values);"),
        (2, "let mut $v = Witness { values: `vector` }; `var Slice $v.values``fatal` `absorb`"),
        (1, "let mut $t = Tracked::new(`float`); let $g = guard(\"$n\"); `var Float $t.value``fatal` `absorb`"),
    ]),
    table("fatal", &[
        (4, "`a = read Long``pin $a``forget Tap`for $i in 0..$a.len() + `read Index` % 2 { let $t = $a[$i]; `let Tap $t``updates` }"),
        (2, "`a = read Long``pin $a``forget Tap`for $i in 0..40_usize { let $t = $a[$i / (1 + 13 * (`read Index` % 2))]; `let Tap $t``updates` }"),
        (2, "`let Jump panic!(), unreachable!()``statement` if `read Index` % 2 == 1 { panic!(); } `assignment`"),
        (1, "`repeat` { `forget NearJump``assignment` assert!(`seal``condition` || `read Index` % 2 == 0); }"),
        (1, "`assignment` `write Float` += `float` * Tracked::new(`float`).get() * `maybe`.unwrap();"),
    ]),
];
