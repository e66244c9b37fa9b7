//! Markdown in, listed paths out. Pure: knows nothing of git, disks or Node.
//!
//! `blocks` cuts the document into headings, lines, items, rows and fences. `section` decides
//! what each part is about, and `sentence`, `table` and `tree` pick the paths from it. Every word
//! that steers them is in `vocabulary`.

mod blocks;
mod braces;
mod findings;
mod legacy;
mod path;
mod reader;
mod section;
mod sentence;
mod table;
mod tokens;
mod tree;
mod vocabulary;

#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;
use std::borrow::Cow;

/// A larger document yields no paths.
pub const MAX_DOCUMENT_BYTES: usize = 16 * 1024 * 1024;

/// A file, directory or glob that the document plans to change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    /// With forward slashes, and without a leading `./` or `/`.
    pub path: String,
    pub line: u32,
    /// Written from a root, so it may be a place on disk rather than in the repository.
    pub absolute: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    ExcludedSection,
    NoChange,
    OnlyMentioned,
    FencedExample,
    /// A row of a direct section in which no path was found.
    Unreadable,
}

impl SkipReason {
    pub fn explain(self) -> &'static str {
        match self {
            Self::ExcludedSection => "in a section about indirect or unchanged files, or about another topic",
            Self::NoChange => "marked as no change",
            Self::OnlyMentioned => "only mentioned",
            Self::FencedExample => "inside a code fence",
            Self::Unreadable => "a row with no readable path",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "SkippedText")]
pub struct Skipped {
    /// A path, or a whole row if no path could be read from it.
    pub text: String,
    pub line: u32,
    pub reason: SkipReason,
}

#[derive(Debug, Default)]
pub struct Plan {
    /// Distinct, in document order.
    pub entries: Vec<Entry>,
    pub skipped: Vec<Skipped>,
    /// False when the entries were inferred from tasks and prose rather than read from a list.
    pub has_direct_section: bool,
}

/// Reads the listed paths. `skipped` holds only the unreadable rows.
pub fn read(markdown: &str) -> Plan {
    read_with(markdown, false)
}

/// Like [`read`], and also records every path that was passed over.
pub fn explain(markdown: &str) -> Plan {
    read_with(markdown, true)
}

fn read_with(markdown: &str, explain: bool) -> Plan {
    if markdown.len() > MAX_DOCUMENT_BYTES {
        return Plan::default();
    }
    let text = with_line_feeds(markdown.trim_start_matches('\u{feff}'));
    let document = blocks::Document::parse(&text);
    let mut findings = findings::Findings::new(&document, explain);
    legacy::read(&document, &mut findings);
    reader::read(&document, &mut findings);
    findings.into_plan()
}

fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}
