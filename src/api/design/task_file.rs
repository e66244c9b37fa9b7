//! The design check on a task's markdown file, and its wording.

use super::check::DesignOptions;
use crate::api::Host;
use crate::api::operation::{Command, Operation};
use crate::api::output::{EXIT_ERROR, Output, View};
use crate::design::check::DesignCheckResult;
use crate::design::{json, task_file};
use crate::disk;
use crate::error::{Error, ErrorCode, Result};
use crate::text::printable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use std::path::PathBuf;

/// Checks a task's file against its design, and records the outcome in it.
#[derive(Deserialize, JsonSchema)]
pub struct CheckTask {
    cwd: PathBuf,
    path: PathBuf,
    source: Option<DesignSource>,
    options: DesignOptions,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DesignSource {
    File(PathBuf),
    /// The host has an extractor.
    Host,
}

impl Operation for CheckTask {
    type Response = DesignCheckResult;

    fn run(&self, host: &dyn Host) -> Result<DesignCheckResult> {
        task_file::check(&self.cwd.join(&self.path), &self.options.settings(&self.cwd)?, |url| match &self.source {
            Some(DesignSource::File(file)) => Ok(disk::read_text(&self.cwd.join(file), json::MAX_BYTES)?.content),
            Some(DesignSource::Host) => self.options.fetch(url, host),
            // A fresh extraction needs no source, so the lack of one is an error only now.
            None => Err(Error::new(
                ErrorCode::Usage,
                "The design must be fetched. Give --file, --mcp-url, or a server command after --.",
                "See \"blast-radius design --help\".",
            )),
        })
    }
}

impl Command for CheckTask {
    fn present(&self, result: &DesignCheckResult, _: &View) -> Output {
        let needs_person = result.state_result.as_ref().is_some_and(|decision| decision.notify_user);
        let mut output = Output::new(describe(result, needs_person), needs_person);
        output.warn_of(&result.notes);
        if let Some(message) = &result.error {
            output.warn(message);
            output.exit_code = EXIT_ERROR;
        }
        output
    }
}

fn describe(result: &DesignCheckResult, needs_person: bool) -> String {
    let Some(new_hash) = &result.new_hash else { return String::new() };
    if result.old_hash.is_none() {
        return format!("Recorded the design as {new_hash}.");
    }
    if !result.changed && !result.extracted {
        return "The extraction is fresh, so the design was not fetched. --ttl 0 fetches it now.".to_owned();
    }
    let mut lines = vec![result.message.clone()];
    for change in &result.changes {
        let (old, new) = (shown(change.old_value.as_deref()), shown(change.new_value.as_deref()));
        lines.push(format!("  {}: {old} -> {new}", change.path));
    }
    if result.changes_truncated {
        lines.push("  and more".to_owned());
    }
    if needs_person {
        lines.push("Once that is settled, run: blast-radius design accept <task>".to_owned());
    }
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}

/// With accents as themselves, where the canonical form has escapes.
fn shown(value: Option<&RawValue>) -> String {
    let Some(text) = value.map(RawValue::get) else { return "(absent)".to_owned() };
    serde_json::from_str::<Value>(text).map_or_else(|_| text.to_owned(), |value| value.to_string())
}

/// Clears the pending demand in a task's file.
#[derive(Deserialize, JsonSchema)]
pub struct AcceptTask {
    cwd: PathBuf,
    path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct TaskAccepted {
    accepted: bool,
}

impl Operation for AcceptTask {
    type Response = TaskAccepted;

    fn run(&self, _: &dyn Host) -> Result<TaskAccepted> {
        Ok(TaskAccepted { accepted: task_file::accept(&self.cwd.join(&self.path))? })
    }
}

impl Command for AcceptTask {
    fn present(&self, result: &TaskAccepted, _: &View) -> Output {
        let said = if result.accepted { "Accepted the design change." } else { "No design change was waiting." };
        Output::success(said.to_owned())
    }
}
