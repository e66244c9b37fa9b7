//! The one error type, and its non-fatal relative.

use crate::text;
use serde::Deserialize;
use std::path::Path;
use std::{fmt, io};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Thrown as a `TypeError`; every other code is a plain `Error`.
pub const INVALID_ARGUMENT: &str = "INVALID_ARGUMENT";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub code: &'static str,
    /// What is wrong, quoting the input.
    pub cause: String,
    pub remedy: String,
}

impl Error {
    pub fn new(code: &'static str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn invalid_argument(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(INVALID_ARGUMENT, cause, remedy)
    }

    pub fn reading(path: &Path, error: &io::Error) -> Self {
        let path = path.display();
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::new(
                "PATH_NOT_FOUND",
                format!("{path} does not exist."),
                "Check the path and the current directory.",
            ),
            _ => Self::new("READ_FAILED", format!("Cannot read {path}: {error}."), "Check that it is a readable file."),
        }
    }

    pub fn writing(path: &Path, error: &io::Error) -> Self {
        let cause = format!("Cannot write {}: {error}.", path.display());
        Self::new("WRITE_FAILED", cause, "Check its permissions, those of its folder, and the free space.")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", text::printable(&self.cause), text::printable(&self.remedy))
    }
}

/// Something that limits a result without preventing it.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Note {
    pub code: String,
    pub cause: String,
    pub remedy: String,
}

impl Note {
    pub fn new(code: &str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { code: code.to_owned(), cause: cause.into(), remedy: remedy.into() }
    }
}

impl From<Error> for Note {
    fn from(error: Error) -> Self {
        Self { code: error.code.to_ascii_lowercase().replace('_', "-"), cause: error.cause, remedy: error.remedy }
    }
}
