//! The import graph: who imports a file, directly or through others.
//!
//! `parse` turns one file into its imports, which `cache` keeps by content. `resolve` turns imports
//! into files, anew on every call, because that depends on which other files exist.

mod analysis;
mod cache;
mod graph;
mod parse;
mod project;
pub mod report;
mod resolve;

pub use analysis::{Analysis, DEFAULT_TIME_MS, Request, analyze};
pub use graph::Graph;
pub use project::Project;

/// Whether the imports of a file like this are read.
pub fn is_source(path: &str) -> bool {
    parse::Language::of(path).is_some()
}
