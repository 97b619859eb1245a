//! Live results equal fresh ones, and cost no more than they must.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use briefcase_document::DocPath;
use briefcase_search::{Hit, Live, LiveSearches, NEVER, Totals, View, count, search};
use fastrand::Rng;

use crate::{File, model, query};

const PATHS: usize = 60;

/// Adds or replaces a file.
fn put(files: &mut Vec<File>, file: File) -> DocPath {
    let path = file.path.clone();
    match files.binary_search_by(|other| other.path.cmp(&path)) {
        Ok(at) => files[at] = file,
        Err(at) => files.insert(at, file),
    }
    path
}

fn edit(rng: &mut Rng, files: &mut Vec<File>) -> DocPath {
    if rng.u8(..3) == 0 && !files.is_empty() {
        files.remove(rng.usize(..files.len())).path
    } else {
        put(files, model::file(rng, PATHS, 4))
    }
}

/// Says stop once it has been asked `items` times.
fn stop_after(items: usize) -> impl Fn() -> bool + Sync {
    let asked = AtomicUsize::new(0);
    move || asked.fetch_add(1, Ordering::Relaxed) >= items
}

/// What a subscriber has been told.
#[derive(Default)]
struct Heard {
    first: Option<DocPath>,
    limit: Option<usize>,
    hits: Option<Vec<Hit>>,
    totals: Option<Totals>,
}

fn run(seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let mut files =
        if seed.is_multiple_of(2) { model::folder(&mut rng, PATHS, 4) } else { Vec::new() };
    let mut live = LiveSearches::new();
    live.set_limit_key(!seed.is_multiple_of(5));
    let mut heard = BTreeMap::<u8, Heard>::new();
    for step in 0..50 {
        let id = rng.u8(..3);
        match rng.u8(..10) {
            0 | 1 => {
                let limit = [None, Some(0), Some(1), Some(3), Some(10), Some(30)][rng.usize(..6)];
                let first = (rng.u8(..3) == 0).then(|| model::file(&mut rng, PATHS, 0).path);
                let query = query(&model::condition(&mut rng, 1).source());
                live.subscribe_from(id, query, first.clone(), limit);
                heard.insert(id, Heard { first, limit, ..Heard::default() });
            }
            2 if rng.bool() => assert_eq!(live.cancel(&id), heard.remove(&id).is_some()),
            _ => {
                let changed: Vec<_> =
                    (0..rng.usize(1..8)).map(|_| edit(&mut rng, &mut files)).collect();
                live.invalidate(&changed);
            }
        }

        let is_cut_short = rng.bool();
        let mut patience = || stop_after(if is_cut_short { rng.usize(..30) } else { usize::MAX });
        for id in live.refresh(&files, &patience()) {
            let hits = Some(live.hits(&id).cloned().collect());
            let before = std::mem::replace(&mut heard.entry(id).or_default().hits, hits.clone());
            assert_ne!(before, hits, "seed {seed}, step {step}: told of no change");
        }
        for id in live.count(&files, &patience()) {
            let before =
                std::mem::replace(&mut heard.entry(id).or_default().totals, live.totals(&id));
            assert_ne!(before, live.totals(&id), "seed {seed}, step {step}: told of no change");
        }
        assert!(is_cut_short || (live.is_fresh() && live.is_counted()));
        for (id, heard) in &heard {
            let query = live.query(id).expect("it is subscribed");
            let place = format!("seed {seed}, step {step}: {query:?}");
            if live.is_fresh() {
                let start = files.partition_point(|file| Some(&file.path) < heard.first.as_ref());
                assert_eq!(
                    heard.hits,
                    search(query, &files[start..], heard.limit, NEVER).ok(),
                    "{place}"
                );
            }
            if live.is_counted() {
                assert_eq!(heard.totals, count(query, &files, NEVER).ok(), "{place}");
            }
        }
    }
}

#[test]
fn live_results_equal_a_fresh_search() {
    for (threads, seeds) in [(1, 0..15), (3, 15..30)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| seeds.for_each(run));
    }
}

/// A hundred files with one hit each, and a search for `source` that has run and counted.
fn settled(source: &str, limit: usize) -> (Vec<File>, LiveSearches<u8>) {
    let files: Vec<_> = (0..100).map(|n| File::new(&n.to_string(), Some("lien"))).collect();
    let mut live = LiveSearches::new();
    live.subscribe(1, query(source), Some(limit));
    assert_eq!((live.refresh(&files, NEVER), live.count(&files, NEVER)), (vec![1], vec![1]));
    (files, live)
}

#[test]
fn a_change_beyond_the_last_key_only_adjusts_the_totals() {
    let (mut files, mut live) = settled("lien", 5);
    live.invalidate(&[put(&mut files, File::new("5", Some("lien\nlien")))]);
    assert_eq!((live.refresh(&files, NEVER), live.count(&files, NEVER)), (vec![], vec![1]));
    let stats = live.stats();
    assert_eq!(
        (stats.reruns, stats.ignored, stats.items_read, stats.items_counted),
        (0, 1, 5, 101)
    );
    assert_eq!(live.totals(&1), Some(Totals { rows: 101, items: 100 }));
}

#[test]
fn without_the_limit_key_the_same_change_is_read() {
    let (mut files, mut live) = settled("lien", 5);
    live.set_limit_key(false);
    live.invalidate(&[put(&mut files, File::new("5", Some("lien\nlien")))]);
    assert!(live.refresh(&files, NEVER).is_empty());
    assert_eq!((live.stats().reruns, live.stats().items_read), (1, 6));
}

#[test]
fn a_search_that_ran_out_hears_of_any_change_and_reads_only_that() {
    let (mut files, mut live) = settled("charge", 5);
    live.invalidate(&[put(&mut files, File::new("z", Some("charge")))]);
    assert_eq!(live.refresh(&files, NEVER), [1]);
    assert_eq!((live.stats().runs, live.stats().items_read), (1, 101));
}

#[test]
fn a_lost_hit_is_replaced_by_reading_on() {
    let (mut files, mut live) = settled("lien", 5);
    live.invalidate(&[files.remove(1).path]);
    assert_eq!(live.refresh(&files, NEVER), [1]);
    let paths: Vec<_> = live.hits(&1).map(|hit| hit.path.as_str()).collect();
    assert_eq!((paths, live.stats().items_read), (vec!["0", "2", "3", "4", "5"], 7));
}

#[test]
fn an_edit_that_leaves_the_hits_alone_is_not_announced() {
    let (mut files, mut live) = settled("lien", 5);
    live.invalidate(&[put(&mut files, File::new("2", Some("lien\nand more")))]);
    assert_eq!((live.refresh(&files, NEVER), live.count(&files, NEVER)), (vec![], vec![]));
    assert_eq!(live.stats().reruns, 1);
}

#[test]
fn a_count_that_keeps_being_stopped_still_finishes() {
    let (files, mut live) = settled("lien", 5);
    live.subscribe(1, query("lie"), Some(5));
    let calls = (1..200).find(|_| live.count(&files, &stop_after(10)) == [1]);
    assert!(calls >= Some(10), "{calls:?}");
    assert_eq!(live.stats().items_counted, 200);
}

/// The letters of numbered words.
struct Letters;

impl View<(u32, &'static str)> for Letters {
    type Key = u32;
    type Row = char;

    fn key<'a>(item: &'a (u32, &'static str)) -> &'a u32 {
        &item.0
    }

    fn rows(&self, item: &(u32, &'static str), limit: usize, out: &mut Vec<char>) {
        out.extend(item.1.chars().take(limit));
    }
}

#[test]
fn any_ordered_view_can_be_live() {
    let mut live = Live::new(Some(3));
    assert_eq!(live.refresh(&Letters, &[(1, "ab"), (2, "cde"), (3, "f")], NEVER), Ok(true));
    let items = [(2, "cde"), (3, "f")];
    live.invalidate(&[1]);
    assert_eq!(live.refresh(&Letters, &items, NEVER), Ok(true));
    assert_eq!(live.count(&Letters, &items, NEVER), Ok(true));
    assert_eq!(live.rows().collect::<String>(), "cde");
    assert_eq!(live.totals(), Some(Totals { rows: 4, items: 2 }));
}
