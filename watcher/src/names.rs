//! Names that are not documents.

/// Word's and Excel's owner files, LibreOffice's locks, macOS's resource forks, and what SMB and
/// NFS clients leave of a file deleted while open.
const PREFIXES: [&str; 5] = ["~$", ".~", "._", ".smbdelete", ".nfs0"];
const FILES: [&str; 4] = ["Thumbs.db", "ehthumbs.db", "desktop.ini", ".DS_Store"];
/// Waste bins, snapshots and the like, which would show deleted or duplicate documents.
const FOLDERS: [&str; 14] = [
    "$RECYCLE.BIN",
    "System Volume Information",
    "DfsrPrivate",
    "~snapshot",
    ".snapshot",
    "#snapshot",
    "#recycle",
    "@eaDir",
    "__MACOSX",
    ".Trashes",
    ".TemporaryItems",
    ".Spotlight-V100",
    ".fseventsd",
    ".git",
];

/// Whether a file of this name can be a document, and so is reported.
pub fn is_document(name: &str) -> bool {
    !is_temporary(name)
        && !PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        && !FILES.iter().any(|file| name.eq_ignore_ascii_case(file))
}

/// Whether this is a name that a program uses in the course of saving.
pub(crate) fn is_temporary(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("tmp"))
}

pub(crate) fn is_system_folder(name: &str) -> bool {
    FOLDERS.iter().any(|folder| name.eq_ignore_ascii_case(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_clutter_is_left_out() {
        let clutter =
            ["~$SPA.docx", "~WRD0001.TMP", "A1B2.tmp", "thumbs.db", "._SPA.docx", ".~lock.a.odt#"];
        assert_eq!(clutter.into_iter().find(|name| is_document(name)), None);
        let documents = ["~draft.docx", "$5m loan.pdf", "tmp", "a.tmp.docx", ".notes.txt", "é"];
        assert_eq!(documents.into_iter().find(|name| !is_document(name)), None);
    }
}
