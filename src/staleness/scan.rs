//! Checks every item beneath a folder against one open repository.

use super::baseline::UNKNOWN_REVISION;
use super::check::{CheckOptions, ItemReport, check};
use super::item::{Item, is_item_file, is_markdown};
use super::session::Session;
use crate::error::{Error, Result};
use crate::glob::GlobList;
use crate::{disk, parallel};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Below this, reading the whole history costs more than asking git about each item.
const MANY_ITEMS: usize = 8;
const ITEMS_BETWEEN_REPORTS: usize = 32;

pub struct Scanned {
    /// Relative to `cwd` where it lies inside.
    pub path: String,
    pub outcome: Result<ItemReport>,
}

/// Worst first. `on_progress` gets the number done and the total.
pub fn scan_items(
    folder: &Path,
    plans: Option<&GlobList>,
    options: &CheckOptions,
    mut on_progress: impl FnMut(usize, usize) -> Result<()>,
) -> Result<Vec<Scanned>> {
    let cwd = disk::working_directory(options.cwd.as_deref())?;
    let folder = disk::working_directory(Some(&cwd.join(folder)))?;
    let found: Vec<(PathBuf, Found)> = find(&folder, &cwd, plans).into_iter().collect();
    let mut session = Session::open(&folder, &cwd, options.cwd.is_some());
    if let (Ok(session), MANY_ITEMS..) = (&mut session, found.len()) {
        session.prepare_for_many(options.include_uncommitted);
    }
    let scan_one = |(path, found): &(PathBuf, Found)| {
        let outcome =
            found.listing.clone().and_then(|()| Item::locate(path)).and_then(|item| match found.nested_repository {
                true => check(&item, &Session::open(item.folder(), &cwd, false), options),
                false => check(&item, &session, options),
            });
        Scanned { path: disk::display_path(&cwd, path), outcome }
    };
    let mut scanned = Vec::new();
    for batch in found.chunks(ITEMS_BETWEEN_REPORTS) {
        for item in parallel::map(batch, scan_one) {
            if let Some(error) = item.outcome.as_ref().err().filter(|error| error.code == UNKNOWN_REVISION) {
                return Err(error.clone());
            }
            scanned.push(item);
            on_progress(scanned.len(), found.len())?;
        }
    }
    scanned.sort_by_key(|item| {
        let urgency = item.outcome.as_ref().ok().map(|report| (report.verdict.severity, report.overlaps.len()));
        Reverse((urgency.is_none(), urgency))
    });
    Ok(scanned)
}

struct Found {
    /// It lies in a repository of its own beneath the scanned folder.
    nested_repository: bool,
    /// A folder that cannot be listed may hold items, so it is reported as a broken one.
    listing: Result<()>,
}

fn find(top: &Path, cwd: &Path, plans: Option<&GlobList>) -> BTreeMap<PathBuf, Found> {
    let is_plan = |globs: &GlobList, path: &Path| {
        is_markdown(path)
            && [top, cwd].iter().any(|base| disk::relative_to(base, path).is_some_and(|path| globs.names(&path, "")))
    };
    let mut found = BTreeMap::new();
    let mut pending = vec![(top.to_owned(), false)];
    while let Some((folder, was_nested)) = pending.pop() {
        let entries = match folder.read_dir().and_then(Iterator::collect::<std::io::Result<Vec<_>>>) {
            Ok(entries) => entries,
            Err(error) => {
                let listing = Err(Error::reading(&folder, &error));
                found.insert(folder, Found { nested_repository: was_nested, listing });
                continue;
            }
        };
        let nested_repository =
            was_nested || (folder != top && entries.iter().any(|entry| entry.file_name() == ".git"));
        for entry in entries {
            let (name, path) = (entry.file_name(), entry.path());
            let item = match plans {
                _ if name == ".git" || name == "node_modules" => None,
                _ if entry.file_type().is_ok_and(|kind| kind.is_dir()) => {
                    pending.push((path, nested_repository));
                    None
                }
                Some(globs) => is_plan(globs, &path).then_some(path),
                None => is_item_file(&name).then(|| folder.clone()),
            };
            found.extend(item.map(|item| (item, Found { nested_repository, listing: Ok(()) })));
        }
    }
    found
}
