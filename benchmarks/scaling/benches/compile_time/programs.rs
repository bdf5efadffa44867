//! Functions of any length or depth, each with a call for its gradient.

pub struct Shape {
    pub name: &'static str,
    /// The smaller of the two sizes that are measured.
    pub size: usize,
    /// Statements that read the slice `x` and change the float `s`.
    body: fn(usize) -> String,
}

pub const ALL: [Shape; 7] = [
    Shape { name: "assignments", size: 200, body: assignments },
    Shape { name: "variables", size: 200, body: variables },
    Shape { name: "branches", size: 200, body: branches },
    Shape { name: "loops", size: 20, body: loops },
    Shape { name: "nested branches", size: 5, body: nested_branches },
    Shape { name: "nested loops", size: 3, body: nested_loops },
    Shape { name: "nested calls", size: 15, body: nested_calls },
];

impl Shape {
    pub fn source(&self, size: usize) -> String {
        format!(
            "use differentiable::prelude::*;
            #[differentiable]
            pub fn function(x: &[f64]) -> f64 {{ let mut s = x[0]; {} s }}
            pub fn slopes(x: &[f64]) -> Vec<f64> {{ gradient!(at: x, in: function) }}",
            (self.body)(size)
        )
    }
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(|i| text(i) + "\n").collect()
}

fn assignments(count: usize) -> String {
    each(count, |i| format!("s = s * x[{}] + 0.5;", i % 7))
}

fn variables(count: usize) -> String {
    let chain = each(count, |i| format!("let v{} = v{i} * v{} + 0.5;", i + 1, i / 2));
    format!("let v0 = s; {chain} s = v{count};")
}

/// Each `if` and the statement in it count as two.
fn branches(statements: usize) -> String {
    each(statements / 2, |i| format!("if s > {i}.0 {{ s *= x[{}]; }}", i % 7))
}

fn loops(count: usize) -> String {
    each(count, |i| format!("for i in {i}..x.len() {{ s = s * x[i] + 0.5; }}"))
}

fn nested_branches(depth: usize) -> String {
    each(depth, |i| format!("if s > {i}.0 {{ s *= x[{}];", i % 7)) + &"}".repeat(depth)
}

fn nested_loops(depth: usize) -> String {
    each(depth, |_| "for i in 0..x.len() { s *= x[i];".into()) + &"}".repeat(depth)
}

fn nested_calls(depth: usize) -> String {
    format!("s = s{};", ".sin()".repeat(depth))
}
