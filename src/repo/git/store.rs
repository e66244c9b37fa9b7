//! The folders that hold a repository's objects: its own, and those that it borrows from.

use super::id::ObjectId;
use super::loose;
use super::packs::{Object, Packs};
use std::fs;
use std::path::{Path, PathBuf};

/// Git follows alternates five deep. A repository with more folders than that is left to it.
const MAX_FOLDERS: usize = 6;

pub struct Store {
    folders: Vec<PathBuf>,
    packs: Packs,
}

impl Store {
    pub fn open(objects: PathBuf) -> Option<Self> {
        let mut folders = vec![objects];
        let mut done = 0;
        while let Some(folder) = folders.get(done) {
            folders.extend(alternates(folder)?);
            if folders.len() > MAX_FOLDERS {
                return None;
            }
            done += 1;
        }
        Some(Self {
            packs: Packs::open(&folders)?,
            folders,
        })
    }

    pub fn read(&self, id: ObjectId) -> Option<Object> {
        self.packs.read(id).or_else(|| {
            self.folders
                .iter()
                .find_map(|folder| loose::read(folder, id))
        })
    }

    pub fn read_packed(&self, id: ObjectId) -> Option<Object> {
        self.packs.read(id)
    }

    pub fn loose_size(&self, id: ObjectId) -> Option<usize> {
        self.folders
            .iter()
            .find_map(|folder| loose::size(folder, id))
    }

    /// Enough of the objects with this prefix to tell none from one, and one from several.
    pub fn starting_with(&self, prefix: &str) -> Option<Vec<ObjectId>> {
        let floor = ObjectId::parse(format!("{prefix:0<40}"))?;
        let mut found = self.packs.ids_from(floor.as_bytes().try_into().ok()?)?;
        found.retain(|id| id.to_string().starts_with(prefix));
        for folder in &self.folders {
            found.extend(loose::starting_with(folder, prefix)?);
        }
        Some(found)
    }
}

/// `None` for a list that only git can read, or that names a folder which is gone.
fn alternates(objects: &Path) -> Option<Vec<PathBuf>> {
    let list = match fs::read_to_string(objects.join("info/alternates")) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Some(Vec::new()),
        list => list.ok()?,
    };
    let mut folders = Vec::new();
    for line in list.split('\n') {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        folders.push(Some(objects.join(line)).filter(|folder| folder.is_dir())?);
    }
    Some(folders)
}
