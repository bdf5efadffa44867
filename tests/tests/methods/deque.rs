//! `VecDeque`.

use crate::weigh;
use differentiable::prelude::*;
use std::collections::VecDeque;

/// It wraps around its buffer.
#[differentiable]
fn queue(x: &[f64]) -> VecDeque<f64> {
    let mut queue = VecDeque::with_capacity(8);
    queue.extend(&x[2..]);
    queue.push_front(x[1]);
    queue.push_front(x[0]);
    queue
}

/// Also depends on where it wraps.
#[differentiable]
fn weigh_queue(queue: &VecDeque<f64>) -> f64 {
    let (front, back) = queue.as_slices();
    weigh(front) + 2.0 * weigh(back)
}

cases! {
    insert_and_remove_anywhere: |x| {
        let mut y = 0.0;
        for at in 0..7 {
            let mut q = queue(x);
            q.insert(at, x[0] * x[3]);
            y += weigh_queue(&q);
            *q.insert_mut(6 - at, x[1]) *= x[2];
            y += q.remove(at).unwrap().sin() * q.remove(at + 1).unwrap_or(x[4]) * weigh_queue(&q);
        }
        y
    }

    swap_remove_anywhere: |x| {
        let mut y = 0.0;
        for at in 0..7 {
            let mut q = queue(x);
            y += q.swap_remove_front(at).unwrap_or(x[0]).sin() * weigh_queue(&q);
            y += q.swap_remove_back(at).unwrap_or(x[1]).cos() * weigh_queue(&q);
        }
        y
    }

    drain_and_rotate_anywhere: |x| {
        let mut y = 0.0;
        for at in 0..5 {
            let mut q = queue(x);
            q.rotate_left(at);
            y += q.drain(at..at + 2).fold(0.2, |y, e| y * e + 1.0);
            q.push_front(y.sin());
            q.rotate_right(at);
            y += weigh_queue(&q);
        }
        y
    }

    ranges_and_slices: |x| {
        let mut q = queue(x);
        for e in q.range_mut(1..4) {
            *e *= x[5];
        }
        let (front, back) = q.as_mut_slices();
        front[1] *= back[2];
        q.range(2..).fold(0.2, |y, e| y * e + 1.0) * weigh_queue(&q)
    }

    ends: |x| {
        let mut q = queue(x);
        let a = q.pop_front_if(|e| *e > 0.0).unwrap();
        let b = q.pop_back_if(|e| { *e *= x[2]; false }).unwrap_or(x[3]);
        let c = q.pop_back_if(|e| *e > 0.0).unwrap();
        *q.push_front_mut(a) *= b;
        *q.push_back_mut(b) *= c;
        weigh_queue(&q)
    }

    split_and_append: |x| {
        let mut q = queue(x);
        let mut tail = q.split_off(4);
        tail.append(&mut q);
        q.push_back(x[0] * x[1]);
        weigh_queue(&tail) * weigh_queue(&q)
    }

    retain: |x| {
        let mut q = queue(x);
        q.retain_mut(|e| { *e *= x[0]; e.abs() < 9.0 });
        q.retain(|e| *e > 0.0);
        q.push_back(x[1]);
        weigh_queue(&q)
    }

    resize: |x| {
        let mut q = queue(x);
        q.resize(9, x[0] * x[1]);
        q.resize_with(11, || x[2].sin());
        q.extend(x.iter().map(|e| e * e));
        let y = weigh_queue(&q);
        q.resize(3, x[4]);
        y * weigh_queue(&q)
    }

    searches_and_capacity: |x| {
        let mut q = VecDeque::from([x[1], x[0], x[3] + 9.0]);
        q.reserve_exact(4);
        q.try_reserve(1).unwrap();
        q.try_reserve_exact(1).unwrap();
        q.shrink_to(5);
        q.shrink_to_fit();
        let a = q.partition_point(|e| *e < 0.0) + usize::from(q.contains(&99.0));
        let b = q.binary_search_by(|e| e.total_cmp(&5.0)).unwrap_or_else(|at| at);
        let c = q.binary_search_by_key(&true, |e| *e > 5.0).unwrap();
        q[a] * q[b] * q[c] * q.capacity() as f64
    }
}
