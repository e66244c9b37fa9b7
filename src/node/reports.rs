//! Results as text.

use super::boundary::{export, read, read_options};
use crate::error::{Error, Result};
use crate::staleness::report;
use crate::text::Style;
use napi::Env;
use napi::bindgen_prelude::Unknown;
use napi_derive::napi;
use serde::Deserialize;

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Default, Deserialize)]
pub struct FormatOptions {
    /// What to call the item.
    pub name: Option<String>,
    /// Use terminal colours. Default: false.
    pub color: Option<bool>,
    /// `markdown` suits a pull request comment. Default: `text`.
    #[napi(ts_type = "'text' | 'markdown'")]
    pub format: Option<String>,
}

impl FormatOptions {
    pub(super) fn style(&self) -> Result<Style> {
        match self.format.as_deref() {
            Some("markdown") => Ok(Style::Markdown),
            None | Some("text") => Ok(if self.color == Some(true) { Style::Color } else { Style::Plain }),
            Some(other) => Err(Error::invalid_argument(
                format!("options.format is \"{other}\"."),
                "Pass \"text\" or \"markdown\".",
            )),
        }
    }
}

fn word(
    result: Unknown,
    options: Option<Unknown>,
    wording: fn(&report::Outcome, Option<&str>, Style) -> String,
) -> Result<String> {
    let (outcome, options): (report::Outcome, FormatOptions) = (read(result, "result")?, read_options(options)?);
    if outcome.severity.is_none() {
        let remedy = "Pass what checkItem or checkBlastRadiusStaleness returned.";
        return Err(Error::invalid_argument("result has no severity.", remedy));
    }
    Ok(wording(&outcome, options.name.as_deref(), options.style()?))
}

/// Words a result: nothing for `none`, a note for `info`, and the details with the
/// proceed, re-scan and re-analyze menu for `warning` and `fallback`.
#[napi(catch_unwind, ts_args_type = "result: StalenessResult | ItemResult, options?: FormatOptions | null")]
pub fn format_staleness(env: &Env, result: Unknown, options: Option<Unknown>) -> napi::Result<String> {
    export(env, || word(result, options, report::staleness))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "result: ItemResult, options: FormatOptions")]
pub fn format_check(env: &Env, result: Unknown, options: Option<Unknown>) -> napi::Result<String> {
    export(env, || word(result, options, report::check))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "items: ScanResult['items'], options: FormatOptions")]
pub fn format_scan(env: &Env, items: Unknown, options: Option<Unknown>) -> napi::Result<String> {
    export(env, || Ok(report::scan(&read::<Vec<_>>(items, "items")?, read_options::<FormatOptions>(options)?.style()?)))
}

/// @internal
#[napi(catch_unwind, ts_args_type = "reading: PlanReading, options: FormatOptions")]
pub fn format_reading(env: &Env, reading: Unknown, options: Option<Unknown>) -> napi::Result<String> {
    export(env, || Ok(report::reading(&read(reading, "reading")?, read_options::<FormatOptions>(options)?.style()?)))
}
