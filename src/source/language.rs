//! Which profile a file has, and what follows from it.

use super::dialect::{Comments, Dialect, Quotes};
use super::profile::{Content, Grammar, Parser, Profile};
use super::profiles::{PROFILES, UNKNOWN};
use crate::base::paths;
use std::sync::LazyLock;

impl Dialect {
    /// An empty `path` is a text of unknown kind.
    pub fn of(path: &str, text: &str) -> Self {
        let dialect = Profile::of(path, text).dialect;
        if path.is_empty() && dialect.comments == Comments::Unknown {
            return Self {
                quotes: Quotes::AlikeIfPlain,
                has_regexes: true,
                ..dialect
            };
        }
        dialect
    }
}

impl Profile {
    /// `text` may be empty. Only its `#!` line is read.
    pub fn of(path: &str, text: &str) -> &'static Self {
        let name = paths::name(path);
        let by_ending = Self::of_ending(ending(name));
        // `dockerfile.go` is Go, but `Dockerfile.template` is a Dockerfile.
        if by_ending.parser != Parser::None {
            return by_ending;
        }
        if let Some(profile) = PROFILES.iter().find(|profile| profile.has_file_name(name)) {
            return profile;
        }
        if !ending(name).is_empty() || !text.starts_with("#!") {
            return by_ending;
        }
        let shebang = text.lines().next().unwrap_or_default();
        let runs_it = PROFILES.iter().find(|profile| {
            profile
                .interpreters
                .iter()
                .any(|word| shebang.contains(word))
        });
        runs_it.unwrap_or(&UNKNOWN)
    }

    fn of_ending(ending: &str) -> &'static Self {
        let found = PROFILES
            .iter()
            .find(|profile| has(profile.endings, ending) || has(profile.doubtful_endings, ending));
        found.unwrap_or(&UNKNOWN)
    }

    fn has_file_name(&self, name: &str) -> bool {
        self.file_names.contains(&name) || name_starts_with_any(name, self.name_starts)
    }
}

fn has(endings: &[&str], ending: &str) -> bool {
    endings
        .iter()
        .any(|known| known.eq_ignore_ascii_case(ending))
}

fn name_starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| {
        name.get(..start.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(start))
    })
}

/// The languages whose imports are read, by a file's ending.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    /// With TypeScript.
    JavaScript,
    /// Vue, Svelte and Astro: markup around scripts.
    Component,
    Python,
    Rust,
    Go,
    Markdown,
    Other,
}

impl Language {
    pub fn of(path: &str) -> Self {
        match Profile::of_ending(ending(path)).parser {
            Parser::JavaScript => Self::JavaScript,
            Parser::Component => Self::Component,
            Parser::TreeSitter(Grammar::Python) => Self::Python,
            Parser::TreeSitter(Grammar::Rust) => Self::Rust,
            Parser::TreeSitter(Grammar::Go) => Self::Go,
            Parser::Markdown | Parser::Mdx => Self::Markdown,
            _ => Self::Other,
        }
    }
}

pub fn ending(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Tells `config.json` from `config.enabled` where there is no slash to help. In any letter case.
pub fn is_known_ending(ending: &str) -> bool {
    PROFILES.iter().any(|profile| has(profile.endings, ending))
}

/// A file that has no known ending, in its usual letter case.
pub fn is_known_file_name(name: &str) -> bool {
    /// Every word of a plan is looked up, and few start like one of the names.
    static INITIALS: LazyLock<[bool; 256]> = LazyLock::new(|| {
        let mut initials = [false; 256];
        for name in PROFILES.iter().flat_map(|profile| profile.file_names) {
            initials[usize::from(name.as_bytes()[0])] = true;
        }
        initials
    });
    name.bytes()
        .next()
        .is_some_and(|initial| INITIALS[usize::from(initial)])
        && PROFILES
            .iter()
            .any(|profile| profile.file_names.contains(&name))
}

pub fn is_program(path: &str) -> bool {
    Profile::of_ending(ending(path)).content == Content::Program
}

/// A document, or a file without an ending, such as `LICENSE`.
pub fn is_prose(path: &str) -> bool {
    !paths::name(path).contains('.') || Profile::of_ending(ending(path)).content == Content::Prose
}

/// A program or its settings, rather than a document, a record or a picture.
pub fn holds_code(path: &str) -> bool {
    const RECORDS: [&str; 8] = [
        "jsonl", "ndjson", "log", "csv", "svg", "map", "snap", "patch",
    ];
    let name = paths::name(path);
    if !name.contains('.') {
        return !name
            .chars()
            .all(|c| c.is_ascii_uppercase() || c == '_' || c == '-');
    }
    let is_known = is_known_ending(ending(name))
        || name.starts_with('.')
        || name.split('.').any(is_known_file_name);
    let is_page = ending(name) == "html" && path.split('/').any(|folder| folder.starts_with("doc"));
    is_known
        && !is_page
        && !is_prose(path)
        && !super::is_lock_file(path)
        && !RECORDS.contains(&ending(name))
}

pub fn is_markdown(path: &str) -> bool {
    Language::of(path) == Language::Markdown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_the_profile_of_its_name_or_interpreter() {
        for (path, text, name) in [
            ("src/A.KT", "", "Kotlin"),
            ("a.b/Makefile", "", "Make"),
            ("Dockerfile.template", "", "Dockerfile"),
            ("dockerfile.go", "", "Go"),
            ("Gemfile", "", "Ruby script"),
            ("bin/run", "#!/usr/bin/env python3\n", "Python"),
            ("bin/run", "#!/bin/bash\n", "Shell"),
            ("run.unheard", "#!/bin/bash\n", "unknown"),
        ] {
            assert_eq!(Profile::of(path, text).name, name, "{path}");
        }
    }

    #[test]
    fn no_ending_is_in_two_profiles() {
        for profile in PROFILES {
            for ending in profile.endings.iter().chain(profile.doubtful_endings) {
                assert_eq!(Profile::of_ending(ending).name, profile.name, "{ending}");
            }
        }
    }

    #[test]
    fn names_tell_the_kind_of_a_file() {
        assert!(is_known_ending("JSON") && !is_known_ending("enabled") && !is_known_ending("env"));
        assert!(is_known_file_name("Makefile") && !is_known_file_name("license"));
        assert!(is_program("a/b.hpp") && !is_program("a/b.json") && !is_program("a.c/b"));
        assert!(is_prose("a.b/NOTES") && is_prose("a.txt") && !is_prose("a.rs"));
        assert!(is_markdown("a.MD") && !is_markdown("a.rst"));
    }
}
