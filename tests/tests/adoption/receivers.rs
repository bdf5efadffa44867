//! Methods that keep state in a receiver that began as a constant.

use differentiable::prelude::*;

#[differentiable]
trait Filter {
    fn feed(&mut self, x: f64) -> f64;
    fn feed_twice(&mut self, x: f64) -> f64 {
        self.feed(x) + self.feed(x)
    }
}

#[derive(Differentiable)]
struct Leaky(f64);

#[differentiable]
impl Filter for Leaky {
    fn feed(&mut self, x: f64) -> f64 {
        self.0 = 0.5 * self.0 + x;
        self.0
    }
}

struct Rack(Leaky);

#[test]
fn a_temporary_keeps_its_state() {
    assert_eq!(gradient!(at: 1.0, in: |x| Leaky(0.0).feed_twice(x)), 2.5);
}

#[test]
#[should_panic = "method on a value that has no derivative"]
fn state_is_not_lost_in_a_type_without_the_derive() {
    gradient!(at: 1.0, in: |x| {
        let mut rack = Rack(Leaky(0.0));
        rack.0.feed(x) + rack.0.feed(x)
    });
}

#[test]
#[should_panic = "method on a value that has no derivative"]
fn state_is_not_lost_through_a_default_method() {
    #[differentiable(wrt(x))]
    fn fed(filter: &mut Leaky, x: f64) -> f64 {
        filter.feed_twice(x) + filter.feed_twice(x)
    }
    gradient!(at: 1.0, in: |x| fed(&mut Leaky(0.0), x));
}

#[test]
fn a_method_changes_what_index_mut_gives() {
    #[derive(Differentiable)]
    struct Body(f64);
    #[derive(Differentiable)]
    struct Ring(Vec<Body>);

    #[differentiable]
    impl Body {
        fn scale(&mut self, by: f64) {
            self.0 *= by;
        }
    }
    #[differentiable]
    impl std::ops::Index<usize> for Ring {
        type Output = Body;
        fn index(&self, at: usize) -> &Body {
            &self.0[at]
        }
    }
    #[differentiable]
    impl std::ops::IndexMut<usize> for Ring {
        fn index_mut(&mut self, at: usize) -> &mut Body {
            &mut self.0[at % 2]
        }
    }
    let slope = gradient!(at: 2.0, in: |x| {
        let mut ring = Ring(vec![Body(x), Body(1.0)]);
        for at in 0..5 {
            ring[at].scale(x);
        }
        ring[0].0 + ring[1].0
    });
    assert_eq!(slope, 36.0);
}
