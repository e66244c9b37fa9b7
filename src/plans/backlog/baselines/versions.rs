//! Follows a document back through history, to the commit that first listed each of its entries.

use crate::base::disk;
use crate::base::error::Result;
use crate::base::paths;
use crate::plans::backlog::item::is_markdown;
use crate::plans::backlog::{Document, task_master};
use crate::plans::claims::{self, Entry, MAX_DOCUMENT_BYTES};
use crate::plans::document::{skeleton, with_line_feeds};
use crate::repo::changes::{self, Changed, Version, renames};
use crate::repo::git::ObjectId;
use crate::repo::{Moves, Session};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::Path;

/// Stands for the document itself, which every version of it "lists".
pub const WHOLE: &str = "";

/// One version of the document, and the entries that it shares with every later one.
struct Step<'e> {
    path: String,
    blob: ObjectId,
    /// The commit that made this version is no newer than this one.
    from: ObjectId,
    entries: Vec<Tracked<'e>>,
}

/// One of today's entries, as a version has it.
struct Tracked<'e> {
    entry: &'e str,
    path: String,
    line: u32,
    /// Of that line.
    text: String,
}

struct Tracking<'t> {
    session: &'t Session,
    today: &'t Document,
    follows_repairs: bool,
}

/// The entries that HEAD's version lacks are left out.
pub fn first_listed<'e>(
    session: &Session,
    document: &'e Document,
    with_whole: bool,
    follows_repairs: bool,
) -> Result<FxHashMap<&'e str, ObjectId>> {
    let mut commits = FxHashMap::default();
    let Some(path) = session.path_of(&document.path) else {
        return Ok(commits);
    };
    let Some(blob) = session.blob_in_head(&path)? else {
        return Ok(commits);
    };
    let lines: Vec<&str> = document.text.split('\n').collect();
    let mut entries = Vec::new();
    for entry in &document.listing.entries {
        let text = lines
            .get(entry.line as usize - 1)
            .copied()
            .unwrap_or_default();
        entries.push(Tracked {
            entry: bare(entry),
            path: bare(entry).to_owned(),
            line: entry.line,
            text: text.to_owned(),
        });
    }
    if with_whole {
        entries.push(Tracked {
            entry: WHOLE,
            path: String::new(),
            line: 0,
            text: String::new(),
        });
    }
    let tracking = Tracking {
        session,
        today: document,
        follows_repairs,
    };
    let entries = tracking.split(blob, entries)?.0;
    let mut steps = vec![Step {
        path: path.to_string(),
        blob,
        from: session.head,
        entries,
    }];
    while let Some(Step {
        path,
        blob,
        from,
        mut entries,
    }) = steps.pop()
    {
        let log = session.log_of(&path)?;
        let Some(touch) = log.last_write(&path, blob, from) else {
            commits.extend(entries.into_iter().map(|tracked| (tracked.entry, from)));
            continue;
        };
        let node = log.node(touch.commit);
        for (old, parent) in touch
            .old
            .iter()
            .zip(node.parents.iter().map(|&parent| log.node(parent).id))
        {
            let earlier = match old {
                _ if entries.is_empty() => None,
                Some(old) => Some((path.clone(), *old)),
                None if touch.old.len() == 1 => moved_from(session, parent, node.id, &path)?,
                None => None,
            };
            let Some((path, old)) = earlier else { continue };
            let kept;
            (kept, entries) = if old == blob {
                (entries, Vec::new())
            } else {
                tracking.split(old, entries)?
            };
            steps.extend((!kept.is_empty()).then_some(Step {
                path,
                blob: old,
                from: parent,
                entries: kept,
            }));
        }
        commits.extend(entries.into_iter().map(|tracked| (tracked.entry, node.id)));
    }
    Ok(commits)
}

impl Tracking<'_> {
    /// The entries that a version lists, perhaps by a longer or shorter path, and the others.
    fn split<'e>(
        &self,
        blob: ObjectId,
        entries: Vec<Tracked<'e>>,
    ) -> Result<(Vec<Tracked<'e>>, Vec<Tracked<'e>>)> {
        if matches!(&entries[..], [only] if only.entry == WHOLE) {
            return Ok((entries, Vec::new()));
        }
        let text = self
            .session
            .repository
            .blob(blob, MAX_DOCUMENT_BYTES)?
            .and_then(|bytes| disk::decode(&bytes));
        let mut text = with_line_feeds(&text.unwrap_or_default()).into_owned();
        if task_master::is_tasks_file(&self.today.path) {
            text = task_master::as_markdown(&text, &self.today.path).unwrap_or_default();
        }
        if text == self.today.text {
            return Ok((entries, Vec::new()));
        }
        let listed = claims::list(&text).entries;
        let lines: Vec<&str> = text.split('\n').collect();
        let mut by_name = FxHashMap::<&str, Vec<&Entry>>::default();
        for entry in &listed {
            by_name
                .entry(paths::name(bare(entry)))
                .or_default()
                .push(entry);
        }
        let still_listed: FxHashSet<String> =
            entries.iter().map(|tracked| tracked.path.clone()).collect();
        let mut kept = Vec::new();
        let mut others = Vec::new();
        for tracked in entries {
            let is_alike = |old: &&Entry| {
                paths::ends_with(bare(old), &tracked.path)
                    || paths::ends_with(&tracked.path, bare(old))
            };
            // A path that took another's place on a line that is otherwise the same was repaired, not planned anew.
            let was_replaced = |old: &&Entry| {
                self.follows_repairs
                    && old.line == tracked.line
                    && !still_listed.contains(bare(old))
                    && skeleton(lines[old.line as usize - 1]) == skeleton(&tracked.text)
            };
            let mut namesakes = by_name
                .get(paths::name(&tracked.path))
                .into_iter()
                .flatten()
                .copied();
            match (namesakes.find(is_alike), listed.iter().find(was_replaced)) {
                _ if tracked.entry == WHOLE => kept.push(tracked),
                (Some(old), _) => kept.push(Tracked {
                    line: old.line,
                    text: lines[old.line as usize - 1].to_owned(),
                    ..tracked
                }),
                (None, Some(old)) => kept.push(Tracked {
                    path: bare(old).to_owned(),
                    ..tracked
                }),
                (None, None) => others.push(tracked),
            }
        }
        Ok((kept, others))
    }
}

fn bare(entry: &Entry) -> &str {
    entry.path.trim_end_matches('/')
}

fn moved_from(
    session: &Session,
    parent: ObjectId,
    commit: ObjectId,
    path: &str,
) -> Result<Option<(String, ObjectId)>> {
    let moves = session.moves.get(commit, || moves(session, parent, commit));
    moves
        .as_ref()
        .as_ref()
        .map(|moves| moves.get(path).cloned())
        .map_err(Clone::clone)
}

/// A document that keeps its name counts as moved however much it changed, as when its tasks are ticked.
fn moves(session: &Session, parent: ObjectId, commit: ObjectId) -> Result<Moves> {
    let mut changes = session.repository.changes(parent, commit)?;
    changes.retain(|change| {
        (change.old.is_none() || change.new.is_none())
            && (is_markdown(Path::new(&change.path)) || change.path.ends_with(".txt"))
    });
    let changes = changes::merge(&session.repository, changes, []);
    let (gone, added): (Vec<&Changed>, Vec<&Changed>) =
        changes.iter().partition(|file| file.now == Version::Absent);
    let pairs = renames::pair(&session.repository, &session.fingerprints, &gone, &changes);
    let mut moves = Moves::default();
    for old in gone {
        let mut namesakes = added
            .iter()
            .copied()
            .filter(|new| paths::name(&new.path) == paths::name(&old.path));
        let only_namesake = || namesakes.next().xor(namesakes.next());
        if let (Some(new), Version::Blob(blob)) = (
            pairs.get(old.path.as_str()).copied().or_else(only_namesake),
            old.before,
        ) {
            moves
                .entry(new.path.clone())
                .or_insert((old.path.clone(), blob));
        }
    }
    Ok(moves)
}
