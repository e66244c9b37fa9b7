//! What every floor above needs. Knows nothing of git, languages or plans.

pub mod deadline;
pub mod digest;
pub mod disk;
pub mod error;
pub mod glob;
pub mod parallel;
pub mod paths;
pub mod sealed;
pub mod text;
pub mod windows;
pub mod wire;
