//! The check of a task's metadata against its design.

use crate::api::arguments::HostValue;
use crate::api::operation::Operation;
use crate::api::{Host, Question};
use crate::design::check::{self, DesignCheckResult, Settings};
use crate::design::freshness::Ttl;
use crate::design::task::{PENDING_KEYS, Stored, Task};
use crate::design::{Ignore, cache};
use crate::error::{Error, Result};
use crate::wire::Texts;
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};

const DEFAULT_TIMEOUT_MS: f64 = 60_000.0;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct DesignOptions {
    /// How long an extraction stays fresh. Default: 3600.
    ttl_seconds: Option<f64>,
    /// Default: `.guardkit/cache/design` under the current directory.
    cache_dir: Option<PathBuf>,
    /// More to leave out of the comparison: a key at any depth, or a path such as `$.nodes[*].updated`.
    ignore: Texts,
    /// How long to wait for the extractor. Default: 60000.
    timeout_ms: Option<f64>,
}

impl DesignOptions {
    /// A relative cache folder starts from `cwd`.
    pub fn settings(&self, cwd: &Path) -> Result<Settings> {
        if self.timeout_ms.is_some_and(|limit| limit <= 0.0) {
            return Err(Error::invalid_argument("options.timeoutMs is not above 0.", "Pass a number of milliseconds."));
        }
        let cache_folder = cwd.join(cache::folder(self.cache_dir.as_deref()));
        Ok(Settings { ttl: Ttl::new(self.ttl_seconds)?, cache_folder, ignore: Ignore::new(&self.ignore)? })
    }

    pub fn fetch(&self, url: &str, host: &dyn Host) -> Result<String> {
        host.ask(&Question::Design { url, timeout_ms: self.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS) })
    }
}

/// Gives design data or JSON text, or a promise of either. If it declares a second parameter, that
/// is a signal which aborts when time runs out.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("tsType" = "(url: string, signal: AbortSignal) => unknown"))]
pub struct DesignExtractor(HostValue);

/// Checks a task against its design and applies the policy for its state. The extractor is not
/// called while the extraction is fresh. Save `freshMetadata` as the task's `design_extraction`.
///
/// ```ts
/// const result = await checkDesignBeforePhase0(task, extractor);
/// if (result.stateResult?.notifyUser) console.log(result.message);
/// ```
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckDesign {
    #[schemars(with = "Task")]
    task_metadata: Stored,
    _extractor: DesignExtractor,
    #[serde(default)]
    options: DesignOptions,
}

impl Operation for CheckDesign {
    type Response = DesignCheckResult;

    fn run(&self, host: &dyn Host) -> Result<DesignCheckResult> {
        let settings = self.options.settings(Path::new(""))?;
        Ok(check::check(&self.task_metadata, &settings, |url| self.options.fetch(url, host)))
    }
}

/// Fetches the design now, unless `ttlSeconds` is given and has not passed, and compares it with the
/// stored extraction. For an extraction alone no state is known, so a change gives `pause_and_notify`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DetectDesignChange {
    #[schemars(with = "Task", extend("tsType" = "TaskMetadata | DesignExtraction"))]
    old_metadata: Stored,
    _extractor: DesignExtractor,
    #[serde(default)]
    options: DesignOptions,
}

impl Operation for DetectDesignChange {
    type Response = DesignCheckResult;

    fn run(&self, host: &dyn Host) -> Result<DesignCheckResult> {
        let ttl = Ttl::new(self.options.ttl_seconds.or(Some(0.0)))?;
        let settings = Settings { ttl, ..self.options.settings(Path::new(""))? };
        Ok(check::check(&self.old_metadata, &settings, |url| self.options.fetch(url, host)))
    }
}

/// A copy of the metadata without its pause, review flag or demand for a new task.
// The metadata may hold anything, so JavaScript copies it, and the response is the keys to leave out.
#[derive(Deserialize, JsonSchema)]
#[schemars(extend("tsGenerics" = "Metadata extends TaskMetadata | DesignExtraction", "tsReturns" = "Metadata"))]
pub struct AcceptDesignChange {
    #[serde(rename = "metadata")]
    #[schemars(extend("tsType" = "Metadata"))]
    _metadata: HostValue,
}

impl Operation for AcceptDesignChange {
    type Response = Vec<&'static str>;

    fn run(&self, _: &dyn Host) -> Result<Self::Response> {
        Ok(PENDING_KEYS.into())
    }
}

/// An extractor that calls one tool of an MCP server, over stdio or streamable HTTP, and closes the
/// connection afterwards. Needs `@modelcontextprotocol/sdk`.
///
/// ```ts
/// const extractor = mcpExtractor({ command: 'node', args: ['server.js'] }, { tool: 'get_design' });
/// ```
// The client is JavaScript. The operation only checks its arguments.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("tsReturns" = "(url: string, signal?: AbortSignal) => Promise<string>"))]
pub struct McpExtractor {
    _server: McpServer,
    _call: Option<McpCall>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, rename_all_fields = "camelCase", expecting = "expected { command, args } or { url }")]
enum McpServer {
    Stdio {
        _command: String,
        _args: Option<Vec<String>>,
        #[schemars(extend("tsType" = "Record<string, string>"))]
        _env: Option<HostValue>,
        _cwd: Option<String>,
    },
    Http {
        #[schemars(extend("tsType" = "string | URL"))]
        _url: HostValue,
        #[schemars(extend("tsType" = "Record<string, string>"))]
        _headers: Option<HostValue>,
    },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct McpCall {
    /// Default: `get_design_context`.
    _tool: Option<String>,
    /// An object is added to `fileKey` and `nodeId`, or to `url` for a design outside Figma. A
    /// function gives all of the arguments.
    #[schemars(extend(
        "tsType" = "Record<string, unknown> | ((design: { url: string, fileKey?: string, nodeId?: string }) => Record<string, unknown>)"
    ))]
    _arguments: Option<HostValue>,
}

impl Operation for McpExtractor {
    type Response = ();

    fn run(&self, _: &dyn Host) -> Result<()> {
        Ok(())
    }
}
