//! What is checked when an agent means to stop: the project's tools, what the work left behind, and the plan in hand.

use super::drafts::only_drafts_named;
use crate::agents::approval;
use crate::agents::events::Reply;
use crate::api::scope::{HostLauncher, text::summary};
use crate::api::verify::find_current;
use crate::api::{Host, Question};
use crate::base::error::{ErrorCode, NoteCode, Result};
use crate::base::paths::PathIndex;
use crate::base::text::{self, Style, printable};
use crate::base::{disk, wire};
use crate::impact::{self, Leftover};
use crate::plans::verify::{self, Request, Verdict, VerifyResult};
use crate::repo::git::Repository;
use crate::scope::{self, ChangedResult, RunRequest, Selection, ToolOutcome, Tools};
use std::collections::BTreeSet;

/// Claude Code moves a longer answer to a file.
const MAX_REASON_BYTES: usize = 9000;
const MAX_OUTPUT_BYTES: usize = 6000;
const MAX_NAMED: usize = 5;

#[derive(Default)]
struct Report {
    /// These send the agent back to work.
    faults: Vec<String>,
    /// What the tools that failed have printed.
    outputs: Vec<String>,
    advice: Vec<String>,
}

/// What a stop is about.
pub struct Work<'w> {
    pub repository: &'w Repository,
    pub session: &'w str,
    pub changed: ChangedResult,
    /// Those of the changed files that are still as the conversation found them.
    pub earlier: BTreeSet<String>,
}

/// With the faults alone, worded for the user.
pub fn check(mut work: Work, may_block: bool, host: &dyn Host) -> (Reply, String) {
    let mut report = Report::default();
    work.changed
        .files
        .retain(|file| !work.earlier.contains(&file.path));
    if let Err(error) = report.run_tools(&work, host) {
        report
            .advice
            .push(format!("The tools did not run. {error}"));
    }
    match report.find_leftovers(&work) {
        Err(error) if error.code != ErrorCode::NoCommits => report
            .advice
            .push(format!("Leftovers were not sought. {error}")),
        _ => {}
    }
    if let Err(error) = report.verify(&work) {
        report
            .advice
            .push(format!("The plan was not verified. {error}"));
    }
    let Report {
        faults,
        outputs,
        advice,
    } = report;
    let worded = |lines: Vec<String>| match lines.join("\n") {
        text if text.is_empty() => text,
        text => text::abridged(&format!("blast-radius: {text}"), MAX_REASON_BYTES).into_owned(),
    };
    let for_user = worded(faults.clone());
    let reply = if may_block && !faults.is_empty() {
        let ask = "Repair this, or tell the user why it should stay.".to_owned();
        Reply::Block {
            reason: worded([faults, outputs, vec![ask]].concat()),
            advice: worded(advice),
        }
    } else {
        Reply::Advice(worded([faults, advice].concat()))
    };
    (reply, for_user)
}

impl Report {
    fn run_tools(&mut self, work: &Work, host: &dyn Host) -> Result<()> {
        if work.changed.files.is_empty()
            && (work.changed.notes.is_empty() || !work.earlier.is_empty())
        {
            return Ok(());
        }
        let request = RunRequest {
            tools: Tools::Named {
                names: Vec::new(),
                arguments: Vec::new(),
            },
            selection: Selection {
                except: work.earlier.clone(),
                ..Selection::everything(work.repository.root())
            },
            all: false,
            fix: false,
            dry_run: false,
            revert_strays: false,
            restage: false,
            environment: host.ask(&Question::Environment)?,
        };
        let mut result = match scope::run(request, &HostLauncher(host)) {
            Err(error) if error.code == ErrorCode::NoTools => return Ok(()),
            result => result?,
        };
        let missing = result
            .notes
            .iter()
            .filter(|note| note.code == NoteCode::ToolNotFound);
        self.advice.extend(
            missing.map(|note| printable(&format!("{} {}", note.cause, note.remedy)).into_owned()),
        );
        result
            .tools
            .retain(|tool| tool.outcome == ToolOutcome::Failed);
        if !work.earlier.is_empty() && !result.tools.is_empty() {
            let files = PathIndex::of_unsorted(work.repository.files()?);
            result.tools.retain(|tool| {
                let output = tool.output.as_deref().unwrap_or_default();
                let Some(drafts) = only_drafts_named(output, &files, &work.earlier) else {
                    return true;
                };
                let label = format!(
                    "{} fails, but only in files that the agent did not change",
                    printable(&tool.name)
                );
                self.advice
                    .extend(listed(&label, drafts.into_iter().collect()));
                false
            });
        }
        self.faults
            .extend(summary(&result, Style::Plain).lines().map(str::to_owned));
        for tool in &result.tools {
            let output = text::abridged(
                tool.output.as_deref().unwrap_or_default().trim(),
                MAX_OUTPUT_BYTES / result.tools.len(),
            );
            let lines: Vec<String> = output
                .lines()
                .map(|line| printable(&line.replace('\t', "  ")).into_owned())
                .collect();
            self.outputs.push(format!(
                "\n{} printed:\n{}\n",
                printable(&tool.name),
                lines.join("\n")
            ));
        }
        Ok(())
    }

    fn find_leftovers(&mut self, work: &Work) -> Result<()> {
        let Work {
            repository,
            session,
            changed,
            ..
        } = work;
        let (start, mut earlier) = match approval::find(repository, session) {
            Some(approved) => (approved.head, approved.earlier),
            None if changed.files.is_empty() => return Ok(()),
            None => (changed.merge_base.clone(), Default::default()),
        };
        earlier.extend(work.earlier.iter().cloned());
        let found = impact::left_since(repository.root(), start.as_deref(), &earlier)?;
        let (certain, possible) = found.split_at(found.partition_point(Leftover::is_certain));
        for (leftovers, lines) in [(certain, &mut self.faults), (possible, &mut self.advice)] {
            if !leftovers.is_empty() {
                lines.push(crate::api::impact::text::leftovers(
                    leftovers,
                    false,
                    Style::Plain,
                ));
            }
        }
        Ok(())
    }

    fn verify(&mut self, work: &Work) -> Result<()> {
        let Work {
            repository,
            session,
            changed,
            ..
        } = work;
        let (root, request) = (repository.root(), Request::in_folder(repository.root()));
        let Some(approved) = approval::find(repository, session) else {
            if !changed.files.is_empty()
                && let Some(plan) = find_current(root, changed, None, &request)?
            {
                return self.judge(plan.verified, &plan.path, &plan.path, |path| {
                    changed.has(path)
                });
            }
            return Ok(());
        };
        let since = approved
            .head
            .as_ref()
            .map(|head| format!(" --since {}", &head[..12]))
            .unwrap_or_default();
        let arguments = disk::display_path(root, &approved.plan) + &since;
        let verified = verify::verify(
            &approved.plan,
            &Request {
                since: approved.head,
                earlier: approved.earlier,
                ..request
            },
        );
        self.judge(verified, "the approved plan", &arguments, |path| {
            !work.earlier.contains(path)
        })
    }

    /// `is_own` tells the agent's changes from what others have committed since the plan's baseline.
    fn judge(
        &mut self,
        verified: Result<VerifyResult>,
        plan: &str,
        arguments: &str,
        is_own: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let result = match verified {
            Err(error) if error.code == ErrorCode::NoPlannedFiles => return Ok(()),
            verified => verified?,
        };
        let VerifyResult {
            files, false_ticks, ..
        } = &result;
        let is_work = |verdict| !matches!(verdict, Verdict::Untouched | Verdict::Deferred);
        if false_ticks.is_empty()
            && !files
                .iter()
                .any(|file| is_work(file.verdict) && is_own(&file.path))
        {
            return Ok(());
        }
        let with = |verdict: Verdict| {
            let files = files.iter().filter(|file| {
                file.verdict == verdict && (!is_work(verdict) || is_own(&file.path))
            });
            listed(
                &wire::name(verdict),
                files.map(|file| file.path.as_str()).collect(),
            )
        };
        if let Some(forbidden) = with(Verdict::Forbidden) {
            self.faults.push(format!(
                "Files changed that {} rules out ({forbidden}).",
                printable(plan)
            ));
        }
        let ticks = listed(
            "ticked, and not changed",
            false_ticks.iter().map(|tick| tick.path.as_str()).collect(),
        );
        let incomplete = files
            .iter()
            .filter(|file| file.verdict == Verdict::Incomplete);
        let mut lacking: Vec<String> = incomplete
            .map(|file| {
                format!(
                    "{} {}",
                    file.path,
                    file.reason.as_deref().unwrap_or_default()
                )
            })
            .collect();
        lacking.extend(
            result
                .homeless()
                .filter_map(|promise| promise.message.clone()),
        );
        let lacking = listed("incomplete", lacking.iter().map(String::as_str).collect());
        let dropped = listed(
            "dropped from the plan",
            result
                .dropped
                .iter()
                .map(|dropped| dropped.text.as_str())
                .collect(),
        );
        let others: Vec<String> = [
            lacking,
            with(Verdict::Untouched),
            ticks,
            dropped,
            with(Verdict::Unplanned),
        ]
        .into_iter()
        .flatten()
        .collect();
        if !others.is_empty() {
            let text = format!(
                "The work differs from {plan} ({}). See: blast-radius verify {arguments}",
                others.join("; ")
            );
            self.advice.push(printable(&text).into_owned());
        }
        Ok(())
    }
}

fn listed(label: &str, paths: Vec<&str>) -> Option<String> {
    let more = if paths.len() > MAX_NAMED {
        format!(" and {} more", paths.len() - MAX_NAMED)
    } else {
        String::new()
    };
    let named = paths[..paths.len().min(MAX_NAMED)].join(", ");
    (!paths.is_empty()).then(|| format!("{label}: {}{more}", printable(&named)))
}
