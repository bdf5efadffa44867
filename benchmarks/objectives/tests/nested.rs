//! The searches that nest derivatives, in every pair of modes.

use objectives::descent::Mode::{self, Forward, Reverse};
use objectives::{particle::steer, saddle::saddle_point};

const MODES: [(Mode, Mode); 4] =
    [(Forward, Forward), (Forward, Reverse), (Reverse, Forward), (Reverse, Reverse)];

/// Where the particle lands, with Coulomb's force written out.
fn landing(control: f64) -> f64 {
    let (mut x, mut y, mut vx, mut vy) = (0.0_f64, 8.0, 0.75, 0.0);
    loop {
        let offsets = [(x - 10.0, y - 10.0 + control), (x - 10.0, y)];
        (x, y) = (x + 0.1 * vx, y + 0.1 * vy);
        if y <= 0.0 {
            return x - vx * y / vy;
        }
        for (dx, dy) in offsets {
            let push = 0.1 / dx.hypot(dy).powi(3);
            (vx, vy) = (vx + push * dx, vy + push * dy);
        }
    }
}

#[test]
fn the_particle_lands_at_the_origin() {
    assert!(landing(0.0).abs() > 1.0);
    for (outer, inner) in MODES {
        let miss = landing(steer(outer, inner, 0.0));
        assert!(miss.abs() < 0.01, "{outer:?} over {inner:?}: {miss}");
    }
}

#[test]
fn the_saddle_point_is_the_origin() {
    for (outer, inner) in MODES {
        let point = saddle_point(outer, inner, &[1.0, -0.5]);
        let found = point.len() == 4 && point.iter().all(|coordinate| coordinate.abs() < 1e-4);
        assert!(found, "{outer:?} over {inner:?}: {point:?}");
    }
}
