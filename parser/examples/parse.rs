//! Prints each paragraph of some files with its role and citation, or stores the documents.
//!
//! `cargo run -p briefcase-parser --example parse -- [--store FOLDER] FILE...`

use std::error::Error;
use std::io::Write;
use std::path::PathBuf;

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from).peekable();
    let store = arguments.next_if(|first| first == "--store").and_then(|_| arguments.next());
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for path in arguments {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        match (briefcase_parser::parse(&name, &std::fs::read(&path)?), &store) {
            (Err(error), _) => eprintln!("{name}: {:?}: {error}", error.kind),
            (Ok(document), Some(folder)) => {
                std::fs::write(folder.join(format!("{name}.bcd")), document.as_bytes())?;
            }
            (Ok(document), None) => {
                for paragraph in document.paragraphs() {
                    let (role, citation) = (paragraph.layout().role, paragraph.citation());
                    let (number, body) = (paragraph.number(), paragraph.body());
                    writeln!(out, "{role:?}\t{}\t{number}\t{body}", citation.unwrap_or_default())?;
                }
                document.warnings().for_each(|warning| eprintln!("{name}: {}", warning.message));
            }
        }
    }
    Ok(out.flush()?)
}
