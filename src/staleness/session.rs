//! A repository opened once, with the answers that many items share.

use crate::backlog::item::Item;
use crate::changes::renames::Fingerprints;
use crate::changes::{self, Changed};
use crate::error::{Error, ErrorCode, Result};
use crate::git::{Distance, Graph, ObjectId, Repository, StatusEntry};
use crate::impact::Project;
use crate::{disk, parallel};
use std::path::Path;
use std::sync::OnceLock;

pub struct Session {
    pub repository: Repository,
    pub head: ObjectId,
    pub fingerprints: Fingerprints,
    status: OnceLock<Result<Vec<StatusEntry>>>,
    graph: Option<Graph>,
    project: OnceLock<Result<Project>>,
}

impl Session {
    /// `folder` holds the item or items. Their own repository is used, unless `cwd` was given and
    /// lies in an unrelated one: a plan may be kept outside the project that it is about.
    pub fn open(folder: &Path, cwd: &Path, cwd_was_given: bool) -> Result<Self> {
        let repository = match (Repository::open(cwd), Repository::open(folder)) {
            (Ok(here), Ok(there)) if here.root() == there.root() => here,
            (Ok(here), Ok(there)) if cwd_was_given && !there.root().starts_with(here.root()) => here,
            (_, Ok(there)) => there,
            (here, Err(_)) => here?,
        };
        let head = repository.head()?.ok_or_else(|| {
            Error::new(
                ErrorCode::NoCommits,
                format!("{} has no commit yet.", repository.root().display()),
                "Make a first commit.",
            )
        })?;
        Ok(Self {
            repository,
            head,
            fingerprints: Fingerprints::default(),
            status: OnceLock::new(),
            graph: None,
            project: OnceLock::new(),
        })
    }

    pub fn for_item(item: &Item, cwd: Option<&Path>) -> Result<Self> {
        Self::open(item.folder(), &disk::working_directory(cwd)?, cwd.is_some())
    }

    /// Pays once for what each of many items would otherwise pay for.
    pub fn prepare_for_many(&mut self, include_uncommitted: bool) {
        self.repository.cache_trees();
        self.graph =
            parallel::both(|| self.repository.graph(self.head).ok(), || include_uncommitted && self.status().is_ok()).0;
    }

    fn status(&self) -> Result<&[StatusEntry]> {
        self.status.get_or_init(|| self.repository.status()).as_deref().map_err(Clone::clone)
    }

    /// Sorted by path.
    pub fn changes_since(&self, baseline: ObjectId, include_uncommitted: bool) -> Result<Vec<Changed<'_>>> {
        let status = if include_uncommitted { self.status()? } else { &[] };
        Ok(changes::merge(&self.repository, self.repository.changes(baseline, self.head)?, status))
    }

    pub fn project(&self, time_ms: f64) -> Result<&Project> {
        self.project.get_or_init(|| Project::around(self.repository.root(), time_ms)).as_ref().map_err(Clone::clone)
    }

    pub fn distance(&self, baseline: ObjectId) -> Result<Distance> {
        let known = self.graph.as_ref().and_then(|graph| graph.distance(baseline));
        known.map_or_else(|| self.repository.distance(baseline, self.head), Ok)
    }

    pub fn path_of(&self, file: &Path) -> Option<String> {
        disk::relative_to(self.repository.root(), file)
    }
}
