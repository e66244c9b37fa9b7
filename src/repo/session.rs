//! A repository opened once, with the answers that many plans share.

use super::changes::renames::Fingerprints;
use super::changes::{self, Changed, Version};
use super::consulted;
use super::git::{Commit, Distance, Indexed, Log, ObjectId, Repository, StatusEntry};
use super::sources::Sources;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::parallel::Memo;
use crate::base::paths::RepoPath;
use crate::base::{disk, parallel};
use crate::source::{Source, Vocabulary};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, OnceLock};

/// Larger files are not compared.
const MAX_SOURCE_BYTES: usize = 4 << 20;

/// For each document that a commit moved, its earlier path and blob.
pub type Moves = FxHashMap<String, (String, ObjectId)>;

pub struct Session {
    pub repository: Repository,
    pub head: ObjectId,
    pub fingerprints: Fingerprints,
    pub moves: Memo<ObjectId, Result<Moves>>,
    /// The edits that `git status` does not show, by unwatched file or submodule.
    pub hidden: Memo<String, Result<Vec<StatusEntry>>>,
    /// The paths that the first log covers.
    scope: Vec<String>,
    /// Many plans will be asked about.
    pub is_shared: bool,
    answers: Answers,
}

/// Each is asked of git once.
#[derive(Default)]
struct Answers {
    log: OnceLock<Result<Arc<Log>>>,
    other_logs: Memo<Option<String>, Result<Arc<Log>>>,
    branch: OnceLock<Option<String>>,
    later_logs: Memo<ObjectId, Result<Arc<Log>>>,
    status: OnceLock<Result<Vec<StatusEntry>>>,
    index: OnceLock<Result<Vec<Indexed>>>,
    tree: OnceLock<Result<Vec<(String, ObjectId)>>>,
    revisions: Memo<String, Result<Option<ObjectId>>>,
    messages: Memo<ObjectId, String>,
    folders: Memo<String, Vec<String>>,
    /// For each baseline that is no ancestor, its distance and whether a ref leads to it.
    strays: Memo<ObjectId, Result<(Distance, bool)>>,
    sources: Sources,
    vocabularies: Memo<(Option<ObjectId>, String), Option<Vocabulary>>,
}

impl Session {
    /// `folder` holds the plan or plans. Their own repository is used, unless `cwd` was given and
    /// lies in an unrelated one: a plan may be kept outside the project that it is about.
    pub fn open(folder: &Path, cwd: &Path, cwd_was_given: bool) -> Result<Self> {
        let repository = repository_of(folder, cwd, cwd_was_given)?;
        let head = repository.head()?.ok_or_else(|| {
            let cause = format!("{} has no commit yet.", repository.root().display());
            Error::new(ErrorCode::NoCommits, cause, "Make a first commit.")
        })?;
        Ok(Self {
            repository,
            head,
            fingerprints: Fingerprints::default(),
            moves: Memo::default(),
            hidden: Memo::default(),
            scope: Vec::new(),
            is_shared: false,
            answers: Answers::default(),
        })
    }

    /// As if another commit were checked out. For a session that has answered nothing yet.
    pub fn at(self, head: ObjectId) -> Self {
        Self { head, ..self }
    }

    /// Names the plans whose history will be asked for.
    pub fn cover<'p>(&mut self, plans: impl Iterator<Item = &'p Path>) {
        /// Below this, asking git about each plan costs less than reading all of history.
        const MANY: usize = 8;
        /// Git tries every path of the scope on every name that it compares.
        const MAX_SCOPE: usize = 32;
        let plans: Vec<Option<RepoPath>> = plans.map(|plan| self.path_of(plan)).collect();
        self.is_shared = plans.len() >= MANY;
        self.scope = plans.iter().flatten().map(RepoPath::to_string).collect();
        if self.is_shared {
            self.repository.cache_trees();
            // A plan that was moved, as to an archive, has mostly stayed beneath its top folder.
            self.scope
                .iter_mut()
                .for_each(|path| path.truncate(path.find('/').unwrap_or(path.len())));
            self.scope.sort_unstable();
            self.scope.dedup();
        }
        if self.scope.is_empty() {
            // No commit has this path, so only the commits themselves are listed.
            self.scope.push(".git".to_owned());
        } else if self.scope.len() > MAX_SCOPE || self.scope.iter().any(String::is_empty) {
            self.scope.clear();
        }
    }

    /// For many plans: one log of every path, since all their changes will be explained.
    pub fn cover_everything(&mut self) {
        if self.is_shared {
            self.scope.clear();
        }
    }

    /// Starts what will be asked for, while `work` runs.
    pub fn warm_up<Done>(
        session: &Result<Self>,
        include_uncommitted: bool,
        work: impl FnOnce() -> Done,
    ) -> Done {
        let Ok(session) = session else { return work() };
        let history = || session.is_shared && session.log().is_ok() && session.tree().is_ok();
        let working_tree =
            || include_uncommitted && session.status().is_ok() && session.index().is_ok();
        parallel::both(|| (history(), working_tree()), work).1
    }

    pub fn status(&self) -> Result<&[StatusEntry]> {
        self.answers
            .status
            .get_or_init(|| self.repository.status())
            .as_deref()
            .map_err(Clone::clone)
    }

    pub fn index(&self) -> Result<&[Indexed]> {
        self.answers
            .index
            .get_or_init(|| self.repository.index())
            .as_deref()
            .map_err(Clone::clone)
    }

    /// The files of HEAD, sorted.
    pub fn tree(&self) -> Result<&[(String, ObjectId)]> {
        self.answers
            .tree
            .get_or_init(|| self.repository.files_in(self.head))
            .as_deref()
            .map_err(Clone::clone)
    }

    pub fn blob_in_head(&self, path: &str) -> Result<Option<ObjectId>> {
        consulted::note(path);
        let tree = self.tree()?;
        Ok(tree
            .binary_search_by(|(known, _)| known.as_str().cmp(path))
            .ok()
            .map(|at| tree[at].1))
    }

    /// That of HEAD, unless the file was edited since and such edits count.
    pub fn version_today(&self, path: &str, include_uncommitted: bool) -> Result<Version> {
        consulted::note(path);
        let status = if include_uncommitted {
            self.status()?
        } else {
            &[]
        };
        Ok(
            match status.binary_search_by(|entry| entry.path.as_str().cmp(path)) {
                Ok(at) if changes::is_gone(&status[at], &self.repository) => Version::Absent,
                Ok(_) => Version::OnDisk,
                Err(_) => self.blob_in_head(path)?.into(),
            },
        )
    }

    /// The names in a folder of the working tree; none if it cannot be listed.
    pub fn names_on_disk(&self, folder: &str) -> Arc<Vec<String>> {
        self.answers.folders.get(folder.to_owned(), || {
            disk::names_in(&self.repository.on_disk(folder)).unwrap_or_default()
        })
    }

    /// `None` while HEAD is detached.
    pub fn branch(&self) -> Option<&str> {
        self.answers
            .branch
            .get_or_init(|| self.repository.current_branch().ok().flatten())
            .as_deref()
    }

    /// The first parent of an ancestor of HEAD, then the first parent of that, and so on.
    pub fn ancestors(&self, commit: ObjectId, limit: usize) -> Result<Vec<ObjectId>> {
        let log = self.log()?;
        let line = log
            .number(commit)
            .into_iter()
            .flat_map(|number| log.first_parents(number));
        Ok(line
            .skip(1)
            .take(limit)
            .map(|number| log.node(number).id)
            .collect())
    }

    pub fn message(&self, commit: ObjectId) -> Arc<String> {
        self.answers.messages.get(commit, || {
            self.repository.message(commit).unwrap_or_default()
        })
    }

    pub fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        (*self
            .answers
            .revisions
            .get(revision.to_owned(), || self.repository.resolve(revision)))
        .clone()
    }

    /// Every commit, with the touches of the plans.
    pub fn log(&self) -> Result<Arc<Log>> {
        let scope = || self.scope.iter().map(String::as_str).collect::<Vec<_>>();
        self.answers
            .log
            .get_or_init(|| match self.scope[..] {
                [] if self.is_shared => self.repository.remembered_log(self.head).map(Arc::new),
                _ => self.repository.log(self.head, &scope()).map(Arc::new),
            })
            .clone()
    }

    pub fn log_if_read(&self) -> Option<&Log> {
        self.answers.log.get()?.as_deref().ok()
    }

    /// A log that has the touches of this path.
    pub fn log_of(&self, path: &str) -> Result<Arc<Log>> {
        let log = self.log()?;
        if log.covers(path) {
            return Ok(log);
        }
        let scope = (!self.is_shared).then_some(path);
        let read = || {
            self.repository
                .log(self.head, scope.as_slice())
                .map(Arc::new)
        };
        (*self.answers.other_logs.get(scope.map(str::to_owned), read)).clone()
    }

    /// A log with at least the commits that the baseline lacks, and all that they touch.
    pub fn log_since(&self, baseline: Option<ObjectId>) -> Result<Arc<Log>> {
        let Some(baseline) = baseline else {
            return match self.log_if_read() {
                Some(log) if log.covers_everything() => self.log(),
                _ => (*self
                    .answers
                    .other_logs
                    .get(None, || self.repository.log(self.head, &[]).map(Arc::new)))
                .clone(),
            };
        };
        match self.log_if_read() {
            Some(log) if log.number(baseline).is_some() && log.covers_everything() => self.log(),
            _ => (*self.answers.later_logs.get(baseline, || {
                self.repository.log_after(baseline, self.head).map(Arc::new)
            }))
            .clone(),
        }
    }

    /// `None` for what is absent, binary, too large, not in this repository, or outside a server's root.
    pub fn source(&self, path: &str, version: Version) -> Option<Arc<Source>> {
        consulted::note(path);
        let blob = match version {
            Version::Absent => return None,
            Version::Blob(blob) => Some(blob),
            Version::OnDisk => None,
        };
        if disk::is_out_of_bounds(&self.repository.on_disk(path)) {
            return None;
        }
        self.answers.sources.get((blob, path.to_owned()), || {
            Some(Source::new(path, self.read_text(path, version)?))
        })
    }

    /// As [`Self::source`], for a file that is needed once.
    pub(super) fn read_text(&self, path: &str, version: Version) -> Option<String> {
        let file = self.repository.on_disk(path);
        let bytes = match version {
            _ if disk::is_out_of_bounds(&file) => return None,
            Version::Absent => return None,
            Version::Blob(blob) => self.repository.blob(blob, MAX_SOURCE_BYTES).ok()??,
            Version::OnDisk => disk::read_capped(&file, MAX_SOURCE_BYTES).ok()?,
        };
        disk::decode(&bytes)
    }

    /// Sorted by path.
    pub fn files_today(&self, include_uncommitted: bool) -> Result<Vec<(&str, Version)>> {
        let mut files: BTreeMap<&str, Version> = self
            .tree()?
            .iter()
            .map(|(path, blob)| (path.as_str(), Version::Blob(*blob)))
            .collect();
        if include_uncommitted {
            for entry in self.status()? {
                if changes::is_gone(entry, &self.repository) {
                    files.remove(entry.path.as_str());
                } else {
                    files.insert(&entry.path, Version::OnDisk);
                }
            }
        }
        Ok(files.into_iter().collect())
    }

    /// The files that differ between a commit and today.
    pub fn changes_since(
        &self,
        commit: ObjectId,
        include_uncommitted: bool,
    ) -> Result<Vec<Changed<'_>>> {
        let committed = self.repository.changes(commit, self.head)?;
        let status = if include_uncommitted {
            self.status()?
        } else {
            &[]
        };
        Ok(changes::merge(&self.repository, committed, status))
    }

    /// The words of its code. Unlike a source, they are kept for the whole session.
    pub fn vocabulary(&self, path: &str, version: Version) -> Arc<Option<Vocabulary>> {
        consulted::note(path);
        let blob = match version {
            Version::Absent => return Arc::new(None),
            Version::Blob(blob) => Some(blob),
            Version::OnDisk => None,
        };
        self.answers.vocabularies.get((blob, path.to_owned()), || {
            Some(Vocabulary::of(self.source(path, version)?.code()))
        })
    }

    /// For each path, the commits after `baseline` that touched it, newest first.
    pub fn touches(
        &self,
        baseline: ObjectId,
        paths: &[&str],
    ) -> Result<HashMap<String, Vec<Commit>>> {
        let log = self
            .log_if_read()
            .filter(|log| paths.iter().all(|path| log.covers(path)));
        let Some((log, after)) = log.and_then(|log| Some((log, log.after(baseline)?))) else {
            return self.repository.touches(baseline, self.head, paths);
        };
        let commits = |path| {
            after
                .touches(path)
                .map(|touch| log.node(touch.commit).commit.clone())
                .collect()
        };
        Ok(paths
            .iter()
            .map(|&path| (path.to_owned(), commits(path)))
            .collect())
    }

    /// Also whether any ref leads to the baseline.
    pub fn distance(&self, baseline: ObjectId) -> Result<(Distance, bool)> {
        if let Some(after) = self.log_if_read().and_then(|log| log.after(baseline)) {
            return Ok((after.distance(), true));
        }
        let ask = || {
            let distance = self.repository.distance(baseline, self.head)?;
            Ok((
                distance,
                distance.is_ancestor || self.repository.is_reachable(baseline)?,
            ))
        };
        (*self.answers.strays.get(baseline, ask)).clone()
    }

    pub fn path_of(&self, file: &Path) -> Option<RepoPath> {
        disk::relative_to(self.repository.root(), file).map(RepoPath::new)
    }
}

/// See [`Session::open`].
pub fn repository_of(folder: &Path, cwd: &Path, cwd_was_given: bool) -> Result<Repository> {
    match (Repository::open(cwd), Repository::open(folder)) {
        (Ok(here), Ok(there)) if here.root() == there.root() => Ok(here),
        // Where the hooks keep an approved plan.
        (Ok(here), _)
            if folder.starts_with(disk::resolve(&here.private_folder()))
                || folder.starts_with(here.shared_folder()) =>
        {
            Ok(here)
        }
        (Ok(here), Ok(there)) if cwd_was_given && !there.root().starts_with(here.root()) => {
            Ok(here)
        }
        (_, Ok(there)) => Ok(there),
        (here, Err(_)) => here,
    }
}
