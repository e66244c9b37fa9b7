//! Edits and budgets as callers write them.

use crate::api::arguments::not_negative;
use crate::edit::{self, Budget, LineRange};
use crate::error::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangeRequest {
    /// No file outside it is touched. Default: the current directory.
    cwd: Option<PathBuf>,
    /// For the edits that name no file of their own.
    target_path: Option<String>,
    #[schemars(extend("tsType" = "readonly Edit[]"))]
    edits: Vec<Edit>,
    /// Default: true.
    dry_run: Option<bool>,
    /// Also report what imports the edited files. Default: false.
    #[serde(default)]
    include_impact: bool,
    #[serde(default)]
    budget: EditBudget,
    #[serde(flatten)]
    #[schemars(skip)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    /// Relative to `cwd`. Default: the request's. With neither, the file is looked for.
    target_path: Option<String>,
    target_string: String,
    /// Literal text.
    replacement_string: String,
    #[serde(default)]
    replace_all: bool,
    /// Where the match must start: from 1, both ends included, after the earlier edits.
    line_range: Option<Lines>,
    /// The SHA-256 of the file before any edit, in hexadecimal.
    expected_hash: Option<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected { start, end } or [start, end]")]
#[schemars(inline)]
enum Lines {
    Pair(u32, u32),
    Named { start: u32, end: u32 },
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EditBudget {
    /// The stages to try for each edit. Default: 3.
    max_match_attempts: Option<f64>,
    /// Default: 5.
    max_normalization_levels: Option<f64>,
    /// Default: 200000.
    max_diff_bytes: Option<f64>,
    /// For reading, finding and matching. Default: 1000.
    max_parse_time_ms: Option<f64>,
    /// Default: 2000.
    max_impact_time_ms: Option<f64>,
}

impl ChangeRequest {
    pub fn checked(&self) -> Result<edit::Request> {
        if let Some(key) =
            ["replaceAll", "lineRange", "expectedHash"].iter().find(|&&key| self.others.contains_key(key))
        {
            return Err(Error::invalid_argument(
                format!("request.{key} would have no effect there."),
                "Put it on each edit.",
            ));
        }
        Ok(edit::Request {
            cwd: self.cwd.clone(),
            edits: edits(&self.edits, self.target_path.as_ref())?,
            dry_run: self.dry_run.unwrap_or(true),
            include_impact: self.include_impact,
            budget: self.budget.checked()?,
        })
    }
}

impl EditBudget {
    pub fn checked(&self) -> Result<Budget> {
        let usual = Budget::default();
        let cap =
            |name, given: Option<f64>, usual: f64| not_negative(&format!("budget.{name}"), given.unwrap_or(usual));
        let whole = |name, given, usual: u32| cap(name, given, usual.into()).map(|cap| cap as u32);
        Ok(Budget {
            match_attempts: whole("maxMatchAttempts", self.max_match_attempts, usual.match_attempts)?,
            normalization_levels: whole(
                "maxNormalizationLevels",
                self.max_normalization_levels,
                usual.normalization_levels,
            )?,
            diff_bytes: whole("maxDiffBytes", self.max_diff_bytes, usual.diff_bytes)?,
            parse_time_ms: cap("maxParseTimeMs", self.max_parse_time_ms, usual.parse_time_ms)?,
            impact_time_ms: cap("maxImpactTimeMs", self.max_impact_time_ms, usual.impact_time_ms)?,
        })
    }
}

pub fn edits(list: &[Edit], default_path: Option<&String>) -> Result<Vec<edit::Edit>> {
    if list.is_empty() {
        return Err(Error::invalid_argument("edits is empty.", "Pass at least one edit."));
    }
    let range = |(Lines::Pair(start, end) | Lines::Named { start, end })| LineRange::new(start, end);
    let convert = |edit: &Edit| {
        Ok(edit::Edit {
            path: edit.target_path.as_ref().or(default_path).filter(|path| !path.is_empty()).cloned(),
            target: edit.target_string.clone(),
            replacement: edit.replacement_string.clone(),
            replace_all: edit.replace_all,
            lines: edit.line_range.map(range).transpose()?,
            expected_hash: edit.expected_hash.clone(),
        })
    };
    list.iter().map(convert).collect()
}
