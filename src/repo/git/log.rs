//! One walk over all the ancestors of a commit, which answers for any number of plans.

use super::command::{fields, lossy};
use super::history::{Commit, Distance};
use super::id::ObjectId;
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock};

/// Commits are numbered from 0, the newest. None comes before one of its children.
pub struct Log {
    nodes: Vec<Node>,
    numbers: FxHashMap<ObjectId, usize>,
    /// The files and folders whose touches are known. Empty for all.
    scope: Vec<String>,
    touches: FxHashMap<Arc<str>, Vec<Touch>>,
    by_word: OnceLock<FxHashMap<String, Vec<usize>>>,
    by_stem: OnceLock<FxHashMap<String, Vec<Arc<str>>>>,
}

/// In lower case, and cut so that `migrate` is also `migration`.
pub fn word_stem(word: &str) -> String {
    word.to_lowercase().chars().take(5).collect()
}

pub struct Node {
    pub id: ObjectId,
    pub parents: Vec<usize>,
    /// In seconds since 1970, like `committed`.
    pub authored: i64,
    pub committed: i64,
    pub commit: Commit,
    /// Those that it touches.
    pub paths: Vec<Arc<str>>,
    /// The commit on the line of first parents that brought this one in: itself, or a merge.
    arrival: usize,
    /// On that line: how many commits it and its ancestors are.
    size: usize,
}

/// A commit that made a file differ from what each of its parents had.
pub struct Touch {
    pub commit: usize,
    pub old: Vec<Option<ObjectId>>,
    pub new: Option<ObjectId>,
}

impl Log {
    pub(super) fn parse(output: &[u8], scope: &[&str]) -> Self {
        let mut nodes: Vec<Node> = Vec::new();
        let mut parents = Vec::new();
        let mut touches = FxHashMap::<Arc<str>, Vec<Touch>>::default();
        let mut fields = fields(output);
        while let Some(field) = fields.next().map(<[u8]>::trim_ascii_start) {
            if let Some((node, ids)) = field
                .strip_prefix(b"/")
                .and_then(|header| Node::parse(&lossy(header)))
            {
                nodes.push(node);
                parents.push(ids);
            } else if field.starts_with(b":") {
                let known = touches.entry(lossy(fields.next().unwrap_or_default()).into());
                if let Some(node) = nodes.last_mut() {
                    node.paths.push(Arc::clone(known.key()));
                    known
                        .or_default()
                        .push(Touch::parse(field, nodes.len() - 1));
                }
            }
        }
        let numbers: FxHashMap<ObjectId, usize> = nodes
            .iter()
            .zip(0..)
            .map(|(node, at)| (node.id, at))
            .collect();
        for (node, ids) in nodes.iter_mut().zip(parents) {
            node.parents = ids
                .iter()
                .filter_map(|id| numbers.get(id).copied())
                .collect();
        }
        let mut log = Self {
            nodes,
            numbers,
            scope: scope.iter().map(|&path| path.to_owned()).collect(),
            touches,
            by_word: OnceLock::new(),
            by_stem: OnceLock::new(),
        };
        log.mark_arrivals();
        log
    }

    fn mark_arrivals(&mut self) {
        let (line, mut size): (Vec<usize>, _) = (self.first_parents(0).collect(), 0);
        for &arrival in line.iter().rev() {
            let mut pending = vec![arrival];
            while let Some(node) = pending.pop().map(|number| &mut self.nodes[number]) {
                if node.arrival == usize::MAX {
                    (node.arrival, size) = (arrival, size + 1);
                    pending.extend(&node.parents);
                }
            }
            self.nodes[arrival].size = size;
        }
    }

    pub fn number(&self, commit: ObjectId) -> Option<usize> {
        self.numbers.get(&commit).copied()
    }

    /// How many commits it has.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, number: usize) -> &Node {
        &self.nodes[number]
    }

    /// The commit itself, then its first parent, and so on.
    pub fn first_parents(&self, from: usize) -> impl Iterator<Item = usize> {
        let start = (from < self.nodes.len()).then_some(from);
        std::iter::successors(start, |&number| self.nodes[number].parents.first().copied())
    }

    pub fn covers(&self, path: &str) -> bool {
        let holds = |top: &String| {
            path.strip_prefix(top)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        self.scope.is_empty() || self.scope.iter().any(holds)
    }

    /// Newest first.
    pub fn touches(&self, path: &str) -> &[Touch] {
        self.touches.get(path).map_or(&[], Vec::as_slice)
    }

    /// The newest touch, from the commit `from` back, that gave the path this content.
    pub fn last_write(&self, path: &str, blob: ObjectId, from: ObjectId) -> Option<&Touch> {
        let start = self.number(from).unwrap_or(0);
        self.touches(path)
            .iter()
            .find(|touch| touch.commit >= start && touch.new == Some(blob))
    }

    /// The commits whose subject has a word with this [`word_stem`].
    pub fn with_word(&self, stem: &str) -> &[usize] {
        let by_word = self.by_word.get_or_init(|| {
            let mut by_word = FxHashMap::<String, Vec<usize>>::default();
            for (number, node) in self.nodes.iter().enumerate() {
                for word in node.commit.subject.split(|c: char| !c.is_alphanumeric()) {
                    let commits = by_word.entry(word_stem(word)).or_default();
                    if commits.last() != Some(&number) {
                        commits.push(number);
                    }
                }
            }
            by_word
        });
        by_word.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The touched files that have this name before their ending, sorted.
    pub fn paths_with_stem(&self, stem: &str) -> &[Arc<str>] {
        let by_stem = self.by_stem.get_or_init(|| {
            let mut by_stem = FxHashMap::<String, Vec<Arc<str>>>::default();
            for path in self.touches.keys() {
                if let Some((stem, _)) = crate::base::paths::name(path).rsplit_once('.') {
                    by_stem
                        .entry(stem.to_owned())
                        .or_default()
                        .push(Arc::clone(path));
                }
            }
            by_stem.values_mut().for_each(|paths| paths.sort_unstable());
            by_stem
        });
        by_stem.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The files that some commit deletes.
    pub fn deleted_paths(&self) -> impl Iterator<Item = &str> {
        let paths = self
            .touches
            .iter()
            .filter(|(_, touches)| touches.iter().any(|touch| touch.new.is_none()));
        paths.map(|(path, _)| &**path)
    }

    pub fn covers_everything(&self) -> bool {
        self.scope.is_empty()
    }

    /// The files that one commit touches.
    pub fn changes(&self, commit: usize) -> impl Iterator<Item = (&str, &Touch)> {
        self.nodes[commit].paths.iter().filter_map(move |path| {
            let touches = self.touches(path);
            Some((
                &**path,
                &touches[touches
                    .binary_search_by_key(&commit, |touch| touch.commit)
                    .ok()?],
            ))
        })
    }

    /// `None` when the baseline is not an ancestor.
    pub fn after(&self, baseline: ObjectId) -> Option<After<'_>> {
        let number = self.number(baseline)?;
        // Off the line of first parents, walk until that line is reached.
        let (mut reached, mut side, mut pending) = (self.nodes.len(), Vec::new(), vec![number]);
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(at) = pending.pop() {
            if self.nodes[at].arrival == at {
                reached = reached.min(at);
            } else if seen.insert(at) {
                side.push(at);
                pending.extend(&self.nodes[at].parents);
            }
        }
        side.retain(|&at| self.nodes[at].arrival < reached);
        side.sort_unstable();
        Some(After {
            log: self,
            reached,
            side,
        })
    }
}

/// The commits that a baseline lacks.
pub struct After<'l> {
    log: &'l Log,
    /// The newest commit on the line of first parents that the baseline has.
    reached: usize,
    /// What else it has, sorted.
    side: Vec<usize>,
}

impl<'l> After<'l> {
    pub fn distance(&self) -> Distance {
        let shared = self.log.nodes.get(self.reached).map_or(0, |node| node.size) + self.side.len();
        Distance {
            behind: (self.log.nodes.len() - shared) as u32,
            is_ancestor: true,
        }
    }

    pub fn has(&self, commit: usize) -> bool {
        self.log.nodes[commit].arrival < self.reached && self.side.binary_search(&commit).is_err()
    }

    /// Newest first.
    pub fn touches(&self, path: &str) -> impl Iterator<Item = &'l Touch> {
        self.log
            .touches(path)
            .iter()
            .filter(|touch| self.has(touch.commit))
    }
}

impl Node {
    /// Also gives the ids of the parents.
    pub(super) fn parse(header: &str) -> Option<(Self, Vec<ObjectId>)> {
        let [ids, authored, committed, date, author, subject] =
            header.splitn(6, '\n').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let mut ids = ids.split(' ').filter_map(ObjectId::parse);
        let id = ids.next()?;
        let commit = Commit {
            hash: id.to_string(),
            subject: subject.into(),
            author: author.into(),
            date: date.into(),
        };
        let (authored, committed) = (
            authored.parse().unwrap_or(0),
            committed.parse().unwrap_or(0),
        );
        Some((
            Self {
                id,
                parents: Vec::new(),
                authored,
                committed,
                commit,
                paths: Vec::new(),
                arrival: usize::MAX,
                size: 0,
            },
            ids.collect(),
        ))
    }
}

impl Touch {
    /// What its first parent had.
    pub fn before(&self) -> Option<ObjectId> {
        self.old.first().copied().flatten()
    }

    /// A colon for each parent, then the modes and then the ids of the parents and the commit.
    fn parse(summary: &[u8], commit: usize) -> Self {
        let parents = summary.iter().take_while(|&&byte| byte == b':').count();
        let mut ids = summary
            .split(|&byte| byte == b' ')
            .skip(parents + 1)
            .map(ObjectId::parse);
        Self {
            commit,
            old: ids.by_ref().take(parents).collect(),
            new: ids.next().flatten(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn the_commits_after_a_baseline_are_those_that_it_cannot_reach(jumps in prop::collection::vec((1..4usize, 0..5usize), 1..20)) {
            let id = |number: usize| format!("{:040x}", number + 1);
            // Each commit has the next as a parent, so that all are ancestors of the first.
            let parents_of = |at: usize| match jumps.get(at) {
                None => Vec::new(),
                Some(&(_, 0)) => vec![at + 1],
                Some(&(jump, _)) => vec![(at + jump).min(jumps.len()), at + 1],
            };
            let header = |at| format!("/{} {}\n1\n1\nd\na\ns\0", id(at), parents_of(at).into_iter().map(id).collect::<Vec<_>>().join(" "));
            let log = Log::parse((0..=jumps.len()).map(header).collect::<String>().as_bytes(), &[]);
            for baseline in 0..=jumps.len() {
                let after = log.after(log.node(baseline).id).unwrap();
                prop_assert_eq!(after.distance().behind as usize, baseline);
                prop_assert!((0..=jumps.len()).all(|commit| after.has(commit) == (commit < baseline)));
            }
        }
    }
}
