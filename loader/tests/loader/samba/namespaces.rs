//! DFS.

use std::os::unix::fs::symlink;

use briefcase_loader::{LinkState, Write, WriteMode};

use super::*;

/// A namespace with a file of its own and two links into another share, and that share's folder.
fn namespace() -> (Share, TempDir) {
    let target = folder_with(&files(4, 900, 2));
    let share =
        Share::new(&[("Clients/own".into(), b"text".into())].into(), Shape::default(), |options| {
            let options = options.share_line("msdfs root = yes").share("store", target.path(), &[]);
            options.share(
                "alias",
                target.path(),
                &["msdfs root = yes", r"msdfs proxy = \127.0.0.1\store"],
            )
        });
    // The first target of the first link does not exist.
    let links = [("Acme", r"127.0.0.1\gone,127.0.0.1\store"), ("Birch", r"127.0.0.1\store\Part 1")];
    for (name, targets) in links {
        symlink(format!("msdfs:{targets}"), share.path().join("Clients").join(name)).unwrap();
    }
    (share, target)
}

#[test]
#[ignore = "needs Samba"]
fn links_are_followed_to_a_target_that_answers() {
    let (share, target) = namespace();
    let loader = share.loader();
    let found = load(&loader);
    let stored = files(4, 900, 2);
    assert_eq!(found.len(), 1 + 4 + 2);
    assert!(found["Clients/Acme/Part 0/0002.bin"] == stored["Part 0/0002.bin"]);
    assert!(found["Clients/Birch/0003.bin"] == stored["Part 1/0003.bin"]);
    for path in ["Clients/Birch/New/a", "Clients/a"] {
        loader.write_now(Write::bytes(path, WriteMode::NewAtomic, "text")).unwrap();
    }
    assert!(target.path().join("Part 1/New/a").exists() && share.path().join("Clients/a").exists());
}

#[test]
#[ignore = "needs Samba"]
fn a_folder_behind_a_link_is_found_again_after_a_cut() {
    let (share, _target) = namespace();
    let loader = open(&format!("{}/Clients/Acme/Part 0", share.lab.url()), PASSWORD);
    let before = load(&loader);
    assert_eq!(before.len(), 2);
    share.lab.link.cut();
    eventually(|| matches!(loader.link(), LinkState::Offline(_)));
    share.lab.link.restore();
    assert_same(&load(&loader), &before);
}

#[test]
#[ignore = "needs Samba"]
fn a_share_that_is_only_a_referral_is_followed() {
    let (share, _target) = namespace();
    let loader = open(&share.lab.url().replace("/deal", "/alias"), PASSWORD);
    assert_same(&load(&loader), &files(4, 900, 2));
}
