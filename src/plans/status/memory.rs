//! Keeps each plan's judgement under the git directory, until something that it depends on moves.

use super::context::Context;
use super::judge::{FindingKind, Plan};
use super::judgement::Judgement;
use super::movement::{Movement, Position};
use super::overlap::{self, Found};
use super::settings::Settings;
use crate::base::error::Result;
use crate::base::{digest, disk, paths, sealed};
use crate::config::PlanRules;
use crate::plans::backlog::Contents;
use crate::plans::backlog::baselines::Chosen;
use crate::plans::claims::Entry;
use crate::plans::observe::squeezed;
use crate::plans::progress::{State, is_spoken_of};
use crate::repo::changes::Version;
use crate::repo::{Session, consulted};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// Raise the revision with any change to what a plan is judged to be.
const HEADER: &str = concat!(
    "blast-radius-native judgements, revision 5, release ",
    env!("CARGO_PKG_VERSION"),
    ", sha256 "
);

pub struct Memory {
    file: PathBuf,
    /// The options and the configuration.
    circumstances: String,
    position: Position,
    movement: Movement,
    known: Stored,
    /// The records of this run. `None` for one that was known.
    used: Mutex<BTreeMap<String, Option<Record>>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    position: Position,
    /// By a digest of the plan's documents, its baselines and the circumstances.
    records: BTreeMap<String, Record>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    entries: Vec<Entry>,
    /// A digest of the overlaps and their notes, which are found anew each time.
    found: String,
    consulted: BTreeSet<String>,
    judgement: Judgement,
}

pub fn judge(
    context: &Context,
    memory: Option<&Memory>,
    contents: &Contents,
    state: State,
    chosen: &Chosen,
) -> Result<(Found, Judgement)> {
    let memory = memory.map(|memory| (memory, memory.key(context, contents, state, chosen)));
    if let Some((memory, key)) = &memory
        && let Some(record) = memory.known.records.get(key)
        && !memory.is_outdated(record, contents, context.session)
    {
        let found = overlap::find(context, contents, &record.entries, &chosen.origins)?;
        if digest_of(&found) == record.found {
            memory.keep(key, None);
            return Ok((found, record.judgement.clone()));
        }
    }
    let claims = contents.claims();
    let found = overlap::find(context, contents, &claims.entries, &chosen.origins)?;
    let (judgement, consulted) = consulted::during(|| {
        let plan = Plan::resolve(context, &claims, chosen)?;
        plan.named
            .files
            .keys()
            .for_each(|path| consulted::note(path));
        Judgement::of(&plan, state, &found.overlaps)
    });
    let judgement = judgement?;
    if let Some((memory, key)) = &memory {
        let record = Record {
            entries: claims.entries,
            found: digest_of(&found),
            consulted,
            judgement: judgement.clone(),
        };
        memory.keep(key, Some(record));
    }
    Ok((found, judgement))
}

impl Memory {
    /// `None` where too little would be gained, or where a server may not read all of the repository.
    pub fn load(session: &Session, settings: &Settings, rules: &PlanRules) -> Option<Self> {
        let is_whole = session
            .log_if_read()
            .is_some_and(|log| log.covers_everything());
        if !settings.remembers || !is_whole || disk::is_out_of_bounds(session.repository.root()) {
            return None;
        }
        let file = session.repository.private_folder().join("status-cache");
        let position = Position::of(session, settings.include_uncommitted)?;
        let stored: Option<Stored> =
            sealed::load(&file, HEADER).and_then(|body| serde_json::from_slice(&body).ok());
        let (movement, known) = stored
            .and_then(|stored| Some((stored.position.movement_to(&position, session)?, stored)))
            .unwrap_or_default();
        let cwd = disk::working_directory(settings.cwd.as_deref()).ok()?;
        let circumstances = format!(
            "{:?}",
            (
                cwd,
                settings.include_uncommitted,
                settings.explain,
                &settings.ignore,
                rules,
                session.branch()
            )
        );
        Some(Self {
            file,
            circumstances,
            position,
            movement,
            known,
            used: Mutex::default(),
        })
    }

    /// Only the plans of this run are kept, which bounds the size.
    pub fn save(mut self) {
        let used = self
            .used
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        if self.position == self.known.position && used.values().all(Option::is_none) {
            return;
        }
        let mut records = BTreeMap::new();
        for (key, record) in used {
            records.extend(
                record
                    .or_else(|| self.known.records.remove(&key))
                    .map(|record| (key, record)),
            );
        }
        if let Ok(body) = serde_json::to_vec(&Stored {
            position: self.position,
            records,
        }) {
            sealed::save(&self.file, HEADER, &body);
        }
    }

    fn key(&self, context: &Context, contents: &Contents, state: State, chosen: &Chosen) -> String {
        let session = context.session;
        let documents: Vec<_> = contents
            .documents
            .iter()
            .map(|document| (&document.path, digest::sha256(document.text.as_bytes())))
            .collect();
        let beside = session
            .path_of(&contents.item.path)
            .filter(|_| contents.item.is_folder)
            .map(|folder| session.names_on_disk(&folder));
        let place = (
            &contents.item.path,
            contents.item.starts(session).first().to_owned(),
            beside,
        );
        let key = (
            &self.circumstances,
            place,
            documents,
            state,
            chosen.oldest,
            &chosen.origins,
            chosen.listed_in,
        );
        digest::sha256(format!("{key:?}").as_bytes())
    }

    fn keep(&self, key: &str, record: Option<Record>) {
        self.used
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key.to_owned(), record);
    }

    fn is_outdated(&self, record: &Record, contents: &Contents, session: &Session) -> bool {
        let Movement {
            commits,
            paths,
            stems,
            folders,
        } = &self.movement;
        if paths.iter().any(|path| record.consulted.contains(path))
            || is_spoken_of(contents, session, *commits)
        {
            return true;
        }
        // Whether a name is anywhere is asked of all files.
        let mut unknown = record
            .judgement
            .findings
            .iter()
            .flatten()
            .filter(|finding| finding.is_mistake());
        let has_come = |name: &str| {
            paths.iter().any(|path| {
                session
                    .source(path, Version::OnDisk)
                    .is_some_and(|source| source.text.contains(name))
            })
        };
        if unknown.any(|finding| {
            has_come(
                finding
                    .symbol
                    .as_deref()
                    .unwrap_or(paths::stem(&finding.path)),
            )
        }) {
            return true;
        }
        if stems.is_empty() {
            return false;
        }
        // A file that comes or goes may change what a path means, where one has moved, or which is nearest.
        let mut findings = record.judgement.findings.iter().flatten();
        let folders = folders
            .iter()
            .filter(|_| record.entries.iter().any(Entry::is_wide));
        let texts: Vec<String> = contents
            .documents
            .iter()
            .map(|document| squeezed(&document.text))
            .collect();
        findings.any(|finding| matches!(finding.kind, FindingKind::FileGone | FindingKind::Missing))
            || stems
                .iter()
                .chain(folders)
                .any(|name| texts.iter().any(|text| text.contains(name)))
    }
}

fn digest_of(found: &Found) -> String {
    digest::sha256(&serde_json::to_vec(&(&found.overlaps, &found.notes)).unwrap_or_default())
}
