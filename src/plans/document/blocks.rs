//! The block structure of a document. Knows markdown, not what any of it means.
//!
//! Blocks keep their source text, because inline markdown destroys paths: it reads `__init__.py`
//! as bold and drops backslashes.

use super::tags::{self, Tagged, Tags};
use crate::source::front_matter;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading(u8),
    /// One line of a paragraph; `wrapped` when it is not the first.
    Line {
        wrapped: bool,
    },
    /// A list item without its marker, or a further line of one. The outermost depth is 1.
    Item {
        depth: u8,
    },
    Row {
        header: bool,
    },
    /// Includes the opening line.
    Fence,
    /// The content of a `<files>` tag.
    FileTag,
    /// The content of a tag that holds what to read or run.
    Aside,
}

#[derive(Debug, Clone, Copy)]
pub struct Block<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

/// What the markdown parser says of one line.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Text,
    Heading(u8),
    Item(u8),
    TableRow,
    FenceStart,
    Fenced,
    Hidden,
}

pub struct Document<'a> {
    text: &'a str,
    pub front_matter: &'a str,
    line_starts: Vec<u32>,
    marks: Vec<Mark>,
}

impl<'a> Document<'a> {
    /// `text` has line feeds only.
    pub fn parse(text: &'a str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        let line_starts: Vec<u32> = std::iter::once(0).chain(breaks).collect();
        let marks = vec![Mark::Text; line_starts.len()];
        let mut document = Self {
            text,
            front_matter: "",
            line_starts,
            marks,
        };
        document.mark_lines();
        document
    }

    /// Where a slice of this document starts.
    pub fn offset_of(&self, slice: &str) -> usize {
        super::offset_of(slice, self.text)
    }

    /// The lines, counted from 1, that a slice of this document lies on.
    pub fn lines_holding(&self, slice: &str) -> Range<u32> {
        let start = self.offset_of(slice);
        self.line_at(start)..self.line_at(start + slice.len()) + 1
    }

    pub fn line(&self, number: u32) -> &'a str {
        self.lines_between(number, number)
    }

    /// Both are included.
    pub fn lines_between(&self, first: u32, last: u32) -> &'a str {
        let start = self.line_starts[first as usize - 1] as usize;
        let end = self
            .line_starts
            .get(last as usize)
            .map_or(self.text.len(), |&next| next as usize - 1);
        &self.text[start..end]
    }

    pub fn opens_fence(&self, line: u32) -> bool {
        self.marks[line as usize - 1] == Mark::FenceStart
    }

    /// With the line that closes the fence.
    pub fn is_fenced(&self, line: u32) -> bool {
        self.marks[line as usize - 1] == Mark::Fenced
    }

    /// The line, counted from 1, that holds an offset.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts
            .partition_point(|&start| start as usize <= offset) as u32
    }

    pub fn unfenced_lines(&self) -> impl Iterator<Item = &'a str> + '_ {
        let lines = super::lines(self.text).zip(&self.marks);
        lines
            .filter(|(_, mark)| !matches!(mark, Mark::FenceStart | Mark::Fenced))
            .map(|(line, _)| line)
    }

    fn lines_of(&self, range: &Range<usize>) -> Range<usize> {
        let last = range.end.saturating_sub(1).max(range.start);
        self.line_at(range.start) as usize - 1..self.line_at(last) as usize
    }

    fn mark_lines(&mut self) {
        let yaml = front_matter::locate(self.text);
        self.front_matter = yaml.clone().map_or("", |yaml| &self.text[yaml]);
        let body = yaml
            .or_else(|| front_matter::locate_toml(self.text))
            .map_or(0, |body| body.end);
        if body > 0 {
            let lines = self.lines_of(&(0..body));
            self.marks[lines].fill(Mark::Hidden);
        }
        let mut depth = 0usize;
        let markdown = tags::as_markdown(&self.text[body..]);
        for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter()
        {
            let range = range.start + body..range.end + body;
            let source = &self.text[range.clone()];
            let (first, rest) = match event {
                Event::Start(Tag::Item) => {
                    depth += 1;
                    let marker = range.end - source.trim_start().len();
                    let line = self.line_at(marker) as usize - 1;
                    self.marks[line] = Mark::Item(depth.min(usize::from(u8::MAX)) as u8);
                    continue;
                }
                Event::End(TagEnd::Item) => {
                    depth -= 1;
                    continue;
                }
                Event::Start(Tag::Heading { level, .. }) if is_real_heading(source) => {
                    (Mark::Heading(level as u8), Mark::Hidden)
                }
                Event::Start(Tag::Table(_)) => (Mark::TableRow, Mark::TableRow),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    (Mark::FenceStart, Mark::Fenced)
                }
                Event::Start(Tag::HtmlBlock) if source.trim_start().starts_with("<!--") => {
                    (Mark::Hidden, Mark::Hidden)
                }
                _ => continue,
            };
            let lines = self.lines_of(&range);
            self.marks[lines.clone()].fill(rest);
            self.marks[lines.start] = first;
        }
    }

    pub fn blocks(&self) -> Vec<Block<'a>> {
        let mut blocks: Vec<Block<'a>> = Vec::new();
        let (mut after_gap, mut tags) = (true, Tags::new(self.text));
        for (line, &mark) in super::lines(self.text).zip(&self.marks) {
            let text = line
                .trim_start_matches(|c: char| c == '>' || c.is_whitespace())
                .trim_end();
            let mut text = text;
            if !matches!(mark, Mark::Fenced | Mark::Hidden) {
                match tags.read(text) {
                    Tagged::Plain => {}
                    Tagged::Covered => continue,
                    tagged @ (Tagged::Files(text) | Tagged::Aside(text)) => {
                        let kind = if matches!(tagged, Tagged::Files(_)) {
                            Kind::FileTag
                        } else {
                            Kind::Aside
                        };
                        blocks.push(Block { kind, text });
                        after_gap = true;
                        continue;
                    }
                    Tagged::Rest(rest) => (text, after_gap) = (rest, true),
                }
            } else if tags.covers(text) {
                continue;
            }
            let previous = if after_gap { None } else { blocks.last_mut() };
            after_gap = false;
            let (kind, text) = match (mark, previous) {
                (Mark::FenceStart, _) => (Kind::Fence, text),
                (Mark::Fenced, Some(fence)) => {
                    self.extend(fence, line);
                    continue;
                }
                (
                    _,
                    Some(
                        row @ Block {
                            kind: Kind::Row { .. },
                            ..
                        },
                    ),
                ) if is_delimiter_row(text) => {
                    row.kind = Kind::Row { header: true };
                    continue;
                }
                _ if mark == Mark::Hidden || text.is_empty() || is_delimiter_row(text) => {
                    after_gap = true;
                    continue;
                }
                (Mark::Heading(level), _) => (Kind::Heading(level), heading_text(text)),
                (Mark::Item(depth), _) => {
                    (Kind::Item { depth }, without_marker(text).unwrap_or(text))
                }
                _ if text.starts_with('|') || (mark == Mark::TableRow && text.contains('|')) => {
                    (Kind::Row { header: false }, text)
                }
                (_, Some(block)) if continues(block, text) => {
                    self.extend(block, text);
                    continue;
                }
                (_, previous) => loose_line(text, previous.map(|block| block.kind)),
            };
            let is_step = tags.is_in_action(text) && kind == (Kind::Line { wrapped: false });
            blocks.push(Block {
                kind: if is_step {
                    Kind::Item { depth: 1 }
                } else {
                    kind
                },
                text,
            });
        }
        blocks
    }

    fn extend(&self, block: &mut Block<'a>, through: &str) {
        block.text =
            &self.text[self.offset_of(block.text)..self.offset_of(through) + through.len()];
    }
}

/// Markdown sees no heading or list in indented text or straight after an HTML tag. Writers do.
fn loose_line(text: &str, previous: Option<Kind>) -> (Kind, &str) {
    let hashes = text.bytes().take_while(|&byte| byte == b'#').count();
    let is_heading = (1..=6).contains(&hashes) && text[hashes..].starts_with(char::is_whitespace);
    match (without_marker(text), previous) {
        _ if is_heading && hashes > 1 => (Kind::Heading(hashes as u8), heading_text(text)),
        (Some(item), _) => (Kind::Item { depth: 1 }, item),
        (_, Some(item @ Kind::Item { .. }))
            if !text.starts_with("**") || !text.ends_with([':', '*']) =>
        {
            (item, text)
        }
        _ => (
            Kind::Line {
                wrapped: matches!(previous, Some(Kind::Line { .. })),
            },
            text,
        ),
    }
}

fn continues(block: &Block, line: &str) -> bool {
    let stands_alone = line.starts_with("**") || without_marker(line).is_some();
    match block.kind {
        Kind::Item { .. } => {
            !stands_alone
                && !line
                    .split(' ')
                    .next()
                    .is_some_and(|word| word.ends_with(':'))
        }
        Kind::Line { .. } => !stands_alone && block.text.ends_with(','),
        _ => false,
    }
}

/// A rule straight under a paragraph or a loose table row does not make it a heading.
fn is_real_heading(source: &str) -> bool {
    source.starts_with('#')
        || (source.trim_end().lines().count() == 2 && !source.contains(['|', '`', '*']))
}

fn heading_text(line: &str) -> &str {
    line.trim_matches('#').trim()
}

fn is_delimiter_row(line: &str) -> bool {
    line.contains('-') && line.bytes().all(|byte| b"|-: \t".contains(&byte))
}

pub(super) fn without_marker(line: &str) -> Option<&str> {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = match digits {
        0 => line.strip_prefix(['-', '*', '+', '•'])?,
        _ => line[digits..].strip_prefix(['.', ')'])?,
    };
    rest.starts_with(char::is_whitespace)
        .then(|| rest.trim_start())
}
