//! Reads `blast-radius.config.json`. Every mistake is named by its key.

mod design;
mod plans;
mod selection;

pub use design::{DesignConfig, DesignSource, TaskState};
pub use plans::PlanRules;
pub use selection::DocumentRules;

use crate::base::disk;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::glob::GlobList;
use crate::base::wire::{self, Mismatch, Texts};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "blast-radius.config.json";
const FORMAT_VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;

/// The content of `blast-radius.config.json`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Config {
    #[serde(skip)]
    path: PathBuf,
    #[serde(rename = "$schema")]
    #[schemars(with = "Option<String>")]
    _schema: Option<IgnoredAny>,
    /// The format, which is 1.
    #[serde(rename = "version")]
    _version: Option<u32>,
    /// The base for `run` and `changed`, unless the option names one.
    pub base: Option<String>,
    /// What a bare `blast-radius run` runs.
    // Read only for a run, so that a mistake here stops nothing else.
    #[serde(default)]
    #[schemars(with = "Vec<ToolEntry>")]
    tools: Vec<Value>,
    /// For `--dependents`: what a change selects that no import shows.
    #[serde(default)]
    #[schemars(with = "Vec<DeclaredEdge>")]
    dependents: Vec<Value>,
    /// Which documents are plans, and how they are checked.
    #[schemars(with = "Option<plans::PlanConfig>")]
    plans: Option<Value>,
    /// Which documents are guides.
    #[schemars(with = "Option<selection::GuideConfig>")]
    guides: Option<Value>,
    /// Where designs come from, and what the states of tasks mean.
    #[schemars(with = "Option<DesignConfig>")]
    design: Option<Value>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeclaredEdge {
    /// Globs of files that change.
    changed: Texts,
    /// Globs of the files that then count as their dependents.
    selects: Texts,
}

/// Its globs start at the configuration's folder.
pub struct Edge {
    pub changed: GlobList,
    pub selects: GlobList,
}

#[derive(JsonSchema)]
#[serde(untagged)]
pub enum ToolEntry {
    Preset(String),
    Described(ToolDescription),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ToolDescription {
    /// Without `command`, a preset.
    pub name: String,
    /// An array of arguments, or a string without quotes or shell syntax.
    pub command: Option<CommandLine>,
    /// The command to use with `--fix`.
    pub fix: Option<CommandLine>,
    /// Default: every changed file, or the preset's.
    pub globs: Option<Texts>,
    /// Names of files, such as `package.json`. The tool runs once in each nearest folder that has one.
    pub root: Option<Texts>,
    /// Default: true. Without files it runs once, if any of its files changed.
    pub pass_files: Option<bool>,
    /// Take any output for a failure. Default: false.
    pub fail_on_output: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected an array of arguments, or a string")]
pub enum CommandLine {
    Words(Vec<String>),
    /// Cut at its spaces. It may have no quotes or shell syntax.
    Line(String),
}

impl Config {
    /// The nearest one from `cwd` up to `root`.
    pub fn find(cwd: &Path, root: &Path) -> Result<Option<Self>> {
        let mut candidates = cwd
            .ancestors()
            .take_while(|folder| folder.starts_with(root))
            .map(|folder| folder.join(FILE_NAME));
        candidates
            .find(|path| path.exists())
            .map(Self::read)
            .transpose()
    }

    pub fn read(path: PathBuf) -> Result<Self> {
        let value: Value =
            serde_json::from_str(&disk::read_settings(&path, MAX_BYTES)?).map_err(|error| {
                mistake(
                    &path,
                    "",
                    &format!("is not valid JSON: {error}"),
                    "Comments and trailing commas are not allowed.",
                )
            })?;
        if value
            .get("version")
            .is_some_and(|version| *version != FORMAT_VERSION)
        {
            return Err(mistake(
                &path,
                "version",
                "is not 1",
                "Upgrade blast-radius-native, or remove the key.",
            ));
        }
        let mut config: Self = part(&path, "", value)?;
        config.path = path;
        config.base = config.base.map(|base| base.trim().to_owned());
        if config.base.as_deref() == Some("") {
            return Err(config.mistake("base", "is empty", "Name a branch, or remove the key."));
        }
        Ok(config)
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Each with its key.
    pub fn tools(&self) -> Result<Vec<(String, ToolEntry)>> {
        let mut tools = Vec::new();
        for (index, value) in self.tools.iter().enumerate() {
            let key = format!("tools[{index}]");
            let entry = match value {
                Value::String(name) => ToolEntry::Preset(name.clone()),
                _ => ToolEntry::Described(part(&self.path, &key, value.clone())?),
            };
            tools.push((key, entry));
        }
        Ok(tools)
    }

    pub fn edges(&self) -> Result<Vec<Edge>> {
        let edge = |(index, value): (usize, &Value)| {
            let key = format!("dependents[{index}]");
            let DeclaredEdge { changed, selects } = part(&self.path, &key, value.clone())?;
            Ok(Edge {
                changed: self.globs(&format!("{key}.changed"), &changed)?,
                selects: self.globs(&format!("{key}.selects"), &selects)?,
            })
        };
        self.dependents.iter().enumerate().map(edge).collect()
    }

    pub fn globs(&self, key: &str, patterns: &[String]) -> Result<GlobList> {
        GlobList::new(patterns).map_err(|error| {
            self.mistake(
                key,
                &format!("is wrong. {}", error.cause.trim_end_matches('.')),
                &error.remedy,
            )
        })
    }

    pub fn mistake(&self, key: &str, problem: &str, remedy: &str) -> Error {
        mistake(&self.path, key, problem, remedy)
    }
}

/// The object at `key`.
fn part<T: DeserializeOwned>(path: &Path, key: &str, value: Value) -> Result<T> {
    const SEE_SCHEMA: &str = "See schemas/config.json in the package.";
    if !value.is_object() {
        return Err(mistake(path, key, "is not an object", SEE_SCHEMA));
    }
    wire::from_value(value).map_err(
        |Mismatch {
             key: inner,
             problem,
         }| {
            let key = format!("{key}.{inner}");
            match problem
                .strip_prefix("unknown field ")
                .and_then(|rest| rest.split_once(", expected "))
            {
                Some((_, known)) => {
                    mistake(path, &key, "is not a known key", &format!("Write {known}."))
                }
                None => mistake(path, &key, &format!("is wrong: {problem}"), SEE_SCHEMA),
            }
        },
    )
}

fn mistake(path: &Path, key: &str, problem: &str, remedy: &str) -> Error {
    let key = key.trim_matches('.');
    let subject = if key.is_empty() { "the file" } else { key };
    Error::new(
        ErrorCode::InvalidConfig,
        format!("In {}, {subject} {problem}.", path.display()),
        remedy,
    )
}
