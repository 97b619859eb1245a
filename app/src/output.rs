//! Results on stdout, and everything else on stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use briefcase_deal::Failure;
use briefcase_report::terminal_safe;
use console::style;

use crate::events::Line;

/// How a command that did its job ends.
pub enum Exit {
    Done,
    /// A search found nothing, or a check or a comparison found something.
    Notable,
}

impl Exit {
    pub fn notable_if(condition: bool) -> Self {
        if condition { Self::Notable } else { Self::Done }
    }
}

/// Why a command ended early.
pub enum Stop {
    Failed(Failure),
    /// Whatever read stdout has gone, as `head` does.
    Unheard,
}

pub type Result<T = ()> = std::result::Result<T, Stop>;

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<briefcase_loader::Error> for Stop {
    fn from(error: briefcase_loader::Error) -> Self {
        Self::Failed(briefcase_library::failure(&error))
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::Unheard,
            _ => Failure::new(format!("cannot write the results ({error})"), "").into(),
        }
    }
}

/// Buffered stdout.
pub struct Output {
    writer: BufWriter<Stdout>,
    pub is_json: bool,
    pub is_terminal: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        let stdout = io::stdout();
        Self {
            is_terminal: stdout.is_terminal(),
            writer: BufWriter::with_capacity(64 << 10, stdout),
            is_json,
        }
    }

    /// Writes an event, if JSON was asked for.
    pub fn event(&mut self, line: &Line<'_>) -> Result {
        if self.is_json {
            writeln!(self.writer, "{}", line.to_json())?;
        }
        Ok(())
    }

    /// Writes a line for people, unless JSON was asked for. Users' text in it must be [`safe`].
    pub fn say(&mut self, line: impl Display) -> Result {
        if !self.is_json {
            writeln!(self.writer, "{line}")?;
        }
        Ok(())
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result {
        Ok(self.writer.write_all(bytes)?)
    }

    pub fn flush(&mut self) -> Result {
        Ok(self.writer.flush()?)
    }
}

/// `text` as one line that cannot drive a terminal.
pub fn safe(text: impl Display) -> String {
    terminal_safe(&text.to_string()).into_owned()
}

/// `3 hits`, `1 hit`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn note(line: impl Display) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{}", safe(line));
}

pub fn warn(line: impl Display) {
    let _ =
        writeln!(io::stderr(), "{} {}", style("warning:").for_stderr().yellow().bold(), safe(line));
}

pub fn error(failure: &Failure) {
    let _ =
        writeln!(io::stderr(), "{} {}", style("error:").for_stderr().red().bold(), safe(failure));
}
