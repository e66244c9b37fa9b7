//! The two drop-in functions alone, built from the main crate's modules.
//!
//! The build handler loads us and calls once, and loading the whole addon takes longer than that
//! call. So `index.js` loads this small binary, and the whole one on first use.

#![cfg(not(test))]
#![allow(dead_code, unused_imports, reason = "the main crate uses the rest of each module")]

#[path = "../src/digest.rs"]
mod digest;
#[path = "../src/disk/mod.rs"]
mod disk;
#[path = "../src/error.rs"]
mod error;
#[path = "../src/git/mod.rs"]
mod git;
#[path = "../src/plan/mod.rs"]
mod plan;
#[path = "../src/text.rs"]
mod text;

#[path = "../src/staleness"]
mod staleness {
    pub mod drop_in;
    mod matching;
    mod verdict;

    pub use verdict::{FallbackReason, Verdict, WarnAt};
}

#[path = "../src/node"]
mod node {
    mod boundary;
    mod drop_in;
}
