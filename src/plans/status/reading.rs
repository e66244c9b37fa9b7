//! What is read in a plan: its entries, the other files that it names, and its claims.

use crate::base::disk;
use crate::base::error::{Error, Note, NoteCode, Result};
use crate::base::paths::RepoPath;
use crate::plans::backlog::item::{ANALYSIS, Item};
use crate::plans::backlog::{Claims, Contents};
use crate::plans::claims::{Certainty, Claim, Details, Entry, NameForm, Skipped, Stance, Subject};
use crate::plans::observe::{FileIndex, Listed, NamedFiles, Resolver, Starts};
use crate::repo::git::Repository;
use crate::repo::repository_of;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::Path;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanReading {
    pub files: Vec<ListedPath>,
    /// Existing files that the plan names, without being known to change them.
    pub references: Vec<Reference>,
    pub skipped: Vec<SkippedPath>,
    /// What the plan says of each file, name and quotation. Every finding comes from one of these.
    pub claims: Vec<ShownClaim>,
    /// False when the files were inferred from tasks and prose.
    pub has_direct_section: bool,
    pub notes: Vec<Note>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedPath {
    /// As written.
    pub path: String,
    /// Relative to `cwd`.
    pub document: String,
    pub line: u32,
    #[serde(flatten)]
    pub details: Details,
}

#[derive(Serialize, JsonSchema)]
pub struct Reference {
    /// Relative to the repository's root.
    pub path: String,
    /// Relative to `cwd`.
    pub document: String,
    /// Where it is first named.
    pub line: u32,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "SkippedText")]
pub struct SkippedPath {
    #[serde(flatten)]
    pub skipped: Skipped,
    /// In a plan of several documents: which one, relative to `cwd`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PlanClaim")]
pub struct ShownClaim {
    pub span: ShownSpan,
    pub subject: ShownSubject,
    pub stance: ShownStance,
    /// The task that it stands in.
    pub task: Option<ShownTask>,
    pub certainty: Certainty,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ClaimSpan")]
pub struct ShownSpan {
    /// Relative to `cwd`.
    pub document: String,
    pub line: u32,
    /// In UTF-8 bytes from the start of the line.
    pub start: u32,
    pub end: u32,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ClaimSubject")]
pub struct ShownSubject {
    pub kind: SubjectKind,
    /// As written.
    pub text: String,
    /// The `Cart` of `Cart.save`.
    pub owner: Option<String>,
    /// The files that it means, or that the plan puts it in. Relative to the repository's root.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ClaimSubjectKind")]
pub enum SubjectKind {
    File,
    Lines,
    Name,
    Quote,
    Heading,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ClaimStance")]
pub enum ShownStance {
    Relies,
    Edits,
    Adds,
    Removes,
    Renames,
    Forbids,
    Defers,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ClaimTask")]
pub struct ShownTask {
    pub line: u32,
    /// A ticked task makes no open claim.
    pub ticked: bool,
}

pub fn read_plan(path: &Path, cwd: Option<&Path>) -> Result<PlanReading> {
    let directory = disk::working_directory(cwd)?;
    let item = Item::locate(&directory.join(path))?;
    if item.main.is_none() && item.lists.is_empty() && item.context.is_empty() {
        return Err(Error::gone(&item.path.join(ANALYSIS)));
    }
    let contents = Contents::read(item)?;
    let claims = contents.claims();
    let names: Vec<String> = contents
        .documents
        .iter()
        .map(|document| disk::display_path(&directory, &document.path))
        .collect();
    let mut notes = crate::plans::backlog::about_plan(&contents);
    notes.retain(|note| {
        !matches!(
            note.code,
            NoteCode::NoDirectSection | NoteCode::UnreadableRow
        )
    });
    let repository = repository_of(contents.item.folder(), &directory, cwd.is_some());
    let named = repository
        .and_then(|repository| named_files(&claims, &repository))
        .map_err(|error| notes.push(error.into()))
        .ok();
    let listed = |entry: &Entry| ListedPath {
        path: entry.path.clone(),
        document: names[entry.document].clone(),
        line: entry.line,
        details: entry.details.clone(),
    };
    Ok(PlanReading {
        files: claims.entries.iter().map(listed).collect(),
        references: named
            .as_ref()
            .map(|named| references(named, &contents, &names))
            .unwrap_or_default(),
        skipped: skipped(&claims, &names),
        claims: claims
            .reading
            .claims
            .iter()
            .filter_map(|claim| show(claim, &claims, named.as_ref(), &names))
            .collect(),
        has_direct_section: contents
            .sources()
            .any(|document| document.listing.has_direct_section),
        notes,
    })
}

fn skipped(claims: &Claims, names: &[String]) -> Vec<SkippedPath> {
    let mut seen: FxHashSet<&str> = claims
        .entries
        .iter()
        .map(|entry| entry.path.as_str())
        .collect();
    let mut skipped = Vec::new();
    for (number, listing) in claims.reading.listings.iter().enumerate() {
        if claims.contents.documents[number].is_source {
            let document = (names.len() > 1).then(|| names[number].clone());
            let unlisted = listing
                .skipped
                .iter()
                .filter(|skipped| document.is_none() || seen.insert(&skipped.text));
            skipped.extend(unlisted.map(|skipped| SkippedPath {
                skipped: skipped.clone(),
                document: document.clone(),
            }));
        }
    }
    skipped
}

fn named_files<'c>(claims: &'c Claims, repository: &Repository) -> Result<NamedFiles<'c>> {
    let mut paths = repository.files()?;
    if let Some(head) = repository.head()? {
        paths.extend(repository.files_in(head)?.into_iter().map(|(path, _)| path));
    }
    let item = &claims.contents.item;
    let inside = |path: &Path| disk::relative_to(repository.root(), path);
    let names_in = |folder: &str| disk::names_in(&repository.on_disk(folder)).unwrap_or_default();
    let starts = Starts::of_plan(
        repository,
        inside(item.folder()).map(RepoPath::new),
        names_in,
    );
    let own: Vec<String> = item.own_files().filter_map(|file| inside(file)).collect();
    let listed = Listed {
        files: &FileIndex::new(paths),
        existed: &|_| true,
        exists: &|_| true,
    };
    let resolver = Resolver::new(repository, listed, &starts, &claims.entries);
    NamedFiles::new(&claims.reading, &resolver, |path| {
        own.iter().any(|own| own == path)
    })
}

fn references(named: &NamedFiles, contents: &Contents, names: &[String]) -> Vec<Reference> {
    let is_listed = |claim: &Claim| {
        contents.documents[claim.span.at.document].is_source
            && claim.certainty > Certainty::Suggested
    };
    let mut firsts: Vec<(&Claim, &RepoPath)> = Vec::new();
    for (path, file) in &named.files {
        let is_entry = file.promises().any(|claim| {
            is_listed(claim)
                || contents
                    .entries
                    .iter()
                    .any(|entry| entry.at() == claim.span.at)
        });
        let first = file
            .claims
            .iter()
            .find(|claim| matches!(claim.subject, Subject::Reference(..)));
        firsts.extend(first.filter(|_| !is_entry).map(|&claim| (claim, path)));
    }
    firsts.sort_by_key(|(claim, _)| (claim.span.at, claim.span.bytes.start));
    let reference = |(claim, path): (&Claim, &RepoPath)| Reference {
        path: path.to_string(),
        document: names[claim.span.at.document].clone(),
        line: claim.span.at.line,
    };
    firsts.into_iter().map(reference).collect()
}

/// `None` for a word that names no file, or only repeats a path.
fn show(
    claim: &Claim,
    claims: &Claims,
    named: Option<&NamedFiles>,
    names: &[String],
) -> Option<ShownClaim> {
    let files = named.map(|named| named.files_of(claim)).unwrap_or_default();
    let (kind, text, owner) = match &claim.subject {
        Subject::Reference(..) if named.is_none_or(|named| !named.is_first_on_line(claim)) => {
            return None;
        }
        Subject::Reference(word, _) => (SubjectKind::File, (*word).to_owned(), None),
        Subject::Path(written) => (SubjectKind::File, written.path.clone(), None),
        Subject::Lines(_, lines) => (
            SubjectKind::Lines,
            format!("{}-{}", lines.start, lines.end),
            None,
        ),
        Subject::Name(name)
            if name.form == NameForm::Used && !crate::plans::document::is_compound(name.text) =>
        {
            return None;
        }
        Subject::Name(name) => (
            SubjectKind::Name,
            name.text.to_owned(),
            name.owner.map(str::to_owned),
        ),
        Subject::Quote(text) => (SubjectKind::Quote, (*text).to_owned(), None),
        Subject::Heading(text) => (SubjectKind::Heading, (*text).to_owned(), None),
    };
    let stance = match claim.stance {
        Stance::Relies => ShownStance::Relies,
        Stance::Edits => ShownStance::Edits,
        Stance::Adds => ShownStance::Adds,
        Stance::Removes => ShownStance::Removes,
        Stance::Renames(_) => ShownStance::Renames,
        Stance::Forbids => ShownStance::Forbids,
        Stance::Defers => ShownStance::Defers,
    };
    let reading = &claims.reading;
    let task = claim.task.map(|task| ShownTask {
        line: reading.start_of(reading.tasks[task].passage).line,
        ticked: !reading.is_open(claim),
    });
    let span = &claim.span;
    Some(ShownClaim {
        span: ShownSpan {
            document: names[span.at.document].clone(),
            line: span.at.line,
            start: span.bytes.start,
            end: span.bytes.end,
        },
        subject: ShownSubject {
            kind,
            text,
            owner,
            files: files.iter().map(|path| path.to_string()).collect(),
        },
        stance,
        task,
        certainty: claim.certainty,
    })
}
