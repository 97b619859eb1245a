//! `briefcase serve`.

use std::collections::HashMap;
use std::io::{BufRead, Read};

use briefcase_deal::{DocPath, Event, Failure, Intent, Link, Phase, Reply, RequestId};
use briefcase_library::{Library, Options, Source};
use briefcase_loader::Location;
use briefcase_search::Hit;
use crossbeam::channel::{self, Sender, select};
use serde::Deserialize;

use crate::events::{self, Line};
use crate::options::{for_place, without_password};
use crate::output::{Exit, Output, Result};
use crate::session::unanswered;

const MAX_REQUEST_BYTES: u64 = 1 << 20;
const REQUESTS: &str =
    r#"send {"open": PATH}, {"search": QUERY, "id": N, "limit": N} or {"cancel": N}"#;

#[derive(Deserialize)]
struct Request {
    open: Option<String>,
    search: Option<String>,
    id: Option<RequestId>,
    limit: Option<usize>,
    cancel: Option<RequestId>,
}

/// The last results of each live query, by which a repeat is told: its hits, and how much was
/// unsearched.
type Sent = HashMap<RequestId, (Vec<Hit>, usize)>;

pub fn run(folder: &str, options: &Options, output: &mut Output) -> Result<Exit> {
    let mut options = for_place(options, &Location::parse(folder)?);
    options.watch = true;
    let has_password = options.password.is_some();
    let library = Library::open(Source::Folder(folder.to_owned()), options);
    let (mut sent, events) = (Sent::new(), library.events().clone());
    let (sender, requests) = channel::unbounded();
    std::thread::spawn(move || read_requests(&sender));
    let relay = |event, sent: &mut Sent, confirmed, output: &mut Output| match event {
        Event::Failed(failure) if failure.needs_password && !has_password => {
            Err(without_password(failure).into())
        }
        event => relay(event, sent, confirmed, output),
    };
    let mut follow = || -> Result {
        while !output.is_unheard {
            select! {
                recv(events) -> event => {
                    let event = event.map_err(|_| unanswered())?;
                    relay(event, &mut sent, library.snapshot().last_confirmed, output)?;
                }
                recv(requests) -> request => match request {
                    Ok(Ok(Intent::Open(path))) if is_absent(&library, &path) => {
                        let message = format!("cannot open {path} (it is not in the folder)");
                        output.event(&Line::Error { id: None, message })?;
                    }
                    Ok(Ok(intent)) => {
                        if let Intent::Search { id, .. } | Intent::Cancel(id) = &intent {
                            sent.remove(id);
                        }
                        library.send(intent);
                    }
                    Ok(Err(message)) => output.event(&Line::Error { id: None, message })?,
                    Err(_) => return Ok(()),
                },
            }
            if events.is_empty() {
                output.flush()?;
            }
        }
        Ok(())
    };
    let followed = follow();
    // The exit status says whether the folder could be opened, however soon stdin closed.
    while followed.is_ok() && is_undecided(&library) {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let snapshot = library.snapshot();
    let remaining = library.close();
    followed?;
    remaining
        .into_iter()
        .try_for_each(|event| relay(event, &mut sent, snapshot.last_confirmed, output))?;
    // Freeing every document would only delay the exit.
    std::mem::forget(snapshot);
    Ok(Exit::Done)
}

fn is_absent(library: &Library, path: &DocPath) -> bool {
    let snapshot = library.snapshot();
    snapshot.phase != Phase::Listing && snapshot.entry(path).is_none()
}

fn is_undecided(library: &Library) -> bool {
    let snapshot = library.snapshot();
    snapshot.link == Link::Connecting && snapshot.phase == Phase::Listing
}

fn relay(
    event: Event,
    sent: &mut Sent,
    last_confirmed: Option<u64>,
    output: &mut Output,
) -> Result {
    match event {
        Event::Failed(failure) => Err(failure.into()),
        Event::Reply(id, Reply::Hits { hits, unsearched, .. }) => {
            let shown: Vec<events::Hit> = hits.iter().map(Into::into).collect();
            // An edit elsewhere in a document moves its hits without changing what is shown.
            let is_repeat = sent.get(&id).is_some_and(|(before, total)| {
                *total == unsearched.total()
                    && before.iter().map(events::Hit::from).eq(hits.iter().map(events::Hit::from))
            });
            if !is_repeat {
                let (unsearched, unconfirmed) = (unsearched.total(), unsearched.unconfirmed());
                output.event(&Line::Results { id, hits: shown, unsearched, unconfirmed })?;
                sent.insert(id, (hits, unsearched));
            }
            Ok(())
        }
        Event::Reply(id, Reply::Totals { rows, documents }) => {
            output.event(&Line::Totals { id, hits: rows, documents })
        }
        Event::Reply(id, Reply::Failed(failure)) => {
            output.event(&Line::Error { id: Some(id), message: failure.to_string() })
        }
        event => Line::of(&event, last_confirmed).map_or(Ok(()), |line| output.event(&line)),
    }
}

/// Passes on each line of stdin as an intent, or as what is wrong with it.
fn read_requests(sender: &Sender<std::result::Result<Intent, String>>) {
    let mut stdin = std::io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let request = match stdin.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => return,
            Ok(length) if length as u64 == MAX_REQUEST_BYTES && !line.ends_with(b"\n") => {
                let _ = stdin.skip_until(b'\n');
                Err("it is longer than 1 MB".to_owned())
            }
            Ok(_) if line.trim_ascii().is_empty() => continue,
            // PowerShell starts a pipe with a byte order mark.
            Ok(_) => intent(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)),
        };
        let refusal = |cause| {
            Failure::new(format!("cannot read the request ({cause})"), REQUESTS).to_string()
        };
        if sender.send(request.map_err(refusal)).is_err() {
            return;
        }
    }
}

fn intent(line: &[u8]) -> std::result::Result<Intent, String> {
    match serde_json::from_slice(line).map_err(|error| error.to_string())? {
        Request { open: Some(path), search: None, cancel: None, .. } => {
            Ok(Intent::Open(path.into()))
        }
        Request { search: Some(query), id, limit, open: None, cancel: None } => {
            Ok(Intent::Search { id: id.unwrap_or_default(), query, limit })
        }
        Request { cancel: Some(id), open: None, search: None, .. } => Ok(Intent::Cancel(id)),
        _ => Err("it must ask for exactly one thing".to_owned()),
    }
}
