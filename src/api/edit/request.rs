//! Edits and budgets as callers write them.

use crate::api::arguments::{HostValue, not_negative};
use crate::base::error::{Error, Result};
use crate::base::wire;
use crate::edit::{self, Action, Budget, LineRange};
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangeRequest {
    /// No file outside it is touched. Default: the current directory.
    cwd: Option<PathBuf>,
    /// For the edits that name no file of their own.
    target_path: Option<String>,
    /// Another name for `targetPath`.
    #[serde(rename = "file_path")]
    file_path: Option<String>,
    /// Applied in order. Give either these or a `patch`.
    #[schemars(extend("tsType" = "readonly (Edit | FileEdit | ToolEdit)[]"))]
    edits: Option<Vec<AnyEdit>>,
    /// In place of `edits`: a unified diff, Codex's `*** Begin Patch`, or SEARCH/REPLACE blocks.
    patch: Option<String>,
    /// Turns the guards off for every edit. Default: false.
    #[serde(default)]
    force: bool,
    /// Files and folders that no edit may touch: names or paths at any depth, or absolute paths.
    #[serde(default)]
    protect: Vec<String>,
    /// Default: true.
    dry_run: Option<bool>,
    /// Also report what imports the edited files. Default: false.
    #[serde(default)]
    include_impact: bool,
    /// Caps on the work.
    #[serde(default)]
    budget: EditBudget,
    /// Drops the batch, unless a file has been replaced already. Its edits then have the code `INTERRUPTED`.
    #[serde(rename = "signal")]
    #[schemars(extend("tsType" = "AbortSignal"))]
    _signal: Option<HostValue>,
    #[serde(flatten)]
    #[schemars(skip)]
    others: BTreeMap<String, IgnoredAny>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum AnyEdit {
    Text(Edit),
    File(FileEdit),
    #[expect(
        dead_code,
        reason = "it is read as an `Edit`, and is here for the schema"
    )]
    Tool(ToolEdit),
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    /// Relative to `cwd`. Default: the request's. With neither, the file is looked for.
    #[serde(alias = "file_path")]
    target_path: Option<String>,
    /// Literal text. Also `old_string`.
    #[serde(alias = "old_string")]
    target_string: String,
    /// Literal text.
    #[serde(alias = "new_string")]
    replacement_string: String,
    /// Every occurrence, instead of the only one. Also `replace_all`.
    #[serde(default, alias = "replace_all")]
    replace_all: bool,
    /// Skips the places that are part of a longer name or number. Default: false.
    #[serde(default, alias = "whole_word")]
    whole_word: bool,
    /// Where the match must start: from 1, both ends included, after the earlier edits.
    line_range: Option<Lines>,
    /// The SHA-256 of the file before any edit, in hexadecimal.
    expected_hash: Option<String>,
    /// Turns the guards off. Default: false.
    #[serde(default)]
    force: bool,
}

/// An edit with the keys that agents' own edit tools have.
#[derive(JsonSchema)]
#[expect(
    dead_code,
    reason = "it is read as an `Edit`, and is here for the schema"
)]
pub struct ToolEdit {
    file_path: Option<String>,
    old_string: String,
    new_string: String,
    replace_all: Option<bool>,
    #[serde(rename = "wholeWord")]
    whole_word: Option<bool>,
    force: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileEdit {
    /// `create`, `move` or `delete`.
    action: FileAction,
    /// Relative to `cwd`. Default: the request's.
    #[serde(alias = "file_path")]
    target_path: Option<String>,
    /// For `create`.
    content: Option<String>,
    /// For `move`. Relative to `cwd`.
    to: Option<String>,
    /// Lets `create` and `move` replace a file that exists. Default: false.
    #[serde(default)]
    overwrite: bool,
    /// The SHA-256 of the file before any edit, in hexadecimal.
    expected_hash: Option<String>,
    /// Turns the guards off. Default: false.
    #[serde(default)]
    force: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
enum FileAction {
    Create,
    Delete,
    Move,
}

impl<'de> Deserialize<'de> for AnyEdit {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        // On a replacement, an action of another name is ignored like any unknown key.
        let has_target = ["targetString", "old_string"]
            .iter()
            .any(|key| value.get(key).is_some());
        if has_target && FileAction::deserialize(&value["action"]).is_ok() {
            return Err(serde::de::Error::custom(
                "an edit has either an action or a targetString",
            ));
        }
        let is_file_edit = value.get("action").is_some() && !has_target;
        if is_file_edit {
            wire::from_nested(value).map(Self::File)
        } else {
            wire::from_nested(value).map(Self::Text)
        }
    }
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
        if let Some(key) = [
            "replaceAll",
            "wholeWord",
            "lineRange",
            "expectedHash",
            "replace_all",
            "old_string",
            "new_string",
        ]
        .iter()
        .find(|&&key| self.others.contains_key(key))
        {
            return Err(Error::invalid_argument(
                format!("request.{key} would have no effect there."),
                "Put it on each edit.",
            ));
        }
        if self.target_path.is_some() && self.file_path.is_some() {
            return Err(Error::invalid_argument(
                "The request has both targetPath and file_path.",
                "Pass one of them.",
            ));
        }
        let path = self
            .target_path
            .as_deref()
            .or(self.file_path.as_deref())
            .filter(|path| !path.is_empty());
        let mut edits = match (&self.edits, &self.patch) {
            (Some(list), None) => edits(list, path)?,
            (None, Some(patch)) => edit::patch::parse(patch, path)?,
            _ => {
                return Err(Error::invalid_argument(
                    "The request needs either edits or patch.",
                    "Pass one of them.",
                ));
            }
        };
        edits.iter_mut().for_each(|edit| edit.force |= self.force);
        Ok(edit::Request {
            cwd: self.cwd.clone(),
            edits,
            protected: self.protect.clone(),
            dry_run: self.dry_run.unwrap_or(true),
            include_impact: self.include_impact,
            budget: self.budget.checked()?,
        })
    }
}

impl EditBudget {
    pub fn checked(&self) -> Result<Budget> {
        let usual = Budget::default();
        let cap = |name, given: Option<f64>, usual: f64| {
            not_negative(&format!("budget.{name}"), given.unwrap_or(usual))
        };
        let whole = |name, given, usual: u32| cap(name, given, usual.into()).map(|cap| cap as u32);
        Ok(Budget {
            match_attempts: whole(
                "maxMatchAttempts",
                self.max_match_attempts,
                usual.match_attempts,
            )?,
            normalization_levels: whole(
                "maxNormalizationLevels",
                self.max_normalization_levels,
                usual.normalization_levels,
            )?,
            diff_bytes: whole("maxDiffBytes", self.max_diff_bytes, usual.diff_bytes)?,
            parse_time_ms: cap(
                "maxParseTimeMs",
                self.max_parse_time_ms,
                usual.parse_time_ms,
            )?,
            impact_time_ms: cap(
                "maxImpactTimeMs",
                self.max_impact_time_ms,
                usual.impact_time_ms,
            )?,
        })
    }
}

pub fn edits(list: &[AnyEdit], default_path: Option<&str>) -> Result<Vec<edit::Edit>> {
    if list.is_empty() {
        return Err(Error::invalid_argument(
            "edits is empty.",
            "Pass at least one edit.",
        ));
    }
    let convert = |(index, edit): (usize, &AnyEdit)| match edit {
        AnyEdit::Text(edit) => edit.checked(default_path),
        AnyEdit::File(edit) => edit.checked(default_path, index),
        AnyEdit::Tool(_) => Err(Error::internal("an edit was not converted")),
    };
    list.iter().enumerate().map(convert).collect()
}

fn path_of(own: Option<&str>, default_path: Option<&str>) -> Option<String> {
    own.or(default_path)
        .filter(|path| !path.is_empty())
        .map(str::to_owned)
}

impl Edit {
    fn checked(&self, default_path: Option<&str>) -> Result<edit::Edit> {
        let range =
            |(Lines::Pair(start, end) | Lines::Named { start, end })| LineRange::new(start, end);
        Ok(edit::Edit {
            path: path_of(self.target_path.as_deref(), default_path),
            target: self.target_string.clone(),
            replacement: self.replacement_string.clone(),
            replace_all: self.replace_all,
            whole_word: self.whole_word,
            lines: self.line_range.map(range).transpose()?,
            expected_hash: self.expected_hash.clone(),
            force: self.force,
            ..edit::Edit::default()
        })
    }
}

impl FileEdit {
    fn checked(&self, default_path: Option<&str>, index: usize) -> Result<edit::Edit> {
        let lacks = |key: &str| {
            Error::invalid_argument(
                format!("edits[{index}] has no {key}."),
                "Its action needs one.",
            )
        };
        let (overwrite, to) = (self.overwrite, self.to.clone().filter(|to| !to.is_empty()));
        let (action, content) = match self.action {
            FileAction::Create => (
                Action::Create { overwrite },
                self.content.clone().ok_or_else(|| lacks("content"))?,
            ),
            _ if self.content.is_some() => {
                return Err(Error::invalid_argument(
                    format!("edits[{index}].content is only for create."),
                    "Add an edit for it.",
                ));
            }
            FileAction::Delete => (
                Action::Delete {
                    content: None,
                    blob: None,
                },
                String::new(),
            ),
            FileAction::Move => (
                Action::Move {
                    to: to.ok_or_else(|| lacks("to"))?,
                    overwrite,
                },
                String::new(),
            ),
        };
        Ok(edit::Edit {
            action,
            path: Some(
                path_of(self.target_path.as_deref(), default_path)
                    .ok_or_else(|| lacks("targetPath"))?,
            ),
            replacement: content,
            expected_hash: self.expected_hash.clone(),
            force: self.force,
            ..edit::Edit::default()
        })
    }
}
