//! Looks through a move or a rename, so that a plan gets the same findings before a repair and after it.

use super::comparison::{Comparison, full_name};
use super::discrepancy::Discrepancy;
use super::file::Case;
use super::finding::FindingKind::TargetChanged;
use super::watched::Watched;
use crate::base::error::Result;
use crate::base::paths::{self, RepoPath};
use crate::plans::Correction;
use crate::plans::claims::{Certainty, NameForm, Stance, Subject};
use crate::plans::document::is_compound;
use crate::plans::observe::{Closeness, Part, Place, Probe, observe, origin_of};
use crate::repo::Snapshot;
use crate::repo::changes::Version;
use crate::repo::git::Touch;
use rustc_hash::FxHashSet;

impl Case<'_> {
    /// The plan names a file by its old path.
    pub(super) fn compare_after_move(
        &self,
        watched: &Watched,
        new: &RepoPath,
    ) -> Result<Vec<Discrepancy>> {
        let context = self.plan.context;
        let now = context
            .session
            .version_today(new, context.settings.include_uncommitted)?;
        if now == watched.file.before || context.session.source(new, now).is_none() {
            return Ok(Vec::new());
        }
        Ok(self.compare(
            watched,
            &self.comparison(watched, [&watched.path, new], [watched.file.before, now]),
        ))
    }

    /// For the evidence of a change inside a file that has moved: the commit that made it, which is
    /// the `departure` unless an edit did, and what the file holds today.
    pub(super) fn cause_after_move<'t>(
        &'t self,
        old: &str,
        probe: &Probe,
        departure: Option<&'t Touch>,
    ) -> Result<(Option<&'t Touch>, Version)> {
        let context = self.plan.context;
        let [new] = &self.blame.history.follow(old)[..] else {
            return Ok((departure, Version::Absent));
        };
        let mut edits = self.blame.history.touches(new);
        edits.extend(self.blame.history.touches(old));
        edits.retain(|touch| touch.before().is_some() && touch.new.is_some());
        let today = context
            .session
            .version_today(new, context.settings.include_uncommitted)?;
        Ok((self.blame.cause(&edits, probe).or(departure), today))
    }

    /// The plan names a file by a path that its baseline lacks. Gives the old path, and what it held.
    pub(super) fn before_move(&self, watched: &Watched) -> Option<(RepoPath, Version)> {
        let creates = watched
            .naming
            .iter()
            .any(|claim| matches!(claim.stance, Stance::Adds | Stance::Renames(_)));
        if watched.file.before != Version::Absent || watched.naming.is_empty() || creates {
            return None;
        }
        let old = self
            .blame
            .history
            .from(Some(watched.origin.commit))
            .trace_back(&watched.path)?;
        let blob = self
            .plan
            .context
            .timeline
            .blob(watched.origin.commit, &old)??;
        Some((old, Version::Blob(blob)))
    }

    /// The plan edits a function by a name or in a file that it has only now, and it has changed on the way.
    pub(super) fn changed_on_the_way(
        &self,
        watched: &Watched,
        comparison: &Comparison,
    ) -> Vec<Discrepancy> {
        let mut found = Vec::new();
        let mut seen = FxHashSet::default();
        for (claim, name) in comparison.names(Closeness::Stated) {
            let is_target = claim.stance == Stance::Edits
                && matches!(name.form, NameForm::Span | NameForm::Prose);
            if !is_target
                || !seen.insert(name.text)
                || !comparison.has_come(&comparison.word(name.text))
            {
                continue;
            }
            let definition = Probe::definition(comparison.path, None, name.text);
            let history = self.blame.history.from(Some(watched.origin.commit));
            let Some((origin, version)) = origin_of(&definition, &history) else {
                continue;
            };
            let Part::Definition { name: old_name, .. } = &origin.part else {
                continue;
            };
            if self.is_rewritten(
                &origin,
                &Snapshot::of(history.session, version),
                &definition,
            ) {
                let message = format!(
                    "{}, which the plan edits, has changed since it was {old_name} in {}",
                    name.text, origin.path
                );
                let mut changed =
                    Discrepancy::new(TargetChanged, claim.span.at, message).of(name.text);
                changed.former = Some(old_name.clone());
                changed.probe = Some(definition.body(&[]));
                found.push(changed);
            }
        }
        found
    }

    /// Whether today's definition differs from the `old` in more than its name.
    fn is_rewritten(&self, old: &Probe, then: &Snapshot, new: &Probe) -> bool {
        let context = self.plan.context;
        let then = observe(&old.body(&[]), then);
        let now = observe(
            &new.body(&[]),
            &Snapshot::today(context.session, context.settings.include_uncommitted),
        );
        then.tokens().zip(now.tokens()).is_some_and(|(then, now)| {
            if full_name(old).ends_with(&full_name(new)) {
                then != now
            } else {
                !then.is_renamed_to(now)
            }
        })
    }

    /// What to write for a name that is gone, and the finding that stays if it was rewritten as well.
    pub(super) fn follow_name(
        &self,
        watched: &Watched,
        comparison: &Comparison,
        gone: &mut Discrepancy,
        places: &[Place],
    ) -> Option<Discrepancy> {
        let [place] = places else { return None };
        let old = gone.symbol.clone()?;
        let new = place.name.clone().filter(|_| !place.is_guess)?;
        let stays_in_file = place.path == *comparison.path;
        gone.correction = match (stays_in_file, old == new) {
            (true, false) => Some(Correction::Name {
                only_on: self.lines_meaning(&old, watched),
                old: old.clone(),
                new: new.clone(),
            }),
            (false, true) if self.is_only_about(watched, &place.path) => Some(Correction::File {
                old: watched.path.clone(),
                new: place.path.clone(),
            }),
            _ => return None,
        };
        let is_edited = self.plan.claims.reading.claims.iter().any(|claim| {
            matches!(claim.subject, Subject::Name(name) if name.text == old)
                && claim.stance == Stance::Edits
                && self.work.is_due(claim)
        });
        if !self.is_rewritten(
            gone.probe.as_ref()?,
            &comparison.old,
            &Probe::definition(&place.path, None, &new),
        ) {
            return None;
        }
        if !is_edited {
            // Nothing would tell afterwards that a call no longer fits.
            let today = Snapshot::after(&self.blame.history);
            let before = observe(gone.probe.as_ref()?, &comparison.old);
            if before.fingerprint()
                != observe(&Probe::definition(&place.path, None, &new), &today).fingerprint()
            {
                gone.correction = None;
            }
            return None;
        }
        let message = format!(
            "{old}, which the plan edits, has changed as well, and is {new} in {} now",
            place.path
        );
        Some(Discrepancy {
            probe: gone.probe.clone(),
            ..Discrepancy::new(TargetChanged, gone.at, message).of(&old)
        })
    }

    /// `None` if every line that has the name means this one.
    fn lines_meaning(&self, name: &str, watched: &Watched) -> Option<Vec<(usize, u32)>> {
        if is_compound(name)
            && self
                .plan
                .context
                .words
                .files_using(name)
                .is_ok_and(|mut files| files.next().is_none())
        {
            return None;
        }
        let closeness = self.plan.named.closeness(&watched.named_as);
        let claims = self.plan.claims.reading.claims.iter();
        let meant = claims.filter(|claim| {
            matches!(claim.subject, Subject::Name(other) if other.text == name)
                && closeness[claim.passage] >= Closeness::Nearby
        });
        Some(
            meant
                .map(|claim| (claim.span.at.document, claim.span.at.line))
                .collect(),
        )
    }

    /// Whether the plan names a file only for definitions that have all moved to `home`.
    fn is_only_about(&self, watched: &Watched, home: &RepoPath) -> bool {
        let reading = &self.plan.claims.reading;
        let today = Snapshot::after(&self.blame.history);
        let closeness = self.plan.named.closeness(&watched.named_as);
        let has_moved = |name: &str| {
            observe(&Probe::definition(home, None, name), &today).is_present()
                && !observe(&Probe::definition(&watched.path, None, name), &today).is_present()
        };
        let mut moved_on = FxHashSet::default();
        for claim in reading
            .claims
            .iter()
            .filter(|claim| closeness[claim.passage] == Closeness::Stated)
        {
            match claim.subject {
                Subject::Name(name) if has_moved(name.text) => drop(moved_on.insert(claim.span.at)),
                Subject::Name(name)
                    if name.form != NameForm::Used && name.text != paths::stem(&watched.path) =>
                {
                    return false;
                }
                Subject::Lines(..) => return false,
                _ => {}
            }
        }
        let is_bare_entry = |at| {
            reading
                .claims_on(at)
                .iter()
                .any(|claim| claim.certainty == Certainty::Listed)
                && reading
                    .line(at)
                    .trim_end_matches(['`', '|', ' '])
                    .ends_with(paths::name(&watched.path))
        };
        watched
            .naming
            .iter()
            .all(|claim| moved_on.contains(&claim.span.at) || is_bare_entry(claim.span.at))
    }
}
