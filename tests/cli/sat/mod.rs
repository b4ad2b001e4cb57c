//! Tests of sat.
