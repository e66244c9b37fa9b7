//! Whether the files that a plan lists have changed since it was written.
//!
//! `drop_in` is the check that iSDLC's build handler calls. `check` is the whole workflow for one
//! item, built on the same `matching` and `verdict`.

mod accept;
mod baseline;
mod changes;
mod check;
mod dependencies;
pub mod drop_in;
mod item;
mod matching;
mod notes;
mod overlap;
mod recorded_hash;
mod renames;
pub mod report;
mod scan;
mod session;
mod verdict;

pub use accept::accept_item;
pub use check::{CheckOptions, ItemReport, check_item};
pub use item::explain_document;
pub use overlap::Overlap;
pub use scan::{Scanned, scan_items};
pub use verdict::{FallbackReason, Severity, Verdict, WarnAt};
