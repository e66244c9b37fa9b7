//! The check of one task against its design.

use super::cache;
use super::difference::{self, DesignDifference};
use super::freshness::{self, Ttl};
use super::json::{self, Json};
use super::policy::{self, Action, Decision};
use super::task::{Extraction, PENDING_KEYS, Stored, Task};
use super::volatile::Ignore;
use crate::error::{Error, ErrorCode, Note, NoteCode, Result};
use crate::wire;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use std::path::PathBuf;

pub struct Settings {
    pub ttl: Ttl,
    pub cache_folder: PathBuf,
    pub ignore: Ignore,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DesignCheckResult {
    pub action: Outcome,
    /// Also true while an earlier change is not accepted.
    pub changed: bool,
    /// The new `design_extraction`; after an error, the old one.
    #[schemars(with = "Option<Extraction>")]
    pub fresh_metadata: Option<Map<String, Value>>,
    /// Null after an error.
    pub state_result: Option<Decision>,
    pub old_hash: Option<String>,
    pub new_hash: Option<String>,
    pub changes_truncated: bool,
    pub notes: Vec<Note>,
    /// At most 50.
    pub changes: Vec<DesignDifference>,
    /// Whether the extractor gave a design.
    pub extracted: bool,
    pub message: String,
    /// With `action: 'error'`: the same message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// With `action: 'error'`, like `cause` and `remedy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<ErrorCode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// The members of the section that this check set.
    #[serde(skip)]
    pub updates: Vec<(&'static str, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Outcome {
    Error,
    #[serde(untagged)]
    Decided(Action),
}

/// Fetches the design if that is needed, and judges it.
pub fn check(stored: &Stored, settings: &Settings, fetch: impl FnOnce(&str) -> Result<String>) -> DesignCheckResult {
    judge(stored, &stored.task.url_to_extract(settings.ttl).map(fetch), settings)
}

/// `fetched` is the design's JSON text, if it was asked for. A failure is a result like any other.
pub fn judge(stored: &Stored, fetched: &Option<Result<String>>, settings: &Settings) -> DesignCheckResult {
    let mut result = DesignCheckResult::undecided(stored);
    let text = fetched.as_ref().map(|text| text.as_deref().map_err(Clone::clone)).transpose();
    if let Err(error) = text.and_then(|text| result.decide(&stored.task, text, settings)) {
        // What an extractor threw is passed on in its own words.
        let message = if error.code == ErrorCode::ExtractorFailed { error.cause.clone() } else { error.to_string() };
        (result.code, result.cause, result.remedy) = (Some(error.code), Some(error.cause), Some(error.remedy));
        (result.error, result.message) = (Some(message.clone()), message);
    }
    result
}

impl DesignCheckResult {
    fn undecided(stored: &Stored) -> Self {
        Self {
            action: Outcome::Error,
            changed: false,
            fresh_metadata: stored.section.clone(),
            state_result: None,
            old_hash: stored.task.design_extraction.extraction_hash.clone(),
            new_hash: None,
            changes_truncated: false,
            notes: Vec::new(),
            changes: Vec::new(),
            extracted: false,
            message: String::new(),
            error: None,
            code: None,
            cause: None,
            remedy: None,
            updates: Vec::new(),
        }
    }

    fn decide(&mut self, task: &Task, fetched: Option<&str>, settings: &Settings) -> Result<()> {
        let stored = &task.design_extraction;
        let mut has_changed = false;
        match (task.url(), fetched) {
            (Some(url), Some(text)) => has_changed = self.compare(task, url, json::parse(text)?, settings)?,
            (Some(_), None) => {}
            (None, _) => {
                let cause = "The task has no design_url, so nothing was checked.";
                self.notes.push(Note::new(NoteCode::NoDesignUrl, cause, "Add one if it follows a design."));
            }
        }
        self.new_hash = self.new_hash.take().or(stored.extraction_hash.clone());
        if stored.pending_action.is_some() && stored.pending_old_hash.is_some() {
            self.old_hash = stored.pending_old_hash.clone();
        }
        // A demand follows the task into a new state, but no state clears it.
        let action = match (Action::on_change_in(task.status.as_deref().unwrap_or_default()), &stored.pending_action) {
            (Action::SilentRefresh, Some(pending)) => Action::pending(pending),
            (action, pending) if has_changed || pending.is_some() => action,
            _ => Action::Nothing,
        };
        if has_changed && action.needs_person() {
            let demand = [wire::name(action), self.old_hash.clone().unwrap_or_default()];
            self.updates.extend(PENDING_KEYS.into_iter().zip(demand));
        }
        for (key, value) in &self.updates {
            self.fresh_metadata.get_or_insert_default().insert((*key).to_owned(), value.as_str().into());
        }
        let decision = policy::decide(action, self.old_hash.as_deref(), self.new_hash.as_deref());
        (self.action, self.changed) = (Outcome::Decided(action), action != Action::Nothing);
        (self.message, self.state_result) = (decision.message.clone(), Some(decision));
        Ok(())
    }

    /// Whether the design differs from the stored extraction. Also brings the cache up to date.
    fn compare(&mut self, task: &Task, url: &str, design: Json, settings: &Settings) -> Result<bool> {
        if design == Json::Scalar("null".into()) {
            let remedy = "Check the URL and the access to it.";
            return Err(Error::new(ErrorCode::EmptyDesign, "The extractor returned no design.", remedy));
        }
        let (stored_hash, folder) = (task.design_extraction.extraction_hash.as_deref(), &settings.cache_folder);
        let defaults = Ignore::new(&[])?;
        // The stored hash may be of the unfiltered design, or from before a rule was added.
        let has_stored_hash = |design: &Json| {
            let is = |form: &Json| !policy::has_changed(stored_hash, &form.hash());
            is(&filtered(design, &settings.ignore)) || is(design) || is(&filtered(design, &defaults))
        };
        let essence = filtered(&design, &settings.ignore);
        let differences_from = |cached: &Json| {
            has_stored_hash(cached).then(|| difference::between(&filtered(cached, &settings.ignore), &essence))
        };
        let found = if has_stored_hash(&design) {
            Some((Vec::new(), false))
        } else {
            cache::find(task.former_url().unwrap_or(url), folder, differences_from)
        };
        let has_changed = found.as_ref().is_none_or(|(differences, _)| !differences.is_empty());
        if found.is_none() {
            let cause = "The design that the task was based on is not in the cache, so the changes cannot be listed.";
            self.notes.push(Note::new(NoteCode::NoCachedDesign, cause, "Compare the versions in the design tool."));
        }
        (self.changes, self.changes_truncated) = found.unwrap_or_default();

        let is_different = |cached: &Json| filtered(cached, &settings.ignore) != essence;
        let invalidated = task.former_url().map(|former| cache::invalidate(former, folder)).transpose();
        if let Err(error) = invalidated.and(cache::record(url, folder, &design, is_different)) {
            self.notes.push(Note::new(NoteCode::CacheNotWritten, error.cause, error.remedy));
        }

        let hash = essence.hash();
        (self.new_hash, self.extracted) = (Some(hash.clone()), true);
        self.updates =
            vec![("design_url", url.to_owned()), ("extracted_at", freshness::now()), ("extraction_hash", hash)];
        Ok(has_changed)
    }
}

fn filtered<'a>(design: &Json<'a>, ignore: &Ignore) -> Json<'a> {
    let mut copy = design.clone();
    ignore.apply(&mut copy);
    copy
}
