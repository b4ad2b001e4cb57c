//! Tables as users have them, and their translation to examples.

use crate::formats::{Loaded, ReadError, ReadOptions, Source};

pub(crate) fn load(source: Source, _options: &ReadOptions) -> Result<Loaded, ReadError> {
    Err(ReadError::new(&source.name, "the format is not known"))
}
