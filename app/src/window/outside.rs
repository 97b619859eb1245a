//! The desktop's own programs: its file dialogs, and whatever opens a document. Every call blocks.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A data room is other people's files, and "opening" a program or a shortcut would run it.
const DOCUMENTS: &[&str] = &[
    "bmp", "csv", "doc", "docm", "docx", "dot", "dotm", "dotx", "eml", "gif", "heic", "htm",
    "html", "jpeg", "jpg", "md", "msg", "odp", "ods", "odt", "pdf", "png", "ppt", "pptm", "pptx",
    "rtf", "tif", "tiff", "txt", "wpd", "xls", "xlsb", "xlsm", "xlsx", "xps", "zip",
];
/// Nobody cancels a dialog this fast, so it never appeared.
const UNSEEN: Duration = Duration::from_millis(250);

/// Whether the name is that of a document, and not of a program or a folder.
pub fn is_document(path: &Path) -> bool {
    path.extension().is_some_and(|it| DOCUMENTS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

/// Opens a document in its default program, and any other file's folder in the file manager.
pub fn launch(path: &Path) -> Result<(), String> {
    let name = path.file_name().unwrap_or_default().display();
    let target =
        if is_document(path) { path } else { path.parent().ok_or("it is in no folder")? };
    open::that_detached(target).map_err(|error| format!("Cannot open {name} ({error})"))?;
    match target == path {
        true => Ok(()),
        false => Err(format!("{name} might be a program, so its folder is shown instead")),
    }
}

/// Shows a file dialog, and gives the choice unless it was cancelled.
pub fn choose(dialog: impl FnOnce() -> Option<PathBuf>) -> Result<Option<String>, String> {
    let start = Instant::now();
    match dialog() {
        None if cfg!(target_os = "linux") && start.elapsed() < UNSEEN => {
            Err("This desktop has no file dialog. Install xdg-desktop-portal or zenity".to_owned())
        }
        choice => choice.map(text).transpose(),
    }
}

/// A path as the rest of the program names it.
pub fn text(path: PathBuf) -> Result<String, String> {
    let complaint = |path: std::ffi::OsString| {
        format!("Rename {}: its name is not valid Unicode", path.display())
    };
    path.into_os_string().into_string().map_err(complaint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_and_shortcuts_are_not_documents() {
        assert!(["SPA.DOCX", "a.b/scan.tif"].map(Path::new).into_iter().all(is_document));
        let others = ["SPA.docx.exe", "SPA.lnk", "run.bat", "SPA.docx.", "docx", "Acme v1.2"];
        assert!(!others.map(Path::new).into_iter().any(is_document));
    }
}
