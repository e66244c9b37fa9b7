//! Tells that a file is unchanged without reading it.

use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime};

/// Size, and the times of the last write and the last change of any kind, in nanoseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64, u64, u64);

impl Stamp {
    /// `None` for a file so new that another write could leave its times the same, and on a file system
    /// that keeps no time of change.
    pub fn of(path: &Path, file: &Metadata, now: SystemTime) -> Option<Self> {
        let since_epoch = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
        let modified = since_epoch(file.modified().ok()?)?;
        let changed = status_changed(path, file)?;
        let tick = Duration::from_millis(if changed.subsec_nanos() == 0 {
            2000
        } else {
            50
        });
        (changed + tick < since_epoch(now)?).then_some(Self(
            file.len(),
            modified.as_nanos() as u64,
            changed.as_nanos() as u64,
        ))
    }
}

/// Unlike the time of the last write, no program can set this back.
#[cfg(unix)]
fn status_changed(_: &Path, file: &Metadata) -> Option<Duration> {
    use std::os::unix::fs::MetadataExt;
    Some(Duration::new(
        file.ctime().try_into().ok()?,
        file.ctime_nsec().try_into().ok()?,
    ))
}

/// The standard library has no stable way to ask for it.
#[cfg(windows)]
fn status_changed(path: &Path, _: &Metadata) -> Option<Duration> {
    use std::os::windows::{fs::OpenOptionsExt, io::AsRawHandle};
    use windows_sys::Win32::Storage::FileSystem::{
        FILE_BASIC_INFO, FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx,
    };
    /// Windows counts tenths of a microsecond from the year 1601.
    const TICKS_BEFORE_1970: i64 = 116_444_736_000_000_000;

    let file = std::fs::File::options()
        .access_mode(FILE_READ_ATTRIBUTES)
        .open(path)
        .ok()?;
    let mut times = FILE_BASIC_INFO::default();
    let size = size_of_val(&times) as u32;
    // SAFETY: the handle is open, and `times` is the structure of that class, with that size.
    let is_read = unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut times).cast(),
            size,
        )
    };
    if is_read == 0 {
        return None;
    }
    let ticks = u64::try_from(times.ChangeTime - TICKS_BEFORE_1970).ok()?;
    Some(Duration::from_nanos(ticks.checked_mul(100)?))
}
