//! Tests of thesis.
