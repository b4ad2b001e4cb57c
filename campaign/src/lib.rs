//! Campaign files, their grids, run identities, outcomes and planners.

pub mod crossing;
