//! Web pages, and the HTML in mail and Markdown.

mod css;
mod elements;
mod flow;

use briefcase_document::{Draft, Format};
use encoding_rs::Encoding;
use html5gum::{DefaultEmitter, State, Token, Tokenizer};

pub(crate) use css::points;
pub(crate) use elements::is_block;
pub(crate) use flow::Flow;

use crate::{Context, ParseError, encoding};

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let mut draft = Draft::new(Format::Html);
    let html = encoding::decode(bytes, declared_encoding(bytes));
    write(&html, &mut draft, context);
    if draft.paragraphs().is_empty() && html.to_ascii_lowercase().contains("<img") {
        return Err(ParseError::no_text("it holds only pictures"));
    }
    Ok(draft)
}

/// Adds the paragraphs of a page.
pub(crate) fn write(html: &str, draft: &mut Draft, _context: &mut Context) {
    let mut flow = Flow::new(draft);
    feed(html, &mut flow);
    flow.finish();
}

/// Passes some HTML, which need not be balanced, to `flow`.
pub(crate) fn feed(html: &str, flow: &mut Flow<'_>) {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut tokens = Tokenizer::new_with_emitter(html, emitter);
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                let name = text(&tag.name);
                flow.start(&name, &|key| {
                    tag.attributes.get(key.as_bytes()).map(|value| text(value))
                });
                if tag.self_closing && name != "br" {
                    // In XHTML, what follows `<title/>` or `<script/>` is not its content.
                    tokens.set_state(State::Data);
                    flow.end(&name);
                }
            }
            Token::EndTag(tag) => flow.end(&text(&tag.name)),
            Token::String(string) => flow.text(&String::from_utf8_lossy(&string)),
            _ => {}
        }
    }
}

/// The encoding that a `meta` tag or an XML declaration names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    const WITHIN: usize = 4096;
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(WITHIN)]).to_ascii_lowercase();
    let (_, rest) = head.split_once("charset=").or_else(|| head.split_once("encoding="))?;
    let mut words = rest.split(|c: char| !(c.is_ascii_alphanumeric() || c == '-' || c == '_'));
    Encoding::for_label(words.find(|word| !word.is_empty())?.as_bytes())
}
