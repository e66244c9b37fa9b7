//! The work that history shows on a plan: what it has kept, and whether that builds it.

use super::State;
use super::evidence::{Evidence, Extent};
use super::parts::{Parts, Progress};
use super::promises::{self, Deed, Promise};
use super::stages;
use super::support::Support;
use super::tracer::Fate;
use super::tracing::{self, Traced};
use super::trail::Step;
use crate::base::error::Result;
use crate::plans::backlog::Claims;
use crate::plans::claims::{Claim, Reading};
use crate::plans::observe::NamedFiles;
use crate::repo::git::ObjectId;
use crate::repo::{History, Session};
use std::collections::BTreeSet;

/// A plan may be committed after its work. That is looked for this many commits back.
const LOOK_BACK: usize = 30;

/// Where a plan's history begins.
#[derive(Clone, Copy)]
pub struct Beginning {
    pub baseline: ObjectId,
    /// The baseline is the commit that brought the plan, which may have brought its work too.
    pub holds_plan: bool,
}

pub struct Work<'w> {
    pub history: History<'w>,
    pub progress: Progress,
    pub extent: Extent,
    /// The evidence, as a sentence without its full stop.
    pub reason: String,
    own: BTreeSet<Step>,
    /// For each passage: whether the promises around it are kept.
    finished: Vec<bool>,
    reading: &'w Reading<'w>,
}

impl<'w> Work<'w> {
    pub fn find(
        session: &'w Session,
        claims: &'w Claims<'w>,
        named: &'w NamedFiles<'w>,
        state: State,
        beginning: Beginning,
        include_uncommitted: bool,
    ) -> Result<Self> {
        let promises = promises::list(claims, named);
        let earlier = if beginning.holds_plan {
            session.ancestors(beginning.baseline, LOOK_BACK)?
        } else {
            Vec::new()
        };
        let before = |commit: Option<&ObjectId>| {
            if beginning.holds_plan {
                commit.copied()
            } else {
                Some(beginning.baseline)
            }
        };
        let whole = History::since(session, before(earlier.last()), include_uncommitted)?;
        let written_in = whole
            .log
            .number(beginning.baseline)
            .filter(|_| beginning.holds_plan)
            .map(Step::of);
        let trace = |history: &History| {
            let support = Support::read(claims.contents, state, history);
            let traced = tracing::trace(&promises, named, &support, history, written_in);
            let parts = Parts::of(&claims.reading, &promises, &traced);
            let evidence = Evidence::of(
                &claims.reading,
                &promises,
                &traced,
                &parts,
                &support,
                history,
            );
            (traced, parts, evidence)
        };
        let mut history = whole.from(before(earlier.first()));
        let (mut traced, mut parts, mut evidence) = trace(&history);
        if earlier.len() > 1
            && evidence.extent() != Extent::Built
            && was_done_before(&promises, &traced)
        {
            let (earlier_traced, earlier_parts, earlier_evidence) = trace(&whole);
            if earlier_evidence.extent() == Extent::Built {
                (traced, parts, evidence) = (earlier_traced, earlier_parts, earlier_evidence);
                history = whole;
            }
        }
        let finished = match evidence.only_open_stage() {
            Some(stage) => stages::passages_outside(stage, &claims.reading),
            None => parts.finished_passages(
                &claims.reading,
                &promises,
                &traced,
                &history,
                evidence.is_far_along(),
            ),
        };
        Ok(Self {
            reading: &claims.reading,
            progress: evidence.promises,
            extent: evidence.extent(),
            reason: evidence.describe(),
            finished,
            own: traced.own,
            history,
        })
    }

    /// For a history that holds nothing of the plan's own.
    pub fn none(session: &'w Session, claims: &'w Claims<'w>, baseline: ObjectId) -> Result<Self> {
        Ok(Self {
            history: History::since(session, Some(baseline), false)?,
            progress: Progress::default(),
            extent: Extent::Unbuilt,
            reason: String::new(),
            own: BTreeSet::new(),
            finished: vec![false; claims.reading.passages.len()],
            reading: &claims.reading,
        })
    }

    /// The commits that carried it out, the oldest first.
    pub fn commits(&self) -> Vec<ObjectId> {
        self.own
            .iter()
            .filter_map(|step| Some(self.history.log.node(step.commit()?).id))
            .collect()
    }

    /// Whether the step keeps a promise, or belongs with those that do.
    pub fn is_own(&self, step: Step) -> bool {
        self.own.contains(&step)
    }

    /// Whether the claim speaks of work that is still to do: neither ticked nor shown by history.
    pub fn is_due(&self, claim: &Claim) -> bool {
        self.is_due_at(claim.passage)
    }

    pub fn is_due_at(&self, passage: usize) -> bool {
        self.reading.is_open_at(passage) && !self.finished[passage]
    }
}

/// Whether most of what the plan says it adds was there when it was committed.
fn was_done_before(promises: &[Promise], traced: &Traced) -> bool {
    let additions = promises
        .iter()
        .zip(&traced.fates)
        .filter(|(promise, _)| matches!(promise.deed, Deed::CreateFile | Deed::AddName(_)));
    let (absent, present): (Vec<_>, Vec<_>) =
        additions.partition(|(_, fate)| matches!(fate, Fate::Made(_)));
    present.len() >= 2 && present.len() >= absent.len()
}
