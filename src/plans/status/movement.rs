//! Where a repository stood at the last status, and what has moved since.

use crate::base::disk::Stamp;
use crate::base::paths;
use crate::plans::observe::squeezed;
use crate::repo::Session;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

/// After more commits than this, few results would be left to keep.
const MAX_COMMITS: usize = 200;

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    head: String,
    commits: usize,
    uncommitted: BTreeMap<String, Edit>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Edit {
    is_in_head: bool,
    is_on_disk: bool,
    /// `None` for a file so new that it may change unseen.
    stamp: Option<Stamp>,
}

#[derive(Default)]
pub struct Movement {
    /// The new commits are the first so many of the log.
    pub commits: usize,
    /// If any work that is not committed has changed, all of it is here: it is searched as a whole for moves.
    pub paths: BTreeSet<String>,
    /// The squeezed names of the files that came or went, and of their folders.
    pub stems: BTreeSet<String>,
    pub folders: BTreeSet<String>,
}

impl Position {
    pub fn of(session: &Session, include_uncommitted: bool) -> Option<Self> {
        let now = SystemTime::now();
        let mut uncommitted = BTreeMap::new();
        for entry in if include_uncommitted {
            session.status().ok()?
        } else {
            &[]
        } {
            let path = session.repository.on_disk(&entry.path);
            let file = path.metadata().ok();
            let stamp = file
                .as_ref()
                .filter(|file| file.is_file())
                .and_then(|file| Stamp::of(&path, file, now));
            uncommitted.insert(
                entry.path.clone(),
                Edit {
                    is_in_head: entry.in_head.is_some(),
                    is_on_disk: file.is_some(),
                    stamp,
                },
            );
        }
        Some(Self {
            head: session.head.to_string(),
            commits: session.log().ok()?.size(),
            uncommitted,
        })
    }

    /// `None` unless HEAD has only gone forward, without a merge.
    pub fn movement_to(&self, today: &Self, session: &Session) -> Option<Movement> {
        let log = session.log().ok().filter(|log| log.covers_everything())?;
        let commits = (0..log.size().min(MAX_COMMITS))
            .find(|&commit| log.node(commit).commit.hash == self.head)?;
        if self.commits + commits != today.commits
            || (0..commits).any(|commit| log.node(commit).parents != [commit + 1])
        {
            return None;
        }
        let mut movement = Movement {
            commits,
            ..Movement::default()
        };
        for (path, touch) in (0..commits).flat_map(|commit| log.changes(commit)) {
            movement.add(path, touch.new.is_none() || touch.before().is_none());
        }
        let is_doubtful = today
            .uncommitted
            .values()
            .any(|edit| edit.is_on_disk && edit.stamp.is_none());
        if is_doubtful || self.uncommitted != today.uncommitted {
            for (path, edit) in self.uncommitted.iter().chain(&today.uncommitted) {
                let is_on_disk = |position: &Self| {
                    position
                        .uncommitted
                        .get(path)
                        .map_or(edit.is_in_head, |edit| edit.is_on_disk)
                };
                movement.add(path, is_on_disk(self) != is_on_disk(today));
            }
        }
        Some(movement)
    }
}

impl Movement {
    fn add(&mut self, path: &str, came_or_went: bool) {
        self.paths.insert(path.to_owned());
        if came_or_went {
            let name = paths::name(path).trim_start_matches('.');
            self.stems
                .insert(squeezed(name.split('.').next().unwrap_or(name)));
            self.folders.extend(
                paths::folder(path)
                    .split('/')
                    .filter(|name| !name.is_empty())
                    .map(squeezed),
            );
        }
    }
}
