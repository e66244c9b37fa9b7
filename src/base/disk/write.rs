//! The one way to write files: lock their folders, compare, and replace all of them or none.

use super::cancellation::{despite_cancellation, require_not_cancelled};
use super::ending::{begin_write, require_not_ending};
use super::lock::Lock;
use super::patience::despite_scanners;
use super::staged::{self, NewFolders, Staged};
use super::{Text, read_capped, require_inside, resolve};
use crate::base::error::{Error, ErrorCode, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Permissions};
use std::path::{Path, PathBuf};

/// Each costs a descriptor. The other folders of a larger batch are locked one at a time.
const MAX_HELD_LOCKS: usize = 32;

/// What a file must hold at the moment that it is replaced.
pub enum Expected {
    Absent,
    Content(Vec<u8>),
    /// A file that is ours alone, such as a cache. It is written by itself or in a batch that may stay half done.
    Anything,
}

pub struct Replacement {
    /// A symbolic link at this path is replaced, not followed.
    pub path: PathBuf,
    pub expected: Expected,
    /// `None` removes the file.
    pub bytes: Option<Vec<u8>>,
    /// Default: those of the file that is replaced, or of any new file.
    pub permissions: Option<Permissions>,
    /// Its bytes come from another file of the batch.
    pub holds_moved_content: bool,
}

impl Replacement {
    pub fn new(path: PathBuf, expected: Expected, bytes: Vec<u8>) -> Self {
        Self {
            bytes: Some(bytes),
            ..Self::removal(path, expected)
        }
    }

    pub fn removal(path: PathBuf, expected: Expected) -> Self {
        Self {
            path,
            expected,
            bytes: None,
            permissions: None,
            holds_moved_content: false,
        }
    }
}

/// Why a batch was not written.
#[derive(Debug)]
pub struct Refusal {
    /// The replacement that stopped it.
    pub index: usize,
    pub error: Error,
}

/// Made before the files are read, so that a second writer builds on the first one's result.
pub struct Writer {
    held: BTreeMap<PathBuf, Lock>,
}

impl Writer {
    pub fn lock<'p>(files: impl IntoIterator<Item = &'p Path>) -> Result<Self> {
        // Everyone locks in the same order, so no two can wait for each other.
        let mut held = BTreeMap::new();
        for folder in folders_of(files).into_iter().take(MAX_HELD_LOCKS) {
            held.insert(folder.to_owned(), Lock::folder(folder)?);
        }
        Ok(Self { held })
    }

    /// In the order given, which is also the order in which a killed process leaves them done.
    pub fn replace(&self, batch: &[Replacement]) -> Result<(), Refusal> {
        self.replace_with(batch, Staged::commit)
    }

    fn replace_with(
        &self,
        batch: &[Replacement],
        mut commit: impl FnMut(Staged) -> Result<()>,
    ) -> Result<(), Refusal> {
        let _writing = begin_write();
        // Declared before the staged files, so that they are gone when it is dropped.
        let mut folders = NewFolders::default();
        // What is likely to fail, such as a full disk, fails here, before any file is replaced.
        let mut staged = Vec::new();
        for (index, file) in batch.iter().enumerate() {
            staged.push(stage(file, &mut folders).map_err(|error| Refusal { index, error })?);
        }
        require_not_cancelled().map_err(|error| Refusal { index: 0, error })?;
        despite_cancellation(|| self.commit_all(batch, staged, &mut commit))?;
        folders.keep();
        for folder in folders_of(batch.iter().map(|file| file.path.as_path())) {
            staged::clear_abandoned(folder);
        }
        Ok(())
    }

    fn commit_all(
        &self,
        batch: &[Replacement],
        staged: Vec<Option<Staged>>,
        mut commit: impl FnMut(Staged) -> Result<()>,
    ) -> Result<(), Refusal> {
        let mut earlier_permissions = Vec::new();
        for (index, (file, staged)) in batch.iter().zip(staged).enumerate() {
            earlier_permissions.push(file.path.metadata().ok().map(|old| old.permissions()));
            let write = || staged.map_or_else(|| remove(&file.path), &mut commit);
            if let Err(mut error) = self.if_unchanged(&file.path, &file.expected, write) {
                error.cause += &self.roll_back(&batch[..index], earlier_permissions);
                return Err(Refusal { index, error });
            }
        }
        Ok(())
    }

    /// Backwards, so that a moved file is in its old place before it leaves the new one. Says what
    /// could not be restored.
    fn roll_back(&self, written: &[Replacement], permissions: Vec<Option<Permissions>>) -> String {
        let mut failures = String::new();
        for (file, permissions) in written.iter().zip(permissions).rev() {
            // It may now hold the only copy of a file that could not be put back.
            let is_needed = !failures.is_empty() && file.holds_moved_content;
            if is_needed || self.restore(file, permissions).is_err() {
                failures += &format!(
                    " {} was written and could not be restored.",
                    file.path.display()
                );
            }
        }
        failures
    }

    fn restore(&self, file: &Replacement, permissions: Option<Permissions>) -> Result<()> {
        let written = file
            .bytes
            .clone()
            .map_or(Expected::Absent, Expected::Content);
        self.if_unchanged(&file.path, &written, || match &file.expected {
            Expected::Absent => remove(&file.path),
            Expected::Content(bytes) => Staged::new(&file.path, bytes, permissions)?.commit(),
            Expected::Anything => Ok(()),
        })
    }

    /// The comparison also catches other programs, which ignore the lock.
    fn if_unchanged(
        &self,
        path: &Path,
        expected: &Expected,
        write: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let _lock = path
            .parent()
            .filter(|&folder| !self.held.contains_key(folder))
            .map(Lock::folder)
            .transpose()?;
        let is_unchanged = match expected {
            Expected::Absent => path.symlink_metadata().is_err(),
            Expected::Content(bytes) => {
                read_capped(path, bytes.len()).is_ok_and(|now| now == *bytes)
            }
            Expected::Anything => true,
        };
        if !is_unchanged {
            let cause = format!("{} changed after it was read.", path.display());
            return Err(Error::new(
                ErrorCode::Changed,
                cause,
                "Read it again and repeat the edit.",
            ));
        }
        write()
    }
}

fn folders_of<'p>(files: impl IntoIterator<Item = &'p Path>) -> BTreeSet<&'p Path> {
    files.into_iter().filter_map(Path::parent).collect()
}

fn remove(path: &Path) -> Result<()> {
    despite_scanners(|| fs::remove_file(path)).map_err(|error| Error::writing(path, &error))
}

/// `None` for a file to remove.
fn stage(file: &Replacement, folders: &mut NewFolders) -> Result<Option<Staged>> {
    require_not_ending()?;
    require_not_cancelled()?;
    require_inside(&file.path)?;
    require_writable(&file.path)?;
    let Some(bytes) = &file.bytes else {
        return Ok(None);
    };
    folders.create_above(&file.path)?;
    Staged::new(&file.path, bytes, file.permissions.clone()).map(Some)
}

/// A rename would replace a read-only file without complaint.
pub fn require_writable(path: &Path) -> Result<()> {
    if path
        .symlink_metadata()
        .is_ok_and(|file| file.permissions().readonly())
    {
        let cause = format!("{} is read-only.", path.display());
        return Err(Error::new(
            ErrorCode::ReadOnly,
            cause,
            "Make it writable first.",
        ));
    }
    Ok(())
}

/// Rewrites a user's text file, through a link and in its own encoding. `edit` gets the content,
/// or `None` if there is no such file. Returns whether the file changed.
pub fn update_text(
    path: &Path,
    limit: usize,
    edit: impl FnOnce(Option<&str>) -> Result<String>,
) -> Result<bool> {
    let path = resolve(path);
    let writer = Writer::lock([path.as_path()])?;
    let (expected, old) = if path.symlink_metadata().is_ok() {
        let bytes = read_capped(&path, limit)?;
        (
            Expected::Content(bytes.clone()),
            Some(Text::of_file(bytes, &path)?),
        )
    } else {
        (Expected::Absent, None)
    };
    let content = edit(old.as_ref().map(|text| text.content.as_str()))?;
    let bytes = match old {
        None => content.into_bytes(),
        Some(old) if old.content == content => return Ok(false),
        Some(old) => old.encode_for(&path, &content)?,
    };
    writer
        .replace(&[Replacement::new(path, expected, bytes)])
        .map_err(|refusal| refusal.error)?;
    Ok(true)
}

/// Writes a file that is ours alone, and creates its folder.
pub fn write_own(path: &Path, bytes: Vec<u8>) -> Result<()> {
    create_folder(path.parent().unwrap_or(path))?;
    let file = Replacement::new(path.to_owned(), Expected::Anything, bytes);
    Writer::lock([path])?
        .replace(&[file])
        .map_err(|refusal| refusal.error)
}

pub fn create_folder(folder: &Path) -> Result<()> {
    require_inside(folder)?;
    fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Creates `sub/new`, removes `a` and replaces `b`, lets `meddle` run before each write, and gives what is left.
    fn after(mut meddle: impl FnMut(&Path) -> Result<()>) -> (ErrorCode, [String; 2]) {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str, expected| {
            Replacement::new(folder.path().join(name), expected, "new".into())
        };
        let old = || Expected::Content("old".into());
        let batch = [
            file("sub/new", Expected::Absent),
            Replacement {
                bytes: None,
                ..file("a", old())
            },
            file("b", old()),
        ];
        for file in &batch[1..] {
            fs::write(&file.path, "old").unwrap();
        }
        let writer = Writer::lock(batch.iter().map(|file| file.path.as_path())).unwrap();
        let refusal = writer.replace_with(&batch, |staged| {
            meddle(folder.path()).and_then(|()| staged.commit())
        });
        assert_eq!(
            folder.path().read_dir().unwrap().count(),
            2,
            "no new or temporary file is left"
        );
        (
            refusal.unwrap_err().error.code,
            ["a", "b"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap()),
        )
    }

    #[test]
    fn a_write_that_fails_midway_is_rolled_back() {
        let mut writes = 0..;
        let fail_last = |root: &Path| match writes.next() {
            Some(1) => Err(Error::writing(
                root,
                &std::io::ErrorKind::StorageFull.into(),
            )),
            _ => Ok(()),
        };
        assert_eq!(
            after(fail_last),
            (ErrorCode::WriteFailed, ["old".into(), "old".into()])
        );
    }

    #[test]
    fn a_cancelled_batch_is_dropped_unless_a_file_has_been_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let batch = ["a", "b"]
            .map(|name| Replacement::new(folder.path().join(name), Expected::Absent, "new".into()));
        let writer = Writer::lock(batch.iter().map(|file| file.path.as_path())).unwrap();
        let early = crate::base::disk::Cancellation::default();
        early.cancel();
        assert_eq!(
            early
                .govern(|| writer.replace(&batch))
                .unwrap_err()
                .error
                .code,
            ErrorCode::Interrupted
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);

        let late = crate::base::disk::Cancellation::default();
        let commit_and_cancel = |staged: Staged| {
            late.cancel();
            staged.commit()
        };
        late.govern(|| writer.replace_with(&batch, commit_and_cancel))
            .unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_moved_file_stays_in_its_new_place_if_it_cannot_go_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        fs::write(path("a"), "precious").unwrap();
        let batch = [
            Replacement {
                holds_moved_content: true,
                ..Replacement::new(path("b"), Expected::Absent, "precious".into())
            },
            Replacement::new(
                path("a"),
                Expected::Content("precious".into()),
                "fresh".into(),
            ),
            Replacement::new(path("c"), Expected::Absent, "new".into()),
        ];
        let mut writes = 0..;
        let refusal = Writer::lock([path("a").as_path()])
            .unwrap()
            .replace_with(&batch, |staged| {
                if writes.next() == Some(2) {
                    fs::write(path("a"), "theirs").unwrap();
                    return Err(Error::writing(
                        &path("c"),
                        &std::io::ErrorKind::StorageFull.into(),
                    ));
                }
                staged.commit()
            });
        assert!(
            refusal
                .unwrap_err()
                .error
                .cause
                .contains("could not be restored")
        );
        assert_eq!(fs::read_to_string(path("b")).unwrap(), "precious");
    }

    #[test]
    fn another_programs_change_is_a_conflict_and_survives() {
        let meddle = |root: &Path| fs::write(root.join("b"), "theirs").map_err(Error::internal);
        assert_eq!(
            after(meddle),
            (ErrorCode::Changed, ["old".into(), "theirs".into()])
        );
    }
}
