//! `Option` and `Result`.

use crate::weigh;
use differentiable::prelude::*;

#[differentiable]
fn positive(value: f64) -> Result<f64, usize> {
    if value > 0.0 { Ok(value.sqrt()) } else { Err(2) }
}

/// It has no derivative.
struct Setting {
    scale: f64,
}

cases! {
    take_if: |x| {
        let mut a = Some(x[0]);
        let kept = a.take_if(|e| { *e *= x[1]; false }).unwrap_or(x[2]);
        kept * a.take_if(|e| *e < 0.0).unwrap() + a.take_if(|_| true).unwrap_or(x[3])
    }

    as_slices: |x| {
        let (mut a, mut none) = (Some(x[0]), positive(x[1]).ok());
        a.as_mut_slice()[0] *= x[2];
        none.as_mut_slice().fill(x[3]);
        let large = Some([x[4], x[5]]);
        weigh(a.as_slice()) * weigh(&large.as_slice()[0]) + weigh(none.as_slice())
    }

    nested: |x| {
        let a = Some(positive(x[0])).transpose().unwrap().unwrap();
        let b = positive(x[2]).map(|e| Some(e * a)).transpose().unwrap().unwrap();
        let c = Some(positive(x[1])).transpose().map_or(x[3], |_| 0.0);
        positive(x[3]).map(positive).flatten().unwrap() * b + c
    }

    unzip: |x| {
        let (a, b) = Some((x[0].sin(), x[1])).unzip();
        let (at, c) = x.iter().enumerate().find(|(_, e)| **e < 0.0).unzip();
        a.unwrap() * b.unwrap() + c.unwrap() * x[at.unwrap() + 1]
    }

    copies: |x| {
        let (mut v, mut rows) = (x.to_vec(), vec![x.to_vec()]);
        let (a, row) = (v.get_mut(1).copied().unwrap(), rows.first_mut().cloned().unwrap());
        let (b, none) = (x.get(2).ok_or(1).copied().unwrap(), v.get_mut(9).copied().unwrap_or(x[3]));
        let c = rows.first().ok_or(1).cloned().unwrap()[4] * v.last_mut().ok_or(1).copied().unwrap();
        rows[0][0] = 0.0;
        a * weigh(&row) + b * none * c
    }

    result_as_deref: |x| {
        let mut row = positive(x[0]).map(|e| vec![e, x[1]]);
        row.as_deref_mut().unwrap()[1] *= x[2];
        weigh(row.as_deref().unwrap())
    }

    errors: |x| {
        let (error, mut seen) = (positive(x[1]), 0);
        let at = error.err().unwrap() + error.unwrap_err() - error.expect_err("negative");
        let a = positive(x[0]).inspect(|e| assert!(*e > 0.0)).inspect_err(|e| seen += e).unwrap();
        let b = Some(x[3]).inspect(|_| seen += 1).unwrap();
        if error.is_err_and(|e| e > 0) { a * b * x[at + seen] } else { 0.0 }
    }

    holding_a_mutable_reference: |x| {
        let (mut a, mut b, mut c) = (x[0], x[1], x[2]);
        let mut slot = None;
        **slot.get_or_insert(&mut a) *= x[3];
        *slot.replace(&mut b).unwrap() *= x[4];
        *slot.take().unwrap() *= x[5];
        **slot.insert(&mut c) *= x[0];
        weigh(&[a, b, c])
    }

    constants_of_any_type: |x| {
        let setting = Some(Setting { scale: 2.0 });
        let (a, b) = Some(x[0]).zip(setting.as_ref()).unwrap();
        a * b.scale * setting.map_or(x[1], |it| it.scale * x[2])
    }
}
