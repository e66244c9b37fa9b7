//! Runs tools on exactly the changed files.
//!
//! `changed` lists them, `plan` turns tools and files into command lines, `run` has the host start
//! those and gives the verdict, and `strays` notices what a tool touched outside its list.

mod batches;
mod changed;
mod configured;
mod dependents;
mod plan;
mod program;
mod run;
mod strays;
mod tool;

pub use changed::{ChangedResult, Selection, Source, changed_files};
pub use plan::{Environment, RunRequest, Tools};
pub use run::{Launcher, RunResult, ToolOutcome, ToolResult, run};
pub use strays::Stray;
