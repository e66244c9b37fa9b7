//! The version of a file in which a plan counted its lines. Numbers that were revised count in a later one.

use super::{dating, lines, record_file, written};
use crate::base::error::Result;
use crate::base::{disk, wire};
use crate::plans::backlog::Document;
use crate::plans::claims::{CitedLines, citations};
use crate::plans::document::skeleton;
use crate::repo::Session;
use crate::repo::changes::Version;
use crate::repo::git::ObjectId;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::UNIX_EPOCH;

const FOLDER: &str = "plan-counts";
const MAX_RECORD_BYTES: usize = 64 << 20;

pub enum Counted {
    /// In the plan's baseline.
    AtOrigin,
    In(ObjectId),
    Today,
    /// In this text, which git may never have had.
    Kept(String),
}

/// The ranges that a repair wrote, with the file as it was then.
#[derive(Serialize, Deserialize)]
pub struct Recount {
    pub file: String,
    pub ranges: Vec<CitedLines>,
    pub text: String,
    /// A later baseline replaces it.
    pub head: String,
}

pub struct Counter<'c> {
    session: &'c Session,
    document: &'c Document,
    recounts: Vec<Recount>,
}

impl<'c> Counter<'c> {
    pub fn new(session: &'c Session, document: &'c Document) -> Self {
        Self {
            session,
            document,
            recounts: load(session, &document.path),
        }
    }

    /// `range` of `file` is cited on line `number` of the document.
    pub fn counted(
        &self,
        number: u32,
        range: CitedLines,
        file: &str,
        origin: ObjectId,
    ) -> Result<Counted> {
        let session = self.session;
        let log = session.log()?;
        let is_later = |commit: ObjectId| {
            log.after(origin)
                .zip(log.number(commit))
                .is_some_and(|(after, number)| after.has(number))
        };
        let is_current = |recount: &Recount| {
            session
                .resolve(&recount.head)
                .ok()
                .flatten()
                .is_some_and(|head| head == origin || is_later(head))
        };
        if let Some(recount) = self.recounts.iter().find(|recount| {
            recount.file == file && recount.ranges.contains(&range) && is_current(recount)
        }) {
            return Ok(Counted::Kept(recount.text.clone()));
        }
        let shape = skeleton(
            self.document
                .text
                .lines()
                .nth(number as usize - 1)
                .unwrap_or_default(),
        );
        let cites = |line: &str| {
            citations(line)
                .iter()
                .any(|citation| citation.lines == range)
        };
        // After a repair, one line may have the numbers that another had.
        let has_line = |text: &str| match text.lines().nth(number as usize - 1) {
            Some(line) if skeleton(line) == shape => cites(line),
            _ => text.lines().any(cites),
        };
        let path = session.path_of(&self.document.path).unwrap_or_default();
        let commit = match lines::written_in(session, &path, has_line)? {
            Some(written) if written.is_revision => log
                .number(written.commit)
                .map_or(origin, |number| dating::of_commit(&log, number).commit),
            Some(_) => origin,
            None => {
                let time = written::time(
                    session,
                    self.document,
                    session.blob_in_head(&path)?.is_none(),
                    false,
                );
                let saved = session
                    .repository
                    .root()
                    .join(file)
                    .metadata()
                    .and_then(|file| file.modified());
                if session.version_today(file, true)? == Version::OnDisk
                    && saved.unwrap_or(UNIX_EPOCH) < time
                {
                    return Ok(Counted::Today);
                }
                dating::at_time(session, &log, time).0
            }
        };
        Ok(if is_later(commit) {
            Counted::In(commit)
        } else {
            Counted::AtOrigin
        })
    }
}

/// Notes what a repair wrote into a document, whose `text` it is now.
pub fn keep_counts(
    session: &Session,
    document: &Path,
    text: &str,
    mut recounts: Vec<Recount>,
) -> Result<()> {
    if recounts.is_empty() {
        return Ok(());
    }
    let cited: Vec<CitedLines> = text
        .lines()
        .flat_map(citations)
        .map(|citation| citation.lines)
        .collect();
    // The first that has a range is the one that counts.
    for mut earlier in load(session, document) {
        earlier.ranges.retain(|range| cited.contains(range));
        if !earlier.ranges.is_empty() {
            recounts.push(earlier);
        }
    }
    disk::write_own(
        &record_file(session, FOLDER, document),
        wire::to_json(&recounts)?.into_bytes(),
    )
}

fn load(session: &Session, document: &Path) -> Vec<Recount> {
    let bytes = disk::read_capped(&record_file(session, FOLDER, document), MAX_RECORD_BYTES)
        .unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}
