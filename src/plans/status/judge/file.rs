//! Judges one changed file of a plan.

use super::blame::Blame;
use super::comparison::Comparison;
use super::discrepancy::Discrepancy;
use super::finding::Evidence;
use super::finding::FindingKind::{self, *};
use super::plan::Plan;
use super::ranges::Range;
use super::watched::{Watched, means_to_remove};
use crate::base::error::Result;
use crate::base::paths::{self, RepoPath};
use crate::plans::claims::Entry;
use crate::plans::observe::{Difference, Observation, Part, Place, Probe, observe};
use crate::plans::progress::{Step, Work};
use crate::repo::Snapshot;
use crate::repo::changes::Version;
use crate::repo::git::{self, Touch};
use crate::source::is_lock_file;

const DIFF_LINES_A_SIDE: usize = 3;
const OWN_WORK: &str = "was changed by the plan's own work";

pub struct Case<'c> {
    pub plan: &'c Plan<'c>,
    pub work: &'c Work<'c>,
    pub blame: Blame<'c>,
    pub ranges: Vec<Range<'c>>,
}

impl Case<'_> {
    pub fn judge(&self, watched: &Watched) -> Result<Vec<Discrepancy>> {
        let Watched {
            path,
            file,
            entry,
            cover,
            ..
        } = watched;
        let session = self.plan.context.session;
        let open = watched
            .naming
            .iter()
            .find(|claim| self.work.is_due(claim))
            .map(|claim| claim.span.at);
        let Some(at) = entry.map(Entry::at).or(open).or(cover.map(Entry::at)) else {
            return Ok(Vec::new());
        };
        // Of a file that is only referred to, nothing is said unless it matters.
        let is_listed = entry.or(*cover).is_some() || self.plan.claims.entries.is_empty();
        let remark = |kind: FindingKind, what: &str| {
            Ok(Vec::from_iter(is_listed.then(|| {
                Discrepancy::new(kind, at, format!("{path} {what}"))
            })))
        };

        let (own, others): (Vec<&Touch>, Vec<&Touch>) = self
            .blame
            .history
            .touches(path)
            .into_iter()
            .partition(|touch| self.blame.is_own(touch));
        let in_head = Version::from(session.blob_in_head(path)?);
        let has_own_edit = self.work.is_own(Step::Uncommitted) && is_listed && file.now != in_head;
        let now = if has_own_edit { in_head } else { file.now };
        let is_all_own =
            now == file.before || (!own.is_empty() && others.is_empty() && now == in_head);
        let is_ticked = entry
            .or(*cover)
            .is_some_and(|entry| entry.details.ticked == Some(true));
        // What is still to do may rely on the file of a finished task.
        let is_finished = if watched.naming.is_empty() {
            is_ticked
        } else {
            open.is_none()
        };
        let at = if is_ticked { open.unwrap_or(at) } else { at };
        let was_removed =
            is_ticked && now == Version::Absent && entry.or(*cover).is_some_and(means_to_remove);
        if is_finished || was_removed || (is_all_own && (has_own_edit || !own.is_empty())) {
            return remark(OwnWork, OWN_WORK);
        }
        if now != Version::Absent
            && crate::base::disk::is_out_of_bounds(&session.repository.on_disk(path.as_str()))
        {
            let message = format!(
                "{path} changed, and lies outside the server's root, so it was not compared"
            );
            return Ok(vec![Discrepancy::new(Elsewhere, at, message)]);
        }
        let is_readable = |version| {
            session.source(path, version).is_some() && !file.is_submodule && !file.is_opaque
        };
        let (old_path, before) = self
            .before_move(watched)
            .unwrap_or((path.clone(), file.before));
        let mut found = match (before, now) {
            _ if before == now && old_path != *path => return Ok(Vec::new()),
            (Version::Absent, Version::Absent) => Vec::new(),
            (_, Version::Absent) => self.gone(watched, at)?,
            (Version::Absent, _) if is_ticked => return remark(OwnWork, OWN_WORK),
            (Version::Absent, _) => self.arrived(watched, at, now),
            _ if is_lock_file(path) => return remark(Cosmetic, "is a lock file"),
            _ if is_readable(before) && is_readable(now) => {
                let comparison = self.comparison(watched, [&old_path, path], [before, now]);
                let mut found = self.compare(watched, &comparison);
                if comparison.difference.is_cosmetic() {
                    // A manifest's own version is cosmetic, unless the plan quotes it.
                    found.retain(quotes_version);
                    if found.is_empty() {
                        return remark(
                            Cosmetic,
                            "changed only in layout, comments or its own version",
                        );
                    }
                }
                found
            }
            _ => return remark(Elsewhere, "changed, and its content cannot be compared"),
        };
        if now != Version::Absent {
            found.extend(self.gone_since_revision(watched, now, &found));
        }

        let of_prerequisites: Vec<&Touch> = others
            .iter()
            .copied()
            .filter(|touch| !found.is_empty() && self.blame.is_prerequisite(touch))
            .collect();
        let mut kept = Vec::new();
        let mut has_own_cause = false;
        let mut has_foreseen_cause = false;
        for mut found in found {
            let probe = found
                .probe
                .clone()
                .unwrap_or_else(|| Probe::new(path, Part::File));
            let is_gone = matches!(found.kind, FileGone | NameGone | QuoteGone);
            let subjects = match &found.symbol {
                Some(symbol) => [symbol.as_str(), found.former.as_deref().unwrap_or(symbol)],
                None => [paths::name(path), paths::name(&old_path)],
            };
            let is_written_after = |touch: &Touch| {
                self.blame
                    .is_written_after(found.at, subjects, touch.commit)
            };
            let is_revised =
                !is_gone && others.last().is_some_and(|oldest| is_written_after(oldest));
            let explains = self.plan.context.settings.explain;
            // Each version that is looked at may have to be parsed, so the few that could excuse it come first.
            let by_own = self.blame.cause(&own, &probe);
            let may_be_excused =
                by_own.is_some() || self.blame.cause(&of_prerequisites, &probe).is_some();
            let cause = if may_be_excused || is_revised || explains {
                self.blame.cause(&others, &probe)
            } else {
                None
            };
            if cause.is_none() && by_own.is_some() {
                has_own_cause = true;
            } else if cause.is_some_and(|touch| self.blame.is_prerequisite(touch))
                && self.is_foreseen(&found, &probe)
            {
                has_foreseen_cause = true;
            } else if !(is_revised && cause.is_none_or(is_written_after)) {
                if explains && found.kind.matters() {
                    let (cause, after) = match now {
                        Version::Absent if found.kind != FileGone => {
                            self.cause_after_move(path, &probe, cause)?
                        }
                        _ => (cause, now),
                    };
                    found.evidence = Some(self.evidence(&found, cause, path, [before, after]));
                }
                kept.push(found);
            }
        }
        match (before, now) {
            _ if !kept.is_empty() => Ok(kept),
            _ if has_foreseen_cause => {
                remark(Expected, "was changed by a plan that this one comes after")
            }
            (Version::Absent, _) | (_, Version::Absent) if has_own_cause => {
                remark(OwnWork, OWN_WORK)
            }
            (Version::Absent, _) if entry.is_some() => {
                remark(Expected, "has arrived from other work")
            }
            (Version::Absent, _) if cover.is_none() => Ok(Vec::new()),
            (Version::Absent, _) => remark(Elsewhere, "was added"),
            (_, Version::Absent) => remark(Elsewhere, "was deleted"),
            _ => remark(Elsewhere, "changed, but nothing that the plan names in it"),
        }
    }

    /// A plan expects its prerequisites to change the code. What they take away, it must have been told of.
    fn is_foreseen(&self, found: &Discrepancy, probe: &Probe) -> bool {
        let reading = &self.plan.claims.reading;
        let documents = &self.plan.claims.contents.documents;
        let is_named = |place: &Place| {
            let name = place
                .name
                .as_deref()
                .filter(|&name| Some(name) != found.symbol.as_deref());
            documents.iter().any(|document| {
                document
                    .text
                    .contains(name.unwrap_or(paths::name(&place.path)))
            })
        };
        match found.kind {
            FileGone | NameGone => {
                self.new_places(probe).iter().any(is_named)
                    || reading
                        .claims
                        .iter()
                        .any(|claim| claim.span.at == found.at && reading.may_remove(claim))
            }
            AlreadyExists | AlreadyDone => false,
            _ => true,
        }
    }

    /// A plan that was revised may name what the baseline did not have yet.
    fn gone_since_revision(
        &self,
        watched: &Watched,
        now: Version,
        known: &[Discrepancy],
    ) -> Vec<Discrepancy> {
        let then = self
            .blame
            .blob_at_last_revision(&watched.path)
            .map(Version::Blob);
        let Some(then) =
            then.filter(|then| ![watched.file.before, watched.file.now].contains(then))
        else {
            return Vec::new();
        };
        let mut found = self
            .comparison(watched, [&watched.path; 2], [then, now])
            .names_gone();
        found.retain(|found| !known.iter().any(|other| other.symbol == found.symbol));
        found
            .into_iter()
            .map(|found| Discrepancy {
                spot: None,
                ..found
            })
            .collect()
    }

    pub(super) fn new_places(&self, probe: &Probe) -> Vec<Place> {
        if let Observation::Moved(places) = observe(probe, &Snapshot::after(&self.blame.history)) {
            places
        } else {
            Vec::new()
        }
    }

    pub(super) fn comparison<'a>(
        &'a self,
        watched: &'a Watched,
        [old_path, path]: [&'a RepoPath; 2],
        versions: [Version; 2],
    ) -> Comparison<'a> {
        let [old, new] = versions.map(|version| Snapshot::of(self.plan.context.session, version));
        Comparison {
            path,
            old_path,
            is_listed: watched.entry.or(watched.cover).is_some(),
            difference: Difference::between(path, &old, &new),
            old,
            new,
            reading: &self.plan.claims.reading,
            work: self.work,
            closeness: self.plan.named.closeness(&watched.named_as),
        }
    }

    pub(super) fn evidence(
        &self,
        found: &Discrepancy,
        cause: Option<&Touch>,
        path: &str,
        ends: [Version; 2],
    ) -> Evidence {
        let sources = ends.map(|version| self.plan.context.session.source(path, version));
        let [old, new] = sources
            .each_ref()
            .map(|source| source.as_ref().map_or("", |source| &source.text));
        Evidence {
            plan_text: self.plan.claims.reading.line(found.at).trim().to_owned(),
            commit: cause.map(|touch| self.blame.commit(touch).clone()),
            diff: found
                .spot
                .and_then(|spot| git::excerpt(old, new, spot, DIFF_LINES_A_SIDE))
                .unwrap_or_default(),
        }
    }
}

fn quotes_version(found: &Discrepancy) -> bool {
    let is_version =
        |text: &str| text.contains("version") && text.contains(|c: char| c.is_ascii_digit());
    found.kind == QuoteGone
        && matches!(&found.probe, Some(Probe { part: Part::Quote(text), .. }) if is_version(text))
}
