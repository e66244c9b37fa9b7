//! A markdown task with YAML front matter. Only `design_extraction` is ever rewritten, one value
//! at a time, and the result is read back before it is saved.

use super::yaml::{Member, Node};
use crate::disk::{self, front_matter};
use crate::error::{Error, Result};
use serde_json::Value;
use std::ops::Range;
use std::path::Path;

const MAX_BYTES: usize = 16 << 20;
const MAX_FRONT_MATTER_BYTES: usize = 256 << 10;
const SECTION: &str = "design_extraction";

pub fn read(path: &Path) -> Result<Value> {
    Ok(FrontMatter::parse(&disk::read_text(path, MAX_BYTES)?.content, path)?.root.to_json())
}

/// Sets members of `design_extraction`, removes those given as `None`, and appends the note unless
/// it is there. Whether the file changed.
pub fn update(path: &Path, members: &[(String, Option<String>)], review_note: Option<&str>) -> Result<bool> {
    let original = disk::read_text(path, MAX_BYTES)?;
    let mut text = original.content.clone();
    for (key, value) in members {
        text = with_member(&text, key, value.as_deref(), path)?;
    }
    if let Some(note) = review_note.filter(|note| !text.contains(note)) {
        let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
        text += &format!("{gap}## Review note: design change\n\n{note}\n").replace('\n', disk::line_ending(&text));
    }
    let has_changed = text != original.content;
    if has_changed {
        disk::write_text(path, &original, &text)?;
    }
    Ok(has_changed)
}

fn with_member(text: &str, key: &str, value: Option<&str>, path: &Path) -> Result<String> {
    let before = FrontMatter::parse(text, path)?;
    let wanted = value.map_or(Node::Null, |value| Node::Text(value.to_owned()));
    if *before.value(key) == wanted {
        return Ok(text.to_owned());
    }
    let (span, replacement) = before.edit(key, value.map(|value| Value::from(value).to_string()));
    let edited = [&text[..before.start + span.start], &replacement, &text[before.start + span.end..]].concat();
    let is_right = |after: &FrontMatter| *after.value(key) == wanted && after.all_but(key) == before.all_but(key);
    if FrontMatter::parse(&edited, path).is_ok_and(|after| is_right(&after)) {
        return Ok(edited);
    }
    let cause = format!("In {}, {SECTION}.{key} is written in a way that cannot be updated safely.", path.display());
    Err(Error::new("INVALID_TASK", cause, "Write it as an indented block with one \"key: value\" a line."))
}

struct FrontMatter<'a> {
    yaml: &'a str,
    start: usize,
    root: Node,
}

impl<'a> FrontMatter<'a> {
    fn parse(text: &'a str, path: &Path) -> Result<Self> {
        let invalid =
            |problem: String, remedy| Error::new("INVALID_TASK", format!("{} {problem}.", path.display()), remedy);
        if disk::line_ending(text) == "\r" {
            return Err(invalid("ends its lines with CR alone".to_owned(), "Save it with LF or CRLF."));
        }
        let body = front_matter::locate(text).filter(|body| body.len() <= MAX_FRONT_MATTER_BYTES).ok_or_else(|| {
            invalid(
                "has no YAML front matter, or more than 256 KiB of it".to_owned(),
                "Start it with status and design_url between two --- lines.",
            )
        })?;
        let root = Node::parse(&text[body.clone()]).map_err(|(problem, line)| {
            let line = line + text[..body.start].matches('\n').count();
            invalid(format!("has invalid YAML at line {line}: {problem}"), "Repair its front matter.")
        })?;
        Ok(Self { yaml: &text[body.clone()], start: body.start, root })
    }

    fn value(&self, key: &str) -> &Node {
        self.root
            .member(SECTION)
            .and_then(|section| section.value.member(key))
            .map_or(&Node::Null, |member| &member.value)
    }

    fn all_but(&self, key: &str) -> Vec<&Member> {
        let inside = self.root.member(SECTION).map_or(&[][..], |section| section.value.members());
        let outside = self.root.members().iter().filter(|member| !member.key.eq_ignore_ascii_case(SECTION));
        outside.chain(inside.iter().filter(|member| !member.key.eq_ignore_ascii_case(key))).collect()
    }

    /// What to replace, and with what. `value` is already quoted.
    fn edit(&self, key: &str, value: Option<String>) -> (Range<usize>, String) {
        let (newline, end) = (disk::line_ending(self.yaml), self.yaml.len());
        let margin = self.root.members().first().map_or("", |first| self.before_on_line(first.offset));
        let pair = format!("{key}: {}", value.as_deref().unwrap_or("null"));
        let Some(section) = self.root.member(SECTION) else {
            return (end..end, format!("{margin}{SECTION}:{newline}{margin}  {pair}{newline}"));
        };
        let after_colon = self.value_span(section, false);
        let is_flow = self.yaml[after_colon.start..].trim_start().starts_with('{');
        match (section.value.member(key), section.value.members().last()) {
            (Some(member), _) if value.is_none() && !is_flow => {
                (member.offset - self.before_on_line(member.offset).len()..self.line_end(member.offset), String::new())
            }
            (Some(member), _) => (self.value_span(member, is_flow), pair[key.len() + 1..].to_owned()),
            (None, Some(last)) if is_flow => {
                let end = self.value_span(last, true).end;
                (end..end, format!(", {pair}"))
            }
            (None, Some(last)) => {
                let indent = self.before_on_line(last.offset);
                let end = self.block_end(last.offset, indent);
                (end..end, format!("{indent}{pair}{newline}"))
            }
            // `null` or `{}` gives way to a block, and a comment after it stays.
            (None, None) => {
                let end = self.line_end(after_colon.end);
                (after_colon.start..end, format!("{}{margin}  {pair}{newline}", &self.yaml[after_colon.end..end]))
            }
        }
    }

    /// From just after the key's colon to the end of a value on the same line.
    fn value_span(&self, member: &Member, is_flow: bool) -> Range<usize> {
        let start = member.offset + self.yaml[member.offset..].find(':').map_or(0, |colon| colon + 1);
        let span = front_matter::scalar(self.yaml, start);
        let value = &self.yaml[span.start..self.line_end(span.start)];
        let length = match value.chars().next() {
            Some(quote @ ('"' | '\'')) => quoted_length(value, quote).unwrap_or(span.len()),
            _ if is_flow => value[..span.len()].split([',', '}']).next().unwrap_or_default().trim_end().len(),
            _ => span.len(),
        };
        start..span.start + length
    }

    fn before_on_line(&self, at: usize) -> &str {
        self.yaml[..at].rsplit('\n').next().unwrap_or_default()
    }

    fn line_end(&self, at: usize) -> usize {
        self.yaml[at..].find('\n').map_or(self.yaml.len(), |end| at + end + 1)
    }

    /// The end of the last line that belongs to the member at `at`.
    fn block_end(&self, at: usize, indent: &str) -> usize {
        let first_end = self.line_end(at);
        let belongs = |line: &&str| line.starts_with(indent) || line.trim().is_empty();
        let lines: String = self.yaml[first_end..].split_inclusive('\n').take_while(belongs).collect();
        self.line_end((first_end + lines.trim_end().len()).saturating_sub(1).max(at))
    }
}

/// A quote is escaped by a backslash inside double quotes, and by doubling inside single ones.
fn quoted_length(value: &str, quote: char) -> Option<usize> {
    let mut chars = value.char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        if c == '\\' && quote == '"' {
            chars.next();
        } else if c == quote && chars.next_if(|&(_, next)| quote == '\'' && next == quote).is_none() {
            return Some(at + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    const SECTIONS: &[&str] = &[
        "",
        "design_extraction:\n",
        "design_extraction: null # é why\n",
        "design_extraction: {}\n",
        "design_extraction: {é: 1, hash: 0123} # why\n",
        "design_extraction: { \"other\": 'a, b' }\n",
        "design_extraction:\n    # é why\n    hash: 'old' # why\n    list:\n    - 1\n\n# next\n",
        "design_extraction:\n  hash:\n  other: |\n    text\n",
    ];

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn any_value_is_set_and_removed_and_comments_stay(section in prop::sample::select(SECTIONS), value in "[ -~é]{1,12}", is_last: bool, crlf: bool) {
            let text = format!("---\ntitle: é\n{section}{}---\nBody\n", if is_last { "" } else { "status: x\n" });
            let text = if crlf { text.replace('\n', "\r\n") } else { text };
            let path = Path::new("task.md");
            let set = with_member(&text, "hash", Some(&value), path).unwrap();
            prop_assert_eq!(FrontMatter::parse(&set, path).unwrap().value("hash").clone(), Node::Text(value));
            let removed = with_member(&set, "hash", None, path).unwrap();
            prop_assert_eq!(FrontMatter::parse(&removed, path).unwrap().value("hash").clone(), Node::Null);
            prop_assert_eq!(set.matches("why").count(), text.matches("why").count());
            prop_assert_eq!(set.matches('\r').count(), if crlf { set.matches('\n').count() } else { 0 });
        }
    }
}
