//! Chooses the commit that a plan is compared with.

use super::notes;
use super::session::Session;
use crate::backlog::item::Item;
use crate::disk::Text;
use crate::error::{Error, ErrorCode, Note, Result};
use crate::git::{Hash, ObjectId};
use crate::plan::{self, MAX_DOCUMENT_BYTES};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum BaselineSource {
    Option,
    Meta,
    #[default]
    DocumentCommit,
}

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Baseline {
    /// Null when there is no repository to look in.
    pub commit: Option<String>,
    pub source: BaselineSource,
    /// Whether HEAD descends from it.
    pub is_ancestor: Option<bool>,
}

pub struct Chosen {
    pub commit: ObjectId,
    pub source: BaselineSource,
    /// Why the real baseline is unknown, and this one only good for a hint.
    pub doubt: Option<Note>,
}

pub fn choose(session: &Session, item: &Item, since: Option<&str>, recorded: Option<&str>) -> Result<Chosen> {
    let repository = &session.repository;
    if let Some(revision) = since {
        let commit = repository.resolve(revision)?.ok_or_else(|| {
            let cause = format!("\"{revision}\" names no commit in {}.", repository.root().display());
            Error::new(
                ErrorCode::UnknownRevision,
                cause,
                "Check the spelling of since (--since), or fetch that revision.",
            )
        })?;
        return Ok(Chosen { commit, source: BaselineSource::Option, doubt: None });
    }
    let mut doubt = match recorded.map(|text| (text, Hash::parse(text))) {
        None => None,
        Some((text, None)) => Some(notes::malformed_hash(text)),
        Some((text, Some(hash))) => match repository.find_commit(&hash)? {
            Some(commit) => return Ok(Chosen { commit, source: BaselineSource::Meta, doubt: None }),
            None if repository.shallow_boundary().is_empty() => Some(notes::hash_lost(text)),
            None => Some(notes::shallow_clone(&format!("the recorded commit {text}"))),
        },
    };
    let written = document_commit(session, item)?;
    // Where history is cut off every file looks new, however old it is.
    let is_cut_off = written.is_some_and(|commit| repository.shallow_boundary().contains(&commit));
    if is_cut_off && doubt.is_none() {
        doubt = Some(notes::shallow_clone("the commit in which the plan was written"));
    }
    Ok(Chosen { commit: written.unwrap_or(session.head), source: BaselineSource::DocumentCommit, doubt })
}

/// The last commit that changed which paths the document lists.
fn document_commit(session: &Session, item: &Item) -> Result<Option<ObjectId>> {
    let file = item.document.as_ref().or(item.meta.as_ref());
    let Some(path) = file.and_then(|file| session.path_of(file)) else { return Ok(None) };
    let listed = |blob: ObjectId| -> Result<BTreeSet<String>> {
        let text = session.repository.blob(blob, MAX_DOCUMENT_BYTES)?.and_then(Text::decode);
        let entries = text.map(|text| plan::read(&text.content).entries).unwrap_or_default();
        Ok(entries.into_iter().map(|entry| entry.path.trim_end_matches('/').to_owned()).collect())
    };
    let versions = session.repository.versions(session.head, &path)?;
    for (commit, change) in &versions {
        match (change.old, change.new) {
            // Deleted in HEAD and written again since.
            (_, None) => return Ok(None),
            (Some(old), Some(new)) if old == new || listed(old)? == listed(new)? => {}
            _ => return Ok(Some(*commit)),
        }
    }
    Ok(versions.last().map(|(commit, _)| *commit))
}
