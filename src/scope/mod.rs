//! Runs tools on exactly the changed files.
//!
//! `changed` lists them, `choice` gives each to its tools, `plan` makes command lines, `run` has the host start
//! those and gives the verdict, and `strays` notices what a tool touched outside its list. For a commit,
//! `staged` finds what is partly staged, `set_aside` hides unstaged edits from the tools, and `repairs` decides
//! what may be staged.

mod batches;
mod changed;
mod choice;
mod configured;
mod dependents;
mod harmless;
mod merge;
mod packages;
mod plan;
mod presets;
mod program;
mod reach;
mod repairs;
mod request;
mod run;
mod set_aside;
mod staged;
mod step;
mod strays;
mod tool;

pub use changed::{ChangedResult, Selection, Source, changed_files};
pub use request::{Environment, RunRequest, Tools};
pub use run::{Job, JobResult, Launcher, RunResult, ToolOutcome, ToolResult, run};
pub use strays::Stray;
