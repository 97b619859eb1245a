//! The documents that one document rests on.

use std::sync::Arc;

use super::Sheet;
use crate::cite::Reference;
use crate::link::Link;

#[derive(Debug)]
pub(crate) struct Ties {
    /// The document itself, then its sources, nearest scope first, then the others that it needs.
    pub sheets: Vec<Arc<Sheet>>,
    pub(super) sources: usize,
    /// For each of the document's mentions, its sheet; 0 if it is not in the folder.
    pub(super) named: Vec<u8>,
    /// A sheet and one that amends it, oldest amendment first.
    pub(super) amenders: Vec<(u8, u8)>,
    /// The sheet whose clauses a schedule or an amendment cites without naming it; 0 if none.
    pub(super) principal: u8,
}

impl Ties {
    pub fn alone(sheet: Arc<Sheet>) -> Self {
        let named = vec![0; sheet.glossary.mentions.len()];
        Self { sheets: vec![sheet], sources: 0, named, amenders: Vec::new(), principal: 0 }
    }

    /// The place of `sheet`, which is added if it is new; 0 if there is no room.
    pub(super) fn add(&mut self, sheet: &Arc<Sheet>) -> u8 {
        let known = self.sheets.iter().position(|known| Arc::ptr_eq(known, sheet));
        if known.is_none() && self.sheets.len() < Link::MOST_DOCUMENTS {
            self.sheets.push(sheet.clone());
            return self.sheets.len() as u8 - 1;
        }
        known.unwrap_or(0) as u8
    }

    fn get(&self, place: u8) -> (usize, &Arc<Sheet>) {
        (place.into(), &self.sheets[usize::from(place)])
    }

    pub fn sources(&self) -> impl Iterator<Item = (usize, &Arc<Sheet>)> {
        self.sheets.iter().enumerate().skip(1).take(self.sources)
    }

    /// The document that the mention with this index names.
    pub fn named(&self, mention: u8) -> Option<(usize, &Arc<Sheet>)> {
        self.named
            .get(usize::from(mention))
            .filter(|&&place| place > 0)
            .map(|&place| self.get(place))
    }

    /// The schedule in a file of its own that `reference` leads into.
    pub fn schedule_of(&self, reference: &Reference) -> Option<(usize, &Arc<Sheet>)> {
        let name = reference.divisions.last()?.full;
        let mentions = &self.sheets[0].glossary.mentions;
        self.named(mentions.iter().position(|mention| *mention.names == [name])? as u8)
    }

    pub fn principal(&self) -> Option<usize> {
        (self.principal > 0).then_some(self.principal.into())
    }

    pub fn amenders_of(&self, sheet: usize) -> impl Iterator<Item = (usize, &Arc<Sheet>)> {
        let pairs =
            self.amenders.iter().filter(move |&&(amended, _)| usize::from(amended) == sheet);
        pairs.map(|&(_, amender)| self.get(amender))
    }
}

/// Equal when the very same documents play the same parts.
impl PartialEq for Ties {
    fn eq(&self, other: &Self) -> bool {
        self.sheets.iter().map(Arc::as_ptr).eq(other.sheets.iter().map(Arc::as_ptr))
            && (self.sources, self.principal) == (other.sources, other.principal)
            && (&self.named, &self.amenders) == (&other.named, &other.amenders)
    }
}
