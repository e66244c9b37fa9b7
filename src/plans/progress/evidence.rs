//! Whether what history shows is enough to call a plan built.

use super::parts::{Parts, Progress};
use super::promises::Promise;
use super::stages::open_last_stage;
use super::support::Support;
use super::tracer::Fate;
use super::tracing::Traced;
use super::trail::Step;
use crate::base::text::count;
use crate::plans::claims::Reading;
use crate::repo::History;
use crate::source::is_program;

/// This many kept promises, or new names, do not come about by chance.
const MANY: usize = 6;
/// With fewer parts, that each was begun says little.
const MIN_PARTS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Unbuilt,
    /// The evidence is thin.
    MayBeBuilt,
    Built,
}

/// What the commits show.
#[derive(Debug, Default)]
pub struct Evidence {
    pub promises: Progress,
    /// The files that it creates, deletes or moves.
    files: Progress,
    /// The names, headings and code that it adds or removes.
    contents: Progress,
    edits: Progress,
    /// The names in it that its files lacked.
    names: Progress,
    /// Those that are not untouched.
    parts: Progress,
    /// The promises of the parts after the last one that was begun. Work goes in order, so it stopped there.
    untouched_at_end: usize,
    /// The work left out something in a part that it began.
    departs: bool,
    open_last_stage: Option<usize>,
    has_own_commit: bool,
    /// A commit that changes code names it, or echoes its title.
    is_echoed: bool,
    is_uncommitted: bool,
    report: Option<String>,
}

impl Evidence {
    pub fn of(
        reading: &Reading,
        promises: &[Promise],
        traced: &Traced,
        parts: &Parts,
        support: &Support,
        history: &History,
    ) -> Self {
        let mut evidence = Self {
            report: support.report.clone().map(|(_, name)| name),
            open_last_stage: open_last_stage(reading, promises, traced),
            ..Self::default()
        };
        for (promise, fate) in traced.counted(promises) {
            let is_kept = fate.step().is_some();
            evidence.is_uncommitted |= fate.step() == Some(Step::Uncommitted);
            evidence.promises.add(is_kept);
            match fate {
                Fate::Made(_) if promise.is_about_file() => evidence.files.add(is_kept),
                Fate::Made(_) => evidence.contents.add(is_kept),
                _ => evidence.edits.add(is_kept),
            }
        }
        evidence.promises.total += parts.untold_tasks(reading);
        for part in parts.all.values() {
            evidence.parts.add(!part.is_untouched());
            if part.is_untouched() {
                evidence.untouched_at_end += part.promises.total;
            } else if part.is_about_code {
                evidence.untouched_at_end = 0;
            }
            evidence.departs |= part.is_begun() && !part.promises.reaches(100);
        }
        for step in &traced.new_names {
            evidence.names.add(
                step.is_some_and(|step| step.commit().is_some() && traced.own.contains(&step)),
            );
        }
        evidence.has_own_commit = traced.own.iter().any(|step| step.commit().is_some());
        let changes_code = |commit: usize| {
            history
                .log
                .node(commit)
                .paths
                .iter()
                .any(|path| is_program(path))
        };
        evidence.is_echoed = support
            .echoing
            .iter()
            .filter_map(|step| step.commit())
            .any(changes_code);
        evidence
    }

    /// Good work departs from its plan, so a long plan is never kept to the letter.
    pub fn is_far_along(&self) -> bool {
        self.has_own_commit
            && (self.departs || self.promises.kept >= 2 * MANY && self.promises.reaches(85))
            && self.parts.total >= MIN_PARTS
            && self.promises.kept >= MANY
            && self.promises.reaches(40)
    }

    /// The stage that alone keeps the plan from being built.
    pub fn only_open_stage(&self) -> Option<usize> {
        self.open_last_stage
            .filter(|_| self.report.is_none() && self.extent_by_promises() == Extent::Built)
    }

    pub fn extent(&self) -> Extent {
        match self.only_open_stage() {
            Some(_) => Extent::MayBeBuilt,
            None => self.extent_by_promises(),
        }
    }

    fn has_nearly_all_names(&self) -> bool {
        self.names.kept > 10 && self.names.reaches(90)
    }

    /// Work that is not committed builds nothing.
    fn extent_by_promises(&self) -> Extent {
        let is_mostly_kept = self.is_far_along()
            && self.promises.reaches(60)
            && (self.parts.reaches(85)
                || (self.parts.reaches(66) && self.untouched_at_end * 8 <= self.promises.total));
        let has_its_names = self.names.kept >= MANY
            && self.names.reaches(60)
            && self.parts.kept == self.parts.total;
        let is_kept = self.promises.reaches(100)
            || is_mostly_kept
            || (has_its_names && (self.promises.total == 0 || self.promises.reaches(75)));
        let is_worked_on = self.has_own_commit && !self.is_uncommitted;
        let says_too_little = self.promises.total < MIN_PARTS && self.promises.kept == 0;
        if is_worked_on && (is_kept || self.has_nearly_all_names() || self.report.is_some()) {
            Extent::Built
        } else if (is_worked_on
            && (self.is_far_along()
                || has_its_names
                || (says_too_little && self.names.kept >= MANY)))
            || (self.is_echoed && says_too_little)
        {
            Extent::MayBeBuilt
        } else {
            Extent::Unbuilt
        }
    }

    /// A sentence without its full stop.
    pub fn describe(&self) -> String {
        if let Some(report) = &self.report {
            return format!("its folder has the report {report}");
        }
        let share = |Progress { kept, total }: Progress, what: &str| {
            (total > 0).then(|| format!("{what} {kept}/{total}"))
        };
        let kinds = [
            share(self.files, "files"),
            share(self.contents, "names and code"),
            share(self.edits, "edits"),
        ];
        let kinds: Vec<String> = kinds.into_iter().flatten().collect();
        // Beside a low share of promises, the names are the reason.
        let names_decide =
            self.promises.kept == 0 || (self.has_nearly_all_names() && !self.promises.reaches(60));
        match (self.promises.kept, self.names.kept) {
            (0, 0) => "a later commit's subject echoes its title".to_owned(),
            (_, kept) if names_decide => format!(
                "{kept} of the {} in it have arrived in the code",
                count(self.names.total, "new name")
            ),
            (kept, _) => format!(
                "{kept} of {} kept ({})",
                count(self.promises.total, "promise"),
                kinds.join(", ")
            ),
        }
    }
}
