//! Finds the items beneath a folder.

use super::item::{is_item_file, is_markdown};
use crate::disk::{self, Ignored, Unlisted};
use crate::error::Result;
use crate::glob::GlobList;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Item folders, or else the plans that match `plans`. A folder that cannot be listed may hold
/// items, so it comes with its error.
pub fn beneath(top: &Path, cwd: &Path, plans: Option<&GlobList>) -> BTreeMap<PathBuf, Result<()>> {
    let is_plan = |globs: &GlobList, path: &Path| {
        is_markdown(path)
            && [top, cwd].iter().any(|base| disk::relative_to(base, path).is_some_and(|path| globs.names(&path, "")))
    };
    let mut found = BTreeMap::new();
    for file in disk::walk(top, Ignored::Include) {
        match (file, plans) {
            (Err(Unlisted { folder, error }), _) => found.insert(folder, Err(error)),
            (Ok(file), Some(globs)) if is_plan(globs, &file) => found.insert(file, Ok(())),
            (Ok(file), None) if file.file_name().is_some_and(is_item_file) => {
                found.insert(file.parent().unwrap_or(top).to_owned(), Ok(()))
            }
            _ => None,
        };
    }
    found
}
