//! New content in a temporary file beside its destination. Only `write` may use this.

use super::patience::despite_scanners;
use crate::base::error::{Error, Result};
use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::{Builder, TempPath};

const PREFIX: &str = ".blast-radius-";
const SUFFIX: &str = ".tmp";
/// No writer that is still alive keeps a temporary file this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(300);

/// Synced and closed. Dropping it leaves no trace.
pub struct Staged {
    file: TempPath,
    destination: PathBuf,
}

impl Staged {
    /// Keeps the owner of an existing file, and its mode unless another is given.
    pub fn new(
        destination: &Path,
        bytes: &[u8],
        permissions: Option<fs::Permissions>,
    ) -> Result<Self> {
        let stage = || -> io::Result<TempPath> {
            let existing = destination
                .symlink_metadata()
                .ok()
                .filter(Metadata::is_file);
            let folder = destination.parent().unwrap_or(Path::new("."));
            let mut file = Builder::new()
                .prefix(PREFIX)
                .suffix(SUFFIX)
                .make_in(folder, |path| create(path, existing.is_some()))?;
            file.write_all(bytes)?;
            if let Some(existing) = existing {
                keep_owner(file.as_file(), &existing);
                file.as_file().set_permissions(existing.permissions())?;
            }
            permissions.map_or(Ok(()), |permissions| {
                file.as_file().set_permissions(permissions)
            })?;
            file.as_file().sync_all()?;
            Ok(file.into_temp_path())
        };
        let file = stage().map_err(|error| Error::writing(destination, &error))?;
        Ok(Self {
            file,
            destination: destination.to_owned(),
        })
    }

    /// A reader sees the old bytes or the new, never a part.
    pub fn commit(mut self) -> Result<()> {
        // Unlike tempfile's `persist`, this takes a path of more than 260 characters on Windows.
        despite_scanners(|| fs::rename(&self.file, &self.destination))
            .map_err(|error| Error::writing(&self.destination, &error))?;
        self.file.disable_cleanup(true);
        Ok(())
    }
}

/// The folders that were made for a batch. Dropping it removes those that are still empty.
#[derive(Default)]
pub struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn create_above(&mut self, file: &Path) -> Result<()> {
        let missing: Vec<&Path> = file
            .ancestors()
            .skip(1)
            .take_while(|folder| !folder.exists())
            .collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir_all(folder).map_err(|error| Error::writing(folder, &error))?;
            self.0.push(folder.to_owned());
        }
        Ok(())
    }

    pub fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

/// Whether a slash-separated path is one of our temporary files.
pub fn is_temporary(path: &str) -> bool {
    path.ends_with(SUFFIX)
        && path
            .rsplit('/')
            .next()
            .is_some_and(|name| name.starts_with(PREFIX))
}

/// Removes what a writer that was killed has left in a folder.
pub fn clear_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_str().is_some_and(is_temporary)
            && age().is_some_and(|age| age > ABANDONED_AFTER)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// What replaces a file is private until it has that file's mode. A new file follows the umask.
#[cfg(unix)]
fn create(path: &Path, replaces: bool) -> io::Result<fs::File> {
    use std::os::unix::fs::OpenOptionsExt;
    let mode = if replaces { 0o600 } else { 0o666 };
    fs::File::options()
        .write(true)
        .create_new(true)
        .mode(mode)
        .open(path)
}

#[cfg(not(unix))]
fn create(path: &Path, _: bool) -> io::Result<fs::File> {
    fs::File::create_new(path)
}

/// Only a privileged user may do this, and only then can the owner be lost.
#[cfg(unix)]
fn keep_owner(file: &fs::File, existing: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(existing.uid()), Some(existing.gid()));
}

/// On Windows a new file inherits its folder's access list.
#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &Metadata) {}
