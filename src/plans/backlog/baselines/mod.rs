//! Which commit a plan was written against. Knows nothing of what changed since, or of verdicts.

mod choice;
mod counting;
mod dating;
mod lines;
mod notes;
mod versions;
mod written;

pub use choice::{Baseline, BaselineSource, Chosen, choose, named};
pub use counting::{Counted, Counter, Recount, keep_counts};
pub use dating::{Origin, at_time};
pub use lines::written_in;
pub use notes::{REVIEW_AND_ACCEPT, not_an_ancestor, shallow_clone};
pub use written::keep_date;

use crate::repo::Session;
use std::path::{Path, PathBuf};

/// Where something is kept about one document, under the git directory.
fn record_file(session: &Session, folder: &str, document: &Path) -> PathBuf {
    let name = crate::base::digest::sha256(document.as_os_str().as_encoded_bytes());
    session
        .repository
        .private_folder()
        .join(folder)
        .join(name + ".json")
}
