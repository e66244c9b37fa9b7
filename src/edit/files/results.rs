//! What the edited files come to: their texts, a diff, and the writes.

use super::{Files, Slot};
use crate::base::disk::{self, Expected, Replacement};
use crate::base::error::Result;
use crate::edit::diff::{Diff, Sides};
use crate::edit::draft::Draft;
use crate::edit::open::{OpenFile, SafePath};
use crate::edit::order::{self, Write};
use crate::impact::Edited;
use std::collections::BTreeSet;
use std::path::Path;

impl Files {
    /// Each text that was edited, by its path now and by the one that it had.
    pub fn edited(&mut self) -> impl Iterator<Item = (&str, &str, &mut Draft)> {
        let files = self
            .slots
            .iter_mut()
            .filter_map(|(path, slot)| Some((path.relative.as_str(), slot.now.as_mut()?)));
        let edited = files.filter(|(_, file)| file.draft.is_changed());
        edited.map(|(path, file)| {
            (
                path,
                file.origin.as_ref().map_or(path, |origin| &origin.relative),
                &mut file.draft,
            )
        })
    }

    /// Each changed path from `root`, with its text before the edits and after them.
    pub fn versions(&self, root: &Path) -> Vec<Edited> {
        let text = |file: &OpenFile| file.draft.text().trim_start_matches('\u{feff}').to_owned();
        let is_vacated = |origin: &&SafePath| {
            self.slots
                .get(origin)
                .is_some_and(|slot| slot.now.is_none())
        };
        let version = |(path, slot): (&SafePath, &Slot)| {
            let origin = slot
                .now
                .as_ref()
                .and_then(|file| file.origin.as_ref())
                .filter(is_vacated);
            Some(Edited {
                path: disk::relative_to(root, &path.absolute)?,
                before: slot.before.as_ref().map(text),
                after: slot.now.as_ref().map(text),
                moved_from: origin.and_then(|origin| disk::relative_to(root, &origin.absolute)),
            })
        };
        self.slots
            .iter()
            .filter(|(_, slot)| slot.is_changed())
            .filter_map(version)
            .collect()
    }

    /// `prefix` gives the place of `cwd` in its repository.
    pub fn write_diff(&self, diff: &mut Diff, prefix: impl FnOnce() -> String) {
        let changed = || self.slots.iter().filter(|(_, slot)| slot.is_changed());
        let (mut files, mut moved) = (Vec::new(), BTreeSet::new());
        for (path, Slot { before, now }) in changed() {
            let Some(now) = now else { continue };
            let source = now
                .origin
                .as_ref()
                .and_then(|origin| self.slots.get_key_value(origin));
            let moved_from = source.filter(|(origin, slot)| {
                before.is_none() && slot.now.is_none() && moved.insert(*origin)
            });
            let old = moved_from.map_or(
                before.as_ref().map(|file| (path, file)),
                |(origin, slot)| Some((origin, slot.before.as_ref()?)),
            );
            files.push(Sides::new(old, Some((path, now))));
        }
        for (path, slot) in
            changed().filter(|(path, slot)| slot.now.is_none() && !moved.contains(path))
        {
            files.push(Sides::new(
                slot.before.as_ref().map(|file| (path, file)),
                None,
            ));
        }
        diff.add_files(files, prefix);
    }

    /// What to write, in the order to write it.
    pub fn writes(&self) -> Result<Vec<Write<'_>>> {
        let mut batch = Vec::new();
        for (path, Slot { before, now }) in self.slots.iter().filter(|(_, slot)| slot.is_changed())
        {
            let expected = before
                .as_ref()
                .map(OpenFile::bytes)
                .transpose()?
                .map_or(Expected::Absent, Expected::Content);
            let origin = now
                .as_ref()
                .and_then(|file| file.origin.as_ref())
                .filter(|&origin| origin != path);
            let file = Replacement {
                path: path.absolute.clone(),
                expected,
                bytes: now.as_ref().map(OpenFile::bytes).transpose()?,
                permissions: now.as_ref().and_then(|file| file.permissions.clone()),
                holds_moved_content: origin.is_some(),
            };
            batch.push(Write {
                name: &path.relative,
                file,
                source: origin.map(|origin| &*origin.absolute),
                waits_for_removals: self.respellings.values().any(|new| new == path),
            });
        }
        Ok(order::safely(batch))
    }
}
