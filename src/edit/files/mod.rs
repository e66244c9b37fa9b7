//! The files of a request as its edits leave them, in memory until all are written.

mod completion;
mod results;

use super::find::squeeze;
use super::guards;
use super::open::{OpenFile, SafePath};
use super::outcome::EditResult;
use super::request::{Action, Budget, Edit, Spelling, is_empty_blob};
use crate::base::deadline::Deadline;
use crate::base::disk;
use crate::base::error::{Error, ErrorCode, Result};
use std::collections::BTreeMap;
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
    /// The new name of each file whose letter case changes, where the file system takes both for one.
    respellings: BTreeMap<SafePath, SafePath>,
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

    /// Where the file is that the file system knows by this path.
    fn current(&self, path: &SafePath) -> SafePath {
        self.respellings.get(path).unwrap_or(path).clone()
    }

    /// Where to put a file that is to be called `written`. That differs from the path on disk only
    /// when a file of that name, in another letter case, has gone or is `leaving`.
    fn place_for(
        &mut self,
        path: &SafePath,
        written: &str,
        leaving: Option<&SafePath>,
    ) -> Result<SafePath> {
        let current = self.current(path);
        if self.slot(&current)?.now.is_some() && leaving != Some(&current) {
            return Ok(current);
        }
        let Some(respelled) = path.respelled(written) else {
            self.respellings.remove(path);
            return Ok(path.clone());
        };
        let empty = Slot {
            before: None,
            now: None,
        };
        self.slots.entry(respelled.clone()).or_insert(empty);
        self.respellings.insert(path.clone(), respelled.clone());
        Ok(respelled)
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
        let path = &match (&edit.action, &edit.path) {
            (Action::Create { .. }, Some(written)) => self.place_for(path, written, None)?,
            _ => self.current(path),
        };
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
            (
                Action::Move {
                    overwrite,
                    to: written,
                },
                Some(to),
            ) => {
                let to = self.place_for(to, written, Some(path))?;
                if to == *path {
                    require_same_folders(edit.path.as_deref().unwrap_or_default(), written)?;
                }
                self.move_to(path, &to, *overwrite)?
            }
            (Action::Copy { to: written }, Some(to)) => {
                let to = &self.place_for(to, written, None)?;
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
}

/// A move that changes only the letter case of a folder would leave the file where it is.
fn require_same_folders(from: &str, to: &str) -> Result<()> {
    let mut names = Path::new(from)
        .iter()
        .rev()
        .zip(Path::new(to).iter().rev())
        .skip(1);
    if names.any(|(old, new)| {
        old != new && old.to_string_lossy().to_lowercase() == new.to_string_lossy().to_lowercase()
    }) {
        return Err(Error::new(
            ErrorCode::AlreadyExists,
            format!("{to} is {from}, since this file system ignores letter case."),
            "Rename the folder itself, with git mv.",
        ));
    }
    Ok(())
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
