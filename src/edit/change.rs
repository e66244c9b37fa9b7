//! Runs a request: finds and reads its files, applies its edits in order, and writes all or none.

use super::commit;
use super::diff::Diff;
use super::discover::Finder;
use super::draft::{Draft, MAX_TEXT_BYTES};
use super::open::{OpenFile, SafePath};
use super::request::{Budget, Edit};
use super::response::{EditReport, Response};
use crate::deadline::{Deadline, OutOfTime};
use crate::digest;
use crate::disk::{self, Lock};
use crate::error::{Error, Result};
use crate::impact;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

pub struct ChangeRequest {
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
) -> (Response, Option<String>) {
    let deadline = Deadline::new(start, budget.parse_time_ms);
    let hash = edits.iter().any(|edit| edit.expected_hash.is_some()).then(|| digest::sha256(text.as_bytes()));
    let mut draft = Draft::new(text, path.unwrap_or_default());
    let too_large = || {
        Error::new(
            "FILE_TOO_LARGE",
            format!("The text is larger than {} MiB.", MAX_TEXT_BYTES >> 20),
            "Edit a part of it.",
        )
    };
    let apply = |edit: &Edit| match require_hash(edit, hash.as_deref().unwrap_or_default()) {
        _ if draft.original.len() > MAX_TEXT_BYTES => too_large().into(),
        Ok(()) => draft.apply(edit, &budget, &deadline),
        Err(conflict) => conflict.into(),
    };
    let reports = edits.iter().map(apply).collect();
    let mut response = respond(reports, [(path.unwrap_or("text"), &draft)].into_iter(), budget, &deadline);
    response.applied = response.all_matched();
    let edited = (response.applied && draft.is_changed()).then(|| draft.text().to_owned());
    (response, edited)
}

pub fn change(request: &ChangeRequest) -> Result<Response> {
    let (budget, mut deadline) = (request.budget, Deadline::new(Instant::now(), request.budget.parse_time_ms));
    let cwd = disk::working_directory(request.cwd.as_deref())?;
    let paths = choose_files(&cwd, request, &deadline);
    // Reading under the lock lets a second caller build on the first one's edit.
    let lock = (!request.dry_run)
        .then(|| deadline.paused(|| Lock::folders_of(paths.iter().flatten().map(|path| path.absolute.as_path()))));

    let mut files: BTreeMap<SafePath, Result<OpenFile>> = BTreeMap::new();
    let mut apply = |(edit, path): (&Edit, Result<SafePath, Box<EditReport>>)| match path {
        Err(report) => EditReport { path: edit.path.clone(), ..*report },
        Ok(path) => {
            let report = match (&lock, deadline.check()) {
                (Some(Err(locked)), _) => locked.clone().into(),
                (_, Err(OutOfTime)) => EditReport::out_of_time(),
                _ => match files.entry(path.clone()).or_insert_with(|| OpenFile::read(&path)) {
                    Ok(file) => apply_to_file(file, edit, &budget, &deadline),
                    Err(error) => error.clone().into(),
                },
            };
            EditReport { path: Some(path.relative), ..report }
        }
    };
    let reports = request.edits.iter().zip(paths).map(&mut apply).collect();

    let changed: Vec<&OpenFile> = files.values().flatten().filter(|file| file.draft.is_changed()).collect();
    let mut response =
        respond(reports, changed.iter().map(|file| (file.path.relative.as_str(), &file.draft)), budget, &deadline);
    // Before writing, so that an apply finds the graph of its dry run in the cache.
    if request.include_impact {
        let files = response
            .edits
            .iter()
            .filter(|edit| edit.is_matched())
            .filter_map(|edit| edit.path.clone())
            .collect::<Vec<_>>();
        let question = impact::Request { files, cwd: Some(cwd), max_depth: u32::MAX, time_ms: budget.impact_time_ms };
        response.impact = (!question.files.is_empty()).then(|| impact::analyze(&question));
    }
    if !request.dry_run && response.all_matched() {
        match commit::write_all(&changed) {
            Ok(()) => response.applied = true,
            Err((path, error)) => {
                let outcome = EditReport::from(error.clone()).outcome;
                response
                    .edits
                    .iter_mut()
                    .filter(|edit| edit.path.as_ref() == Some(&path))
                    .for_each(|edit| edit.fail(outcome, error.clone()));
            }
        }
    }
    Ok(response)
}

fn choose_files(cwd: &Path, request: &ChangeRequest, deadline: &Deadline) -> Vec<Result<SafePath, Box<EditReport>>> {
    let finder = Finder { cwd, budget: &request.budget, deadline, files: Default::default() };
    let mut paths: Vec<Result<SafePath, Box<EditReport>>> = Vec::new();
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
            None if edit.target.is_empty() => Err(EditReport::empty_target().into()),
            None => finder.file_for(edit).or_else(|miss| earlier().filter(|_| miss.candidates.is_empty()).ok_or(miss)),
        });
    }
    paths
}

fn apply_to_file(file: &mut OpenFile, edit: &Edit, budget: &Budget, deadline: &Deadline) -> EditReport {
    let mut report = match require_hash(edit, &file.hash).and_then(|()| file.check_replacement(&edit.replacement)) {
        Ok(()) => file.draft.apply(edit, budget, deadline),
        Err(error) => error.into(),
    };
    report.candidates.iter_mut().for_each(|candidate| candidate.path = Some(file.path.relative.clone()));
    EditReport { file_hash: Some(file.hash.clone()), ..report }
}

fn require_hash(edit: &Edit, actual: &str) -> Result<()> {
    match edit.expected_hash.as_deref().map(|expected| expected.trim().trim_start_matches("sha256:")) {
        Some(expected) if !expected.eq_ignore_ascii_case(actual) => Err(Error::new(
            "CHANGED",
            format!("The content's SHA-256 is {actual}, not expectedHash."),
            "Read it again and repeat the edit.",
        )),
        _ => Ok(()),
    }
}

fn respond<'a>(
    edits: Vec<EditReport>,
    drafts: impl Iterator<Item = (&'a str, &'a Draft)>,
    budget: Budget,
    deadline: &Deadline,
) -> Response {
    let parse_time_ms = deadline.elapsed_ms();
    let mut diff = Diff::new(budget.diff_bytes as usize);
    for (path, draft) in drafts {
        diff.add_file(path, &draft.original, draft.text(), &draft.regions);
    }
    Response { edits, applied: false, impact: None, diff: diff.text, diff_is_cut: diff.is_cut, budget, parse_time_ms }
}
