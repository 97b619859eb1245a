//! Takes a file from the loader through a parser to the deal and the cache.

use std::time::Instant;

use briefcase_deal::{File, Link, Outcome, Ticket};
use briefcase_document::Format;
use briefcase_loader::{Error, ErrorKind, Priority};
use bytes::Bytes;

use super::{Alarm, FIRST_RETRY, LINK_EVERY, Message, Server, Subject};
use crate::failure::{failure, is_refusal, problem};
use crate::fetch::fetch;
use crate::keeper::Order;
use crate::lanes::Urgency;

/// A file on its way in.
pub(super) struct Reading {
    file: File,
    urgency: Urgency,
    /// None while it waits for the link to return.
    request: Option<briefcase_loader::Ticket>,
    /// Since when it has been out of reach although the folder answers.
    unreachable_since: Option<Instant>,
}

impl Server<'_> {
    pub(super) fn load(&mut self, ticket: Ticket, file: File, is_urgent: bool) {
        let urgency = Urgency::new(is_urgent);
        let (parsers, sender) = (self.parsers.clone(), self.sender.clone());
        let (path, is_cached, parse_urgency) =
            (file.path.clone(), self.keeper.is_some(), urgency.clone());
        let fetched = move |bytes: Result<Bytes, Error>| match bytes {
            Err(error) => drop(sender.send(Message::NotFetched(ticket, error))),
            Ok(bytes) => parsers.parse(parse_urgency, path, bytes.clone(), move |outcome| {
                // A PDF's pages are drawn from its bytes, offline too.
                let is_pdf =
                    outcome.document().is_ok_and(|document| document.format() == Format::Pdf);
                let original = if is_cached && is_pdf { bytes } else { Bytes::new() };
                let _ = sender.send(Message::Parsed(ticket, outcome, original));
            }),
        };
        let request = Some(fetch(&self.loader, &file, is_urgent, fetched));
        self.readings.insert(ticket, Reading { file, urgency, request, unreachable_since: None });
    }

    pub(super) fn hurry(&mut self, ticket: Ticket) {
        if let Some(reading) = self.readings.get(&ticket) {
            reading.urgency.raise();
            reading.request.iter().for_each(|request| request.promote(Priority::Click));
            self.parsers.hurry();
        }
    }

    pub(super) fn abandon(&mut self, ticket: Ticket) {
        if let Some(request) = self.readings.remove(&ticket).and_then(|reading| reading.request) {
            request.cancel();
        }
    }

    pub(super) fn parsed(&mut self, ticket: Ticket, outcome: Outcome, original: Bytes) {
        let Some(Reading { file, .. }) = self.readings.remove(&ticket) else { return };
        let is_lasting = self.deal.loaded(ticket, &file.path, outcome.clone());
        // The old entry is forgotten, if it must be, before the new one is stored.
        self.follow_up();
        if is_lasting {
            self.keep(Order::Store { file, outcome, original });
        } else if self.options.watch {
            self.set_alarm(Alarm::Retry, self.retry_after);
        }
        self.set_alarm(Alarm::LinkDocuments, LINK_EVERY);
    }

    pub(super) fn not_fetched(&mut self, ticket: Ticket, error: &Error) {
        let Some(reading) = self.readings.get_mut(&ticket) else { return };
        let is_alone = matches!(self.subject, Subject::File(_));
        if is_alone && error.kind() == ErrorKind::Unreachable {
            return self.fall_back(error);
        }
        if is_alone || is_refusal(error) {
            return self.deal.fail(failure(error));
        }
        if error.kind() == ErrorKind::Unreachable {
            reading.request = None;
            if self.outbox.snapshot.load().link == Link::Offline {
                return self.set_alarm(Alarm::Resume, FIRST_RETRY);
            }
            // One file can be out of reach alone, behind a link to another server.
            let since = reading.unreachable_since.get_or_insert_with(Instant::now);
            if let Some(left) = self.options.patience.checked_sub(since.elapsed()) {
                return self.set_alarm(Alarm::Resume, left.min(FIRST_RETRY));
            }
        }
        if let (Some(watcher), ErrorKind::NotFound | ErrorKind::Changed) =
            (&self.watcher, error.kind())
        {
            watcher.check(reading.file.path.as_str());
        }
        self.parsed(ticket, problem(error).into(), Bytes::new());
    }

    /// Submits again the reads that found the link down, in their first order.
    pub(super) fn resume(&mut self) {
        let mut parked: Vec<_> =
            self.readings.extract_if(|_, reading| reading.request.is_none()).collect();
        parked.sort_by_key(|(ticket, _)| *ticket);
        for (ticket, Reading { file, urgency, unreachable_since, .. }) in parked {
            self.load(ticket, file, urgency.is_urgent());
            self.readings.entry(ticket).and_modify(|new| new.unreachable_since = unreachable_since);
        }
    }
}
