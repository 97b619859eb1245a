//! Where a table or a redline goes.

use briefcase_deal::{Answer, Export, Failure, Question};
use briefcase_library::{Options, cache_name, save};
use briefcase_loader::Location;
use briefcase_report::Format;

use crate::arguments::Report;
use crate::events::Line;
use crate::options::signed_in;
use crate::output::{Output, Result, note};
use crate::session::{Session, unanswered};

/// Extensions that no export has, beyond those of the other exports.
const DOCUMENTS: &[&str] =
    &["doc", "docm", "dotx", "eml", "md", "msg", "odt", "pdf", "pptx", "rtf", "zip"];

/// A format, and a file or else stdout. It is checked before anything is loaded.
pub struct Target {
    pub format: Format,
    file: Option<Location>,
}

impl Target {
    /// `None` if neither a format nor a file was asked for. `inputs` must not be overwritten.
    pub fn new(
        format: Option<Format>,
        file: Option<&str>,
        allowed: &[Format],
        inputs: &[&str],
        output: &Output,
    ) -> Result<Option<Self>> {
        let Some(name) = file else {
            let Some(format) = format else { return Ok(None) };
            let is_binary = matches!(format, Format::Xlsx | Format::Docx);
            if output.is_json || (is_binary && output.is_terminal) {
                let message = format!("the {} file cannot be printed here", format.extension());
                return Err(Failure::new(message, "name a file with --output").into());
            }
            return Ok(Some(Self { format, file: None }));
        };
        let file = Location::parse(name)?;
        if inputs
            .iter()
            .filter_map(|input| Location::parse(input).ok())
            .any(|input| is_same(&input, &file))
        {
            return Err(Failure::new(
                format!("{file} is one of the inputs"),
                "choose another name for --output",
            )
            .into());
        }
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let named = Format::from_extension(extension);
        let is_document = DOCUMENTS.iter().any(|known| known.eq_ignore_ascii_case(extension));
        // The likely cause is a slip that would replace a contract.
        if let Some(format) =
            format.filter(|&format| is_document || named.is_some_and(|named| named != format))
        {
            let extension = format.extension();
            let message = format!("{file} is not the name of a {extension} file");
            return Err(Failure::new(message, format!("end it with .{extension}")).into());
        }
        let format =
            format.or(named).filter(|format| allowed.contains(format)).ok_or_else(|| {
                let names: Vec<_> = allowed.iter().map(|format| format.extension()).collect();
                Failure::new(
                    format!("cannot tell what to write in {file}"),
                    format!("give --format {}", names.join("|")),
                )
            })?;
        Ok(Some(Self { format, file: Some(file) }))
    }

    pub fn for_table(report: &Report, input: &str, output: &Output) -> Result<Option<Self>> {
        Self::new(report.format, report.output.as_deref(), Format::TABLES, &[input], output)
    }

    /// Writes one of the session's exports, and says how much it holds.
    pub fn export(
        &self,
        session: &Session,
        export: Export,
        options: &Options,
        output: &mut Output,
    ) -> Result<usize> {
        let Answer::Export { bytes, found, .. } =
            session.ask(Question::Export(export, self.format))?
        else {
            return Err(unanswered().into());
        };
        self.write(&bytes, options, output).map(|()| found)
    }

    pub fn write(&self, bytes: &[u8], options: &Options, output: &mut Output) -> Result {
        let Some(file) = &self.file else { return output.bytes(bytes) };
        signed_in(options, file, |options| Ok(save(file, bytes.to_vec(), options)?))?;
        announce(&file.to_string(), output)
    }
}

/// Says that a file has been written.
pub fn announce(path: &str, output: &mut Output) -> Result {
    if !output.is_json {
        output.flush()?;
        note(format_args!("Wrote {path}"));
    }
    output.event(&Line::Saved { path })
}

fn is_same(a: &Location, b: &Location) -> bool {
    let real = |location: &Location| location.as_path()?.canonicalize().ok();
    match (real(a), real(b)) {
        (Some(a), Some(b)) => a == b,
        _ => a.as_path().is_none() && cache_name(a) == cache_name(b),
    }
}
