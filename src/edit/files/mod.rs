//! The files of a request as its edits leave them, in memory until all are written.

use super::diff::{Diff, Sides};
use super::find::squeeze;
use super::open::{OpenFile, SafePath};
use super::order::{self, Write};
use super::outcome::{EditResult, Outcome};
use super::request::{Action, Budget, Completion, Edit, Spelling, is_empty_blob};
use super::{draft::Draft, guards};
use crate::base::deadline::Deadline;
use crate::base::disk::{self, Expected, Replacement};
use crate::base::error::{Error, ErrorCode, Result};
use crate::impact::Edited;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// One path, with the file that was there and the one that is to be.
struct Slot {
    before: Option<OpenFile>,
    now: Option<OpenFile>,
}

impl Slot {
    fn is_changed(&self) -> bool {
        match (&self.before, &self.now) {
            (Some(before), Some(now)) if before.origin == now.origin => {
                now.draft.is_changed() || before.is_executable() != now.is_executable()
            }
            (before, now) => before.is_some() || now.is_some(),
        }
    }
}

#[derive(Default)]
pub struct Files {
    slots: BTreeMap<SafePath, Slot>,
}

pub fn require_hash(edit: &Edit, actual: Option<&str>) -> Result<()> {
    match edit
        .expected_hash
        .as_deref()
        .map(|expected| expected.trim().trim_start_matches("sha256:"))
    {
        Some(expected) if !actual.is_some_and(|actual| expected.eq_ignore_ascii_case(actual)) => {
            Err(Error::new(
                ErrorCode::Changed,
                format!(
                    "The content's SHA-256 is {}, not expectedHash.",
                    actual.unwrap_or("that of no file")
                ),
                "Read it again and repeat the edit.",
            ))
        }
        _ => Ok(()),
    }
}

impl Files {
    fn slot(&mut self, path: &SafePath) -> Result<&mut Slot> {
        if !self.slots.contains_key(path) {
            let before = path
                .absolute
                .symlink_metadata()
                .is_ok()
                .then(|| OpenFile::read(path))
                .transpose()?;
            self.slots.insert(
                path.clone(),
                Slot {
                    now: before.clone(),
                    before,
                },
            );
        }
        self.slots
            .get_mut(path)
            .ok_or_else(|| Error::internal("a file was lost"))
    }

    fn file(&mut self, path: &SafePath) -> Result<&mut OpenFile> {
        disk::require_writable(&path.absolute)?;
        self.slot(path)?
            .now
            .as_mut()
            .ok_or_else(|| Error::gone(&path.absolute))
    }

    /// `to` is where a move or a copy leads.
    pub fn apply(
        &mut self,
        edit: &Edit,
        path: &SafePath,
        to: Option<&SafePath>,
        budget: &Budget,
        deadline: &Deadline,
    ) -> Result<EditResult> {
        let slot = self.slot(path)?;
        let (exists, hash) = (
            slot.now.is_some(),
            slot.now.as_ref().and_then(|file| file.hash.clone()),
        );
        require_hash(edit, hash.as_deref())?;
        let mut report = match (&edit.action, to) {
            (Action::Create { overwrite }, _) => self.create(path, edit, *overwrite)?,
            (Action::Append, _) if !exists => self.create(path, edit, false)?,
            (Action::Replace | Action::Append, _) => {
                replace(self.file(path)?, edit, &path.relative, budget, deadline)?
            }
            (Action::Delete { content, blob }, _) => {
                self.delete(path, content.as_deref(), blob.as_deref(), edit)?
            }
            (Action::Move { overwrite, .. }, Some(to)) => self.move_to(path, to, *overwrite)?,
            (Action::Copy { .. }, Some(to)) => {
                let copy = self
                    .slot(path)?
                    .before
                    .clone()
                    .ok_or_else(|| Error::gone(&path.absolute))?;
                self.vacant(to, false)?.now = Some(copy);
                EditResult::matched(None, 0)
            }
            _ => self.file(path).map(|_| EditResult::matched(None, 0))?,
        };
        if let Some(is_executable) = edit.is_executable {
            let file = self.file(path)?;
            file.permissions = disk::with_executable(file.permissions.take(), is_executable);
        }
        for candidate in &mut report.candidates {
            candidate.path = Some(path.relative.clone());
        }
        Ok(EditResult {
            file_hash: hash,
            ..report
        })
    }

    fn create(&mut self, path: &SafePath, edit: &Edit, overwrite: bool) -> Result<EditResult> {
        let old = self
            .slot(path)?
            .now
            .as_ref()
            .filter(|file| !file.is_binary())
            .map(|file| file.draft.text());
        if old == Some(&edit.replacement) {
            return Ok(EditResult::already_applied(None));
        }
        if let Some(error) = old
            .filter(|_| overwrite && !edit.force)
            .and_then(|old| guards::elision(edit, old))
        {
            return Err(error);
        }
        let slot = self.vacant(path, overwrite)?;
        match slot
            .now
            .as_mut()
            .filter(|old| old.check_replacement(&edit.replacement).is_ok())
        {
            Some(old) => old.draft.overwrite(edit.replacement.clone()),
            None => {
                let mut file = OpenFile::new(edit.replacement.clone(), edit.spelling);
                // A file that left this path takes its mode with it.
                let vacated = slot.before.as_ref().and_then(|_| disk::usual_permissions());
                file.permissions = slot.now.take().map_or(vacated, |old| old.permissions);
                slot.now = Some(file);
            }
        }
        Ok(EditResult::matched(None, 0))
    }

    fn delete(
        &mut self,
        path: &SafePath,
        shown: Option<&str>,
        blob: Option<&str>,
        edit: &Edit,
    ) -> Result<EditResult> {
        let file = self.file(path)?;
        if edit.spelling == Spelling::Bytes {
            file.read_as_bytes(false);
        }
        let visible = |text: &str| squeeze(text.trim_start_matches('\u{feff}'));
        let is_empty = !file.is_binary() && file.draft.text().is_empty();
        let is_as_shown = match (shown, blob) {
            (Some(""), _) => is_empty,
            (Some(shown), _) => !file.is_binary() && visible(shown) == visible(file.draft.text()),
            (None, Some(blob)) if is_empty_blob(blob) => is_empty,
            (None, Some(blob)) => file.is_blob(blob) && !file.draft.is_changed(),
            (None, None) => true,
        };
        if !is_as_shown && !edit.force {
            let cause = format!(
                "{} does not hold the lines that the patch deletes.",
                path.relative
            );
            return Err(Error::new(
                ErrorCode::NotFound,
                cause,
                "Read it again, or delete it without showing its lines.",
            ));
        }
        self.slot(path)?.now = None;
        Ok(EditResult::matched(None, 0))
    }

    fn move_to(&mut self, from: &SafePath, to: &SafePath, overwrite: bool) -> Result<EditResult> {
        if self.slot(from)?.now.is_none() && self.slot(to)?.now.is_some() {
            let cause = format!(
                "{} does not exist, and {} does.",
                from.relative, to.relative
            );
            return Err(Error::new(
                ErrorCode::PathNotFound,
                cause,
                "If it was moved already, leave the move out.",
            ));
        }
        self.file(from)?;
        if from != to {
            self.vacant(to, overwrite)?;
            let file = self.slot(from)?.now.take();
            self.slot(to)?.now = file;
        }
        Ok(EditResult::matched(None, 0))
    }

    /// A place that a file may be put in.
    fn vacant(&mut self, path: &SafePath, overwrite: bool) -> Result<&mut Slot> {
        let later = self
            .slots
            .range(path..)
            .skip_while(|(other, _)| *other == path);
        let mut beneath = later.take_while(|(other, _)| other.absolute.starts_with(&path.absolute));
        if let Some((inside, _)) = beneath.find(|(_, slot)| slot.now.is_some()) {
            let cause = format!("{} is the folder of {}.", path.relative, inside.relative);
            return Err(Error::new(ErrorCode::NotAFile, cause, "Name another path."));
        }
        for (folder, relative) in path
            .absolute
            .ancestors()
            .skip(1)
            .zip(crate::base::paths::folders_above(&path.relative).rev())
        {
            let above = SafePath {
                absolute: folder.to_owned(),
                relative: relative.to_owned(),
            };
            if folder.is_file()
                || self
                    .slots
                    .get(&above)
                    .is_some_and(|slot| slot.now.is_some())
            {
                let remedy = "Name another path, or remove that file in a request of its own.";
                return Err(Error::new(
                    ErrorCode::NotAFolder,
                    format!("{relative} is a file, so it cannot hold {}.", path.relative),
                    remedy,
                ));
            }
        }
        disk::require_writable(&path.absolute)?;
        let slot = self.slot(path)?;
        if slot.now.is_some() && !overwrite {
            let remedy =
                "Edit that file, or delete it first. Outside a patch, overwrite allows this.";
            return Err(Error::new(
                ErrorCode::AlreadyExists,
                format!("{} exists already.", path.relative),
                remedy,
            ));
        }
        Ok(slot)
    }

    /// A diff that was cut between two hunks, or inside its last line, has the right counts. Its hash gives it away.
    pub fn require_complete(
        &self,
        edit: &Edit,
        path: &SafePath,
        report: &EditResult,
    ) -> Result<()> {
        let Some(Completion {
            blobs,
            is_doubtful,
            is_padded,
            lacks_last_break,
            last_line,
        }) = edit.completion.as_ref().filter(|_| !edit.force)
        else {
            return Ok(());
        };
        let Some(file) = self.slots.get(path).and_then(|slot| slot.now.as_ref()) else {
            return Ok(());
        };
        let is_result = |bytes: &[u8]| {
            crate::repo::git::blob_name(bytes).is_some_and(|name| name.starts_with(&blobs.new))
        };
        let bytes = file.bytes()?;
        let lacks_last_mark = bytes.strip_suffix(b"\n").is_some_and(is_result);
        let is_cut = match report.outcome {
            Outcome::Matched
                if *is_padded && !has_same_blank_end(file.draft.text(), &edit.replacement) =>
            {
                true
            }
            Outcome::Matched => {
                !is_result(&bytes) && (*is_doubtful || lacks_last_mark || file.is_blob(&blobs.old))
            }
            Outcome::NotFound => {
                (*is_doubtful || *is_padded || *lacks_last_break) && file.is_blob(&blobs.old)
            }
            _ => false,
        };
        if !is_cut {
            return Ok(());
        }
        let cause = format!(
            "The patch ends at line {last_line}, and does not give the {} that its index line names.",
            path.relative
        );
        let remedy = "Send all of it, with its last line break: it may have been cut off. \
            If you wrote or edited it, leave out its index line.";
        Err(Error::new(ErrorCode::InvalidPatch, cause, remedy))
    }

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
            });
        }
        Ok(order::safely(batch))
    }
}

/// A diff that names the file's content by its hash is git's own, and has no slips to guard against.
fn replace(
    file: &mut OpenFile,
    edit: &Edit,
    path: &str,
    budget: &Budget,
    deadline: &Deadline,
) -> Result<EditResult> {
    let blobs = edit.hunk.as_ref().and_then(|hunk| hunk.blobs.as_ref());
    let is_of_this_file = blobs.is_some_and(|blobs| file.is_blob(&blobs.old));
    let respelled;
    let edit = match edit.spelling {
        Spelling::Utf8 if is_of_this_file && file.draft.is_legacy => {
            let [target, replacement] = [&edit.target, &edit.replacement]
                .map(|text| disk::one_character_a_byte(text.as_bytes()));
            respelled = Edit {
                target,
                replacement,
                spelling: Spelling::Bytes,
                ..edit.clone()
            };
            &respelled
        }
        _ => edit,
    };
    if edit.spelling == Spelling::Bytes {
        file.read_as_bytes(is_of_this_file);
    }
    file.check_replacement(&edit.replacement)?;
    let exact = match blobs {
        Some(_) if is_of_this_file => file.draft.put(edit, deadline),
        Some(blobs) if !file.draft.is_changed() && file.is_blob(&blobs.new) => {
            Some(EditResult::already_applied(None))
        }
        _ => None,
    };
    Ok(exact.unwrap_or_else(|| file.draft.apply(edit, path, budget, deadline)))
}

/// Whether the text has the last visible line of a hunk, with as many blank lines after it.
fn has_same_blank_end(text: &str, hunk: &str) -> bool {
    let hunk: Vec<&str> = hunk.lines().map(str::trim).collect();
    let end = &hunk[hunk.iter().rposition(|line| !line.is_empty()).unwrap_or(0)..];
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    end.is_empty() || lines.windows(end.len()).any(|window| window == end)
}
