//! Questions about ancestry and about the commits that touched a path.

use super::Change;
use super::command::{Git, PATIENT, fields, lossy};
use super::id::ObjectId;
use super::repository::{Repository, parse_raw_change};
use crate::error::Result;
use std::collections::HashMap;

/// `git log` with everything that a user's configuration could add to it turned off.
const PLAIN_LOG: [&str; 6] = ["-z", "--no-show-signature", "--no-color", "--no-ext-diff", "--encoding=UTF-8", "--root"];
/// Longer path lists could pass the limit on a command line, so the whole log is read instead.
const MAX_PATHSPEC_BYTES: usize = 16_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Distance {
    /// Commits that HEAD has and the baseline lacks.
    pub behind: u32,
    pub is_ancestor: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
pub struct Commit {
    pub hash: String,
    pub subject: String,
    pub author: String,
    /// The author date, in ISO 8601.
    pub date: String,
}

impl Repository {
    pub(super) fn slow_git<'a>(&self, words: &'a str) -> Git<'a> {
        Git::new(&self.location, PATIENT, words)
    }

    pub fn distance(&self, baseline: ObjectId, head: ObjectId) -> Result<Distance> {
        if baseline == head {
            return Ok(Distance { behind: 0, is_ancestor: true });
        }
        let output =
            self.slow_git("rev-list --count --left-right").args([&format!("{baseline}...{head}"), "--"]).output()?;
        let counts: Vec<u32> = lossy(&output).split_whitespace().filter_map(|count| count.parse().ok()).collect();
        Ok(Distance { behind: counts.last().copied().unwrap_or(0), is_ancestor: counts.first() == Some(&0) })
    }

    /// Whether any branch, tag or other ref still leads to the commit.
    pub fn is_reachable(&self, commit: ObjectId) -> Result<bool> {
        Ok(!self.slow_git("for-each-ref --count=1 --contains").args([commit]).output()?.is_empty())
    }

    /// Each version of a file, newest first, across renames.
    pub fn versions(&self, head: ObjectId, path: &str) -> Result<Vec<(ObjectId, Change)>> {
        let log = self.slow_git("log --follow --topo-order --raw --no-abbrev --format=%H").args(PLAIN_LOG);
        let output = log.args([&head.to_string(), "--", path]).output()?;
        let (mut versions, mut commit, mut fields) = (Vec::new(), None, fields(&output));
        while let Some(field) = fields.next() {
            let Some(mut change) = parse_raw_change(field, path.as_bytes()) else {
                commit = ObjectId::parse(field);
                continue;
            };
            let status = field.rsplit(|&byte| byte == b' ').next().and_then(|status| status.first());
            fields.nth(usize::from(matches!(status, Some(b'R' | b'C'))));
            // A copy of another document is a new document.
            if status == Some(&b'C') {
                change.old = None;
            }
            versions.extend(commit.map(|commit| (commit, change)));
        }
        Ok(versions)
    }

    /// For each path, the commits after `baseline` that touched it, newest first.
    pub fn touches(&self, baseline: ObjectId, head: ObjectId, paths: &[&str]) -> Result<HashMap<String, Vec<Commit>>> {
        let fits = paths.iter().map(|path| path.len() + 3).sum::<usize>() < MAX_PATHSPEC_BYTES;
        // No path starts with a slash, so that marks where a commit begins.
        let log =
            self.slow_git("log --full-history -c --name-only --no-renames --format=/%H%n%aI%n%an%n%s").args(PLAIN_LOG);
        let output = log.args([&format!("{baseline}..{head}"), "--"]).args(if fits { paths } else { &[] }).output()?;
        let mut touches: HashMap<String, Vec<Commit>> =
            paths.iter().map(|&path| (path.to_owned(), Vec::new())).collect();
        let mut commit = None;
        for field in fields(&output).map(lossy) {
            if let Some(header) = field.strip_prefix('/') {
                let mut parts = header.splitn(4, '\n').map(str::to_owned);
                let mut next = || parts.next().unwrap_or_default();
                commit = Some(Commit { hash: next(), date: next(), author: next(), subject: next() });
            } else if let Some(commits) = touches.get_mut(field.strip_prefix('\n').unwrap_or(&field)) {
                commits.extend(commit.clone());
            }
        }
        Ok(touches)
    }

    /// How many of the latest commits changed each path.
    pub fn recent_changes(&self, commits: usize) -> Result<HashMap<String, usize>> {
        let mut counts = HashMap::new();
        let Some(head) = self.head()? else { return Ok(counts) };
        let log = self.slow_git("log --name-only --no-renames --no-merges --format=").args(PLAIN_LOG);
        let output = log.args([&format!("--max-count={commits}"), &head.to_string(), "--"]).output()?;
        for path in fields(&output) {
            *counts.entry(lossy(path)).or_default() += 1;
        }
        Ok(counts)
    }

    pub fn graph(&self, head: ObjectId) -> Result<Graph> {
        let output = self.slow_git("rev-list --parents").args([&head.to_string(), "--"]).output()?;
        let parse = |line: &[u8]| line.split(|&byte| byte == b' ').filter_map(ObjectId::parse).collect::<Vec<_>>();
        let lines: Vec<Vec<ObjectId>> =
            output.split(|&byte| byte == b'\n').map(parse).filter(|ids| !ids.is_empty()).collect();
        let index: HashMap<ObjectId, usize> = lines.iter().enumerate().map(|(at, ids)| (ids[0], at)).collect();
        let parents =
            lines.iter().map(|ids| ids[1..].iter().filter_map(|id| index.get(id).copied()).collect()).collect();
        Ok(Graph { index, parents })
    }
}

/// All the ancestors of one commit, for measuring many baselines with one run of git.
pub struct Graph {
    index: HashMap<ObjectId, usize>,
    parents: Vec<Vec<usize>>,
}

impl Graph {
    /// `None` when the baseline is not an ancestor.
    pub fn distance(&self, baseline: ObjectId) -> Option<Distance> {
        let mut is_shared = vec![false; self.parents.len()];
        let mut pending = vec![*self.index.get(&baseline)?];
        while let Some(commit) = pending.pop() {
            if !std::mem::replace(&mut is_shared[commit], true) {
                pending.extend(&self.parents[commit]);
            }
        }
        Some(Distance { behind: is_shared.iter().filter(|&&shared| !shared).count() as u32, is_ancestor: true })
    }
}
