//! The files that a request's `protect` keeps edits away from.

use super::open::SafePath;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::{disk, windows};
use std::path::Path;

/// Each is a name or a path at any depth, or an absolute path. A folder stands for all that is in it.
/// Both the written path and the real one count.
pub fn refuse_protected<'p>(
    protected: &[String],
    real: impl Iterator<Item = &'p SafePath>,
    written: impl Iterator<Item = &'p str>,
    cwd: &Path,
) -> Result<()> {
    if protected.is_empty() {
        return Ok(());
    }
    let protected: Vec<String> = protected
        .iter()
        .map(|entry| comparable(Path::new(entry)))
        .collect();
    let real = real.map(|path| (path.relative.as_str(), path.absolute.clone()));
    for (shown, path) in real.chain(written.map(|path| (path, cwd.join(path)))) {
        let whole = comparable(&path);
        // The folders above `cwd` count only where a name of several parts begins in them.
        let inside = comparable(path.strip_prefix(cwd).unwrap_or(&path));
        let covers = |entry: &String| {
            let is_one_name = entry.matches('/').count() == 2;
            if is_one_name {
                inside.contains(entry)
            } else {
                whole.contains(entry)
            }
        };
        if protected.iter().any(covers) {
            let cause = format!("{shown} is protected from edits here. Nothing was written.");
            let remedy = "Leave it out of the batch, and ask the user to change it.";
            return Err(Error::new(ErrorCode::ProtectedFile, cause, remedy));
        }
    }
    Ok(())
}

/// With a slash at both ends, in lower case, and with each name as Windows would open it.
fn comparable(path: &Path) -> String {
    let text =
        disk::with_slashes(&path.components().collect::<std::path::PathBuf>()).to_lowercase();
    let names: Vec<&str> = text
        .trim_matches('/')
        .split('/')
        .map(windows::opened_name)
        .collect();
    format!("/{}/", names.join("/"))
}
