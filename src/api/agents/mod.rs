//! An agent's hooks, and setting them up.

mod approved;
mod drafts;
mod hook;
mod init;
mod project;
mod start;
mod stop;

pub use hook::Hook;
pub use init::Init;
