//! Values that seem not to change in a loop, and indices that seem to move by one.
//!
//! A `Varying` is a float that a `Change` alters, or that alters itself. Neither has a comma and a space.
//! A `Constant` is in scope if they have no derivative, and then the library must allow any change.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("repeat", &[
        (8, "for $i in 0..4_usize `let Index $i`"),
        (2, "for $i in (0..35_usize).rev() `let Index $i`"),
        (3, "for $a in `slice` `let Float *$a`"),
        (2, "`a = share Long`for $i in 0..$a.len() `let Float $a[$i]``let Index $i`"),
    ]).open(),
    table("drift", &[
        (8, "`varying` `repeat` { `forget NearJump``drifting` }"),
        (1, "`varying` for _ in 0..2 { `forget NearJump``change` `repeat` { `use_of_varying` } }"),
        (1, "`varying` let mut $s = `float`; { let mut $f = |$a: f64| { for _ in 0..3 { $s += $a * $s.cos() * `read Varying`; `c = read Constant``read Change`; } }; \
             $f(0.5); } `write Float` += $s;"),
        (1, "`varying` let mut $i = 0; while $i < 3 { `forget NearJump`$i += 1; `drifting` }"),
        (1, "`varying` let $t = `slice`.iter().map(|$a| { let $b = $a * `read Varying`; \
             `read Change`; $b }).sum::<f64>(); `write Float` += $t;"),
    ]),
    table("drifting", &[
        (4, "`use_of_varying` `change`"),
        (3, "`change` `use_of_varying`"),
        (1, "`use_of_varying` `change` `use_of_varying`"),
    ]),
    table("use_of_varying", &[
        (5, "`write Float` += `read Float` * `read Varying`;"),
        (2, "`a = write Float`$a = (`read Varying` * $a).sin();"),
        (1, "`write Float` += `float` / (`read Varying`.abs() + 0.5);"),
        (2, "`v = read Varying``a = read Float``forget Tap``let Tap $v, $a``write Float` += `polynomial`;"),
        (1, "`m = write Float`$m = $m.`extreme`(`read Float` * `read Varying`);"),
        (1, "`m = write Float`$m = $m.`extreme`(`read Varying`);"),
    ]),
    table("change", &[
        (10, "`read Change`;"),
        (2, "if `condition` { `read Change`; }"),
        (3, "`any assert debug_assert`!({ `read Change`; true });"),
        (1, "if { `read Change`; false } {}"),
        (1, "`c = read Constant`let _ = matches!({ `read Change`; 1 }, 1);"),
        (1, "`c = read Constant`match 0 { 0 if { `read Change`; false } => {} _ => {} }"),
        (2, "`c = read Constant`let _ = (0..2).`any any all position`(|_| { `read Change`; false });"),
        (1, "(0..1).for_each(|_| { `read Change`; });"),
        (1, "{ let mut $f = || { `read Change`; }; $f(); }"),
    ]),
    table("varying", &[
        (4, "`forget Varying``forget Change``let Constant yes``varying_constant`"),
        (1, "`forget Varying``forget Change``forget Constant``varying_active`"),
    ]).open(),
    table("varying_constant", &[
        (2, "`item`struct $T<'a>(&'a mut f64); impl $T<'_> { fn tick(self) { *self.0 *= -0.75; } }`end`\
             let mut $c = 0.5_f64; let $r = &mut $c; `let Varying (*$r)``let Change $T($r).tick()`"),
        (4, "let $c = Coin::new(false); `let Varying $c.x, $c[0], $c[1], (*$c).y, (&$c * 0.5), (-&$c)``let Change $c.turn()`"),
        (4, "let $c = Coin::new(true); `let Varying $c.x, $c[0], $c[1], (*$c).y, (&$c * 0.5), (-&$c)``let Change note(\"$n\")`"),
        (6, "let mut $c = Alias::START; `let Varying $c.x, $c[1], $c.pose.x`\
             `let Change $c.x *= -0.75, $c[1] -= 0.25, *$c.slot() *= -0.5, $c.pose.x *= -1.25`"),
        (2, "let $c = Cell::new(0.5_f64); let $r = &$c; `let Varying $c.get(), $r.get()``let Change $r.set($c.get().cos())`"),
        (2, "let $c = Rc::new(RefCell::new([0.5_f64; 2])); let $r = $c.clone(); \
             `let Varying $c.borrow()[1]``let Change $r.borrow_mut()[1] *= -0.75`"),
        (2, "let mut $v = std::collections::VecDeque::from(DATA); `let Varying $v[0], $v[1]`\
             `let Change $v.rotate_left(1), assert!($v.pop_front().map(|a| $v.push_back(a)).is_some())`"),
        (1, "let mut $v = DATA; `let Varying $v[0]``let Change *$v.first_mut().unwrap() *= -0.5, $v.iter_mut().for_each(|a| *a *= -0.5)`"),
        (3, "`a = share Long`let mut $j = 0_usize; `let Varying $a[$j], DATA[$j]``let Change advance(&mut $j), assert!(advance(&mut $j))`"),
        (3, "`a = share Long`let $t = Ticket::new(3); `let Varying $a[*$t], $a[$t[0]], $a[&$t + 1]``let Change note(\"$n\")`"),
        (1, "let mut $g = None::<Guard>; `let Varying scale()``let Change $g = $g.take().xor(Some(guard(\"$n\")))`"),
        // Methods of a constant, with the names of those that only read.
        (5, "`dial``d = read Dial``m = fresh method_name``item`impl Dial { fn $m(&mut self) -> f64 { self.at = self.at.cos(); self.at } }`end`\
             `let Varying $d.at, $d.$m(), $d.at``let Change let _ = $d.$m(), if $d.$m() > 9.0 {}`"),
        (3, "`dial``d = read Dial``m = fresh method_name``item`impl Dial { fn $m(&self) -> f64 { DATA[self.turned()] } }`end`\
             `let Varying $d.$m()``let Change note(\"$n\")`"),
        (3, "`a = share Long``dial``d = read Dial``m = fresh reader_name``item`impl Dial { fn $m(&self) -> usize { self.turned() } }`end`\
             `let Varying $a[$d.$m()]``let Change note(\"$n\")`"),
        (2, "`dial``d = read Dial``m = fresh method_name``item`impl Dial { fn $m(&mut self) -> &mut f64 { &mut self.at } }`end`\
             `let Varying $d.at``let Change *$d.$m() *= -0.75`"),
    ]).open(),
    table("varying_active", &[
        (6, "let $t = `float`; let mut $r = Rows { rows: vec![`read Long`.to_vec(); 2] }; `let Varying $r.rows[0][1], $r[1][1], $r.rows[0][1]`\
             `let Change $r[1] = vec![$t * $r.rows[0][1]; 2], *$r.top() = vec![$r.rows[0][1].sin(); 2], $r[1][1] *= $t, $r.rows[0][1] *= $t`"),
        (3, "let $t = `float`; let mut $b = Body::new($t, &`read Long`); `let Varying $b.trail[1], $b[1], $b.mass, $b.at.x`\
             `let Change $b[1] *= $t, $b.trail_mut()[1] *= $t, *$b.mass_mut() *= $t, $b.at[0] *= $t, $b.advance($t)`"),
        (2, "let mut $o = Odd(`float`); let $t = `float`; `let Varying $o.0, ($o * 0.5)``let Change $o += $t, $o = -$o`"),
    ]).open(),

    // Each `Crooked` is an index below the length of `Bent`.
    table("crooked_loop", &[
        (5, "`a = read Long``pin $a`let $r = Ring { len: $a.len() }; for $i in 0..$a.len() { `forget Crooked``forget Bent``alias Bent $a`\
             `let Crooked $r + $i, $i + $r, $r - $i, $i - $r, $r + ($i + 1), Ring::MAX + $i``let Tap $a[$i]``crooked_body` }"),
        (2, "`a = read Long``pin $a`let $t = Ticket::new($a.len()); for $i in 0..$a.len() { `forget Crooked``forget Bent``alias Bent $a`\
             `let Crooked &$t + $i, $t[$i], *$t, noted($i)``let Tap $a[$i]``crooked_body` }"),
        (1, "`a = read Long``pin $a`for $i in 0..3_usize { for $j in 0..3_usize { `forget Crooked``forget Bent``alias Bent $a`\
             `let Crooked Ring::MAX + $i, Ring::MAX + $i * 3 + 0, Ring::MAX + ($i + $j), $j + Ring::MAX``let Tap $a[$j]``crooked_body` } }"),
        (1, "`a = read Long``pin $a`for mut $i in 0..3_usize { assert!(advance(&mut $i)); `forget Crooked``forget Bent``alias Bent $a`\
             `let Crooked $i``let Tap $a[1]``crooked_body` }"),
        (1, "`a = read Long``pin $a`for $i in (0..3).map(|i| Ring::MAX + i) { `forget Crooked``forget Bent``alias Bent $a`\
             `let Crooked $i``let Tap $a[1]``crooked_body` }"),
    ]),
    table("crooked_body", &[
        (5, "`forget NearJump``a = read Bent``j = read Crooked``let Tap $a[$j], $a[$j]``kernel_body`"),
        (2, "`forget NearJump``a = read Bent`let $j = `read Crooked`; `let Tap $a[$j], $a[$j]``kernel_body`"),
        (3, "`write Float` += `read Bent`[`read Crooked`] * `read Tap`.sin();"),
        (3, "`write Bent`[`read Crooked`] `op` `polynomial`;"),
        (1, "`m = write Float`$m = $m.`extreme`(`read Bent`[`read Crooked`]);"),
    ]),
];
