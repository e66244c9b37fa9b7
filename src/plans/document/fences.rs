//! Mends the fences and comments that would make markdown hide text which the writer meant to show.

use super::offset_of;
use std::borrow::Cow;

/// A fence or a comment that is never closed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Unclosed {
    pub line: u32,
    pub is_comment: bool,
}

struct Fence<'a> {
    line: u32,
    /// Its backticks or tildes, as a slice of the text.
    mark: &'a str,
    /// The marks of the fences that were opened and closed inside it.
    inner: Vec<&'a str>,
}

/// The text with the offending marks blanked out. A fence inside one of the same length becomes
/// part of it, and what follows an unclosed one is read as ordinary text. A comment within a line is
/// blanked too, since blocks keep their inline markdown.
pub fn mend(text: &str) -> (Cow<'_, str>, Vec<Unclosed>) {
    let mut open: Vec<Fence> = Vec::new();
    let mut blanks: Vec<&str> = Vec::new();
    let mut unclosed = Vec::new();
    let mut last_comment_end = None;
    let has_comments = text.contains("<!--");
    for (line, number) in super::lines(text).map(str::trim).zip(1..) {
        if open.is_empty() && line.starts_with("<!--") {
            let last_end = *last_comment_end.get_or_insert_with(|| text.rfind("-->"));
            if last_end.is_none_or(|end| end < offset_of(line, text)) {
                blanks.push(&line[..4]);
                unclosed.push(Unclosed {
                    line: number,
                    is_comment: true,
                });
            }
        }
        if has_comments && open.is_empty() {
            blanks.extend(comment_within(line));
        }
        let Some((mark, info)) = fence_mark(line) else {
            continue;
        };
        match open.last() {
            // Too short to close it, so it is only content.
            Some(outer) if !mark.starts_with(outer.mark) => {}
            Some(_) if info.is_empty() => {
                let Some(closed) = open.pop() else { continue };
                blanks.extend(closed.inner);
                if let Some(outer) = open.last_mut() {
                    outer.inner.extend([closed.mark, mark]);
                }
            }
            _ => open.push(Fence {
                line: number,
                mark,
                inner: Vec::new(),
            }),
        }
    }
    blanks.extend(open.iter().map(|fence| fence.mark));
    unclosed.extend(open.iter().map(|fence| Unclosed {
        line: fence.line,
        is_comment: false,
    }));
    let mut mended = Cow::Borrowed(text);
    for blank in blanks {
        let start = offset_of(blank, text);
        mended
            .to_mut()
            .replace_range(start..start + blank.len(), &" ".repeat(blank.len()));
    }
    (mended, unclosed)
}

/// The backticks or tildes that open a line, perhaps after a bullet, and what follows them.
fn fence_mark(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*.> ".contains(c));
    let sign = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (mark, info) = line.split_at(line.len() - line.trim_start_matches(sign).len());
    (mark.len() >= 3 && !info.contains(sign)).then_some((mark, info))
}

/// A comment that follows other text on its line, outside backticks.
fn comment_within(line: &str) -> Option<&str> {
    let start = line.find("<!--").filter(|&start| start > 0)?;
    let end = start + line[start..].find("-->")? + "-->".len();
    line[..start]
        .matches('`')
        .count()
        .is_multiple_of(2)
        .then(|| &line[start..end])
}
