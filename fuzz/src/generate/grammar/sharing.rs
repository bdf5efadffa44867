//! Cells that are written through one alias and read through another, and functions in fields.
//!
//! `Varying` and `Change` are as in `invariants`.

use super::{Table, table};

#[rustfmt::skip]
pub const TABLES: &[Table] = &[
    table("with_shared_cell", &[
        (3, "`shared_cell` `use_of_varying` `change` `use_of_varying`"),
        (1, "`shared_cell` `change` `statement` `use_of_varying`"),
        (4, "`shared_cell` `begin``repeat` { `forget NearJump``drifting` }`end` `use_of_varying`"),
    ]),
    table("shared_cell", &[(1, "`forget Varying``forget Change``forget Constant`let $t = `float`; `forget Term``let Term $t``aliases`")]).open(),
    table("cell_contents", &[(1, "`float`"), (1, "0.5_f64")]),
    table("aliases", &[
        (3, "`t = read Term`let $c = Cell::new(`cell_contents`); let $r = &$c; `let Varying $c.get(), $r.get()`\
             `let Change $r.set($c.get().cos() * $t), $c.set(0.25), let _ = $r.replace($t), $c.swap(&Cell::new($t))`"),
        (3, "`t = read Term`let $c = Rc::new(RefCell::new(vec![`cell_contents`; 2])); let $r = $c.clone(); \
             `let Varying $c.borrow()[1].sin(), $r.borrow()[0].cos()`\
             `let Change $r.borrow_mut()[1] *= $t, $c.borrow_mut()[0] = $t, $r.borrow_mut().reverse(), *$c.borrow_mut() = vec![0.25; 2]`"),
        (2, "`t = read Term`let $c = Rc::new(Cell::new(`cell_contents`)); let $v = vec![$c.clone(), Rc::new(Cell::new($t)), $c.clone()]; \
             `let Varying $c.get(), $v[0].get(), $v[1].get()``let Change $v[2].set($v[1].get() * $t), $v[1].swap(&$c)`"),
        (3, "`t = read Term``item`#[derive(Differentiable)] struct $T { gain: f64, state: Rc<Cell<f64>> } #[differentiable] impl $T { \
             fn feed(&self, a: f64) -> f64 { self.state.set((self.state.get() * self.gain + a).sin()); self.state.get() } }`end`\
             let $c = Rc::new(Cell::new(`cell_contents`)); let $q = $T { gain: `cell_contents`, state: $c.clone() }; \
             `let Varying $c.get(), $q.state.get(), $q.feed(0.5)``let Change $q.feed($t), $q.feed(0.25), $c.set($t)`"),
    ]).open(),

    table("with_function_field", &[
        (3, "`item`#[derive(Differentiable)] struct $T { gain: f64, f: Box<dyn Fn(f64) -> f64> }`end`\
             let $s = `float`; let $q = $T { gain: `cell_contents`, f: Box::new(move |$a| ($a * $s).sin()) }; \
             let $t = ($q.f)(`float`); `write Float` += ($q.f)($q.gain) * $t;"),
        (2, "`item`#[derive(Differentiable)] struct $T<F: Fn(f64) -> f64> { f: F }`end`\
             let $s = `float`; let $q = $T { f: move |$a: f64| $a.cos() * $s }; let $t = ($q.f)(`float`); `write Float` += $t;"),
        (2, "`item`#[derive(Differentiable)] struct $T { parts: Vec<Box<dyn Measure>> }`end`\
             let $q = $T { parts: vec![Box::new(`point`), Box::new(`body`)] }; for $a in &$q.parts { `write Float` += $a.measure(); }"),
    ]),
];
