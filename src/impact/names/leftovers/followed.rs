//! In JavaScript and Python: names that meant something before the work, and surely mean nothing now.

use super::{Work, leftover};
use crate::base::parallel;
use crate::impact::names::meaning::{Meaning, Trail};
use crate::impact::names::view::{File, View, is_followed};
use crate::impact::result::Leftover;
use crate::source::uses::{Step, Uses};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Files define these for old platforms or by chance, and the platform's own is there once they stop.
#[rustfmt::skip]
const BUILT_IN: &[&str] = &[
    "fetch", "crypto", "performance", "structuredClone", "atob", "btoa", "process", "console", "require", "__dirname", "__filename",
    "window", "document", "name", "status", "event", "location", "URL", "Request", "Response", "Headers", "File", "Event", "Error",
    "Node", "Element", "Text", "Map", "Set", "Promise", "Record", "Omit", "Partial", "Awaited", "AbortController", "describe", "it", "test", "expect",
    "all", "any", "next", "open", "input", "range", "zip", "map", "filter", "format", "print", "id", "type", "list", "dict", "set", "str", "bytes",
    "min", "max", "sum", "dir", "hash", "exit", "anext", "aiter", "TimeoutError", "ConnectionError", "FileNotFoundError", "PermissionError",
];

pub fn leftovers(work: &Work) -> Vec<Leftover> {
    let edited: Vec<&str> = work
        .edited
        .iter()
        .filter(|file| file.takes_away() && is_followed(&file.path))
        .map(|file| file.path.as_str())
        .collect();
    let lost: BTreeSet<String> = parallel::map(&edited, |path| lost_by(work, path))
        .into_iter()
        .flatten()
        .collect();
    if lost.is_empty() {
        return Vec::new();
    }
    let mut words: Vec<&str> = lost
        .iter()
        .map(String::as_str)
        .filter(|name| *name != "default")
        .collect();
    if lost.contains("default") {
        words.extend(
            edited
                .iter()
                .map(|path| crate::impact::names::meaning::module_name(path)),
        );
    }
    let files = work.after.search(&words, is_followed);
    parallel::map(&files, |file| left_in(work, file, &lost)).concat()
}

fn lost_by(work: &Work, path: &str) -> Vec<String> {
    let Some((before, after)) = work
        .before
        .file(path)
        .zip(work.after.file(work.new_path(path)))
    else {
        return Vec::new();
    };
    let now = offered_by(&work.after, &after);
    offered_by(&work.before, &before)
        .into_iter()
        .filter(|name| !now.contains(name))
        .map(|(_, name)| name)
        .collect()
}

/// The names of a file, each with the way to reach it: by an import, from inside, or through an owner.
fn offered_by(view: &View, file: &Arc<File>) -> BTreeSet<(String, String)> {
    let mut names = BTreeSet::new();
    let (mut pending, mut seen) = (vec![Arc::clone(file)], BTreeSet::new());
    while let Some(module) = pending.pop() {
        let Some(uses) = module.uses().filter(|_| seen.insert(module.path.clone())) else {
            continue;
        };
        names.extend(
            uses.exports
                .iter()
                .map(|(name, _)| ("export".to_owned(), name.clone())),
        );
        names.extend(
            uses.bindings
                .iter()
                .filter(|binding| binding.is_top_level())
                .map(|binding| (String::new(), binding.name.clone())),
        );
        names.extend(
            uses.members
                .iter()
                .map(|member| (format!("{}.", member.owner), member.name.clone())),
        );
        for &star in &uses.stars {
            if let Meaning::Module(passed_on) = Trail::new(view).mention(&module, star) {
                pending.push(passed_on);
            }
        }
    }
    names
}

fn left_in(work: &Work, file: &Arc<File>, lost: &BTreeSet<String>) -> Vec<Leftover> {
    let Some(uses) = file.uses() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (id, mention) in uses
        .mentions
        .iter()
        .enumerate()
        .filter(|(_, mention)| lost.contains(&mention.name))
    {
        let name = &mention.name;
        let (message, is_certain) = match Trail::new(&work.after).mention(file, id) {
            Meaning::Missing { path, owner, name }
                if existed(work, &path, owner.as_deref(), &name) =>
            {
                match owner {
                    Some(owner) => (
                        format!("uses {owner}.{name}, which {path} no longer defines"),
                        is_called(file, mention.at + name.len()),
                    ),
                    None => (
                        format!("uses {name}, which {path} no longer provides"),
                        !is_tried(uses, &name),
                    ),
                }
            }
            Meaning::Unbound => match was_bound(work, file, name) {
                Some(is_module) => (
                    format!("uses {name}, which this file no longer defines"),
                    is_module && !BUILT_IN.contains(&name.as_str()),
                ),
                None => continue,
            },
            _ => continue,
        };
        found.push(leftover(file, mention.at, name, message, is_certain));
    }
    found
}

fn existed(work: &Work, path: &str, owner: Option<&str>, name: &str) -> bool {
    let (Some(file), trail) = (
        work.before.file(work.old_path(path)),
        Trail::new(&work.before),
    ) else {
        return false;
    };
    match owner {
        // A module that is gone is reported as a file.
        None => matches!(
            trail.export(&file, name),
            Meaning::Binding(..) | Meaning::Member(..) | Meaning::Foreign
        ),
        Some(owner) => {
            let class = file.uses().and_then(|uses| uses.top_level(owner));
            class.is_some_and(|place| trail.member(trail.binding(&file, place), name).is_found())
        }
    }
}

/// If the file had the name at its top, whether it keeps its names to itself.
fn was_bound(work: &Work, file: &File, name: &str) -> Option<bool> {
    let before = work.before.file(work.old_path(&file.path))?;
    let (uses, now) = (before.uses()?, file.uses()?);
    let binding = &uses.bindings[uses.top_level(name)?];
    // What was imported may be global now, as a test runner's names are.
    let is_import = binding
        .value
        .is_some_and(|value| !matches!(uses.mentions[value].step, Step::Scope));
    let is_python = file.path.ends_with(".py");
    (is_python || !is_import).then(|| {
        if is_python {
            !now.is_open && !file.source.uses("global")
        } else {
            now.is_module()
        }
    })
}

/// A field may be set from outside its class, or only be asked for.
fn is_called(file: &File, end: usize) -> bool {
    file.source
        .text
        .get(end..)
        .is_some_and(|rest| rest.starts_with('('))
}

fn is_tried(uses: &Uses, name: &str) -> bool {
    uses.mentions.iter().any(|mention| matches!(&mention.step, Step::Imported(import, imported) if imported == name && import.is_optional()))
}
