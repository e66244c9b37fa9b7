//! Committed and uncommitted changes as one list.

use crate::disk;
use crate::git::{Change, ChangeKind, ObjectId, Repository, StatusEntry};

/// Larger files are not compared for renames or line counts.
const MAX_COMPARED_BYTES: usize = 8 << 20;

/// One side of a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Absent,
    Blob(ObjectId),
    OnDisk,
}

impl From<Option<ObjectId>> for Version {
    fn from(blob: Option<ObjectId>) -> Self {
        blob.map_or(Self::Absent, Self::Blob)
    }
}

#[derive(Debug, Clone)]
pub struct Changed<'s> {
    pub path: String,
    pub before: Version,
    pub now: Version,
    /// HEAD against the commit that is compared with.
    pub committed: Option<ChangeKind>,
    /// The index and the working tree against HEAD.
    pub uncommitted: Option<&'s StatusEntry>,
    pub is_submodule: bool,
}

impl Changed<'_> {
    /// `None` when that side is too large to compare, or is not a file.
    pub fn content(&self, version: Version, repository: &Repository) -> Option<Vec<u8>> {
        match version {
            _ if self.is_submodule => None,
            Version::Absent => Some(Vec::new()),
            Version::Blob(id) => repository.blob(id, MAX_COMPARED_BYTES).ok()?,
            Version::OnDisk => disk::read_capped(&repository.root().join(&self.path), MAX_COMPARED_BYTES).ok(),
        }
    }
}

/// Both lists are sorted by path, and so is the result.
pub fn merge<'s>(repository: &Repository, committed: Vec<Change>, status: &'s [StatusEntry]) -> Vec<Changed<'s>> {
    let edited = |entry: &'s StatusEntry| Changed {
        path: entry.path.clone(),
        before: entry.in_head.into(),
        now: if is_gone(entry, repository) { Version::Absent } else { Version::OnDisk },
        committed: None,
        uncommitted: Some(entry),
        is_submodule: entry.is_submodule,
    };
    let (mut changes, mut status) = (Vec::with_capacity(committed.len() + status.len()), status.iter().peekable());
    for change in committed {
        while let Some(entry) = status.next_if(|entry| entry.path < change.path) {
            changes.push(edited(entry));
        }
        let (before, committed) = (change.old.into(), Some(change.kind()));
        changes.push(match status.next_if(|entry| entry.path == change.path) {
            Some(entry) => Changed { before, committed, ..edited(entry) },
            None => Changed {
                path: change.path,
                before,
                now: change.new.into(),
                committed,
                uncommitted: None,
                is_submodule: change.is_submodule,
            },
        });
    }
    changes.extend(status.map(edited));
    changes
}

fn is_gone(entry: &StatusEntry, repository: &Repository) -> bool {
    let is_deleted = !entry.is_untracked && entry.unstaged.or(entry.staged) == Some(ChangeKind::Deleted);
    is_deleted || (entry.is_conflicted && !repository.root().join(&entry.path).exists())
}
