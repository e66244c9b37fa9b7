//! The only code that knows git2 or starts `git`.
//!
//! Commits, trees and blobs are read in this process where that gives git's own answer, and
//! through `git` where it cannot. History and the working tree always go through `git`, which
//! is faster at both and knows every index format.

mod branches;
mod command;
mod entry;
mod history;
mod id;
mod line_diff;
mod location;
mod log;
mod log_reading;
mod loose;
mod objects;
mod packs;
mod programs;
mod repository;
mod staging;
mod status;
mod store;
mod tree;
mod untouched;
mod worktrees;

pub use entry::{ChangeKind, StatusEntry};
pub use history::{Commit, Distance};
pub use id::{Hash, ObjectId, blob_name};
pub use line_diff::{Spot, excerpt, line_counts};
pub use log::{Log, Node, Touch, word_stem};
pub use repository::Repository;
pub use staging::IndexEntry;
pub use status::Indexed;

/// A path whose content or mode differs between two commits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
    /// The old and the new mode; 0 where there is no file.
    pub modes: [u32; 2],
}

impl Change {
    pub fn is_submodule(&self) -> bool {
        self.modes.contains(&tree::SUBMODULE)
    }

    /// A submodule or a link: git shows one path for all that lies beneath it.
    pub fn is_opaque(&self) -> bool {
        self.is_submodule() || self.modes.contains(&tree::LINK)
    }

    pub fn kind(&self) -> ChangeKind {
        ChangeKind::between(self.old.is_some(), self.new.is_some())
    }
}
