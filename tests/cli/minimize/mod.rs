//! Tests of minimize.
