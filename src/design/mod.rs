//! Notices that a design changed under a task, and says what the task's state calls for.
//!
//! Fetching the design is the caller's job: `check` says whether that is needed, and judges the
//! text that comes back.

pub mod cache;
pub mod check;
mod difference;
pub mod freshness;
pub mod json;
mod json_parser;
pub mod policy;
pub mod task_file;
mod volatile;
mod yaml;

pub use difference::Difference;
pub use volatile::Ignore;
