//! Translates the languages that put spaces between their words.

use super::tables::{SPACED, Table};
use std::sync::LazyLock;
use unicode_normalization::UnicodeNormalization;

/// The start of a line shows its language, unless the verb comes last.
const WORDS_SAMPLED: usize = 4;

/// A prime, so that all three bytes of a key count.
const OPENINGS: usize = 8191;

/// Its first three bytes, its text and its language.
type Phrase = (u32, &'static str, usize);

/// The telling phrases, sorted, and a filter of their keys. Every line of every document is looked
/// up here, so a miss must cost next to nothing.
static TELLING: LazyLock<(Vec<Phrase>, Vec<bool>)> = LazyLock::new(|| {
    let (mut phrases, mut openings) = (Vec::new(), vec![false; OPENINGS]);
    for (language, tables) in SPACED.iter().enumerate() {
        for phrase in tables
            .telling
            .iter()
            .flat_map(|(_, phrases)| phrases.split(' '))
        {
            phrases.push((
                key(phrase.split('_').next().unwrap_or(phrase)),
                phrase,
                language,
            ));
        }
    }
    phrases.sort_unstable_by_key(|&(key, ..)| key);
    phrases
        .iter()
        .for_each(|&(key, ..)| openings[key as usize % OPENINGS] = true);
    (phrases, openings)
});

fn key(word: &str) -> u32 {
    word.bytes().take(3).fold(0, |key, byte| {
        key << 8 | u32::from(byte.to_ascii_lowercase())
    })
}

/// English shares the first three letters of many phrases. This is much quicker than [`fits`].
fn shares_fourth_letter(phrase: &str, word: &str) -> bool {
    match phrase.as_bytes().get(..4) {
        Some(start) if !start.contains(&b'_') && !start.contains(&b'*') => word
            .as_bytes()
            .get(3)
            .is_some_and(|letter| letter.eq_ignore_ascii_case(&start[3])),
        _ => true,
    }
}

/// The index of the line's language, if it is none of English.
pub fn language_of(line: &str) -> Option<usize> {
    let folded;
    let line = if line.is_ascii() || !line.chars().any(|c| !c.is_ascii() && c.is_alphabetic()) {
        line
    } else {
        folded = fold(line);
        &folded
    };
    let words = || {
        line.split_ascii_whitespace()
            .map(bare)
            .filter(|word| !word.is_empty())
    };
    words()
        .take(WORDS_SAMPLED)
        .chain(words().next_back())
        .find_map(|word| {
            let (phrases, openings) = &*TELLING;
            let key = Some(key(word)).filter(|&key| openings[key as usize % OPENINGS])?;
            let from_word = &line[word.as_ptr() as usize - line.as_ptr() as usize..];
            let first = phrases.partition_point(|&(other, ..)| other < key);
            let mut candidates = phrases[first..]
                .iter()
                .take_while(|&&(other, ..)| other == key)
                .filter(|(_, phrase, _)| shares_fourth_letter(phrase, word));
            candidates
                .find(|(_, phrase, _)| fits(phrase, from_word.split(' ').map(bare)))
                .map(|&(.., language)| language)
        })
}

pub fn translate(prose: &str, language: usize, out: &mut String) {
    let words: Vec<&str> = prose.split(' ').collect();
    let folded: Vec<String> = words.iter().map(|word| fold(bare(word))).collect();
    // Spanish and Portuguese share many words, and one table may hold them for both.
    let kin = if language < 2 {
        &SPACED[..2]
    } else {
        &SPACED[language..=language]
    };
    let tables: Vec<Table> = kin
        .iter()
        .flat_map(|tables| [tables.telling, tables.small])
        .collect();
    let mut at = 0;
    while at < words.len() {
        let phrases = tables.iter().flat_map(|table| table.iter());
        let phrases = phrases.flat_map(|&(english, phrases)| {
            phrases.split(' ').map(move |phrase| (english, phrase))
        });
        let found = phrases
            .filter(|(_, phrase)| fits(phrase, folded[at..].iter().map(String::as_str)))
            .max_by_key(|(_, phrase)| phrase.len());
        let length = found.map_or(1, |(_, phrase)| phrase.split('_').count());
        match found {
            None => out.push_str(words[at]),
            Some((english, _)) => {
                let (first, last) = (words[at], words[at + length - 1]);
                let opening = &first[..first.len() - first.trim_start_matches(is_mark).len()];
                out.extend([
                    opening,
                    english,
                    &last[last.trim_end_matches(is_mark).len()..],
                ]);
            }
        }
        at += length;
        if at < words.len() {
            out.push(' ');
        }
    }
}

fn is_mark(c: char) -> bool {
    !c.is_alphabetic() && !matches!(c, '/' | '\\' | '_' | '`')
}

/// Without the punctuation around it.
fn bare(word: &str) -> &str {
    match word.as_bytes() {
        [first, .., last] if first.is_ascii_alphabetic() && last.is_ascii_alphabetic() => word,
        _ => word.trim_matches(is_mark),
    }
}

/// In lower case, and Latin letters without their accents.
fn fold(text: &str) -> String {
    let plain = |c: char| c.nfd().next().filter(char::is_ascii).unwrap_or(c);
    text.nfc().flat_map(char::to_lowercase).map(plain).collect()
}

/// Whether the words start with the phrase. A path or a name such as `crear.js` is no word.
fn fits<'w>(phrase: &str, mut words: impl Iterator<Item = &'w str>) -> bool {
    phrase.split('_').all(|part| {
        words
            .next()
            .is_some_and(|word| match part.strip_suffix('*') {
                None => word.eq_ignore_ascii_case(part),
                Some(stem) => {
                    word.get(..stem.len())
                        .is_some_and(|start| start.eq_ignore_ascii_case(stem))
                        && word.chars().all(char::is_alphabetic)
                }
            })
    })
}
