//! The shipped topics.
