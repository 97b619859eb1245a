//! "Could not look" is never "not there".

use super::*;

#[test]
fn a_dropped_link_removes_nothing_and_catches_up() {
    let share = share(&["a", "x/b"]);
    let mut client = Client::listed(&loader(&share), options(NEVER, true));
    share.set_offline(true);
    client.expect("offline");
    share.write("x/c", "written meanwhile");
    share.set_offline(false);
    client.expect("online +x/c");
}

#[test]
fn a_bare_mount_point_is_offline_not_empty() {
    let share = share(&["a", "x/b"]);
    let mut client = Client::listed(&loader(&share), polling());
    share.set_unmounted(true);
    client.wait_for("unreachable");
    let reopened = Client::finished(&loader(&share), once(client.tree.clone()));
    assert_eq!(reopened.heard, ["offline", "unreachable"]);
    share.set_unmounted(false);
    client.wait_for("online");
    share.write("c", "c");
    client.wait_for("+c");
    assert_eq!((client.files.len(), client.unlisted.len()), (3, 0));
}

#[test]
fn a_folder_that_was_really_emptied_is_empty() {
    let share = share(&["a"]);
    let mut client = Client::listed(&loader(&share), polling());
    share.remove("a");
    client.expect("-a");
}

#[test]
fn a_folder_that_cannot_be_listed_keeps_its_files() {
    let share = share(&["a", "x/b"]);
    let mut client = Client::listed(&loader(&share), polling());
    share.set_denied("x", true);
    client.expect("unlisted:x");
    let reopened = Client::finished(&loader(&share), once(client.tree.clone()));
    assert_eq!(reopened.heard, ["=a", "listed", "unlisted:x"]);
    share.remove("x/b");
    share.set_denied("x", false);
    client.expect("relisted:x -x/b");
}

#[test]
fn a_watcher_that_starts_offline_walks_when_the_link_comes_up() {
    let share = share(&["a"]);
    share.set_offline(true);
    assert_eq!(Client::finished(&loader(&share), once(None)).heard, ["offline", "unreachable"]);
    let mut client = Client::start(&loader(&share), polling());
    client.expect("offline unreachable");
    share.set_offline(false);
    client.expect("online +a listed");
}

#[test]
fn a_refused_login_is_not_offline_and_ends_the_watcher() {
    let share = share(&["a"]);
    share.set_login_refused(true);
    assert_eq!(Client::finished(&loader(&share), polling()).heard, ["LoginRefused"]);
}
