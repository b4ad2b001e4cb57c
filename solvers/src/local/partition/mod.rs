//! Local search in partitioning space, and a study of that space.

pub mod greedy_paths;
pub mod gsat;
mod state;
#[cfg(test)]
mod tests;
