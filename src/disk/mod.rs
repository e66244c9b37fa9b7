//! Size-capped reads, encodings and atomic writes. Knows nothing of what the files mean.

mod atomic;
mod encoding;
pub mod front_matter;
mod lock;

pub use atomic::{Staged, write_atomic};
pub use encoding::{Encoding, Text};
pub use lock::Lock;

use crate::error::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

/// Refuses anything but a regular file, since a pipe or a device may never end.
pub fn read_capped(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let failed = |error| Error::reading(path, &error);
    let too_large = || {
        let cause = format!("{} is larger than {} MiB.", path.display(), limit >> 20);
        Error::new("FILE_TOO_LARGE", cause, "Split it, or remove generated content from it.")
    };
    let metadata = std::fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::new("NOT_A_FILE", format!("{} is not a regular file.", path.display()), "Name a file."));
    }
    if metadata.len() > limit as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map_err(failed)?;
    if bytes.len() > limit { Err(too_large()) } else { Ok(bytes) }
}

pub fn read_text(path: &Path, limit: usize) -> Result<Text> {
    Text::decode(read_capped(path, limit)?).ok_or_else(|| {
        let cause = format!("{} is binary, or text in an encoding that is not supported.", path.display());
        Error::new("NOT_TEXT", cause, "Save it as UTF-8 or UTF-16.")
    })
}

/// Replaces the file, in the encoding that `original` had.
pub fn write_text(path: &Path, original: &Text, content: &str) -> Result<()> {
    let bytes = original.encode(content).map_err(|c| {
        let cause = format!("{} is not Unicode, and its encoding has no \"{c}\".", path.display());
        Error::new("NOT_ENCODABLE", cause, "Save it as UTF-8 first.")
    })?;
    write_atomic(path, &bytes)
}

/// The real path, with links resolved.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| Error::reading(path, &error))
}

/// Like [`real_path`], for a path whose end may not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|above| Some((real_path(above).ok()?, path.strip_prefix(above).ok()?)));
    resolved.map_or_else(|| path.to_owned(), |(real, rest)| rest.components().fold(real, |path, part| path.join(part)))
}

/// The real path of `cwd`, or of the process's own directory.
pub fn working_directory(cwd: Option<&Path>) -> Result<PathBuf> {
    let directory = real_path(cwd.filter(|cwd| !cwd.as_os_str().is_empty()).unwrap_or(Path::new(".")))?;
    if !directory.is_dir() {
        return Err(Error::new("NOT_A_FOLDER", format!("{} is not a folder.", directory.display()), "Name a folder."));
    }
    Ok(directory)
}

/// `path` relative to `base`, with forward slashes, if it lies inside.
pub fn relative_to(base: &Path, path: &Path) -> Option<String> {
    let parts = path.strip_prefix(base).ok()?.components().map(|part| match part {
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
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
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
