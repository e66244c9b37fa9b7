//! Runs a request: finds and reads its files, applies its edits in order, and writes all or none.

use super::diff::Diff;
use super::discover::Finder;
use super::draft::{Draft, MAX_TEXT_BYTES};
use super::open::{OpenFile, SafePath};
use super::outcome::EditResult;
use super::request::{Budget, Edit};
use super::response::{Attempt, ChangeResponse};
use crate::deadline::{Deadline, OutOfTime};
use crate::digest;
use crate::disk::{self, Refusal, Writer};
use crate::error::{Error, ErrorCode, Result};
use crate::impact;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub struct Request {
    pub cwd: Option<PathBuf>,
    pub edits: Vec<Edit>,
    pub dry_run: bool,
    pub include_impact: bool,
    pub budget: Budget,
}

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
    let hash = if needs_hash { digest::sha256(text.as_bytes()) } else { String::new() };
    let mut draft = Draft::new(text, path.unwrap_or_default());
    let too_large = || {
        Error::new(
            ErrorCode::FileTooLarge,
            format!("The text is larger than {} MiB.", MAX_TEXT_BYTES >> 20),
            "Edit a part of it.",
        )
    };
    let apply = |edit: &Edit| match require_hash(edit, &hash) {
        _ if draft.original.len() > MAX_TEXT_BYTES => too_large().into(),
        Ok(()) => draft.apply(edit, &budget, &deadline),
        Err(conflict) => conflict.into(),
    };
    let reports = edits.iter().map(apply).collect();
    let mut attempt = respond(reports, [(path.unwrap_or("text"), &draft)].into_iter(), budget, &deadline);
    attempt.applied = attempt.all_matched();
    let edited = if attempt.applied && draft.is_changed() { Some(draft.text().to_owned()) } else { None };
    (attempt.into_response(), edited)
}

pub fn change(request: &Request) -> Result<ChangeResponse> {
    let (budget, mut deadline) = (request.budget, Deadline::new(Instant::now(), request.budget.parse_time_ms));
    let cwd = disk::working_directory(request.cwd.as_deref())?;
    let paths = choose_files(&cwd, request, &deadline);
    // Reading under the lock lets a second caller build on the first one's edit.
    let lock = || Writer::lock(paths.iter().flatten().map(|path| path.absolute.as_path()));
    let writer = if request.dry_run { None } else { Some(deadline.paused(lock)) };

    let mut files: BTreeMap<SafePath, Result<OpenFile>> = BTreeMap::new();
    let mut apply = |(edit, path): (&Edit, Result<SafePath, Box<EditResult>>)| match path {
        Err(report) => EditResult { path: edit.path.clone(), ..*report },
        Ok(path) => {
            let report = match (&writer, deadline.check()) {
                (Some(Err(locked)), _) => locked.clone().into(),
                (_, Err(OutOfTime)) => EditResult::out_of_time(),
                _ => match files.entry(path.clone()).or_insert_with(|| OpenFile::read(&path)) {
                    Ok(file) => apply_to_file(file, edit, &budget, &deadline),
                    Err(error) => error.clone().into(),
                },
            };
            EditResult { path: Some(path.relative), ..report }
        }
    };
    let reports = request.edits.iter().zip(paths).map(&mut apply).collect();

    let changed: Vec<&OpenFile> = files.values().flatten().filter(|file| file.draft.is_changed()).collect();
    let mut attempt =
        respond(reports, changed.iter().map(|file| (file.path.relative.as_str(), &file.draft)), budget, &deadline);
    // Before writing, so that an apply finds the graph of its dry run in the cache.
    if request.include_impact {
        let files = attempt
            .edits
            .iter()
            .filter(|edit| edit.is_matched())
            .filter_map(|edit| edit.path.clone())
            .collect::<Vec<_>>();
        let question = impact::Request { files, cwd: Some(cwd), max_depth: u32::MAX, time_ms: budget.impact_time_ms };
        if !question.files.is_empty() {
            let start = Instant::now();
            attempt.impact = Some(impact::analyze(&question));
            attempt.impact_time_ms = start.elapsed().as_secs_f64() * 1000.0;
        }
    }
    if let Some(Ok(writer)) = &writer
        && attempt.all_matched()
    {
        match write_all(writer, &changed) {
            Ok(()) => attempt.applied = true,
            Err(Refusal { index, error }) => {
                let path = Some(&changed[index].path.relative);
                for edit in attempt.edits.iter_mut().filter(|edit| edit.path.as_ref() == path) {
                    edit.fail(error.clone());
                }
            }
        }
    }
    Ok(attempt.into_response())
}

fn write_all(writer: &Writer, files: &[&OpenFile]) -> Result<(), Refusal> {
    let mut batch = Vec::new();
    for (index, file) in files.iter().enumerate() {
        batch.push(file.replacement().map_err(|error| Refusal { index, error })?);
    }
    writer.replace(&batch)
}

fn choose_files(cwd: &Path, request: &Request, deadline: &Deadline) -> Vec<Result<SafePath, Box<EditResult>>> {
    let finder = Finder { cwd, budget: &request.budget, deadline, files: Default::default() };
    let mut paths: Vec<Result<SafePath, Box<EditResult>>> = Vec::new();
    for edit in &request.edits {
        // The target may be text that an earlier edit puts there.
        let earlier = || {
            request
                .edits
                .iter()
                .zip(&paths)
                .rfind(|(earlier, _)| earlier.replacement.contains(&edit.target))?
                .1
                .clone()
                .ok()
        };
        paths.push(match &edit.path {
            Some(path) => SafePath::new(cwd, path).map_err(|error| Box::new(error.into())),
            None if edit.target.is_empty() => Err(EditResult::empty_target().into()),
            None => match finder.file_for(edit) {
                Err(miss) if miss.candidates.is_empty() => earlier().ok_or(miss),
                found => found,
            },
        });
    }
    paths
}

fn apply_to_file(file: &mut OpenFile, edit: &Edit, budget: &Budget, deadline: &Deadline) -> EditResult {
    let mut report = match require_hash(edit, &file.hash).and_then(|()| file.check_replacement(&edit.replacement)) {
        Ok(()) => file.draft.apply(edit, budget, deadline),
        Err(error) => error.into(),
    };
    for candidate in &mut report.candidates {
        candidate.path = Some(file.path.relative.clone());
    }
    EditResult { file_hash: Some(file.hash.clone()), ..report }
}

fn require_hash(edit: &Edit, actual: &str) -> Result<()> {
    match edit.expected_hash.as_deref().map(|expected| expected.trim().trim_start_matches("sha256:")) {
        Some(expected) if !expected.eq_ignore_ascii_case(actual) => Err(Error::new(
            ErrorCode::Changed,
            format!("The content's SHA-256 is {actual}, not expectedHash."),
            "Read it again and repeat the edit.",
        )),
        _ => Ok(()),
    }
}

fn respond<'a>(
    edits: Vec<EditResult>,
    drafts: impl Iterator<Item = (&'a str, &'a Draft)>,
    budget: Budget,
    deadline: &Deadline,
) -> Attempt {
    let parse_time_ms = deadline.elapsed_ms();
    let mut diff = Diff::new(budget.diff_bytes as usize);
    for (path, draft) in drafts {
        diff.add_file(path, &draft.original, draft.text(), &draft.regions);
    }
    Attempt { edits, applied: false, diff, budget, parse_time_ms, impact: None, impact_time_ms: 0.0 }
}
