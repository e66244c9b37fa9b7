//! Keeps our own writers apart, in this process and in others. Other programs ignore it.

use crate::error::{Error, Result};
use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

const PATIENCE: Duration = Duration::from_secs(30);

/// Held until it is dropped, or the process ends.
pub struct Lock(#[expect(dead_code, reason = "closing the files releases them")] Vec<File>);

impl Lock {
    /// Locks the folders of the files, since an atomic write replaces the file itself.
    pub fn folders_of<'p>(files: impl Iterator<Item = &'p Path>) -> Result<Self> {
        let start = Instant::now();
        // Everyone locks in the same order, so no two can wait for each other.
        let folders: BTreeSet<&Path> = files.filter_map(Path::parent).collect();
        let mut held = Vec::new();
        for folder in folders {
            // Where the file system has no locks, the comparison before each write must do.
            let Ok(handle) = open(folder) else { continue };
            while let Err(TryLockError::WouldBlock) = handle.try_lock() {
                if start.elapsed() > PATIENCE {
                    let cause = format!(
                        "Another process has kept {} locked for {} seconds.",
                        folder.display(),
                        PATIENCE.as_secs()
                    );
                    return Err(Error::new("LOCKED", cause, "Try again when it has finished."));
                }
                thread::sleep(Duration::from_millis(1));
            }
            held.push(handle);
        }
        Ok(Self(held))
    }
}

#[cfg(unix)]
fn open(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder, so a file outside the project stands for it.
#[cfg(not(unix))]
fn open(folder: &Path) -> io::Result<File> {
    let name = crate::digest::sha256(folder.to_string_lossy().to_lowercase().as_bytes());
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(std::env::temp_dir().join(format!("blast-radius-{name}.lock")))
}
