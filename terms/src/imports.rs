//! Resolves a document's uses and references in the documents that it is tied to.

use std::sync::Arc;

use briefcase_document::Span;
use once_cell::sync::OnceCell;

use crate::atlas::{Sheet, Ties};
use crate::cite::{Outline, Reference, Whose, Word};
use crate::identity::Kind;
use crate::lexicon::{Lexicon, Rivals};
use crate::link::{self, Goal, Link};
use crate::{Definition, uses};

/// A source's lexicon, built by the first of its importers that needs it.
pub(crate) type SharedLexicon = Arc<OnceCell<Lexicon>>;

/// What other documents add to one document's glossary.
#[derive(Debug, Default)]
pub(crate) struct Imported {
    /// All of the document's links, if they are not simply its glossary's.
    pub links: Option<Box<[Link]>>,
    /// Its pointers and amendments, in order, each with the sheet and definition that it leads to.
    redirects: Box<[(u16, u8, u16)]>,
}

impl Imported {
    pub fn new(ties: &Ties, lexicons: &[SharedLexicon]) -> Self {
        let own = &ties.sheets[0];
        if ties.sheets.len() == 1 && own.glossary.identity.kind == Kind::Agreement {
            return Self::default();
        }
        let mut imported = Self { links: None, redirects: redirects(ties).into() };
        let redirected = |&link: &Link| match link
            .definition()
            .and_then(|index| imported.redirect(index as u16))
        {
            Some((sheet, index)) => Link::new(link.span(), sheet, Goal::Definition(index)),
            None => link,
        };
        let mut links: Vec<_> = own.glossary.links.iter().map(redirected).collect();
        links = link::merge(&references(ties), &links);
        for (place, (sheet, source)) in ties.sources().enumerate() {
            let shared = lexicons.get(place).cloned().unwrap_or_default();
            let lexicon =
                shared.get_or_init(|| Lexicon::new(&source.glossary.all, Definition::is_exported));
            links = link::merge(&links, &uses_in(ties, sheet, lexicon));
        }
        imported.links = (*links != *own.glossary.links).then(|| links.into());
        imported
    }

    /// The sheet and definition that the document's own definition `index` stands for.
    pub fn redirect(&self, index: u16) -> Option<(usize, u16)> {
        let at = self.redirects.binary_search_by_key(&index, |&(own, ..)| own).ok()?;
        Some((self.redirects[at].1.into(), self.redirects[at].2))
    }
}

fn redirects(ties: &Ties) -> Vec<(u16, u8, u16)> {
    let own = &ties.sheets[0];
    let leads_out =
        |d: &Definition| d.leads_to.is_none() && (d.pointer.is_some() || own.changes(d));
    let outward =
        (0..=u16::MAX).zip(&own.glossary.all).filter(|(_, definition)| leads_out(definition));
    let redirect = |(index, definition): (u16, &Definition)| {
        let pointers = &own.glossary.pointers;
        let in_sheet = |(sheet, other): (usize, &Arc<Sheet>)| {
            Some((index, sheet as u8, other.glossary.exported(definition.key)?))
        };
        match pointers.binary_search_by_key(&index, |&(own, _)| own) {
            Ok(at) => in_sheet(ties.named(pointers[at].1)?),
            Err(_) if own.changes(definition) => ties.sources().find_map(in_sheet),
            Err(_) => None,
        }
    };
    outward.filter_map(redirect).collect()
}

/// The document's uses of the terms of one source.
fn uses_in(ties: &Ties, sheet: usize, lexicon: &Lexicon) -> Vec<Link> {
    let (own, definitions) = (&ties.sheets[0], &ties.sheets[sheet].glossary.all);
    let (text, contents) = (own.document.text(), uses::contents(&own.document));
    let mut defining: Vec<Span> =
        own.glossary.all.iter().filter(|d| !own.changes(d)).map(Definition::span).collect();
    defining.sort_unstable();
    let choose = |span: Span, rivals: Rivals<'_>| {
        if let Some(only) = rivals.only() {
            return Some(only);
        }
        rivals.near(0, definitions).min_by_key(|&index| {
            let definition = &definitions[usize::from(index)];
            let is_spelled_so = definition.term.eq_ignore_ascii_case(&text[span.range()]);
            (std::cmp::Reverse(definition.home.len()), !is_spelled_so, !definition.is_listed)
        })
    };
    let mut links = Vec::with_capacity(text.len() / 64);
    let (mut defining, mut contents) = (&*defining, &*contents);
    lexicon.scan(text, choose, |span, index| {
        if uses::is_within_next(&mut defining, span.start)
            || uses::is_within_next(&mut contents, span.start)
        {
            return;
        }
        let index = definitions[usize::from(index)].leads_to.unwrap_or(index);
        let definition = &definitions[usize::from(index)];
        // The source may itself only point to, or amend, a source further on.
        let is_second_hand = definition.pointer.is_some() || ties.sheets[sheet].changes(definition);
        let mut further = ties.sources().filter(|&(other, _)| is_second_hand && other > sheet);
        let real = further
            .find_map(|(other, source)| Some((other, source.glossary.exported(definition.key)?)));
        let (sheet, index) = real.unwrap_or((sheet, index));
        links.push(Link::new(span, sheet, Goal::Definition(index)));
    });
    links
}

/// The document's references that lead to other documents.
fn references(ties: &Ties) -> Vec<Link> {
    let own = &ties.sheets[0];
    let outlines: Vec<OnceCell<Outline<'_>>> =
        ties.sheets.iter().map(|_| OnceCell::new()).collect();
    let find = |sheet: usize, reference: &Reference| {
        let Sheet { document, glossary, .. } = &*ties.sheets[sheet];
        let outline =
            outlines[sheet].get_or_init(|| Outline::new(document, glossary.identity.label));
        let from = (sheet == 0).then_some(reference.span.start);
        let goal = outline
            .find(reference, from)
            .filter(|&goal| sheet > 0 || !outline.is_heading_of(goal, reference.span))?;
        Some(Link::new(reference.span, sheet, goal))
    };
    let resolve = |reference: &Reference| {
        if let Whose::Named(mention) = reference.whose {
            return find(ties.named(mention)?.0, reference);
        }
        if let Some((sheet, _)) = ties.schedule_of(reference) {
            return find(sheet, reference);
        }
        if reference.whose == Whose::Own {
            return None;
        }
        let is_amendment = own.glossary.identity.kind == Kind::Amendment;
        let leans = reference.whose == Whose::Principal
            || own.glossary.identity.kind == Kind::Schedule
                && (reference.word != Word::Paragraph || !reference.divisions.is_empty());
        let outer = ties.principal().filter(|_| leans).and_then(|sheet| find(sheet, reference));
        // What an amendment cites is the amended document's, if that is at hand and has it.
        let is_own =
            is_amendment && (ties.principal().is_some() || reference.word == Word::Division);
        outer.or_else(|| is_own.then(|| find(0, reference))?)
    };
    own.glossary.references.iter().filter_map(resolve).collect()
}
