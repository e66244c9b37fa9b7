//! Collects the paths that the reader finds, and weighs them into a [`Plan`].

use super::blocks::Document;
use super::tokens::Token;
use super::{Entry, Plan, SkipReason, Skipped, braces, path};
use std::collections::HashSet;

/// Brace groups may add this many bytes to a document's paths; later ones become globs.
const EXPANSION_BUDGET: usize = super::MAX_DOCUMENT_BYTES;
const MAX_QUOTED_CHARS: usize = 160;

/// How plainly the document says that a path changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Counts only when nothing is listed: an unmarked tree, a bare name in an instruction.
    Suggested,
    /// An instruction or a heading names it. Counts unless it abbreviates another path.
    Implied,
    Listed,
}

struct Found {
    path: String,
    offset: usize,
    evidence: Evidence,
}

pub struct Findings<'d, 'a> {
    document: &'d Document<'a>,
    found: Vec<Found>,
    skipped: Vec<Skipped>,
    pub explains: bool,
}

impl<'d, 'a> Findings<'d, 'a> {
    pub fn new(document: &'d Document<'a>, explains: bool) -> Self {
        Self { document, found: Vec::new(), skipped: Vec::new(), explains }
    }

    pub fn add<'t>(&mut self, tokens: impl IntoIterator<Item = &'t Token<'a>>, evidence: Evidence)
    where
        'a: 't,
    {
        for token in tokens {
            let Some(path) = token.path.clone() else { continue };
            let is_vague = !path.contains('/') || path::is_directory(&path);
            let evidence = if evidence == Evidence::Implied && is_vague { Evidence::Suggested } else { evidence };
            self.found.push(Found { path, offset: self.document.offset_of(token.text), evidence });
        }
    }

    /// Records paths that were passed over. Those that count elsewhere are dropped at the end.
    pub fn skip(&mut self, tokens: &[Token<'a>], reason: SkipReason) {
        for token in tokens.iter().filter(|_| self.explains) {
            if let Some(path) = &token.path {
                let line = self.document.line_at(self.document.offset_of(token.text));
                self.skipped.push(Skipped { text: path::relative(path).to_owned(), line, reason });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn unreadable(&mut self, row: &'a str) {
        let line = self.document.line_at(self.document.offset_of(row));
        let text = row.chars().take(MAX_QUOTED_CHARS).collect();
        self.skipped.push(Skipped { text, line, reason: SkipReason::Unreadable });
    }

    pub fn into_plan(mut self) -> Plan {
        let has_direct_section = self.found.iter().any(|found| found.evidence == Evidence::Listed);
        self.drop_weak(has_direct_section);
        self.found.sort_by_key(|found| found.offset);

        let mut entries = Vec::new();
        let mut seen = HashSet::new();
        let mut budget = EXPANSION_BUDGET;
        for found in &self.found {
            for written in braces::expand(&found.path, &mut budget) {
                let path = path::relative(&written);
                if !path.is_empty() && seen.insert(path.trim_end_matches('/').to_owned()) {
                    let line = self.document.line_at(found.offset);
                    entries.push(Entry { path: path.to_owned(), line, absolute: path::is_absolute(&written) });
                }
            }
        }

        let read_lines: HashSet<u32> = self.found.iter().map(|found| self.document.line_at(found.offset)).collect();
        seen.extend(self.found.iter().map(|found| path::relative(&found.path).to_owned()));
        self.skipped.sort_by_key(|skipped| skipped.line);
        self.skipped.retain(|skipped| match skipped.reason {
            SkipReason::Unreadable => !read_lines.contains(&skipped.line),
            _ => seen.insert(skipped.text.trim_end_matches('/').to_owned()),
        });
        Plan { entries, skipped: self.skipped, has_direct_section }
    }

    fn drop_weak(&mut self, has_list: bool) {
        self.found.retain(|found| !has_list || found.evidence > Evidence::Suggested);
        if self.found.iter().all(|found| found.evidence == Evidence::Listed) {
            return;
        }
        let tails: HashSet<&str> = self.found.iter().flat_map(|found| tails(path::relative(&found.path))).collect();
        let counts = |found: &Found| found.evidence == Evidence::Listed || !tails.contains(found.path.as_str());
        let mut verdicts = self.found.iter().map(counts).collect::<Vec<_>>().into_iter();
        self.found.retain(|_| verdicts.next().unwrap_or(true));
    }
}

/// `a/b/c` gives `c` and `b/c`: the short forms that prose uses for it.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').take(4).map(move |(slash, _)| &path[slash + 1..])
}
