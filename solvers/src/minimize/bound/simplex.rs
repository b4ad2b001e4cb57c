//! The revised simplex method for covering rows by as small a sum of columns as can be.
//!
//! It works in floating point and proves nothing: its prices only suggest weights, which are then checked.

use crate::simd::dispatch;
use problems::rng::Rng;

const TOLERANCE: f64 = 1e-7;

pub struct Simplex {
    /// The inverse of the basis, column after column.
    inverse: Vec<f64>,
    values: Vec<f64>,
    /// The price of each row: the dual solution.
    pub prices: Vec<f64>,
    /// The columns, each as the rows that it covers.
    pub columns: Vec<Vec<u16>>,
}

impl Simplex {
    /// Starts with each of `rows` covered by a column of its own.
    pub fn new(rows: usize) -> Self {
        let inverse = (0..rows * rows).map(|index| f64::from(index % (rows + 1) == 0)).collect();
        // Demands that differ a little keep the method from going round in circles.
        let mut rng = Rng::new(0);
        let values = (0..rows).map(|_| 1.0 + 1e-6 * rng.unit()).collect();
        Self { inverse, values, prices: vec![1.0; rows], columns: Vec::new() }
    }

    /// What the rows of a column cost together. Above 1, the column helps.
    pub fn price(&self, column: &[u16]) -> f64 {
        column.iter().map(|&row| self.prices[usize::from(row)]).sum()
    }

    /// Brings the most promising column into the basis, and says whether there was one.
    pub fn pivot(&mut self) -> bool {
        let surpluses = self.prices.iter().zip(0..).map(|(&price, row)| (price, -1.0, row));
        let columns = self.columns.iter().zip(0..).map(|(column, index)| (1.0 - self.price(column), 1.0, index));
        let entering = surpluses.chain(columns).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((reduced_cost, sign, index)) = entering.filter(|it| it.0 < -TOLERANCE) else { return false };
        let rows = if sign > 0.0 { self.columns[index].clone() } else { vec![index as u16] };
        dispatch!(_ => self.exchange(&rows, sign, reduced_cost))
    }

    #[inline(always)]
    fn exchange(&mut self, rows: &[u16], sign: f64, reduced_cost: f64) -> bool {
        let size = self.prices.len();
        let mut direction = vec![0.0; size];
        rows.iter().for_each(|&row| add(&mut direction, sign, &self.inverse[usize::from(row) * size..][..size]));
        let ratio = |row: &usize| self.values[*row].max(0.0) / direction[*row];
        let limiting = (0..size).filter(|&row| direction[row] > TOLERANCE);
        let Some(leaving) = limiting.min_by(|a, b| ratio(a).total_cmp(&ratio(b))) else { return false };
        for (column, price) in self.inverse.chunks_exact_mut(size).zip(&mut self.prices) {
            *price += reduced_cost * eliminate(column, &direction, leaving);
        }
        eliminate(&mut self.values, &direction, leaving);
        true
    }
}

/// Expresses `vector` in the new basis, and returns its share of the column that entered.
#[inline(always)]
fn eliminate(vector: &mut [f64], direction: &[f64], leaving: usize) -> f64 {
    let share = if vector[leaving].abs() > 1e-13 { vector[leaving] / direction[leaving] } else { 0.0 };
    if share != 0.0 {
        add(vector, -share, direction);
    }
    vector[leaving] = share;
    share
}

#[inline(always)]
fn add(sum: &mut [f64], factor: f64, vector: &[f64]) {
    for (sum, entry) in sum.iter_mut().zip(vector) {
        *sum += factor * entry;
    }
}
