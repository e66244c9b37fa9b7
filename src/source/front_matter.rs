//! Finds the front matter of a markdown file, without parsing it.

use crate::base::disk;
use std::ops::Range;

/// The lines of YAML between two `---`. A document that merely opens with a rule has none.
pub fn locate(text: &str) -> Option<Range<usize>> {
    let body = between(text, "---", &["---", "..."])?;
    let mut lines = text[body.clone()].split(['\r', '\n']).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    first
        .is_none_or(|line| line.starts_with('{') || key_of(line).is_some())
        .then_some(body)
}

/// The lines of TOML between two `+++`.
pub fn locate_toml(text: &str) -> Option<Range<usize>> {
    between(text, "+++", &["+++"])
}

/// Where the markdown starts, after any front matter.
pub(super) fn body_start(text: &str) -> usize {
    let Some(matter) = locate(text).or_else(|| locate_toml(text)) else {
        return 0;
    };
    text[matter.end..]
        .find('\n')
        .map_or(text.len(), |length| matter.end + length + 1)
}

fn between(text: &str, opening: &str, closings: &[&str]) -> Option<Range<usize>> {
    if !text.trim_start().starts_with(opening) {
        return None;
    }
    let mut lines = lines(text).skip_while(|(_, line)| line.trim().is_empty());
    let (start, first) = lines
        .next()
        .filter(|(_, line)| line.trim_end() == opening)?;
    let (end, _) = lines.find(|(_, line)| closings.contains(&line.trim_end()))?;
    Some(start + first.len()..end)
}

/// The key of a line that reads like `key: value`.
pub(super) fn key_of(line: &str) -> Option<&str> {
    let key = line.split_once(':')?.0.trim_end().trim_matches(['"', '\'']);
    key.starts_with(|c: char| c.is_alphanumeric() || "_$".contains(c))
        .then_some(key)
}

/// The one-line value that starts at `start`, with its quotes and without a comment.
pub(super) fn scalar(text: &str, start: usize) -> Range<usize> {
    let line = text[start..].split(['\r', '\n']).next().unwrap_or_default();
    let value = line
        .split(" #")
        .next()
        .unwrap_or_default()
        .split("\t#")
        .next()
        .unwrap_or_default()
        .trim_end();
    start + value.len() - value.trim_start().len()..start + value.len()
}

/// Each line with its ending, and where it starts.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive(if disk::line_ending(text) == "\r" {
        '\r'
    } else {
        '\n'
    })
    .scan(0, |at, line| {
        Some((std::mem::replace(at, *at + line.len()), line))
    })
}
