//! Contract text in, readable results out.

use std::sync::Arc;

use briefcase_document::{Document, Span};

use crate::{Annotations, Atlas, Glossary, Rule, Target};

/// Parses `text`, a paragraph a line. `**` marks bold, and a line that starts with `|` is a row.
pub(crate) fn parse(text: &str) -> Document {
    let mut html = String::from("<html><body>");
    let mut in_table = false;
    for line in text.lines() {
        let line = line.replace('&', "&amp;").replace('<', "&lt;");
        let bolden = |(index, piece): (usize, &str)| {
            if index % 2 == 1 { format!("<b>{piece}</b>") } else { piece.to_owned() }
        };
        let line: String = line.split("**").enumerate().map(bolden).collect();
        if std::mem::replace(&mut in_table, line.starts_with('|')) != in_table {
            html += if in_table { "<table>" } else { "</table>" };
        }
        html += &match in_table {
            true => {
                format!("<tr><td>{}</td></tr>", line.trim_matches('|').replace('|', "</td><td>"))
            }
            false => format!("<p>{line}</p>"),
        };
    }
    briefcase_parser::parse("test.html", html.as_bytes()).unwrap()
}

pub(crate) fn scan(text: &str) -> (Document, Glossary) {
    let document = parse(text);
    let glossary = Glossary::scan(&document);
    (document, glossary)
}

fn annotate(text: &str) -> Annotations {
    let (document, glossary) = scan(text);
    Annotations::local("test".into(), document, Arc::new(glossary))
}

#[track_caller]
pub(crate) fn defines(text: &str, terms: &[&str]) {
    let (_, glossary) = scan(text);
    let found: Vec<_> = glossary.definitions().iter().map(|definition| definition.term()).collect();
    assert_eq!(found, terms, "in {text}");
}

pub(crate) fn meanings(text: &str) -> Vec<String> {
    let (document, glossary) = scan(text);
    glossary.definitions().iter().map(|d| document.slice(d.meaning()).to_owned()).collect()
}

/// The uses in one line of text stand in angle brackets in `marked`.
#[track_caller]
pub(crate) fn uses(marked: &str) {
    let mut draft = briefcase_document::Draft::new(briefcase_document::Format::Text);
    let mut text = marked.replace(['<', '>'], "");
    draft.push(&text, briefcase_document::Style::empty());
    for link in Glossary::scan(&draft.finish()).links.iter().rev() {
        text.insert(link.span().end as usize, '>');
        text.insert(link.span().start as usize, '<');
    }
    assert_eq!(text, marked);
}

/// Each annotation, with the first line of what it leads to.
pub(crate) fn targets(text: &str) -> Vec<String> {
    let annotations = annotate(text);
    let describe = |annotation: crate::Annotation<'_>| {
        let target = match annotation.target {
            Target::Term(meaning) => meaning.text(),
            Target::Clause(place) => place.document.slice(place.span),
        };
        format!(
            "{} > {}",
            annotations.document().slice(annotation.span),
            target.lines().next().unwrap_or_default()
        )
    };
    annotations.within(Span::new(0, u32::MAX)).map(describe).collect()
}

/// The words that `rule` reports in the first of `documents`.
pub(crate) fn faults_in(rule: Rule, documents: &[Document]) -> Vec<String> {
    let mut atlas = Atlas::new();
    for (name, document) in ('a'..).zip(documents) {
        atlas.insert(
            name.to_string().into(),
            0,
            document.clone(),
            Arc::new(Glossary::scan(document)),
        );
    }
    let findings = atlas.survey().check(&"a".into()).findings.into_iter();
    findings
        .filter(|finding| finding.rule == rule)
        .map(|finding| documents[0].slice(finding.span).to_owned())
        .collect()
}

#[track_caller]
pub(crate) fn reports(rule: Rule, text: &str, words: &[&str]) {
    assert_eq!(faults_in(rule, &[parse(text)]), words, "in {text}");
}
