//! The key `design`.

use super::{Config, part};
use crate::base::error::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct DesignConfig {
    /// The project's own task states, each with the one that it counts as.
    pub states: BTreeMap<String, TaskState>,
    /// For `design check` without a source, and for the MCP tool `design_check`.
    pub source: Option<DesignSource>,
    /// Where the source's paths start.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TaskState {
    Backlog,
    InProgress,
    InReview,
    Completed,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum DesignSource {
    /// A JSON file.
    File(PathBuf),
    /// Figma's REST API. Its token and its address come from the environment only.
    Figma {},
    /// A tool of an MCP server.
    Mcp(McpSource),
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct McpSource {
    /// Starts a server on standard input and output.
    command: Option<String>,
    /// Those of `command`.
    args: Vec<String>,
    /// In place of `command`: a server over HTTP.
    url: Option<String>,
    /// Default: `get_design_context`.
    tool: Option<String>,
    /// More arguments for the tool.
    arguments: Map<String, Value>,
    /// Also compare the images in its answer.
    images: bool,
}

impl DesignConfig {
    /// Tasks need no repository, so outside one only `cwd` itself is looked in.
    pub fn find(cwd: &Path) -> Result<Self> {
        let root = cwd
            .ancestors()
            .find(|folder| folder.join(".git").exists())
            .unwrap_or(cwd);
        let Some(config) = Config::find(cwd, root)? else {
            return Ok(Self::default());
        };
        let design = config
            .design
            .clone()
            .map(|design| part(&config.path, "design", design))
            .transpose()?;
        Ok(Self {
            folder: config.folder().to_owned(),
            ..design.unwrap_or_default()
        })
    }
}
