//! Finds where a listed file went. Unlike git, this also sees a move that is not staged yet.

use super::set::{Changed, Version};
use crate::git::{ObjectId, Repository};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};
use std::sync::{Arc, RwLock};

/// Git's own defaults: half the content in common, and a thousand candidates.
const MIN_SIMILARITY: f64 = 0.5;
const MAX_CANDIDATES: usize = 1000;

/// The sorted hashes of a file's lines, each with the line's length.
type Fingerprint = Arc<[(u64, usize)]>;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Blob(ObjectId),
    File(String),
}

#[derive(Default)]
pub struct Fingerprints(RwLock<HashMap<Key, Fingerprint>>);

impl Fingerprints {
    fn of(&self, file: &Changed, version: Version, repository: &Repository) -> Fingerprint {
        let key = if let Version::Blob(id) = version { Key::Blob(id) } else { Key::File(file.path.clone()) };
        if let Some(known) = self.0.read().ok().and_then(|known| known.get(&key).cloned()) {
            return known;
        }
        let made = fingerprint(&file.content(version, repository).unwrap_or_default());
        if let Ok(mut known) = self.0.write() {
            known.insert(key, Arc::clone(&made));
        }
        made
    }
}

/// The new name of each vanished file that has one. No added file is given to two of them.
pub fn pair<'c>(
    repository: &Repository,
    fingerprints: &Fingerprints,
    vanished: &[&'c Changed],
    changes: &'c [Changed],
) -> HashMap<&'c str, &'c Changed<'c>> {
    if vanished.is_empty() {
        return HashMap::new();
    }
    let is_new = |file: &&Changed| file.before == Version::Absent && file.now != Version::Absent;
    let mut added: Vec<&Changed> = changes.iter().filter(is_new).collect();
    let mut pairs = HashMap::new();
    let mut unpaired = Vec::new();
    let mut by_content: HashMap<ObjectId, Vec<&Changed>> = HashMap::new();
    for &new in &added {
        if let Version::Blob(id) = new.now {
            by_content.entry(id).or_default().push(new);
        }
    }
    for &old in vanished {
        let Version::Blob(id) = old.before else { continue };
        match by_content.get_mut(&id).filter(|copies| !copies.is_empty()) {
            Some(copies) => {
                let best = copies.iter().take(MAX_CANDIDATES).position(|new| name(new) == name(old)).unwrap_or(0);
                pairs.insert(old.path.as_str(), copies.swap_remove(best));
            }
            None => unpaired.push(old),
        }
    }
    if unpaired.is_empty() {
        return pairs;
    }
    let taken: std::collections::HashSet<&str> = pairs.values().map(|new| new.path.as_str()).collect();
    added.retain(|new| !taken.contains(new.path.as_str()));
    for old in unpaired.into_iter().take(MAX_CANDIDATES) {
        if let Some(index) = most_similar(old, &added, |file, version| fingerprints.of(file, version, repository)) {
            pairs.insert(old.path.as_str(), added.remove(index));
        }
    }
    pairs
}

fn most_similar(
    old: &Changed,
    added: &[&Changed],
    fingerprint_of: impl Fn(&Changed, Version) -> Fingerprint,
) -> Option<usize> {
    let before = fingerprint_of(old, old.before);
    let best_of = |same_name: bool| {
        let candidates = added.iter().enumerate().filter(|(_, new)| (name(new) == name(old)) == same_name);
        let score = |new: &Changed| similarity(&before, &fingerprint_of(new, new.now));
        let scored = candidates.take(MAX_CANDIDATES).map(|(index, new)| (index, score(new)));
        scored.filter(|&(_, score)| score >= MIN_SIMILARITY).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    };
    best_of(true).or_else(|| best_of(false))
}

fn name<'c>(file: &'c Changed) -> &'c str {
    file.path.rsplit('/').next().unwrap_or(&file.path)
}

fn fingerprint(content: &[u8]) -> Fingerprint {
    let hash = |line: &[u8]| {
        let mut hasher = DefaultHasher::new();
        hasher.write(line);
        (hasher.finish(), line.len())
    };
    let lines = content.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty());
    let mut hashes: Vec<_> = lines.map(hash).collect();
    hashes.sort_unstable();
    hashes.into()
}

/// The share of the larger file's bytes that lie in lines which both have.
fn similarity(a: &[(u64, usize)], b: &[(u64, usize)]) -> f64 {
    let (mut left, mut right, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(left), b.get(right)) {
        let order = x.cmp(y);
        shared += if order == Ordering::Equal { x.1 } else { 0 };
        left += usize::from(order.is_le());
        right += usize::from(order.is_ge());
    }
    let size = |lines: &[(u64, usize)]| lines.iter().map(|line| line.1).sum::<usize>();
    shared as f64 / size(a).max(size(b)).max(1) as f64
}
