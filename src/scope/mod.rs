//! Runs tools on exactly the changed files.
//!
//! `changed` lists them, `plan` turns tools and files into command lines, and `strays` notices
//! what a tool touched outside its list. Starting the processes is left to `js/run-scoped.js`.

mod base;
mod batches;
mod changed;
mod config;
mod dependents;
mod plan;
mod program;
pub mod report;
mod strays;
mod tool;

pub use changed::{ChangedSet, Selection, Source, changed_files};
pub use plan::{Host, Run, RunRequest, Tools};
pub use strays::Stray;
