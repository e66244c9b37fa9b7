//! Finds the YAML front matter of a markdown file and its top-level keys, without changing a byte.

use std::ops::Range;

/// The lines between the two `---`. A document that merely opens with a rule has none.
pub fn locate(text: &str) -> Option<Range<usize>> {
    let mut lines = lines_from(text, 0).skip_while(|(_, line)| line.trim().is_empty());
    let (start, opening) = lines.next().filter(|(_, line)| line.trim_end() == "---")?;
    let (end, _) = lines.find(|(_, line)| matches!(line.trim_end(), "---" | "..."))?;
    let body = start + opening.len()..end;
    let mut content =
        text[body.clone()].split(['\r', '\n']).filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    content.next().is_none_or(|line| split_key(line.trim_start()).is_some()).then_some(body)
}

/// Where the text after `key:` starts, for a top-level key in any letter case.
pub fn value_start(text: &str, body: &Range<usize>, key: &str) -> Option<usize> {
    lines_from(&text[..body.end], body.start).find_map(|(start, line)| {
        let (name, value) = split_key(line)?;
        name.eq_ignore_ascii_case(key).then_some(start + line.len() - value.len())
    })
}

/// The one-line value that starts at `start`, with its quotes and without a comment.
pub fn scalar(text: &str, start: usize) -> Range<usize> {
    let line = text[start..].split(['\r', '\n']).next().unwrap_or_default();
    let value = line.split(" #").next().unwrap_or_default().split("\t#").next().unwrap_or_default().trim_end();
    start + value.len() - value.trim_start().len()..start + value.len()
}

fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || "_$".contains(c));
    is_key.then_some((key, value))
}

fn lines_from(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    text[start..]
        .split_inclusive(if super::line_ending(text) == "\r" { '\r' } else { '\n' })
        .scan(start, |at, line| Some((std::mem::replace(at, *at + line.len()), line)))
}
