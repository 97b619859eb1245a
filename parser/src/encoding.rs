//! Turns the bytes of a text file into characters.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The start of a file as text, unless it is not text.
pub(crate) fn decode_head(head: &[u8]) -> Option<Cow<'_, str>> {
    /// Text holds fewer stray control codes than one in this many characters.
    const RARE: usize = 32;
    let text = wide_encoding(head).unwrap_or(UTF_8).decode(head).0;
    let is_stray = |&byte: &u8| byte < b' ' && !b"\t\n\x0b\x0c\r\x1a\x1b".contains(&byte);
    let content = text.trim_end_matches('\0');
    let is_blank = content.is_empty() && !text.is_empty();
    let is_text = !is_blank && content.bytes().filter(is_stray).count() * RARE <= content.len();
    is_text.then_some(text)
}

/// Decodes by the byte order mark, else as UTF-16 or UTF-8 if it looks so, else as `declared`,
/// else in the likeliest legacy encoding.
pub(crate) fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    if let Some(encoding) = wide_encoding(bytes) {
        return encoding.decode(bytes).0;
    }
    let encoding = match declared {
        _ if is_mostly_utf8(bytes) => UTF_8,
        Some(declared) if declared.output_encoding() != UTF_8 => declared,
        _ => guess(bytes),
    };
    encoding.decode(bytes).0
}

/// The encoding that a byte order mark names, or UTF-16 if every other byte tends to be zero.
fn wide_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    const SAMPLE: usize = 1024;
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return Some(encoding);
    }
    let pairs = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>().0;
    let is_high = |side: usize| {
        pairs.iter().filter(|pair| pair[side] == 0 && pair[1 - side] != 0).count() * 2 > pairs.len()
    };
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(side, _)| is_high(side)).map(|pair| pair.1)
}

/// A few bad bytes, as where a file was cut, do not make it another encoding.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    const GOOD_PER_BAD: usize = 4;
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    good >= bad * GOOD_PER_BAD
}

/// A few accents or curly quotes tell little, so other encodings need more evidence.
fn guess(bytes: &[u8]) -> &'static Encoding {
    const SAMPLE: usize = 64 << 10;
    const MIN_LETTERS: usize = 8;
    let first = bytes.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    let sample = &bytes[first.saturating_sub(1)..bytes.len().min(first + SAMPLE)];
    if sample.iter().filter(|&&byte| byte >= 0xc0 || (0x81..=0x8f).contains(&byte)).count()
        < MIN_LETTERS
    {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    detector.guess(None, Utf8Detection::Deny)
}
