//! An open repository: its commits, trees and blobs. Nothing is kept between two opens.

use super::Change;
use super::command::{Git, QUICK, fields, lossy};
use super::entry::Seen;
use super::id::{Hash, ObjectId};
use super::location::Location;
use super::objects::Objects;
use crate::base::disk;
use crate::base::error::Result;
use std::path::Path;
use std::sync::{Mutex, OnceLock};

pub struct Repository {
    pub(super) location: Location,
    prefix: String,
    objects: OnceLock<Option<Objects>>,
    /// When HEAD moved, and where to.
    pub(super) reflog: OnceLock<Vec<(i64, ObjectId)>>,
    /// Set while the status is watched.
    pub(super) seen: Option<Mutex<Option<Seen>>>,
}

impl Repository {
    /// `folder` is a real path, anywhere in the working tree.
    pub fn open(folder: &Path) -> Result<Self> {
        let location = Location::find(folder)?;
        let inside = disk::relative_to(&location.root, folder).unwrap_or_default();
        let prefix = if inside.is_empty() {
            inside
        } else {
            inside + "/"
        };
        Ok(Self {
            location,
            prefix,
            objects: OnceLock::new(),
            reflog: OnceLock::new(),
            seen: None,
        })
    }

    pub fn root(&self) -> &Path {
        &self.location.root
    }

    /// Where a path from the root lies on disk. It may be any text of a document.
    pub fn on_disk(&self, path: &str) -> std::path::PathBuf {
        disk::beneath(self.root(), path)
    }

    /// Where this package keeps its own files for this working tree.
    pub fn private_folder(&self) -> std::path::PathBuf {
        self.location.git_dir.join("blast-radius")
    }

    /// The folder that it was opened from, relative to the root: empty, or ending in a slash.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    fn objects(&self) -> Option<&Objects> {
        self.objects
            .get_or_init(|| Objects::open(&self.location))
            .as_ref()
    }

    fn git<'a>(&self, words: &'a str) -> Git<'a> {
        Git::new(&self.location, QUICK, words)
    }

    /// Keeps the trees that it reads, for many comparisons with one commit.
    pub fn cache_trees(&self) {
        if let Some(objects) = self.objects() {
            objects.cache_trees();
        }
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        self.objects().map_or_else(
            || self.verify("HEAD^{commit}"),
            |objects| Ok(Some(objects.head())),
        )
    }

    pub fn find_commit(&self, hash: &Hash) -> Result<Option<ObjectId>> {
        if let Some(commit) = self.objects().and_then(|objects| objects.find_commit(hash)) {
            return Ok(commit);
        }
        // Given the bare prefix, git would prefer a branch or tag that happens to have that name.
        let candidates = self
            .git("rev-parse")
            .args([format!("--disambiguate={}", hash.as_str())])
            .output()?;
        let mut commits = Vec::new();
        for id in candidates
            .split(|&byte| byte == b'\n')
            .filter_map(ObjectId::parse)
        {
            commits.extend(self.verify(&format!("{id}^{{commit}}"))?);
        }
        Ok(if let [only] = commits[..] {
            Some(only)
        } else {
            None
        })
    }

    /// The commit that any revision names, such as `main~2` or a tag.
    pub fn resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        if revision.is_empty() || revision.starts_with('-') || revision.contains('\0') {
            return Ok(None);
        }
        // The text of a message search runs to the end, so it can take no suffix.
        self.verify(&if revision.starts_with(":/") {
            revision.to_owned()
        } else {
            format!("{revision}^{{commit}}")
        })
    }

    /// What `git rev-parse --short` prints, whose length depends on the repository.
    pub fn abbreviate(&self, commit: ObjectId) -> Result<String> {
        Ok(
            lossy(&self.git("rev-parse --short").args([commit]).output()?)
                .trim()
                .to_owned(),
        )
    }

    fn verify(&self, revision: &str) -> Result<Option<ObjectId>> {
        Ok(self
            .git("rev-parse --verify --quiet")
            .args([revision])
            .answer()?
            .and_then(ObjectId::parse))
    }

    /// What `git diff --no-renames` lists, in its order, whatever the user's configuration.
    pub fn changes(&self, from: ObjectId, to: ObjectId) -> Result<Vec<Change>> {
        if let Some(changes) = self.objects().and_then(|objects| objects.changes(from, to)) {
            return Ok(changes);
        }
        let diff =
            self.git("diff-tree -r -z --raw --no-abbrev --no-renames --ignore-submodules=none");
        let output = diff.args([from, to]).output()?;
        let fields: Vec<&[u8]> = fields(&output).collect();
        Ok(fields
            .chunks_exact(2)
            .filter_map(|pair| parse_raw_change(pair[0], pair[1]))
            .collect())
    }

    /// Every file of a commit with its blob, in git's order.
    pub fn files_in(&self, commit: ObjectId) -> Result<Vec<(String, ObjectId)>> {
        if let Some(files) = self.objects().and_then(|objects| objects.files(commit)) {
            return Ok(files
                .into_iter()
                .filter_map(|file| Some((file.path, file.new?)))
                .collect());
        }
        let output = self.slow_git("ls-tree -r -z").args([commit]).output()?;
        let parse = |record: String| {
            let (summary, path) = record.split_once('\t')?;
            Some((
                path.to_owned(),
                ObjectId::parse(summary.rsplit(' ').next()?)?,
            ))
        };
        Ok(fields(&output).map(lossy).filter_map(parse).collect())
    }

    /// The names in a folder of a commit. `folder` is empty or ends in a slash.
    pub fn names_in(&self, commit: ObjectId, folder: &str) -> Result<Vec<String>> {
        if let Some(names) = self
            .objects()
            .and_then(|objects| objects.names_in(commit, folder))
        {
            return Ok(names);
        }
        let output = self
            .git("ls-tree -z --name-only")
            .args([&commit.to_string(), "--", &format!("./{folder}")])
            .output()?;
        Ok(fields(&output)
            .filter_map(|path| path.strip_prefix(folder.as_bytes()))
            .map(lossy)
            .collect())
    }

    /// The content of a blob, or `None` if it is larger than `limit`.
    pub fn blob(&self, id: ObjectId, limit: usize) -> Result<Option<Vec<u8>>> {
        if let Some(content) = self.objects().and_then(|objects| objects.packed_blob(id)) {
            return Ok((content.len() <= limit).then(|| content.to_vec()));
        }
        let size = match self.objects().and_then(|objects| objects.loose_size(id)) {
            Some(size) => size,
            None => lossy(&self.git("cat-file -s").args([id]).output()?)
                .trim()
                .parse()
                .unwrap_or(usize::MAX),
        };
        if size > limit {
            return Ok(None);
        }
        let blob = self.objects().and_then(|objects| objects.blob(id));
        blob.map_or_else(|| self.git("cat-file blob").args([id]).output(), Ok)
            .map(Some)
    }

    /// A commit's whole message.
    pub fn message(&self, commit: ObjectId) -> Result<String> {
        let text = match self.objects().and_then(|objects| objects.commit(commit)) {
            Some(object) => lossy(&object),
            None => lossy(&self.git("cat-file commit").args([commit]).output()?),
        };
        Ok(text
            .split_once("\n\n")
            .map_or("", |(_, message)| message)
            .to_owned())
    }

    pub fn is_sparse(&self) -> bool {
        self.location.git_dir.join("info/sparse-checkout").exists()
    }

    /// The commits at which a shallow clone's history is cut off; none in a full clone.
    pub fn shallow_boundary(&self) -> Vec<ObjectId> {
        let list =
            std::fs::read_to_string(self.location.common_dir.join("shallow")).unwrap_or_default();
        list.lines().filter_map(ObjectId::parse).collect()
    }
}

/// `:<old mode> <new mode> <old id> <new id> <status>`
fn parse_raw_change(summary: &[u8], path: &[u8]) -> Option<Change> {
    let summary = std::str::from_utf8(summary)
        .ok()?
        .trim_start()
        .strip_prefix(':')?;
    let [old_mode, new_mode, old, new, _] = summary.split(' ').collect::<Vec<_>>()[..] else {
        return None;
    };
    let modes = [old_mode, new_mode].map(|mode| u32::from_str_radix(mode, 8).unwrap_or(0));
    Some(Change {
        path: lossy(path),
        old: ObjectId::parse(old),
        new: ObjectId::parse(new),
        modes,
    })
}
