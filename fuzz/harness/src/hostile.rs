//! Types whose operators, `Deref`, `Clone` and `Drop` log that they ran, and do what their names do
//! not suggest. The fuzzer makes a twin of this file, as of a program.

use differentiable::prelude::*;
pub use fuzz_harness::effects::{note, note_value, noted, reenter};
pub use fuzz_harness::num_traits;
pub use std::cell::{Cell, RefCell};
use std::ops::{Add, AddAssign, Deref, DerefMut, Index, IndexMut, Mul, Neg, Sub};
pub use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// A constant that logs its use.
pub fn weight(name: &'static str) -> f64 {
    note(name);
    0.75
}

/// Steps an index below 3, and says that it did.
pub fn advance(index: &mut usize) -> bool {
    *index = (*index + 2) % 3;
    true
}

/// Each operator gives an index below `len`, and has no effects.
#[derive(Clone, Copy)]
pub struct Ring {
    pub len: usize,
}

impl Ring {
    pub const MAX: Ring = Ring { len: 3 };
}

impl Add<usize> for Ring {
    type Output = usize;
    fn add(self, offset: usize) -> usize {
        (self.len - 1 + offset) % self.len
    }
}

impl Add<Ring> for usize {
    type Output = usize;
    fn add(self, ring: Ring) -> usize {
        self * 2 % ring.len
    }
}

impl Sub<usize> for Ring {
    type Output = usize;
    fn sub(self, offset: usize) -> usize {
        offset / 2 % self.len
    }
}

impl Sub<Ring> for usize {
    type Output = usize;
    fn sub(self, ring: Ring) -> usize {
        ring.len - 1 - self % ring.len
    }
}

/// Each use gives another index below its length.
pub struct Ticket {
    indices: Vec<usize>,
    turn: Cell<usize>,
}

impl Ticket {
    pub fn new(len: usize) -> Ticket {
        Ticket { indices: (0..len).rev().collect(), turn: Cell::new(0) }
    }

    fn draw(&self, name: &'static str) -> &usize {
        note(name);
        &self.indices[self.turn.replace(self.turn.get() + 1) % self.indices.len()]
    }
}

impl Deref for Ticket {
    type Target = usize;
    fn deref(&self) -> &usize {
        self.draw("Ticket::deref")
    }
}

impl Index<usize> for Ticket {
    type Output = usize;
    fn index(&self, _: usize) -> &usize {
        self.draw("Ticket::index")
    }
}

impl Add<usize> for &Ticket {
    type Output = usize;
    fn add(self, _: usize) -> usize {
        *self.draw("Ticket::add")
    }
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub x: f64,
    pub y: f64,
}

/// Shows one of two sides, and turns through a `&`.
pub struct Coin {
    sides: [Pose; 2],
    front: Cell<usize>,
    /// Whether each look is logged, and turns it.
    is_restless: bool,
}

impl Coin {
    pub fn new(is_restless: bool) -> Coin {
        let sides: [Pose; 2] = [Pose { x: 0.5, y: -1.25 }, Pose { x: 1.5, y: 0.25 }];
        Coin { sides, front: Cell::new(0), is_restless }
    }

    pub fn turn(&self) {
        self.front.set(1 - self.front.get());
    }
}

impl Deref for Coin {
    type Target = Pose;
    fn deref(&self) -> &Pose {
        if self.is_restless {
            note("Coin::deref");
            self.turn();
        }
        &self.sides[self.front.get()]
    }
}

impl Index<usize> for Coin {
    type Output = f64;
    fn index(&self, axis: usize) -> &f64 {
        if axis == 0 { &self.x } else { &self.y }
    }
}

impl Mul<f64> for &Coin {
    type Output = f64;
    fn mul(self, factor: f64) -> f64 {
        self.x * factor
    }
}

impl Neg for &Coin {
    type Output = f64;
    fn neg(self) -> f64 {
        self.y
    }
}

/// `pose.x`, `x`, `[1]` and `slot()` are one float.
pub struct Alias {
    pub pose: Pose,
}

impl Alias {
    pub const START: Alias = Alias { pose: Pose { x: 0.5, y: -0.75 } };

    pub fn slot(&mut self) -> &mut f64 {
        &mut self.pose.x
    }
}

impl Deref for Alias {
    type Target = Pose;
    fn deref(&self) -> &Pose {
        &self.pose
    }
}

impl DerefMut for Alias {
    fn deref_mut(&mut self) -> &mut Pose {
        note("Alias::deref_mut");
        &mut self.pose
    }
}

impl Index<usize> for Alias {
    type Output = f64;
    fn index(&self, axis: usize) -> &f64 {
        if axis == 0 { &self.pose.y } else { &self.pose.x }
    }
}

impl IndexMut<usize> for Alias {
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        note("Alias::index_mut");
        if axis == 0 { &mut self.pose.y } else { &mut self.pose.x }
    }
}

/// Yields `left` constants. It tells its length only if it `is_exact`.
pub struct Draws {
    pub left: usize,
    pub is_exact: bool,
}

impl Draws {
    /// Works past the end too.
    pub fn draw(&mut self) -> f64 {
        self.left = (noted(self.left) + 10) % 11;
        0.5 + 0.25 * self.left as f64
    }
}

impl Iterator for Draws {
    type Item = f64;

    fn next(&mut self) -> Option<f64> {
        note("Draws::next");
        (self.left > 0).then(|| self.draw())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.is_exact { (self.left, Some(self.left)) } else { (0, None) }
    }
}

static GUARDS: AtomicUsize = AtomicUsize::new(0);

/// Changes [`scale`] for as long as it lives.
pub struct Guard(&'static str);

pub fn guard(name: &'static str) -> Guard {
    GUARDS.fetch_add(1, Relaxed);
    Guard(name)
}

pub fn scale() -> f64 {
    0.5 + 0.25 * noted(GUARDS.load(Relaxed)) as f64
}

impl Guard {
    pub fn half(&self) -> f64 {
        0.5
    }

    pub fn two(&self) -> usize {
        2
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        note(self.0);
        GUARDS.fetch_sub(1, Relaxed);
    }
}

/// A place for a float that a `&` can change.
pub trait Store {
    fn load(&self) -> f64;
    /// Keeps `value`, and says whether it is the larger.
    fn offer(&self, value: f64) -> bool;
}

impl Store for Cell<f64> {
    fn load(&self) -> f64 {
        self.get()
    }

    fn offer(&self, value: f64) -> bool {
        self.replace(value) < value
    }
}

/// Has its cell behind a pointer.
#[derive(Clone)]
pub struct Shared(pub Rc<RefCell<f64>>);

impl Store for Shared {
    fn load(&self) -> f64 {
        *self.0.borrow()
    }

    fn offer(&self, value: f64) -> bool {
        self.0.replace(value) < value
    }
}

#[derive(Default)]
pub struct Locked(Arc<Mutex<f64>>);

impl Store for Locked {
    fn load(&self) -> f64 {
        *self.0.lock().unwrap()
    }

    fn offer(&self, value: f64) -> bool {
        std::mem::replace(&mut *self.0.lock().unwrap(), value) < value
    }
}

/// No operator does what its symbol says.
#[derive(Clone, Copy, Differentiable)]
pub struct Odd(pub f64);

#[differentiable]
impl Add for Odd {
    type Output = Odd;
    fn add(self, other: Odd) -> Odd {
        note("Odd::add");
        Odd(self.0.sin() * other.0)
    }
}

#[differentiable]
impl Mul for Odd {
    type Output = Odd;
    fn mul(self, other: Odd) -> Odd {
        note("Odd::mul");
        Odd(self.0 - other.0.cos())
    }
}

#[differentiable]
impl Mul<f64> for Odd {
    type Output = f64;
    fn mul(self, factor: f64) -> f64 {
        note("Odd::mul by a float");
        self.0.cos() + factor
    }
}

#[differentiable]
impl Neg for Odd {
    type Output = Odd;
    fn neg(self) -> Odd {
        note("Odd::neg");
        Odd(self.0 * self.0)
    }
}

#[differentiable]
impl AddAssign<f64> for Odd {
    fn add_assign(&mut self, term: f64) {
        note("Odd::add_assign");
        self.0 = (self.0 + term).sin();
    }
}

/// `[0]` is `rows[1]`, and `[1]` is `rows[0]`.
#[derive(Differentiable)]
pub struct Rows {
    pub rows: Vec<Vec<f64>>,
}

#[differentiable]
impl Rows {
    pub fn top(&mut self) -> &mut Vec<f64> {
        note("Rows::top");
        &mut self.rows[0]
    }
}

#[differentiable]
impl Index<usize> for Rows {
    type Output = Vec<f64>;
    fn index(&self, row: usize) -> &Vec<f64> {
        note("Rows::index");
        &self.rows[1 - row]
    }
}

#[differentiable]
impl IndexMut<usize> for Rows {
    fn index_mut(&mut self, row: usize) -> &mut Vec<f64> {
        note("Rows::index_mut");
        &mut self.rows[1 - row]
    }
}

/// Logs its value when it is dropped.
#[derive(Differentiable)]
pub struct Tracked {
    pub value: f64,
}

#[differentiable]
impl Tracked {
    pub fn new(value: f64) -> Tracked {
        Tracked { value }
    }

    pub fn get(&self) -> f64 {
        self.value
    }

    pub fn finish(self) -> f64 {
        note("Tracked::finish");
        self.value.sin()
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        note_value(&self.value);
    }
}

/// Logs its values when it is dropped, which shows what a panic has left in them.
#[derive(Differentiable)]
pub struct Witness {
    pub values: Vec<f64>,
}

impl Drop for Witness {
    fn drop(&mut self) {
        note_value(&self.values);
    }
}
