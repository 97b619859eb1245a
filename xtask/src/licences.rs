//! The licences of the crates that the program is built from.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{cargo, output};

const PERMISSIVE: [&str; 17] = [
    "0BSD",
    "Apache-2.0",
    "BSD-1-Clause",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "IJG",
    "ISC",
    "MIT",
    "MIT-0",
    "OFL-1.1",
    "Ubuntu-font-1.0",
    "Unicode-3.0",
    "Unicode-DFS-2016",
    "Unlicense",
    "Zlib",
];
const NOTICE_WORDS: [&str; 6] = ["license", "licence", "copying", "notice", "ofl", "ufl"];
/// Notices for fonts and data tables lie beside them, a few folders down.
const NOTICE_DEPTH: usize = 3;

/// Where Debian's cross compiler keeps the notices of the runtime that it links in.
const MINGW_NOTICE: &str = "/usr/share/doc/mingw-w64-common/copyright";

/// A third-party crate.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Crate {
    /// Its name and version, as `bytes v1.2.3`.
    name: String,
    /// An SPDX expression.
    licence: String,
}

/// The third-party crates that these `cargo tree` arguments select. Fails if any is not permissive.
pub fn permissive_crates(selection: &[&str]) -> Result<BTreeSet<Crate>> {
    let mut tree = cargo();
    // Build dependencies count: one of them supplies a font.
    tree.args(["tree", "--edges", "normal,build", "--prefix", "none", "--format", "{p}|{l}|"]);
    let parse = |line: &str| {
        let mut fields = line.split('|');
        let name = fields.next()?.split(' ').take(2).collect::<Vec<_>>().join(" ");
        let is_ours = name.starts_with("briefcase-") || name.starts_with("xtask ");
        Some(Crate { name, licence: fields.next()?.to_owned() }).filter(|_| !is_ours)
    };
    let crates: BTreeSet<_> = output(tree.args(selection))?.lines().filter_map(parse).collect();
    let others: Vec<_> = crates.iter().filter(|it| !is_permissive(&it.licence)).collect();
    ensure!(others.is_empty(), "replace these, which have no permissive licence: {others:#?}");
    Ok(crates)
}

fn is_permissive(expression: &str) -> bool {
    let spaced = expression.replace('(', " ( ").replace(')', " ) ").replace('/', " OR ");
    evaluate(&mut spaced.split_whitespace())
}

/// Reads to the end or to a closing bracket. `AND` binds more tightly than `OR`.
fn evaluate<'a>(words: &mut impl Iterator<Item = &'a str>) -> bool {
    let (mut any_choice, mut this_choice) = (false, None);
    while let Some(word) = words.next() {
        match word {
            ")" => break,
            "AND" => {}
            "OR" => any_choice |= this_choice.take().unwrap_or(false),
            // An exception only ever allows more.
            "WITH" => drop(words.next()),
            _ => {
                let allowed =
                    if word == "(" { evaluate(words) } else { PERMISSIVE.contains(&word) };
                this_choice = Some(this_choice.unwrap_or(true) && allowed);
            }
        }
    }
    any_choice || this_choice.unwrap_or(false)
}

/// The notices to ship with the program built for `triple`. Equal texts are given once.
pub fn notices(triple: &str) -> Result<String> {
    let crates = permissive_crates(&["--package", "briefcase-app", "--target", triple])?;
    let metadata =
        output(cargo().args(["metadata", "--format-version=1", "--filter-platform", triple]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().context("cargo listed no packages")?;

    let mut list = "Briefcase is built from these crates. Their notices follow.\n\n".to_owned();
    let mut users_by_text: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for package in packages {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        let Some(used) = crates.iter().find(|it| it.name == name) else { continue };
        writeln!(list, "{name} ({}) {}", used.licence, field("repository"))?;
        let folder =
            Path::new(field("manifest_path")).parent().context("a manifest has no folder")?;
        let texts = notice_texts(folder, NOTICE_DEPTH);
        if texts.is_empty() {
            let authors = package["authors"].as_array().into_iter().flatten();
            let authors: Vec<_> = authors.filter_map(Value::as_str).collect();
            let owner = if authors.is_empty() { "its authors".into() } else { authors.join(", ") };
            writeln!(list, "    Copyright {owner}. The package holds no notice of its own.")?;
        }
        for text in texts {
            users_by_text.entry(text).or_default().insert(&used.name);
        }
    }
    writeln!(
        list,
        "The Rust standard library (MIT OR Apache-2.0) https://github.com/rust-lang/rust"
    )?;
    if triple.ends_with("windows-gnu") {
        writeln!(list, "The mingw-w64 runtime https://www.mingw-w64.org")?;
        if let Ok(text) = fs::read_to_string(MINGW_NOTICE) {
            users_by_text.entry(text).or_default().insert("mingw-w64");
        }
    }
    for (text, users) in users_by_text {
        write!(list, "\n{:=<80}\n{}\n\n{text}\n", "", Vec::from_iter(users).join(", "))?;
    }
    Ok(list)
}

fn notice_texts(folder: &Path, depth: usize) -> Vec<String> {
    let mut texts = Vec::new();
    for item in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (item.path(), item.file_name().to_string_lossy().to_lowercase());
        let mut words = name.split(|it: char| !it.is_ascii_alphabetic());
        if path.is_dir() && depth > 0 && name != "tests" {
            texts.extend(notice_texts(&path, depth - 1));
        } else if words.any(|word| NOTICE_WORDS.contains(&word)) && !name.ends_with(".rs") {
            texts.extend(fs::read_to_string(path).map(|text| text.trim().replace('\r', "")));
        }
    }
    texts
}

#[cfg(test)]
mod tests {
    use super::is_permissive;

    #[test]
    fn some_choice_must_be_wholly_permissive() {
        let allowed = [
            "MIT/Apache-2.0",
            "GPL-2.0-only OR MIT",
            "(MIT OR GPL-3.0) AND Unicode-3.0",
            "Apache-2.0 WITH LLVM-exception",
        ];
        assert_eq!(allowed.into_iter().find(|it| !is_permissive(it)), None);
        let refused = ["", "MPL-2.0", "MIT AND GPL-3.0", "(MIT OR Zlib) AND (GPL-3.0 OR MPL-2.0)"];
        assert_eq!(refused.into_iter().find(|it| is_permissive(it)), None);
    }
}
