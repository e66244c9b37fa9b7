//! Checks every plan beneath a folder against one open repository.

use super::check::{ItemResult, Settings, check_alone, check_together};
use super::inventory::{Read, Shelf};
use super::session::Session;
use super::verdict::Severity;
use crate::backlog::Contents;
use crate::error::{Error, ErrorCode, Result};
use crate::glob::GlobList;
use crate::{disk, parallel, plan};
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

#[derive(Serialize, JsonSchema)]
pub struct ScanResult {
    /// Worst first: broken items, then `warning`, `fallback`, `info` and `none`.
    pub items: Vec<Scanned>,
    pub summary: ScanSummary,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Scanned {
    #[schemars(extend("tsType" = "(ItemResult & { path: string })"))]
    Checked(Box<ItemResult>),
    Broken(BrokenItem),
}

/// An item that could not be checked.
#[derive(Serialize, JsonSchema)]
pub struct BrokenItem {
    pub path: String,
    pub error: Error,
}

#[derive(Serialize, JsonSchema)]
pub struct ScanSummary {
    pub total: usize,
    pub none: usize,
    pub info: usize,
    pub warning: usize,
    pub fallback: usize,
    pub errors: usize,
}

impl Scanned {
    /// `None` for a broken item.
    pub fn severity(&self) -> Option<Severity> {
        match self {
            Self::Checked(result) => Some(result.verdict.severity),
            Self::Broken(_) => None,
        }
    }
}

/// `on_progress` gets the number done and the total.
pub fn scan_items(
    folder: &Path,
    plans: Option<&GlobList>,
    settings: &Settings,
    on_progress: impl Fn(usize, usize) -> Result<()>,
) -> Result<ScanResult> {
    let cwd = disk::working_directory(settings.cwd.as_deref())?;
    let shelf = Shelf::new(disk::working_directory(Some(&cwd.join(folder)))?);
    let mut session = Session::open(&shelf.top, &cwd, settings.cwd.is_some());
    let find = || plans.map_or_else(|| shelf.find(true), |globs| Ok(shelf.matching(&cwd, globs)));
    let found = Session::warm_up(&session, settings.include_uncommitted, find)?;
    let found: Vec<(PathBuf, Result<()>)> = found.into_iter().map(|(path, layout)| (path, layout.map(drop))).collect();
    if let Ok(session) = &mut session {
        session.cover(found.iter().map(|(path, _)| path.as_path()));
        if settings.explain {
            session.cover_everything();
        }
    }
    let read_all =
        || parallel::map(&found, |(path, listed)| listed.clone().and_then(|()| shelf.read(path, plan::read)));
    let read = Session::warm_up(&session, settings.include_uncommitted, read_all);

    let is_nested =
        |path: &Path| path.ancestors().take_while(|&above| above != shelf.top).any(|above| above.join(".git").exists());
    let plans: Vec<(&PathBuf, &Result<Read>, bool)> =
        found.iter().zip(&read).map(|((path, _), read)| (path, read, is_nested(path))).collect();
    let together: Vec<&Contents> = plans
        .iter()
        .filter(|(_, _, is_nested)| !is_nested)
        .filter_map(|(_, read, _)| Some(&read.as_ref().ok()?.contents))
        .collect();
    let mut done = 0;
    let mut report = || {
        done += 1;
        on_progress(done, found.len())
    };
    let mut results = check_together(&together, &session, settings, &mut report)?.into_iter();
    let mut items = Vec::new();
    for (path, read, is_nested) in plans {
        let outcome = read.as_ref().map_err(Clone::clone).and_then(|Read { contents, progress }| {
            let result = match is_nested {
                true => {
                    check_alone(contents, &Session::for_item(&contents.item, Some(contents.item.folder())), settings)?
                }
                false => results.next().unwrap_or_default(),
            };
            Ok(ItemResult { state: Some(progress.state), ..result })
        });
        if is_nested || read.is_err() {
            report()?;
        }
        let path = disk::display_path(&cwd, path);
        items.push(match outcome {
            Ok(result) => Scanned::Checked(Box::new(ItemResult { path: Some(path), ..result })),
            Err(error) if error.code == ErrorCode::UnknownRevision => return Err(error),
            Err(error) => Scanned::Broken(BrokenItem { path, error }),
        });
    }
    items.sort_by_key(|item| match item {
        Scanned::Broken(_) => None,
        Scanned::Checked(result) => Some(Reverse((result.verdict.severity, result.overlaps.len()))),
    });
    Ok(ScanResult { summary: summarize(&items), items })
}

fn summarize(items: &[Scanned]) -> ScanSummary {
    let count = |severity| items.iter().filter(|item| item.severity() == severity).count();
    ScanSummary {
        total: items.len(),
        none: count(Some(Severity::None)),
        info: count(Some(Severity::Info)),
        warning: count(Some(Severity::Warning)),
        fallback: count(Some(Severity::Fallback)),
        errors: count(None),
    }
}
