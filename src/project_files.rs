//! Lists the files of a project, without what `.gitignore` excludes.

use crate::deadline::{Deadline, OutOfTime};
use crate::disk;
use crate::git::Repository;
use std::path::Path;

/// Sorted and relative to `folder`, which is a real path. Some may be links, or no longer on disk.
pub fn list(folder: &Path, deadline: &Deadline) -> Result<Vec<String>, OutOfTime> {
    let from_git = Repository::open(folder).ok().and_then(|repository| {
        let inside = |path: String| path.strip_prefix(repository.prefix()).map(str::to_owned);
        Some(repository.files().ok()?.into_iter().filter_map(inside).collect::<Vec<_>>())
    });
    // Git lists nothing in a folder that it ignores as a whole.
    from_git.filter(|files| !files.is_empty()).map_or_else(|| walk(folder, deadline), Ok)
}

/// Like [`list`], without asking git.
pub fn walk(folder: &Path, deadline: &Deadline) -> Result<Vec<String>, OutOfTime> {
    let mut builder = ignore::WalkBuilder::new(folder);
    builder
        .hidden(false)
        .parents(false)
        .ignore(false)
        .require_git(false)
        .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "node_modules");
    let mut files = Vec::new();
    for entry in builder.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())) {
        deadline.check()?;
        files.extend(disk::relative_to(folder, entry.path()));
    }
    files.sort_unstable();
    Ok(files)
}
