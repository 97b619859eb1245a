//! Change notifications.

use std::sync::mpsc::channel;

use briefcase_loader::Hint;

use super::{
    store::{Fields, HEADER, status},
    *,
};

#[test]
fn lost_changes_ask_for_a_rescan_and_ending_the_watch_closes_the_folder() {
    let mut notifies = 0;
    let (server, loader) = serve(&Files::new(), move |request, store| {
        if request.op != Op::Notify {
            return Act::Serve;
        }
        notifies += 1;
        store.changed = [(2, r"A\b.docx"), (4, r"..\b.docx")]
            .into_iter()
            .find_map(|(at, name)| (at == notifies).then(|| name.into()));
        match notifies {
            2..=4 => Act::Serve,
            5 => Act::Fail(status::NOTIFY_ENUM_DIR),
            _ => Act::Defer,
        }
    });
    let (sender, hints) = channel();
    let watch = loader.watch(move |hint| drop(sender.send(hint))).unwrap();
    let next = || hints.recv_timeout(PATIENCE).unwrap();
    assert_eq!(next(), Hint::Active);
    server.resume();
    assert_eq!(next(), Hint::Changed("A/b.docx".into()));
    // An empty success, a name outside the folder, and the server's own word for it.
    assert_eq!([next(), next(), next()], [const { Hint::Overflow }; 3]);

    eventually(|| server.deferred() == 1);
    let notify = server.state().frames.concat().into_iter().find(|r| r.op == Op::Notify).unwrap();
    assert_eq!(notify.message.field(HEADER + 4, 4), 64 << 10);
    drop(watch);
    assert_all_closed(&server);
}

#[test]
fn a_server_without_notifications_leaves_polling() {
    let (server, loader) = serve(&Files::new(), fail(Op::Notify, status::NOT_SUPPORTED, 1));
    let (sender, hints) = channel();
    let _watch = loader.watch(move |hint| drop(sender.send(hint))).unwrap();
    assert_eq!(Vec::from_iter(hints), [Hint::Inactive]);
    assert_all_closed(&server);
    loader.list_now("").unwrap();
}
