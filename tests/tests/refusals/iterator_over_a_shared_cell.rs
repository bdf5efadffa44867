use differentiable::prelude::*;
use std::{cell::Cell, rc::Rc};

#[derive(Differentiable)]
struct Halving(Rc<Cell<f64>>); //~ could write to a shared `Cell`

impl Iterator for Halving {
    type Item = ();
    fn next(&mut self) -> Option<()> {
        (self.0.replace(self.0.get() * 0.5) > 1.0).then_some(())
    }
}

#[derive(Differentiable)]
struct Counted(Cell<f64>, usize); //~ could write to a shared `Cell`

impl std::ops::Deref for Counted {
    type Target = usize;
    fn deref(&self) -> &usize {
        self.0.set(0.0);
        &self.1
    }
}

fn main() {}
