//! The whole check of one item or plan.

use super::baseline::{self, Baseline, BaselineSource, Chosen};
use super::dependencies::{self, ChangedDependency};
use super::notes;
use super::overlap::{self, Overlap};
use super::session::Session;
use super::verdict::{FallbackReason, Severity, Verdict, WarnAt};
use crate::backlog::item::{self, Item};
use crate::changes::{Changed, Version};
use crate::disk::{self, Encoding};
use crate::error::{ErrorCode, Note, Result};
use crate::glob::GlobList;
use crate::plan::{self, Entry};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub struct Settings {
    pub cwd: Option<PathBuf>,
    pub since: Option<String>,
    pub include_uncommitted: bool,
    pub warn_at: WarnAt,
    pub ignore: GlobList,
    pub explain: bool,
    /// Set when dependencies are asked for: how long their graph may take.
    pub impact_time_ms: Option<f64>,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct ItemResult {
    /// In a scan: the item, relative to `cwd`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(flatten)]
    pub verdict: Verdict,
    pub commits_behind: Option<u32>,
    pub baseline: Baseline,
    pub overlaps: Vec<Overlap>,
    /// With `includeDependencies`. They raise `none` to `info`, and never cause a warning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_dependencies: Option<Vec<ChangedDependency>>,
    pub notes: Vec<Note>,
}

pub fn check_item(path: &Path, settings: &Settings) -> Result<ItemResult> {
    let item = Item::locate(&disk::working_directory(settings.cwd.as_deref())?.join(path))?;
    check(&item, &Session::for_item(&item, settings.cwd.as_deref()), settings)
}

/// A repository that could not be opened or read is a `fallback` with a note, not an error.
pub(super) fn check(item: &Item, session: &Result<Session>, settings: &Settings) -> Result<ItemResult> {
    let contents = item.read()?;
    let document = contents.document.filter(|text| !text.content.trim().is_empty());
    let plan = document.as_ref().map(|text| plan::read(&text.content));
    let mut notes = plan.as_ref().map_or_else(|| vec![notes::no_document()], notes::about_plan);
    if document.is_some_and(|text| text.encoding == Encoding::Latin1) {
        notes.push(notes::not_unicode());
    }
    let entries = plan.as_ref().map_or(&[][..], |plan| &plan.entries);
    let reason = match (&plan, entries) {
        (None, _) => FallbackReason::NoImpactAnalysis,
        (_, []) => FallbackReason::NoParseableTable,
        _ => FallbackReason::GitDiffFailed,
    };
    let source = match (&settings.since, &contents.recorded_hash) {
        (Some(_), _) => BaselineSource::Option,
        (None, Some(_)) => BaselineSource::Meta,
        (None, None) => BaselineSource::DocumentCommit,
    };
    let mut result = ItemResult {
        verdict: Verdict { original_hash: contents.recorded_hash, ..Verdict::fallback(reason, entries.len()) },
        baseline: Baseline { source, ..Baseline::default() },
        changed_dependencies: settings.impact_time_ms.map(|_| Vec::new()),
        notes,
        ..ItemResult::default()
    };
    match session.as_ref().map_err(Clone::clone).and_then(|session| result.compare(session, item, entries, settings)) {
        Err(error) if error.code == ErrorCode::UnknownRevision => return Err(error),
        Err(error) => result.notes.insert(0, error.into()),
        Ok(()) => {}
    }
    Ok(result)
}

impl ItemResult {
    /// Replaces the fallback verdict only at the very end, so that no failure can leave a pass.
    fn compare(&mut self, session: &Session, item: &Item, entries: &[Entry], settings: &Settings) -> Result<()> {
        self.verdict.current_hash = Some(session.head.to_string());
        let Chosen { commit, source, doubt } =
            baseline::choose(session, item, settings.since.as_deref(), self.verdict.original_hash.as_deref())?;
        self.baseline = Baseline { commit: Some(commit.to_string()), source, is_ancestor: None };
        if source == BaselineSource::Option {
            self.verdict.original_hash = Some(commit.to_string());
        }
        let is_trusted = doubt.is_none();
        self.notes.splice(0..0, doubt);
        self.notes.extend(notes::outside_repository(entries, &session.repository));
        let distance = session.distance(commit)?;
        (self.commits_behind, self.baseline.is_ancestor) = (Some(distance.behind), Some(distance.is_ancestor));
        if !distance.is_ancestor {
            self.notes.push(notes::not_an_ancestor(commit, session.repository.is_reachable(commit)?));
        }

        let own_files: Vec<String> =
            item.document.iter().chain(&item.meta).filter_map(|file| session.path_of(file)).collect();
        let mut changes = session.changes_since(commit, settings.include_uncommitted)?;
        changes.retain(|file| !settings.ignore.names(&file.path, session.repository.prefix()));
        if entries.is_empty() {
            if source != BaselineSource::DocumentCommit
                && commit == session.head
                && !changes.iter().any(is_edit_to_code)
            {
                self.conclude(Verdict::current());
            }
            return Ok(());
        }
        self.overlaps = overlap::find(session, commit, entries, &changes, settings.explain)?;
        // Ticking a box or accepting a plan does not make it stale, even if it lists its own folder.
        self.overlaps.retain(|overlap| !own_files.contains(&overlap.path));
        let paths = self.overlaps.iter().map(|overlap| overlap.path.clone()).collect();
        let mut verdict = Verdict::new(paths, changes.len(), entries.len(), settings.warn_at);
        if let Some(time_ms) = settings.impact_time_ms
            && !changes.is_empty()
        {
            let project = session.project(time_ms)?;
            let found = dependencies::find(session, project, commit, entries, &changes)?;
            if !found.is_empty() || project.pending > 0 {
                verdict = verdict.at_least(Severity::Info);
            }
            self.changed_dependencies = Some(found);
            self.notes.extend(project.incomplete().map(Note::from));
        }
        self.conclude(if is_trusted { verdict } else { verdict.distrusted(FallbackReason::GitDiffFailed) });
        Ok(())
    }

    fn conclude(&mut self, verdict: Verdict) {
        let (original_hash, current_hash) = (self.verdict.original_hash.take(), self.verdict.current_hash.take());
        self.verdict = Verdict { original_hash, current_hash, ..verdict };
    }
}

/// With nothing listed, only a baseline at HEAD with no such edit is known to be current.
fn is_edit_to_code(file: &Changed) -> bool {
    file.before != Version::Absent && !Path::new(&file.path).file_name().is_some_and(item::is_item_file)
}
