//! One text and the edits applied to it so far, in memory.

use super::diff::Region;
use super::find::{Found, Search};
use super::outcome::{Candidate, EditResult};
use super::request::{Budget, Edit};
use super::rewrite::Splice;
use crate::deadline::{Deadline, OutOfTime};
use crate::error::ErrorCode;
use crate::syntax::Language;
use std::ops::Range;

pub const MAX_TEXT_BYTES: usize = 64 << 20;
const BOM: &str = "\u{feff}";
/// A candidate is shown with the rest of its first and last line, unless that is longer than this.
const MAX_CONTEXT_BYTES: usize = 400;

pub struct Draft {
    pub original: String,
    edited: Option<String>,
    /// Where the two differ, in order.
    pub regions: Vec<Region>,
    language: Language,
}

impl Draft {
    pub fn new(original: String, path: &str) -> Self {
        Self { original, edited: None, regions: Vec::new(), language: Language::of(path) }
    }

    pub fn text(&self) -> &str {
        self.edited.as_deref().unwrap_or(&self.original)
    }

    pub fn is_changed(&self) -> bool {
        self.edited.as_ref().is_some_and(|edited| *edited != self.original)
    }

    /// Leaves the text alone unless the edit matches.
    pub fn apply(&mut self, edit: &Edit, budget: &Budget, deadline: &Deadline) -> EditResult {
        // A byte order mark is no part of the first line, and no edit removes it.
        let body = self.text().strip_prefix(BOM).unwrap_or(self.text());
        let mark = &self.text()[..self.text().len() - body.len()];
        let bare = |text: &str| text.strip_prefix(mark).unwrap_or(text).to_owned();
        let edit = Edit { target: bare(&edit.target), replacement: bare(&edit.replacement), ..edit.clone() };
        if edit.target.is_empty() {
            return EditResult::empty_target();
        }
        let mut search = Search::new(body, &edit, self.language, budget, deadline);
        let found = search.run();
        let (stage, level) = (search.stage, search.level);
        let report = match found {
            Ok(Found::Matches(splices)) => {
                let line = Some(line_at(body, splices[0].span.start + leading_space(&body[splices[0].span.clone()])));
                match self.splice(&splices, self.text().len() - body.len(), deadline) {
                    Ok(()) => EditResult::matched(line, splices.len()),
                    Err(report) => *report,
                }
            }
            Ok(miss) => describe_miss(body, &edit, miss),
            Err(OutOfTime) => EditResult::out_of_time(),
        };
        EditResult { stage, level, ..report }
    }

    fn splice(&mut self, splices: &[Splice], shift: usize, deadline: &Deadline) -> Result<(), Box<EditResult>> {
        let text = self.text();
        let length = splices.iter().fold(text.len(), |length, splice| length + splice.text.len() - splice.span.len());
        if length > 2 * MAX_TEXT_BYTES {
            let cause = format!("The edit would make the text larger than {} MiB.", MAX_TEXT_BYTES >> 19);
            return Err(
                EditResult::failed(ErrorCode::FileTooLarge, cause, "Replace fewer places, or with less.").into()
            );
        }
        let (mut edited, mut copied_to, mut regions) = (String::with_capacity(length), 0, Vec::new());
        for (step, Splice { span, text: replacement }) in splices.iter().enumerate() {
            deadline.check_at(step + 1).map_err(|OutOfTime| EditResult::out_of_time())?;
            let old = span.start + shift..span.end + shift;
            edited.extend([&text[copied_to..old.start], replacement]);
            copied_to = old.end;
            regions.push(Region { old, new: edited.len() - replacement.len()..edited.len() });
        }
        edited.push_str(&text[copied_to..]);
        (self.edited, self.regions) = (Some(edited), Region::compose(&self.regions, regions));
        Ok(())
    }
}

fn describe_miss(text: &str, edit: &Edit, miss: Found) -> EditResult {
    let (Found::Ambiguous(spans) | Found::Missing(spans) | Found::Capped(_, spans)) = &miss else {
        return EditResult::matched(None, 0);
    };
    let candidates: Vec<Candidate> = spans.iter().map(|span| candidate(text, span.clone(), None)).collect();
    let lines = candidates.iter().map(|candidate| candidate.line.to_string()).collect::<Vec<_>>().join(", ");
    let within = edit.lines.map(|range| format!(" in lines {} to {}", range.first, range.last)).unwrap_or_default();
    let retry = match candidates.first() {
        Some(nearest) => {
            format!("If the candidate at line {} is the place, send its text as targetString.", nearest.line)
        }
        None => "Read the file again and copy targetString from it.".to_owned(),
    };
    let report = match miss {
        Found::Ambiguous(_) => {
            let remedy = "Add lineRange for one candidate, add neighbouring text to targetString, or set replaceAll.";
            EditResult::failed(
                ErrorCode::Ambiguous,
                format!("The target occurs more than once: at lines {lines}."),
                remedy,
            )
        }
        Found::Capped(cap, _) => EditResult::failed(
            ErrorCode::CapReached,
            format!("budget.{cap} ended the search."),
            format!("{retry} Or raise the cap."),
        ),
        _ => EditResult::failed(ErrorCode::NotFound, format!("The target was not found{within}."), retry),
    };
    EditResult { candidates, ..report }
}

/// The whole lines of a place, as the text has them.
pub fn candidate(text: &str, span: Range<usize>, path: Option<&str>) -> Candidate {
    let span = span.start + leading_space(&text[span.clone()])..span.end;
    let last = span.start + text[span.clone()].trim_end().len();
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[last..].find(['\r', '\n']).map_or(text.len(), |length| last + length);
    let start = if span.start - start > MAX_CONTEXT_BYTES { span.start } else { start };
    let shown = &text[start..if end - last > MAX_CONTEXT_BYTES { last } else { end }];
    let line = line_at(text, start);
    Candidate {
        path: path.map(str::to_owned),
        line,
        end_line: line + shown.matches('\n').count(),
        text: shown.to_owned(),
    }
}

fn leading_space(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_whitespace()).unwrap_or(0)
}

fn line_at(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1
}
