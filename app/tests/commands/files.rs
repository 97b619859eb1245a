//! The commands that move files and manage the cache.

use crate::support::Desk;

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
    let cached = || desk.run(&["cache", "list", "--json"]).exits(0).events("cached").len();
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
