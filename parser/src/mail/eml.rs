//! Internet mail.

use ahash::AHashSet;
use briefcase_document::{Draft, Format};
use mail_parser::{Address, Message, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{Envelope, attach, mail_name, person, write_plain_version};
use crate::{Context, ErrorKind, ParseError};

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let is_utf16 = matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    let decoded = is_utf16.then(|| crate::encoding::decode(bytes, None));
    let bytes = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let message = (MessageParser::default().parse(bytes))
        .ok_or_else(|| ParseError::failed("the mail is damaged, and none of its text is left"))?;
    if is_encrypted(message.root_part()) {
        return Err(ParseError::new(
            ErrorKind::Locked,
            "it is encrypted and needs a certificate or key",
        ));
    }
    let mut draft = Draft::new(Format::Eml);
    envelope(&message).write(&mut draft);
    write_bodies(&message, &mut draft, context);
    let bodies: AHashSet<_> = message.html_body.iter().chain(&message.text_body).collect();
    for (id, part) in message.attachments.iter().filter_map(|id| Some((id, message.part(*id)?))) {
        let name = part.attachment_name().unwrap_or("attachment");
        let subtype = part.content_type().and_then(|kind| kind.subtype()).unwrap_or_default();
        match &part.body {
            PartType::Message(inner) => {
                let name = part.attachment_name().or(inner.subject()).unwrap_or("message");
                context.attach(&mut draft, &mail_name(name), inner.raw_message());
            }
            _ if subtype.ends_with("-signature") || matches!(subtype, "css" | "applefile") => {}
            PartType::Text(_) | PartType::Html(_) if bodies.contains(id) => {}
            _ if part.contents().is_empty() => {}
            _ => attach(name, part.contents(), &mut draft, context),
        }
    }
    if message.parts.iter().any(|part| part.is_encoding_problem) {
        context.warn_damaged("the mail");
    }
    Ok(draft)
}

fn is_encrypted(part: &MessagePart<'_>) -> bool {
    part.content_type().is_some_and(|kind| match kind.subtype() {
        Some("pkcs7-mime" | "x-pkcs7-mime") => kind.attribute("smime-type") != Some("signed-data"),
        subtype => subtype == Some("encrypted"),
    })
}

fn envelope(message: &Message<'_>) -> Envelope {
    let people = |field: Option<&Address<'_>>| -> Vec<_> {
        (field.into_iter().flat_map(Address::iter))
            .map(|one| person(one.name().unwrap_or_default(), one.address().unwrap_or_default()))
            .collect()
    };
    Envelope {
        subject: message.subject().unwrap_or_default().to_owned(),
        from: people(message.from()).join("; "),
        date: message.header_raw("Date").unwrap_or_default().trim().to_owned(),
        to: people(message.to()),
        cc: people(message.cc()),
        bcc: people(message.bcc()),
    }
}

fn write_bodies(message: &Message<'_>, draft: &mut Draft, context: &mut Context) {
    /// Each plain version is compared with all text so far, so only so many are.
    const MAX_PLAIN_VERSIONS: usize = 8;
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(html) => crate::html::write(html, draft, context),
            PartType::Text(text) => crate::text::write(&plain_text(message, part, text), draft),
            _ => {}
        }
    }
    let written: AHashSet<_> = message.html_body.iter().collect();
    let others = message.text_body.iter().filter(|id| !written.contains(id));
    for part in others.filter_map(|&id| message.part(id)).take(MAX_PLAIN_VERSIONS) {
        if let PartType::Text(text) = &part.body {
            write_plain_version(&plain_text(message, part, text), draft);
        }
    }
}

/// Mends the text of a part that names no character set and is not in UTF-8.
fn plain_text(message: &Message<'_>, part: &MessagePart<'_>, text: &str) -> String {
    let is_raw = part.encoding == mail_parser::Encoding::None;
    let raw = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    match raw.filter(|_| is_raw && text.contains(char::REPLACEMENT_CHARACTER)) {
        Some(raw) => crate::encoding::decode(raw, None).into_owned(),
        None => text.to_owned(),
    }
}
