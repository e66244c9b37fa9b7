//! Impact analysis.

use super::boundary::{Job, export, read, read_options};
use super::reports::FormatOptions;
use crate::error::{Error, Result};
use crate::impact::{self, Analysis, DEFAULT_TIME_MS, Request, report};
use napi::Env;
use napi::bindgen_prelude::{AsyncTask, Unknown};
use napi_derive::napi;
use serde::Deserialize;

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ImpactOptions {
    /// Where the files' paths start. Default: the current directory.
    pub cwd: Option<String>,
    /// 1 gives the direct importers only. Default: no limit.
    pub max_depth: Option<f64>,
    /// Default: 30000.
    pub max_impact_time_ms: Option<f64>,
}

pub(super) fn time_limit(given: Option<f64>) -> Result<f64> {
    not_negative("maxImpactTimeMs", given.unwrap_or(DEFAULT_TIME_MS))
}

fn not_negative(name: &str, value: f64) -> Result<f64> {
    if value >= 0.0 {
        Ok(value)
    } else {
        Err(Error::invalid_argument(format!("options.{name} is {value}."), "Pass 0 or more."))
    }
}

#[napi(object, object_from_js = false)]
pub struct Dependent {
    pub path: String,
    /// 1 for a direct importer.
    pub depth: u32,
    /// The file that it imports on the way.
    pub via: String,
}

#[napi(object, object_from_js = false)]
pub struct Hotspot {
    pub path: String,
    /// The files that import it directly.
    pub importers: u32,
    /// How many of the last 500 commits changed it.
    pub commits: u32,
}

#[napi(object, object_from_js = false)]
pub struct UnresolvedImport {
    /// The importing file.
    pub path: String,
    /// Empty when the whole file is in doubt.
    pub specifier: String,
    #[napi(ts_type = "'not-found' | 'computed' | 'syntax-error' | 'unreadable'")]
    pub reason: &'static str,
}

#[napi(object, object_from_js = false)]
pub struct ImpactStats {
    pub source_files: u32,
    /// Those that were not in the cache.
    pub parsed: u32,
}

#[napi(object, object_from_js = false)]
pub struct ImpactResult {
    /// The files that were asked about. All paths are relative to the repository's root.
    pub files: Vec<String>,
    /// Nearest first, without the files themselves.
    pub dependents: Vec<Dependent>,
    /// The other files of each affected Go package, which need no import.
    pub package_files: Vec<String>,
    /// The test files among the dependents.
    pub tests: Vec<String>,
    pub hotspots: Vec<Hotspot>,
    #[napi(ts_type = "'low' | 'medium' | 'high'")]
    pub risk: &'static str,
    /// In the whole project, since any of them could hide a dependent. Those of affected files come first.
    pub unresolved: Vec<UnresolvedImport>,
    /// Files in another language, or unknown ones. They may have dependents that are not listed.
    pub not_analysed: Vec<String>,
    pub degraded: bool,
    pub guidance: Vec<String>,
    pub stats: ImpactStats,
}

impl From<Analysis> for ImpactResult {
    fn from(analysis: Analysis) -> Self {
        Self {
            risk: analysis.risk(),
            files: analysis.files,
            dependents: analysis
                .dependents
                .into_iter()
                .map(|found| Dependent { path: found.path, depth: found.depth, via: found.via })
                .collect(),
            package_files: analysis.package_files,
            tests: analysis.tests,
            hotspots: (analysis.hotspots.into_iter())
                .map(|found| Hotspot {
                    path: found.path,
                    importers: found.importers as u32,
                    commits: found.commits as u32,
                })
                .collect(),
            unresolved: (analysis.unresolved.into_iter())
                .map(|found| UnresolvedImport { path: found.path, specifier: found.specifier, reason: found.reason })
                .collect(),
            not_analysed: analysis.not_analysed,
            degraded: analysis.is_degraded,
            guidance: analysis.guidance,
            stats: ImpactStats { source_files: analysis.sources as u32, parsed: analysis.parsed as u32 },
        }
    }
}

/// Who imports these files, directly or through others, in JavaScript, TypeScript, Python, Rust and Go.
///
/// ```ts
/// const { tests, risk } = await analyzeImpact(['src/cart.ts']);
/// ```
#[napi(
    catch_unwind,
    ts_args_type = "files: readonly string[], options?: ImpactOptions | null",
    ts_return_type = "Promise<ImpactResult>"
)]
pub fn analyze_impact(env: &Env, files: Unknown, options: Option<Unknown>) -> AsyncTask<Job<ImpactResult>> {
    let request = || {
        let options: ImpactOptions = read_options(options)?;
        Ok(Request {
            files: read(files, "files")?,
            cwd: options.cwd.map(Into::into),
            max_depth: not_negative("maxDepth", options.max_depth.unwrap_or(f64::MAX))? as u32,
            time_ms: time_limit(options.max_impact_time_ms)?,
        })
    };
    Job::start(env, request(), |request| impact::analyze(&request).map(ImpactResult::from))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "result: ImpactResult, asMermaid: boolean, options: FormatOptions")]
pub fn format_impact(env: &Env, result: Unknown, as_mermaid: bool, options: Option<Unknown>) -> napi::Result<String> {
    export(env, || {
        let (picture, style) = (read(result, "result")?, read_options::<FormatOptions>(options)?.style()?);
        Ok(if as_mermaid { report::mermaid(&picture) } else { report::tree(&picture, style) })
    })
}
