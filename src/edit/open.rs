//! Decides which files may be edited, and reads them.

use super::draft::{Draft, MAX_TEXT_BYTES};
use super::request::Spelling;
use crate::base::disk::{self, Encoding, Text};
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::{digest, paths, windows};
use crate::repo::git;
use std::cell::OnceCell;
use std::fs::Permissions;
use std::path::{Component, Path, PathBuf};

/// Shorter names of blobs agree by chance too often.
const MIN_NAME_DIGITS: usize = 7;

/// A real path inside `cwd` and outside `.git`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SafePath {
    pub absolute: PathBuf,
    pub relative: String,
}

impl SafePath {
    pub fn new(cwd: &Path, written: &str) -> Result<Self> {
        let absolute = disk::resolve(&cwd.join(written));
        let Some(relative) = disk::relative_to(cwd, &absolute) else {
            // The name of a device leads outside too.
            require_usable_on_windows(written)?;
            return Err(Error::new(
                ErrorCode::OutsideCwd,
                format!("{written} leads outside {}.", cwd.display()),
                "Name a file inside it, or set cwd.",
            ));
        };
        let is_git = |part: Component| {
            windows::opened_name(&part.as_os_str().to_string_lossy()).eq_ignore_ascii_case(".git")
        };
        if absolute
            .components()
            .chain(Path::new(written).components())
            .any(is_git)
        {
            return Err(Error::new(
                ErrorCode::InsideGit,
                format!("{written} is in .git, which belongs to git."),
                "Use a git command.",
            ));
        }
        require_usable_on_windows(written)?;
        Ok(Self { absolute, relative })
    }

    /// The same file under the name that was written, if a file system that ignores letter case has
    /// found it under another.
    pub fn respelled(&self, written: &str) -> Option<Self> {
        let name = Path::new(written).file_name()?.to_str()?;
        let found = paths::name(&self.relative);
        if name == found || name.to_lowercase() != found.to_lowercase() {
            return None;
        }
        let folder = &self.relative[..self.relative.len() - found.len()];
        Some(Self {
            absolute: self.absolute.with_file_name(name),
            relative: format!("{folder}{name}"),
        })
    }

    /// For what acts on a name and not on its content. Following a link would hit another file.
    pub fn of_entry(cwd: &Path, written: &str) -> Result<Self> {
        let path = Self::new(cwd, written)?;
        let what = match cwd.join(written) {
            named if named.is_symlink() => "a symbolic link",
            named if named.is_dir() || written.ends_with(['/', '\\']) || written.is_empty() => {
                "a folder"
            }
            _ => return Ok(path),
        };
        Err(Error::new(
            ErrorCode::NotAFile,
            format!("{written} is {what}."),
            "Name a regular file.",
        ))
    }
}

fn require_usable_on_windows(written: &str) -> Result<()> {
    for part in Path::new(written).components() {
        if cfg!(windows)
            && let Component::Normal(name) = part
            && !windows::is_usable_name(&name.to_string_lossy())
        {
            return Err(Error::invalid_argument(
                format!("Windows cannot have a file named {written}."),
                "Use a name that is no device, ends in no dot or space, and has none of <>:\"|?*.",
            ));
        }
    }
    Ok(())
}

/// A file as the edits so far have left it.
#[derive(Clone)]
pub struct OpenFile {
    /// Where it was on disk. `None` for a new one.
    pub origin: Option<SafePath>,
    /// Of the bytes that were read.
    pub hash: Option<String>,
    /// Empty for a binary file.
    pub draft: Draft,
    pub permissions: Option<Permissions>,
    /// Its encoding, or all of a binary file. The draft holds the text, with any byte order mark.
    form: Result<Text, Vec<u8>>,
    /// Not valid UTF-8, yet with UTF-8 in it, so there is no right way to write an accent.
    is_mixed: bool,
    /// Git's name for the bytes that were read.
    blob: OnceCell<Option<String>>,
}

impl OpenFile {
    pub fn read(path: &SafePath) -> Result<Self> {
        let bytes = disk::read_capped(&path.absolute, MAX_TEXT_BYTES)?;
        let (hash, permissions) = (
            digest::sha256(&bytes),
            path.absolute.metadata().ok().map(|file| file.permissions()),
        );
        let is_mixed = std::str::from_utf8(&bytes).is_err()
            && bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
        let text = Text::decode(bytes.clone())
            .filter(|text| text.encoding != Encoding::Latin1 || !has_control_bytes(&text.content));
        let (mut form, mut draft) = (text.ok_or(bytes), Draft::new(String::new()));
        if let Ok(text) = &mut form {
            draft.original = std::mem::take(&mut text.content);
            draft.is_legacy = text.encoding == Encoding::Latin1;
            if std::mem::take(&mut text.has_bom) {
                draft.original.insert(0, '\u{feff}');
            }
        }
        let is_mixed = is_mixed && draft.is_legacy;
        Ok(Self {
            origin: Some(path.clone()),
            hash: Some(hash),
            draft,
            permissions,
            form,
            is_mixed,
            blob: OnceCell::new(),
        })
    }

    /// For a patch that gives bytes. Unless it `is_certain` to be of this file, a file that is plainly
    /// Unicode stays so: the patch was only saved in another encoding.
    pub fn read_as_bytes(&mut self, is_certain: bool) {
        let Ok(form) = &mut self.form else { return };
        let is_ascii = self.draft.original.is_ascii() && self.draft.text().is_ascii();
        if form.encoding == Encoding::Utf8 && (is_ascii || (is_certain && !self.draft.is_changed()))
        {
            if !is_ascii {
                self.draft = Draft::new(disk::one_character_a_byte(self.draft.original.as_bytes()));
            }
            form.encoding = Encoding::Latin1;
            self.draft.is_legacy = true;
        }
        self.is_mixed = false;
    }

    pub fn new(content: String, spelling: Spelling) -> Self {
        let encoding = if spelling == Spelling::Bytes {
            Encoding::Latin1
        } else {
            Encoding::Utf8
        };
        let form = Text {
            content: String::new(),
            encoding,
            has_bom: false,
        };
        let mut draft = Draft::new(String::new());
        draft.overwrite(content);
        Self {
            origin: None,
            hash: None,
            draft,
            permissions: None,
            form: Ok(form),
            is_mixed: false,
            blob: OnceCell::new(),
        }
    }

    pub fn is_binary(&self) -> bool {
        self.form.is_err()
    }

    pub fn is_executable(&self) -> bool {
        self.permissions.as_ref().is_some_and(disk::is_executable)
    }

    /// Whether git's name for the file, as it was read, starts so.
    pub fn is_blob(&self, start: &str) -> bool {
        let name = || {
            self.origin
                .as_ref()
                .and_then(|_| git::blob_name(&self.encode(&self.draft.original).ok()?))
        };
        self.blob
            .get_or_init(name)
            .as_ref()
            .is_some_and(|name| start.len() >= MIN_NAME_DIGITS && name.starts_with(start))
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.encode(self.draft.text())
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>> {
        match &self.form {
            Ok(form) => form.encode(text).map_err(cannot_hold),
            Err(bytes) => Ok(bytes.clone()),
        }
    }

    pub fn check_replacement(&self, replacement: &str) -> Result<()> {
        if self.is_binary() {
            return Err(Error::new(
                ErrorCode::BinaryFile,
                "It is a binary file.",
                "Only text can be edited.",
            ));
        }
        match replacement.chars().find(|c| self.is_mixed && !c.is_ascii()) {
            Some(c) => Err(cannot_hold(c)),
            None => self.encode(replacement).map(drop),
        }
    }
}

fn cannot_hold(c: char) -> Error {
    let cause = format!("The file is not UTF-8, and \"{c}\" cannot be written in its encoding.");
    Error::new(
        ErrorCode::NotEncodable,
        cause,
        "Use an escape for that character, or convert the file to UTF-8 first.",
    )
}

fn has_control_bytes(text: &str) -> bool {
    text.bytes()
        .any(|byte| byte < b' ' && !byte.is_ascii_whitespace() && !b"\x0b\x1a\x1b".contains(&byte))
}
