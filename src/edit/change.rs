//! Runs a request: finds and reads its files, applies its edits in order, and writes all or none.

use super::aftermath;
use super::discover::Finder;
use super::draft::{Draft, MAX_TEXT_BYTES};
use super::files::{Files, require_hash};
use super::guards;
use super::open::SafePath;
use super::outcome::{EditResult, Outcome, Stage};
use super::parsing::{self, Parsing};
use super::protection::refuse_protected;
use super::request::{Action, Budget, Edit};
use super::response::{Attempt, ChangeResponse};
use super::subfolder;
use crate::base::deadline::{Deadline, OutOfTime};
use crate::base::digest;
use crate::base::disk::{self, Refusal, Writer};
use crate::base::error::{Error, ErrorCode, Result};
use crate::repo::git::Repository;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(Default)]
pub struct Request {
    pub cwd: Option<PathBuf>,
    pub edits: Vec<Edit>,
    /// Files and folders that no edit may touch.
    pub protected: Vec<String>,
    pub dry_run: bool,
    pub include_impact: bool,
    pub budget: Budget,
}

/// An edit's file, and where a move or a copy leads.
type Paths = Result<(SafePath, Option<SafePath>), Box<EditResult>>;

/// Edits a text, and gives the new one if every edit matched and something changed.
pub fn apply_edits(
    text: String,
    path: Option<&str>,
    edits: &[Edit],
    budget: Budget,
    start: Instant,
) -> (ChangeResponse, Option<String>) {
    let deadline = Deadline::new(start, budget.parse_time_ms);
    let needs_hash = edits.iter().any(|edit| edit.expected_hash.is_some());
    let hash = needs_hash.then(|| digest::sha256(text.as_bytes()));
    let (mut draft, name) = (Draft::new(text), path.unwrap_or_default());
    let too_large = || {
        let cause = format!("The text is larger than {} MiB.", MAX_TEXT_BYTES >> 20);
        Error::new(ErrorCode::FileTooLarge, cause, "Edit a part of it.")
    };
    let apply = |edit: &Edit| match require_hash(edit, hash.as_deref()) {
        _ if draft.original.len() > MAX_TEXT_BYTES => too_large().into(),
        Ok(()) => draft.apply(edit, name, &budget, &deadline),
        Err(conflict) => conflict.into(),
    };
    let mut reports: Vec<EditResult> = edits.iter().map(apply).collect();
    if draft.is_changed() && reports.iter().all(EditResult::is_matched) {
        check_together(name, &mut draft, edits.iter().zip(&mut reports), &deadline);
    }
    let mut attempt = Attempt::new(reports, budget, deadline.elapsed_ms());
    attempt.diff.add_text(path.unwrap_or("text"), &draft);
    attempt.applied = attempt.all_matched();
    let edited = if attempt.applied && draft.is_changed() {
        Some(draft.text().to_owned())
    } else {
        None
    };
    (attempt.into_response(), edited)
}

pub fn change(request: &Request) -> Result<ChangeResponse> {
    let cwd = disk::working_directory(request.cwd.as_deref())?;
    let Some(placed) = subfolder::place(&request.edits, &cwd)? else {
        return change_in(cwd, request);
    };
    let placed_request = Request {
        cwd: None,
        edits: placed.edits,
        protected: request.protected.clone(),
        ..*request
    };
    let mut response = change_in(cwd, &placed_request)?;
    response.guidance.extend(
        placed
            .warning
            .map(|warning| crate::base::text::printable(&warning).into_owned()),
    );
    Ok(response)
}

fn change_in(cwd: PathBuf, request: &Request) -> Result<ChangeResponse> {
    let budget = request.budget;
    let mut deadline = Deadline::new(Instant::now(), budget.parse_time_ms);
    let paths = choose_files(&cwd, request, &deadline);
    // Reading under the lock lets a second caller build on the first one's edit.
    let named = paths
        .iter()
        .flatten()
        .flat_map(|(path, to)| [path].into_iter().chain(to));
    let written = request.edits.iter().flat_map(|edit| {
        edit.path
            .as_deref()
            .into_iter()
            .chain(edit.action.destination())
    });
    refuse_protected(&request.protected, named.clone(), written, &cwd)?;
    let lock = || Writer::lock(named.map(|path| path.absolute.as_path()));
    let writer = if request.dry_run {
        None
    } else {
        Some(deadline.paused(lock))
    };

    let finder = Finder {
        cwd: &cwd,
        budget: &budget,
        deadline: &deadline,
        files: Default::default(),
    };
    let mut files = Files::default();
    let mut apply = |(edit, paths): (&Edit, &Paths)| match paths {
        Err(report) => EditResult {
            path: edit.path.clone(),
            ..(**report).clone()
        },
        Ok((path, to)) => {
            let report = match (&writer, deadline.check()) {
                (Some(Err(locked)), _) => locked.clone().into(),
                (_, Err(OutOfTime)) => EditResult::out_of_time(),
                _ => files
                    .apply(edit, path, to.as_ref(), &budget, &deadline)
                    .unwrap_or_else(|error| finder.offer_paths(path, error).into()),
            };
            EditResult {
                path: Some(path.relative.clone()),
                ..report
            }
        }
    };
    let mut reports: Vec<EditResult> = request.edits.iter().zip(&paths).map(&mut apply).collect();
    if let Some(((edit, Ok((path, _))), report)) =
        request.edits.iter().zip(&paths).zip(&reports).next_back()
    {
        files.require_complete(edit, path, report)?;
    }
    if reports.iter().all(EditResult::is_matched) {
        for (path, earlier, draft) in files.edited() {
            let is_its = |(_, report): &(&Edit, &mut EditResult)| {
                [Some(path), Some(earlier)].contains(&report.path.as_deref())
            };
            check_together(
                path,
                draft,
                request.edits.iter().zip(&mut reports).filter(is_its),
                &deadline,
            );
        }
    }
    let mut attempt = Attempt::new(reports, budget, deadline.elapsed_ms());
    files.write_diff(&mut attempt.diff, || {
        Repository::open(&cwd)
            .map(|found| found.prefix().to_owned())
            .unwrap_or_default()
    });
    // Before writing, so that an apply finds the graph of its dry run in the cache.
    if request.include_impact {
        aftermath::add_impact(&mut attempt, &files, &cwd);
    }
    if let Some(Ok(writer)) = &writer
        && attempt.all_matched()
    {
        let (names, batch): (Vec<&str>, Vec<_>) = files
            .writes()?
            .into_iter()
            .map(|write| (write.name, write.file))
            .unzip();
        match writer.replace(&batch) {
            Ok(()) => attempt.applied = true,
            Err(Refusal { index, error }) => {
                let is_its = |paths: &Paths| {
                    paths.iter().any(|(path, to)| {
                        [path]
                            .into_iter()
                            .chain(to)
                            .any(|path| path.relative == names[index])
                    }) || error.code == ErrorCode::Interrupted
                };
                for (report, _) in attempt
                    .edits
                    .iter_mut()
                    .zip(&paths)
                    .filter(|(_, paths)| is_its(paths))
                {
                    report.fail(error.clone());
                }
            }
        }
    }
    Ok(attempt.into_response())
}

/// What shows only once all the edits of a file are made.
fn check_together<'e>(
    path: &str,
    draft: &mut Draft,
    edits: impl Iterator<Item = (&'e Edit, &'e mut EditResult)>,
    deadline: &Deadline,
) {
    let (forced, guarded): (Vec<_>, Vec<_>) = edits
        .filter(|(_, report)| report.outcome == Outcome::Matched)
        .partition(|(edit, _)| edit.force);
    let reports = guarded.into_iter().map(|(_, report)| report);
    if forced.is_empty() && draft.undo_repeat() {
        for report in reports.filter(|report| report.stage.is_some()) {
            (report.outcome, report.replacements, report.warning) =
                (Outcome::AlreadyApplied, 0, None);
        }
    } else if let Some(line) = draft.partial_repeat().filter(|_| forced.is_empty()) {
        let error = Error::new(
            ErrorCode::Changed,
            format!(
                "Some of these edits were made before, and would repeat the text at line {line}."
            ),
            "Read the file again and send only the new edits. To repeat the text, set force.",
        );
        for report in reports {
            report.fail(error.clone());
        }
    } else {
        check_syntax(path, draft, reports.collect(), deadline);
    }
}

/// Refuses the inexact edits of a file that no longer parses, or else warns on its last edit.
fn check_syntax(path: &str, draft: &Draft, mut reports: Vec<&mut EditResult>, deadline: &Deadline) {
    if reports.is_empty() {
        return;
    }
    let is_inexact =
        |report: &&mut EditResult| report.stage > Some(Stage::Exact) || report.rests_on_a_guess;
    let warning = match parsing::check(path, draft, deadline) {
        Parsing::Broken if reports.iter().any(is_inexact) => {
            return reports
                .into_iter()
                .filter(is_inexact)
                .for_each(|report| report.fail(guards::breaks_syntax(path)));
        }
        Parsing::Broken => format!(
            "{path} has a syntax error after the edits, and no longer parses. Check the diff."
        ),
        Parsing::Unknown => {
            format!("The syntax of {path} could not be checked within budget.maxParseTimeMs.")
        }
        Parsing::Fine => return,
    };
    if let Some(last) = reports.pop() {
        last.warning = Some(
            last.warning
                .take()
                .map_or(warning.clone(), |other| format!("{other} {warning}")),
        );
    }
}

fn choose_files(cwd: &Path, request: &Request, deadline: &Deadline) -> Vec<Paths> {
    let finder = Finder {
        cwd,
        budget: &request.budget,
        deadline,
        files: Default::default(),
    };
    let mut chosen: Vec<Paths> = Vec::new();
    for edit in &request.edits {
        // The target may be text that an earlier edit puts there.
        let earlier = || {
            let mut edits = request.edits.iter().zip(&chosen);
            Some(
                edits
                    .rfind(|(earlier, _)| earlier.replacement.contains(&edit.target))?
                    .1
                    .clone()
                    .ok()?
                    .0,
            )
        };
        // Or it may have been replaced by an earlier try, or have a slip that hides it.
        let respelled = || {
            let other = super::slips::of_target(edit)
                .map_or(edit.replacement.clone(), |repair| repair.edit.target);
            let other = Edit {
                target: other,
                replacement: String::new(),
                force: true,
                ..edit.clone()
            };
            (!other.target.trim().is_empty()).then(|| finder.file_for(&other).ok())?
        };
        let named = |path: &str| match edit.action {
            Action::Replace | Action::Append | Action::ChangeMode => {
                Ok((SafePath::new(cwd, path)?, None))
            }
            _ => Ok((
                SafePath::of_entry(cwd, path)?,
                edit.action
                    .destination()
                    .map(|to| SafePath::of_entry(cwd, to))
                    .transpose()?,
            )),
        };
        chosen.push(match &edit.path {
            Some(path) => named(path).map_err(|error: Error| Box::new(error.into())),
            None if edit.target.is_empty() => Err(EditResult::empty_target().into()),
            None => match finder.file_for(edit) {
                Err(miss) if miss.code == Some(ErrorCode::NotFound) => {
                    earlier().or_else(respelled).ok_or(miss)
                }
                Err(miss) if miss.candidates.is_empty() => earlier().ok_or(miss),
                found => found,
            }
            .map(|path| (path, None)),
        });
    }
    chosen
}
