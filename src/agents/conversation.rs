//! What the hooks remember of one conversation in one checkout: what was there before it, and its last stop.

use super::approval::forget_old;
use crate::base::error::Result;
use crate::base::{digest, disk, parallel, wire};
use crate::repo::git::Repository;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

const MAX_RECORD_BYTES: usize = 64 << 20;
/// Larger files are told apart by size and time.
const MAX_HASHED_BYTES: usize = 16 << 20;

/// Stands for HEAD among the marks, since on the base branch a commit leaves no changed file.
pub const HEAD: &str = "";

/// Each changed file with a mark of its content.
pub type Marks = BTreeMap<String, String>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    /// The changes that are not this conversation's.
    pub earlier: Marks,
    /// All changes, as they were at the last stop that was checked.
    pub checked: Option<Marks>,
    /// All changes, as they were when the agent fell idle. `None` while it works, and after an interruption.
    pub idle: Option<Marks>,
    /// Our last answer to a stop sent the agent back to work.
    pub has_blocked: bool,
    /// What the user should hear if the agent then stops without a change.
    pub faults: String,
}

/// While one is held, another hook for the same conversation waits.
pub struct Conversation {
    pub record: Record,
    pub is_new: bool,
    file: PathBuf,
    _lock: Option<File>,
}

fn file_of(repository: &Repository, session: &str) -> PathBuf {
    let name = &digest::sha256(session.as_bytes())[..12];
    repository
        .private_folder()
        .join(format!("conversations/{name}.json"))
}

impl Conversation {
    pub fn is_known(repository: &Repository, session: &str) -> bool {
        file_of(repository, session).exists()
    }

    pub fn open(repository: &Repository, session: &str) -> Self {
        let file = file_of(repository, session);
        let folder = file.parent().unwrap_or(&file);
        let lock = disk::create_folder(folder)
            .ok()
            .and_then(|()| File::create(file.with_extension("lock")).ok());
        let lock = lock.filter(|lock| lock.lock().is_ok());
        let record = disk::read_capped(&file, MAX_RECORD_BYTES)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if record.is_none() {
            forget_old(folder);
        }
        Self {
            is_new: record.is_none(),
            record: record.unwrap_or_default(),
            file,
            _lock: lock,
        }
    }

    /// On a resume, what changed since the last stop was not the agent's doing either.
    pub fn begin(&mut self, now: Marks, is_resumed: bool) {
        match self.record.checked.as_ref().filter(|_| is_resumed) {
            Some(checked) => self.record.earlier.extend(
                now.into_iter()
                    .filter(|(path, mark)| checked.get(path) != Some(mark)),
            ),
            None if is_resumed && !self.is_new => {}
            None => {
                self.record = Record {
                    earlier: now,
                    ..Record::default()
                }
            }
        }
    }

    /// What changed while the agent was idle is the user's.
    pub fn begin_turn(&mut self, now: Marks) {
        let Some(idle) = self.record.idle.take() else {
            return;
        };
        for (path, mark) in &now {
            if path != HEAD && idle.get(path) != Some(mark) {
                self.record.earlier.insert(path.clone(), mark.clone());
            }
        }
        if self.record.checked.as_ref() == Some(&idle) {
            self.record.checked = Some(now);
        }
    }

    /// The changed files that are still as the conversation found them.
    pub fn not_its_own(&self, now: &Marks) -> BTreeSet<String> {
        let same = now
            .iter()
            .filter(|(path, mark)| self.record.earlier.get(*path) == Some(mark));
        same.map(|(path, _)| path.clone()).collect()
    }

    pub fn save(&self) -> Result<()> {
        disk::write_own(&self.file, wire::to_json(&self.record)?.into_bytes())
    }
}

pub fn marks(root: &Path, paths: &[&str]) -> Marks {
    let mark = |file: &Path| match disk::read_capped(file, MAX_HASHED_BYTES) {
        Ok(bytes) => digest::sha256(&bytes)[..32].to_owned(),
        Err(_) => format!(
            "{:?}",
            file.symlink_metadata()
                .ok()
                .map(|found| (found.len(), found.modified().ok()))
        ),
    };
    parallel::map(paths, |&path| (path.to_owned(), mark(&root.join(path))))
        .into_iter()
        .collect()
}
