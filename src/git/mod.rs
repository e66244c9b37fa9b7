//! The only code that knows git2 or starts `git`.
//!
//! Commits, trees and blobs are read in this process where that gives git's own answer, and
//! through `git` where it cannot. History and the working tree always go through `git`, which
//! is faster at both and knows every index format.

mod branches;
mod command;
mod history;
mod id;
mod line_counts;
mod location;
mod objects;
mod packs;
mod repository;
mod status;
mod tree;

pub use history::{Commit, Distance, Graph};
pub use id::{Hash, ObjectId};
pub use line_counts::line_counts;
pub use repository::Repository;
pub use status::{ChangeKind, StatusEntry};

/// A path whose content or mode differs between two commits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
    pub is_submodule: bool,
}

impl Change {
    pub fn kind(&self) -> ChangeKind {
        ChangeKind::between(self.old.is_some(), self.new.is_some())
    }
}
