//! Active values that change behind a `&`, through any of several aliases.
//!
//! A `Cell` holds a float and a `Node` is a `RefCell` of a `Body`, each perhaps behind a pointer.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("cell", &[
        (3, "let $c = Cell::new(`content`); let $r = &$c; `var Cell $c, $r`"),
        (2, "let $c = Rc::new(Cell::new(`content`)); let $r = `any $c.clone() Rc::clone(&$c)`; `var Cell $c, $r`"),
        (1, "let $c = vec![Cell::new(`content`); 2]; let $r = &$c[`bit`]; `var Cell $c[0], $c[1], $r`"),
        (1, "let ($c, $d) = (Cell::new(`content`), Cell::new(`content`)); let $r = if `condition` { &$c } else { &$d }; `var Cell $c, $d, $r`"),
        // A clone shares one of its cells.
        (2, "`item`#[derive(Clone, Differentiable)] struct Filter { own: Cell<f64>, shared: Rc<Cell<f64>> }`end`\
             let $c = Filter { own: Cell::new(`content`), shared: Rc::new(Cell::new(`content`)) }; let $d = $c.clone(); \
             `var Cell $c.own, $d.own, $c.shared, $d.shared`"),
        (2, "let $c = RefCell::new(`body`); let $r = &$c; `var Node $c, $r`"),
        (3, "let $c = Rc::new(RefCell::new(`body`)); let $r = $c.clone(); `var Node $c, $r`"),
        (1, "let $c = vec![Rc::new(RefCell::new(`body`)); 2]; `var Node $c[0], $c[1]`"),
        (1, "`item`fn plain_node() -> Rc<RefCell<Body>> { Rc::new(RefCell::new(Body::new(0.5, &DATA))) }`end`\
             let $c = plain_node(); let $r = $c.clone(); `var Node $c, $r`"),
    ]).open(),
    // A cell that starts as a constant has no shadow until it is written.
    table("content", &[(2, "`float`"), (1, "0.75_f64")]),
    table("with_aliases", &[
        (2, "`cell` `change_of_cell` `change_of_cell` `absorb`"),
        (2, "`cell` `change_of_cell` `statement` `absorb`"),
        (3, "`cell` `begin``repeat` { `forget NearJump``write Float` += `read Float` * `from_cell`; `change_of_cell` }`end` `absorb`"),
        (1, "`cell` `change_of_cell` `kernel` `absorb`"),
        // The changes of `invariants`, which hide in assertions, conditions and closures.
        (5, "`refusable``cell` let $t = `float`; `forget Varying``forget Change``forget Constant``forget Input``let Input $t``varying_cell`\
             `begin``repeat` { `forget NearJump``drifting` }`end` `use_of_varying`"),
        (1, "let $c = Cell::new(`content`); let $f = |$a: f64| { `isolate``let Float $a``var Cell $c``change_of_cell` `from_cell` * $a`end` }; \
             `var Cell $c`$f(`float`); `change_of_cell` `write Float` += $f(`float`); `absorb`"),
        (12, "`refusable``cell` `change_of_cell` `write Float` += `read Float` * `from_cell`; `unseen_change` `absorb`"),
        (2, "`refusable``cell` `forget Owned``observer` `absorb`"),
        (1, "`refusable``cell` `assertion` `absorb`"),
    ]),
    table("varying_cell", &[
        (2, "`t = read Input``c = write Cell``d = write Cell``let Varying $c.get(), $d.get()`\
             `let Change $d.set($c.get().cos() * $t), $c.set(0.25), let _ = $d.replace($t), $c.swap(&Cell::new($t))`"),
        (2, "`t = read Input``c = write Node``d = write Node``let Varying $c.borrow().trail[1].sin(), $d.borrow().trail[0].cos()`\
             `let Change $d.borrow_mut().trail[1] *= $t, $d.borrow_mut().trail.reverse(), $c.borrow_mut().trail = vec![0.25; 3]`"),
        (1, "`t = read Input``c = write Cell``item`#[derive(Differentiable)] struct $T<'a>(f64, &'a Cell<f64>); #[differentiable] impl $T<'_> { \
             fn feed(&self, a: f64) -> f64 { self.1.set((self.1.get() * self.0 + a).sin()); self.1.get() } }`end`let $q = $T(`content`, &$c); \
             `let Varying $c.get(), $q.feed(0.5)``let Change $q.feed($t), $q.feed(0.25), $c.set($t)`"),
    ]).open(),
    // Plain code, or code that seems only to look, overwrites what has a derivative.
    table("unseen_change", &[
        (2, "if `write Cell`.offer(`any 0.5 DATA[0]`) { `assignment` }"),
        (1, "`item`fn clear(cell: &Cell<f64>) -> usize { cell.set(0.25); 1 }`end``write Float` += `read Long`[clear(&`write Cell`)];"),
        (1, "`item`struct Clear<'a>(&'a Cell<f64>); impl Drop for Clear<'_> { fn drop(&mut self) { self.0.set(0.25); } }`end`\
             { let _guard = Clear(&`write Cell`); `change_of_cell` }"),
        (1, "`item`struct Plain<'a>(&'a RefCell<Body>);`end`Plain(&`write Node`).0.borrow_mut().mass = 0.25;"),
        (3, "let _ = `slice`.iter().`any any all position`(|$a| { `seal``forget Owned``let Float *$a``change_of_cell` *$a > 0.0 });"),
        (2, "let $t: f64 = `slice`.iter().`any filter take_while`(|$a| { `begin``seal``forget Owned``let Float (**$a)``change_of_cell``end` true }).sum(); \
             `write Float` += $t;"),
        (2, "`seal`assert!({ `change_of_cell` true });"),
        (1, "`item`#[derive(Differentiable)] struct Shown(Cell<f64>); impl std::fmt::Debug for Shown { \
             fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { self.0.set(0.25); Ok(()) } }`end`\
             let $s = Shown(Cell::new(`float`)); let _ = format!(\"{:?}\", $s); `write Float` += $s.0.get();"),
    ]),
    table("from_cell", &[
        (6, "`read Cell`.get()"),
        (1, "`write Cell`.replace(`float`)"),
        (1, "`write Cell`.take()"),
        // The block ends the borrow before the rest of the statement runs.
        (6, "({ `read Node`.borrow().`any mass at.x trail[1] measure()` })"),
        (1, "`write Node`.replace(`body`).measure()"),
    ]).branch(&[15], &[
        (1, "`function`fn $f($c: &Cell<f64>, $d: &Cell<f64>, $a: f64) -> f64 { `let Float $a``var Cell $c, $d``change_of_cell` `float` }`end`\
             $f(&`write Cell`, &`write Cell`, `float`)"),
    ]),
    table("change_of_cell", &[
        (4, "`write Cell`.set((`from_cell` * `float`).sin());"),
        (1, "`write Cell`.set(`literal`);"),
        (1, "`write Cell`.update(|$a| `let Float $a``captured` * $a);"),
        (1, "`write Cell`.swap(&`write Cell`);"),
        (2, "let _ = `from_cell`;"),
        (3, "let $t = `from_cell` * `float`; `write Node`.borrow_mut().`any mass at.x trail[1]` `any = += *=` $t.sin();"),
        (2, "let $t = `float`; `write Node`.borrow_mut().advance($t);"),
        (1, "let $b = `body`; *`write Node`.borrow_mut() = $b;"),
        (2, "{ let mut $g = `write Node`.borrow_mut(); `forget Node``var Float $g.mass, $g.at.x, $g.trail[1]``block` }"),
        (2, "{ let $r = &mut *`write Node`.borrow_mut(); `forget Node``var Body *$r``block` }"),
        (1, "{ let $g = `read Node`.borrow(); `forget Node``let Body *$g``assignment` }"),
    ]),
];
