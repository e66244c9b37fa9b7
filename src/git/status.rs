//! The state of the index and the working tree.

use super::command::{fields, lossy};
use super::id::ObjectId;
use super::repository::Repository;
use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StatusEntry {
    pub path: String,
    /// The index against HEAD.
    pub staged: Option<ChangeKind>,
    /// The working tree against the index.
    pub unstaged: Option<ChangeKind>,
    pub is_untracked: bool,
    pub is_conflicted: bool,
    /// Also a repository nested in the working tree that git does not track.
    pub is_submodule: bool,
    pub in_head: Option<ObjectId>,
}

impl Repository {
    /// Every path that differs from HEAD, without ignored files. One that was removed from the
    /// index and is still on disk appears twice.
    pub fn status(&self) -> Result<Vec<StatusEntry>> {
        let status =
            self.slow_git("status --porcelain=v2 -z --untracked-files=all --no-renames --ignore-submodules=dirty");
        Ok(fields(&status.output()?).filter_map(|record| parse(&lossy(record))).collect())
    }
}

fn parse(record: &str) -> Option<StatusEntry> {
    let (kind, rest) = record.split_once(' ')?;
    let columns = match kind {
        "?" => {
            let path = rest.trim_end_matches('/').to_owned();
            return Some(StatusEntry {
                is_submodule: rest.ends_with('/'),
                path,
                is_untracked: true,
                ..StatusEntry::default()
            });
        }
        "1" => 8,
        "u" => 10,
        _ => return None,
    };
    let columns: Vec<&str> = rest.splitn(columns, ' ').collect();
    let is_conflicted = kind == "u";
    let side = |index: usize| match columns[0].as_bytes().get(index)? {
        _ if is_conflicted => None,
        b'.' => None,
        b'A' => Some(ChangeKind::Added),
        b'D' => Some(ChangeKind::Deleted),
        _ => Some(ChangeKind::Modified),
    };
    Some(StatusEntry {
        path: (*columns.last()?).to_owned(),
        staged: side(0),
        unstaged: side(1),
        is_untracked: false,
        is_conflicted,
        is_submodule: columns.get(1)?.starts_with('S'),
        in_head: ObjectId::parse(columns.get(if is_conflicted { 7 } else { 5 })?),
    })
}
