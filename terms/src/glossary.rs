//! What one document says about its terms.

use briefcase_document::Document;
use serde::{Deserialize, Serialize};

use crate::cite::{self, Reference, Whose};
use crate::definition::Form;
use crate::identity::{Identity, Mention, Mentions, Tie};
use crate::link::{self, Link};
use crate::text::key::Key;
use crate::{Definition, define, text, uses};

/// One document's definitions, their uses and its clause references.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glossary {
    /// The definitions that it makes, then its alterations of other documents' definitions.
    pub(crate) all: Box<[Definition]>,
    /// The indices of `all`, by key.
    by_key: Box<[u16]>,
    /// The uses and references that lead within the document.
    pub(crate) links: Box<[Link]>,
    /// The references that do not.
    pub(crate) references: Box<[Reference]>,
    pub(crate) identity: Identity,
    pub(crate) mentions: Box<[Mention]>,
    /// Each definition that points to another document, with that document's mention.
    pub(crate) pointers: Box<[(u16, u8)]>,
}

impl std::fmt::Debug for Glossary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Glossary").finish_non_exhaustive()
    }
}

/// Bytes that this version's [`Glossary::to_bytes`] did not write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stored glossary is damaged or from another version")]
#[non_exhaustive]
pub struct InvalidGlossary;

impl Glossary {
    /// Changes whenever the stored form or the rules do, so a cache can key on it.
    pub const VERSION: u32 = 5;

    /// Reads a document.
    pub fn scan(document: &Document) -> Self {
        let contents = uses::contents(document);
        let (all, uses) = uses::link(document, &contents, define::definitions(document));
        let identity = Identity::read(document, &all, &uses);
        let mut mentions = Mentions::new(document, &all, &identity);
        let (cited, references) =
            cite::references(document, &contents, identity.kind, identity.label, &mut mentions);
        let mut pointers = Vec::new();
        for (index, definition) in (0..=u16::MAX).zip(&all).filter(|(_, d)| d.leads_to.is_none()) {
            let Some(words) = definition.pointer.map(|span| document.slice(span)) else { continue };
            // `clause 1.1 of the Lease`
            let whole = text::find(words, text::list! { "of the" "to the" })
                .map_or(words, |(_, rest)| rest);
            if let Some(Whose::Named(mention)) = mentions.place(whole, Tie::Cites) {
                pointers.push((index, mention));
            }
        }
        let mut by_key: Vec<u16> = (0..=u16::MAX).take(all.len()).collect();
        by_key.sort_by_key(|&index| all[usize::from(index)].key);
        Self {
            by_key: by_key.into(),
            links: link::merge(&cited, &uses).into(),
            references: references.into(),
            mentions: mentions.found.into(),
            pointers: pointers.into(),
            identity,
            all: all.into(),
        }
    }

    /// The glossary, to store or send.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(&(Self::VERSION, self)).unwrap_or_default()
    }

    /// Validates and decodes what [`Glossary::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, InvalidGlossary> {
        match postcard::take_from_bytes::<(u32, Self)>(bytes) {
            Ok(((Self::VERSION, glossary), [])) if glossary.is_sound() => Ok(glossary),
            _ => Err(InvalidGlossary),
        }
    }

    /// Whether every index leads somewhere, and the links are in order.
    fn is_sound(&self) -> bool {
        let is_definition = |index: u16| usize::from(index) < self.all.len();
        let is_mention = |index: u8| usize::from(index) < self.mentions.len();
        self.all.len() <= define::MOST_DEFINITIONS
            && self
                .by_key
                .iter()
                .copied()
                .chain(self.all.iter().filter_map(|d| d.leads_to))
                .all(is_definition)
            && self.links.iter().all(|link| {
                link.document() == 0 && link.definition().is_none_or(|index| index < self.all.len())
            })
            && self.links.windows(2).all(|pair| pair[0].span().end <= pair[1].span().start)
            && self
                .pointers
                .iter()
                .all(|&(index, mention)| is_definition(index) && is_mention(mention))
            && self
                .references
                .iter()
                .all(|r| !matches!(r.whose, Whose::Named(index) if !is_mention(index)))
    }

    /// The definitions that the document makes, in document order. A change to a few words of
    /// another document's definition is not among them; see [`crate::Meaning::amendments`].
    pub fn definitions(&self) -> &[Definition] {
        &self.all[..self.all.partition_point(|definition| definition.form != Form::Alteration)]
    }

    /// The definitions and alterations of one term, in document order.
    pub(crate) fn with_key(&self, key: Key) -> impl Iterator<Item = (u16, &Definition)> {
        let of = |index: u16| (index, &self.all[usize::from(index)]);
        let from = self.by_key.partition_point(|&index| of(index).1.key < key);
        self.by_key[from..]
            .iter()
            .map(move |&index| of(index))
            .take_while(move |(_, d)| d.key == key)
    }

    /// The definition of a term that other documents get, pointers within this one followed.
    pub(crate) fn exported(&self, key: Key) -> Option<u16> {
        let (index, definition) = self.with_key(key).find(|(_, d)| d.is_exported())?;
        Some(definition.leads_to.unwrap_or(index))
    }

    /// How many of the phrases that `other` leaves undefined this one defines.
    pub(crate) fn covers(&self, other: &Self) -> usize {
        other.identity.loose.iter().filter(|&&key| self.exported(key).is_some()).count()
    }

    /// Whether the two could be versions of one document, to judge by their terms.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let (few, many) =
            if self.all.len() < other.all.len() { (self, other) } else { (other, self) };
        let sample = || few.all.iter().step_by(few.all.len() / 16 + 1);
        let shared = sample().filter(|definition| many.with_key(definition.key).next().is_some());
        few.all.len() < 5 || shared.count() * 2 >= sample().count()
    }
}
