//! What the tests share.

use std::{
    collections::BTreeMap,
    fmt::Debug,
    fs,
    path::Path,
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use briefcase_loader::{ErrorKind, Kind, Loader, Options, Read, Result, Ticket, join};

/// Long enough for anything, on a machine that is busy with other work.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Files by path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// `size` bytes that differ with `seed`.
pub fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// `count` files of `size` bytes, spread over `folders` folders, or at the top if that is zero.
pub fn files(count: usize, size: usize, folders: usize) -> Files {
    let folder = |n: usize| n.checked_rem(folders).map_or(String::new(), |n| format!("Part {n}"));
    (0..count).map(|n| (join(&folder(n), &format!("{n:04}.bin")), noise(n as u64, size))).collect()
}

/// Files of the sizes and names that go wrong.
pub fn awkward_files() -> Files {
    let sizes = [("empty", 0), ("one", 1), ("credit", 1 << 16), ("credit and one", (1 << 16) + 1)];
    let names = ["A/B/Müller & Söhne 契約 📄.docx", "A/Mu\u{308}nchen.txt", "A/50% #1.pdf"];
    let all = sizes.into_iter().chain(names.map(|name| (name, 900))).chain([("A/large", 300_000)]);
    all.zip(0..).map(|((name, size), seed)| (name.to_owned(), noise(seed, size))).collect()
}

pub fn folder_with(files: &Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

pub fn on_disk(folder: &Path) -> Loader {
    Loader::open(&folder.into(), Options::default()).unwrap()
}

/// A request under way.
pub struct Pending<T>(pub Ticket, Receiver<Result<T>>);

pub fn start<T: Send + 'static>(
    submit: impl FnOnce(Box<dyn FnOnce(Result<T>) + Send>) -> Ticket,
) -> Pending<T> {
    let (sender, result) = channel();
    Pending(submit(Box::new(move |outcome| drop(sender.send(outcome)))), result)
}

impl<T> Pending<T> {
    pub fn finish(self) -> Result<T> {
        self.1.recv_timeout(PATIENCE).unwrap()
    }
}

/// Starts reading a file in the background.
pub fn start_read(loader: &Loader, read: impl Into<Read>) -> Pending<Vec<u8>> {
    start(|done| loader.read(read, |contents| done(contents.map(|bytes| bytes.into_vec()))))
}

/// Lists the tree, and starts reading every file as its name arrives.
pub fn start_load(loader: &Loader) -> Vec<(String, Pending<Vec<u8>>)> {
    let mut reads = Vec::new();
    for (folder, listing) in loader.walk("") {
        for entry in listing.unwrap().entries.iter().filter(|entry| entry.kind == Kind::File) {
            let path = join(&folder, &entry.name);
            let read = start_read(loader, Read::new(&path).size_hint(entry.stamp.size));
            reads.push((path, read));
        }
    }
    reads
}

pub fn finish_load(reads: Vec<(String, Pending<Vec<u8>>)>) -> Files {
    reads.into_iter().map(|(path, read)| (path, read.finish().unwrap())).collect()
}

pub fn load(loader: &Loader) -> Files {
    finish_load(start_load(loader))
}

/// Compares without printing megabytes.
#[track_caller]
pub fn assert_same(found: &Files, expected: &Files) {
    assert_eq!(Vec::from_iter(found.keys()), Vec::from_iter(expected.keys()));
    for (path, bytes) in expected {
        assert!(found[path] == *bytes, "{path} differs");
    }
}

#[track_caller]
pub fn failure<T: Debug>(result: Result<T>) -> ErrorKind {
    result.unwrap_err().kind()
}

/// Waits until `condition` holds.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "it never came about");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Checks what every route promises of reads, given [`awkward_files`].
pub fn check_reads(loader: &Loader) {
    let files = awkward_files();
    assert_same(&load(loader), &files);
    let large = &files["A/large"];
    for hint in [None, Some(0), Some(1), Some(299_999), Some(300_001), Some(u64::MAX)] {
        let read = hint.into_iter().fold(Read::new("A/large"), Read::size_hint);
        assert!(*loader.read_now(read).unwrap() == **large, "with the hint {hint:?}");
    }
    assert!(loader.read_now(Read::new("empty").size_hint(10)).unwrap().is_empty());

    let ranges = vec![299_990..400_000, 5..100_005, 7..7, 500_000..u64::MAX];
    let pieces = start(|done| loader.read_with("A/large", move |file| file.read(&ranges), done));
    let pieces = pieces.finish().unwrap();
    let expected: [&[u8]; 4] = [&large[299_990..], &large[5..100_005], &[], &[]];
    assert!(pieces.iter().map(|piece| &piece[..]).eq(expected));
    for hint in [300_000, 10, 900_000] {
        let read = Read::new("A/large").size_hint(hint);
        let tail = start(|done| loader.read_with(read, |file| file.tail(22), done)).finish();
        assert_eq!(*tail.unwrap(), large[299_978..]);
    }

    assert_eq!(failure(loader.read_now(Read::new("A/large").limit(1000))), ErrorKind::TooLarge);
    assert_eq!(failure(loader.read_now("A/missing")), ErrorKind::NotFound);
    assert_eq!(failure(loader.read_now("../one")), ErrorKind::InvalidName);
    assert_eq!(failure(loader.read_now("A")), ErrorKind::NotAFile);
    assert_eq!(failure(loader.list_now("one")), ErrorKind::NotAFolder);
    assert_eq!(failure(loader.list_now("missing/too")), ErrorKind::NotFound);
}

/// Checks what every route promises of writes, given an empty folder.
pub fn check_writes(loader: &Loader) {
    use briefcase_loader::{Write, WriteMode, wait};

    const TIME: i64 = 1_700_000_000_000_000_000;
    let write = |path: &str, mode, bytes: &[u8]| {
        loader.write_now(Write::bytes(path, mode, bytes.to_vec()).modified(TIME))
    };
    let large = noise(1, 1_200_000);
    assert_eq!(write("a/b/new", WriteMode::New, b"first").unwrap(), 5);
    assert_eq!(write("a/empty", WriteMode::NewAtomic, b"").unwrap(), 0);
    write("c/replaced", WriteMode::Replace, b"the longer first draft").unwrap();
    write("c/replaced", WriteMode::Replace, b"second").unwrap();
    let stream = Write::stream("large", WriteMode::NewAtomic, std::io::Cursor::new(large.clone()));
    assert_eq!(loader.write_now(stream).unwrap(), 1_200_000);
    for mode in [WriteMode::New, WriteMode::NewAtomic] {
        assert_eq!(failure(write("a/b/new", mode, b"other")), ErrorKind::AlreadyExists);
    }
    assert_eq!(failure(write("../out", WriteMode::New, b"")), ErrorKind::InvalidName);
    assert_eq!(loader.list_now("a/b").unwrap().entries[0].stamp.modified, TIME);

    let rename = |from: &str, to: &str| wait(|done| loader.rename(from, to, done));
    assert_eq!(failure(rename("a/empty", "c/replaced")), ErrorKind::AlreadyExists);
    rename("a/empty", "c/Empty").unwrap();
    rename("c/Empty", "c/EMPTY").unwrap();
    // Wine 8 reports success and keeps the old case.
    if cfg!(windows) && std::env::var_os("WINEPREFIX").is_some() {
        rename("c/EMPTY", "c/between").and_then(|()| rename("c/between", "c/EMPTY")).unwrap();
    }
    for _ in 0..2 {
        wait(|done| loader.make_folder("d/e", done)).unwrap();
    }
    assert_eq!(failure(wait(|done| loader.remove("d", done))), ErrorKind::NotEmpty);
    write("d/gone", WriteMode::New, b"x").unwrap();
    for path in ["d/gone", "d/e", "d"] {
        wait(|done| loader.remove(path, done)).unwrap();
    }

    let expected: [(&str, &[u8]); 4] =
        [("a/b/new", b"first"), ("c/EMPTY", b""), ("c/replaced", b"second"), ("large", &large)];
    assert_same(&load(loader), &expected.map(|(path, bytes)| (path.into(), bytes.into())).into());
}
