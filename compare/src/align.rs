//! Works out which paragraphs of one draft became which of the other.
//!
//! Equal paragraphs are paired first. The gaps between them are compared word by word, which shows
//! what was edited, split or joined. What is left has moved, or is in one draft only.

use std::ops::Range;

use crate::edits::Edits;
use crate::groups::{self, Group};
use crate::moves::Moves;
use crate::sequence::common;
use crate::side::{NEW, OLD, Pair};

/// The weight of about eight words: a heading or a table cell.
const SHORT: usize = 40;

/// One step through both drafts.
pub enum Row {
    /// Blocks that stand in the same place. `edits` is absent if their text is identical.
    Both { blocks: Group, edits: Option<Edits> },
    /// A block that the other side lacks.
    Only { side: usize, block: usize },
    /// One end of a move: the place of `blocks[side]`.
    Moved { side: usize, blocks: [usize; 2], edits: Edits },
}

impl Row {
    /// The blocks of one side that stand here.
    pub fn blocks(&self, of: usize) -> Range<usize> {
        match *self {
            Self::Both { ref blocks, .. } => blocks[of].clone(),
            Self::Only { side, block } if side == of => block..block + 1,
            Self::Moved { side, blocks, .. } if side == of => blocks[of]..blocks[of] + 1,
            _ => 0..0,
        }
    }

    pub fn has_changes(&self) -> bool {
        match self {
            Self::Both { edits, .. } => edits.as_ref().is_some_and(Edits::has_changes),
            _ => true,
        }
    }
}

pub fn align(pair: &Pair) -> Vec<Row> {
    let anchors = anchors(pair);
    let mut moves = Moves::new(pair);
    moves.find_verbatim(pair, &gaps(pair, &anchors));
    let paired = fill(pair, anchors, |gap| groups::find(pair, gap, &moves));
    moves.find_edited(pair, &gaps(pair, &paired));
    let paired = fill(pair, paired, |gap| replacements(pair, gap, &moves));

    let mut rows = Vec::with_capacity(paired.len());
    let mut groups = paired.iter().cloned();
    for gap in gaps(pair, &paired) {
        for side in [OLD, NEW] {
            rows.extend(gap[side].clone().map(|block| match moves.of(side, block) {
                Some(blocks) => {
                    Row::Moved { side, blocks, edits: Edits::of_blocks(pair, &single(blocks)) }
                }
                None => Row::Only { side, block },
            }));
        }
        rows.extend(groups.next().map(|blocks| {
            let [old, new] = [OLD, NEW].map(|side| pair.sides[side].body(blocks[side].start));
            let is_identical = old == new && blocks.iter().all(|range| range.len() == 1);
            Row::Both { edits: (!is_identical).then(|| Edits::of_blocks(pair, &blocks)), blocks }
        }));
    }
    rows
}

/// Whether each token is missing from its place in the other draft.
pub fn displaced(pair: &Pair, rows: &[Row], side: usize) -> Vec<bool> {
    let mut flags = vec![false; pair.sides[side].tokens.len()];
    for row in rows {
        if let Row::Both { edits, .. } = row {
            edits.iter().flat_map(|it| it.changed(side)).for_each(|token| flags[token] = true);
        } else {
            let blocks = &pair.sides[side].blocks[row.blocks(side)];
            blocks.iter().for_each(|block| flags[block.body.clone()].fill(true));
        }
    }
    flags
}

pub fn single(blocks: [usize; 2]) -> Group {
    blocks.map(|block| block..block + 1)
}

/// The blocks before each group, and those after the last.
fn gaps(pair: &Pair, groups: &[Group]) -> Vec<Group> {
    let end = [OLD, NEW].map(|side| pair.sides[side].blocks.len()).map(|len| len..len);
    let mut from = [0, 0];
    let gap_before = |group: &Group| {
        [OLD, NEW]
            .map(|side| std::mem::replace(&mut from[side], group[side].end)..group[side].start)
    };
    groups.iter().chain([&end]).map(gap_before).collect()
}

/// Adds the groups that `find` sees in each gap that has blocks on both sides.
fn fill(pair: &Pair, known: Vec<Group>, find: impl Fn(&Group) -> Vec<Group>) -> Vec<Group> {
    let gaps = gaps(pair, &known);
    let (mut all, mut known) = (Vec::with_capacity(known.len()), known.into_iter());
    for gap in gaps {
        if gap.iter().all(|range| !range.is_empty()) {
            all.extend(find(&gap));
        }
        all.extend(known.next());
    }
    all
}

/// Equal blocks in the same order, less those short ones that would keep longer text apart.
fn anchors(pair: &Pair) -> Vec<Group> {
    let hashes = |side: usize| pair.sides[side].blocks.iter().map(|it| it.hash).collect::<Vec<_>>();
    let equal = common(&hashes(OLD), &hashes(NEW), 1);
    let runs = equal.chunk_by(|a, b| a.map(|block| block + 1) == *b);
    let runs: Vec<Group> = runs.map(|run| run[0].map(|first| first..first + run.len())).collect();

    let weight = |group: &Group, side: usize| -> usize {
        pair.sides[side].blocks[group[side].clone()].iter().map(|block| block.weight).sum()
    };
    let surplus =
        |gap: &Group, side: usize| weight(gap, side).saturating_sub(weight(gap, 1 - side));
    let gaps = gaps(pair, &runs);
    let sound = runs.iter().zip(gaps.windows(2)).filter(|(run, around)| {
        let kept_apart = |side: usize| surplus(&around[0], side).min(surplus(&around[1], 1 - side));
        weight(run, OLD) > SHORT || kept_apart(OLD).max(kept_apart(NEW)) <= SHORT
    });
    let pairs = sound.flat_map(|([old, new], _)| old.clone().zip(new.clone()));
    pairs.map(|(old, new)| single([old, new])).collect()
}

/// Pairs short blocks that took each other's place, such as two amounts in a table.
fn replacements(pair: &Pair, gap: &Group, moves: &Moves) -> Vec<Group> {
    let [old, new] = [OLD, NEW].map(|side| {
        gap[side].clone().filter(|&block| moves.of(side, block).is_none()).collect::<Vec<_>>()
    });
    if old.len() != new.len() {
        return Vec::new();
    }
    let is_short = |side: usize, block: usize| pair.sides[side].blocks[block].weight <= SHORT;
    let pairs = old.into_iter().zip(new).filter(|&(a, b)| is_short(OLD, a) && is_short(NEW, b));
    pairs.map(|(old, new)| single([old, new])).collect()
}
