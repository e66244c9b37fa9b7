//! Describes the listed files that changed.

use super::session::Session;
use crate::changes::{Changed, Version, renames};
use crate::error::Result;
use crate::git::{self, Commit, ObjectId};
use crate::listing::{Matcher, Place};
use crate::plan::Entry;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "OverlapStatus")]
pub enum Status {
    Added,
    Modified,
    Deleted,
    Renamed,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overlap {
    pub path: String,
    pub status: Status,
    pub renamed_to: Option<String>,
    pub uncommitted: bool,
    /// The path, directory or glob in the document that covers it.
    pub entry: String,
    /// The line of that entry, counted from 1.
    pub line: u32,
    /// With `explain`: the commits that touched it since the baseline, newest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commits: Option<Vec<Commit>>,
    /// With `explain`, unless the file is binary or over 8 MiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines_added: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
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
    let new_names = renames::pair(&session.repository, &session.fingerprints, &vanished, changes);
    let paths: Vec<&str> = listed.iter().map(|(file, _)| file.path.as_str()).collect();
    let mut touches = if explain && !paths.is_empty() {
        session.repository.touches(baseline, session.head, &paths)?
    } else {
        Default::default()
    };
    let describe = |&(file, entry): &(&Changed, &Entry)| {
        let renamed = new_names.get(file.path.as_str()).copied();
        let counts = if explain { line_counts(session, file, renamed.unwrap_or(file)) } else { None };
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
            uncommitted: file.uncommitted.is_some(),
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
    let (before, mut now) = (old.content(old.before, &session.repository)?, new.content(new.now, &session.repository)?);
    // With `core.autocrlf`, the working tree has carriage returns that git does not store.
    if new.now == Version::OnDisk && !before.contains(&b'\r') {
        now.retain(|&byte| byte != b'\r');
    }
    git::line_counts(&before, &now)
}
