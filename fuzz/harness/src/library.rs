//! Types and functions for programs to use. The fuzzer makes a twin of this file, as of a program.

use differentiable::prelude::*;
use std::ops::{Add, AddAssign, Index, IndexMut, Mul};

pub const DATA: [f64; 6] = [0.3, -1.1, 0.8, 1.4, -0.5, 0.9];

#[derive(Clone, Copy, Differentiable)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[differentiable]
impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y }
    }
}

#[differentiable]
impl Mul<f64> for Point {
    type Output = Point;
    fn mul(self, factor: f64) -> Point {
        Point { x: self.x * factor, y: self.y * factor }
    }
}

#[differentiable]
impl AddAssign for Point {
    fn add_assign(&mut self, other: Point) {
        self.x += other.x;
        self.y += other.y;
    }
}

#[differentiable]
impl Index<usize> for Point {
    type Output = f64;
    fn index(&self, axis: usize) -> &f64 {
        if axis == 0 { &self.x } else { &self.y }
    }
}

#[differentiable]
impl IndexMut<usize> for Point {
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        if axis == 0 { &mut self.x } else { &mut self.y }
    }
}

#[differentiable]
impl Point {
    pub fn cross(self, other: Point) -> f64 {
        self.x * other.y - self.y * other.x
    }
}

#[derive(Clone, Differentiable)]
pub struct Body {
    pub mass: f64,
    pub at: Point,
    pub trail: Vec<f64>,
}

#[differentiable]
impl Body {
    pub fn new(mass: f64, trail: &[f64]) -> Body {
        Body { mass, at: Point { x: trail[0], y: 0.5 }, trail: trail.to_vec() }
    }

    pub fn trail(&self) -> &[f64] {
        &self.trail
    }

    pub fn trail_mut(&mut self) -> &mut [f64] {
        &mut self.trail
    }

    pub fn mass_mut(&mut self) -> &mut f64 {
        &mut self.mass
    }

    pub fn scaled(&self, index: usize, factor: f64) -> f64 {
        factor * self.trail[index] + self.at.x
    }

    pub fn folded(&self, start: f64) -> f64 {
        (0..self.trail.len()).fold(start, |total, i| self.scaled(i, total).sin())
    }

    pub fn advance(&mut self, step: f64) {
        self.trail.push(self.at.x);
        self.at.x = (self.at.y * step + self.mass).sin();
    }

    pub fn with_mass(self, mass: f64) -> Body {
        Body { mass: mass * self.mass, ..self }
    }
}

#[differentiable]
impl Index<usize> for Body {
    type Output = f64;
    fn index(&self, index: usize) -> &f64 {
        &self.trail[index]
    }
}

#[differentiable]
impl IndexMut<usize> for Body {
    fn index_mut(&mut self, index: usize) -> &mut f64 {
        &mut self.trail[index]
    }
}

#[derive(Clone, Differentiable)]
pub enum Shape {
    Empty,
    Disc(f64),
    Frame { corner: Point, depth: f64 },
    Path(Vec<f64>),
}

#[differentiable]
pub trait Measure {
    fn measure(&self) -> f64;
}

#[differentiable]
impl Measure for Point {
    fn measure(&self) -> f64 {
        self.x * (self.y + 0.3)
    }
}

#[differentiable]
impl Measure for Body {
    fn measure(&self) -> f64 {
        self.mass * digest(&self.trail) + self.folded(self.at.measure())
    }
}

#[differentiable]
impl Measure for Shape {
    fn measure(&self) -> f64 {
        match self {
            Shape::Empty => 0.25,
            Shape::Disc(radius) => radius * radius,
            Shape::Frame { corner, depth } => corner.measure() * depth,
            Shape::Path(steps) => digest(steps),
        }
    }
}

/// A number that depends on each element, and on its position.
#[differentiable]
pub fn digest(values: &[f64]) -> f64 {
    let mut total = 0.0;
    for (position, value) in values.iter().enumerate() {
        total += (value + position as f64).sin();
    }
    total
}

#[differentiable]
pub fn digest_rows(rows: &[Vec<f64>]) -> f64 {
    rows.iter().fold(0.0, |total, row| 0.7 * total + digest(row))
}

#[differentiable]
pub fn digest_points(points: &[Point]) -> f64 {
    points.iter().fold(0.0, |total, point| 0.7 * total + point.measure())
}

#[differentiable]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

#[differentiable]
pub fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    for i in 0..target.len().min(source.len()) {
        target[i] += factor * source[i];
    }
}

#[differentiable]
pub fn horner(coefficients: &[f64], at: f64) -> f64 {
    match coefficients {
        [] => 0.0,
        [first, rest @ ..] => first + at.sin() * horner(rest, at),
    }
}

#[differentiable]
pub fn second_half(values: &[f64]) -> &[f64] {
    &values[values.len() / 2..]
}

#[differentiable]
pub fn larger<'a>(a: &'a f64, b: &'a f64) -> &'a f64 {
    if a > b { a } else { b }
}

#[differentiable]
pub fn larger_mut<'a>(a: &'a mut f64, b: &'a mut f64) -> &'a mut f64 {
    if *a > *b { a } else { b }
}

/// Changes `target`, and returns what it was.
#[differentiable]
pub fn stir(target: &mut f64, by: f64) -> f64 {
    let old = *target;
    *target = (old * by).cos();
    old
}

#[differentiable]
pub fn twice(mut function: impl FnMut(f64) -> f64, start: f64) -> f64 {
    let once = function(start);
    function(once)
}

/// A plain function, which turns an active value into an index below 3.
pub fn bucket(value: f64) -> usize {
    usize::from(value > -0.4) + usize::from(value > 0.6)
}
