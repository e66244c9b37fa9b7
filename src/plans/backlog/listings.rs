//! What each document lists, kept under the git directory by its content.

use crate::base::{digest, sealed};
use crate::plans::claims::{self, Listing};
use crate::repo::git::Repository;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// Raise the revision with any change to what a document is read to list.
const HEADER: &str = concat!(
    "blast-radius-native listings, revision 2, release ",
    env!("CARGO_PKG_VERSION"),
    ", sha256 "
);

type ByDigest = BTreeMap<String, Box<RawValue>>;

/// By default it keeps nothing.
#[derive(Default)]
pub struct Listings {
    file: Option<PathBuf>,
    known: ByDigest,
    used: Mutex<ByDigest>,
}

impl Listings {
    pub fn load(repository: &Repository) -> Self {
        let file = repository.private_folder().join("listing-cache");
        let known = sealed::load(&file, HEADER).and_then(|body| serde_json::from_slice(&body).ok());
        Self {
            file: Some(file),
            known: known.unwrap_or_default(),
            used: Mutex::default(),
        }
    }

    pub fn of(&self, text: &str) -> Listing {
        if self.file.is_none() {
            return claims::list(text);
        }
        let key = digest::sha256(text.as_bytes());
        let known = self.known.get(&key);
        let listing = known
            .and_then(|known| serde_json::from_str(known.get()).ok())
            .unwrap_or_else(|| claims::list(text));
        if let Some(json) = known.cloned().or_else(|| to_raw_value(&listing).ok()) {
            self.used
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(key, json);
        }
        listing
    }

    /// Only the documents of this run are kept, which bounds the size.
    pub fn save(&self) {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = self
            .file
            .as_ref()
            .filter(|_| used.keys().any(|key| !self.known.contains_key(key)))
            && let Ok(body) = serde_json::to_vec(&*used)
        {
            sealed::save(file, HEADER, &body);
        }
    }
}
