//! How the cache names folders, and which of them lie inside one another.

use std::path::{Component, Path, PathBuf};

use briefcase_cache::Cache;
use briefcase_deal::Failure;
use briefcase_loader::Location;

/// What [`forget`] did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forgotten {
    /// How many cached folders were erased.
    pub erased: usize,
    /// The cached folders above this one, which still hold its documents.
    pub holders: Vec<String>,
}

/// Erases a folder from the cache, with those inside it, by whatever path they were opened. Blocks.
pub fn forget(cache: &Cache, folder: &Location) -> Result<Forgotten, Failure> {
    let (mut forgotten, real) = (Forgotten::default(), without_links(folder));
    for summary in cache.summaries() {
        let Ok(place) = Location::parse(&summary.place) else { continue };
        let pairs = [(folder.clone(), place.clone()), (real.clone(), without_links(&place))];
        if pairs.iter().any(|(folder, place)| path_within(folder, place).is_some()) {
            let erased = cache.forget(&summary.place);
            erased.map_err(|error| Failure::new(error.to_string(), error.hint()))?;
            forgotten.erased += 1;
        } else if pairs.iter().any(|(folder, place)| path_within(place, folder).is_some()) {
            forgotten.holders.push(summary.place);
        }
    }
    Ok(forgotten)
}

/// The name under which the cache keeps the folder at `location`. Touches no disk or network, so it
/// is the same offline.
pub(crate) fn cache_name(location: &Location) -> String {
    let name = plain(location).to_string();
    if cfg!(windows) || location.as_path().is_none() { name.to_lowercase() } else { name }
}

/// The path of `inner` below `outer`, with `/`; empty if they are the same place.
pub(crate) fn path_within(outer: &Location, inner: &Location) -> Option<String> {
    let (outer, mut above, mut names) = (cache_name(outer), plain(inner), Vec::new());
    while cache_name(&above) != outer {
        let (parent, name) = above.split_file()?;
        names.insert(0, name);
        above = parent;
    }
    Some(names.join("/"))
}

/// An absolute location with no `.` or `..`.
fn plain(location: &Location) -> Location {
    let location = location.absolute();
    let Some(path) = location.as_path() else { return location };
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            component => plain.push(component),
        }
    }
    plain.into()
}

/// Follows links as far as the path exists. Blocks.
pub(crate) fn without_links(location: &Location) -> Location {
    let real = |path: &Path| {
        path.ancestors()
            .find_map(|top| Some(top.canonicalize().ok()?.join(path.strip_prefix(top).ok()?)))
    };
    location.absolute().as_path().and_then(real).map_or_else(|| location.clone(), Location::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_place_has_one_name() {
        let within = |outer, inner| {
            path_within(&Location::parse(outer).unwrap(), &Location::parse(inner).unwrap())
        };
        assert_eq!(within("deals/Acme", "deals/x/../Acme/./Tax/a.docx").unwrap(), "Tax/a.docx");
        assert_eq!(
            within("smb://ann@files/deals/acme", "smb://ann@FILES/Deals/Acme/Tax").unwrap(),
            "Tax"
        );
        assert_eq!(within("deals/Acme", "deals/Acme/").unwrap(), "");
        assert_eq!(within("deals/Acme", "deals/Acme 2"), None);
    }
}
