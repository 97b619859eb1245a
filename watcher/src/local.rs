//! What the operating system can say about a folder: hints, and whether its disk is still there.

use std::path::Path;

use briefcase_loader::{ErrorKind, Hint, Loader, Location, Options, RouteChoice, Volume};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// Sends hints about `root` until the result is dropped. Blocks while it walks the tree.
pub(crate) fn subscribe(
    root: &Path,
    sink: impl Fn(Hint) + Send + Clone + 'static,
) -> Option<RecommendedWatcher> {
    if !may_see_changes(root) {
        return None;
    }
    // Events name the real path on some systems. A Windows drive may have none.
    let root = root.canonicalize().or_else(|_| std::path::absolute(root)).ok()?;
    let (prefix, forward) = (root.clone(), sink.clone());
    let handler = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if event.need_rescan() => forward(Hint::Overflow),
        Ok(event) if event.kind.is_access() => {}
        Ok(event) => event.paths.iter().for_each(|path| forward(hint_for(path, &prefix))),
        // Such as running out of watches: part of the tree is no longer covered.
        Err(_) => forward(Hint::Inactive),
    };
    let config =
        Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(handler, config).ok()?;
    watcher.watch(&root, RecursiveMode::Recursive).ok()?;
    // Elsewhere the folder may be a share, whose hints are useful but prove nothing.
    if cfg!(target_os = "linux") {
        sink(Hint::Active);
    }
    Some(watcher)
}

fn hint_for(path: &Path, root: &Path) -> Hint {
    let Ok(relative) = path.strip_prefix(root) else { return Hint::Overflow };
    let parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    Hint::Changed(parts.join("/"))
}

/// inotify sees only this machine's changes, and subscribing would walk a slow mount again.
#[cfg(target_os = "linux")]
fn may_see_changes(root: &Path) -> bool {
    const LOCAL_FILE_SYSTEMS: [u32; 11] = [
        0xef53,      // ext2 to ext4
        0x5846_5342, // XFS
        0x9123_683e, // Btrfs
        0x2fc1_2fc1, // ZFS
        0xf2f5_2010, // F2FS
        0xca45_1a4e, // bcachefs
        0x0102_1994, // tmpfs
        0x794c_7630, // overlayfs
        0xf15f,      // eCryptfs
        0x4d44,      // FAT
        0x2011_bab0, // exFAT
    ];
    rustix::fs::statfs(root).is_ok_and(|it| LOCAL_FILE_SYSTEMS.contains(&(it.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
fn may_see_changes(_: &Path) -> bool {
    true
}

/// Whether a `root` that is not there has been deleted from `volume`, or has gone with it:
/// the nearest folder above it that exists must be on that volume.
pub(crate) fn was_deleted(root: &Path, volume: Volume) -> bool {
    let mut options = Options::default();
    (options.route, options.patience) = (RouteChoice::Os, std::time::Duration::ZERO);
    let root = std::path::absolute(root).unwrap_or_else(|_| root.to_owned());
    for folder in root.ancestors().skip(1) {
        let loader = Loader::open(&Location::Path(folder.to_owned()), options.clone());
        match loader.and_then(|loader| loader.list_now("")) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            listing => return listing.is_ok_and(|listing| listing.volume == volume),
        }
    }
    false
}
