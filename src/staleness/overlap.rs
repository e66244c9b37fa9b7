//! Describes the listed files that changed.

use super::changes::{Changed, Version};
use super::matching::{Matcher, Place};
use super::renames;
use super::session::Session;
use crate::error::Result;
use crate::git::{self, Commit, ObjectId};
use crate::plan::Entry;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Added,
    Modified,
    Deleted,
    Renamed,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Modified => "modified",
            Self::Deleted => "deleted",
            Self::Renamed => "renamed",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overlap {
    pub path: String,
    pub status: Status,
    pub renamed_to: Option<String>,
    pub uncommitted: bool,
    pub entry: String,
    pub line: u32,
    /// These three are filled in only on request; the counts not for binary or very large files.
    pub commits: Option<Vec<Commit>>,
    pub lines_added: Option<u32>,
    pub lines_removed: Option<u32>,
}

pub fn find(
    session: &Session,
    baseline: ObjectId,
    entries: &[Entry],
    changes: &[Changed],
    explain: bool,
) -> Result<Vec<Overlap>> {
    let place = Place { repository: &session.repository, commits: [baseline, session.head] };
    let mut matcher = Matcher::new(entries, Some(place));
    let mut listed = Vec::new();
    for file in changes {
        listed.extend(matcher.entry_for(&file.path, file.is_submodule)?.map(|entry| (file, &entries[entry])));
    }
    let vanished: Vec<&Changed> =
        listed.iter().map(|&(file, _)| file).filter(|file| file.now == Version::Absent).collect();
    let new_names = renames::pair(session, &vanished, changes);
    let paths: Vec<&str> = listed.iter().map(|(file, _)| file.path.as_str()).collect();
    let mut touches = match explain && !paths.is_empty() {
        true => session.repository.touches(baseline, session.head, &paths)?,
        false => Default::default(),
    };
    let describe = |&(file, entry): &(&Changed, &Entry)| {
        let renamed = new_names.get(file.path.as_str()).copied();
        let counts = explain.then(|| line_counts(session, file, renamed.unwrap_or(file))).flatten();
        let status = match (file.before, file.now) {
            _ if renamed.is_some() => Status::Renamed,
            (_, Version::Absent) => Status::Deleted,
            (Version::Absent, _) => Status::Added,
            _ => Status::Modified,
        };
        Overlap {
            path: file.path.clone(),
            status,
            renamed_to: renamed.map(|new| new.path.clone()),
            uncommitted: file.uncommitted,
            entry: entry.path.clone(),
            line: entry.line,
            commits: touches.remove(&file.path),
            lines_added: counts.map(|(added, _)| added),
            lines_removed: counts.map(|(_, removed)| removed),
        }
    };
    Ok(listed.iter().map(describe).collect())
}

fn line_counts(session: &Session, old: &Changed, new: &Changed) -> Option<(u32, u32)> {
    let (before, mut now) = (old.content(old.before, session)?, new.content(new.now, session)?);
    // With `core.autocrlf`, the working tree has carriage returns that git does not store.
    if new.now == Version::OnDisk && !before.contains(&b'\r') {
        now.retain(|&byte| byte != b'\r');
    }
    git::line_counts(&before, &now)
}
