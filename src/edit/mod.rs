//! Search and replace in stages, within a budget, and never in the wrong place.
//!
//! `find` locates a target in a text and `rewrite` fits the replacement to it; both are pure.
//! `draft` applies edits to one text in order. `change` adds files, and `commit` writes them all
//! or none.

mod change;
mod commit;
mod diff;
mod discover;
mod draft;
mod find;
mod open;
pub mod report;
mod request;
mod response;
mod rewrite;
mod syntax;

#[cfg(test)]
mod tests;

pub use change::{ChangeRequest, apply_edits, change};
pub use request::{Budget, Edit, LineRange};
pub use response::{Candidate, EditReport, Response};
