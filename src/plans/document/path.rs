//! Whether one word is a path, and its plain form. Knows nothing of the words around it.

use super::words::{Phrases, Words};
use crate::base::windows;
use crate::source::{is_known_ending, is_known_file_name};

const MAX_PATH_BYTES: usize = 4096;

/// Opens a command line, which is not a path with spaces in it.
#[rustfmt::skip]
const COMMAND: Phrases = &[
    "bash", "sh", "cat", "cd", "cp", "mv", "rm", "ls", "git", "go", "grep", "node", "npm", "npx", "pnpm", "yarn",
    "python*", "pytest", "uv", "cargo", "make", "source", "import", "from", "require", "get", "post", "put",
    "delete", "patch",
];
/// Tells `src/core` from `read/write` where there are no backticks to help.
#[rustfmt::skip]
const SOURCE_FOLDERS: Phrases = &[
    "src", "lib", "app", "apps", "packages", "crates", "internal", "pkg", "cmd", "bin", "scripts", "tests", "docs",
];
/// With `.js`, these are products.
#[rustfmt::skip]
const PRODUCTS: Phrases = &[
    "Node", "Next", "Nuxt", "Vue", "React", "Express", "Nest", "Three", "Chart", "D3", "Ember", "Angular",
    "Alpine", "Auth", "Transformers", "Cytoscape", "Moment", "Day", "Commander", "Mermaid",
];

/// How much the surroundings already suggest a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Prose,
    Code,
    /// Alone where a file is expected, such as a cell of a "File" column.
    Slot,
}

/// The path that `word` names, if any. A leading `/` and braces are kept.
pub fn recognise(word: &str, setting: Setting) -> Option<String> {
    let could_be_path = word.bytes().any(|byte| matches!(byte, b'.' | b'/' | b'\\'))
        || is_known_file_name(without_location(word));
    if !could_be_path || word.len() > MAX_PATH_BYTES || word.contains("://") {
        return None;
    }
    let path = plain(word, setting);
    is_path(&path, setting).then_some(path)
}

/// Drops line numbers and symbols, and writes separators as `/`.
pub fn plain(word: &str, setting: Setting) -> String {
    let mut path = without_location(&windows::without_verbatim_prefix(word.trim())).to_owned();
    if path.contains('\\') {
        let separates = |rest: &str| rest.starts_with(char::is_alphanumeric);
        let is_windows = setting == Setting::Code || path.split('\\').skip(1).any(separates);
        path = path.replace('\\', if is_windows { "/" } else { "" });
    }
    while path.contains("//") {
        path = path.replace("//", "/");
    }
    path.replace("/./", "/")
}

/// Without what only says where the path starts from: `./`, `/`, the `@/` alias or an ellipsis.
pub fn relative(mut path: &str) -> &str {
    while let Some(rest) = ["./", "/", "@/", ".../", "…/"]
        .iter()
        .find_map(|start| path.strip_prefix(start))
    {
        path = rest;
    }
    // Agents mention a file as `@src/a.js`. A package's scope has no such name.
    let mentioned = path.strip_prefix('@').filter(|rest| {
        rest.split_once('/')
            .is_some_and(|(first, _)| first.starts_with('.') || SOURCE_FOLDERS.contains(&first))
    });
    mentioned.unwrap_or(path)
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || drive_length(path) > 0
}

pub fn is_directory(path: &str) -> bool {
    let name = last_segment(path);
    path.ends_with('/') || !(name.contains('.') || is_known_file_name(name))
}

pub fn is_folder_or_glob(path: &str) -> bool {
    is_directory(path) || path.contains('*')
}

fn drive_length(path: &str) -> usize {
    match path.as_bytes() {
        [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => 2,
        _ => 0,
    }
}

fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Cuts `:12-40`, `::{a,b}`, `:run()` and `#L3`, but not the `:id` of a route.
fn without_location(word: &str) -> &str {
    let bytes = word.as_bytes();
    let cuts = |&at: &usize| match bytes[at] {
        b':' => bytes[at - 1] != b'/',
        b'#' => last_segment(&word[..at]).contains('.'),
        _ => false,
    };
    &word[..(drive_length(word) + 1..bytes.len())
        .find(cuts)
        .unwrap_or(bytes.len())]
}

fn is_path(path: &str, setting: Setting) -> bool {
    let rest = relative(&path[drive_length(path)..]);
    let is_foreign =
        |c: char| c.is_control() || "=;|:".contains(c) || (c == '?' && setting != Setting::Slot);
    if !rest.contains(char::is_alphanumeric)
        || rest.contains(is_foreign)
        || rest.starts_with(['~', '%', '!', '^'])
    {
        return false;
    }
    if rest.contains(',') && !rest.contains(['{', ' ']) {
        return false;
    }
    if rest.starts_with("--") || rest.contains("()") || rest.contains("('") || rest.contains("(\"")
    {
        return false;
    }
    if has_spaces(rest) && !is_spaced_name(rest, setting) {
        return false;
    }
    let Some((first, _)) = rest.split_once('/') else {
        return is_file_name(rest, setting);
    };
    if is_host(first) || (first.starts_with('$') && !first.contains(char::is_lowercase)) {
        return false;
    }
    // `a.go/b.go` offers a choice.
    let name = last_segment(rest);
    if extension(first).is_some_and(|ending| {
        !first.starts_with('.') && ending != "js" && extension(name) == Some(ending)
    }) {
        return false;
    }
    match extension(name) {
        // `lib/store.Open` is a symbol and `1.5/2.0` a pair of numbers.
        Some(ending) => {
            is_known_ending(ending) || is_plausible(ending) || name.contains(['*', '{'])
        }
        None => is_known_file_name(name) || is_folder(path, first, setting),
    }
}

fn is_folder(path: &str, first: &str, setting: Setting) -> bool {
    let is_usual = SOURCE_FOLDERS.contains(&first) || (first.starts_with('.') && first != "..");
    let is_route =
        path.starts_with('/') && !(is_usual && (path.ends_with('/') || setting == Setting::Slot));
    let is_module = first.starts_with('@');
    let is_words = !path.contains(char::is_lowercase);
    let is_marked = path.ends_with(['/', '*']) || setting >= Setting::Code;
    !is_route && !is_module && !is_words && (is_usual || is_marked)
}

fn is_file_name(name: &str, setting: Setting) -> bool {
    if is_known_file_name(name)
        || name
            .split_once('.')
            .is_some_and(|(stem, _)| is_known_file_name(stem))
    {
        return true;
    }
    match name.rsplit_once('.') {
        // `.gitignore` is a file, `.md` a kind of file and `.NET` neither.
        Some(("", rest)) => {
            !is_known_ending(rest)
                && !matches!(rest, "exe" | "dll" | "zip" | "jar" | "deb" | "dmg" | "app")
                && rest.len() > 2
                && rest.starts_with(char::is_lowercase)
                && (setting == Setting::Slot || is_settings_name(rest))
        }
        // `.test.ts` and `.styles.ts` are endings.
        Some((stem, "ts" | "tsx" | "js" | "jsx")) if stem.starts_with('.') => {
            is_settings_name(&stem[1..])
        }
        Some((stem, _)) if stem.starts_with('.') => !matches!(stem, ".test" | ".spec" | ".d" | "."),
        Some((stem, "js")) if setting != Setting::Code && PRODUCTS.contains(&stem) => false,
        Some((_, ending)) => {
            is_known_ending(ending)
                || ending
                    .trim_matches(['{', '}'])
                    .split(',')
                    .all(is_known_ending)
        }
        None => false,
    }
}

/// Tells `.npmrc` from the class `.summary-card` and the enum case `.ready`.
fn is_settings_name(name: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "rc",
        "ignore",
        "config",
        "version",
        "versions",
        "attributes",
        "keep",
        "env",
        "modules",
        "rules",
        "format",
        "tidy",
        "profile",
        "access",
        "map",
        "mark",
        "jekyll",
    ];
    name.starts_with("git") || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn extension(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(_, ending)| ending)
}

fn is_plausible(ending: &str) -> bool {
    let is_plain =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-_".contains(&byte);
    ending == "R"
        || (ending.starts_with(char::is_alphabetic)
            && ending.len() <= 16
            && ending.bytes().all(is_plain))
}

fn is_host(segment: &str) -> bool {
    !segment.starts_with('.')
        && matches!(
            extension(segment),
            Some("com" | "org" | "net" | "io" | "dev" | "ai")
        )
}

/// Spaces after the commas of `{a, b}` do not count.
fn has_spaces(path: &str) -> bool {
    path.contains(' ') && (!path.contains('{') || path.replace(", ", ",").contains(' '))
}

/// `docs/Release notes.md`, but not `node run.js` or `a.js and b.js`.
fn is_spaced_name(path: &str, setting: Setting) -> bool {
    let words: Vec<&str> = path.split(' ').collect();
    let Some((last, others)) = words.split_last() else {
        return false;
    };
    let has_ending =
        |word: &str| extension(word.trim_end_matches(',')).is_some_and(is_known_ending);
    let is_separate =
        |word: &&str| has_ending(word) || word.ends_with(['/', ',']) || word.starts_with("--");
    let is_command = Words::of([words[0]]).is(COMMAND) || words[0].starts_with('/');
    let is_expected = words[0].contains('/') || setting == Setting::Slot;
    setting >= Setting::Code
        && is_expected
        && !is_command
        && has_ending(last)
        && !others.iter().any(is_separate)
}
