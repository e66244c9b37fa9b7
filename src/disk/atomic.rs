//! Replaces a file in one step: a reader sees the old bytes or the new, never a part.

use crate::error::{Error, Result};
use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::{Builder, NamedTempFile};

/// New content, synced to disk beside its destination. Dropping it leaves no trace.
pub struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Staged {
    /// Writes through a symbolic link, and keeps the mode and owner of an existing file.
    pub fn new(path: &Path, bytes: &[u8]) -> Result<Self> {
        let destination = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let stage = || -> io::Result<NamedTempFile> {
            let existing = fs::metadata(&destination).ok();
            let folder = destination.parent().unwrap_or(Path::new("."));
            let mut file = builder(existing.is_some()).tempfile_in(folder)?;
            file.write_all(bytes)?;
            if let Some(existing) = existing {
                keep_owner(file.as_file(), &existing);
                file.as_file().set_permissions(existing.permissions())?;
            }
            file.as_file().sync_all()?;
            Ok(file)
        };
        Ok(Self { file: stage().map_err(|error| Error::writing(path, &error))?, destination })
    }

    pub fn commit(self) -> Result<()> {
        self.file
            .persist(&self.destination)
            .map(drop)
            .map_err(|failed| Error::writing(&self.destination, &failed.error))
    }
}

pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::new(path, bytes)?.commit()
}

fn builder(replaces: bool) -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".blast-radius-").suffix(".tmp");
    if !replaces {
        use_default_mode(&mut builder);
    }
    builder
}

/// A temporary file is private, but a new file should follow the umask like any other.
#[cfg(unix)]
fn use_default_mode(builder: &mut Builder) {
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
}

#[cfg(not(unix))]
fn use_default_mode(_: &mut Builder) {}

/// Only a privileged user may do this, and only then can the owner be lost.
#[cfg(unix)]
fn keep_owner(file: &fs::File, existing: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(existing.uid()), Some(existing.gid()));
}

/// On Windows a new file inherits its folder's access list.
#[cfg(not(unix))]
fn keep_owner(_: &fs::File, _: &Metadata) {}
