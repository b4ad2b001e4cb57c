//! Tables as users have them, and their translation to examples.
