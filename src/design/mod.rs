//! Notices that a design changed under a task, and says what the task's state calls for.
//!
//! Fetching the design is the host's job: `task` says whether that is needed, and `check` judges
//! the text that comes back.

pub mod cache;
pub mod check;
mod difference;
pub mod freshness;
pub mod json;
mod json_parser;
pub mod policy;
pub mod task;
pub mod task_file;
mod volatile;

pub use volatile::Ignore;
