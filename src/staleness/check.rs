//! The whole check of one item or plan.

use super::baseline::{self, Baseline, Source, UNKNOWN_REVISION};
use super::changes::{self, Changed, Version};
use super::dependencies::{self, ChangedDependency};
use super::item::{self, Item};
use super::notes;
use super::overlap::{self, Overlap};
use super::session::Session;
use super::verdict::{FallbackReason, Severity, Verdict, WarnAt};
use crate::disk::{self, Encoding};
use crate::error::{Note, Result};
use crate::git::{Distance, ObjectId};
use crate::glob::GlobList;
use crate::plan::{self, Entry};
use std::path::{Path, PathBuf};

pub struct CheckOptions {
    pub cwd: Option<PathBuf>,
    pub since: Option<String>,
    pub include_uncommitted: bool,
    pub warn_at: WarnAt,
    pub ignore: GlobList,
    pub explain: bool,
    /// Set when dependencies are asked for: how long their graph may take.
    pub impact_time_ms: Option<f64>,
}

pub struct ItemReport {
    pub verdict: Verdict,
    /// As recorded, or the commit that `since` names.
    pub original_hash: Option<String>,
    pub head: Option<ObjectId>,
    pub baseline: Option<ObjectId>,
    pub source: Source,
    pub distance: Option<Distance>,
    pub overlaps: Vec<Overlap>,
    pub dependencies: Option<Vec<ChangedDependency>>,
    pub notes: Vec<Note>,
}

pub fn check_item(path: &Path, options: &CheckOptions) -> Result<ItemReport> {
    let item = Item::locate(&disk::working_directory(options.cwd.as_deref())?.join(path))?;
    check(&item, &Session::for_item(&item, options.cwd.as_deref()), options)
}

/// A repository that could not be opened or read is a `fallback` with a note, not an error.
pub(super) fn check(item: &Item, session: &Result<Session>, options: &CheckOptions) -> Result<ItemReport> {
    let contents = item.read()?;
    let document = contents.document.filter(|text| !text.content.trim().is_empty());
    let plan = document.as_ref().map(|text| plan::read(&text.content));
    let mut notes = plan.as_ref().map_or_else(|| vec![notes::no_document()], notes::about_plan);
    notes.extend(document.filter(|text| text.encoding == Encoding::Latin1).map(|_| notes::not_unicode()));
    let entries = plan.as_ref().map_or(&[][..], |plan| &plan.entries);
    let reason = match (&plan, entries) {
        (None, _) => FallbackReason::NoImpactAnalysis,
        (_, []) => FallbackReason::NoParseableTable,
        _ => FallbackReason::GitDiffFailed,
    };
    let source = match (&options.since, &contents.recorded_hash) {
        (Some(_), _) => Source::Option,
        (None, Some(_)) => Source::Meta,
        (None, None) => Source::DocumentCommit,
    };
    let mut report = ItemReport {
        verdict: Verdict::fallback(reason, entries.len()),
        original_hash: contents.recorded_hash,
        head: None,
        baseline: None,
        source,
        distance: None,
        overlaps: Vec::new(),
        dependencies: options.impact_time_ms.map(|_| Vec::new()),
        notes,
    };
    match session.as_ref().map_err(Clone::clone).and_then(|session| report.compare(session, item, entries, options)) {
        Err(error) if error.code == UNKNOWN_REVISION => return Err(error),
        Err(error) => report.notes.insert(0, error.into()),
        Ok(()) => {}
    }
    Ok(report)
}

impl ItemReport {
    /// Replaces the fallback verdict only at the very end, so that no failure can leave a pass.
    fn compare(&mut self, session: &Session, item: &Item, entries: &[Entry], options: &CheckOptions) -> Result<()> {
        self.head = Some(session.head);
        let Baseline { commit, source, doubt } =
            baseline::choose(session, item, options.since.as_deref(), self.original_hash.as_deref())?;
        (self.baseline, self.source) = (Some(commit), source);
        if source == Source::Option {
            self.original_hash = Some(commit.to_string());
        }
        let is_trusted = doubt.is_none();
        self.notes.splice(0..0, doubt);
        self.notes.extend(notes::outside_repository(entries, &session.repository));
        let distance = *self.distance.insert(session.distance(commit)?);
        if !distance.is_ancestor {
            self.notes.push(notes::not_an_ancestor(commit, session.repository.is_reachable(commit)?));
        }

        let own_files: Vec<String> =
            item.document.iter().chain(&item.meta).filter_map(|file| session.path_of(file)).collect();
        let mut changes = changes::since(session, commit, options.include_uncommitted)?;
        changes.retain(|file| !options.ignore.names(&file.path, session.repository.prefix()));
        if entries.is_empty() {
            if source != Source::DocumentCommit && commit == session.head && !changes.iter().any(is_edit_to_code) {
                self.verdict = Verdict::CURRENT;
            }
            return Ok(());
        }
        self.overlaps = overlap::find(session, commit, entries, &changes, options.explain)?;
        // Ticking a box or accepting a plan does not make it stale, even if it lists its own folder.
        self.overlaps.retain(|overlap| !own_files.contains(&overlap.path));
        let paths = self.overlaps.iter().map(|overlap| overlap.path.clone()).collect();
        let mut verdict = Verdict::new(paths, changes.len(), entries.len(), options.warn_at);
        if let Some(time_ms) = options.impact_time_ms.filter(|_| !changes.is_empty()) {
            let project = session.project(time_ms)?;
            let found = self.dependencies.insert(dependencies::find(session, project, commit, entries, &changes)?);
            if !found.is_empty() || project.pending > 0 {
                verdict.severity = verdict.severity.max(Severity::Info);
            }
            self.notes.extend(project.incomplete().map(Note::from));
        }
        self.verdict = if is_trusted { verdict } else { verdict.distrusted(FallbackReason::GitDiffFailed) };
        Ok(())
    }
}

/// With nothing listed, only a baseline at HEAD with no such edit is known to be current.
fn is_edit_to_code(file: &Changed) -> bool {
    file.before != Version::Absent && !Path::new(&file.path).file_name().is_some_and(item::is_item_file)
}
