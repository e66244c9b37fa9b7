//! The wording of every note on an item.

use crate::error::{Note, NoteCode};
use crate::git::{ObjectId, Repository};
use crate::listing::{inside_repository, is_machine_path};
use crate::plan::{Entry, Plan};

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

pub fn no_document() -> Note {
    let cause = "The item has no impact-analysis.md, or it is empty.";
    Note::new(NoteCode::NoImpactAnalysis, cause, "Write the analysis, or check the plan's own file.")
}

pub fn not_unicode() -> Note {
    let cause = "The document is not valid UTF-8 and was read as Windows-1252, so paths with accents may not match.";
    Note::new(NoteCode::NotUnicode, cause, "Save it as UTF-8.")
}

pub fn about_plan(plan: &Plan) -> Vec<Note> {
    let mut notes = Vec::new();
    if !plan.has_direct_section {
        let cause = if plan.entries.is_empty() {
            "No direct section was found, and the document names no file to change."
        } else {
            "No direct section was found, so the files were inferred from tasks and prose and some may be missing."
        };
        let remedy =
            "List the files under a heading such as \"Files to Modify\". blast-radius files shows what is read.";
        notes.push(Note::new(NoteCode::NoDirectSection, cause, remedy));
    }
    for row in plan.skipped.iter().take(MAX_NOTES_OF_A_KIND) {
        let cause =
            format!("Line {} is a row of a direct section, but no path could be read from it: {}", row.line, row.text);
        notes.push(Note::new(NoteCode::UnreadableRow, cause, "Write the path in backticks in the file column."));
    }
    notes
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
