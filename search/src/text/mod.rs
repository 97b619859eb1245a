//! What search knows about letters, words and sentences.

mod fold;
mod units;

pub(crate) use fold::{Cursor, Kind, fold, follows_word, push_folded, word_start};
pub(crate) use units::{sentence_starts, word_starts};
