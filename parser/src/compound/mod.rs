//! Microsoft's compound file: the container of DOC, MSG and locked Office files.

mod file;
mod objects;

use briefcase_document::Draft;

pub(crate) use file::{Compound, Entry};
pub(crate) use objects::attach_object;
#[cfg(feature = "office")]
pub(crate) use objects::attach_part;

use crate::{Context, ErrorKind, ParseError};

pub(crate) fn read(bytes: &[u8], context: &mut Context) -> Result<Draft, ParseError> {
    let file = Compound::open(bytes).filter(|file| file.children(file.root()).next().is_some());
    let file =
        file.ok_or_else(|| ParseError::failed("it is a damaged or incomplete Office file"))?;
    read_storage(&file, file.root(), context)
}

/// What a storage holds.
#[derive(Clone, Copy)]
enum Held {
    #[cfg(feature = "office")]
    Word,
    #[cfg(feature = "mail")]
    Mail,
    Restricted,
    Encrypted,
    /// An Office file or a PDF, whole, in the stream of this name.
    File(&'static str),
    /// A format that is not read; this says which.
    Other(&'static str),
}

impl Held {
    /// The stream that gives each kind away. A restricted file also holds a stand-in that is not.
    const SIGNS: &[(&str, Self)] = &[
        ("\u{9}DRMContent", Self::Restricted),
        ("EncryptedPackage", Self::Encrypted),
        #[cfg(feature = "office")]
        ("WordDocument", Self::Word),
        #[cfg(feature = "mail")]
        (crate::mail::PROPERTIES, Self::Mail),
        ("Package", Self::File("Package")),
        ("package_stream", Self::File("package_stream")),
        ("Workbook", Self::Other("an Excel 97-2003 workbook")),
        ("Book", Self::Other("an Excel 97-2003 workbook")),
        ("PowerPoint Document", Self::Other("a PowerPoint 97-2003 presentation")),
        ("VisioDocument", Self::Other("a Visio drawing")),
    ];

    fn by(file: &Compound<'_>, storage: &Entry) -> Option<Self> {
        let sign = Self::SIGNS.iter().find(|(name, _)| file.find(storage, name).is_some());
        // Many programs name a stream so. Acrobat alone does it in capitals.
        let is_pdf = file.find(storage, "CONTENTS").is_some_and(|entry| entry.name == "CONTENTS");
        sign.map(|&(_, held)| held).or(is_pdf.then_some(Self::File("CONTENTS")))
    }
}

/// Reads the document that `storage` holds, whatever its kind.
fn read_storage(
    file: &Compound<'_>,
    storage: &Entry,
    context: &mut Context,
) -> Result<Draft, ParseError> {
    match Held::by(file, storage) {
        #[cfg(feature = "office")]
        Some(Held::Word) => crate::doc::read(file, storage, context),
        #[cfg(feature = "mail")]
        Some(Held::Mail) => crate::mail::read_msg(file, storage, context),
        Some(Held::Restricted) => {
            Err(ParseError::new(ErrorKind::Locked, "its rights are restricted"))
        }
        Some(Held::Encrypted) => Err(ParseError::locked()),
        Some(Held::File(name)) => {
            let bytes = file.read(storage, name, context)?;
            context.nested(|context| crate::dispatch::read("", &bytes, context))
        }
        Some(Held::Other(what)) => Err(ParseError::unsupported(what)),
        None => Err(ParseError::unsupported("in an unknown format")),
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
