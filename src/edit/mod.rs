//! Search and replace in stages, within a budget, and never in the wrong place.
//!
//! `find` locates a target in a text, `align` lays it over that place, and `rewrite` fits the
//! replacement to it; all are pure. `draft` applies edits to one text in order. `change` adds
//! files, and writes them all or none.

mod align;
mod change;
mod diff;
mod discover;
mod draft;
mod find;
mod indent;
mod open;
mod outcome;
mod request;
mod response;
mod rewrite;

#[cfg(test)]
mod tests;

pub use change::{Request, apply_edits, change};
pub use outcome::Candidate;
pub use request::{Budget, Edit, LineRange};
pub use response::ChangeResponse;
