//! The file of the window's settings.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use briefcase_ui::{Settings, SettingsError};

const NAME: &str = "window.json";

/// Where settings are written: nowhere, if that would destroy a file that could not be read.
#[derive(Clone)]
pub struct Store(Option<PathBuf>);

impl Store {
    /// Reads the settings. If they cannot be used, gives the defaults and what to tell the user.
    pub fn open(directory: Option<PathBuf>) -> (Self, Settings, Option<String>) {
        let Some(path) = directory.map(|directory| directory.join(NAME)) else {
            return (Self(None), Settings::default(), None);
        };
        let untouched = |cause: &dyn std::fmt::Display| {
            let message = format!(
                "The settings in {} are not being used or changed ({cause})",
                path.display()
            );
            (Self(None), Settings::default(), Some(message))
        };
        match fs::read(&path).map(|bytes| Settings::from_json(&decode(&bytes))) {
            Ok(Ok(settings)) => (Self(Some(path)), settings, None),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                (Self(Some(path)), Settings::default(), None)
            }
            Err(error) => untouched(&error),
            Ok(Err(SettingsError::Damaged(_))) => match set_aside(&path) {
                Ok(aside) => {
                    let message = format!(
                        "The settings were damaged, and have been set aside as {}",
                        aside.display()
                    );
                    (Self(Some(path)), Settings::default(), Some(message))
                }
                Err(error) => untouched(&error),
            },
            Ok(Err(error)) => untouched(&error),
        }
    }

    /// Replaces the file, whole or not at all. It names clients, so only its owner may read it.
    pub fn write(&self, settings: &Settings) -> io::Result<()> {
        let Some(path) = &self.0 else { return Ok(()) };
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let draft = path.with_extension(format!("{}.tmp", std::process::id()));
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written =
            options.write(true).create(true).truncate(true).open(&draft).and_then(|mut file| {
                file.write_all(settings.to_json().as_bytes())?;
                file.sync_all()
            });
        written
            .and_then(|()| fs::rename(&draft, path))
            .inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// UTF-8, or the UTF-16 that Notepad and PowerShell may save.
fn decode(bytes: &[u8]) -> String {
    match bytes.strip_prefix(b"\xff\xfe") {
        Some(wide) => {
            let units: Vec<_> =
                wide.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            String::from_utf16_lossy(&units)
        }
        None => String::from_utf8_lossy(bytes).into_owned(),
    }
}

/// Moves the file to a name that no earlier one has.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
    let aside = names.find(|name| !name.exists()).ok_or(ErrorKind::AlreadyExists)?;
    fs::rename(path, &aside).map(|()| aside)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Starts on `contents` and saves. Returns whether the user was told anything.
    fn start_and_save(directory: &Path, contents: &[u8]) -> bool {
        fs::write(directory.join(NAME), contents).unwrap();
        let (store, settings, complaint) = Store::open(Some(directory.into()));
        store.write(&settings).unwrap();
        complaint.is_some()
    }

    #[test]
    fn each_damaged_file_is_set_aside() {
        let directory = tempfile::tempdir().unwrap();
        let read = |name| fs::read(directory.path().join(name)).unwrap();
        assert!(start_and_save(directory.path(), b"{\"vers"));
        assert!(start_and_save(directory.path(), b"\0\xff"));
        assert_eq!(read("window.damaged-1.json"), b"{\"vers");
        assert_eq!(read("window.damaged-2.json"), b"\0\xff");
        assert!(!start_and_save(directory.path(), &read(NAME)));
    }

    #[test]
    fn a_newer_programs_file_is_left_as_it_is() {
        let (directory, newer) =
            (tempfile::tempdir().unwrap(), br#"{"version": 9, "settings": 1}"#);
        assert!(start_and_save(directory.path(), newer));
        assert_eq!(fs::read(directory.path().join(NAME)).unwrap(), newer);
    }

    #[test]
    fn a_file_saved_as_utf_16_is_not_damaged() {
        let json = format!("\u{feff}{}", Settings::default().to_json());
        let wide: Vec<_> = json.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(!start_and_save(tempfile::tempdir().unwrap().path(), &wide));
    }
}
