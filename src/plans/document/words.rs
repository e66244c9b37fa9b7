//! Text as words, matched against phrases. A phrase matches whole words, in any letter case and
//! whatever punctuation lies between them; a final `*` matches any ending.

pub type Phrases = &'static [&'static str];

/// Text reduced to lower-case words, each followed by one space.
#[derive(Debug, Clone, Default)]
pub struct Words {
    text: String,
    /// A bit for each byte that starts a word. Most phrases are ruled out by it.
    initials: u64,
}

/// The same for a letter in either case.
fn bit_of(byte: u8) -> u64 {
    1 << (byte.to_ascii_lowercase() % 64)
}

impl Words {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut words = Self::default();
        for text in texts {
            if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                words.push(text);
                continue;
            }
            for word in text.split(|c: char| !c.is_alphanumeric()) {
                words.push(word);
            }
        }
        words.text.make_ascii_lowercase();
        words
    }

    fn push(&mut self, word: &str) {
        /// Room for a heading, so that the text seldom has to grow.
        const USUAL_BYTES: usize = 96;
        let Some(&initial) = word.as_bytes().first() else {
            return;
        };
        if self.text.is_empty() {
            self.text.reserve(USUAL_BYTES);
        }
        self.initials |= bit_of(initial);
        self.text.push_str(word);
        self.text.push(' ');
    }

    pub fn count(&self) -> usize {
        self.text.bytes().filter(|&byte| byte == b' ').count()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.text.split_terminator(' ')
    }

    /// Where the first of the phrases stands.
    pub fn find(&self, phrases: Phrases) -> Option<usize> {
        if self.text.is_empty() {
            return None;
        }
        phrases
            .iter()
            .filter(|phrase| {
                phrase
                    .bytes()
                    .next()
                    .is_some_and(|byte| self.initials & bit_of(byte) != 0)
            })
            .filter_map(|phrase| self.place_of(phrase))
            .min()
    }

    fn place_of(&self, phrase: &str) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let initial = *phrase.as_bytes().first()?;
        (0..bytes.len()).find(|&at| {
            bytes[at] == initial
                && (at == 0 || bytes[at - 1] == b' ')
                && strip_phrase(&self.text[at..], phrase).is_some()
        })
    }

    /// Whether one of the phrases ends the text, or is followed by one of `endings`.
    pub fn has_before(&self, phrases: Phrases, endings: Phrases) -> bool {
        let starts = std::iter::once(0).chain(self.text.match_indices(' ').map(|(at, _)| at + 1));
        let mut rests = starts.flat_map(|at| {
            phrases
                .iter()
                .filter_map(move |phrase| strip_phrase(&self.text[at..], phrase))
        });
        rests.any(|rest| {
            rest.is_empty()
                || endings
                    .iter()
                    .any(|ending| strip_phrase(rest, ending).is_some())
        })
    }

    pub fn has(&self, phrases: Phrases) -> bool {
        self.find(phrases).is_some()
    }

    /// The words after an opening phrase.
    pub fn after(&self, phrases: Phrases) -> Option<Words> {
        phrases
            .iter()
            .find_map(|phrase| strip_phrase(&self.text, phrase))
            .map(|rest| Self::of(rest.split(' ')))
    }

    pub fn starts_with(&self, phrases: Phrases) -> bool {
        phrases
            .iter()
            .any(|phrase| strip_phrase(&self.text, phrase).is_some())
    }

    pub fn is(&self, phrases: Phrases) -> bool {
        phrases
            .iter()
            .any(|phrase| strip_phrase(&self.text, phrase) == Some(""))
    }
}

fn strip_phrase<'a>(words: &'a str, phrase: &str) -> Option<&'a str> {
    // Nearly every comparison ends at one of the first two bytes.
    let differs_at = |at: usize| words.as_bytes().get(at) != phrase.as_bytes().get(at);
    if differs_at(0) || (phrase.len() > 2 && differs_at(1)) {
        return None;
    }
    match phrase.strip_suffix('*') {
        Some(stem) => words
            .strip_prefix(stem)?
            .split_once(' ')
            .map(|(_, rest)| rest),
        None => words.strip_prefix(phrase)?.strip_prefix(' '),
    }
}

/// Made of several words, as no word of a sentence is.
pub fn is_compound(name: &str) -> bool {
    let mut pairs = name.chars().zip(name.chars().skip(1));
    pairs.any(|(first, second)| !first.is_uppercase() && second.is_uppercase())
        || name.trim_matches(['_', '-']).contains(['_', '-'])
}

/// The words of a name, in lower case: `buildSearchIndex` and `build_search_index` give the same.
pub fn words_of_name(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (at, c) in name.char_indices() {
        if c.is_uppercase() && name[..at].ends_with(char::is_lowercase) {
            spaced.push('_');
        }
        spaced.extend(c.to_lowercase());
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether one name has all the words of the other, and one more.
pub fn differ_by_a_word(name: &str, other: &str) -> bool {
    let mut long = words_of_name(name);
    let mut short = words_of_name(other);
    if long.len() < short.len() {
        std::mem::swap(&mut long, &mut short);
    }
    long.len() == short.len() + 1 && short.iter().all(|word| long.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(1024))]
        #[test]
        fn a_phrase_is_found_at_its_first_word(text in "[abcAéÉ1 ,-]{0,12}") {
            const PHRASES: Phrases = &["ab", "c*", "a b", "é", "1b*"];
            let words = Words::of([text.as_str()]);
            let starts = std::iter::once(0).chain(words.text.match_indices(' ').map(|(at, _)| at + 1));
            let first = starts.into_iter().find(|&at| {
                let rest = &words.text[at..];
                ["ab ", "c", "a b ", "é ", "1b"].iter().any(|start| rest.starts_with(start))
            });
            prop_assert_eq!(words.find(PHRASES), first);
        }
    }
}
