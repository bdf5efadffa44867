//! `HashMap` and `BTreeMap`.

use crate::{panic_of, weigh};
use differentiable::prelude::*;
use std::collections::{BTreeMap, HashMap};

/// The methods that both have.
macro_rules! both {
    ($($module:ident: $map:ident),*) => {$(
        mod $module {
            use differentiable::prelude::*;
            use std::collections::{$map, $module::Entry};

            #[differentiable]
            pub fn numbered(x: &[f64]) -> $map<usize, f64> {
                x.iter().copied().enumerate().collect()
            }

            #[differentiable]
            pub fn weigh_map(map: &$map<usize, f64>) -> f64 {
                (0..20).filter_map(|key| map.get(&key).map(|e| (e + key as f64).sin())).sum()
            }

            cases! {
                collected: |x| {
                    let last: $map<usize, f64> = (0..6).map(|i| (i % 4, x[i] * x[0])).collect();
                    let rows: $map<String, Vec<f64>> = x.chunks(4).map(|row| (row.len().to_string(), row.to_vec())).collect();
                    let all: Option<$map<usize, f64>> = x.iter().enumerate().map(|(i, e)| (*e < 9.0).then(|| (i, e * e))).collect();
                    let none: Option<$map<usize, f64>> = x.iter().enumerate().map(|(i, e)| (*e > 0.0).then(|| (i, e * e))).collect();
                    let (large, small): ($map<usize, f64>, _) = numbered(x).into_iter().partition(|(_, e)| *e > 0.0);
                    weigh_map(&last) * rows["2"][1] + weigh_map(&all.unwrap()) + none.map_or(x[0], |it| it[&0])
                        + weigh_map(&large) * weigh_map(&small)
                }

                extended: |x| {
                    let mut map = $map::from([(1, 0.5), (9, 0.25)]);
                    map.extend(numbered(x));
                    map.extend((4..8).map(|i| (i, x[i - 4].sin())));
                    map.extend([(0, 2.0)]);
                    weigh_map(&map)
                }

                entries_by_kind: |x| {
                    let mut map = numbered(&x[..3]);
                    let mut y = 0.0;
                    for key in [0, 4, 4, 1, 5] {
                        match map.entry(key) {
                            Entry::Occupied(mut entry) => {
                                y += entry.get().sin() * *entry.key() as f64;
                                *entry.get_mut() *= x[3];
                                y += entry.insert(y * x[4]);
                                *entry.into_mut() *= x[5];
                            }
                            Entry::Vacant(entry) => *entry.insert(x[key]) *= y,
                        }
                    }
                    y * weigh_map(&map)
                }

                entries_removed: |x| {
                    let mut map = numbered(x);
                    let a = map.entry(1).insert_entry(x[0] * x[2]).remove();
                    let (key, b) = map.entry(7).insert_entry(x[3].sin()).remove_entry();
                    let free = match map.entry(key) {
                        Entry::Vacant(entry) => *entry.key() + entry.into_key(),
                        Entry::Occupied(_) => 0,
                    };
                    *map.entry(free).or_insert_with_key(|key| *key as f64 * a) *= b;
                    let known = *map.entry(2).key();
                    weigh_map(&map) * x[known]
                }

                pairs: |x| {
                    let mut map = numbered(x);
                    let (key, a) = map.get_key_value(&3).unwrap();
                    let y = a.sin() * *key as f64;
                    let (_, b) = map.remove_entry(&2).unwrap();
                    let c = map.remove_entry(&2).map_or(x[0], |(_, c)| c);
                    let found = usize::from(map.contains_key(&1));
                    y * b * c * weigh_map(&map) * x[found + map.into_keys().min().unwrap()]
                }

                retain: |x| {
                    let mut map = numbered(x);
                    map.retain(|key, e| { *e *= x[0]; *key != 2 });
                    map.retain(|_, e| *e > 0.0);
                    map.insert(2, x[1]);
                    weigh_map(&map)
                }
            }
        }
    )*};
}
both!(btree_map: BTreeMap, hash_map: HashMap);

cases! {
    ends_of_a_tree: |x| {
        let mut map = btree_map::numbered(x);
        let y = map.first_key_value().unwrap().1 * map.last_key_value().unwrap().1.sin();
        let (a, b) = (map.pop_first().unwrap().1, map.pop_last().unwrap().1);
        *map.first_entry().unwrap().get_mut() *= a;
        let c = map.last_entry().unwrap().remove();
        y + b * c * btree_map::weigh_map(&map)
    }

    ranges_of_a_tree: |x| {
        let mut map = btree_map::numbered(x);
        for (key, e) in map.range_mut(2..5) {
            *e *= x[*key - 1];
        }
        let (below, above) = (map.range(..3).next_back().unwrap().1, map.range(3..).next().unwrap().1);
        below * above.sin() + map.range(1..=4).rev().fold(0.2, |y, (_, e)| y * e + 1.0)
    }

    a_tree_split_and_joined: |x| {
        let mut map = btree_map::numbered(x);
        let mut tail = map.split_off(&4);
        tail.insert(1, x[0] * x[2]);
        let y = btree_map::weigh_map(&map) * btree_map::weigh_map(&tail);
        map.append(&mut tail);
        map.append(&mut BTreeMap::from([(2, 0.5)]));
        tail.insert(4, x[3]);
        y + btree_map::weigh_map(&map) * tail[&4]
    }

    a_hash_map_drained: |x| {
        let mut map = hash_map::numbered(x);
        map.reserve(9);
        map.try_reserve(9).unwrap();
        if let [Some(a), None, Some(b)] = map.get_disjoint_mut([&1, &9, &4]) {
            *a *= *b;
        }
        let mut v = vec![0.0; 6];
        for (key, e) in map.drain() {
            v[key] = e;
        }
        map.shrink_to(1);
        map.shrink_to_fit();
        map.insert(map.capacity(), x[2]);
        weigh(&v) * hash_map::weigh_map(&map)
    }

    constants_of_any_type: |x| {
        enum Side { Left, Right }
        let mut sides: HashMap<usize, Side> = x.iter().enumerate().map(|(i, e)| (i, if *e < 0.0 { Side::Left } else { Side::Right })).collect();
        sides.retain(|i, _| x[*i] < 0.0);
        if matches!(sides[&1], Side::Left) { weigh(x) } else { 0.0 }
    }
}

#[test]
fn keys_that_hash_alike_are_found_out() {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    struct Key(usize);
    impl std::hash::Hash for Key {
        fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
    }
    #[differentiable]
    fn collected(x: f64) -> f64 {
        let map: BTreeMap<Key, f64> = (0..2).map(|i| (Key(i), x * i as f64)).collect();
        map[&Key(0)]
    }
    #[differentiable]
    fn extended(x: f64) -> f64 {
        let mut map = HashMap::new();
        map.extend((0..2).map(|i| (Key(i), x * i as f64)));
        map[&Key(0)]
    }
    assert!(panic_of(|| gradient!(at: 0.7, in: collected)).contains("hash alike"));
    assert!(panic_of(|| gradient!(at: 0.7, in: extended)).contains("hash alike"));
}
