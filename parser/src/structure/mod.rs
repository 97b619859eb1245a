//! Finds the numbers, headings and clauses of a draft in any format.

use briefcase_document::Draft;

pub(crate) fn apply(_draft: &mut Draft) {}
