//! What the runs that share a board prepare only once.

use super::space::Space;
use super::tree;
use crate::Board;
use problems::{Examples, Formula};
use std::sync::OnceLock;

/// The part that a board keeps.
#[derive(Debug, Default)]
pub struct Prepared {
    first_cover: OnceLock<Option<Formula>>,
    space: OnceLock<Space>,
}

/// The examples of a board, with what has been prepared for them.
#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub examples: &'a Examples,
    prepared: &'a Prepared,
}

impl<'a> Workspace<'a> {
    pub fn of(board: &'a Board, examples: &'a Examples) -> Self {
        Self { examples, prepared: &board.prepared }
    }

    /// Nothing if an example is in both classes.
    pub fn first_cover(self) -> Option<&'a Formula> {
        self.prepared.first_cover.get_or_init(|| tree::cover(self.examples)).as_ref()
    }

    pub fn space(self) -> &'a Space {
        self.prepared.space.get_or_init(|| Space::new(self.examples))
    }

    /// The space, if it takes no waiting.
    pub fn ready_space(self) -> Option<&'a Space> {
        self.prepared.space.get()
    }
}
