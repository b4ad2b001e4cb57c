//! Reductions between examples, CNF formulas and graphs.
