//! Everything that differs from a baseline, committed or not, as one list.

use super::session::Session;
use crate::disk;
use crate::error::Result;
use crate::git::{ObjectId, StatusEntry};

/// Larger files are not compared for renames or line counts.
const MAX_COMPARED_BYTES: usize = 8 << 20;

/// One side of a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    Absent,
    Blob(ObjectId),
    OnDisk,
}

#[derive(Debug, Clone)]
pub struct Changed {
    pub path: String,
    pub before: Version,
    pub now: Version,
    pub uncommitted: bool,
    pub is_submodule: bool,
}

impl Changed {
    /// `None` when that side is too large to compare, or is not a file.
    pub fn content(&self, version: Version, session: &Session) -> Option<Vec<u8>> {
        match version {
            _ if self.is_submodule => None,
            Version::Absent => Some(Vec::new()),
            Version::Blob(id) => session.repository.blob(id, MAX_COMPARED_BYTES).ok()?,
            Version::OnDisk => disk::read_capped(&session.repository.root().join(&self.path), MAX_COMPARED_BYTES).ok(),
        }
    }
}

/// Sorted by path.
pub fn since(session: &Session, baseline: ObjectId, include_uncommitted: bool) -> Result<Vec<Changed>> {
    let committed = session.repository.changes(baseline, session.head)?.into_iter().map(|change| Changed {
        path: change.path,
        before: change.old.map_or(Version::Absent, Version::Blob),
        now: change.new.map_or(Version::Absent, Version::Blob),
        uncommitted: false,
        is_submodule: change.is_submodule,
    });
    let status = if include_uncommitted { session.status()? } else { &[] };
    let mut edits: Vec<Changed> = status.iter().map(|entry| uncommitted(entry, session)).collect();
    edits.sort_by(|a, b| a.path.cmp(&b.path));
    // Git gives the committed changes in order, so merging is enough.
    let (mut changes, mut edits) = (Vec::with_capacity(committed.len() + edits.len()), edits.into_iter().peekable());
    for file in committed {
        changes.extend(std::iter::from_fn(|| edits.next_if(|edit| edit.path < file.path)));
        changes.push(file);
    }
    changes.extend(edits);
    changes.dedup_by(|later, earlier| {
        let is_same = later.path == earlier.path;
        if is_same {
            (earlier.now, earlier.uncommitted) = (later.now, later.uncommitted);
        }
        is_same
    });
    Ok(changes)
}

fn uncommitted(entry: &StatusEntry, session: &Session) -> Changed {
    let is_deleted = !entry.is_untracked && entry.unstaged.or(entry.staged) == Some(crate::git::ChangeKind::Deleted);
    let is_gone = is_deleted || (entry.is_conflicted && !session.repository.root().join(&entry.path).exists());
    Changed {
        path: entry.path.clone(),
        before: entry.in_head.map_or(Version::Absent, Version::Blob),
        now: if is_gone { Version::Absent } else { Version::OnDisk },
        uncommitted: true,
        is_submodule: entry.is_submodule,
    }
}
