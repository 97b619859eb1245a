//! Loads the folder named by the first argument, and prints a line for each file.

use briefcase_loader::{Kind, Loader, Location, Options, Read, join};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).ok_or("give a path or smb://user@host/share/folder")?;
    let mut options = Options::default();
    options.password = std::env::var("BRIEFCASE_SMB_PASSWORD").ok().map(Into::into);
    let loader = Loader::open(&Location::parse(folder)?, options)?;

    let (sender, lines) = std::sync::mpsc::channel();
    for (folder, listing) in loader.walk("") {
        let entries = match listing {
            Ok(listing) => listing.entries,
            Err(error) if folder.is_empty() => return Err(error.to_string().into()),
            Err(error) => {
                eprintln!("{error}");
                continue;
            }
        };
        for entry in entries.iter().filter(|entry| entry.kind == Kind::File && !entry.offline) {
            let (path, sender) = (join(&folder, &entry.name), sender.clone());
            loader.read(Read::new(&path).size_hint(entry.stamp.size), move |contents| {
                // `{:?}` escapes whatever in a name could steer a terminal.
                let line = contents.map(|bytes| format!("{path:?}: {} bytes", bytes.len()));
                let _ = sender.send(line);
            });
        }
    }
    drop(sender);
    for line in lines {
        match line {
            Ok(line) => println!("{line}"),
            Err(error) => eprintln!("{error}"),
        }
    }
    Ok(())
}
