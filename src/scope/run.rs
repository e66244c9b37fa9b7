//! Has the host start each planned command, and gives the verdict.

use super::plan::{Plan, RunRequest, Step};
use super::strays::{Snapshot, Stray};
use crate::disk;
use crate::error::{Note, Result};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

/// Node starts the tools, so that they share the caller's environment and output.
pub trait Launcher {
    /// Waits for the command, and gives its exit code.
    fn start(&self, command: &[String], cwd: &Path, path_variable: &str) -> Result<u32>;
    /// Once the run has been told to stop, the exit code that says so.
    fn interruption(&self) -> Result<Option<u32>>;
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    /// 0; 1 if a batch failed or a tool strayed; 128 plus the signal's number if interrupted.
    pub exit_code: u32,
    /// Of all the tools.
    pub files: Vec<String>,
    /// Of all the tools.
    pub strays: Vec<Stray>,
    pub tools: Vec<ToolResult>,
    pub base: Option<String>,
    pub notes: Vec<Note>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub name: String,
    pub cwd: String,
    /// Relative to the repository's root.
    pub files: Vec<String>,
    /// One for each batch.
    pub commands: Vec<Vec<String>>,
    /// Strays make it `failed`.
    pub outcome: ToolOutcome,
    /// One for each batch that ran.
    pub exit_codes: Vec<u32>,
    pub strays: Vec<Stray>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ToolOutcome {
    Passed,
    Failed,
    Skipped,
    Planned,
    Interrupted,
}

pub fn run(request: RunRequest, launcher: &dyn Launcher) -> Result<RunResult> {
    let (dry_run, revert_strays) = (request.dry_run, request.revert_strays);
    let mut plan = Plan::new(request)?;
    let mut tools = Vec::new();
    for Step { name, cwd, files, commands } in std::mem::take(&mut plan.steps) {
        let outcome = if files.is_empty() { ToolOutcome::Skipped } else { ToolOutcome::Planned };
        let (exit_codes, strays) = (Vec::new(), Vec::new());
        let mut tool = ToolResult { name, cwd: disk::with_slashes(&cwd), files, commands, outcome, exit_codes, strays };
        if outcome == ToolOutcome::Planned && !dry_run {
            run_tool(&mut tool, &mut plan, revert_strays, launcher)?;
        }
        tools.push(tool);
    }
    let has_failed = tools.iter().any(|tool| tool.outcome == ToolOutcome::Failed);
    let files: BTreeSet<&String> = tools.iter().flat_map(|tool| &tool.files).collect();
    Ok(RunResult {
        exit_code: launcher.interruption()?.unwrap_or(has_failed.into()),
        files: files.into_iter().cloned().collect(),
        strays: tools.iter().flat_map(|tool| tool.strays.clone()).collect(),
        tools,
        base: plan.base,
        notes: plan.notes,
    })
}

fn run_tool(tool: &mut ToolResult, plan: &mut Plan, revert_strays: bool, launcher: &dyn Launcher) -> Result<()> {
    let before = plan.status.take().map_or_else(|| plan.repository.status(), Ok)?;
    let snapshot = Snapshot::take(&plan.repository, &before, &tool.files);
    for command in &tool.commands {
        if launcher.interruption()?.is_none() {
            tool.exit_codes.push(launcher.start(command, Path::new(&tool.cwd), &plan.path_variable)?);
        }
    }
    let after = plan.repository.status()?;
    tool.strays = snapshot.strays(&plan.repository, &after, &tool.files, revert_strays)?;
    if tool.strays.is_empty() {
        plan.status = Some(after);
    }
    tool.outcome = if launcher.interruption()?.is_some() {
        ToolOutcome::Interrupted
    } else if tool.strays.is_empty() && tool.exit_codes.iter().all(|&code| code == 0) {
        ToolOutcome::Passed
    } else {
        ToolOutcome::Failed
    };
    Ok(())
}
