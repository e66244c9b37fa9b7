//! Checks every item beneath a folder against one open repository.

use super::check::{ItemResult, Settings, check};
use super::session::Session;
use super::verdict::Severity;
use crate::backlog::find;
use crate::backlog::item::Item;
use crate::error::{Error, ErrorCode, Result};
use crate::glob::GlobList;
use crate::{disk, parallel};
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// Below this, reading the whole history costs more than asking git about each item.
const MANY_ITEMS: usize = 8;
const ITEMS_BETWEEN_REPORTS: usize = 32;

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
    let folder = disk::working_directory(Some(&cwd.join(folder)))?;
    let found: Vec<(PathBuf, Result<()>)> = find::beneath(&folder, &cwd, plans).into_iter().collect();
    let mut session = Session::open(&folder, &cwd, settings.cwd.is_some());
    if let (Ok(session), MANY_ITEMS..) = (&mut session, found.len()) {
        session.prepare_for_many(settings.include_uncommitted);
    }
    let check_one = |path: &Path| {
        let item = Item::locate(path)?;
        let is_in_nested_repository =
            path.ancestors().take_while(|&above| above != folder).any(|above| above.join(".git").exists());
        if is_in_nested_repository {
            return check(&item, &Session::open(item.folder(), &cwd, false), settings);
        }
        check(&item, &session, settings)
    };
    let mut items = Vec::new();
    for batch in found.chunks(ITEMS_BETWEEN_REPORTS) {
        let outcomes = parallel::map(batch, |(path, listed)| listed.clone().and_then(|()| check_one(path)));
        for ((path, _), outcome) in batch.iter().zip(outcomes) {
            let path = disk::display_path(&cwd, path);
            items.push(match outcome {
                Ok(result) => Scanned::Checked(Box::new(ItemResult { path: Some(path), ..result })),
                Err(error) if error.code == ErrorCode::UnknownRevision => return Err(error),
                Err(error) => Scanned::Broken(BrokenItem { path, error }),
            });
            on_progress(items.len(), found.len())?;
        }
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
