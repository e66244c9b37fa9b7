//! Writes every edited file, or none.

use super::draft::MAX_TEXT_BYTES;
use super::open::OpenFile;
use crate::digest;
use crate::disk::{self, Staged};
use crate::error::{Error, Result};

/// Fails with the path of the file that stopped it.
pub fn write_all(files: &[&OpenFile]) -> Result<(), (String, Error)> {
    write_with(files, Staged::commit)
}

fn write_with(files: &[&OpenFile], mut put_in_place: impl FnMut(Staged) -> Result<()>) -> Result<(), (String, Error)> {
    // What is likely to fail, such as a full disk, fails here, before any file is replaced.
    let stage = |file: &&OpenFile| {
        let staged = file.encode(file.draft.text()).and_then(|bytes| Staged::new(&file.path.absolute, &bytes));
        staged.map_err(|error| (file.path.relative.clone(), error))
    };
    let staged: Vec<Staged> = files.iter().map(stage).collect::<Result<_, _>>()?;
    for (index, (file, staged)) in files.iter().zip(staged).enumerate() {
        if let Err(mut error) = require_unchanged(file).and_then(|()| put_in_place(staged)) {
            for written in &files[..index] {
                let restored = written
                    .encode(&written.draft.original)
                    .and_then(|bytes| disk::write_atomic(&written.path.absolute, &bytes));
                if restored.is_err() {
                    error.cause += &format!(
                        " {} was already edited and could not be restored; the diff shows how.",
                        written.path.relative
                    );
                }
            }
            return Err((file.path.relative.clone(), error));
        }
    }
    Ok(())
}

fn require_unchanged(file: &OpenFile) -> Result<()> {
    if disk::read_capped(&file.path.absolute, MAX_TEXT_BYTES).is_ok_and(|bytes| digest::sha256(&bytes) == file.hash) {
        return Ok(());
    }
    Err(Error::new(
        "CHANGED",
        format!("{} changed after it was read.", file.path.relative),
        "Read it again and repeat the edit.",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::deadline::Deadline;
    use crate::edit::open::SafePath;
    use crate::edit::{Budget, Edit};
    use std::fs;

    /// Edits `a` and `b`, lets `meddle` run before each is put in place, and gives what is left.
    fn after(mut meddle: impl FnMut(&std::path::Path) -> Result<()>) -> (&'static str, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let root = disk::real_path(folder.path()).unwrap();
        let files = ["a", "b"].map(|name| {
            fs::write(root.join(name), "old").unwrap();
            let mut file = OpenFile::read(&SafePath::new(&root, name).unwrap()).unwrap();
            let edit = Edit { target: "old".into(), replacement: "new".into(), ..Edit::default() };
            assert!(
                file.draft
                    .apply(&edit, &Budget::default(), &Deadline::new(std::time::Instant::now(), f64::MAX))
                    .is_matched()
            );
            file
        });
        let (_, error) =
            write_with(&[&files[0], &files[1]], |staged| meddle(&root).and_then(|()| staged.commit())).unwrap_err();
        assert_eq!(root.read_dir().unwrap().count(), 2, "no temporary file is left");
        (error.code, ["a", "b"].map(|name| fs::read_to_string(root.join(name)).unwrap()).to_vec())
    }

    #[test]
    fn a_write_that_fails_midway_is_rolled_back() {
        let mut writes = 0..;
        let fail_second = |root: &std::path::Path| match writes.next() {
            Some(1) => Err(Error::writing(root, &std::io::ErrorKind::StorageFull.into())),
            _ => Ok(()),
        };
        assert_eq!(after(fail_second), ("WRITE_FAILED", vec!["old".into(), "old".into()]));
    }

    #[test]
    fn another_programs_change_is_a_conflict_and_survives() {
        let meddle = |root: &std::path::Path| disk::write_atomic(&root.join("b"), b"theirs");
        assert_eq!(after(meddle), ("CHANGED", vec!["old".into(), "theirs".into()]));
    }
}
