//! Reads the table that `reference.py` describes.

use std::ops::{Div, Mul, Range};

/// A mantissa and a power of two, for numbers beyond the range of `f64`.
#[derive(Clone, Copy)]
pub struct Wide(f64, i32);

impl Wide {
    pub fn new(mantissa: f64, power: i32) -> Self {
        let (mantissa, more) = libm::frexp(mantissa);
        Self(mantissa, if mantissa == 0.0 { -99_999 } else { power + more })
    }

    pub fn power(self) -> i32 {
        self.1
    }

    pub fn to_f64(self) -> f64 {
        libm::ldexp(self.0, self.1)
    }

    fn parse(text: &str) -> Self {
        let (mantissa, power) = text.split_once('p').unwrap_or((text, "0"));
        Self::new(mantissa.parse().unwrap(), power.parse().unwrap())
    }
}

impl Mul<f64> for Wide {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        let factor = Self::new(factor, 0);
        Self::new(self.0 * factor.0, self.1 + factor.1)
    }
}

impl Div for Wide {
    type Output = Self;
    fn div(self, divisor: Self) -> Self {
        Self::new(self.0 / divisor.0, self.1 - divisor.1)
    }
}

pub struct Row {
    pub rule: String,
    pub point: Vec<f64>,
    /// Where each argument's floats are in the point.
    pub arguments: Vec<Range<usize>>,
    pub value: Wide,
    pub gradient: Vec<Wide>,
    /// The lower triangle, by rows.
    hessian: Vec<Wide>,
}

impl Row {
    pub fn curvature(&self, i: usize, j: usize) -> Wide {
        let (row, column) = (i.max(j), i.min(j));
        self.hessian[row * (row + 1) / 2 + column]
    }
}

/// The rows of one float type and one family of rules.
pub fn rows(float: &str, family: &str) -> Vec<Row> {
    let text = match std::env::var("PRECISION_REFERENCE") {
        Ok(path) => std::fs::read_to_string(path).unwrap(),
        Err(_) => include_str!("reference.txt").to_owned(),
    };
    let prefix = format!("{float} {family} ");
    let row = |line: &str| {
        let fields: Vec<&str> = line.split('|').map(str::trim).collect();
        let (mut point, mut arguments) = (Vec::new(), Vec::new());
        for argument in fields[1].split(' ') {
            let start = point.len();
            point.extend(argument.split(',').map(|x| x.parse::<f64>().unwrap()));
            arguments.push(start..point.len());
        }
        let numbers = |field: &str| field.split_whitespace().map(Wide::parse).collect();
        let (value, gradient) = (Wide::parse(fields[2]), numbers(fields[3]));
        let (rule, hessian) = (fields[0].to_owned(), numbers(fields[4]));
        Row { rule, point, arguments, value, gradient, hessian }
    };
    text.lines().filter_map(|line| line.strip_prefix(&prefix)).map(row).collect()
}
