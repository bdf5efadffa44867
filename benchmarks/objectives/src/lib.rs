//! Numerical programs in ordinary Rust, made differentiable by attributes alone.
//!
//! Each objective has a module, and [`gradients`] applies the operators to them. The `gradbench`
//! binary serves both over the GradBench protocol; `cargo bench [FILTER]` times them on inputs
//! from [`generate`].
//!
//! The problem definitions are those of [GradBench](https://github.com/gradbench/gradbench), which
//! takes [`gmm`] and [`lstm`] from Microsoft's ADBench, and [`llsq`], [`ode`] and [`det`] from
//! Bradley Bell's cmpad.

pub mod ba;
pub mod det;
pub mod generate;
pub mod gmm;
pub mod gradients;
pub mod hello;
pub mod ht;
pub mod jacobians;
pub mod llsq;
pub mod lse;
pub mod lstm;
pub mod ode;
pub mod vector;
