//! Has the host start each planned command, and gives the verdict.

use super::plan::Plan;
use super::repairs::{Activity, Repairs, StagedFiles};
use super::request::RunRequest;
use super::set_aside::{self, SetAside};
use super::staged::{mark_hidden_edits, partly_staged, refuse_partly_staged, staged_among};
use super::step::Step;
use super::strays::{Snapshot, Stray};
use crate::base::disk::{self, TemporaryChange};
use crate::base::error::{Note, Result};
use crate::base::parallel;
use crate::repo::git::{Repository, StatusEntry};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Node starts the tools, so that they share the caller's environment and output.
pub trait Launcher {
    /// Runs the jobs side by side, and waits for them.
    fn start(&self, jobs: &[Job]) -> Result<Vec<JobResult>>;
    /// Once the run has been told to stop, the exit code that says so.
    fn interruption(&self) -> Result<Option<u32>>;
}

/// Commands to run one after another.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Job<'j> {
    commands: &'j [Vec<String>],
    cwd: &'j str,
    path_variable: &'j str,
    /// More for their environment.
    variables: BTreeMap<&'static str, String>,
    /// Whether they print anything must be known.
    watches_output: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct JobResult {
    exit_codes: Vec<u32>,
    has_printed: bool,
    output: Option<String>,
    output_truncated: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunResult {
    /// 0; 1 if a batch failed, a tool is missing or strayed, or a repair is not staged; 128 plus the signal's number if interrupted.
    pub exit_code: u32,
    /// Of all the tools.
    pub files: Vec<String>,
    /// Of all the tools.
    pub strays: Vec<Stray>,
    /// One for each tool and each folder that it ran in.
    pub tools: Vec<ToolResult>,
    /// When only staged files are checked: those with a change from this run that a commit would lack.
    pub unstaged: Vec<String>,
    /// Those of them that were wholly staged and soundly repaired.
    #[serde(skip)]
    pub ready_to_stage: Vec<String>,
    /// With `restage`: those whose repairs were staged.
    pub restaged: Vec<String>,
    pub base: Option<String>,
    pub notes: Vec<Note>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult {
    pub name: String,
    pub cwd: String,
    /// Those that it was given, relative to the repository's root. It may ignore some of them.
    pub files: Vec<String>,
    /// One for each batch.
    pub commands: Vec<Vec<String>>,
    /// Strays make it `failed`.
    pub outcome: ToolOutcome,
    /// One for each batch that ran.
    pub exit_codes: Vec<u32>,
    /// Tools that ran side by side share theirs, since it cannot be told whose they are.
    pub strays: Vec<Stray>,
    /// Both streams, if they were captured. Of a long one, the start and the end.
    pub output: Option<String>,
    pub output_truncated: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ToolOutcome {
    Passed,
    Failed,
    Skipped,
    Missing,
    Planned,
    Interrupted,
}

/// A run under way.
struct Run<'r> {
    repository: &'r Repository,
    launcher: &'r dyn Launcher,
    revert_strays: bool,
    variables: BTreeMap<&'static str, String>,
    /// The latest status, if no tool has run since.
    status: Option<Vec<StatusEntry>>,
    /// Set if the run guards a commit.
    staged: Option<StagedFiles<'r>>,
    strays: Vec<Stray>,
}

/// Puts the edits back if the run ends in an error.
struct PutBackOnDrop(Arc<SetAside>);

impl Drop for PutBackOnDrop {
    fn drop(&mut self) {
        self.0.undo();
    }
}

pub fn run(request: RunRequest, launcher: &dyn Launcher) -> Result<RunResult> {
    let RunRequest {
        dry_run,
        revert_strays,
        restage,
        ..
    } = request;
    let is_staged_only = !request.all && request.selection.is_staged_only();
    let mut repository =
        Repository::open(&disk::working_directory(request.selection.cwd.as_deref())?)?;
    if !dry_run {
        repository.watch_status();
    }
    let recovery = if dry_run {
        SetAside::remind(&repository)
    } else {
        SetAside::recover(&repository)?
    };
    let (may_hide_edits, plan) = parallel::both(
        || is_staged_only && repository.may_have_unwatched(),
        || Plan::new(request, &repository),
    );
    let Plan {
        steps,
        base,
        mut notes,
        mut status,
    } = plan?;
    notes.extend(recovery);
    let mut files: Vec<String> = steps
        .iter()
        .flat_map(|step| step.files.iter().cloned())
        .collect();
    files.sort_unstable();
    files.dedup();

    let guards_commit = restage || is_staged_only;
    if guards_commit && status.is_none() {
        status = Some(repository.status()?);
    }
    if let Some(status) = status.as_mut().filter(|_| may_hide_edits) {
        mark_hidden_edits(&repository, status)?;
    }
    let entries = status
        .as_deref()
        .filter(|_| guards_commit)
        .unwrap_or_default();
    if !is_staged_only {
        refuse_partly_staged(entries, &files)?;
    }
    let mut guard = None;
    if is_staged_only && !dry_run && !files.is_empty() && !set_aside::is_nested(&repository) {
        let paths = partly_staged(&repository, entries, &files);
        if !paths.is_empty() {
            guard = Some(PutBackOnDrop(SetAside::begin(&repository, &paths)?));
        }
    }
    let aside = guard.as_ref().map(|guard| &*guard.0);
    let watched = staged_among(entries, &files, aside);
    let mut run = Run {
        repository: &repository,
        launcher,
        revert_strays,
        variables: aside
            .iter()
            .map(|aside| (set_aside::VARIABLE, aside.home().display().to_string()))
            .collect(),
        status,
        staged: guards_commit.then(|| StagedFiles::new(&repository, watched, aside, restage)),
        strays: Vec::new(),
    };

    let mut tools: Vec<ToolResult> = steps
        .iter()
        .map(|step| ToolResult::planned(step, dry_run))
        .collect();
    let mut started: Vec<(&Step, &mut ToolResult)> = steps
        .iter()
        .zip(&mut tools)
        .filter(|(step, _)| !dry_run && !step.files.is_empty() && step.missing.is_none())
        .collect();
    for group in started.chunk_by_mut(|(a, _), (b, _)| !a.repairs && !b.repairs) {
        run.together(group)?;
    }
    let interruption = launcher.interruption()?;
    let Run { staged, strays, .. } = run;
    let (repairs, merges) = match staged {
        Some(staged) if interruption.is_none() => staged.settle(&repository)?,
        _ => Default::default(),
    };
    let Repairs {
        unstaged,
        ready: ready_to_stage,
        restaged,
        notes: repair_notes,
    } = repairs;
    notes.extend(repair_notes);
    if let Some(aside) = aside {
        notes.extend(aside.put_back(&merges)?);
    }
    let has_failed = !unstaged.is_empty()
        || tools
            .iter()
            .any(|tool| matches!(tool.outcome, ToolOutcome::Failed | ToolOutcome::Missing));
    let exit_code = interruption.unwrap_or(has_failed.into());
    Ok(RunResult {
        exit_code,
        files,
        strays,
        tools,
        unstaged,
        ready_to_stage,
        restaged,
        base,
        notes,
    })
}

impl ToolResult {
    fn planned(step: &Step, dry_run: bool) -> Self {
        Self {
            name: step.name.clone(),
            cwd: disk::with_slashes(&step.cwd),
            files: step.files.clone(),
            commands: step.commands.clone(),
            outcome: if step.files.is_empty() {
                ToolOutcome::Skipped
            } else if step.missing.is_some() && !dry_run {
                ToolOutcome::Missing
            } else {
                ToolOutcome::Planned
            },
            exit_codes: Vec::new(),
            strays: Vec::new(),
            output: None,
            output_truncated: false,
        }
    }
}

impl Run<'_> {
    /// `group` is one repair, or any number of checks.
    fn together(&mut self, group: &mut [(&Step, &mut ToolResult)]) -> Result<()> {
        let listed: Vec<String> = group
            .iter()
            .flat_map(|(step, _)| step.files.iter().cloned())
            .collect();
        let before = self
            .status
            .take()
            .map_or_else(|| self.repository.status(), Ok)?;
        let snapshot = Snapshot::take(self.repository, &before, &listed);
        let jobs = group.iter().map(|(step, tool)| Job {
            commands: &step.commands,
            cwd: &tool.cwd,
            path_variable: &step.path_variable,
            variables: step
                .variables
                .clone()
                .into_iter()
                .chain(self.variables.clone())
                .collect(),
            watches_output: step.fails_on_output,
        });
        let results = self.launcher.start(&jobs.collect::<Vec<_>>())?;
        let after = self.repository.status()?;
        let strays = snapshot.strays(self.repository, &after, &listed, self.revert_strays)?;
        let is_interrupted = self.launcher.interruption()?.is_some();
        if let Some(staged) = &mut self.staged {
            // A crash and a report of what is left can both exit 1, so only 0 shows that a repair ran to its end.
            let activity = if !group[0].0.repairs {
                Activity::Checks
            } else if is_interrupted || !results[0].has_succeeded() {
                Activity::FailedRepair(&listed)
            } else {
                Activity::Repair(&listed)
            };
            staged.look(self.repository, &after, &activity)?;
        }
        if strays.is_empty() {
            self.status = Some(after);
        }
        for ((step, tool), result) in group.iter_mut().zip(results) {
            let has_passed = strays.is_empty()
                && result.has_succeeded()
                && !(step.fails_on_output && result.has_printed);
            tool.outcome = match has_passed {
                _ if is_interrupted => ToolOutcome::Interrupted,
                true => ToolOutcome::Passed,
                false => ToolOutcome::Failed,
            };
            tool.exit_codes = result.exit_codes;
            tool.output = result.output;
            tool.output_truncated = result.output_truncated;
            tool.strays = strays.clone();
        }
        self.strays.extend(strays);
        Ok(())
    }
}

impl JobResult {
    fn has_succeeded(&self) -> bool {
        self.exit_codes.iter().all(|&code| code == 0)
    }
}
