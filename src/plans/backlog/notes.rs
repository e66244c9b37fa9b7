//! The notes on what could not be read in a plan.

use super::contents::{Contents, Document};
use crate::base::error::{MAX_NOTES_OF_A_KIND, Note, NoteCode};
use crate::plans::claims::{Entry, SkipReason, Skipped};
use crate::plans::document::Unclosed;
use crate::plans::observe::{inside_repository, is_machine_path};
use crate::repo::git::Repository;

pub fn about_plan(contents: &Contents) -> Vec<Note> {
    let mut notes = Vec::new();
    if !contents
        .sources()
        .any(|document| document.listing.has_direct_section)
    {
        let cause = if contents.entries.is_empty() {
            "No direct section was found, and the document names no file to change."
        } else {
            "No direct section was found, so the files were inferred from tasks and prose and some may be missing."
        };
        let remedy = "List the files under a heading such as \"Files to Modify\". blast-radius files shows what is read.";
        notes.push(Note::new(NoteCode::NoDirectSection, cause, remedy));
    }
    for (number, document) in contents
        .documents
        .iter()
        .enumerate()
        .filter(|(_, document)| document.is_source)
    {
        notes.extend(about_document(
            document,
            &contents
                .name_of(number)
                .map(|name| format!(" of {name}"))
                .unwrap_or_default(),
        ));
    }
    notes
}

/// `of` follows a line number, and names the document where the plan has several.
fn about_document(document: &Document, of: &str) -> Vec<Note> {
    let mut notes = Vec::new();
    let unreadable = document
        .listing
        .skipped
        .iter()
        .filter(|skipped| skipped.reason == SkipReason::Unreadable);
    for Skipped { line, text, .. } in unreadable.take(MAX_NOTES_OF_A_KIND) {
        let cause = format!(
            "Line {line}{of} is a row of a direct section, but no path could be read from it: {text}"
        );
        notes.push(Note::new(
            NoteCode::UnreadableRow,
            cause,
            "Write the path in backticks in the file column.",
        ));
    }
    if let Some(Unclosed { line, is_comment }) = document.listing.unclosed.first() {
        let what = if *is_comment { "comment" } else { "code fence" };
        let cause = format!(
            "The {what} on line {line}{of} is never closed, so what follows was read as ordinary text."
        );
        notes.push(Note::new(NoteCode::UnclosedFence, cause, "Close it."));
    }
    if document.has_bad_bytes {
        let cause = format!(
            "The text{of} has bytes that are not UTF-8, so a path or a name that holds one will not match."
        );
        notes.push(Note::new(NoteCode::NotUnicode, cause, "Save it as UTF-8."));
    }
    notes
}

pub fn outside_repository(entries: &[Entry], repository: &Repository) -> Vec<Note> {
    let is_outside = |entry: &&Entry| {
        let is_on_disk = entry.absolute
            && is_machine_path(&entry.path)
            && !repository.on_disk(&entry.path).exists();
        is_on_disk && inside_repository(&entry.path, repository).is_none()
    };
    let note = |entry: &Entry| {
        let cause = format!(
            "Line {} names {}, an absolute path outside this repository, which cannot be checked.",
            entry.line, entry.path
        );
        Note::new(
            NoteCode::OutsideRepository,
            cause,
            "Write it relative to the repository's root.",
        )
    };
    entries
        .iter()
        .filter(is_outside)
        .take(MAX_NOTES_OF_A_KIND)
        .map(note)
        .collect()
}
