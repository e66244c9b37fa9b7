//! Design hashes, freshness and policy, and the steps of a check for `js/design.js`.

use super::boundary::{export, one_or_many, read, read_options, well_formed};
use super::design_cache::cache_folder;
use super::{Note, notes};
use crate::design::check::{PENDING_KEYS, Settings, Task};
use crate::design::freshness::{self, Freshness, Ttl};
use crate::design::policy::{self, Action, Decision};
use crate::design::{Difference, Ignore, json, task_file};
use crate::error::{Error, Result};
use napi::bindgen_prelude::Unknown;
use napi::{Env, ValueType};
use napi_derive::napi;
use serde::Deserialize;
use serde_json::Value;
use std::char::DecodeUtf16Error;
use std::path::PathBuf;

/// In JSON an escape can keep a lone surrogate.
pub(super) fn json_text(value: Unknown) -> Result<String> {
    if value.get_type()? != ValueType::String {
        return read(value, "text");
    }
    let escaped = |point: Result<char, DecodeUtf16Error>| {
        point.map_or_else(|lone| format!("\\u{:04x}", lone.unpaired_surrogate()), String::from)
    };
    Ok(well_formed(value)?.unwrap_or_else(|units| char::decode_utf16(units).map(escaped).collect()))
}

pub(super) fn ttl(seconds: Option<Unknown>) -> Result<Ttl> {
    Ttl::new(seconds.map(|seconds| read(seconds, "ttlSeconds")).transpose()?)
}

/// Like `computeExtractionHash`, from JSON text, and exact for floats such as `1.0` and for big integers.
#[napi(catch_unwind, ts_args_type = "text: string")]
pub fn compute_extraction_hash_from_json(env: &Env, text: Unknown) -> napi::Result<String> {
    export(env, || Ok(json::parse(&json_text(text)?)?.hash()))
}

/// Whether a timestamp is `ttlSeconds` old (default 3600), or more than five minutes in the future.
/// Without a zone it is local time. An invalid one throws.
#[napi(catch_unwind, ts_args_type = "extractedAt: string | Date, ttlSeconds?: number | null")]
pub fn is_cache_expired(env: &Env, extracted_at: Unknown, ttl_seconds: Option<Unknown>) -> napi::Result<bool> {
    export(env, || {
        let time = freshness::parse(&read::<String>(extracted_at, "extractedAt")?)?;
        Ok(Freshness::at(time, ttl(ttl_seconds)?) != Freshness::Fresh)
    })
}

#[napi(object, object_from_js = false)]
pub struct DesignFreshness {
    pub is_fresh: bool,
    pub needs_refresh: bool,
    #[napi(ts_type = "'fresh' | 'expired' | 'in-the-future' | 'invalid-timestamp' | 'never-extracted'")]
    pub reason: &'static str,
}

/// @internal
#[napi(catch_unwind, ts_args_type = "extractedAt: unknown, ttlSeconds?: number | null")]
pub fn freshness_of(env: &Env, extracted_at: Unknown, ttl_seconds: Option<Unknown>) -> napi::Result<DesignFreshness> {
    export(env, || {
        let stamp = read::<Option<String>>(extracted_at, "extracted_at").unwrap_or(Some(String::new()));
        let freshness = Freshness::of(stamp.as_deref(), ttl(ttl_seconds)?);
        let is_fresh = freshness == Freshness::Fresh;
        Ok(DesignFreshness { is_fresh, needs_refresh: !is_fresh, reason: freshness.name() })
    })
}

/// Whether two hashes differ. With no old hash, nothing has changed.
#[napi(catch_unwind, ts_args_type = "oldHash: string | null | undefined, newHash: string")]
pub fn has_design_changed(env: &Env, old_hash: Unknown, new_hash: Unknown) -> napi::Result<bool> {
    export(env, || {
        Ok(policy::has_changed(
            read::<Option<String>>(old_hash, "oldHash")?.as_deref(),
            &read::<String>(new_hash, "newHash")?,
        ))
    })
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DesignChangeInfo {
    pub changed: bool,
    #[napi(ts_type = "string | null")]
    pub old_hash: Option<String>,
    #[napi(ts_type = "string | null")]
    pub new_hash: Option<String>,
}

#[napi(object, object_from_js = false)]
pub struct DesignStateResult {
    #[napi(ts_type = "'no_action' | 'silent_refresh' | 'pause_and_notify' | 'flag_in_review' | 'require_new_task'")]
    pub action: &'static str,
    /// Whether a person must decide.
    pub notify_user: bool,
    pub message: String,
    /// With `pause_and_notify`.
    #[napi(ts_type = "Array<'continue' | 'restart'>")]
    pub options: Option<Vec<&'static str>>,
    /// With `flag_in_review`.
    pub review_note: Option<String>,
}

impl From<Decision> for DesignStateResult {
    fn from(Decision { action, message, options, review_note }: Decision) -> Self {
        Self {
            action: action.name(),
            notify_user: action.needs_person(),
            message,
            options: options.map(Vec::from),
            review_note,
        }
    }
}

/// What a design change calls for in a task's state. Case, spaces and hyphens in the state are
/// ignored, and an unknown state pauses.
///
/// ```ts
/// handleDesignChange('in_review', { changed: true, oldHash, newHash }).action; // 'flag_in_review'
/// ```
#[napi(catch_unwind, ts_args_type = "taskState: string | null | undefined, change: DesignChangeInfo")]
pub fn handle_design_change(env: &Env, task_state: Unknown, change: Unknown) -> napi::Result<DesignStateResult> {
    export(env, || {
        let (state, change): (Value, DesignChangeInfo) = (read(task_state, "taskState")?, read(change, "change")?);
        let action =
            if change.changed { Action::on_change_in(state.as_str().unwrap_or_default()) } else { Action::Nothing };
        Ok(policy::decide(action, change.old_hash.as_deref(), change.new_hash.as_deref()).into())
    })
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct DesignOptions {
    /// How long an extraction stays fresh. Default: 3600.
    pub ttl_seconds: Option<f64>,
    /// Default: `.guardkit/cache/design` under the current directory.
    pub cache_dir: Option<String>,
    /// More to leave out of the comparison: a key at any depth, or a path such as `$.nodes[*].updated`.
    #[serde(deserialize_with = "one_or_many")]
    pub ignore: Option<Vec<String>>,
    /// How long to wait for the extractor. Default: 60000.
    pub timeout_ms: Option<f64>,
}

fn settings(options: Option<Unknown>) -> Result<Settings> {
    let options: DesignOptions = read_options(options)?;
    if options.timeout_ms.is_some_and(|limit| limit <= 0.0) {
        return Err(Error::invalid_argument("options.timeoutMs is not above 0.", "Pass a number of milliseconds."));
    }
    let ignore = Ignore::new(&options.ignore.unwrap_or_default())?;
    Ok(Settings { ttl: Ttl::new(options.ttl_seconds)?, cache_folder: cache_folder(options.cache_dir), ignore })
}

/// @internal
#[napi(catch_unwind, ts_args_type = "task: object, options: DesignOptions")]
pub fn design_url_to_extract(env: &Env, task: Unknown, options: Option<Unknown>) -> napi::Result<Option<String>> {
    export(env, || Ok(read::<Task>(task, "metadata")?.url_to_extract(settings(options)?.ttl).map(str::to_owned)))
}

/// @internal
#[napi(object, object_from_js = false, use_nullable = true)]
pub struct DesignVerdict {
    pub state_result: DesignStateResult,
    pub old_hash: Option<String>,
    pub new_hash: Option<String>,
    pub updates: Vec<(String, String)>,
    /// Each a path, then the old and the new value as JSON text.
    #[napi(ts_type = "Array<[string, string | null, string | null]>")]
    pub changes: Vec<(String, Option<String>, Option<String>)>,
    pub changes_truncated: bool,
    pub notes: Vec<Note>,
}

/// @internal
#[napi(catch_unwind, ts_args_type = "task: object, options: DesignOptions, text: string | undefined")]
pub fn judge_design(
    env: &Env,
    task: Unknown,
    options: Option<Unknown>,
    text: Option<Unknown>,
) -> napi::Result<DesignVerdict> {
    export(env, || {
        let text = text.map(json_text).transpose()?;
        let checked = read::<Task>(task, "metadata")?.check(text.as_deref(), &settings(options)?)?;
        Ok(DesignVerdict {
            state_result: checked.decision.into(),
            old_hash: checked.old_hash,
            new_hash: checked.new_hash,
            updates: checked.updates.into_iter().map(|(key, value)| (key.to_owned(), value)).collect(),
            changes: checked.differences.into_iter().map(|Difference { path, old, new }| (path, old, new)).collect(),
            changes_truncated: checked.has_more_differences,
            notes: notes(checked.notes),
        })
    })
}

/// @internal
#[napi(catch_unwind)]
pub fn pending_design_keys() -> Vec<&'static str> {
    PENDING_KEYS.to_vec()
}

/// The front matter as JSON text.
/// @internal
#[napi(catch_unwind, ts_args_type = "path: string")]
pub fn read_task_file(env: &Env, path: Unknown) -> napi::Result<String> {
    export(env, || Ok(task_file::read(&read::<PathBuf>(path, "path")?)?.to_string()))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "path: string, members: Array<[string, string | null]>, reviewNote?: string")]
pub fn update_task_file(env: &Env, path: Unknown, members: Unknown, review_note: Option<String>) -> napi::Result<bool> {
    export(env, || {
        task_file::update(&read::<PathBuf>(path, "path")?, &read::<Vec<_>>(members, "members")?, review_note.as_deref())
    })
}
