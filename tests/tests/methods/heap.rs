use super::*;
use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

/// Many are equal, so only the heap's own moves tell which comes first.
#[derive(Clone, Copy, Differentiable)]
struct Job(usize, f64);

impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl Eq for Job {}
impl PartialOrd for Job {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
impl Ord for Job {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

cases! {
    pushing_and_popping_with_ties: |x| {
        let (mut heap, mut done) = (BinaryHeap::new(), Vec::new());
        for i in 0..30 {
            heap.push(Reverse(Job(i * 5 % 7, x[i % 6])));
            if i % 3 == 0 {
                done.push(heap.pop().unwrap().0.1);
            }
        }
        while let Some(Reverse(job)) = heap.pop() {
            done.push(job.1);
        }
        weigh(&done)
    }

    converting_to_and_from_a_vector: |x| {
        let mut heap = BinaryHeap::from(vec![Job(1, x[0]), Job(0, x[1]), Job(2, x[2]), Job(1, x[3]), Job(2, x[4])]);
        let mut seen = vec![heap.peek().unwrap().1, heap.as_slice()[1].1];
        seen.extend(heap.iter().map(|job| job.1));
        heap.push(Job(1, x[5]));
        for job in heap.into_sorted_vec() {
            seen.push(job.1);
        }
        weigh(&seen)
    }
}
