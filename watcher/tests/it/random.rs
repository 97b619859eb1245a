//! Random changes, lost hints and outages must end equal to a fresh scan.

use std::thread;

use fastrand::Rng;

use super::*;

const SEEDS: u64 = 24;
const STEPS: usize = 120;

/// Few names, used for files and folders alike, so that steps collide.
fn path(random: &mut Rng) -> String {
    let parts: Vec<_> =
        (0..random.usize(1..4)).map(|_| ["a", "b", "c"][random.usize(..3)]).collect();
    parts.join("/")
}

fn step(share: &Memory, random: &mut Rng, denied: &mut Vec<String>) {
    let (one, other) = (path(random), path(random));
    match random.u8(..16) {
        0..5 => share.write(&one, vec![0; random.usize(..3)]),
        5..8 => drop(share.rename(&one, &other)),
        8 => drop(share.remove(&one)),
        9 => {
            share.write("~WRD.tmp", "saved");
            share.rename(&one, "~WRL.tmp");
            share.rename("~WRD.tmp", &one);
            share.remove("~WRL.tmp");
        }
        10 => share.set_losing_hints(random.bool()),
        11 => share.set_offline(random.u8(..3) == 0),
        12 => share.set_unmounted(random.u8(..3) == 0),
        13 => share.overflow_hints(),
        14 => share.set_hints_supported(random.bool()),
        _ => {
            share.set_denied(&one, true);
            denied.push(one);
        }
    }
    if random.u8(..4) == 0 {
        denied.drain(..).for_each(|path| share.set_denied(&path, false));
    }
}

fn run(seed: u64) {
    let (mut random, share, mut denied) = (Rng::with_seed(seed), share(&["a/a", "b"]), Vec::new());
    share.set_latency(Duration::from_micros(random.u64(..2) * 500));
    let mut options = options(Duration::from_millis(5), !seed.is_multiple_of(4));
    options.settle = Duration::from_millis(2);
    let mut client = Client::listed(&loader(&share), options.clone());
    for index in 0..STEPS {
        step(&share, &mut random, &mut denied);
        thread::sleep(Duration::from_micros(random.u64(..3) * random.u64(..5000)));
        while let Ok(event) = client.events.try_recv() {
            client.apply(event);
        }
        if index == STEPS / 2 {
            options.known = client.tree.take();
            client = Client::start(&loader(&share), options.clone());
        }
    }
    share.set_offline(false);
    share.set_unmounted(false);
    denied.iter().for_each(|path| share.set_denied(path, false));

    let fresh = Client::finished(&loader(&share), once(None)).files;
    assert!(fresh.keys().eq(share.files().iter().filter(|path| !path.contains('~'))));
    client.wait_until(|client| client.files == fresh && client.unlisted.is_empty());
}

#[test]
fn any_history_ends_equal_to_a_fresh_scan() {
    let start = |seed| thread::Builder::new().name(format!("seed {seed}")).spawn(move || run(seed));
    let runs: Vec<_> = (0..SEEDS).map(|seed| start(seed).unwrap()).collect();
    runs.into_iter().for_each(|run| run.join().unwrap());
}
