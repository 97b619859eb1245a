//! Writes.

use briefcase_loader::{ErrorKind, Loader, Result, Write, WriteMode};

use super::{store::status, *};

const MODES: [WriteMode; 3] = [WriteMode::New, WriteMode::NewAtomic, WriteMode::Replace];

fn write(loader: &Loader, mode: WriteMode, size: usize) -> Result<u64> {
    loader.write_now(Write::bytes("a", mode, noise(1, size)))
}

fn written(size: usize) -> Files {
    [("a".into(), noise(1, size))].into()
}

#[test]
fn a_rename_is_sent_only_after_the_write_is_known_to_be_whole() {
    let (server, loader) = serve(&Files::new(), obey);
    write(&loader, WriteMode::NewAtomic, 900).unwrap();
    assert_eq!(server.take_frames(), ["Create+Write+Flush", "Set+Close"]);
}

#[test]
fn a_failed_or_short_write_leaves_nothing_behind() {
    for (mode, size, cascades) in
        MODES.into_iter().flat_map(|m| [(m, 900, true), (m, 900, false), (m, 300_000, true)])
    {
        let old = if mode == WriteMode::Replace { written(5) } else { Files::new() };
        let (full, short) =
            (serve(&old, fail(Op::Write, status::DISK_FULL, 99)), serve(&old, obey));
        short.0.state().store.short = Some(100);
        for (server, loader) in [full, short] {
            server.state().cascades = cascades;
            assert_eq!(failure(write(&loader, mode, size)), ErrorKind::Full);
            assert_all_closed(&server);
            assert_same(&server.state().store.contents(), &old);
        }
    }
}

#[test]
fn a_failed_flush_installs_nothing() {
    let (server, loader) = serve(&written(5), fail(Op::Flush, status::DISK_FULL, 1));
    assert_eq!(failure(write(&loader, WriteMode::Replace, 900)), ErrorKind::Full);
    assert_all_closed(&server);
    assert_same(&server.state().store.contents(), &written(5));
}

#[test]
fn writes_that_must_wait_end_their_frames() {
    for mode in MODES {
        let (server, loader) = serve(&Files::new(), must_be_last(&[Op::Write, Op::Flush]));
        write(&loader, mode, 900).unwrap();
        assert_all_closed(&server);
        assert_same(&server.state().store.contents(), &written(900));
        server.take_frames();
        loader.write_now(Write::bytes("b", WriteMode::NewAtomic, "text").modified(0)).unwrap();
        assert_eq!(server.take_frames(), ["Create+Write", "Set+Flush", "Set+Close"]);
    }
}

#[test]
fn a_time_that_cannot_be_set_loses_no_file() {
    for mode in MODES {
        let (server, loader) = serve(&Files::new(), fail(Op::Set, status::ACCESS_DENIED, 1));
        loader.write_now(Write::bytes("a", mode, noise(1, 900)).modified(0)).unwrap();
        assert_all_closed(&server);
        assert_same(&server.state().store.contents(), &written(900));
    }
}

#[test]
fn replacing_a_file_that_is_open_elsewhere_is_retried() {
    let (server, loader) = serve(&written(5), fail(Op::Set, status::ACCESS_DENIED, 1));
    write(&loader, WriteMode::Replace, 900).unwrap();
    assert_all_closed(&server);
    assert_same(&server.state().store.contents(), &written(900));
}

#[test]
fn a_link_lost_at_any_step_leaves_one_whole_file() {
    for step in [Op::Create, Op::Write, Op::Flush, Op::Set, Op::Close] {
        let mut drops = true;
        let (server, loader) = serve(&Files::new(), move |request, _| {
            if request.op == step && std::mem::take(&mut drops) { Act::HangUp } else { Act::Serve }
        });
        assert_eq!(write(&loader, WriteMode::NewAtomic, 100_000).unwrap(), 100_000, "{step:?}");
        assert_all_closed(&server);
        assert_same(&server.state().store.contents(), &written(100_000));
    }
}
