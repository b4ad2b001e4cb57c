//! Reductions between coloring, k-term DNF learning and SAT, after chapter 2 of Rückert's thesis.

pub mod coloring;
pub mod k_cnf;
pub mod kamath;
