//! Records HEAD as an item's baseline.

use super::item::{self, Item, META};
use super::recorded_hash;
use super::session::Session;
use crate::disk::{self, Text};
use crate::error::{Error, Result};
use std::path::Path;

pub struct Accepted {
    /// The file that holds the hash.
    pub file: String,
    pub commit: String,
    pub previous: Option<String>,
}

pub fn accept_item(path: &Path, cwd: Option<&Path>) -> Result<Accepted> {
    let directory = disk::working_directory(cwd)?;
    let item = Item::locate(&directory.join(path))?;
    let previous = item.read()?.recorded_hash;
    let commit = Session::for_item(&item, cwd)?.head.to_string();
    let (file, text, content) = match item.meta {
        Some(meta) => {
            let text = item::read_meta(&meta)?;
            let content = recorded_hash::into_json(&text.content, &meta, &commit)?;
            (meta, text, content)
        }
        None if item.is_folder => (item.path.join(META), Text::utf8(String::new()), recorded_hash::new_json(&commit)),
        None => {
            refuse_other_than_markdown(&item.path)?;
            let text = item::read_document(&item.path)?;
            let content = recorded_hash::into_front_matter(&text.content, &commit);
            (item.path, text, content)
        }
    };
    if content != text.content {
        disk::write_text(&file, &text, &content)?;
    }
    Ok(Accepted { file: disk::display_path(&directory, &file), commit, previous })
}

/// Front matter would break a source file that was named by mistake.
fn refuse_other_than_markdown(path: &Path) -> Result<()> {
    match path.extension().filter(|ending| !ending.eq_ignore_ascii_case("txt") && !item::is_markdown(path)) {
        None => Ok(()),
        Some(_) => Err(Error::new(
            "NOT_A_PLAN",
            format!("{} is not a markdown file.", path.display()),
            "Name a plan or an item folder.",
        )),
    }
}
