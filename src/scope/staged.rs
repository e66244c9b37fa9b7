//! Finds the files that are staged, wholly or in part, for a run that guards a commit.

use super::set_aside::SetAside;
use crate::base::disk;
use crate::base::error::{Error, ErrorCode, Note, NoteCode, Result};
use crate::repo::changes::is_on_disk;
use crate::repo::git::{ChangeKind, Repository, StatusEntry};
use rustc_hash::FxHashSet;

/// A partly staged file that is for no tool is set aside only up to this size: a tool may still read it.
const MAX_UNLISTED_BYTES: u64 = 1 << 20;

/// The staged files that are on a tool's list or set aside.
pub fn staged_among<'f>(
    status: &[StatusEntry],
    listed: &'f [String],
    aside: Option<&'f SetAside>,
) -> FxHashSet<&'f str> {
    let staged = status.iter().filter(|entry| entry.staged.is_some());
    let listed =
        staged.filter_map(|entry| Some(listed[listed.binary_search(&entry.path).ok()?].as_str()));
    listed
        .chain(
            aside
                .into_iter()
                .flat_map(SetAside::files)
                .map(|file| file.path.as_str()),
        )
        .collect()
}

/// `git status` does not compare a file that is marked assume-unchanged or skip-worktree.
pub fn mark_hidden_edits(repository: &Repository, status: &mut [StatusEntry]) -> Result<()> {
    let is_wholly_staged = |entry: &StatusEntry| {
        entry.staged.is_some() && entry.unstaged.is_none() && !entry.is_submodule
    };
    let paths: Vec<&str> = status
        .iter()
        .filter(|entry| is_wholly_staged(entry))
        .map(|entry| entry.path.as_str())
        .collect();
    for file in repository.unwatched_among(&paths)? {
        let is_edited = repository.root().join(&file.path).is_file()
            && !file
                .id
                .is_some_and(|blob| is_on_disk(blob, &file.path, repository));
        if let Ok(at) = status.binary_search_by(|entry| entry.path.cmp(&file.path))
            && is_edited
        {
            status[at].unstaged = Some(ChangeKind::Modified);
        }
    }
    Ok(())
}

pub fn partly_staged<'s>(
    repository: &Repository,
    status: &'s [StatusEntry],
    listed: &[String],
) -> Vec<&'s str> {
    let mut paths = Vec::new();
    for entry in status {
        if entry.staged.is_none()
            || entry.unstaged != Some(ChangeKind::Modified)
            || entry.is_submodule
        {
            continue;
        }
        let file = repository.root().join(&entry.path);
        let Some(found) = file.symlink_metadata().ok().filter(|found| found.is_file()) else {
            continue;
        };
        let is_cheap =
            found.len() <= MAX_UNLISTED_BYTES && !found.permissions().readonly() && !entry.is_link;
        if listed.binary_search(&entry.path).is_ok() || (is_cheap && !disk::is_out_of_bounds(&file))
        {
            paths.push(entry.path.as_str());
        }
    }
    paths
}

/// The tools of such a run see the working tree, so what they repair is not the staged text.
pub fn refuse_partly_staged(status: &[StatusEntry], listed: &[String]) -> Result<()> {
    let partly = status
        .iter()
        .filter(|entry| entry.staged.is_some() && entry.unstaged.is_some());
    let paths: Vec<String> = partly
        .map(|entry| entry.path.clone())
        .filter(|path| listed.binary_search(path).is_ok())
        .collect();
    let what = "Only partly staged, so a repair could not be staged without the other edits";
    match Note::about(
        NoteCode::PartlyStaged,
        what,
        &paths,
        "Add --staged, or leave out --restage.",
    ) {
        Some(note) => Err(Error::new(ErrorCode::PartlyStaged, note.cause, note.remedy)),
        None => Ok(()),
    }
}
