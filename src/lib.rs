//! The Rust core of `blast-radius-native`.
//!
//! Imports point one way: `node` → the features (`staleness`, `scope`, `design`, `edit`) →
//! `plan`, `impact` → `git`, `disk` → the single-file modules. No feature imports another.
//!
//! Invariants:
//! - Paths in results are relative to the repository's root and use forward slashes.
//! - Nothing here prints, and nothing starts a shell.
//! - What cannot be known is reported as such, never as "unchanged".

// Test builds leave out the napi registration, which is the only caller of much of the crate.
#![cfg_attr(test, allow(dead_code))]

mod deadline;
mod design;
mod digest;
mod disk;
mod edit;
mod error;
mod git;
mod glob;
mod impact;
mod node;
mod parallel;
mod plan;
mod project_files;
mod scope;
mod staleness;
mod text;

#[cfg(test)]
mod test_support;
