//! What is seeded into a shadow is read back. These tests need a tape, which users cannot make.

use crate::engine::{Field, Reverse, Shadow, ShadowOf, key};
use crate::{Differentiable, Tangent};
use alloc::{collections::BTreeMap, rc::Rc};

#[derive(Differentiable)]
struct Point(f64, f32);

#[derive(Differentiable)]
enum Tree<T> {
    Leaf { at: T },
    Branch(Option<Box<Self>>, Vec<Self>),
}

fn seeds_add_up<T: Differentiable>(value: T, mut seed: T::TangentVector) {
    let tape = Reverse::new();
    let (mut shadow, mut tangent) = (value.new_shadow(&tape, true), value.zero_tangent());
    T::seed_shadow(&mut shadow, &seed);
    T::seed_shadow(&mut shadow, &Tangent::default_tangent());
    T::seed_shadow(&mut shadow, &seed);
    T::read_shadow(&shadow, &mut tangent);

    let mut constant = T::Shadow::zero();
    T::seed_shadow(&mut constant, &seed);
    T::read_shadow(&constant, &mut value.zero_tangent());

    seed.scale_tangent(2.0);
    assert_eq!(tangent, seed);
}

#[test]
fn standard_types() {
    seeds_add_up((&1.0, &[1.0; 2], &mut 1.0, "text"), (1.0, [2.0, 3.0], 4.0, ()));
    seeds_add_up(&[vec![1.0], vec![]][..], vec![vec![1.0], vec![]]);
    seeds_add_up(&mut [Some(Box::new(1.0)), None][..], vec![Some(1.0), None]);
    seeds_add_up(Rc::<[f32]>::from([1.0]), vec![2.0]);
}

#[test]
fn derived_types() {
    use TreeTangentVector::{Branch, Leaf};
    seeds_add_up(&Point(1.0, 1.0), PointTangentVector(1.0, 2.0));
    let tree = Tree::Branch(Some(Box::new(Tree::Leaf { at: 1.0 })), vec![Tree::Leaf { at: 1.0 }]);
    seeds_add_up(&tree, Branch(Some(Box::new(Leaf { at: 2.0 })), vec![Leaf { at: 3.0 }]));
}

#[test]
fn an_untouched_shadow_reads_as_positive_zero() {
    let mut tangent = 1.0;
    f64::read_shadow(&Shadow::zero(), &mut tangent);
    assert_eq!(tangent.to_bits(), 0);
}

#[test]
fn a_fields_shadow_is_found_by_name() {
    fn size<const VARIANT: u64, const NAME: u64, Part>(
        _: impl Field<VARIANT, NAME, Part>,
    ) -> usize {
        size_of::<Part>()
    }
    assert_eq!(size::<0, { key("1") }, _>(ShadowOf::<Point>::zero()), 4);
    assert_eq!(size::<{ key("Leaf") }, { key("at") }, _>(ShadowOf::<Tree<f64>>::zero()), 8);
}

#[test]
fn clearing_gives_the_zero_tangent_in_the_same_memory() {
    fn clear<T: Differentiable>(value: &T, tangent: &mut T::TangentVector) {
        T::clear_tangent(value, tangent);
        assert_eq!(*tangent, value.zero_tangent());
    }
    let ones = |tree: &Tree<f64>| tree.zero_tangent().map_tangent(|_| 1.0);
    let leaf = || Tree::Leaf { at: 1.0 };
    let trees =
        [leaf(), Tree::Branch(None, vec![]), Tree::Branch(Some(leaf().into()), vec![leaf()])];
    for tree in &trees {
        trees.iter().for_each(|other| clear(tree, &mut ones(other)));
    }

    let map = |key| BTreeMap::from([(key, vec![1.0])]);
    clear(&map(1), &mut map(2));
    let (value, mut tangent) = (Rc::new((Some([map(1)]), 2.0)), (Some([map(1)]), 2.0));
    let address =
        |maps: &Option<[BTreeMap<u8, Vec<f64>>; 1]>| maps.as_ref().unwrap()[0][&1].as_ptr();
    let before = address(&tangent.0);
    clear(&value, &mut tangent);
    assert_eq!(address(&tangent.0), before);
}
