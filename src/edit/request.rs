//! What a caller asks for.

use crate::error::{Error, Result};

#[derive(Debug, Clone, Default)]
pub struct Edit {
    pub path: Option<String>,
    pub target: String,
    pub replacement: String,
    pub replace_all: bool,
    pub lines: Option<LineRange>,
    pub expected_hash: Option<String>,
}

/// Counted from 1, both ends included, in the text as the earlier edits left it.
#[derive(Debug, Clone, Copy)]
pub struct LineRange {
    pub first: usize,
    pub last: usize,
}

impl LineRange {
    pub fn new(first: u32, last: u32) -> Result<Self> {
        if first == 0 || last < first {
            return Err(Error::invalid_argument(
                format!("lineRange is {first} to {last}."),
                "Count from 1, with the start first.",
            ));
        }
        Ok(Self { first: first as usize, last: last as usize })
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub match_attempts: u32,
    pub normalization_levels: u32,
    pub diff_bytes: u32,
    pub parse_time_ms: f64,
    pub impact_time_ms: f64,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            match_attempts: 3,
            normalization_levels: 5,
            diff_bytes: 200_000,
            parse_time_ms: 1000.0,
            impact_time_ms: 2000.0,
        }
    }
}
