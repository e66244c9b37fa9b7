//! Fits a replacement to the place where its target was found.

use super::align::Alignment;
use super::indent::{self, Indenter, Unit, indent_before};
use crate::deadline::Deadline;
use similar::{Algorithm, DiffOp};
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

#[derive(Debug, Clone)]
pub struct Splice {
    pub span: Range<usize>,
    pub text: Rc<str>,
}

/// After an exact match the replacement goes in as it is, except that a text whose lines all end
/// in CRLF is kept that way.
pub fn literally(text: &str, spans: Vec<Range<usize>>, replacement: &str) -> Vec<Splice> {
    let breaks = || memchr::memchr_iter(b'\n', text.as_bytes());
    let is_after_return = |at: usize| at > 0 && text.as_bytes()[at - 1] == b'\r';
    let has_only_feeds = replacement.contains('\n') && !replacement.contains('\r');
    let converts = has_only_feeds && breaks().next().is_some() && breaks().all(is_after_return);
    let replacement: Rc<str> = if converts { replacement.replace('\n', "\r\n").into() } else { replacement.into() };
    let mut floor = 0;
    let splice = |span: Range<usize>| {
        // A match from the middle of a CRLF must not leave the CR behind.
        let splits_break =
            text[span.clone()].starts_with('\n') && is_after_return(span.start) && !replacement.starts_with('\n');
        let start = (span.start - usize::from(splits_break)).max(std::mem::replace(&mut floor, span.end));
        Splice { span: start..span.end, text: Rc::clone(&replacement) }
    };
    spans.into_iter().map(splice).collect()
}

/// After a normalized match, lines that the edit leaves alone keep the text's own bytes, and the
/// others take its line endings and indentation.
pub struct Fitter<'a> {
    text: &'a str,
    /// Both without the blank edges that they share.
    target: Vec<&'a str>,
    replacement: Vec<&'a str>,
    /// The line breaks before and after the target that the edit removes.
    removed_breaks: (usize, usize),
    steps: Vec<DiffOp>,
    unit: OnceCell<Option<Unit>>,
}

impl<'a> Fitter<'a> {
    pub fn new(text: &'a str, target: &'a str, replacement: &'a str, deadline: &Deadline) -> Self {
        let lines =
            |text: &'a str| text.split('\n').map(|line| line.strip_suffix('\r').unwrap_or(line)).collect::<Vec<_>>();
        let (mut target, mut replacement) = (lines(target), lines(replacement));
        let blank_run =
            |lines: &mut dyn Iterator<Item = &&str>| lines.take_while(|line| line.trim_ascii().is_empty()).count();

        let trailing = blank_run(&mut target.iter().rev());
        let shared_trailing = trailing.min(blank_run(&mut replacement.iter().skip(1).rev()));
        target.truncate(target.len() - trailing);
        replacement.truncate(replacement.len() - shared_trailing);
        let leading = blank_run(&mut target.iter());
        let shared_leading = leading.min(blank_run(&mut replacement.iter())).min(replacement.len() - 1);
        target.drain(..leading);
        replacement.drain(..shared_leading);

        let (last, last_new) = (target.len() - 1, replacement.len() - 1);
        let trailing_space = &target[last][target[last].trim_ascii_end().len()..];
        replacement[last_new] = replacement[last_new].strip_suffix(trailing_space).unwrap_or(replacement[last_new]);
        target[last] = target[last].trim_ascii_end();

        let steps =
            similar::capture_diff_slices_deadline(Algorithm::Myers, &target, &replacement, Some(deadline.end()));
        let removed_breaks = (leading - shared_leading, trailing - shared_trailing);
        Self { text, target, replacement, removed_breaks, steps, unit: OnceCell::new() }
    }

    /// The splice starts no earlier than `floor`, where the one before it ended.
    pub fn fit(&self, alignment: &Alignment, floor: usize) -> Splice {
        let visible = alignment.span();
        let own_indent = indent_before(self.text, visible.start);
        let start = match own_indent {
            Some(indent) => self.back_over_breaks(visible.start - indent.len()),
            None => visible.start,
        };
        let span = start.max(floor)..self.on_over_breaks(visible.end);
        let indenter =
            Indenter::new(&alignment.indents, &self.replacement, *self.unit.get_or_init(|| Unit::of(self.text)));
        let places = self.places(alignment);
        let usual_break = self.break_near(visible.start);

        let mut out = String::new();
        let mut line = 0;
        while line < self.replacement.len() {
            let written = self.replacement[line];
            let kept = self.kept_from(line, &places);
            let found_indent = kept.as_ref().and_then(|(place, _)| indent_before(self.text, place.start));
            let indent = &written[..written.len() - written.trim_ascii_start().len()];
            match (line, own_indent, found_indent) {
                (0, None, _) => out.push_str(indent.strip_prefix(indent::of_line(self.target[0])).unwrap_or_default()),
                (_, _, Some(found)) => out.push_str(found),
                _ if written.trim_ascii().is_empty() => {}
                (0, Some(own), _) if !alignment.has_first_indent => out.extend([own, indent]),
                _ => out.push_str(&indenter.convert(indent)),
            }
            let (body, lines) =
                kept.clone().map_or((written.trim_ascii_start(), 1), |(place, lines)| (&self.text[place], lines));
            out.push_str(body);
            line += lines;
            if line < self.replacement.len() {
                out.push_str(
                    kept.filter(|(place, _)| place.end < span.end)
                        .and_then(|(place, _)| self.rest_of_line(place.end))
                        .unwrap_or(usual_break),
                );
            }
        }
        Splice { span, text: out.into() }
    }

    /// For each line of the target, where it is in the text; nowhere if it is blank.
    fn places(&self, alignment: &Alignment) -> Vec<Option<Range<usize>>> {
        let mut places = alignment.lines.iter().cloned();
        self.target.iter().map(|line| if line.trim_ascii().is_empty() { None } else { places.next() }).collect()
    }

    /// The text behind the unchanged lines that start at this line of the replacement, and their number.
    fn kept_from(&self, line: usize, places: &[Option<Range<usize>>]) -> Option<(Range<usize>, usize)> {
        let step = self.steps.get(self.steps.partition_point(|step| step.new_range().end <= line))?;
        let DiffOp::Equal { old_index, new_index, len } = *step else { return None };
        let run = &places[old_index + line.checked_sub(new_index)?..old_index + len];
        let start = run[0].as_ref()?.start;
        let last = run.iter().rposition(Option::is_some)?;
        Some((start..run[last].as_ref()?.end, last + 1))
    }

    /// The trailing space and line break after `at`, if nothing else is left on the line.
    fn rest_of_line(&self, at: usize) -> Option<&'a str> {
        let rest = self.text[at..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n')?;
        Some(&self.text[at..self.text.len() - rest.len()])
    }

    fn on_over_breaks(&self, end: usize) -> usize {
        (0..self.removed_breaks.1).fold(end, |end, _| end + self.rest_of_line(end).map_or(0, str::len))
    }

    fn back_over_breaks(&self, start: usize) -> usize {
        let back = |start: usize| {
            self.text[..start]
                .trim_end_matches([' ', '\t'])
                .strip_suffix('\n')
                .map(|rest| rest.trim_end_matches('\r').len())
        };
        (0..self.removed_breaks.0).fold(start, |start, _| back(start).unwrap_or(start))
    }

    fn break_near(&self, at: usize) -> &'static str {
        let feed = self.text[at..].find('\n').map(|length| at + length).or_else(|| self.text.rfind('\n'));
        if feed.is_some_and(|feed| self.text[..feed].ends_with('\r')) { "\r\n" } else { "\n" }
    }
}
