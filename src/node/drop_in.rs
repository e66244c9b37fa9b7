//! The two functions that replace those of iSDLC's `three-verb-utils.cjs`.

use super::boundary::{export, is_nullish, read_options, take_exception};
use crate::error::{Error, Result};
use crate::git::Hash;
use crate::plan::{self, MAX_DOCUMENT_BYTES};
use crate::staleness::drop_in::{self, GivenFiles, Request};
use crate::staleness::{FallbackReason, Verdict, WarnAt};
use napi::bindgen_prelude::{Array, FromNapiValue, JsObjectValue, Object, Unknown};
use napi::{Env, JsString, JsValue, ValueType};
use napi_derive::napi;
use serde::Deserialize;
use std::path::Path;

/// The version of this package.
#[napi]
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StalenessOptions {
    /// A folder in the repository. Default: the current directory.
    pub cwd: Option<String>,
    /// The number of overlapping files at which `info` becomes `warning`. Default: 4.
    pub warn_at: Option<f64>,
}

#[napi(object, object_from_js = false, use_nullable = true)]
pub struct StalenessResult<'env> {
    pub stale: bool,
    #[napi(ts_type = "'none' | 'info' | 'warning' | 'fallback'")]
    pub severity: &'static str,
    /// Changed paths that the analysis lists, relative to the repository's root.
    pub overlapping_files: Vec<String>,
    pub changed_file_count: u32,
    pub blast_radius_file_count: u32,
    /// `meta.codebase_hash`, as given.
    #[napi(ts_type = "string | number | null")]
    pub original_hash: Option<Unknown<'env>>,
    /// As given.
    #[napi(ts_type = "string | number | null | undefined")]
    pub current_hash: Unknown<'env>,
    #[napi(ts_type = "'no-impact-analysis' | 'no-parseable-table' | 'git-diff-failed' | null")]
    pub fallback_reason: Option<&'static str>,
}

/// The distinct paths that an impact analysis or plan lists as changing, in document order.
/// Never throws: anything but a string gives `[]`.
///
/// ```ts
/// extractFilesFromImpactAnalysis('## Files to Modify\n- `src/a.js`'); // ['src/a.js']
/// ```
#[napi(catch_unwind, ts_args_type = "mdContent: unknown")]
pub fn extract_files_from_impact_analysis(env: &Env, md_content: Unknown) -> napi::Result<Vec<String>> {
    export(env, || Ok(plan::read(&document(md_content)?).entries.into_iter().map(|entry| entry.path).collect()))
}

/// Whether the files that an analysis lists have changed since `meta.codebase_hash`.
/// Without `changedFiles`, git compares that commit with HEAD.
///
/// ```ts
/// const result = checkBlastRadiusStaleness(meta, head, analysis, null);
/// if (result.severity === 'warning') showMenu(result.overlappingFiles);
/// ```
#[napi(
    catch_unwind,
    ts_args_type = "meta: { codebase_hash?: string | number | null } | null | undefined, currentHash: string | number | null | undefined, impactAnalysisContent?: string | null, changedFiles?: readonly string[] | null, options?: StalenessOptions | null"
)]
pub fn check_blast_radius_staleness<'env>(
    env: &'env Env,
    meta: Unknown<'env>,
    current_hash: Unknown<'env>,
    impact_analysis_content: Unknown<'env>,
    changed_files: Unknown<'env>,
    options: Option<Unknown<'env>>,
) -> napi::Result<StalenessResult<'env>> {
    export(env, || {
        let options: StalenessOptions = read_options(options)?;
        let warn_at = WarnAt::new(options.warn_at)?;
        let (original_hash, verdict) = match stored_hash(meta) {
            Ok(None) => (None, Verdict::CURRENT),
            Ok(Some(stored)) if env.strict_equals(stored, current_hash)? => (Some(stored), Verdict::CURRENT),
            // A getter that throws may hide a hash, so the check goes on as for a malformed one.
            stored => {
                take_exception(env);
                let stored = stored.ok().flatten();
                let has_content = impact_analysis_content.coerce_to_bool()?;
                let analysis = has_content.then(|| document(impact_analysis_content)).transpose()?;
                let request = Request {
                    stored: stored.and_then(hash),
                    current: hash(current_hash),
                    analysis: analysis.as_deref(),
                    cwd: options.cwd.as_deref().map(Path::new),
                    warn_at,
                };
                (stored, drop_in::check(&request, || given_files(env, changed_files))?)
            }
        };
        Ok(StalenessResult {
            stale: verdict.is_stale(),
            severity: verdict.severity.name(),
            changed_file_count: verdict.changed_file_count as u32,
            blast_radius_file_count: verdict.listed_file_count as u32,
            original_hash,
            current_hash,
            fallback_reason: verdict.fallback_reason.map(FallbackReason::name),
            overlapping_files: verdict.overlapping_files,
        })
    })
}

/// Empty for anything but a string within the limit, which is checked before the text is copied.
fn document(content: Unknown) -> Result<String> {
    let fits =
        content.get_type()? == ValueType::String && JsString::from_unknown(content)?.utf16_len()? <= MAX_DOCUMENT_BYTES;
    Ok(if fits { String::from_unknown(content)? } else { String::new() })
}

fn stored_hash(meta: Unknown<'_>) -> Result<Option<Unknown<'_>>> {
    if meta.get_type()? != ValueType::Object {
        return Ok(None);
    }
    let hash: Unknown = Object::from_unknown(meta)?.get_c_named_property_unchecked(c"codebase_hash")?;
    Ok(hash.coerce_to_bool()?.then_some(hash))
}

/// JSON keeps an all-digit hash as a number, exactly up to 2^53.
fn hash(value: Unknown) -> Option<Hash> {
    match value.get_type().ok()? {
        ValueType::String => Hash::parse(&String::from_unknown(value).ok()?),
        ValueType::Number => {
            Hash::parse(&f64::from_unknown(value).ok().filter(|number| *number < 2f64.powi(53))?.to_string())
        }
        _ => None,
    }
}

fn given_files(env: &Env, list: Unknown) -> Result<Option<GivenFiles>> {
    if is_nullish(&list)? {
        return Ok(None);
    }
    if !list.is_array()? {
        let remedy = "Pass an array of paths, or null to let git list them.";
        return Err(Error::invalid_argument("changedFiles is not an array.", remedy));
    }
    let list = Array::from_unknown(list)?;
    let path =
        |index| list.get_element::<Unknown>(index).and_then(String::from_unknown).map_err(|_| take_exception(env)).ok();
    Ok(Some((0..list.len()).map(path).collect()))
}
