//! Decides which files may be edited, and reads them.

use super::draft::{Draft, MAX_TEXT_BYTES};
use crate::digest;
use crate::disk::{self, Encoding, Expected, Replacement, Text};
use crate::error::{Error, ErrorCode, Result};
use std::path::{Component, Path, PathBuf};

/// A real path inside `cwd` and outside `.git`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SafePath {
    pub absolute: PathBuf,
    pub relative: String,
}

impl SafePath {
    pub fn new(cwd: &Path, written: &str) -> Result<Self> {
        let absolute = disk::resolve(&cwd.join(written));
        let relative = disk::relative_to(cwd, &absolute).ok_or_else(|| {
            Error::new(
                ErrorCode::OutsideCwd,
                format!("{written} leads outside {}.", cwd.display()),
                "Name a file inside it, or set cwd.",
            )
        })?;
        let is_git = |part: Component| part.as_os_str().eq_ignore_ascii_case(".git");
        if absolute.components().chain(Path::new(written).components()).any(is_git) {
            return Err(Error::new(
                ErrorCode::InsideGit,
                format!("{written} is in .git, which belongs to git."),
                "Use a git command.",
            ));
        }
        Ok(Self { absolute, relative })
    }
}

pub struct OpenFile {
    pub path: SafePath,
    pub hash: String,
    pub draft: Draft,
    /// Its encoding. The draft holds the content, with any byte order mark.
    form: Text,
    /// Not valid UTF-8, yet with UTF-8 in it, so there is no right way to write an accent.
    is_mixed: bool,
}

impl OpenFile {
    pub fn read(path: &SafePath) -> Result<Self> {
        let bytes = disk::read_capped(&path.absolute, MAX_TEXT_BYTES)?;
        disk::require_writable(&path.absolute)?;
        let hash = digest::sha256(&bytes);
        let is_mixed =
            std::str::from_utf8(&bytes).is_err() && bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
        let mut form = Text::decode(bytes)
            .filter(|text| text.encoding != Encoding::Latin1 || !has_control_bytes(&text.content))
            .ok_or_else(|| {
                Error::new(
                    ErrorCode::BinaryFile,
                    format!("{} is a binary file.", path.relative),
                    "Only text can be edited.",
                )
            })?;
        let mut content = std::mem::take(&mut form.content);
        if std::mem::take(&mut form.has_bom) {
            content.insert(0, '\u{feff}');
        }
        let is_mixed = is_mixed && form.encoding == Encoding::Latin1;
        Ok(Self { path: path.clone(), hash, draft: Draft::new(content, &path.relative), form, is_mixed })
    }

    pub fn replacement(&self) -> Result<Replacement> {
        let expected = Expected::Content(self.encode(&self.draft.original)?);
        Ok(Replacement { path: self.path.absolute.clone(), expected, bytes: self.encode(self.draft.text())? })
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>> {
        self.form.encode(text).map_err(|c| self.cannot_hold(c))
    }

    pub fn check_replacement(&self, replacement: &str) -> Result<()> {
        match replacement.chars().find(|c| self.is_mixed && !c.is_ascii()) {
            Some(c) => Err(self.cannot_hold(c)),
            None => self.encode(replacement).map(drop),
        }
    }

    fn cannot_hold(&self, c: char) -> Error {
        let cause = format!("{} is not UTF-8, and \"{c}\" cannot be written in its encoding.", self.path.relative);
        Error::new(
            ErrorCode::NotEncodable,
            cause,
            "Use an escape for that character, or convert the file to UTF-8 first.",
        )
    }
}

fn has_control_bytes(text: &str) -> bool {
    text.bytes().any(|byte| byte < b' ' && !byte.is_ascii_whitespace() && !b"\x0b\x1a\x1b".contains(&byte))
}
