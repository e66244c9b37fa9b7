//! Size-capped reads, encodings, walks, and the one way to write. Knows nothing of what the files mean.

mod boundary;
mod cancellation;
mod encoding;
mod ending;
mod lock;
mod mode;
mod patience;
mod staged;
mod stamp;
mod walk;
mod write;

pub use boundary::{Boundary, confine, confining_roots, is_out_of_bounds, require_inside};
pub use cancellation::{Cancellation, despite_cancellation};
pub use encoding::{Decoded, Encoding, Text, decode, one_character_a_byte};
pub use ending::{TemporaryChange, finish_writes, require_not_ending, undo_at_end};
pub use lock::Lock;
pub use mode::{is_executable, usual_permissions, with_executable};
pub use patience::despite_scanners;
pub use staged::is_temporary;
pub use stamp::Stamp;
pub use walk::{Ignored, Unlisted, walk};
pub use write::{Expected, Refusal, Replacement, Writer};
pub use write::{create_folder, require_writable, update_text, write_own};

use crate::base::error::{Error, ErrorCode, Result};
use crate::base::windows;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Refuses anything but a regular file, since a pipe or a device may never end.
pub fn read_capped(path: &Path, limit: usize) -> Result<Vec<u8>> {
    require_inside(path)?;
    read_unconfined(path, limit)
}

/// A configuration or a manifest. Those that govern a server's root may lie above it.
pub fn read_settings(path: &Path, limit: usize) -> Result<String> {
    boundary::require_inside_project(path)?;
    Ok(Decoded::of_file(&read_unconfined(path, limit)?, path)?.content)
}

/// The names in a folder, sorted.
pub fn names_in(folder: &Path) -> Result<Vec<String>> {
    require_inside(folder)?;
    let entries = folder
        .read_dir()
        .map_err(|error| Error::reading(folder, &error))?;
    let mut names: Vec<String> = entries
        .flatten()
        .map(|entry| entry.file_name().display().to_string())
        .collect();
    names.sort_unstable();
    Ok(names)
}

/// For git's own files and for installed programs, which no root binds.
pub fn read_unconfined(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let failed = |error| Error::reading(path, &error);
    let too_large = || {
        let cause = format!("{} is larger than {} MiB.", path.display(), limit >> 20);
        Error::new(
            ErrorCode::FileTooLarge,
            cause,
            "Split it, or remove generated content from it.",
        )
    };
    let metadata = std::fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::new(
            ErrorCode::NotAFile,
            format!("{} is not a regular file.", path.display()),
            "Name a file.",
        ));
    }
    if metadata.len() > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(failed)?;
    if bytes.len() > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

pub fn read_text(path: &Path, limit: usize) -> Result<Decoded> {
    Decoded::of_file(&read_capped(path, limit)?, path)
}

/// The real path, with links resolved.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    let real = path
        .canonicalize()
        .map_err(|error| Error::reading(path, &error))?;
    Ok(match real.to_str() {
        Some(text) if cfg!(windows) => windows::without_verbatim_prefix(text).as_ref().into(),
        _ => real,
    })
}

/// Like [`real_path`], for a path whose end may not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let resolved = path
        .ancestors()
        .find_map(|above| Some((real_path(above).ok()?, path.strip_prefix(above).ok()?)));
    resolved.map_or_else(
        || path.to_owned(),
        |(real, rest)| rest.components().fold(real, |path, part| path.join(part)),
    )
}

/// Like [`resolve`], and also follows a link to what does not exist yet.
pub fn destination(path: &Path) -> PathBuf {
    let mut path = resolve(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
    for _ in 0..MAX_LINKS {
        let Some((link, target)) = path
            .ancestors()
            .find_map(|above| Some((above, above.read_link().ok()?)))
        else {
            break;
        };
        let mut followed = link.with_file_name("").join(target);
        followed.extend(path.components().skip(link.components().count()));
        path = resolve(&followed);
    }
    path
}

/// The real path of `cwd`, or of the process's own directory.
pub fn working_directory(cwd: Option<&Path>) -> Result<PathBuf> {
    let directory = real_path(
        cwd.filter(|cwd| !cwd.as_os_str().is_empty())
            .unwrap_or(Path::new(".")),
    )?;
    if !directory.is_dir() {
        return Err(Error::new(
            ErrorCode::NotAFolder,
            format!("{} is not a folder.", directory.display()),
            "Name a folder.",
        ));
    }
    Ok(directory)
}

/// `path` in the folder `base`. On Windows, `join` would let a drive in the path replace the folder.
pub fn beneath(base: &Path, path: &str) -> PathBuf {
    if windows::after_drive(path).is_some() {
        base.join(format!("./{path}"))
    } else {
        base.join(path)
    }
}

/// `path` relative to `base`, with forward slashes, if it lies inside.
pub fn relative_to(base: &Path, path: &Path) -> Option<String> {
    let parts = path
        .strip_prefix(base)
        .ok()?
        .components()
        .map(|part| match part {
            Component::Normal(name) => Some(name.to_string_lossy()),
            _ => None,
        });
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// How to show `path` to someone working in `cwd`.
pub fn display_path(cwd: &Path, path: &Path) -> String {
    match relative_to(cwd, path) {
        Some(relative) if relative.is_empty() => ".".to_owned(),
        Some(relative) => relative,
        None => with_slashes(path),
    }
}

pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// Applies the `.` and `..` segments of a slash-separated path. `None` if it climbs out.
pub fn collapse(path: &str) -> Option<String> {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(kept.pop()?),
            name => kept.push(name),
        }
    }
    Some(kept.join("/"))
}

/// The line ending that most lines of `text` use.
pub fn line_ending(text: &str) -> &'static str {
    /// The start of a text shows its habit.
    const SAMPLE_BYTES: usize = 1 << 16;
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    match sample.matches('\n').count() {
        0 if sample.contains('\r') => "\r",
        feeds if sample.matches("\r\n").count() * 2 > feeds => "\r\n",
        _ => "\n",
    }
}
