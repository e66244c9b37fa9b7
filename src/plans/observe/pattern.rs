//! What an entry stands for in a repository, before any changed path is looked at.

use super::starts::Starts;
use crate::base::paths::{self, PathIndex, composed};
use crate::base::{disk, windows};
use crate::plans::claims::WrittenPath;
use crate::repo::git::Repository;
use rustc_hash::FxHashMap;

pub struct Pattern {
    pub entry: usize,
    /// Composed, and without a final slash.
    pub text: String,
    /// It is known to start at the repository's root.
    pub is_whole: bool,
}

impl Pattern {
    pub fn new(
        number: usize,
        written: &WrittenPath,
        repository: &Repository,
        starts: &Starts,
    ) -> Self {
        let mut text = composed(written.path.trim_end_matches('/')).into_owned();
        for ellipsis in ["/.../", "/…/"] {
            if text.contains(ellipsis) {
                text = text.replace(ellipsis, "/**/");
            }
        }
        let fixed = if text.split('/').any(|segment| segment == "..") {
            let beside = starts
                .own
                .as_ref()
                .and_then(|own| disk::collapse(&format!("{own}/{text}")));
            let beside = beside.filter(|path| repository.on_disk(path).exists());
            disk::collapse(&format!("{}{text}", repository.prefix())).or(beside)
        } else if written.is_absolute {
            inside_repository(&text, repository)
        } else {
            without_project_folder(&text, repository)
        };
        match fixed {
            Some(text) => Self::whole(number, text),
            // `../../src/a.js` was written from the document's folder.
            None => Self {
                entry: number,
                text: without_drive(&text).trim_start_matches("../").to_owned(),
                is_whole: false,
            },
        }
    }

    pub fn whole(entry: usize, text: String) -> Self {
        Self {
            entry,
            text,
            is_whole: true,
        }
    }

    /// The names that every path which it covers has.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.text
            .split('/')
            .filter(|name| !name.contains(['*', '{', '<', '}', '>']))
    }

    /// Where it lies in the working tree, from the root.
    pub fn on_disk(&self, repository: &Repository, starts: &Starts) -> String {
        if self.is_whole || starts.first().is_empty() {
            return self.text.clone();
        }
        let beneath = format!("{}{}", starts.first(), self.text);
        let top = beneath.split(['*', '{', '<']).next().unwrap_or_default();
        if repository.on_disk(top).exists() {
            beneath
        } else {
            self.text.clone()
        }
    }
}

/// The numbers of the paths that a file, folder or glob holds.
pub fn within<'i>(place: &'i str, index: &'i PathIndex) -> impl Iterator<Item = usize> + 'i {
    let globs = as_glob(place).map(|glob| [format!("{glob}/**"), glob]);
    let names = place
        .split('/')
        .filter(|name| !name.contains(['*', '{', '<', '}', '>']));
    let candidates: Box<dyn Iterator<Item = usize>> = match index.candidates(names) {
        Some(numbers) => Box::new(numbers.iter().map(|&number| number as usize)),
        None => Box::new(0..index.paths().len()),
    };
    candidates.filter(move |&number| {
        let path = composed(&index.paths()[number]);
        path == place
            || paths::is_beneath(&path, place)
            || globs
                .iter()
                .flatten()
                .any(|glob| fast_glob::glob_match(glob, &*path))
    })
}

/// Looks for symbolic links in the working tree, at each place once.
#[derive(Default)]
pub struct Symlinks(FxHashMap<String, Option<bool>>);

impl Symlinks {
    /// Where a path that is or lies under a link leads. `Some(None)` if that is outside the repository.
    pub fn follow(&mut self, path: &str, repository: &Repository) -> Option<Option<String>> {
        let root = repository.root();
        for end in path
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([path.len()])
        {
            let look = || {
                root.join(&path[..end])
                    .symlink_metadata()
                    .ok()
                    .map(|found| found.is_symlink())
            };
            if (*self.0.entry(path[..end].to_owned()).or_insert_with(look))? {
                let link = root.join(&path[..end]);
                // A link whose file was deleted has no real path, and still names that file.
                let target = disk::real_path(&link)
                    .ok()
                    .or_else(|| Some(link.parent()?.join(link.read_link().ok()?)))?;
                let target = disk::resolve(&target.join(path[end..].trim_start_matches('/')));
                let inside = target
                    .strip_prefix(root)
                    .ok()
                    .and_then(|inside| disk::collapse(&disk::with_slashes(inside)));
                return Some(inside.map(|inside| composed(&inside).into_owned()));
            }
        }
        None
    }
}

/// The path in the repository that an absolute path names, perhaps through a link, or as it was
/// written in a clone elsewhere whose folder has the same name.
pub fn inside_repository(path: &str, repository: &Repository) -> Option<String> {
    let has_drive = windows::after_drive(path).is_some();
    let absolute = std::path::PathBuf::from(if has_drive {
        path.to_owned()
    } else {
        format!("/{path}")
    });
    let in_other_clone = || {
        let name = repository.root().file_name()?.to_str()?;
        let (_, inside) = path.split_once(&format!("/{name}/"))?;
        is_machine_path(path).then(|| inside.to_owned())
    };
    let as_written = || Some(windows::beneath(repository.root().to_str()?, path)?.to_owned());
    let inside = disk::relative_to(repository.root(), &disk::resolve(&absolute))
        .or_else(as_written)
        .filter(|inside| !inside.is_empty());
    // With the repository in `/app`, `/app/a.js` may as well be written from the repository's root.
    if repository.on_disk(path).exists() {
        None
    } else {
        inside.or_else(in_other_clone)
    }
}

/// `D:/a/b.js` is treated like `/a/b.js`. With its drive, git for Windows would refuse it.
fn without_drive(path: &str) -> &str {
    windows::after_drive(path).map_or(path, |rest| rest.trim_start_matches('/'))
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
        || [
            "Users",
            "home",
            "root",
            "mnt",
            "Volumes",
            "tmp",
            "var",
            "opt",
            "workspace",
            "workspaces",
        ]
        .contains(&first)
}

/// Only `*` and placeholders such as `{slug}` or `<name>` are wild: `[id]` is a folder's name.
pub fn as_glob(text: &str) -> Option<String> {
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
