//! One text and the edits applied to it so far, in memory.

use super::find::hunk::{Hints, line_start};
use super::find::{Found, Subject, applied};
use super::fit::{self, Splice};
use super::miss::{self, leading_space, line_at};
use super::outcome::{EditResult, Outcome, Stage};
use super::region::Region;
use super::request::{Budget, Edit, Hunk};
use super::tries::{Tried, search};
use super::{guards, line_breaks};
use crate::base::deadline::{Deadline, OutOfTime};
use crate::base::error::ErrorCode;
use crate::source::dialect::Dialect;

pub const MAX_TEXT_BYTES: usize = 64 << 20;
const BOM: &str = "\u{feff}";

#[derive(Clone)]
pub struct Draft {
    pub original: String,
    edited: Option<String>,
    /// Where the two differ, in order.
    pub regions: Vec<Region>,
    /// See [`Subject`].
    pub is_legacy: bool,
    previous_end: usize,
    /// An edit has changed what an earlier one put there.
    is_chained: bool,
}

impl Draft {
    pub fn new(original: String) -> Self {
        Self {
            original,
            edited: None,
            regions: Vec::new(),
            is_legacy: false,
            previous_end: 0,
            is_chained: false,
        }
    }

    pub fn text(&self) -> &str {
        self.edited.as_deref().unwrap_or(&self.original)
    }

    pub fn is_changed(&self) -> bool {
        self.edited
            .as_ref()
            .is_some_and(|edited| *edited != self.original)
    }

    /// Leaves the text alone unless the edit matches. `path` tells its language.
    pub fn apply(
        &mut self,
        edit: &Edit,
        path: &str,
        budget: &Budget,
        deadline: &Deadline,
    ) -> EditResult {
        // A byte order mark is no part of the first line, and no edit removes it.
        let body = self.text().strip_prefix(BOM).unwrap_or(self.text());
        let mark = &self.text()[..self.text().len() - body.len()];
        let bare = |text: &str| text.strip_prefix(mark).unwrap_or(text).to_owned();
        let mut edit = Edit {
            target: bare(&edit.target),
            replacement: bare(&edit.replacement),
            ..edit.clone()
        };
        // Patches are written with line feeds. Converting them first keeps a long one in the quick stage.
        if edit.hunk.is_some() && !edit.target.contains('\r') && fit::has_only_crlf(body) {
            edit.target = edit.target.replace('\n', "\r\n");
            edit.replacement = edit.replacement.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let (dialect, previous_end) = (Dialect::of(path, body), self.previous_end);
        let subject = Subject {
            text: body,
            dialect,
            is_legacy: self.is_legacy,
            previous_end,
        };
        let mut tried = match &edit.hunk {
            _ if !edit.target.is_empty() => search(subject, path, &mut edit, budget, deadline),
            Some(hunk) if hunk.line.is_none() || body.is_empty() => {
                Tried::only(insertion(subject, hunk, &edit))
            }
            Some(_) => {
                let cause =
                    "The hunk has no unchanged line, and its line number alone is only a hint.";
                return EditResult::failed(
                    ErrorCode::EmptyTarget,
                    cause,
                    "Add the lines around the new ones.",
                );
            }
            None => return EditResult::empty_target(),
        };
        let line_of = |span: &std::ops::Range<usize>| {
            Some(line_at(
                body,
                span.start + leading_space(&body[span.clone()]),
            ))
        };
        let report = match tried.found {
            Ok(Found::Matches(mut splices)) => match if edit.force {
                None
            } else {
                guards::elision(&edit, body)
            } {
                Some(error) => error.into(),
                None => {
                    if line_breaks::keep(body, &mut splices, &edit) {
                        tried.warnings.push(line_breaks::KEPT.to_owned());
                    }
                    let (report, shift) = (
                        EditResult::matched(line_of(&splices[0].span), splices.len()),
                        mark.len(),
                    );
                    self.previous_end = splices[0].span.start + 1;
                    let apart = self.regions.len() + splices.len();
                    let spliced = self.splice(&splices, shift, deadline);
                    self.is_chained |= self.regions.len() < apart;
                    spliced.map_or_else(|report| *report, |()| report)
                }
            },
            Ok(Found::Applied(span)) => {
                let report = EditResult::already_applied(line_of(&span));
                self.previous_end = span.start + 1;
                report
            }
            Ok(miss) => miss::describe(body, &edit, miss, tried.maybe_applied),
            Err(OutOfTime) => EditResult::out_of_time(),
        };
        let warning = Some(tried.warnings.join(" "))
            .filter(|warning| report.is_matched() && !warning.is_empty());
        let rests_on_a_guess = edit.hunk.is_some_and(|hunk| hunk.has_unmarked_line);
        // No typo was tolerated in finding the replacement.
        let stage = if report.outcome == Outcome::AlreadyApplied {
            tried.stage.min(Some(Stage::Normalized))
        } else {
            tried.stage
        };
        EditResult {
            stage,
            level: tried.level,
            warning,
            rests_on_a_guess,
            ..report
        }
    }

    /// For a diff that is known to be of this very text: puts a hunk at its line, byte for byte.
    pub fn put(&mut self, edit: &Edit, deadline: &Deadline) -> Option<EditResult> {
        let line = edit.hunk.as_ref()?.line?;
        let start = line_start(self.text(), line)
            .filter(|&start| self.text()[start..].starts_with(&edit.target))?;
        let splice = Splice {
            span: start..start + edit.target.len(),
            text: edit.replacement.as_str().into(),
        };
        let report = EditResult {
            stage: Some(Stage::Exact),
            ..EditResult::matched(Some(line), 1)
        };
        Some(
            self.splice(&[splice], 0, deadline)
                .map_or_else(|report| *report, |()| report),
        )
    }

    /// Edits that build on each other hide a retry from each one alone. Takes them back if, taken
    /// together, they only repeat what stood around their targets already.
    pub fn undo_repeat(&mut self) -> bool {
        let is_retry = self.is_chained && self.regions.iter().all(|region| self.is_repeat(region));
        if is_retry {
            (self.edited, self.regions) = (None, Vec::new());
        }
        is_retry
    }

    /// The line at which such a retry repeats itself, when new edits have come with it.
    pub fn partial_repeat(&self) -> Option<usize> {
        if !self.is_chained {
            return None;
        }
        let repeat = self.regions.iter().find(|region| self.is_repeat(region))?;
        Some(self.original[..repeat.old.start].matches('\n').count() + 1)
    }

    fn is_repeat(&self, Region { old, new }: &Region) -> bool {
        let together = Edit {
            target: self.original[old.clone()].to_owned(),
            replacement: self.text()[new.clone()].to_owned(),
            ..Edit::default()
        };
        !old.is_empty() && applied::around(&self.original, old, &together).is_some()
    }

    /// Takes another text altogether.
    pub fn overwrite(&mut self, text: String) {
        self.regions = vec![Region {
            old: 0..self.original.len(),
            new: 0..text.len(),
        }];
        self.edited = Some(text);
    }

    fn splice(
        &mut self,
        splices: &[Splice],
        shift: usize,
        deadline: &Deadline,
    ) -> Result<(), Box<EditResult>> {
        let text = self.text();
        let length = splices.iter().fold(text.len(), |length, splice| {
            length + splice.text.len() - splice.span.len()
        });
        if length > 2 * MAX_TEXT_BYTES {
            let cause = format!(
                "The edit would make the text larger than {} MiB.",
                MAX_TEXT_BYTES >> 19
            );
            return Err(EditResult::failed(
                ErrorCode::FileTooLarge,
                cause,
                "Replace fewer places, or with less.",
            )
            .into());
        }
        let (mut edited, mut copied_to, mut regions) =
            (String::with_capacity(length), 0, Vec::new());
        for (
            step,
            Splice {
                span,
                text: replacement,
            },
        ) in splices.iter().enumerate()
        {
            deadline
                .check_at(step + 1)
                .map_err(|OutOfTime| EditResult::out_of_time())?;
            let old = span.start + shift..span.end + shift;
            edited.extend([&text[copied_to..old.start], replacement]);
            copied_to = old.end;
            regions.push(Region {
                old,
                new: edited.len() - replacement.len()..edited.len(),
            });
        }
        edited.push_str(&text[copied_to..]);
        (self.edited, self.regions) = (Some(edited), Region::compose(&self.regions, regions));
        Ok(())
    }
}

/// Lines that come with no others around them go after their anchor, or else at the end.
fn insertion(
    Subject {
        text, previous_end, ..
    }: Subject,
    hunk: &Hunk,
    edit: &Edit,
) -> Found {
    let at = match Hints::new(text, hunk, previous_end).anchors() {
        _ if hunk.anchors.is_empty() || hunk.is_at_end => text.len(),
        [] => return Found::Missing(Vec::new()),
        &[anchor] => text[anchor..]
            .find('\n')
            .map_or(text.len(), |length| anchor + length + 1),
        several => {
            return Found::Ambiguous(
                several
                    .iter()
                    .take(10)
                    .map(|&at| at..text.ceil_char_boundary(at + 1))
                    .collect(),
            );
        }
    };
    let lead = if at == 0 || text[..at].ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let splices = fit::literally(
        text,
        vec![at..at; 1],
        "",
        &format!("{lead}{}", edit.replacement),
    );
    let lines = &*splices[0].text;
    let earlier = if at == text.len() {
        text.len().saturating_sub(lines.len())
    } else {
        at
    };
    let is_there = text
        .get(earlier..)
        .is_some_and(|rest| rest.starts_with(lines))
        && (earlier == 0 || text[..earlier].ends_with('\n'));
    if is_there && !edit.force && !lines.trim().is_empty() {
        Found::Applied(earlier..earlier + lines.len())
    } else {
        Found::Matches(splices)
    }
}
