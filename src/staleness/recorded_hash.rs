//! Reads and replaces `codebase_hash` in `meta.json` or front matter, and touches nothing else.

use crate::disk::{self, front_matter};
use crate::error::{Error, Result};
use serde_json::value::RawValue;
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

const KEY: &str = "codebase_hash";

/// The hash as written. Numbers keep their digits: `0123456` and `12345e6` are hashes too.
pub fn from_json(text: &str, path: &Path) -> Result<Option<String>> {
    let Some(span) = json_value(text, path)? else { return Ok(None) };
    let raw = &text[span];
    let value = serde_json::from_str::<String>(raw).unwrap_or_else(|_| raw.to_owned());
    Ok((!matches!(raw, "null" | "false" | "0") && !value.trim().is_empty()).then_some(value))
}

pub fn from_front_matter(text: &str) -> Option<String> {
    let start = front_matter::value_start(text, &front_matter::locate(text)?, KEY)?;
    let value = text[front_matter::scalar(text, start)].trim_matches(['"', '\'']).trim();
    (!matches!(value, "" | "~" | "null" | "Null" | "NULL")).then(|| value.to_owned())
}

pub fn into_json(text: &str, path: &Path, hash: &str) -> Result<String> {
    if let Some(span) = json_value(text, path)? {
        return Ok(splice(text, span, &format!("\"{hash}\"")));
    }
    // The new member goes first, laid out like the member that follows it.
    let inside = text.find('{').map_or(0, |brace| brace + 1);
    let rest = text[inside..].trim_start();
    let indent = &text[inside..text.len() - rest.len()];
    let member = format!("\"{KEY}\": \"{hash}\"");
    Ok(splice(text, inside..inside, &if rest.starts_with('}') { member } else { format!("{indent}{member},") }))
}

pub fn new_json(hash: &str) -> String {
    format!("{{\n  \"{KEY}\": \"{hash}\"\n}}\n")
}

pub fn into_front_matter(text: &str, hash: &str) -> String {
    let newline = disk::line_ending(text);
    // Unquoted, YAML would read some hashes as numbers.
    let plain = if hash.parse::<f64>().is_ok() { format!("\"{hash}\"") } else { hash.to_owned() };
    let Some(body) = front_matter::locate(text) else {
        return format!("---{newline}{KEY}: {plain}{newline}---{newline}{text}");
    };
    let Some(start) = front_matter::value_start(text, &body, KEY) else {
        return splice(text, body.end..body.end, &format!("{KEY}: {plain}{newline}"));
    };
    let span = front_matter::scalar(text, start);
    let value = match text[span.clone()].chars().next() {
        Some(quote @ ('"' | '\'')) => format!("{quote}{hash}{quote}"),
        _ => plain,
    };
    let gap = if span.start == start { " " } else { "" };
    splice(text, span, &format!("{gap}{value}"))
}

fn json_value(text: &str, path: &Path) -> Result<Option<Range<usize>>> {
    let members: HashMap<String, &RawValue> = serde_json::from_str(text).map_err(|error| {
        let problem = if error.is_data() { "is not a JSON object" } else { "is not valid JSON" };
        let cause = format!("{} {problem}: {error}.", path.display());
        Error::new("INVALID_META", cause, "Repair it, or delete it and accept the item again.")
    })?;
    let other_case =
        || members.iter().filter(|(key, _)| key.trim().eq_ignore_ascii_case(KEY)).min_by_key(|(key, _)| *key);
    Ok(members.get(KEY).or_else(|| other_case().map(|(_, value)| value)).map(|value| {
        let start = value.get().as_ptr() as usize - text.as_ptr() as usize;
        start..start + value.get().len()
    }))
}

fn splice(text: &str, span: Range<usize>, replacement: &str) -> String {
    [&text[..span.start], replacement, &text[span.end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn a_hash_written_to_front_matter_is_read_back(
            head in "(---\r?\n([a-c]{1,3}: [a-c]{0,3}\n|codebase_hash:( '?ab12'?)?( # why)?\n|# note\n){0,3}---\n)?",
            body in "([a-c#-]{0,4}\n){0,4}",
            hash in "[0-9e]{7}|[0-9a-f]{40}",
        ) {
            let written = into_front_matter(&format!("{head}{body}"), &hash);
            prop_assert_eq!(from_front_matter(&written), Some(hash));
            prop_assert!(written.ends_with(&body));
        }

        #[test]
        fn a_hash_written_to_json_is_read_back(
            members in prop::collection::vec("\"[a-c]\": (1|\\{\"codebase_hash\": \"nested\"\\})|\"codebase_hash\" : null", 0..3),
            gap in "[ \n\t]{0,3}",
        ) {
            let text = format!("{{{gap}{}{gap}}}", members.join(","));
            let written = into_json(&text, Path::new("meta.json"), "abc1234").unwrap();
            prop_assert_eq!(from_json(&written, Path::new("meta.json")).unwrap(), Some("abc1234".to_owned()));
            prop_assert_eq!(written.matches("nested").count(), text.matches("nested").count());
        }
    }
}
