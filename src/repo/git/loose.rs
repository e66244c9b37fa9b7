//! Reads objects that are not packed, as those of the latest commits are.

use super::id::ObjectId;
use super::packs::{self, MAX_OBJECT_BYTES, Object};
use flate2::{Decompress, FlushDecompress};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Room for `commit 18446744073709551615` and its NUL.
const MAX_HEADER_BYTES: usize = 32;
/// A stream's own tables come before its first byte, and are smaller than this.
const BYTES_BEFORE_CONTENT: u64 = 1024;

struct Header {
    kind: u8,
    size: usize,
    length: usize,
}

pub fn read(objects: &Path, id: ObjectId) -> Option<Object> {
    let stream = stream(objects, id, 2 * MAX_OBJECT_BYTES as u64)?;
    let Header { kind, size, length } = header(&stream)?;
    let whole = packs::inflate(&stream, length.checked_add(size)?)?;
    Some((kind, whole[length..].into()))
}

pub fn size(objects: &Path, id: ObjectId) -> Option<usize> {
    Some(header(&stream(objects, id, BYTES_BEFORE_CONTENT)?)?.size)
}

/// The objects whose names start with these two or more digits.
pub fn starting_with(objects: &Path, prefix: &str) -> Option<Vec<ObjectId>> {
    let (folder, rest) = prefix.split_at(2);
    let entries = match objects.join(folder).read_dir() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Some(Vec::new()),
        entries => entries.ok()?,
    };
    let mut found = Vec::new();
    for entry in entries {
        let name = entry.ok()?.file_name();
        if name.as_encoded_bytes().starts_with(rest.as_bytes()) {
            found.extend(ObjectId::parse(
                [folder.as_bytes(), name.as_encoded_bytes()].concat(),
            ));
        }
    }
    Some(found)
}

fn stream(objects: &Path, id: ObjectId, limit: u64) -> Option<Vec<u8>> {
    let name = id.to_string();
    let file = File::open(objects.join(&name[..2]).join(&name[2..])).ok()?;
    let mut bytes = Vec::with_capacity(4096);
    file.take(limit).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// `<kind> <size>\0`
fn header(stream: &[u8]) -> Option<Header> {
    let mut start = Vec::with_capacity(MAX_HEADER_BYTES);
    packs::with_zlib(|zlib: &mut Decompress| {
        zlib.decompress_vec(stream, &mut start, FlushDecompress::None)
    })
    .ok()?;
    let end = start.iter().position(|&byte| byte == 0)?;
    let (kind, size) = std::str::from_utf8(&start[..end]).ok()?.split_once(' ')?;
    let kind = match kind {
        "commit" => packs::COMMIT,
        "tree" => packs::TREE,
        "blob" => packs::BLOB,
        "tag" => packs::TAG,
        _ => return None,
    };
    Some(Header {
        kind,
        size: size.parse().ok()?,
        length: end + 1,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(64))]
        #[test]
        fn what_libgit2_writes_is_read_and_a_cut_file_is_not(content in prop::collection::vec(any::<u8>(), 0..3000), cut in 1..40usize) {
            let folder = tempfile::tempdir().unwrap();
            let written = git2::Repository::init_bare(folder.path()).unwrap().blob(&content).unwrap().to_string();
            let objects = folder.path().join("objects");
            let id = ObjectId::parse(&written).unwrap();
            prop_assert_eq!(read(&objects, id), Some((packs::BLOB, content.as_slice().into())));
            prop_assert_eq!(size(&objects, id), Some(content.len()));
            prop_assert_eq!(starting_with(&objects, &written[..5]), Some(vec![id]));

            let file = objects.join(&written[..2]).join(&written[2..]);
            let stream = std::fs::read(&file).unwrap();
            std::fs::remove_file(&file).unwrap();
            std::fs::write(&file, &stream[..stream.len().saturating_sub(cut)]).unwrap();
            prop_assert_eq!(read(&objects, id), None);
        }
    }
}
