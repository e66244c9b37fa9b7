//! Which entry of a plan, if any, a changed path falls under.

use crate::disk;
use crate::error::Result;
use crate::git::{ObjectId, Repository};
use crate::plan::Entry;
use std::borrow::Cow;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// The commits in which an entry's meaning is looked up.
pub struct Place<'r> {
    pub repository: &'r Repository,
    pub commits: [ObjectId; 2],
}

/// Where an entry starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Anchor {
    Cwd,
    Root,
    Anywhere,
}

struct Pattern {
    /// Composed, and without a final slash.
    text: String,
    /// Looked up only when it matters, which is rare.
    anchor: Option<Anchor>,
}

struct Glob {
    entry: usize,
    /// Its longest literal part, for ruling a path out quickly.
    hint: String,
    /// For the path itself and for what is beneath it.
    forms: [String; 2],
}

/// A Bloom filter with one cheap hash.
struct NameFilter([bool; Self::SLOTS]);

impl NameFilter {
    const SLOTS: usize = 4096;

    fn new(patterns: &[Pattern]) -> Self {
        let mut slots = [false; Self::SLOTS];
        for name in patterns.iter().filter_map(|pattern| pattern.text.rsplit('/').next()) {
            slots[Self::slot(name.as_bytes())] = true;
        }
        Self(slots)
    }

    fn may_match(&self, path: &str) -> bool {
        path.as_bytes().split(|&byte| byte == b'/').any(|name| self.0[Self::slot(name)])
    }

    fn slot(name: &[u8]) -> usize {
        name.iter().fold(0usize, |hash, &byte| hash.wrapping_mul(31).wrapping_add(byte.into())) % Self::SLOTS
    }
}

pub struct Matcher<'r> {
    patterns: Vec<Pattern>,
    literals: HashMap<String, Vec<usize>>,
    globs: Vec<Glob>,
    /// The last segments of the entries. Most paths have none of them, and need no closer look.
    names: NameFilter,
    /// The most segments that any literal entry has.
    max_segments: usize,
    place: Option<Place<'r>>,
    folders: HashMap<String, Vec<String>>,
}

impl<'r> Matcher<'r> {
    /// Without a place, entries match as written.
    pub fn new(entries: &[Entry], place: Option<Place<'r>>) -> Self {
        let repository = place.as_ref().map(|place| place.repository);
        let patterns: Vec<Pattern> = entries.iter().map(|entry| Pattern::new(entry, repository)).collect();
        let (mut literals, mut globs) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (entry, Pattern { text, .. }) in patterns.iter().enumerate() {
            literals.entry(text.clone()).or_default().push(entry);
            if let Some(glob) = as_glob(text) {
                let hint = text.split(['*', '{', '<']).map(|part| part.rsplit(['}', '>']).next().unwrap_or(part));
                let hint = hint.map(|part| part.trim_matches('/')).max_by_key(|part| part.len()).unwrap_or_default();
                globs.push(Glob { entry, hint: hint.to_owned(), forms: [format!("{glob}/**"), glob] });
            }
        }
        let max_segments = patterns.iter().map(|pattern| pattern.text.split('/').count()).max().unwrap_or(0);
        let names = NameFilter::new(&patterns);
        Self { patterns, literals, globs, names, max_segments, place, folders: HashMap::new() }
    }

    /// The index of the entry that names the path most exactly.
    pub fn entry_for(&mut self, path: &str, is_submodule: bool) -> Result<Option<usize>> {
        let path = composed(path);
        if !is_submodule && !self.names.may_match(&path) && !self.globs.iter().any(|glob| path.contains(&glob.hint)) {
            return Ok(None);
        }
        let prefix = self.place.as_ref().map_or("", |place| place.repository.prefix());
        for (start, entry) in self.candidates(&path, is_submodule) {
            // A changed path exists in one of the commits, so an entry that names it under cwd does too.
            let is_under_cwd = path[..start] == *composed(prefix);
            let counts = match self.patterns[entry].anchor {
                None if is_under_cwd => true,
                _ => match self.anchor(entry)? {
                    Anchor::Cwd => is_under_cwd,
                    Anchor::Root => start == 0,
                    Anchor::Anywhere => true,
                },
            };
            if counts {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    /// The entries that fit the path from some segment on, each with where that segment starts.
    fn candidates(&self, path: &str, is_submodule: bool) -> Vec<(usize, usize)> {
        let mut starts = vec![0];
        if self.place.is_some() {
            starts.extend(path.match_indices('/').map(|(at, _)| at + 1));
        }
        let starts = || starts.iter().copied();
        let mut found = Vec::new();
        for start in starts() {
            let rest = &path[start..];
            for end in rest.match_indices('/').map(|(at, _)| at).chain([rest.len()]).take(self.max_segments) {
                let entries = self.literals.get(&rest[..end]).into_iter().flatten();
                found.extend(entries.map(|&entry| (rest.len() - end, start, entry)));
            }
        }
        found.sort_unstable();
        for glob in self.globs.iter().filter(|glob| path.contains(&glob.hint)) {
            let fits = |&start: &usize| glob.forms.iter().any(|form| fast_glob::glob_match(form, &path[start..]));
            found.extend(starts().filter(fits).map(|start| (0, start, glob.entry)));
        }
        // Git reports a submodule as one path, so a file listed inside it may have changed.
        if is_submodule {
            for (entry, pattern) in self.patterns.iter().enumerate() {
                let holds = |&start: &usize| {
                    pattern.text.strip_prefix(&path[start..]).is_some_and(|rest| rest.starts_with('/'))
                };
                found.extend(starts().filter(holds).map(|start| (0, start, entry)));
            }
        }
        found.into_iter().map(|(_, start, entry)| (start, entry)).collect()
    }

    fn anchor(&mut self, entry: usize) -> Result<Anchor> {
        if let Some(anchor) = self.patterns[entry].anchor {
            return Ok(anchor);
        }
        let text = self.patterns[entry].text.clone();
        let prefix = self.place.as_ref().map_or("", |place| place.repository.prefix());
        let anchor = if self.exists(&format!("{prefix}{text}"))? {
            Anchor::Cwd
        } else if self.exists(&text)? {
            Anchor::Root
        } else {
            Anchor::Anywhere
        };
        self.patterns[entry].anchor = Some(anchor);
        Ok(anchor)
    }

    /// A glob exists if its first wildcard segment matches something.
    fn exists(&mut self, path: &str) -> Result<bool> {
        let Some(place) = &self.place else { return Ok(false) };
        let wildcard = as_glob(path).and(path.find(['*', '{', '<'])).unwrap_or(path.len());
        let (folder, rest) = path.split_at(path[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let name = rest.split('/').next().unwrap_or(rest);
        if !self.folders.contains_key(folder) {
            let mut names = Vec::new();
            for commit in place.commits {
                names.extend(place.repository.names_in(commit, folder)?.iter().map(|name| composed(name).into_owned()));
            }
            names.sort_unstable();
            self.folders.insert(folder.to_owned(), names);
        }
        let names = &self.folders[folder];
        Ok(match as_glob(name) {
            Some(glob) => names.iter().any(|name| fast_glob::glob_match(&glob, name)),
            None => names.binary_search_by(|known| known.as_str().cmp(name)).is_ok(),
        })
    }
}

impl Pattern {
    fn new(entry: &Entry, repository: Option<&Repository>) -> Self {
        let written = composed(entry.path.trim_end_matches('/')).into_owned();
        let Some(repository) = repository else { return Self { text: written, anchor: Some(Anchor::Root) } };
        let fixed = if written.split('/').any(|segment| segment == "..") {
            disk::collapse(&format!("{}{written}", repository.prefix()))
        } else if entry.absolute {
            inside_repository(&written, repository)
        } else {
            without_project_folder(&written, repository)
        };
        match fixed {
            Some(text) => Self { text, anchor: Some(Anchor::Root) },
            // `../../src/a.js` was written from the document's folder.
            None => Self { text: written.trim_start_matches("../").to_owned(), anchor: None },
        }
    }
}

/// The path in the repository that an absolute path names, perhaps through a link, or as it was
/// written in a clone elsewhere whose folder has the same name.
pub fn inside_repository(path: &str, repository: &Repository) -> Option<String> {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    let absolute = std::path::PathBuf::from(if has_drive { path.to_owned() } else { format!("/{path}") });
    let in_other_clone = || {
        let name = repository.root().file_name()?.to_str()?;
        let (_, inside) = path.split_once(&format!("/{name}/"))?;
        is_machine_path(path).then(|| inside.to_owned())
    };
    let inside = disk::relative_to(repository.root(), &disk::resolve(&absolute)).filter(|inside| !inside.is_empty());
    // With the repository in `/app`, `/app/a.js` may as well be written from the repository's root.
    if repository.root().join(path).exists() { None } else { inside.or_else(in_other_clone) }
}

/// A drawn tree often starts with the folder of the repository itself.
fn without_project_folder(path: &str, repository: &Repository) -> Option<String> {
    let (first, rest) = path.split_once('/')?;
    let root = repository.root();
    let is_project = root.file_name()? == first && !root.join(first).exists();
    (is_project && root.join(rest.split('/').next()?).exists()).then(|| rest.to_owned())
}

/// Whether a path, without its leading slash, starts like one on somebody's disk.
pub fn is_machine_path(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or(path);
    first.ends_with(':')
        || ["Users", "home", "root", "mnt", "Volumes", "tmp", "var", "opt", "workspace", "workspaces"].contains(&first)
}

/// macOS and some editors write an accent as two code points.
fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Only `*` and placeholders such as `{slug}` or `<name>` are wild: `[id]` is a folder's name.
fn as_glob(text: &str) -> Option<String> {
    let (mut glob, mut is_wild, mut rest) = (String::new(), false, text);
    while let Some(c) = rest.chars().next() {
        let placeholder = match c {
            '{' => rest.find('}'),
            '<' => rest.find('>'),
            _ => None,
        };
        is_wild |= c == '*' || placeholder.is_some();
        if placeholder.is_none() && "[]{}?!\\".contains(c) {
            glob.push('\\');
        }
        glob.push(if placeholder.is_some() { '*' } else { c });
        rest = &rest[placeholder.map_or(c.len_utf8(), |end| end + 1)..];
    }
    is_wild.then_some(glob)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Evidence;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    fn matches(entry: &str, path: &str) -> bool {
        let entries = [Entry {
            path: entry.to_owned(),
            document: 0,
            line: 1,
            absolute: false,
            evidence: Evidence::Listed,
            details: Default::default(),
        }];
        Matcher::new(&entries, None).entry_for(path, false).unwrap().is_some()
    }

    #[test]
    fn entries_match_as_written() {
        for (entry, path, expected) in [
            ("src/a.js", "src/a.js", true),
            ("a.js", "src/a.js", false),
            ("src/", "src/deep/a.js", true),
            ("src", "src2/a.js", false),
            ("app/[id]/page.tsx", "app/i/page.tsx", false),
            ("app/[id]/*.tsx", "app/[id]/page.tsx", true),
            ("src/*.js", "src/deep/a.js", false),
            ("src/**/*.js", "src/a.js", true),
            ("**/a.js", "a.js", true),
            ("pkg/*/", "pkg/a/src/b.js", true),
            ("docs/{slug}/meta.json", "docs/one/meta.json", true),
            ("caf\u{e9}.md", "cafe\u{301}.md", true),
        ] {
            assert_eq!(matches(entry, path), expected, "{entry} on {path}");
        }
    }

    proptest! {
        #![proptest_config(seeded(512))]
        #[test]
        fn a_literal_entry_covers_itself_and_what_is_beneath(entry in "[ab\\[\\]?]{1,2}(/[ab]{1,2}){0,2}", path in "[ab\\[\\]]{1,2}(/[ab]{1,2}){0,3}") {
            prop_assert_eq!(matches(&entry, &path), path == entry || path.starts_with(&format!("{entry}/")));
        }
    }
}
