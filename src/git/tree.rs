//! Compares raw tree objects. Equal ids are skipped unread, so the work follows the size of the
//! change; libgit2's own diff visits every entry.

use super::Change;
use super::id::ObjectId;
use std::cmp::Ordering;
use std::sync::Arc;

/// Deeper trees are left to git, so that recursion cannot exhaust the stack.
const MAX_DEPTH: usize = 128;

const TREE: u32 = 0o040_000;
const FILE: u32 = 0o100_000;
const SUBMODULE: u32 = 0o160_000;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub name: &'a [u8],
    mode: u32,
    id: &'a [u8; 20],
}

impl<'a> Entry<'a> {
    /// The first entry of `data`, and what follows it.
    fn parse(data: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let space = data.iter().take(8).position(|&byte| byte == b' ')?;
        let mode = data[..space].iter().fold(0, |mode, digit| mode << 3 | u32::from(digit & 7));
        let end = space + memchr::memchr(0, &data[space..])?;
        let (id, rest) = data[end + 1..].split_first_chunk()?;
        // Git keeps only the kind, and for a file whether its owner may run it.
        let kind = mode & 0o170_000;
        let mode = if kind == FILE { kind | mode & 0o100 } else { kind };
        Some((Self { name: &data[space + 1..end], mode, id }, rest))
    }

    pub fn id(&self) -> ObjectId {
        ObjectId::from_sha1(self.id)
    }

    pub fn is_tree(&self) -> bool {
        self.mode == TREE
    }

    /// Git sorts a folder as if its name ended in a slash.
    fn order(&self, other: &Self) -> Ordering {
        let shared = self.name.len().min(other.name.len());
        let next = |entry: &Self| entry.name.get(shared).copied().or(entry.is_tree().then_some(b'/'));
        self.name[..shared].cmp(&other.name[..shared]).then_with(|| next(self).cmp(&next(other)))
    }
}

pub fn entries(mut data: &[u8]) -> Option<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    while !data.is_empty() {
        let (entry, rest) = Entry::parse(data)?;
        entries.push(entry);
        data = rest;
    }
    Some(entries)
}

type ReadTree<'a> = &'a dyn Fn(ObjectId) -> Option<Arc<[u8]>>;

/// The changes in git's order, or `None` if a tree is missing or malformed.
pub fn compare(read: ReadTree, old: ObjectId, new: ObjectId) -> Option<Vec<Change>> {
    let mut walk = Walk { read, path: String::new(), changes: Vec::new() };
    if old != new {
        walk.trees(Some(old), Some(new), 0)?;
    }
    Some(walk.changes)
}

struct Walk<'a> {
    read: ReadTree<'a>,
    path: String,
    changes: Vec<Change>,
}

impl Walk<'_> {
    fn trees(&mut self, old: Option<ObjectId>, new: Option<ObjectId>, depth: usize) -> Option<()> {
        if depth >= MAX_DEPTH {
            return None;
        }
        let load = |id: Option<ObjectId>| id.map_or_else(|| Some(Arc::default()), self.read);
        let (old, new) = (load(old)?, load(new)?);
        let (mut old, mut new) = (&old[..], &new[..]);
        loop {
            let same = equal_entries_length(old, new);
            (old, new) = (&old[same..], &new[same..]);
            let left = if old.is_empty() { None } else { Some(Entry::parse(old)?) };
            let right = if new.is_empty() { None } else { Some(Entry::parse(new)?) };
            let (left, right) = match left.zip(right).map(|((left, _), (right, _))| left.order(&right)) {
                Some(Ordering::Less) => (left, None),
                Some(Ordering::Greater) => (None, right),
                _ => (left, right),
            };
            old = left.map_or(old, |(_, rest)| rest);
            new = right.map_or(new, |(_, rest)| rest);
            match (left.map(|(entry, _)| entry), right.map(|(entry, _)| entry)) {
                (None, None) => return Some(()),
                (Some(left), Some(right)) if left.id == right.id && left.mode == right.mode => {}
                (left, right) => self.entries(left, right, depth)?,
            }
        }
    }

    fn entries(&mut self, old: Option<Entry>, new: Option<Entry>, depth: usize) -> Option<()> {
        let (entry, parent_length) = (new.or(old)?, self.path.len());
        let is_submodule = old.iter().chain(&new).any(|side| side.mode == SUBMODULE);
        let (old, new) = (old.map(|entry| entry.id()), new.map(|entry| entry.id()));
        // The lossy conversion alone is several times slower on valid names.
        self.path += &std::str::from_utf8(entry.name).map_or_else(|_| String::from_utf8_lossy(entry.name), Into::into);
        if entry.is_tree() {
            self.path.push('/');
            self.trees(old, new, depth + 1)?;
        } else {
            self.changes.push(Change { path: self.path.clone(), old, new, is_submodule });
        }
        self.path.truncate(parent_length);
        Some(())
    }
}

/// The length of the whole entries with which both trees start. Comparing bytes beats parsing.
fn equal_entries_length(old: &[u8], new: &[u8]) -> usize {
    let words = old.as_chunks::<8>().0.iter().zip(new.as_chunks::<8>().0);
    let whole_words = 8 * words.take_while(|(a, b)| a == b).count();
    let equal = whole_words + old[whole_words..].iter().zip(&new[whole_words..]).take_while(|(a, b)| a == b).count();
    let mut length = 0;
    // An entry ends 20 bytes after the NUL that ends its name.
    while let Some(end) =
        memchr::memchr(0, &old[length..equal]).map(|nul| length + nul + 21).filter(|&end| end <= equal)
    {
        length = end;
    }
    length
}
