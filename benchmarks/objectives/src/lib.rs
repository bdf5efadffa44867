//! Numerical programs in ordinary Rust, made differentiable by attributes alone.
//!
//! Each objective has a module, and [`gradients`] and [`jacobians`] apply the operators to them. The
//! `gradbench` binary serves both over the GradBench protocol.
//!
//! The problem definitions are those of [GradBench](https://github.com/gradbench/gradbench), which
//! takes [`gmm`], [`lstm`], [`ba`] and [`ht`] from Microsoft's ADBench, [`llsq`], [`ode`] and [`det`]
//! from Bradley Bell's cmpad, and [`particle`] and [`saddle`] from Pearlmutter and Siskind.

pub mod ba;
pub mod descent;
pub mod det;
pub mod generate;
pub mod gmm;
pub mod gradients;
pub mod hello;
pub mod ht;
pub mod jacobians;
pub mod kmeans;
pub mod llsq;
pub mod lse;
pub mod lstm;
pub mod ode;
pub mod particle;
pub mod saddle;
pub mod vector;
