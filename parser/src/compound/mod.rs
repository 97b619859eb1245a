//! Microsoft's compound file: the container of DOC, MSG and locked Office files.

mod file;

use briefcase_document::Draft;

pub(crate) use file::{Compound, Entry};

use crate::{Context, ErrorKind, ParseError};

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let file = Compound::open(bytes).filter(|file| file.children(file.root()).next().is_some());
    let file =
        file.ok_or_else(|| ParseError::failed("it is a damaged or incomplete Office file"))?;
    read_storage(&file, file.root(), context)
}

/// Reads the document that `storage` holds, whatever its kind.
pub(crate) fn read_storage(
    file: &Compound<'_>,
    storage: &Entry,
    context: &mut Context,
) -> Result<Draft, ParseError> {
    let has = |name| file.find(storage, name).is_some();
    #[cfg(feature = "office")]
    if has("WordDocument") && !has("\u{6}DataSpaces") {
        return crate::doc::read(file, storage, context);
    }
    #[cfg(feature = "mail")]
    if has(crate::mail::PROPERTIES) {
        return crate::mail::read_msg(file, storage, context);
    }
    if has("\u{9}DRMContent") {
        Err(ParseError::new(ErrorKind::Locked, "its rights are restricted"))
    } else if has("EncryptedPackage") {
        Err(ParseError::locked())
    } else if let Some(name) = ["Package", "CONTENTS"].into_iter().find(|name| has(name)) {
        // An Office file or a PDF, as another file holds it.
        let package = file.read(storage, name, context)?;
        context.nested(|context| crate::dispatch::read("", &package, context))
    } else if has("Workbook") || has("Book") {
        Err(ParseError::unsupported("an Excel 97-2003 workbook"))
    } else if has("PowerPoint Document") {
        Err(ParseError::unsupported("a PowerPoint 97-2003 presentation"))
    } else {
        Err(ParseError::unsupported("in an unknown format"))
    }
}

/// Little-endian fields at byte offsets, absent where the data ends too soon.
pub(crate) trait Fields {
    fn array<const N: usize>(&self, at: usize) -> Option<[u8; N]>;

    fn u16(&self, at: usize) -> Option<u16> {
        self.array(at).map(u16::from_le_bytes)
    }

    fn u32(&self, at: usize) -> Option<u32> {
        self.array(at).map(u32::from_le_bytes)
    }
}

impl Fields for [u8] {
    fn array<const N: usize>(&self, at: usize) -> Option<[u8; N]> {
        self.get(at..)?.first_chunk().copied()
    }
}

pub(crate) fn utf16(bytes: &[u8]) -> String {
    encoding_rs::UTF_16LE.decode_without_bom_handling(bytes).0.into_owned()
}
