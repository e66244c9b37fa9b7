//! When a document's present wording was written. A tick or a commit must not make a stale plan look new.

use super::record_file;
use crate::base::error::Result;
use crate::base::{digest, disk, wire};
use crate::plans::backlog::Document;
use crate::plans::document::task::unnumbered;
use crate::repo::Session;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

const FOLDER: &str = "plan-dates";
const MAX_RECORD_BYTES: usize = 1024;

#[derive(PartialEq, Serialize, Deserialize)]
struct Record {
    /// A digest of the text without its boxes, bullets and numbers.
    wording: String,
    written: SystemTime,
    /// A digest of the whole text, and when that was saved.
    text: String,
    saved: SystemTime,
}

/// `is_first_version`: no commit has an earlier one, so the file's birth is that of its text.
/// The time of a document that is not committed is kept for later. If that fails, the file's own times remain.
pub fn time(
    session: &Session,
    document: &Document,
    is_first_version: bool,
    is_committed: bool,
) -> SystemTime {
    let Ok(file) = document.path.metadata() else {
        return UNIX_EPOCH;
    };
    let saved = file.modified().unwrap_or(UNIX_EPOCH);
    let born = file
        .created()
        .ok()
        .filter(|_| is_first_version && document.listing.tasks.ticked > 0);
    let written = born.map_or(saved, |born| born.min(saved));
    let place = record_file(session, FOLDER, &document.path);
    let known = load(&place);
    if known.is_none() && is_committed {
        return written;
    }
    let mut record = Record {
        wording: digest_of(&document.text),
        written,
        text: digest::sha256(document.text.as_bytes()),
        saved,
    };
    if let Some(known) = known
        .as_ref()
        .filter(|known| known.wording == record.wording)
    {
        // To save a plan again without any change says that it still holds.
        let is_confirmed = !is_committed && known.text == record.text && known.saved != saved;
        record.written = if is_confirmed { saved } else { known.written };
    }
    if !is_committed
        && known.as_ref() != Some(&record)
        && let Ok(bytes) = serde_json::to_vec(&record)
    {
        let _ = disk::write_own(&place, bytes);
    }
    record.written
}

/// A repair has turned the `old` text of a document into the `new`, which does not make the plan any younger.
pub fn keep_date(session: &Session, document: &Path, old: &str, new: &str) -> Result<()> {
    let place = record_file(session, FOLDER, document);
    let Some(known) = load(&place).filter(|known| known.wording == digest_of(old)) else {
        return Ok(());
    };
    let record = Record {
        wording: digest_of(new),
        text: digest::sha256(new.as_bytes()),
        saved: document
            .metadata()
            .and_then(|file| file.modified())
            .unwrap_or(known.saved),
        ..known
    };
    disk::write_own(&place, wire::to_json(&record)?.into_bytes())
}

fn load(place: &Path) -> Option<Record> {
    serde_json::from_slice(&disk::read_capped(place, MAX_RECORD_BYTES).ok()?).ok()
}

fn digest_of(text: &str) -> String {
    let is_status = |line: &&str| {
        line.trim_start_matches(['*', ' '])
            .get(..6)
            .is_some_and(|start| start.eq_ignore_ascii_case("status"))
    };
    let lines: Vec<&str> = text
        .lines()
        .map(unnumbered)
        .filter(|line| !line.is_empty() && !is_status(line))
        .collect();
    digest::sha256(lines.join("\n").as_bytes())
}
