//! The changed set: what is unstaged, staged, untracked or committed on this branch.

use super::base::{self, Base};
use super::config::Config;
use super::dependents;
use crate::error::{Note, Result};
use crate::git::{Change, ChangeKind, ObjectId, Repository, StatusEntry};
use crate::glob::GlobList;
use crate::text::count;
use crate::{disk, parallel};
use serde::Deserialize;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

pub const UNREADABLE_NAME: &str = "unreadable-name";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Unstaged,
    Staged,
    Untracked,
    Branch,
    /// It imports a changed file.
    #[serde(skip)]
    Dependent,
}

impl Source {
    pub const ALL: [Self; 4] = [Self::Unstaged, Self::Staged, Self::Untracked, Self::Branch];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unstaged => "unstaged",
            Self::Staged => "staged",
            Self::Untracked => "untracked",
            Self::Branch => "branch",
            Self::Dependent => "dependent",
        }
    }
}

pub struct Selection {
    pub cwd: Option<PathBuf>,
    pub base: Option<String>,
    pub include: Vec<Source>,
    pub globs: GlobList,
    pub include_deleted: bool,
    /// Set when dependents are asked for: how long their graph may take.
    pub impact_time_ms: Option<f64>,
}

#[derive(Debug, Clone)]
pub struct ChangedFile {
    pub path: String,
    pub status: ChangeKind,
    pub sources: Vec<Source>,
}

pub struct ChangedSet {
    /// Sorted by path.
    pub files: Vec<ChangedFile>,
    pub base: Option<Base>,
    pub notes: Vec<Note>,
    pub has_commits: bool,
}

pub fn changed_files(mut selection: Selection) -> Result<ChangedSet> {
    let cwd = disk::working_directory(selection.cwd.as_deref())?;
    let repository = Repository::open(&cwd)?;
    if selection.base.is_none() {
        selection.base = Config::find(&cwd, repository.root())?.and_then(|config| config.base);
    }
    Ok(changed_in(&repository, &selection)?.0)
}

/// Also gives the status that the set was made from.
pub(super) fn changed_in(repository: &Repository, selection: &Selection) -> Result<(ChangedSet, Vec<StatusEntry>)> {
    let (status, branch) = parallel::both(|| repository.status(), || Branch::read(repository, selection));
    let (status, branch) = (status?, branch?);
    let mut candidates: BTreeMap<&str, Candidate> = BTreeMap::new();
    for change in branch.changes.iter().filter(|change| !change.is_submodule) {
        candidates.entry(&change.path).or_default().add(Source::Branch, change.kind(), selection);
    }
    let theirs = Theirs::read(repository, branch.head)?;
    let is_sparse = repository.is_sparse();
    let (mut conflicted, mut partly_staged) = (Vec::new(), Vec::new());
    for entry in status.iter().filter(|entry| !entry.is_submodule) {
        let is_theirs = entry.staged.is_some() && theirs.supplied(entry);
        if entry.is_conflicted || is_theirs {
            candidates.remove(entry.path.as_str());
        }
        if entry.is_conflicted {
            conflicted.push(entry.path.clone());
            continue;
        }
        let candidate = candidates.entry(&entry.path).or_default();
        let staged = entry.staged.filter(|_| !is_theirs);
        let untracked = entry.is_untracked.then_some(ChangeKind::Added);
        for (source, kind) in
            [(Source::Staged, staged), (Source::Unstaged, entry.unstaged), (Source::Untracked, untracked)]
        {
            kind.inspect(|&kind| candidate.add(source, kind, selection));
        }
        candidate.is_seen = !is_sparse && !entry.path.contains(char::REPLACEMENT_CHARACTER);
        candidate.is_deleted |= entry.unstaged == Some(ChangeKind::Deleted);
        if selection.include == [Source::Staged] && staged.is_some() && entry.unstaged.is_some() {
            partly_staged.push(entry.path.clone());
        }
    }

    // Before the globs apply: a test that matches them may import a changed file that does not.
    candidates.retain(|_, found| !found.sources.is_empty());
    let widen = |time_ms| {
        dependents::of(repository, &candidates.keys().map(|&path| path.to_owned()).collect::<Vec<_>>(), time_ms)
    };
    let (dependents, graph_notes) = selection.impact_time_ms.map(widen).transpose()?.unwrap_or_default();
    for path in dependents.iter().filter(|path| !conflicted.contains(path)) {
        candidates.entry(path).or_default().sources.push(Source::Dependent);
    }

    let is_selected = |path: &str| selection.globs.selects(path, repository.prefix());
    let candidates: Vec<_> = candidates.into_iter().filter(|(path, _)| is_selected(path)).collect();
    let (mut files, mut notes) = on_disk(repository, &candidates);
    files.retain(|file| selection.include_deleted || file.status != ChangeKind::Deleted);
    conflicted.retain(|path| is_selected(path));
    partly_staged.retain(|path| is_selected(path));
    notes.extend(branch.note.into_iter().chain(graph_notes));
    notes.extend(about("conflicted", "Left out, with merge conflicts", &conflicted, "Resolve and stage them."));
    notes.extend(about(
        "partly-staged",
        "Edited since they were staged",
        &partly_staged,
        "A tool sees the edits too, so stage them first.",
    ));
    Ok((ChangedSet { files, base: branch.base, notes, has_commits: branch.head.is_some() }, status))
}

/// Every file that git tracks or could track, for whole-repository runs.
pub(super) fn all_in(repository: &Repository, globs: &GlobList) -> Result<ChangedSet> {
    let paths = repository.files()?;
    let selected = paths.iter().filter(|path| globs.selects(path, repository.prefix()));
    let (mut files, mut notes) =
        on_disk(repository, &selected.map(|path| (path.as_str(), Candidate::default())).collect::<Vec<_>>());
    files.retain(|file| file.status != ChangeKind::Deleted);
    notes.retain(|note| note.code == UNREADABLE_NAME);
    Ok(ChangedSet { files, base: None, notes, has_commits: true })
}

/// A path, as its sources describe it from the oldest to the newest.
#[derive(Default)]
struct Candidate {
    sources: Vec<Source>,
    is_new: bool,
    is_deleted: bool,
    /// Git has just seen it on disk.
    is_seen: bool,
}

impl Candidate {
    fn add(&mut self, source: Source, kind: ChangeKind, selection: &Selection) {
        if selection.include.contains(&source) {
            self.is_new |= self.sources.is_empty() && kind == ChangeKind::Added;
            self.sources.push(source);
            self.sources.sort_unstable();
            self.is_deleted = kind == ChangeKind::Deleted;
        } else {
            self.is_deleted |= kind == ChangeKind::Deleted;
        }
    }
}

/// Git also lists files that a sparse checkout does not have, which no tool could open.
fn on_disk(repository: &Repository, candidates: &[(&str, Candidate)]) -> (Vec<ChangedFile>, Vec<Note>) {
    let is_file = |(path, candidate): &(&str, Candidate)| match candidate.is_seen {
        true => Some(true),
        false => repository.root().join(path).symlink_metadata().ok().map(|found| !found.is_dir()),
    };
    let (mut files, mut absent) = (Vec::new(), Vec::new());
    for entry @ &(path, ref candidate) in candidates {
        match is_file(entry).or(candidate.is_deleted.then_some(false)) {
            None => absent.push(path.to_owned()),
            Some(is_file) => {
                let status = ChangeKind::between(!candidate.is_new, is_file && !candidate.is_deleted);
                files.push(ChangedFile { path: path.to_owned(), status, sources: candidate.sources.clone() });
            }
        }
    }
    let (garbled, absent): (Vec<_>, Vec<_>) =
        absent.into_iter().partition(|path| path.contains(char::REPLACEMENT_CHARACTER));
    let notes = [
        about(
            UNREADABLE_NAME,
            "Left out, with names that are not UTF-8",
            &garbled,
            "Rename them, or exclude them with a glob.",
        ),
        about(
            "not-checked-out",
            "Left out, changed but not in the working tree",
            &absent,
            "Add them to the sparse checkout.",
        ),
    ];
    (files, notes.into_iter().flatten().collect())
}

/// A note that names some files, if there are any.
pub(super) fn about(code: &str, what: &str, paths: &[String], remedy: &str) -> Option<Note> {
    const MAX_NAMED: usize = 10;
    let named = paths[..paths.len().min(MAX_NAMED)].join(", ");
    let more = if paths.len() > MAX_NAMED { ", …" } else { "" };
    (!paths.is_empty())
        .then(|| Note::new(code, format!("{what}: {} ({named}{more}).", count(paths.len(), "file")), remedy))
}

#[derive(Default)]
struct Branch {
    head: Option<ObjectId>,
    base: Option<Base>,
    changes: Vec<Change>,
    note: Option<Note>,
}

impl Branch {
    fn read(repository: &Repository, selection: &Selection) -> Result<Self> {
        let head = repository.head()?;
        let named = selection.base.as_deref();
        let found = match head {
            _ if !selection.include.contains(&Source::Branch) => return Ok(Self { head, ..Self::default() }),
            Some(head) => base::find(repository, head, named)?,
            None => {
                named.map(|name| base::resolve(repository, name)).transpose()?;
                Err(base::no_base("There is no commit yet"))
            }
        };
        let changes = found.as_ref().ok().zip(head).map(|(base, head)| repository.changes(base.merge_base, head));
        Ok(Self {
            head,
            changes: changes.transpose()?.unwrap_or_default(),
            base: found.clone().ok(),
            note: found.err(),
        })
    }
}

/// During a merge, what each other side has wherever it differs from HEAD.
struct Theirs(Vec<HashMap<String, Option<ObjectId>>>);

impl Theirs {
    fn read(repository: &Repository, head: Option<ObjectId>) -> Result<Self> {
        let sides = repository.merge_heads().into_iter().filter_map(|side| Some(repository.changes(head?, side)));
        let by_path = |changes: Vec<Change>| changes.into_iter().map(|change| (change.path, change.new)).collect();
        sides.map(|changes| changes.map(by_path)).collect::<Result<_>>().map(Self)
    }

    fn supplied(&self, entry: &StatusEntry) -> bool {
        self.0.iter().any(|side| side.get(&entry.path) == Some(&entry.in_index))
    }
}
