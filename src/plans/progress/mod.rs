//! How far a plan has come: by its `marks`, and by the `work` that history shows on its `promises`.

mod assessor;
mod closing;
mod evidence;
mod marks;
mod messages;
mod parts;
mod prerequisites;
mod promises;
mod stages;
mod support;
mod tool_marks;
mod tracer;
mod tracing;
mod trail;
mod work;

pub use assessor::Assessor;
pub use closing::{DoneMark, done_marks};
pub use evidence::Extent;
pub use marks::{Marked, State};
pub use messages::is_named_after;
pub use parts::Progress;
pub use prerequisites::Prerequisites;
pub use support::is_spoken_of;
pub use trail::Step;
pub use work::{Beginning, Work};
