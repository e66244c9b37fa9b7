//! Reads objects in this process. Every `None` means "ask git", never "there is none".
//!
//! It keeps clear of libgit2, which takes longer to load and start than a comparison takes.

use super::id::{Hash, ObjectId};
use super::location::Location;
use super::packs;
use super::store::Store;
use super::{Change, tree};
use rustc_hash::FxHashMap;
use std::sync::{Arc, OnceLock, RwLock};
use std::{env, fs};

/// Any of these can make git see other objects or refs than the files in `.git` suggest.
const REDIRECTING_VARIABLES: [&str; 4] = [
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_REPLACE_REF_BASE",
];
const MAX_INDIRECTIONS: usize = 8;
const TREE_CACHE_BYTES: usize = 48 << 20;

pub struct Objects {
    store: Store,
    head: ObjectId,
    /// Unset for a single comparison, which reads each tree once.
    cache: OnceLock<RwLock<TreeCache>>,
}

#[derive(Default)]
struct TreeCache {
    trees: FxHashMap<ObjectId, Arc<[u8]>>,
    bytes: usize,
}

impl Objects {
    pub fn open(location: &Location) -> Option<Self> {
        if REDIRECTING_VARIABLES
            .iter()
            .any(|name| env::var_os(name).is_some())
        {
            return None;
        }
        let packed_refs = fs::read(location.common_dir.join("packed-refs")).unwrap_or_default();
        let has_loose_replacement = fs::read_dir(location.common_dir.join("refs/replace"))
            .is_ok_and(|mut entries| entries.next().is_some());
        if has_loose_replacement || memchr::memmem::find(&packed_refs, b" refs/replace/").is_some()
        {
            return None;
        }
        // A reftable repository has no such ref file, and a SHA-256 one has a longer name in it.
        let head = read_head(location, &packed_refs).filter(|head| head.as_bytes().len() == 20)?;
        Some(Self {
            store: Store::open(location.common_dir.join("objects"))?,
            head,
            cache: OnceLock::new(),
        })
    }

    fn read(&self, id: ObjectId, wanted: u8) -> Option<Arc<[u8]>> {
        let (kind, content) = self.store.read(id)?;
        (kind == wanted).then_some(content)
    }

    pub fn head(&self) -> ObjectId {
        self.head
    }

    pub fn cache_trees(&self) {
        self.cache.get_or_init(RwLock::default);
    }

    /// `Some(None)` when no object has the prefix.
    pub fn find_commit(&self, hash: &Hash) -> Option<Option<ObjectId>> {
        let found = self.store.starting_with(hash.as_str())?;
        let Some(mut id) = found.first().copied() else {
            return Some(None);
        };
        if found.iter().any(|&other| other != id) {
            return None;
        }
        for _ in 0..MAX_INDIRECTIONS {
            match self.store.read(id)? {
                (packs::COMMIT, _) => return Some(Some(id)),
                (packs::TAG, tag) => id = first_field(&tag, b"object ")?,
                _ => return None,
            }
        }
        None
    }

    pub fn changes(&self, from: ObjectId, to: ObjectId) -> Option<Vec<Change>> {
        tree::compare(
            &|id| self.tree(id),
            Some(self.root_tree(from)?),
            self.root_tree(to)?,
        )
    }

    /// Every file of a commit, as an addition.
    pub fn files(&self, commit: ObjectId) -> Option<Vec<Change>> {
        tree::compare(&|id| self.tree(id), None, self.root_tree(commit)?)
    }

    /// The names in a folder of a commit; none if there is no such folder.
    pub fn names_in(&self, commit: ObjectId, folder: &str) -> Option<Vec<String>> {
        let mut current = self.tree(self.root_tree(commit)?)?;
        for segment in folder.split_terminator('/') {
            let entries = tree::entries(&current)?;
            match entries
                .iter()
                .find(|entry| entry.is_tree() && entry.name == segment.as_bytes())
            {
                Some(entry) => current = self.tree(entry.id())?,
                None => return Some(Vec::new()),
            }
        }
        Some(
            tree::entries(&current)?
                .iter()
                .map(|entry| super::command::lossy(entry.name))
                .collect(),
        )
    }

    pub fn commit(&self, id: ObjectId) -> Option<Arc<[u8]>> {
        self.read(id, packs::COMMIT)
    }

    pub fn packed_blob(&self, id: ObjectId) -> Option<Arc<[u8]>> {
        let (kind, content) = self.store.read_packed(id)?;
        (kind == packs::BLOB).then_some(content)
    }

    pub fn loose_size(&self, id: ObjectId) -> Option<usize> {
        self.store.loose_size(id)
    }

    pub fn blob(&self, id: ObjectId) -> Option<Vec<u8>> {
        Some(self.read(id, packs::BLOB)?.to_vec())
    }

    fn root_tree(&self, commit: ObjectId) -> Option<ObjectId> {
        first_field(&self.read(commit, packs::COMMIT)?, b"tree ")
    }

    fn tree(&self, id: ObjectId) -> Option<Arc<[u8]>> {
        if let Some(known) = self
            .cache
            .get()
            .and_then(|cache| cache.read().ok()?.trees.get(&id).cloned())
        {
            return Some(known);
        }
        let data = self.read(id, packs::TREE)?;
        if let Some(mut cache) = self
            .cache
            .get()
            .and_then(|cache| cache.write().ok())
            .filter(|cache| cache.bytes < TREE_CACHE_BYTES)
        {
            cache.bytes += data.len();
            cache.trees.insert(id, Arc::clone(&data));
        }
        Some(data)
    }
}

fn first_field(object: &[u8], label: &[u8]) -> Option<ObjectId> {
    ObjectId::parse(object.strip_prefix(label)?.get(..40)?)
}

fn read_head(location: &Location, packed_refs: &[u8]) -> Option<ObjectId> {
    let mut text = fs::read_to_string(location.git_dir.join("HEAD")).ok()?;
    for _ in 0..MAX_INDIRECTIONS {
        let Some(name) = text.strip_prefix("ref:").map(str::trim) else {
            return ObjectId::parse(text);
        };
        if !name.starts_with("refs/heads/") || name.contains("..") {
            return None;
        }
        match fs::read_to_string(location.common_dir.join(name)) {
            Ok(loose) => text = loose,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                let end = memchr::memmem::find(packed_refs, format!(" {name}\n").as_bytes())?;
                return ObjectId::parse(packed_refs[..end].rsplit(|&byte| byte == b'\n').next()?);
            }
            Err(_) => return None,
        }
    }
    None
}
