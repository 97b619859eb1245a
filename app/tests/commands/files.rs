//! The commands that move files and manage the cache.

use crate::support::{Desk, Run};

#[test]
fn copy_skips_the_same_bytes_and_names_what_differs() {
    let desk = Desk::new();
    desk.write("from/A/Loan.txt", "loan");
    desk.write("from/Note.txt", "note");
    assert_eq!(desk.run(&["copy", "from", "to", "--json"]).exits(0).event("copied")["copied"], 2);
    assert_eq!(
        desk.run(&["copy", "from", "to", "--json"]).exits(0).event("copied")["identical"],
        2
    );
    desk.write("to/Note.txt", "nope");
    assert!(desk.run(&["copy", "from", "to"]).exits(2).stderr.contains("Note.txt differs"));
    assert_eq!(
        (desk.read("to/A/Loan.txt"), desk.read("to/Note.txt")),
        ("loan".into(), "nope".into())
    );
}

#[test]
fn an_index_never_replaces_another() {
    let desk = Desk::new();
    desk.write("from/Loan.txt", "loan");
    desk.run(&["copy", "--index", "from", "to"]).exits(0);
    desk.write("from/Note.txt", "note");
    desk.run(&["copy", "from", "to", "--index"]).exits(0);
    assert_eq!(
        [desk.read("to/Index.csv").lines().count(), desk.read("to/Index (2).csv").lines().count()],
        [2, 3]
    );
}

#[test]
fn the_cache_can_forget_one_folder_or_all() {
    let desk = Desk::new();
    for folder in ["one", "two", "three"] {
        desk.write(&format!("{folder}/Loan.txt"), "loan");
        desk.run(&["scan", folder]).exits(0);
    }
    assert_eq!(
        desk.run(&["cache", "path"]).stdout.trim_end(),
        desk.path("cache").to_str().unwrap()
    );
    let cached = || desk.run(&["cache", "list", "--json"]).exits(0).events("cached-folder").len();
    assert_eq!(cached(), 3);
    desk.run(&["cache", "forget", "./two/"]).exits(0);
    assert_eq!(cached(), 2);
    desk.run(&["cache", "clear"]).exits(0);
    assert_eq!(cached(), 0);
}

#[test]
fn doctor_describes_a_local_folder() {
    let run = Desk::with_deal().run(&["doctor", "deal", "--json"]).exits(0);
    let found = run.event("doctor");
    assert!(found["route"] == "os" && found["files"] == briefcase_sample::files().len(), "{found}");
}

#[test]
fn forgetting_a_folder_takes_those_inside_it_however_they_were_named() {
    let desk = Desk::new();
    desk.write("deals/Acme/Tax/Loan.txt", "loan");
    for folder in ["deals", "deals/Acme/../Acme", "deals/Acme/Tax"] {
        desk.run(&["scan", folder]).exits(0);
    }
    let run = desk.run(&["cache", "forget", "deals/Acme", "--json"]).exits(0);
    assert!(run.event("erased")["folders"] == 2 && run.stderr.contains("also erased from"));
    std::fs::remove_dir_all(desk.path("deals")).unwrap();
    desk.run(&["scan", "deals"]).refuses("does not exist");
    assert_eq!(desk.run(&["cache", "list"]).stdout, "");
}

#[test]
fn a_folder_that_holds_the_cache_is_not_cached() {
    let desk = Desk::new();
    desk.write("Loan.txt", "loan");
    assert!(desk.run(&["scan", "."]).exits(0).stderr.contains("holds the cache"));
    assert!(!desk.path("cache").exists());
}

#[test]
fn a_slip_in_the_name_of_a_report_replaces_no_document() {
    let desk = Desk::new();
    desk.write("deal/Loan.pdf", "loan");
    desk.run(&["terms", "deal", "--format", "csv", "-o", "deal/Loan.pdf"]).refuses("csv");
    desk.run(&["copy", "deal", "to", "--index=deal/Loan.pdf"]).exits(0);
    assert_eq!(desk.read("deal/Loan.pdf"), "loan");
    for name in ["deal/Note.txt", "deal/Note"] {
        desk.write(name, "note");
        desk.run(&["terms", "deal", "--format", "csv", "-o", name]).refuses(name);
        assert_eq!(desk.read(name), "note");
    }
    desk.run(&["terms", "deal", "-o", "Terms.docx"]).refuses(".xlsx");
    for name in ["deal/Terms.csv", "Terms.txt"].repeat(2) {
        let run = desk.run(&["terms", "deal", "--format", "CSV", "-o", name, "--json"]).exits(0);
        assert!(run.event("written")["file"].is_string() && desk.read(name).contains("Term,"));
    }
    assert!(desk.run(&["terms", "deal", "--format", "csv", "-o", "-"]).stdout.contains("Term,"));
}

#[test]
fn a_closed_stdout_changes_neither_the_job_nor_its_status() {
    let desk = Desk::new();
    desk.write("from/Loan.txt", "ours");
    desk.write("to/Loan.txt", "theirs");
    let (_, unread) = std::io::pipe().unwrap();
    Run::of(desk.command(&["copy", "from", "to", "--json", "--index"]).stdout(unread)).exits(2);
    assert!(desk.path("to/Index.csv").exists());
}

#[cfg(unix)]
#[test]
fn a_report_takes_the_place_of_no_link_or_pipe() {
    use std::os::unix::fs::{FileTypeExt, symlink};

    let desk = Desk::new();
    desk.write("deal/Loan.txt", "loan");
    desk.write("Real.csv", "old");
    Run::of(std::process::Command::new("mkfifo").arg(desk.path("pipe"))).exits(0);
    symlink("Real.csv", desk.path("Link.csv")).unwrap();
    symlink("pipe", desk.path("to-pipe")).unwrap();
    let write = |name| desk.run(&["terms", "deal", "--format", "csv", "-o", name]);
    write("pipe").refuses("not a file");
    write("to-pipe").refuses("not a file");
    write("Link.csv").exits(0);
    assert!(desk.path("to-pipe").metadata().unwrap().file_type().is_fifo());
    assert!(desk.path("Link.csv").is_symlink() && desk.read("Real.csv").contains("Term,"));
}
