//! The request side of the edit functions.

use super::boundary::read;
use crate::edit::{self, Budget, LineRange};
use crate::error::{Error, Result};
use napi::bindgen_prelude::Unknown;
use napi_derive::napi;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected { start, end } or [start, end]")]
pub enum Lines {
    Pair(u32, u32),
    Named { start: u32, end: u32 },
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    /// Relative to `cwd`. Default: the request's. With neither, the file is looked for.
    pub target_path: Option<String>,
    pub target_string: String,
    /// Literal text.
    pub replacement_string: String,
    pub replace_all: Option<bool>,
    /// Where the match must start: from 1, both ends included, after the earlier edits.
    #[napi(ts_type = "{ start: number, end: number } | readonly [number, number]")]
    pub line_range: Option<Lines>,
    /// The SHA-256 of the file before any edit, in hexadecimal.
    pub expected_hash: Option<String>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EditBudget {
    /// The stages to try for each edit. Default: 3.
    pub max_match_attempts: Option<f64>,
    /// Default: 5.
    pub max_normalization_levels: Option<f64>,
    /// Default: 200000.
    pub max_diff_bytes: Option<f64>,
    /// For reading, finding and matching. Default: 1000.
    pub max_parse_time_ms: Option<f64>,
    /// Default: 2000.
    pub max_impact_time_ms: Option<f64>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChangeRequest {
    /// No file outside it is touched. Default: the current directory.
    pub cwd: Option<String>,
    /// For the edits that name no file of their own.
    pub target_path: Option<String>,
    #[napi(ts_type = "readonly Edit[]")]
    pub edits: Value,
    /// Default: true.
    pub dry_run: Option<bool>,
    /// Also report what imports the edited files. Default: false.
    pub include_impact: Option<bool>,
    pub budget: Option<EditBudget>,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
pub struct ApplyOptions {
    pub budget: Option<EditBudget>,
    /// The text's file name, which tells how its comments look, and names it in the diff.
    pub path: Option<String>,
}

pub fn budget(given: Option<EditBudget>) -> Result<Budget> {
    let (given, usual) = (given.unwrap_or_default(), Budget::default());
    let cap = |name: &str, given: Option<f64>, usual: f64| match given.unwrap_or(usual) {
        cap if cap >= 0.0 => Ok(cap),
        cap => Err(Error::invalid_argument(format!("budget.{name} is {cap}."), "Pass 0 or more.")),
    };
    Ok(Budget {
        match_attempts: cap("maxMatchAttempts", given.max_match_attempts, usual.match_attempts.into())? as u32,
        normalization_levels: cap(
            "maxNormalizationLevels",
            given.max_normalization_levels,
            usual.normalization_levels.into(),
        )? as u32,
        diff_bytes: cap("maxDiffBytes", given.max_diff_bytes, usual.diff_bytes.into())? as u32,
        parse_time_ms: cap("maxParseTimeMs", given.max_parse_time_ms, usual.parse_time_ms)?,
        impact_time_ms: cap("maxImpactTimeMs", given.max_impact_time_ms, usual.impact_time_ms)?,
    })
}

pub fn edits(list: Value, default_path: Option<&str>) -> Result<Vec<edit::Edit>> {
    for (index, edit) in list.as_array().into_iter().flatten().enumerate() {
        let known = ["targetPath", "targetString", "replacementString", "replaceAll", "lineRange", "expectedHash"];
        refuse_misspelled(
            edit.as_object().into_iter().flat_map(|members| members.keys()),
            &known,
            &format!("edits[{index}]"),
        )?;
    }
    let list: Vec<Edit> = super::boundary::from_json(list, "edits")?;
    if list.is_empty() {
        return Err(Error::invalid_argument("edits is empty.", "Pass at least one edit."));
    }
    let convert = |edit: Edit| {
        Ok(edit::Edit {
            path: edit.target_path.or(default_path.map(str::to_owned)).filter(|path| !path.is_empty()),
            target: edit.target_string,
            replacement: edit.replacement_string,
            replace_all: edit.replace_all.unwrap_or(false),
            lines: edit
                .line_range
                .map(|(Lines::Pair(start, end) | Lines::Named { start, end })| LineRange::new(start, end))
                .transpose()?,
            expected_hash: edit.expected_hash,
        })
    };
    list.into_iter().map(convert).collect()
}

impl ChangeRequest {
    pub(super) fn read(request: Unknown) -> Result<edit::ChangeRequest> {
        let members: BTreeMap<String, Value> = read(request, "request")?;
        refuse_misspelled(
            members.keys(),
            &["cwd", "targetPath", "edits", "dryRun", "includeImpact", "budget"],
            "request",
        )?;
        if let Some(key) =
            ["replaceAll", "lineRange", "expectedHash"].into_iter().find(|&key| members.contains_key(key))
        {
            return Err(Error::invalid_argument(
                format!("request.{key} would have no effect there."),
                "Put it on each edit.",
            ));
        }
        let request: Self = super::boundary::from_json(members.into_iter().collect(), "request")?;
        let edits = edits(request.edits, request.target_path.as_deref())?;
        let (cwd, dry_run) = (request.cwd.map(Into::into), request.dry_run.unwrap_or(true));
        Ok(edit::ChangeRequest {
            cwd,
            edits,
            dry_run,
            include_impact: request.include_impact.unwrap_or(false),
            budget: budget(request.budget)?,
        })
    }
}

/// Other keys are ignored, but passing over `expected_hash` or `line_range` would drop a safeguard.
fn refuse_misspelled<'k>(mut keys: impl Iterator<Item = &'k String>, known: &[&str], place: &str) -> Result<()> {
    let meant = |key: &'k String| {
        let is_near = |name: &&&str| {
            strsim::osa_distance(&key.replace(['_', '-', ' '], "").to_lowercase(), &name.to_lowercase()) <= 1
        };
        known.iter().find(is_near).filter(|name| *name != key).map(|name| (key, name))
    };
    match keys.find_map(meant) {
        Some((key, name)) => {
            Err(Error::invalid_argument(format!("{place}.{key} is not a known key."), format!("Write {name}.")))
        }
        None => Ok(()),
    }
}
