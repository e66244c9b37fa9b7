//! A plan's entries resolved against a repository. Knows nothing of baselines or verdicts.

mod matching;

pub use matching::{Matcher, Place, inside_repository, is_machine_path};
