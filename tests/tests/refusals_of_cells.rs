//! Programs that would lose a write to a cell. Only a build finds these errors, as a constant of each
//! shadow tells whether it has a cell.

#[expect(dead_code, reason = "other tests use the rest")]
mod scratch;

use scratch::Package;

const PRELUDE: &str = "
    use differentiable::prelude::*;
    use std::{cell::{Cell, RefCell}, rc::Rc};
    #[derive(Clone, Differentiable)]
    pub struct Tank { level: Rc<Cell<f64>> }
    impl Tank { pub fn drain(&self) -> bool { self.level.replace(0.0) > 0.0 } }
    pub fn reset(cell: &Cell<f64>) { cell.set(1.0) }
";

const PLAIN_CALL: &str = "runs without its derivative";

/// Each has a function `f` of one float, and a part of its error.
const PROGRAMS: &[(&str, &str)] = &[
    (
        "#[differentiable] fn f(x: f64) -> f64 {
            let state = Cell::new(x);
            (1..3).map(move |i| state.replace(x * f64::from(i))).cycle().take(4).sum()
        }",
        "a closure that owns a `Cell`",
    ),
    (
        "#[differentiable] fn f(x: f64) -> f64 {
            let tank = Tank { level: Rc::new(Cell::new(x)) };
            let level = tank.level.clone();
            if tank.drain() { level.get() } else { x }
        }",
        PLAIN_CALL,
    ),
    (
        "#[differentiable] fn fill(cell: &Cell<f64>, x: f64) { cell.set(x) }
        #[differentiable] fn f(x: f64) -> f64 {
            let cell = Cell::new(0.0);
            fill(&cell, x);
            reset(&cell);
            cell.get()
        }",
        "`reset` has no derivative",
    ),
    (
        "#[differentiable] fn f(x: f64) -> f64 {
            let tank = Tank { level: Rc::new(Cell::new(x)) };
            assert!(tank.drain());
            tank.level.get()
        }",
        PLAIN_CALL,
    ),
    (
        "impl std::fmt::Display for Tank {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { self.drain().fmt(f) }
        }
        #[differentiable] fn f(x: f64) -> f64 {
            let tank = Tank { level: Rc::new(Cell::new(x)) };
            println!(\"{tank}\");
            tank.level.get()
        }",
        PLAIN_CALL,
    ),
    (
        "impl PartialEq for Tank { fn eq(&self, _: &Self) -> bool { self.drain() } }
        #[differentiable] fn level(tanks: &(Tank, Tank)) -> f64 {
            if tanks.0 == tanks.1 { tanks.0.level.get() } else { 0.0 }
        }
        #[differentiable] fn f(x: f64) -> f64 {
            let tank = Tank { level: Rc::new(Cell::new(x)) };
            level(&(tank.clone(), tank))
        }",
        PLAIN_CALL,
    ),
    (
        "#[differentiable] fn f(x: f64) -> f64 {
            let mut y = x;
            match (String::new(), x) { (name, a) if { y *= a; name.is_empty() } => y, _ => x }
        }",
        "moves what has a destructor",
    ),
    (
        "#[derive(Differentiable)] struct Leaky(Tank);
        impl Clone for Leaky { fn clone(&self) -> Self { self.0.drain(); Self(self.0.clone()) } }
        #[differentiable] fn f(x: f64) -> f64 {
            Leaky(Tank { level: Rc::new(Cell::new(x)) }).clone().0.level.get()
        }",
        "a hand-written `Clone` that could write",
    ),
    (
        "trait Drains { fn empty(&self) {} }
        impl Drains for Tank { fn empty(&self) { self.drain(); } }
        #[derive(Differentiable)] struct Guard<T: Drains>(T);
        impl<T: Drains> Drop for Guard<T> { fn drop(&mut self) { self.0.empty() } }
        #[differentiable] fn f(x: f64) -> f64 {
            let tank = Tank { level: Rc::new(Cell::new(x)) };
            let before = Guard(tank.clone()).0.level.get();
            before * tank.level.get()
        }",
        "its `Drop`",
    ),
    (
        "#[differentiable] fn drained(tank: Tank) -> [f64; 2] { [tank.level.replace(0.0); 2] }
        #[differentiable] fn f(x: f64) -> f64 { x }
        #[unsafe(no_mangle)] fn slopes(tank: Tank) { jacobian!(at: tank, in: drained); }",
        "more than once",
    ),
];

#[test]
fn each_is_refused_when_it_is_built() {
    let package = Package::new("cells", "2024", "differentiable", "");
    for (program, message) in PROGRAMS {
        let main: &str = "fn main() { gradient!(at: 1.0, in: f); }";
        package.write("src/main.rs", &format!("#![allow(unused)] {PRELUDE} {program} {main}"));
        let report: String = package.cargo("build", &[]).expect_err(program);
        assert!(report.contains(message), "{program}\n{report}");
    }
}
