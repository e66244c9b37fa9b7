//! The wording of every note on an item.

use crate::backlog::item::Item;
use crate::backlog::{Contents, Document, Kind};
use crate::disk::Encoding;
use crate::error::{Note, NoteCode};
use crate::git::{Commit, ObjectId, Repository};
use crate::listing::{inside_repository, is_machine_path};
use crate::plan::{Entry, SkipReason, Skipped, Unclosed};
use std::collections::BTreeMap;

const COMPARE_YOURSELF: &str = "Compare them with the plan yourself.";
const REVIEW_AND_ACCEPT: &str = "Review the plan against the code, then run blast-radius accept.";
const MAX_NOTES_OF_A_KIND: usize = 20;

pub fn malformed_hash(text: &str) -> Note {
    let shown: String = text.chars().take(80).collect();
    Note::new(
        NoteCode::MalformedHash,
        format!("codebase_hash is \"{shown}\", which is not a commit hash."),
        REVIEW_AND_ACCEPT,
    )
}

pub fn hash_lost(hash: &str) -> Note {
    let cause = format!(
        "The recorded commit {hash} is not in this repository: a squash or rebase replaced it, or it was never pushed."
    );
    Note::new(
        NoteCode::HashLost,
        cause,
        format!("Fetch the branch that holds it, if there is one. Otherwise: {REVIEW_AND_ACCEPT}"),
    )
}

pub fn shallow_clone(missing: &str) -> Note {
    let cause = format!("This is a shallow clone, and its history does not reach {missing}.");
    Note::new(
        NoteCode::ShallowClone,
        cause,
        "Run git fetch --unshallow (in GitHub Actions, check out with fetch-depth: 0).",
    )
}

pub fn not_an_ancestor(baseline: ObjectId, is_reachable: bool) -> Note {
    let effect = "so its own changes count as differences too";
    if is_reachable {
        let cause = format!("The baseline {baseline} is on another branch, {effect}.");
        Note::new(
            NoteCode::BaselineOnOtherBranch,
            cause,
            "Merge or check out that branch, or run blast-radius accept on this one.",
        )
    } else {
        let cause = format!("The baseline {baseline} is on no branch any more, as after a squash or rebase, {effect}.");
        Note::new(
            NoteCode::BaselineRewritten,
            cause,
            format!("Git will delete it, and other clones lack it. {REVIEW_AND_ACCEPT}"),
        )
    }
}

pub fn no_document(item: &Item) -> Note {
    if !item.is_folder || item.layout.kind != Kind::Isdlc {
        return Note::new(NoteCode::NoImpactAnalysis, "The plan is empty.", "Write it, or delete it.");
    }
    let cause = "The item has no impact-analysis.md, or it is empty, and no other document of it lists files.";
    Note::new(NoteCode::NoImpactAnalysis, cause, "Write the analysis, or check the plan's own file.")
}

pub fn possible_squash(commit: &Commit) -> Note {
    let cause = format!(
        "The plan arrived in {}, which looks like a squash, so changes made while it was on its branch are not seen.",
        &commit.hash[..7]
    );
    Note::new(NoteCode::PossibleSquash, cause, REVIEW_AND_ACCEPT)
}

pub fn about_plan(contents: &Contents) -> Vec<Note> {
    let mut notes = Vec::new();
    if !contents.sources().any(|document| document.plan.has_direct_section) {
        let cause = if contents.entries.is_empty() {
            "No direct section was found, and the document names no file to change."
        } else {
            "No direct section was found, so the files were inferred from tasks and prose and some may be missing."
        };
        let remedy =
            "List the files under a heading such as \"Files to Modify\". blast-radius files shows what is read.";
        notes.push(Note::new(NoteCode::NoDirectSection, cause, remedy));
    }
    for (number, document) in contents.documents.iter().enumerate().filter(|(_, document)| document.is_source) {
        notes.extend(about_document(
            document,
            &contents.name_of(number).map(|name| format!(" of {name}")).unwrap_or_default(),
        ));
    }
    notes
}

/// `of` follows a line number, and names the document where the plan has several.
fn about_document(document: &Document, of: &str) -> Vec<Note> {
    let mut notes = Vec::new();
    let unreadable = document.plan.skipped.iter().filter(|skipped| skipped.reason == SkipReason::Unreadable);
    for Skipped { line, text, .. } in unreadable.take(MAX_NOTES_OF_A_KIND) {
        let cause = format!("Line {line}{of} is a row of a direct section, but no path could be read from it: {text}");
        notes.push(Note::new(NoteCode::UnreadableRow, cause, "Write the path in backticks in the file column."));
    }
    if let Some(Unclosed { line, is_comment }) = document.plan.unclosed.first() {
        let what = if *is_comment { "comment" } else { "code fence" };
        let cause =
            format!("The {what} on line {line}{of} is never closed, so what follows was read as ordinary text.");
        notes.push(Note::new(NoteCode::UnclosedFence, cause, "Close it."));
    }
    if document.encoding == Encoding::Latin1 {
        let cause = format!(
            "The text{of} is not valid UTF-8 and was read as Windows-1252, so paths with accents may not match."
        );
        notes.push(Note::new(NoteCode::NotUnicode, cause, "Save it as UTF-8."));
    }
    notes
}

/// `changed` has each path with the number of the entry that it fits.
pub fn ambiguous(changed: &[(usize, String)], entries: &[Entry]) -> Vec<Note> {
    let mut by_entry = BTreeMap::<usize, Vec<String>>::new();
    for (entry, path) in changed {
        by_entry.entry(*entry).or_default().push(path.clone());
    }
    let note = |(entry, paths): (usize, Vec<String>)| {
        let Entry { path, line, .. } = &entries[entry];
        let what = format!("{path} on line {line} fits several places, so these changes were not counted");
        Note::about(NoteCode::AmbiguousName, &what, &paths, "Write its whole path.")
    };
    by_entry.into_iter().take(MAX_NOTES_OF_A_KIND).filter_map(note).collect()
}

pub fn leaving(numbers: &[usize], entries: &[Entry]) -> Option<Note> {
    let paths: Vec<String> = numbers.iter().map(|&entry| entries[entry].path.clone()).collect();
    Note::about(NoteCode::BlindSpot, "Listed, but linked to a place outside the repository", &paths, COMPARE_YOURSELF)
}

pub fn new_submodule(path: &str) -> Note {
    let cause =
        format!("The submodule {path} was added after the plan, so commits to the files listed in it are not seen.");
    Note::new(NoteCode::BlindSpot, cause, REVIEW_AND_ACCEPT)
}

pub fn ignored(paths: &[String]) -> Option<Note> {
    Note::about(NoteCode::BlindSpot, "Listed, but ignored by git, so changes are not seen", paths, COMPARE_YOURSELF)
}

pub fn unreadable(paths: &[String]) -> Option<Note> {
    Note::about(NoteCode::BlindSpot, "Listed, but unreadable, so edits are not seen", paths, "Check the permissions.")
}

pub fn outside_repository(entries: &[Entry], repository: &Repository) -> Vec<Note> {
    let is_outside = |entry: &&Entry| {
        let is_on_disk =
            entry.absolute && is_machine_path(&entry.path) && !repository.root().join(&entry.path).exists();
        is_on_disk && inside_repository(&entry.path, repository).is_none()
    };
    let note = |entry: &Entry| {
        let cause = format!(
            "Line {} names {}, an absolute path outside this repository, which cannot be checked.",
            entry.line, entry.path
        );
        Note::new(NoteCode::OutsideRepository, cause, "Write it relative to the repository's root.")
    };
    entries.iter().filter(is_outside).take(MAX_NOTES_OF_A_KIND).map(note).collect()
}
