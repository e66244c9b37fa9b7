//! Reads packed objects directly. libgit2 takes two locks and sets up zlib anew for each step of a
//! delta chain, which was most of the time of a comparison.
//!
//! Only version 2 indexes are read. For any other, and for anything malformed, the answer is `None`,
//! and git is asked.

use super::id::ObjectId;
use flate2::{Decompress, FlushDecompress, Status};
use memmap2::Mmap;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub const COMMIT: u8 = 1;
pub const TREE: u8 = 2;
pub const BLOB: u8 = 3;
pub const TAG: u8 = 4;
const OFFSET_DELTA: u8 = 6;
const NAMED_DELTA: u8 = 7;

const INDEX_HEADER: &[u8] = b"\xfftOc\0\0\0\x02";
const IDS_START: usize = 8 + 256 * 4;
/// Larger objects are left to git, which can tell their size without reading them.
pub const MAX_OBJECT_BYTES: usize = 16 << 20;
/// Git makes no longer chain, so one that is has a circle in it.
const MAX_DELTAS: usize = 4096;
const SHARDS: usize = 7;
const BASE_CACHE_BYTES: usize = 24 << 20;

/// An object's kind and content.
pub type Object = (u8, Arc<[u8]>);

pub struct Packs {
    packs: Vec<Pack>,
    /// In shards, so that threads seldom wait for each other.
    bases: [Mutex<Bases>; SHARDS],
}

/// The objects that deltas may be built on, by pack and offset.
#[derive(Default)]
struct Bases {
    objects: FxHashMap<(usize, usize), Object>,
    bytes: usize,
}

struct Pack {
    index: Mmap,
    path: PathBuf,
    data: OnceLock<Option<Mmap>>,
}

impl Packs {
    /// `None` if any index cannot be read, since a prefix could not be shown to be unique.
    pub fn open(folders: &[PathBuf]) -> Option<Self> {
        let mut packs = Vec::new();
        for objects in folders {
            let entries = match objects.join("pack").read_dir() {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => continue,
                entries => entries.ok()?,
            };
            for entry in entries {
                let path = entry.ok()?.path();
                if path.extension().is_some_and(|ending| ending == "idx") {
                    let index = map(&path).filter(|index| index.starts_with(INDEX_HEADER))?;
                    packs.push(Pack {
                        index,
                        path: path.with_extension("pack"),
                        data: OnceLock::new(),
                    });
                }
            }
        }
        packs.sort_by_key(|pack| std::cmp::Reverse(pack.index.len()));
        Some(Self {
            packs,
            bases: Default::default(),
        })
    }

    /// In each pack, the first two ids at or after `floor`: enough to tell whether a prefix is unique.
    pub fn ids_from(&self, floor: &[u8; 20]) -> Option<Vec<ObjectId>> {
        let near = |pack: &Pack| {
            Some(
                pack.ids()?[pack.position(floor)?..]
                    .iter()
                    .take(2)
                    .map(ObjectId::from_sha1)
                    .collect::<Vec<_>>(),
            )
        };
        self.packs
            .iter()
            .map(near)
            .collect::<Option<Vec<_>>>()
            .map(|ids| ids.concat())
    }

    pub fn read(&self, id: ObjectId) -> Option<Object> {
        let id = id.as_bytes().try_into().ok()?;
        let (number, mut offset) = self
            .packs
            .iter()
            .enumerate()
            .find_map(|(number, pack)| Some((number, pack.offset_of(id)?)))?;
        let pack = &self.packs[number];
        let data = pack.data.get_or_init(|| map(&pack.path)).as_deref()?;
        let mut deltas = Vec::new();
        let (kind, mut content) = loop {
            if let Some(known) = self.bases[offset % SHARDS]
                .lock()
                .ok()?
                .objects
                .get(&(number, offset))
            {
                break known.clone();
            }
            let mut rest = data.get(offset..)?;
            let first = take_byte(&mut rest)?;
            let size = usize::from(first & 15)
                | if first < 0x80 {
                    0
                } else {
                    take_size(&mut rest)? << 4
                };
            match first >> 4 & 7 {
                OFFSET_DELTA => {
                    // A base comes earlier in the pack, so the chain ends.
                    let base = offset
                        .checked_sub(take_distance(&mut rest).filter(|&distance| distance > 0)?)?;
                    deltas.push((std::mem::replace(&mut offset, base), rest, size));
                }
                // A fetch leaves these. Git has put the base into the same pack.
                NAMED_DELTA if deltas.len() < MAX_DELTAS => {
                    let (base, stream) = rest.split_first_chunk()?;
                    deltas.push((offset, stream, size));
                    offset = pack.offset_of(base)?;
                }
                kind @ (COMMIT | TREE | BLOB | TAG) => {
                    break self.remember((number, offset), (kind, inflate(rest, size)?.into()));
                }
                _ => return None,
            }
        };
        for (own_offset, stream, size) in deltas.into_iter().rev() {
            let next = apply_delta(&content, &inflate(stream, size)?)?;
            content = self.remember((number, own_offset), (kind, next.into())).1;
        }
        Some((kind, content))
    }

    fn remember(&self, place: (usize, usize), object: Object) -> Object {
        let Ok(mut bases) = self.bases[place.1 % SHARDS].lock() else {
            return object;
        };
        if bases.bytes > BASE_CACHE_BYTES / SHARDS {
            *bases = Bases::default();
        }
        bases.bytes += object.1.len();
        bases.objects.insert(place, object.clone());
        object
    }
}

impl Pack {
    fn word(&self, at: usize) -> Option<usize> {
        Some(u32::from_be_bytes(*self.index.get(at..)?.first_chunk()?) as usize)
    }

    /// How many ids start with a smaller byte.
    fn count_below(&self, first_byte: usize) -> Option<usize> {
        if first_byte == 0 {
            Some(0)
        } else {
            self.word(4 + 4 * first_byte)
        }
    }

    fn ids(&self) -> Option<&[[u8; 20]]> {
        self.index
            .get(IDS_START..)?
            .as_chunks()
            .0
            .get(..self.count_below(256)?)
    }

    fn position(&self, id: &[u8; 20]) -> Option<usize> {
        let range = self.count_below(id[0].into())?..self.count_below(usize::from(id[0]) + 1)?;
        let ids = self.ids()?.get(range.clone())?;
        // Ids are spread evenly, so a guess lands near. A binary search misses the CPU's cache at every step.
        let mut at = (ids.len() * usize::from(u16::from_be_bytes([id[1], id[2]]))) >> 16;
        at += ids[at..]
            .iter()
            .take_while(|other| is_before(other, id))
            .count();
        at -= ids[..at]
            .iter()
            .rev()
            .take_while(|other| !is_before(other, id))
            .count();
        Some(range.start + at)
    }

    fn offset_of(&self, id: &[u8; 20]) -> Option<usize> {
        let (ids, position) = (self.ids()?, self.position(id)?);
        ids.get(position).filter(|found| *found == id)?;
        // After the ids come their checksums, the offsets, and the offsets past 2 GiB.
        let offsets = IDS_START + ids.len() * 24;
        match self.word(offsets + 4 * position)? {
            small @ ..0x8000_0000 => Some(small),
            large => u64::from_be_bytes(
                *self
                    .index
                    .get(offsets + 4 * ids.len() + 8 * (large & 0x7fff_ffff)..)?
                    .first_chunk()?,
            )
            .try_into()
            .ok(),
        }
    }
}

fn is_before(a: &[u8; 20], b: &[u8; 20]) -> bool {
    let start = |id: &[u8; 20]| id.first_chunk().copied().map(u64::from_be_bytes);
    start(a).cmp(&start(b)).then_with(|| a.cmp(b)).is_lt()
}

fn map(path: &Path) -> Option<Mmap> {
    // SAFETY: git never changes a pack or its index in place; it only writes new ones and unlinks old ones.
    unsafe { Mmap::map(&File::open(path).ok()?) }.ok()
}

/// Setting zlib up takes longer than most objects take to inflate, so each thread does it once.
pub fn with_zlib<T>(work: impl FnOnce(&mut Decompress) -> T) -> T {
    thread_local! {
        static ZLIB: RefCell<Decompress> = RefCell::new(Decompress::new(true));
    }
    ZLIB.with_borrow_mut(|zlib| {
        zlib.reset(true);
        work(zlib)
    })
}

pub fn inflate(stream: &[u8], size: usize) -> Option<Vec<u8>> {
    /// zlib takes its fast path only with this much room to spare.
    const SLACK: usize = 300;
    if size > MAX_OBJECT_BYTES {
        return None;
    }
    let mut out = Vec::with_capacity(size + SLACK);
    let status = with_zlib(|zlib| {
        zlib.decompress_vec(
            &stream[..stream.len().min(2 * size + 1024)],
            &mut out,
            FlushDecompress::Finish,
        )
    });
    (status.ok()? == Status::StreamEnd && out.len() == size).then_some(out)
}

fn apply_delta(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    take_size(&mut delta).filter(|&size| size == base.len())?;
    let size = take_size(&mut delta).filter(|&size| size <= MAX_OBJECT_BYTES)?;
    let mut out = Vec::with_capacity(size);
    while out.len() <= size
        && let Some(command) = take_byte(&mut delta)
    {
        if command < 0x80 {
            out.extend_from_slice(delta.split_off(..usize::from(command))?);
            continue;
        }
        // Each of the low seven bits says whether a byte of the offset or the length follows.
        let mut field = |bits: std::ops::Range<u8>| {
            let mut present = bits.clone().filter(|bit| command >> bit & 1 == 1);
            present.try_fold(0, |value, bit| {
                Some(value | usize::from(take_byte(&mut delta)?) << (8 * (bit - bits.start)))
            })
        };
        let (start, length) = (field(0..4)?, field(4..7)?);
        out.extend_from_slice(
            base.get(start..)?
                .get(..if length == 0 { 0x10000 } else { length })?,
        );
    }
    (out.len() == size).then_some(out)
}

fn take_byte(bytes: &mut &[u8]) -> Option<u8> {
    bytes.split_off_first().copied()
}

/// Seven bits a byte, lowest first.
fn take_size(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.iter().take(4).position(|&byte| byte < 0x80)? + 1;
    Some(
        bytes
            .split_off(..length)?
            .iter()
            .rfold(0, |size, byte| size << 7 | usize::from(byte & 0x7f)),
    )
}

/// Seven bits a byte, highest first, and each further byte adds one.
fn take_distance(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.iter().take(7).position(|&byte| byte < 0x80)? + 1;
    Some(
        bytes.split_off(..length)?.iter().fold(0, |distance, byte| {
            (distance << 7 | usize::from(byte & 0x7f)) + 1
        }) - 1,
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    #[test]
    fn packed_commits_and_trees_are_those_of_libgit2() {
        let folder = tempfile::tempdir().unwrap();
        let repository = git2::Repository::init_bare(folder.path()).unwrap();
        let (mut builder, blob) = (
            repository.treebuilder(None).unwrap(),
            repository.blob(b"x").unwrap(),
        );
        let author = git2::Signature::now("test", "test@example.invalid").unwrap();
        let mut ids = Vec::new();
        for step in 0..120 {
            builder
                .insert(
                    format!("file{}", step * 37 % 101),
                    blob,
                    0o100_644 + 0o111 * (step / 101),
                )
                .unwrap();
            let tree = repository.find_tree(builder.write().unwrap()).unwrap();
            ids.extend([
                tree.id(),
                repository
                    .commit(
                        Some(&format!("refs/heads/b{step}")),
                        &author,
                        &author,
                        "Change",
                        &tree,
                        &[],
                    )
                    .unwrap(),
            ]);
        }
        let repack = std::process::Command::new("git")
            .args(["--git-dir=.", "repack", "-adq"])
            .current_dir(folder.path())
            .status();
        assert!(repack.unwrap().success());

        let (packs, odb) = (
            Packs::open(&[folder.path().join("objects")]).unwrap(),
            repository.odb().unwrap(),
        );
        for id in ids {
            let (_, content) = packs
                .read(ObjectId::parse(id.to_string()).unwrap())
                .unwrap();
            assert_eq!(*content, *odb.read(id).unwrap().data());
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]
        #[test]
        fn a_delta_copies_and_inserts(start in 0..8u8, length in 1..8u8, added in "[x-z]{1,5}") {
            let length = length.min(8 - start);
            let expected = [&b"abcdefgh"[usize::from(start)..usize::from(start + length)], added.as_bytes()].concat();
            let delta = [&[8, expected.len() as u8, 0x91, start, length, added.len() as u8], added.as_bytes()].concat();
            prop_assert_eq!(apply_delta(b"abcdefgh", &delta).map(|out| out.to_vec()), Some(expected));
            prop_assert!(apply_delta(b"abcdefgh", &delta[..delta.len() - 1]).is_none());
        }

        #[test]
        fn a_corrupt_delta_is_refused_or_gives_the_size_that_it_states(size in 0..12u8, commands in prop::collection::vec(any::<u8>(), 0..8)) {
            let delta = [&[8, size], &commands[..]].concat();
            prop_assert!(apply_delta(b"abcdefgh", &delta).is_none_or(|out| out.len() == usize::from(size)));
        }
    }
}
