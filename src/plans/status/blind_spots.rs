//! The listed paths that `git status` does not show: their edits, or else a note.

use super::context::Context;
use super::notes;
use crate::base::error::{Note, Result};
use crate::base::paths;
use crate::plans::observe::{Matcher, Pattern, Starts};
use crate::repo::Session;
use crate::repo::changes;
use crate::repo::git::{ChangeKind, Indexed, Repository, StatusEntry};
use std::io::ErrorKind;

/// The listed edits inside submodules, and to files marked assume-unchanged or skip-worktree.
pub fn hidden_edits(context: &Context, matcher: &mut Matcher) -> Result<Vec<StatusEntry>> {
    let (session, mut edits) = (context.session, Vec::new());
    for file in context.unwatched()? {
        if matcher.entry_for(&file.path, file.is_submodule)?.is_some() {
            let found = session
                .hidden
                .get(file.path.clone(), || edits_of(file, session));
            edits.extend(
                found
                    .as_ref()
                    .clone()?
                    .into_iter()
                    .filter(|edit| context.counts(&edit.path)),
            );
        }
    }
    edits.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(edits)
}

fn edits_of(file: &Indexed, session: &Session) -> Result<Vec<StatusEntry>> {
    let on_disk = session.repository.on_disk(&file.path);
    if file.is_submodule {
        let inner = if on_disk.join(".git").exists() {
            Repository::open(&on_disk)?.status()?
        } else {
            Vec::new()
        };
        return Ok(inner
            .into_iter()
            .map(|edit| StatusEntry {
                path: format!("{}/{}", file.path, edit.path),
                ..edit
            })
            .collect());
    }
    let unstaged = match on_disk.symlink_metadata() {
        Ok(_)
            if file
                .id
                .is_some_and(|blob| changes::is_on_disk(blob, &file.path, &session.repository)) =>
        {
            return Ok(Vec::new());
        }
        Ok(_) => ChangeKind::Modified,
        Err(_) if session.repository.is_sparse() => return Ok(Vec::new()),
        Err(_) => ChangeKind::Deleted,
    };
    let (path, unstaged) = (file.path.clone(), Some(unstaged));
    Ok(vec![StatusEntry {
        path,
        unstaged,
        in_head: file.id,
        in_index: file.id,
        ..StatusEntry::default()
    }])
}

/// The listed paths that are on disk and cannot be compared.
pub fn unseen(
    context: &Context,
    patterns: &[Pattern],
    starts: &Starts,
    is_own: impl Fn(&str) -> bool,
) -> Result<Vec<Note>> {
    let (repository, index, status) = (
        &context.session.repository,
        context.session.index()?,
        context.session.status()?,
    );
    let (mut ignored, mut unreadable) = (Vec::new(), Vec::new());
    for path in patterns
        .iter()
        .map(|pattern| pattern.on_disk(repository, starts))
        .filter(|path| context.counts(path) && !is_own(path))
    {
        let file = repository.on_disk(&path);
        let holds_files =
            |found: std::fs::Metadata| Ok(!found.is_dir() || file.read_dir()?.next().is_some());
        let is_known = || {
            touches(index, |file| &file.path, &path) || touches(status, |edit| &edit.path, &path)
        };
        // On a disk that ignores letter case, the real path has git's spelling.
        let is_alias = || crate::base::disk::real_path(&file).is_ok_and(|real| real != file);
        match file.metadata().and_then(holds_files) {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => unreadable.push(path),
            Ok(true) if !is_known() && !is_alias() && !path.starts_with(".git/") => {
                ignored.push(path)
            }
            _ => {}
        }
    }
    Ok(notes::ignored(&ignored)
        .into_iter()
        .chain(notes::unreadable(&unreadable))
        .collect())
}

/// Whether a sorted list has the path, something beneath it, or a folder above it as one entry.
fn touches<File>(files: &[File], path_of: impl Fn(&File) -> &String, path: &str) -> bool {
    let first_from = |start: &str| {
        files
            .get(files.partition_point(|file| path_of(file).as_str() < start))
            .map(&path_of)
    };
    let mut places = path
        .match_indices('/')
        .map(|(at, _)| &path[..at])
        .chain([path]);
    first_from(&format!("{path}/")).is_some_and(|found| paths::is_beneath(found, path))
        || places.any(|place| first_from(place).is_some_and(|found| found == place))
}
