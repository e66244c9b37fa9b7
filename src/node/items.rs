//! Checking, scanning and accepting items.

use super::boundary::{export, one_or_many, read, read_options};
use super::{Note, notes};
use crate::error::Result;
use crate::glob::GlobList;
use crate::staleness::{self, FallbackReason, Severity, WarnAt};
use napi::Env;
use napi::bindgen_prelude::{Either, FnArgs, FromNapiValue, Function, Null, Object, Unknown};
use napi_derive::napi;
use serde::Deserialize;
use std::path::{Path, PathBuf};

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct CheckOptions {
    /// Where relative paths start, in the call and in the plan. Default: the current directory.
    pub cwd: Option<String>,
    /// Any revision, to compare with instead of the recorded baseline.
    pub since: Option<String>,
    /// Also examine staged, unstaged and untracked files. Default: true.
    pub include_uncommitted: Option<bool>,
    /// The number of overlapping files at which `info` becomes `warning`. Default: 4.
    pub warn_at: Option<f64>,
    /// Globs of paths that never count.
    #[serde(deserialize_with = "one_or_many")]
    pub ignore: Option<Vec<String>>,
    /// Add each overlap's commits and line counts.
    pub explain: Option<bool>,
    /// Also look for changed files that the listed files import directly.
    pub include_dependencies: Option<bool>,
    /// How long their import graph may take. Default: 30000.
    pub max_impact_time_ms: Option<f64>,
}

impl CheckOptions {
    fn read(options: Option<Unknown>) -> Result<staleness::CheckOptions> {
        let options: Self = read_options(options)?;
        Ok(staleness::CheckOptions {
            cwd: options.cwd.map(PathBuf::from),
            since: options.since,
            include_uncommitted: options.include_uncommitted.unwrap_or(true),
            warn_at: WarnAt::new(options.warn_at)?,
            ignore: GlobList::new(&options.ignore.unwrap_or_default())?,
            explain: options.explain.unwrap_or(false),
            impact_time_ms: options
                .include_dependencies
                .unwrap_or(false)
                .then_some(super::impact::time_limit(options.max_impact_time_ms)?),
        })
    }
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ScanOptions {
    /// Check the markdown plans that match, instead of item folders.
    #[napi(ts_type = "string | string[]")]
    #[serde(deserialize_with = "one_or_many")]
    pub glob: Option<Vec<String>>,
    /// Called after each item.
    #[napi(ts_type = "(done: number, total: number) => void")]
    pub on_progress: Option<serde::de::IgnoredAny>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
pub struct CwdOptions {
    /// Where relative paths start. Default: the current directory.
    pub cwd: Option<String>,
}

#[napi(object, object_from_js = false, use_nullable = true)]
pub struct Baseline {
    /// Null when there is no repository to look in.
    pub commit: Option<String>,
    #[napi(ts_type = "'option' | 'meta' | 'document-commit'")]
    pub source: &'static str,
    /// Whether HEAD descends from it.
    pub is_ancestor: Option<bool>,
}

#[napi(object, object_from_js = false)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
    pub author: String,
    /// The author date, in ISO 8601.
    pub date: String,
}

#[napi(object, object_from_js = false)]
pub struct Overlap {
    pub path: String,
    #[napi(ts_type = "'added' | 'modified' | 'deleted' | 'renamed'")]
    pub status: &'static str,
    pub renamed_to: Either<String, Null>,
    pub uncommitted: bool,
    /// The path, directory or glob in the document that covers it.
    pub entry: String,
    /// The line of that entry, counted from 1.
    pub line: u32,
    /// With `explain`: the commits that touched it since the baseline, newest first.
    pub commits: Option<Vec<Commit>>,
    /// With `explain`, unless the file is binary or over 8 MiB.
    pub lines_added: Option<u32>,
    pub lines_removed: Option<u32>,
}

#[napi(object, object_from_js = false)]
pub struct ChangedDependency {
    pub path: String,
    /// The listed files that import it.
    pub imported_by: Vec<String>,
}

#[napi(object, object_from_js = false)]
pub struct ItemResult {
    /// In a scan: the item, relative to `cwd`.
    pub path: Option<String>,
    pub stale: bool,
    #[napi(ts_type = "'none' | 'info' | 'warning' | 'fallback'")]
    pub severity: &'static str,
    pub overlapping_files: Vec<String>,
    pub changed_file_count: u32,
    pub blast_radius_file_count: u32,
    /// The recorded hash as written, or the commit that `since` names.
    pub original_hash: Either<String, Null>,
    /// HEAD.
    pub current_hash: Either<String, Null>,
    #[napi(ts_type = "'no-impact-analysis' | 'no-parseable-table' | 'git-diff-failed' | null")]
    pub fallback_reason: Either<&'static str, Null>,
    pub commits_behind: Either<u32, Null>,
    pub baseline: Baseline,
    pub overlaps: Vec<Overlap>,
    /// With `includeDependencies`. They raise `none` to `info`, and never cause a warning.
    pub changed_dependencies: Option<Vec<ChangedDependency>>,
    pub notes: Vec<Note>,
}

impl ItemResult {
    fn new(report: staleness::ItemReport, path: Option<String>) -> Self {
        let verdict = report.verdict;
        Self {
            path,
            stale: verdict.is_stale(),
            severity: verdict.severity.name(),
            overlapping_files: verdict.overlapping_files,
            changed_file_count: verdict.changed_file_count as u32,
            blast_radius_file_count: verdict.listed_file_count as u32,
            original_hash: or_null(report.original_hash),
            current_hash: or_null(report.head.map(|head| head.to_string())),
            fallback_reason: or_null(verdict.fallback_reason.map(FallbackReason::name)),
            commits_behind: or_null(report.distance.map(|distance| distance.behind)),
            baseline: Baseline {
                commit: report.baseline.map(|commit| commit.to_string()),
                source: report.source.name(),
                is_ancestor: report.distance.map(|distance| distance.is_ancestor),
            },
            overlaps: report.overlaps.into_iter().map(Overlap::from).collect(),
            changed_dependencies: report.dependencies.map(|found| {
                found
                    .into_iter()
                    .map(|found| ChangedDependency { path: found.path, imported_by: found.imported_by })
                    .collect()
            }),
            notes: notes(report.notes),
        }
    }
}

impl From<staleness::Overlap> for Overlap {
    fn from(overlap: staleness::Overlap) -> Self {
        let commit = |crate::git::Commit { hash, subject, author, date }| Commit { hash, subject, author, date };
        Self {
            path: overlap.path,
            status: overlap.status.name(),
            renamed_to: or_null(overlap.renamed_to),
            uncommitted: overlap.uncommitted,
            entry: overlap.entry,
            line: overlap.line,
            commits: overlap.commits.map(|commits| commits.into_iter().map(commit).collect()),
            lines_added: overlap.lines_added,
            lines_removed: overlap.lines_removed,
        }
    }
}

/// For a key that is always present, in a struct where others are left out when absent.
pub(super) fn or_null<T>(value: Option<T>) -> Either<T, Null> {
    value.map_or(Either::B(Null), Either::A)
}

/// Checks an item folder (`meta.json` and `impact-analysis.md`) or any markdown plan.
///
/// ```ts
/// const result = checkItem('docs/requirements/REQ-7', { explain: true });
/// console.log(formatStaleness(result, { name: 'REQ-7' }));
/// ```
#[napi(catch_unwind, ts_args_type = "path: string, options?: CheckOptions | null")]
pub fn check_item(env: &Env, path: Unknown, options: Option<Unknown>) -> napi::Result<ItemResult> {
    export(env, || {
        Ok(ItemResult::new(
            staleness::check_item(&read::<PathBuf>(path, "path")?, &CheckOptions::read(options)?)?,
            None,
        ))
    })
}

#[napi(object, object_from_js = false)]
pub struct ItemError {
    pub code: &'static str,
    pub message: String,
}

/// An item that could not be checked.
#[napi(object, object_from_js = false)]
pub struct BrokenItem {
    pub path: String,
    pub error: ItemError,
}

#[napi(object, object_from_js = false)]
#[derive(Default)]
pub struct ScanSummary {
    pub total: u32,
    pub none: u32,
    pub info: u32,
    pub warning: u32,
    pub fallback: u32,
    pub errors: u32,
}

#[napi(object, object_from_js = false)]
pub struct ScanResult {
    /// Worst first: broken items, then `warning`, `fallback`, `info` and `none`.
    #[napi(ts_type = "Array<(ItemResult & { path: string }) | BrokenItem>")]
    pub items: Vec<Either<ItemResult, BrokenItem>>,
    pub summary: ScanSummary,
}

/// Checks every item folder beneath `folder`, or the plans that match `glob`. A broken item is
/// reported and does not stop the rest.
#[napi(catch_unwind, ts_args_type = "folder?: string | null, options?: (CheckOptions & ScanOptions) | null")]
pub fn scan_items(env: &Env, folder: Unknown, options: Option<Unknown>) -> napi::Result<ScanResult> {
    export(env, || {
        let folder = read::<Option<PathBuf>>(folder, "folder")?.unwrap_or_default();
        let plans = read_options::<ScanOptions>(options)?.glob.map(|globs| GlobList::new(&globs)).transpose()?;
        let callback: Option<Function<FnArgs<(u32, u32)>, Unknown>> = match options {
            Some(options) => Object::from_unknown(options)?.get::<Option<_>>("onProgress")?.flatten(),
            None => None,
        };
        let on_progress = |done: usize, total: usize| {
            callback.as_ref().map(|callback| callback.call((done as u32, total as u32).into())).transpose()?;
            Ok(())
        };
        let mut result = ScanResult { items: Vec::new(), summary: ScanSummary::default() };
        for staleness::Scanned { path, outcome } in
            staleness::scan_items(&folder, plans.as_ref(), &CheckOptions::read(options)?, on_progress)?
        {
            let summary = &mut result.summary;
            summary.total += 1;
            *match outcome.as_ref().map(|report| report.verdict.severity) {
                Ok(Severity::None) => &mut summary.none,
                Ok(Severity::Info) => &mut summary.info,
                Ok(Severity::Warning) => &mut summary.warning,
                Ok(Severity::Fallback) => &mut summary.fallback,
                Err(_) => &mut summary.errors,
            } += 1;
            result.items.push(match outcome {
                Ok(report) => Either::A(ItemResult::new(report, Some(path))),
                Err(error) => {
                    Either::B(BrokenItem { path, error: ItemError { code: error.code, message: error.to_string() } })
                }
            });
        }
        Ok(result)
    })
}

#[napi(object, object_from_js = false, use_nullable = true)]
pub struct AcceptResult {
    /// The `meta.json` or plan that holds the hash, relative to `cwd`.
    pub file: String,
    pub commit: String,
    pub previous: Option<String>,
}

/// Records HEAD as the baseline, atomically, changing no other byte of `meta.json` or the plan.
#[napi(catch_unwind, ts_args_type = "path: string, options?: CwdOptions | null")]
pub fn accept_item(env: &Env, path: Unknown, options: Option<Unknown>) -> napi::Result<AcceptResult> {
    export(env, || {
        let options: CwdOptions = read_options(options)?;
        let accepted = staleness::accept_item(&read::<PathBuf>(path, "path")?, options.cwd.as_deref().map(Path::new))?;
        Ok(AcceptResult { file: accepted.file, commit: accepted.commit, previous: accepted.previous })
    })
}

#[napi(object, object_from_js = false)]
pub struct ListedPath {
    pub path: String,
    pub line: u32,
}

#[napi(object, object_from_js = false)]
pub struct SkippedText {
    /// A path, or a whole row if no path could be read from it.
    pub text: String,
    pub line: u32,
    #[napi(ts_type = "'excluded-section' | 'no-change' | 'only-mentioned' | 'fenced-example' | 'unreadable'")]
    pub reason: &'static str,
}

#[napi(object, object_from_js = false)]
pub struct PlanReading {
    pub files: Vec<ListedPath>,
    pub skipped: Vec<SkippedText>,
    /// False when the files were inferred from tasks and prose.
    pub has_direct_section: bool,
}

/// What is read in a plan or an item's analysis, by line, and what is skipped and why.
#[napi(catch_unwind, ts_args_type = "path: string, options?: CwdOptions | null")]
pub fn read_plan(env: &Env, path: Unknown, options: Option<Unknown>) -> napi::Result<PlanReading> {
    export(env, || {
        let options: CwdOptions = read_options(options)?;
        let plan = staleness::explain_document(&read::<PathBuf>(path, "path")?, options.cwd.as_deref().map(Path::new))?;
        let skipped =
            |skip: crate::plan::Skipped| SkippedText { text: skip.text, line: skip.line, reason: skip.reason.name() };
        Ok(PlanReading {
            files: plan.entries.into_iter().map(|entry| ListedPath { path: entry.path, line: entry.line }).collect(),
            skipped: plan.skipped.into_iter().map(skipped).collect(),
            has_direct_section: plan.has_direct_section,
        })
    })
}
