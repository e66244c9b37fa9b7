//! The edit functions and their response.

use super::boundary::{Job, export, read, read_options};
use super::edit_request::{self, ApplyOptions, ChangeRequest};
use super::impact::ImpactResult;
use super::items::or_null;
use super::reports::FormatOptions;
use crate::edit::{self, Response, report};
use napi::Env;
use napi::bindgen_prelude::{AsyncTask, Either, Null, Unknown};
use napi_derive::napi;
use std::time::Instant;

#[napi(object, object_from_js = false, use_nullable = true)]
pub struct EditCandidate {
    pub path: Option<String>,
    pub line: u32,
    pub end_line: u32,
    /// Exactly as the file has it.
    pub text: String,
}

#[napi(object, object_from_js = false, use_nullable = true)]
pub struct EditResult {
    #[napi(
        ts_type = "'matched' | 'ambiguous' | 'not_found' | 'empty_target' | 'budget_exceeded' | 'conflict' | 'refused'"
    )]
    pub outcome: &'static str,
    pub path: Option<String>,
    /// The stage that matched, or the last one tried.
    #[napi(ts_type = "'exact' | 'normalized' | 'fuzzy' | null")]
    pub stage: Option<&'static str>,
    /// Where the first match starts, after the earlier edits.
    pub line: Option<u32>,
    pub replacements: u32,
    pub candidates: Vec<EditCandidate>,
    /// The SHA-256 of the file as it was read, for `expectedHash`.
    pub file_hash: Option<String>,
    /// Why it did not match, as a code and in words.
    pub code: Option<&'static str>,
    pub cause: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct BudgetUsed {
    /// The most stages that one edit tried.
    pub attempts: u32,
    pub normalization_levels: u32,
    pub diff_bytes: u32,
    pub parse_time_ms: f64,
    pub impact_time_ms: f64,
}

#[napi(object, object_from_js = false)]
pub struct BudgetReport {
    pub max_match_attempts: u32,
    pub max_normalization_levels: u32,
    pub max_diff_bytes: u32,
    pub max_parse_time_ms: f64,
    pub max_impact_time_ms: f64,
    pub used: BudgetUsed,
}

#[napi(object, object_from_js = false)]
pub struct Refinement {
    #[napi(ts_type = "'exact' | 'normalized' | 'fuzzy' | 'impact'")]
    pub stage: &'static str,
    /// Null when everything matched exactly.
    #[napi(ts_type = "'budget_exceeded' | 'low_confidence' | 'explicit_opt_in' | null")]
    pub reason: Either<&'static str, Null>,
}

#[napi(object, object_from_js = false)]
pub struct ChangeResponse {
    #[napi(ts_type = "'success' | 'partial_success' | 'no_results'")]
    pub status: &'static str,
    pub degraded: bool,
    pub applied: bool,
    /// Of the edits that matched. `git apply` accepts it, unless it was cut or the file is not UTF-8.
    pub diff: String,
    pub diff_truncated: bool,
    pub edits: Vec<EditResult>,
    pub budget: BudgetReport,
    pub refinement: Refinement,
    /// Concrete next steps.
    pub guidance: Vec<String>,
    /// With `includeImpact`, for the files of the edits that matched.
    pub impact: Option<ImpactResult>,
}

impl From<edit::EditReport> for EditResult {
    fn from(edit: edit::EditReport) -> Self {
        let candidate = |edit::Candidate { path, line, end_line, text }| EditCandidate {
            path,
            line: line as u32,
            end_line: end_line as u32,
            text,
        };
        Self {
            outcome: edit.outcome.name(),
            path: edit.path,
            stage: edit.stage.map(|stage| stage.name()),
            line: edit.line.map(|line| line as u32),
            replacements: edit.replacements as u32,
            candidates: edit.candidates.into_iter().map(candidate).collect(),
            file_hash: edit.file_hash,
            code: edit.problem.as_ref().map(|problem| problem.code),
            cause: edit.problem.map(|problem| problem.cause),
        }
    }
}

impl From<Response> for ChangeResponse {
    fn from(response: Response) -> Self {
        let (caps, (stage, reason)) = (response.budget, response.refinement());
        let used = BudgetUsed {
            attempts: response.edits.iter().filter_map(|edit| edit.stage).max().map_or(0, |stage| stage as u32),
            normalization_levels: response.edits.iter().map(|edit| edit.level).max().unwrap_or(0),
            diff_bytes: response.diff.len() as u32,
            parse_time_ms: response.parse_time_ms,
            impact_time_ms: response.impact.iter().flatten().map(|analysis| analysis.time_ms).next().unwrap_or(0.0),
        };
        Self {
            status: response.status(),
            degraded: response.is_degraded(),
            applied: response.applied,
            guidance: response.guidance(),
            refinement: Refinement { stage, reason: or_null(reason) },
            budget: BudgetReport {
                max_match_attempts: caps.match_attempts,
                max_normalization_levels: caps.normalization_levels,
                max_diff_bytes: caps.diff_bytes,
                max_parse_time_ms: caps.parse_time_ms,
                max_impact_time_ms: caps.impact_time_ms,
                used,
            },
            impact: response.impact.and_then(Result::ok).map(ImpactResult::from),
            diff: response.diff,
            diff_truncated: response.diff_is_cut,
            edits: response.edits.into_iter().map(EditResult::from).collect(),
        }
    }
}

/// Applies search-and-replace edits to files, off the main thread: all of them or none. It is a
/// dry run unless `dryRun` is false. Only a malformed request rejects.
///
/// ```ts
/// const edits = [{ targetString: 'port = 1', replacementString: 'port = 2' }];
/// const { status, diff } = await change({ targetPath: 'app.ini', edits, dryRun: false });
/// ```
#[napi(catch_unwind, ts_args_type = "request: ChangeRequest", ts_return_type = "Promise<ChangeResponse>")]
pub fn change(env: &Env, request: Unknown) -> AsyncTask<Job<ChangeResponse>> {
    Job::start(env, ChangeRequest::read(request), |request| edit::change(&request).map(ChangeResponse::from))
}

/// Like `change`, on a text in memory. `text` is the edited text if every edit matched, and
/// otherwise the one that was given.
#[napi(
    catch_unwind,
    ts_args_type = "text: string, edits: readonly Edit[], options?: ApplyOptions | null",
    ts_return_type = "ChangeResponse & { text: string }"
)]
pub fn apply_edits<'env>(
    env: &'env Env,
    text: Unknown<'env>,
    edits: Unknown,
    options: Option<Unknown>,
) -> napi::Result<Unknown<'env>> {
    use napi::bindgen_prelude::{FromNapiValue, JsObjectValue, Object, ToNapiValue};
    export(env, || {
        let (start, options) = (Instant::now(), read_options::<ApplyOptions>(options)?);
        let (edits, budget) =
            (edit_request::edits(read(edits, "edits")?, None)?, edit_request::budget(options.budget)?);
        let (response, edited) = edit::apply_edits(read(text, "text")?, options.path.as_deref(), &edits, budget, start);
        let result = ChangeResponse::from(response).into_unknown(env)?;
        // Giving back the caller's own string saves copying it.
        Object::from_unknown(result)?.set_named_property("text", edited.map_or(Either::B(text), Either::A))?;
        Ok(result)
    })
}

/// @internal
#[napi(catch_unwind, ts_args_type = "diff: string, options: FormatOptions")]
pub fn format_diff(env: &Env, diff: String, options: Option<Unknown>) -> napi::Result<String> {
    export(env, || Ok(report::diff(&diff, read_options::<FormatOptions>(options)?.style()?)))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "response: ChangeResponse, options: FormatOptions")]
pub fn format_change(env: &Env, response: Unknown, options: Option<Unknown>) -> napi::Result<String> {
    export(env, || Ok(report::summary(&read(response, "response")?, read_options::<FormatOptions>(options)?.style()?)))
}
