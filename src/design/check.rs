//! The check of one task against its design.

use super::cache;
use super::difference::{self, Difference};
use super::freshness::{self, Freshness, Ttl};
use super::json::{self, Json};
use super::policy::{self, Action, Decision};
use super::volatile::Ignore;
use crate::error::{Error, Note, Result};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::path::PathBuf;

/// The keys of `design_extraction` that hold a demand until it is accepted.
pub const PENDING_KEYS: [&str; 2] = ["pending_action", "pending_old_hash"];

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Task {
    #[serde(deserialize_with = "scalar")]
    status: Option<String>,
    #[serde(deserialize_with = "scalar")]
    design_url: Option<String>,
    design_extraction: Extraction,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Extraction {
    #[serde(deserialize_with = "scalar")]
    design_url: Option<String>,
    #[serde(deserialize_with = "scalar")]
    extracted_at: Option<String>,
    #[serde(deserialize_with = "scalar")]
    extraction_hash: Option<String>,
    #[serde(deserialize_with = "scalar")]
    pending_action: Option<String>,
    #[serde(deserialize_with = "scalar")]
    pending_old_hash: Option<String>,
}

/// YAML readers turn some hashes into numbers. Blank text counts as absent.
fn scalar<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(input)? {
        Value::String(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
        Value::Array(_) | Value::Object(_) => Err(serde::de::Error::custom("expected a string")),
        other => Ok(Some(other.to_string())),
    }
}

pub struct Settings {
    pub ttl: Ttl,
    pub cache_folder: PathBuf,
    pub ignore: Ignore,
}

pub struct Checked {
    pub decision: Decision,
    pub old_hash: Option<String>,
    pub new_hash: Option<String>,
    /// The members to set in `design_extraction`.
    pub updates: Vec<(&'static str, String)>,
    pub differences: Vec<Difference>,
    pub has_more_differences: bool,
    pub notes: Vec<Note>,
}

impl Task {
    fn url(&self) -> Option<&str> {
        self.design_url.as_deref().or(self.design_extraction.design_url.as_deref())
    }

    /// The URL that the stored hash was made from, if the task has since moved to another.
    fn former_url(&self) -> Option<&str> {
        self.design_extraction.design_url.as_deref().filter(|&stored| Some(stored) != self.url())
    }

    /// The URL to fetch, unless the stored extraction can be trusted.
    pub fn url_to_extract(&self, ttl: Ttl) -> Option<&str> {
        let stored = &self.design_extraction;
        let is_fresh = Freshness::of(stored.extracted_at.as_deref(), ttl) == Freshness::Fresh;
        self.url().filter(|_| !is_fresh || stored.extraction_hash.is_none() || self.former_url().is_some())
    }

    /// `fetched` is the design's JSON text, if [`Self::url_to_extract`] asked for it.
    pub fn check(&self, fetched: Option<&str>, settings: &Settings) -> Result<Checked> {
        let stored = &self.design_extraction;
        let mut checked = Checked {
            decision: policy::decide(Action::Nothing, None, None),
            old_hash: stored
                .pending_old_hash
                .clone()
                .filter(|_| stored.pending_action.is_some())
                .or(stored.extraction_hash.clone()),
            new_hash: stored.extraction_hash.clone(),
            updates: Vec::new(),
            differences: Vec::new(),
            has_more_differences: false,
            notes: Vec::new(),
        };
        let has_changed = match (self.url(), fetched) {
            (Some(url), Some(text)) => self.compare(url, json::parse(text)?, settings, &mut checked)?,
            (Some(_), None) => false,
            (None, _) => {
                checked.notes.push(Note::new(
                    "no-design-url",
                    "The task has no design_url, so nothing was checked.",
                    "Add one if it follows a design.",
                ));
                false
            }
        };
        // A demand follows the task into a new state, but no state clears it.
        let action = match (Action::on_change_in(self.status.as_deref().unwrap_or_default()), &stored.pending_action) {
            (Action::SilentRefresh, Some(pending)) => Action::pending(pending),
            (action, pending) if has_changed || pending.is_some() => action,
            _ => Action::Nothing,
        };
        if has_changed && action.needs_person() {
            checked.updates.extend(
                PENDING_KEYS.into_iter().zip([action.name().to_owned(), checked.old_hash.clone().unwrap_or_default()]),
            );
        }
        checked.decision = policy::decide(action, checked.old_hash.as_deref(), checked.new_hash.as_deref());
        Ok(checked)
    }

    /// Whether the design differs from the stored extraction. Also brings the cache up to date.
    fn compare(&self, url: &str, design: Json, settings: &Settings, checked: &mut Checked) -> Result<bool> {
        if design == Json::Scalar("null".into()) {
            return Err(Error::new(
                "EMPTY_DESIGN",
                "The extractor returned no design.",
                "Check the URL and the access to it.",
            ));
        }
        let (stored_hash, folder) = (self.design_extraction.extraction_hash.as_deref(), &settings.cache_folder);
        let defaults = Ignore::new(&[])?;
        // The stored hash may be of the unfiltered design, or from before a rule was added.
        let has_hash = |design: &Json, hash: Option<&str>| {
            let is = |form: &Json| !policy::has_changed(hash, &form.hash());
            is(&filtered(design, &settings.ignore)) || is(design) || is(&filtered(design, &defaults))
        };
        let essence = filtered(&design, &settings.ignore);
        let differences_from = |hash: Option<&str>| {
            let compare = |cached: &Json| {
                has_hash(cached, hash).then(|| difference::between(&filtered(cached, &settings.ignore), &essence))
            };
            cache::find(self.former_url().unwrap_or(url), folder, compare)
        };
        let found =
            if has_hash(&design, stored_hash) { Some((Vec::new(), false)) } else { differences_from(stored_hash) };
        let has_changed = found.as_ref().is_none_or(|(differences, _)| !differences.is_empty());
        if found.is_none() {
            let cause = "The design that the task was based on is not in the cache, so the changes cannot be listed.";
            checked.notes.push(Note::new("no-cached-design", cause, "Compare the versions in the design tool."));
        }
        (checked.differences, checked.has_more_differences) = found.unwrap_or_default();

        let file = cache::entry_path(url, folder);
        if cache::load(&file, |entry| Some(filtered(entry.member("data")?, &settings.ignore) != essence)) == Some(true)
        {
            cache::retire(&file);
        }
        let invalidated = self.former_url().map(|former| cache::invalidate(former, folder)).transpose();
        checked.notes.extend(
            invalidated
                .and(cache::save(&file, Some(url), &design))
                .err()
                .map(|error| Note::new("cache-not-written", error.cause, error.remedy)),
        );

        let hash = checked.new_hash.insert(essence.hash()).clone();
        checked.updates =
            vec![("design_url", url.to_owned()), ("extracted_at", freshness::now()), ("extraction_hash", hash)];
        Ok(has_changed)
    }
}

fn filtered<'a>(design: &Json<'a>, ignore: &Ignore) -> Json<'a> {
    let mut copy = design.clone();
    ignore.apply(&mut copy);
    copy
}
