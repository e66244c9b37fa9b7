//! Puts the few words that steer the reader into English, so that one set of rules reads every
//! language. Paths, code and line numbers stay as they are.

mod spaced;
mod tables;
mod unspaced;

use crate::plans::claims::vocabulary::{CHANGE_VERB, LOOK_VERB};
use crate::plans::document::{self, Words};
use std::borrow::Cow;

/// Longer lines are data, not instructions.
const MAX_LINE_BYTES: usize = 1 << 14;

pub use unspaced::is_unspaced;

/// `text` has line feeds only.
pub fn to_english(text: &str) -> Cow<'_, str> {
    let (mut out, mut copied) = (String::new(), 0);
    for line in document::lines(text).filter(|line| line.len() <= MAX_LINE_BYTES) {
        if let Some(english) = translate(line) {
            let start = line.as_ptr() as usize - text.as_ptr() as usize;
            out.extend([&text[copied..start], &english]);
            copied = start + line.len();
        }
    }
    if copied == 0 {
        text.into()
    } else {
        (out + &text[copied..]).into()
    }
}

fn translate(line: &str) -> Option<String> {
    if !line.is_ascii() && line.chars().any(is_unspaced) {
        let english = map_prose(line, unspaced::translate);
        return Some(with_verb_first(
            english,
            line.chars().any(unspaced::is_verb_last),
        ));
    }
    let language = spaced::language_of(line)?;
    let english = map_prose(line, |prose, out| spaced::translate(prose, language, out));
    Some(if tables::SPACED[language].is_verb_last {
        with_verb_first(english, true)
    } else {
        english
    })
}

/// Rewrites what is neither in backticks nor the target of a link.
fn map_prose(mut rest: &str, rewrite: impl Fn(&str, &mut String)) -> String {
    let mut out = String::new();
    loop {
        let start = [rest.find('`'), rest.find("](")]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(rest.len());
        rewrite(&rest[..start], &mut out);
        let closer = match rest[start..].chars().next() {
            None => return out,
            Some('`') => '`',
            Some(_) => ')',
        };
        let end = rest[start + 1..]
            .find(closer)
            .map_or(rest.len(), |length| start + length + 2);
        out.push_str(&rest[start..end]);
        rest = &rest[end..];
    }
}

/// The reader expects "Extend `a.js`", where Japanese has "`a.js` extend", and Chinese "in `a.js` extend".
fn with_verb_first(line: String, is_verb_last: bool) -> String {
    let is_opening = |word: &&str| {
        let is_box = word.len() <= 4 && word.contains(['[', ']']) && !word.contains('`');
        is_box || !word.contains(|c: char| c.is_alphabetic() || "`#|│├└".contains(c))
    };
    let start = line
        .split_inclusive(' ')
        .take_while(is_opening)
        .map(str::len)
        .sum();
    let (opening, sentence) = line.split_at(start);
    let is_labelled = sentence
        .split_once(':')
        .is_some_and(|(label, _)| !label.contains(['`', '.', '/']));
    if is_labelled
        || sentence.starts_with(['#', '|', '│', '├', '└', '*'])
        || !sentence.contains(['.', '/'])
    {
        return line;
    }
    // What follows a dash or a bracket only explains.
    let clause = [" - ", " — ", " (", ". "]
        .iter()
        .filter_map(|mark| sentence.find(mark))
        .min();
    let is_verb =
        |word: &&str| Words::of([*word]).is(CHANGE_VERB) || Words::of([*word]).is(LOOK_VERB);
    let verb_in = |text: &str| {
        let prose: Vec<&str> = text
            .split('`')
            .step_by(2)
            .flat_map(str::split_whitespace)
            .collect();
        let mut verbs = prose.into_iter().filter(is_verb);
        if is_verb_last {
            verbs.next_back()
        } else {
            verbs.next()
        }
        .map(str::to_owned)
    };
    match verb_in(&sentence[..clause.unwrap_or(sentence.len())]) {
        Some(verb) if !sentence.starts_with(&verb) && verb != "no" && verb != "see" => {
            format!("{opening}{verb} {sentence}")
        }
        _ => line,
    }
}
