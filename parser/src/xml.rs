//! A pull reader for the XML inside office files.
//!
//! It borrows from its input, goes by local names, expands no entity but the predefined ones,
//! and reads on through damage. The caller walks the tree: what it does not enter is skipped.

use std::borrow::Cow;

use memchr::{memchr, memmem};

use crate::limits::MAX_MARKUP_DEPTH;

/// An element's start tag.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tag<'a> {
    /// The name without its prefix.
    pub name: &'a str,
    /// The name's prefix, or nothing.
    pub prefix: &'a str,
    attributes: &'a str,
    /// The reader's depth inside it; past any real depth if it is empty.
    depth: u32,
}

/// What an element directly contains.
pub(crate) enum Node<'a> {
    Tag(Tag<'a>),
    Text(Cow<'a, str>),
}

enum Token<'a> {
    /// What stands between the brackets, less the slash of an empty element.
    Start {
        inside: &'a str,
        is_empty: bool,
    },
    End,
    Text(&'a str),
    Verbatim(&'a str),
}

/// A position in an XML text.
#[derive(Clone)]
pub(crate) struct Xml<'a> {
    text: &'a str,
    at: usize,
    depth: u32,
    is_damaged: bool,
}

impl<'a> Xml<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, depth: 0, is_damaged: false }
    }

    /// The root element.
    pub fn root(&mut self) -> Option<Tag<'a>> {
        let root = self.child(&Tag { name: "", prefix: "", attributes: "", depth: 0 });
        self.is_damaged |= root.is_none();
        root
    }

    /// Whether what has been read was cut short or nested too deeply.
    pub fn is_damaged(&self) -> bool {
        self.is_damaged
    }

    /// The next element directly inside `parent`. Once this gives `None`, `parent` is over and
    /// must not be asked about again.
    #[inline]
    pub fn child(&mut self, parent: &Tag<'a>) -> Option<Tag<'a>> {
        while self.depth >= parent.depth {
            let is_direct = self.depth == parent.depth;
            if let Token::Start { inside, is_empty } = self.token()?
                && is_direct
                && self.is_shallow()
            {
                return Some(self.tag(inside, is_empty));
            }
        }
        None
    }

    /// The next element at any depth inside `parent`.
    pub fn descendant(&mut self, parent: &Tag<'a>) -> Option<Tag<'a>> {
        while self.depth >= parent.depth {
            if let Token::Start { inside, is_empty } = self.token()?
                && self.is_shallow()
            {
                return Some(self.tag(inside, is_empty));
            }
        }
        None
    }

    /// The next element or text directly inside `parent`.
    pub fn node(&mut self, parent: &Tag<'a>) -> Option<Node<'a>> {
        while self.depth >= parent.depth {
            let is_direct = self.depth == parent.depth;
            match self.token()? {
                _ if !is_direct => {}
                Token::Start { inside, is_empty } if self.is_shallow() => {
                    return Some(Node::Tag(self.tag(inside, is_empty)));
                }
                Token::Text(text) => return Some(Node::Text(unescape(text))),
                Token::Verbatim(text) => return Some(Node::Text(text.into())),
                _ => {}
            }
        }
        None
    }

    /// All the text at any depth in the rest of `element`.
    pub fn text(&mut self, element: &Tag<'a>) -> Cow<'a, str> {
        let mut all = Cow::Borrowed("");
        while self.depth >= element.depth {
            let text = match self.token() {
                Some(Token::Text(text)) => unescape(text),
                Some(Token::Verbatim(text)) => text.into(),
                Some(_) => continue,
                None => break,
            };
            if all.is_empty() { all = text } else { all.to_mut().push_str(&text) }
        }
        all
    }

    /// Leaps past `element`, which was read last and holds no other of its name, and gives a
    /// reader with which to enter it later.
    pub fn defer(&mut self, element: &Tag<'a>) -> Self {
        let mut inside = self.clone();
        if self.depth == element.depth {
            let colon = if element.prefix.is_empty() { "" } else { ":" };
            let close = ["</", element.prefix, colon, element.name].concat();
            let rest = &self.text.as_bytes()[self.at..];
            let is_whole_name =
                |&at: &usize| rest.get(at + close.len()).is_some_and(|&b| b == b'>' || b <= b' ');
            self.at += memmem::find_iter(rest, &close).find(is_whole_name).unwrap_or(rest.len());
            inside.text = &self.text[..self.at];
        }
        inside
    }

    #[inline]
    fn is_shallow(&mut self) -> bool {
        self.is_damaged |= self.depth > MAX_MARKUP_DEPTH;
        self.depth <= MAX_MARKUP_DEPTH
    }

    #[inline]
    fn tag(&self, inside: &'a str, is_empty: bool) -> Tag<'a> {
        let (mut local, mut end) = (0, inside.len());
        for (index, byte) in inside.bytes().enumerate() {
            if byte <= b' ' {
                end = index;
                break;
            } else if byte == b':' {
                local = index + 1;
            }
        }
        Tag {
            name: &inside[local..end],
            prefix: &inside[..local.saturating_sub(1)],
            attributes: &inside[end..],
            depth: if is_empty { u32::MAX } else { self.depth },
        }
    }

    #[inline(always)]
    fn token(&mut self) -> Option<Token<'a>> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let Some(&[first, second]) = bytes.get(start..start + 2) else { return self.finish() };
        if first != b'<' {
            self.at = memchr(b'<', &bytes[start..]).map_or(bytes.len(), |len| start + len);
            return Some(Token::Text(&self.text[start..self.at]));
        }
        if matches!(second, b'!' | b'?') {
            return self.declaration();
        }
        let Some(mut end) = memchr(b'>', &bytes[start..]).map(|len| start + len) else {
            return self.finish();
        };
        if second == b'/' {
            (self.at, self.depth) = (end + 1, self.depth.saturating_sub(1));
            return Some(Token::End);
        }
        // A value may hold `>` but never `<`, so `><` surely ends the tag.
        if bytes.get(end + 1) != Some(&b'<') {
            end = end_of_tag(bytes, start).unwrap_or(end);
        }
        self.at = end + 1;
        let is_empty = bytes[end - 1] == b'/';
        self.depth += u32::from(!is_empty);
        Some(Token::Start { inside: &self.text[start + 1..end - usize::from(is_empty)], is_empty })
    }

    /// Reads a comment, a processing instruction, a declaration or a CDATA section.
    #[cold]
    fn declaration(&mut self) -> Option<Token<'a>> {
        const CDATA: &str = "<![CDATA[";
        let rest = &self.text[self.at..];
        let (open, close) = [(CDATA, "]]>"), ("<!--", "-->"), ("<?", "?>")]
            .into_iter()
            .find(|(open, _)| rest.starts_with(open))
            .unwrap_or(("<!", ">"));
        let rest = &rest[open.len()..];
        let Some(len) = memmem::find(rest.as_bytes(), close.as_bytes()) else {
            return self.finish();
        };
        self.at += open.len() + len + close.len();
        Some(Token::Verbatim(if open == CDATA { &rest[..len] } else { "" }))
    }

    #[cold]
    fn finish(&mut self) -> Option<Token<'a>> {
        self.is_damaged |= self.depth > 0;
        self.at = self.text.len();
        None
    }
}

/// The first `>` outside quotes, unless another tag starts before it.
fn end_of_tag(bytes: &[u8], start: usize) -> Option<usize> {
    let mut quote = None;
    for (index, &byte) in bytes.iter().enumerate().skip(start + 1) {
        match byte {
            b'<' => return None,
            b'>' if quote.is_none() => return Some(index),
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    None
}

impl<'a> Tag<'a> {
    /// Each attribute's prefix, local name and value as written.
    #[inline]
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> + use<'a> {
        let mut rest = self.attributes;
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let open = bytes.iter().position(|&byte| byte == b'"' || byte == b'\'')?;
            let len = bytes[open + 1..].iter().position(|&byte| byte == bytes[open])?;
            let name = rest[..open].trim_ascii().strip_suffix('=')?.trim_ascii_end();
            let value = &rest[open + 1..open + 1 + len];
            rest = &rest[open + len + 2..];
            Some(match name.bytes().position(|byte| byte == b':') {
                Some(colon) => (&name[..colon], &name[colon + 1..], value),
                None => ("", name, value),
            })
        })
    }

    /// The value, as written, of the attribute with this local name.
    #[inline]
    pub fn raw(&self, name: &str) -> Option<&'a str> {
        self.attributes().find(|attribute| attribute.1 == name).map(|attribute| attribute.2)
    }

    /// The value of the attribute with this local name.
    pub fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        self.raw(name).map(unescape)
    }

    /// The value of the attribute with this local name, as a number.
    pub fn number<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        self.raw(name)?.trim_ascii().parse().ok()
    }
}

/// Expands character references and the five predefined entities.
pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    const LONGEST_REFERENCE: usize = 12;
    let Some(first) = memchr(b'&', text.as_bytes()) else { return text.into() };
    let mut plain = String::with_capacity(text.len());
    plain.push_str(&text[..first]);
    for piece in text[first + 1..].split('&') {
        let end = piece.bytes().take(LONGEST_REFERENCE).position(|byte| byte == b';');
        let (c, rest) = end
            .and_then(|end| Some((reference(&piece[..end])?, &piece[end + 1..])))
            .unwrap_or(('&', piece));
        plain.push(c);
        plain.push_str(rest);
    }
    plain.into()
}

fn reference(name: &str) -> Option<char> {
    match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    }
}
