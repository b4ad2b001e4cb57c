//! Portfolios, and their race on local threads.
