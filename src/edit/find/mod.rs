//! Finds a target in a text: exactly, then normalized, then despite a typo. Knows no files.
//!
//! A later stage runs only after a miss. Ambiguity never escalates.

mod fuzzy;
mod levenshtein;
mod nearest;
mod squeezed;

use super::align::Alignment;
use super::outcome::Stage;
use super::request::{Budget, Edit, LineRange};
use super::rewrite::{self, Splice};
use crate::deadline::{Deadline, OutOfTime};
use crate::syntax::Language;
use crate::syntax::context::Syntax;
use memchr::memmem::Finder;
use squeezed::Squeezed;
use std::ops::Range;

/// Enough places to show that a target is ambiguous, and to choose among.
const MAX_PLACES: usize = 10;
const ALL_LEVELS: u32 = 5;

pub enum Found {
    /// In order, and none overlaps another.
    Matches(Vec<Splice>),
    Ambiguous(Vec<Range<usize>>),
    /// With the nearest places, nearest first.
    Missing(Vec<Range<usize>>),
    /// A cap, by its name, kept it from looking further.
    Capped(&'static str, Vec<Range<usize>>),
}

pub struct Search<'a> {
    text: &'a str,
    edit: &'a Edit,
    budget: &'a Budget,
    deadline: &'a Deadline,
    syntax: Syntax<'a>,
    /// Where a match may start.
    window: Range<usize>,
    pub stage: Option<Stage>,
    pub level: u32,
}

impl<'a> Search<'a> {
    pub fn new(text: &'a str, edit: &'a Edit, language: Language, budget: &'a Budget, deadline: &'a Deadline) -> Self {
        let window = edit.lines.map_or(0..text.len(), |lines| bytes_of(text, lines));
        Self {
            text,
            edit,
            budget,
            deadline,
            syntax: Syntax::new(text, language, deadline),
            window,
            stage: None,
            level: 0,
        }
    }

    pub fn run(&mut self) -> Result<Found, OutOfTime> {
        self.deadline.check()?;
        if self.enter(Stage::Exact)
            && let Some(found) = self.exact()?
        {
            return Ok(found);
        }
        let squeezed = Squeezed::new(self.text, self.deadline)?;
        if self.enter(Stage::Normalized)
            && let Some(found) = self.normalized(&squeezed)?
        {
            return Ok(found);
        }
        let near = nearest::places(&squeezed, &self.edit.target, self.deadline)?;
        let is_short = self.edit.target.chars().count() <= fuzzy::MAX_TARGET_CHARS;
        let last_stage = if is_short { Stage::Fuzzy } else { Stage::Normalized };
        if self.budget.match_attempts < last_stage as u32 {
            return Ok(Found::Capped("maxMatchAttempts", near.best));
        }
        let typo = if is_short && self.enter(Stage::Fuzzy) { self.fuzzy(&near.close)? } else { None };
        Ok(typo.unwrap_or(Found::Missing(near.best)))
    }

    /// Like [`Self::run`] without the fuzzy stage or candidates, for looking through many files.
    pub fn probe(&mut self) -> Result<Option<Found>, OutOfTime> {
        let exact = if self.enter(Stage::Exact) { self.exact()? } else { None };
        let longest_word = self.edit.target.split(|c: char| !c.is_alphanumeric()).max_by_key(|word| word.len());
        if exact.is_some() || !self.text.contains(longest_word.unwrap_or_default()) || !self.enter(Stage::Normalized) {
            return Ok(exact);
        }
        self.normalized(&Squeezed::new(self.text, self.deadline)?)
    }

    fn enter(&mut self, stage: Stage) -> bool {
        let is_allowed = stage as u32 <= self.budget.match_attempts;
        self.stage = if is_allowed { Some(stage) } else { self.stage };
        is_allowed
    }

    fn exact(&self) -> Result<Option<Found>, OutOfTime> {
        let (target, end) = (&self.edit.target, self.window.end);
        let haystack = &self.text.as_bytes()[..(end + target.len() - 1).min(self.text.len())];
        let mut spans = Vec::new();
        for start in occurrences(haystack, target.as_bytes(), self.window.start, self.edit.replace_all) {
            self.deadline.check_at(spans.len())?;
            spans.push(start..start + target.len());
            if !self.edit.replace_all && spans.len() == MAX_PLACES {
                break;
            }
        }
        self.settle(spans, Clone::clone, |spans| Ok(rewrite::literally(self.text, spans, &self.edit.replacement)))
    }

    /// One search ignores all that any level ignores; each place is then given the level it needs.
    fn normalized(&mut self, squeezed: &Squeezed) -> Result<Option<Found>, OutOfTime> {
        let needle = squeezed::squeeze(&self.edit.target);
        let mut best: Vec<Alignment> = Vec::new();
        let mut offsets = squeezed.offsets();
        for hit in occurrences(&squeezed.bytes, &needle, squeezed.index_at(self.window.start), false) {
            self.deadline.check()?;
            let start = offsets.of(hit);
            if start >= self.window.end {
                break;
            }
            let Some(alignment) = Alignment::at(self.text, start, &self.edit.target, &self.syntax)? else { continue };
            match best.first().map(|first| alignment.level.cmp(&first.level)) {
                Some(std::cmp::Ordering::Greater) => {}
                Some(std::cmp::Ordering::Less) => best = vec![alignment],
                _ if self.edit.replace_all || best.len() < MAX_PLACES => best.push(alignment),
                // Nothing later can make a match at the lowest level unique again.
                _ if alignment.level == 1 => break,
                _ => {}
            }
        }
        let level = best.first().map_or(ALL_LEVELS, |first| first.level);
        self.level = level.min(self.budget.normalization_levels);
        if level > self.level && !best.is_empty() {
            return Ok(Some(Found::Capped(
                "maxNormalizationLevels",
                best.iter().take(MAX_PLACES).map(Alignment::span).collect(),
            )));
        }
        self.settle(best, Alignment::span, |alignments| {
            let fitter = rewrite::Fitter::new(self.text, &self.edit.target, &self.edit.replacement, self.deadline);
            let mut splices: Vec<Splice> = Vec::new();
            for alignment in alignments {
                self.deadline.check()?;
                if splices.last().is_none_or(|last| last.span.end <= alignment.span().start) {
                    splices.push(fitter.fit(&alignment, splices.last().map_or(0, |last| last.span.end)));
                }
            }
            Ok(splices)
        })
    }

    fn fuzzy(&self, close: &[nearest::Place]) -> Result<Option<Found>, OutOfTime> {
        let (mut winners, mut closest_rival): (Vec<(fuzzy::Repair, usize)>, _) = (Vec::new(), usize::MAX);
        for place in close {
            self.deadline.check()?;
            let repair = fuzzy::repair(self.text, place.end, self.edit, &self.syntax)?;
            match repair.filter(|repair| repair.alignment.level <= self.budget.normalization_levels.max(1)) {
                Some(repair) if !self.window.contains(&repair.alignment.span().start) => {}
                Some(repair) => {
                    match winners.last_mut().filter(|(last, _)| last.alignment.span() == repair.alignment.span()) {
                        Some((_, distance)) => *distance = place.distance.min(*distance),
                        None => winners.push((repair, place.distance)),
                    }
                }
                None if self.window.contains(&(place.end - 1)) => closest_rival = closest_rival.min(place.distance),
                None => {}
            }
            if winners.len() == MAX_PLACES {
                break;
            }
        }
        Ok(match winners.as_slice() {
            [] => None,
            // A place that differs in its code, and is nearer still, may be the one that was meant.
            [(_, distance)] if closest_rival < *distance => None,
            [(repair, _)] => {
                let fitter = rewrite::Fitter::new(self.text, &repair.target, &repair.replacement, self.deadline);
                Some(Found::Matches(vec![fitter.fit(&repair.alignment, 0)]))
            }
            several => Some(Found::Ambiguous(several.iter().map(|(repair, _)| repair.alignment.span()).collect())),
        })
    }

    /// Places that lie wholly inside the line range win over one that only starts in it.
    fn settle<Place>(
        &self,
        mut places: Vec<Place>,
        span: impl Fn(&Place) -> Range<usize>,
        splices: impl FnOnce(Vec<Place>) -> Result<Vec<Splice>, OutOfTime>,
    ) -> Result<Option<Found>, OutOfTime> {
        if places.iter().any(|place| span(place).end <= self.window.end) {
            places.retain(|place| span(place).end <= self.window.end);
        }
        Ok(match places.len() {
            0 => None,
            2.. if !self.edit.replace_all => Some(Found::Ambiguous(places.iter().map(span).collect())),
            _ => Some(Found::Matches(splices(places)?)),
        })
    }
}

/// Where `needle` starts, from `from` on. They may overlap unless `apart` is set.
fn occurrences<'h>(
    haystack: &'h [u8],
    needle: &'h [u8],
    mut from: usize,
    apart: bool,
) -> impl Iterator<Item = usize> + 'h {
    let finder = Finder::new(needle);
    std::iter::from_fn(move || {
        if needle.is_empty() {
            return None;
        }
        let start = from + finder.find(haystack.get(from..)?)?;
        from = start + if apart { needle.len() } else { 1 };
        Some(start)
    })
}

fn bytes_of(text: &str, LineRange { first, last }: LineRange) -> Range<usize> {
    let mut starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1));
    let start = starts.nth(first - 1).unwrap_or(text.len());
    start..starts.nth(last - first).unwrap_or(text.len())
}
