//! The rules on a file that is there at both ends. Each says in one sentence what it looks for.

use super::finding::FindingKind::{AlreadyDone, NameGone, QuoteGone};
use super::script::{Line, Tie};
use super::sign::{Probe, Sign};
use crate::git::Spot;
use crate::plan::{Intent, is_compound};
use crate::syntax::outline::{self, Kind, Symbol};
use crate::syntax::{Source, find_word, squeeze};
use rustc_hash::{FxHashMap, FxHashSet};

/// A shorter quotation, without its spaces, turns up by chance.
const MIN_QUOTE_BYTES: usize = 12;
const MIN_LOOSE_QUOTE_BYTES: usize = 30;
const MIN_NEW_LINE_BYTES: usize = 16;
const MAX_SHOWN_CHARS: usize = 70;

pub struct Comparison<'a> {
    pub path: &'a str,
    pub is_listed: bool,
    pub old: &'a Source,
    pub new: &'a Source,
    pub lines: Vec<(&'a Line<'a>, Tie)>,
    pub removed: Side<'a>,
}

/// The lines that only one version has.
pub struct Side<'a> {
    lines: Vec<(u32, &'a str)>,
    /// The first line that has each word, whole and in its hyphenated parts.
    words: FxHashMap<&'a str, u32>,
    squeezed: String,
    /// Where each line ends in `squeezed`.
    ends: Vec<usize>,
}

impl<'a> Side<'a> {
    pub fn new(source: &'a Source, other: &Source) -> Self {
        let mut side = Self {
            lines: source.lines_not_in(other),
            words: FxHashMap::default(),
            squeezed: String::new(),
            ends: Vec::new(),
        };
        for &(number, text) in &side.lines {
            side.squeezed += &squeeze(text);
            side.ends.push(side.squeezed.len());
            for word in
                text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').filter(|word| word.len() > 2)
            {
                for part in word.split('-').chain([word.trim_matches('-')]) {
                    side.words.entry(part).or_insert(number);
                }
            }
        }
        side
    }

    fn line_with(&self, quote: &str) -> Option<u32> {
        let at = memchr::memmem::find(self.squeezed.as_bytes(), quote.as_bytes())?;
        Some(self.lines[self.ends.partition_point(|&end| end <= at)].0)
    }

    pub fn count_in(&self, lines: std::ops::RangeInclusive<u32>) -> usize {
        let after = |last: u32| self.lines.partition_point(|&(number, _)| number <= last);
        after(*lines.end()) - after(lines.start().saturating_sub(1))
    }
}

impl Comparison<'_> {
    /// The plan names something that the file defined, or a distinctive name that it used, and that is gone.
    pub fn names_gone(&self) -> Vec<Sign> {
        let (mut signs, mut seen) = (Vec::new(), FxHashSet::default());
        for &(line, tie) in &self.lines {
            for name in &line.statement.names {
                let Some(&at) = self.removed.words.get(name.text) else { continue };
                let (is_distinctive, is_fenced) = (is_compound(name.text), line.statement.fence.is_some());
                let is_meant = is_distinctive || (tie >= Tie::Loose && !is_fenced);
                if !is_meant || seen.contains(name.text) {
                    continue;
                }
                let is_unused = !self.new.uses(name.text);
                let defined = if self.new.definitions(name.text).next().is_some() {
                    None
                } else {
                    self.old.definitions(name.text).next()
                };
                let (probe, at) = match defined {
                    Some(symbol)
                        if is_unused || (self.is_listed && tie == Tie::Direct && symbol.kind == Kind::Function) =>
                    {
                        (Probe::Defines(name.text.to_owned()), *symbol.lines.start())
                    }
                    None if is_unused && is_distinctive && name.is_code && tie >= Tie::Section => {
                        (Probe::Uses(name.text.to_owned()), at)
                    }
                    _ => continue,
                };
                seen.insert(name.text);
                let sign = match name.intent {
                    Some(Intent::Remove) => Sign::new(
                        AlreadyDone,
                        line.said,
                        format!("{} has already been removed from {}", name.text, self.path),
                    ),
                    _ => Sign::new(NameGone, line.said, format!("{} is no longer in {}", name.text, self.path)),
                };
                signs.push(sign.of(name.text).shown_by(probe, Spot::Old(at)));
            }
        }
        signs
    }

    /// The plan spells out three words in a row of a function or type that is gone: "the search index builder".
    pub fn phrases_gone(&self) -> Vec<Sign> {
        let is_gone = |symbol: &&Symbol| {
            matches!(symbol.kind, Kind::Function | Kind::Type)
                && self.removed.words.contains_key(symbol.name.as_str())
                && !self.new.uses(&symbol.name)
        };
        let prose = self.lines.iter().filter(|(line, tie)| *tie == Tie::Direct && line.statement.fence.is_none());
        let prose: Vec<(&Line, String)> = prose.map(|(line, _)| (*line, line.statement.text.to_lowercase())).collect();
        let sign = |symbol: &Symbol| {
            let phrases: Vec<String> = words_of(&symbol.name).windows(3).map(|words| words.join(" ")).collect();
            let (line, _) = prose.iter().find(|(_, text)| phrases.iter().any(|phrase| text.contains(phrase)))?;
            let sign = Sign::new(NameGone, line.said, format!("{} is no longer in {}", symbol.name, self.path));
            Some(sign.of(&symbol.name).shown_by(Probe::Defines(symbol.name.clone()), Spot::Old(*symbol.lines.start())))
        };
        self.old.outline().iter().filter(is_gone).filter_map(sign).collect()
    }

    /// The plan names a heading that the file had, and that is gone.
    pub fn headings_gone(&self) -> Vec<Sign> {
        let kept: FxHashSet<String> =
            self.new.outline().iter().map(|symbol| title_of(&symbol.name).to_lowercase()).collect();
        let headings =
            self.old.outline().iter().filter(|symbol| {
                symbol.kind == Kind::Heading && !kept.contains(&title_of(&symbol.name).to_lowercase())
            });
        let sign = |symbol: &Symbol| {
            let title = title_of(&symbol.name);
            let (line, _) = self.lines.iter().find(|(line, tie)| *tie >= Tie::Section && names_heading(line, title))?;
            let sign = Sign::new(
                NameGone,
                line.said,
                format!("The heading \"{}\" is no longer in {}", symbol.name, self.path),
            );
            Some(sign.of(&symbol.name).shown_by(Probe::Defines(symbol.name.clone()), Spot::Old(*symbol.lines.start())))
        };
        headings.filter_map(sign).collect()
    }

    /// The plan quotes code or text that the file had, and that is gone. One sign for each fence.
    pub fn quotes_gone(&self) -> Vec<Sign> {
        let (mut signs, mut seen) = (Vec::new(), FxHashSet::default());
        for &(line, tie) in &self.lines {
            let least = if tie >= Tie::Section { MIN_QUOTE_BYTES } else { MIN_LOOSE_QUOTE_BYTES };
            for (quote, written) in line.quotes.iter().zip(&line.statement.quotes) {
                if quote.len() < least || !is_telling(written) {
                    continue;
                }
                let Some(at) = self.removed.line_with(quote) else {
                    continue;
                };
                if !self.new.has_quote(quote)
                    && self.old.has_quote(quote)
                    && seen.insert((line.said.document, line.statement.fence.unwrap_or(line.said.line)))
                {
                    let sign = Sign::new(
                        QuoteGone,
                        line.said,
                        format!("{} no longer has \"{}\"", self.path, shortened(written.trim_matches('"'))),
                    );
                    signs.push(sign.shown_by(Probe::Quotes(quote.clone()), Spot::Old(at)));
                }
            }
        }
        signs
    }

    /// Two or more lines of a fence, and half of those that the file lacked, are in it now.
    pub fn lines_added(&self) -> Vec<Sign> {
        let is_new_code = |(line, tie): &&(&Line, Tie)| {
            line.statement.fence.is_some()
                && !line.statement.is_background
                && *tie >= Tie::Loose
                && line.quotes[0].len() >= MIN_NEW_LINE_BYTES
                && is_telling(line.statement.text)
        };
        let fenced: Vec<&Line> = self.lines.iter().filter(is_new_code).map(|(line, _)| *line).collect();
        let sign = |fence: &[&Line]| {
            let is_added = |line: &&&Line| self.new.has_quote(&line.quotes[0]) && !self.old.has_quote(&line.quotes[0]);
            let added: Vec<&&Line> = fence.iter().filter(is_added).collect();
            let lacking = || fence.iter().filter(|line| !self.new.has_quote(&line.quotes[0])).count();
            if added.len() < 2 || added.len() < lacking() {
                return None;
            }
            let first = added[0];
            let message = format!("{} already has {} of the lines that the plan adds", self.path, added.len());
            let spot = Spot::New(Side::new(self.new, self.old).line_with(&first.quotes[0]).unwrap_or(1));
            Some(Sign::new(AlreadyDone, first.said, message).shown_by(Probe::Quotes(first.quotes[0].clone()), spot))
        };
        let is_same_fence =
            |a: &&Line, b: &&Line| (a.said.document, a.statement.fence) == (b.said.document, b.statement.fence);
        fenced.chunk_by(is_same_fence).filter_map(sign).collect()
    }

    /// The plan says to add a name that the file lacked, and the file defines it now.
    pub fn names_added(&self) -> Vec<Sign> {
        let (mut signs, mut seen) = (Vec::new(), FxHashSet::default());
        for (line, _) in self.lines.iter().filter(|(line, tie)| *tie >= Tie::Loose && !line.statement.is_background) {
            let in_fence = outline::defined_by(line.statement.text)
                .filter(|(_, kind)| matches!(kind, Kind::Function | Kind::Type));
            let in_fence =
                if line.statement.intent == Some(Intent::Add) { in_fence.map(|(name, _)| name) } else { None };
            let in_prose =
                line.statement.names.iter().filter(|name| name.intent == Some(Intent::Add)).map(|name| name.text);
            for name in in_prose.chain(in_fence).filter(|name| self.new.uses(name) && !self.old.uses(name)) {
                if let Some(symbol) = self.new.definitions(name).next()
                    && seen.insert(name)
                {
                    let sign = Sign::new(
                        AlreadyDone,
                        line.said,
                        format!("{} already has {name}, which the plan adds", self.path),
                    );
                    signs.push(
                        sign.of(name).shown_by(Probe::Defines(name.to_owned()), Spot::New(*symbol.lines.start())),
                    );
                }
            }
        }
        signs
    }
}

/// `buildSearchIndex` and `build_search_index` give the same, in lower case.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (at, c) in name.char_indices() {
        if c.is_uppercase() && name[..at].ends_with(char::is_lowercase) {
            spaced.push('_');
        }
        spaced.push(c.to_ascii_lowercase());
    }
    spaced.split(['_', '-']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Without its number, which changes when a section is added above.
pub fn title_of(heading: &str) -> &str {
    let is_number = |word: &str| word.matches('.').count() <= 1 && word.chars().all(|c| !c.is_alphabetic());
    heading.split_once(' ').filter(|(first, _)| is_number(first)).map_or(heading, |(_, rest)| rest)
}

pub fn may_name_heading(line: &Line) -> bool {
    line.statement.fence.is_none() && (!line.statement.quotes.is_empty() || line.statement.text.contains("section"))
}

/// In quotes or backticks, or beside the word "section".
pub fn names_heading(line: &Line, title: &str) -> bool {
    let text = line.statement.text;
    let is_quoted = line
        .statement
        .quotes
        .iter()
        .any(|quote| title_of(quote.trim_start_matches(['#', ' '])).eq_ignore_ascii_case(title));
    let is_called = || {
        title.len() > 3
            && find_word(text, title)
                .is_some_and(|at| text[at + title.len()..].trim_start_matches(['*', ' ']).starts_with("section"))
    };
    line.statement.fence.is_none() && (is_quoted || is_called())
}

/// More than a name or a path, and no import, which every other file has too.
fn is_telling(quote: &str) -> bool {
    let is_import = ["import ", "from ", "use ", "using ", "#include"].iter().any(|start| quote.starts_with(start))
        || quote.contains("require(");
    quote.trim_end_matches("()").contains([' ', '(', '=']) && !is_import
}

fn shortened(text: &str) -> String {
    let shown: String = text.chars().take(MAX_SHOWN_CHARS).collect();
    if shown.len() < text.len() { shown + "…" } else { shown }
}
