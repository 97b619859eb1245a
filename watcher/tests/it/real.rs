//! Real folders, on a disk and on Samba.

use std::fs;

use briefcase_lab::{Lab, PASSWORD, Samba, Shape};
use briefcase_loader::{Location, Write, WriteMode, wait};
use tempfile::{TempDir, tempdir};

use super::*;

fn deal() -> std::io::Result<TempDir> {
    let folder = tempdir()?;
    fs::create_dir_all(folder.path().join("x/y"))?;
    fs::write(folder.path().join("x/y/a.docx"), "draft")?;
    Ok(folder)
}

fn open(location: impl AsRef<std::ffi::OsStr>) -> Loader {
    let options = briefcase_loader::Options::default().with_password(PASSWORD);
    Loader::open(&Location::parse(location).expect("a location"), options).expect("a loader")
}

fn save_as_word_does(loader: &Loader) -> briefcase_loader::Result<()> {
    loader.write_now(Write::bytes("x/y/~WRD0001.tmp", WriteMode::New, b"saved!".to_vec()))?;
    wait(|done| loader.rename("x/y/a.docx", "x/y/~WRL0002.tmp", done))?;
    wait(|done| loader.rename("x/y/~WRD0001.tmp", "x/y/a.docx", done))?;
    wait(|done| loader.remove("x/y/~WRL0002.tmp", done))
}

/// With no polls, so only hints can find the changes that `writer` makes.
fn follows_hints(reader: &Loader, writer: &Loader) {
    let mut options = options(NEVER, true);
    options.settle = Duration::from_millis(100);
    let mut client = Client::listed(reader, options);
    client
        .await_hints(|| drop(writer.write_now(Write::bytes("probe", WriteMode::Replace, vec![1]))));
    save_as_word_does(writer).expect("a save");
    client.wait_for("*x/y/a.docx");
    wait(|done| writer.rename("x", "z", done)).expect("a rename");
    client.wait_for("x/y/a.docx>z/y/a.docx");
}

#[test]
fn a_disk_gives_hints() {
    let folder = deal().unwrap();
    follows_hints(&open(folder.path()), &open(folder.path()));
}

#[test]
fn a_deleted_folder_is_missing_not_offline() {
    let parent = deal().unwrap();
    let folder = parent.path().join("x");
    let known = Client::finished(&open(&folder), once(None)).tree;
    fs::remove_dir_all(&folder).unwrap();
    assert_eq!(Client::finished(&open(&folder), once(known)).heard, ["NotFound"]);
}

#[cfg(unix)]
fn loops_end(folder: &std::path::Path, loader: &Loader) {
    std::os::unix::fs::symlink("..", folder.join("x/y/up")).expect("a link");
    std::os::unix::fs::symlink("..", folder.join("x/top")).expect("a link");
    let first = Client::finished(loader, once(None));
    assert_eq!(first.heard, ["+x/y/a.docx", "listed", "unlisted:x/top", "unlisted:x/y/up"]);
    let again = Client::finished(loader, once(first.tree));
    assert_eq!(again.heard, ["=x/y/a.docx", "listed", "unlisted:x/top", "unlisted:x/y/up"]);
}

#[cfg(unix)]
#[test]
fn link_loops_end_on_a_disk() {
    let folder = deal().unwrap();
    loops_end(folder.path(), &open(folder.path()));
}

#[cfg(unix)]
#[test]
#[ignore = "needs Samba"]
fn link_loops_end_on_samba() {
    let folder = deal().unwrap();
    let samba = Samba::sharing(folder.path()).start().unwrap();
    loops_end(folder.path(), &open(samba.url()));
}

#[test]
#[ignore = "needs Samba"]
fn samba_gives_hints() {
    let folder = deal().unwrap();
    let lab = Lab::start(&Samba::sharing(folder.path()).writable(true), Shape::ms(10)).unwrap();
    follows_hints(&open(lab.url()), &open(lab.samba.url()));
}

#[test]
#[ignore = "needs Samba"]
fn a_cut_link_to_samba_is_offline_then_online_with_only_real_changes() {
    let folder = deal().unwrap();
    let lab = Lab::start(&Samba::sharing(folder.path()), Shape::ms(10)).unwrap();
    let mut client = Client::listed(&open(lab.url()), options(Duration::from_millis(100), true));
    lab.link.cut();
    client.expect("offline");
    fs::write(folder.path().join("x/b.docx"), "written meanwhile").unwrap();
    lab.link.restore();
    client.expect("online +x/b.docx");
}
