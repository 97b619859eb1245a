//! Frame times.
