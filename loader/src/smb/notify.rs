//! Change notifications.

use super::{
    chain::Visit,
    exchange::{Answer, Subject},
    gate::{Demand, Lanes},
    wire::{
        malformed,
        request::{Request, access, option},
        status,
    },
};
use crate::{Hint, Result, names};

/// The hints in the reply to a CHANGE_NOTIFY.
fn hints(answer: &Answer) -> Result<Vec<Hint>> {
    let reply = answer.reply(0)?;
    let mut paths =
        if reply.status() == status::NOTIFY_ENUM_DIR { Vec::new() } else { reply.changes()? };
    paths.dedup();
    if paths.is_empty() || paths.iter().any(|path| names::check(path, false).is_err()) {
        return Ok(vec![Hint::Overflow]);
    }
    Ok(paths.into_iter().map(Hint::Changed).collect())
}

pub(super) fn watch(visit: &Visit, sink: &mut dyn FnMut(Hint)) -> Result<()> {
    let open = Request::open(&visit.name(), access::READ, option::FOLDER);
    // On an added connection, the open folder would keep them all from being hung up.
    let grant = visit.pipe.admit(&visit.call, Demand::new(Lanes::Only(0), 0, 1))?;
    let folder = visit.run(grant, &Subject::Name, &[open])?.open.ok_or_else(malformed)?;
    let result = follow(visit, &Subject::File(folder.clone()), sink);
    // The unanswered request would keep the folder open until its next change.
    folder.close();
    result
}

/// The server keeps changes for an open folder between requests, so none fall in a gap.
fn follow(visit: &Visit, folder: &Subject, sink: &mut dyn FnMut(Hint)) -> Result<()> {
    let mut announce = Some(Hint::Active);
    loop {
        let slot = visit.post(folder, Request::notify(true))?;
        let early =
            visit.call.wait(|| slot.poll().map(Some).or(slot.is_deferred().then_some(None)))?;
        let early = early.map(|answer| hints(&answer?)).transpose()?;
        announce.take().into_iter().for_each(&mut *sink);
        let hints = early.map_or_else(|| hints(&slot.wait(&visit.call)?), Ok)?;
        hints.into_iter().for_each(&mut *sink);
    }
}
