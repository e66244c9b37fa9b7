//! From a number of overlapping files to a severity.

use crate::error::{Error, Result};
use serde::Deserialize;

/// In order of urgency.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    None,
    Info,
    Fallback,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Info => "info",
            Self::Fallback => "fallback",
            Self::Warning => "warning",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FallbackReason {
    NoImpactAnalysis,
    NoParseableTable,
    GitDiffFailed,
}

impl FallbackReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::NoImpactAnalysis => "no-impact-analysis",
            Self::NoParseableTable => "no-parseable-table",
            Self::GitDiffFailed => "git-diff-failed",
        }
    }
}

/// The number of overlapping files at which `info` becomes `warning`.
#[derive(Debug, Clone, Copy)]
pub struct WarnAt(usize);

impl WarnAt {
    pub fn new(files: Option<f64>) -> Result<Self> {
        match files.unwrap_or(4.0) {
            files if files >= 1.0 && files.fract() == 0.0 => Ok(Self(files as usize)),
            other => Err(Error::invalid_argument(format!("warnAt is {other}."), "Pass a whole number, 1 or more.")),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verdict {
    pub severity: Severity,
    pub overlapping_files: Vec<String>,
    pub changed_file_count: usize,
    pub listed_file_count: usize,
    pub fallback_reason: Option<FallbackReason>,
}

impl Verdict {
    pub const CURRENT: Self = Self {
        severity: Severity::None,
        overlapping_files: Vec::new(),
        changed_file_count: 0,
        listed_file_count: 0,
        fallback_reason: None,
    };

    pub fn new(
        overlapping_files: Vec<String>,
        changed_file_count: usize,
        listed_file_count: usize,
        warn_at: WarnAt,
    ) -> Self {
        let severity = match overlapping_files.len() {
            0 => Severity::None,
            files if files < warn_at.0 => Severity::Info,
            _ => Severity::Warning,
        };
        Self { severity, overlapping_files, changed_file_count, listed_file_count, fallback_reason: None }
    }

    pub fn fallback(reason: FallbackReason, listed_file_count: usize) -> Self {
        Self { listed_file_count, ..Self::CURRENT }.distrusted(reason)
    }

    /// The same findings, as a hint only.
    pub fn distrusted(self, reason: FallbackReason) -> Self {
        Self { severity: Severity::Fallback, fallback_reason: Some(reason), ..self }
    }

    pub fn is_stale(&self) -> bool {
        self.severity != Severity::None
    }
}
