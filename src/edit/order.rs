//! Orders the writes of a batch so that, wherever it is killed, all that is to survive has a real name.

use crate::base::disk::{Expected, Replacement};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub struct Write<'p> {
    /// As the caller knows it.
    pub name: &'p str,
    pub file: Replacement,
    /// Where its content is now, if that is another file.
    pub source: Option<&'p Path>,
    /// Its name is taken by a file that the batch removes, in another letter case.
    pub waits_for_removals: bool,
}

impl<'p> Write<'p> {
    fn new(name: &'p str, file: Replacement) -> Self {
        Self {
            name,
            file,
            source: None,
            waits_for_removals: false,
        }
    }
}

/// New files come first, then those that grow, and removals last, since text may have been cut from
/// one file and pasted into another. A file is replaced only after its content has arrived elsewhere.
pub fn safely<'p>(mut writes: Vec<Write<'p>>) -> Vec<Write<'p>> {
    let mut last = Vec::new();
    for write in writes.iter_mut().filter(|write| write.waits_for_removals) {
        if let Some(spare) = spare_copy(write) {
            let removal = removal_of(&spare);
            let stand_in = Write {
                source: write.source,
                ..spare
            };
            last.extend([std::mem::replace(write, stand_in), removal]);
        }
    }
    writes.sort_by_key(|write| match (&write.file.expected, &write.file.bytes) {
        (_, None) => isize::MAX,
        (Expected::Content(old), Some(new)) => old.len() as isize - new.len() as isize,
        (_, Some(_)) => isize::MIN,
    });
    let mut readers: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
    for (index, write) in writes.iter().enumerate() {
        if let Some(source) = write.source {
            readers.entry(source).or_default().push(index);
        }
    }
    let readers: Vec<Vec<usize>> = writes
        .iter()
        .map(|write| readers.remove(&*write.file.path).unwrap_or_default())
        .collect();
    let (order, in_circles) = readers_first(readers);

    let mut ordered: Vec<Write> = in_circles
        .iter()
        .filter_map(|&index| spare_copy(&writes[index]))
        .collect();
    let removals: Vec<Write> = ordered.iter().map(removal_of).collect();
    let mut writes: Vec<Option<Write>> = writes.into_iter().map(Some).collect();
    ordered.extend(order.into_iter().filter_map(|index| writes[index].take()));
    ordered.extend(removals);
    ordered.extend(last);
    ordered
}

/// Each write after those that take its content. Also gives, for each circle such as a swap, the
/// write whose source has been replaced by the time that it comes.
fn readers_first(mut readers: Vec<Vec<usize>>) -> (Vec<usize>, Vec<usize>) {
    let mut order = Vec::new();
    let mut in_circles = Vec::new();
    let mut is_seen = vec![false; readers.len()];
    let mut is_done = vec![false; readers.len()];
    for first in 0..readers.len() {
        let mut waiting = vec![first];
        while let Some(&index) = waiting.last().filter(|_| !is_done[first]) {
            is_seen[index] = true;
            match readers[index].pop() {
                Some(reader) if is_done[reader] => {}
                Some(reader) if is_seen[reader] => in_circles.push(reader),
                Some(reader) => waiting.push(reader),
                None => {
                    is_done[index] = true;
                    order.push(index);
                    waiting.pop();
                }
            }
        }
    }
    (order, in_circles)
}

fn removal_of<'p>(spare: &Write<'p>) -> Write<'p> {
    let expected = Expected::Content(spare.file.bytes.clone().unwrap_or_default());
    Write::new(
        spare.name,
        Replacement::removal(spare.file.path.clone(), expected),
    )
}

/// The write's content beside its destination, under a name that nothing clears away.
fn spare_copy<'p>(write: &Write<'p>) -> Option<Write<'p>> {
    let mut names = (1..).map(|number| {
        write
            .file
            .path
            .with_added_extension(format!("moving-{number}"))
    });
    let path: PathBuf = names.find(|path| path.symlink_metadata().is_err())?;
    let copy = Replacement::new(path, Expected::Absent, write.file.bytes.clone()?);
    Some(Write::new(
        write.name,
        Replacement {
            permissions: write.file.permissions.clone(),
            holds_moved_content: true,
            ..copy
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    #[test]
    fn a_change_of_letter_case_frees_the_name_first_and_keeps_a_copy_meanwhile() {
        let old = Path::new("/nowhere/Case.js");
        let new = Replacement::new("/nowhere/case.js".into(), Expected::Absent, "x".into());
        let writes = vec![
            Write::new(
                "",
                Replacement::removal(old.into(), Expected::Content("x".into())),
            ),
            Write {
                source: Some(old),
                waits_for_removals: true,
                ..Write::new("", new)
            },
        ];
        let describe = |Write { file, .. }: &Write| {
            let sign = if file.bytes.is_some() { '+' } else { '-' };
            format!("{sign}{}", file.path.file_name().unwrap().display())
        };
        let steps: Vec<String> = safely(writes).iter().map(describe).collect();
        assert_eq!(
            steps,
            [
                "+case.js.moving-1",
                "-Case.js",
                "+case.js",
                "-case.js.moving-1"
            ]
        );
    }

    proptest! {
        #![proptest_config(seeded(1000))]
        /// Files 0 to 3 exist. Each of six paths gets the content of one of them, new content (4), or none (5).
        #[test]
        fn what_is_to_survive_has_a_name_after_every_write(sources in prop::collection::vec(0..6usize, 6)) {
            let paths: Vec<PathBuf> = (0..6).map(|number| PathBuf::from(format!("/nowhere/{number}"))).collect();
            let mut disk: BTreeMap<PathBuf, Vec<u8>> = (0..4).map(|number| (paths[number].clone(), vec![number as u8])).collect();
            let mut writes = Vec::new();
            let mut wanted = BTreeMap::new();
            for (number, &source) in sources.iter().enumerate() {
                let bytes = (source < 5).then(|| vec![source as u8]);
                wanted.extend(bytes.clone().map(|bytes| (paths[number].clone(), bytes)));
                let old = disk.get(&paths[number]).cloned();
                if old != bytes {
                    let file = Replacement::removal(paths[number].clone(), old.map_or(Expected::Absent, Expected::Content));
                    writes.push(Write { source: (source < 4).then(|| &*paths[source]), ..Write::new("", Replacement { bytes, ..file }) });
                }
            }
            for Write { file, .. } in safely(writes) {
                match file.bytes {
                    Some(bytes) => disk.insert(file.path, bytes),
                    None => disk.remove(&file.path),
                };
                for &source in sources.iter().filter(|&&source| source < 4) {
                    prop_assert!(disk.values().any(|bytes| *bytes == [source as u8]));
                }
            }
            prop_assert_eq!(disk, wanted);
        }
    }
}
