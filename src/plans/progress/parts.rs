//! Which parts of a plan its work has reached, and which passages are still to do.

use super::promises::Promise;
use super::tracing::Traced;
use super::trail::Step;
use crate::base::paths::RepoPath;
use crate::plans::claims::{Demand, PassageKind, Reading};
use crate::repo::History;
use crate::source::is_program;
use crate::source::test_files::is_test;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Counted in promises.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PlanProgress")]
pub struct Progress {
    pub kept: usize,
    pub total: usize,
}

/// A task, or a section outside any task, that promises something.
#[derive(Debug, Default)]
pub struct Part {
    pub promises: Progress,
    is_ticked: bool,
    pub is_about_code: bool,
}

pub struct Parts {
    /// By the passage that opens each, in the plan's order.
    pub all: BTreeMap<usize, Part>,
    /// Some box is ticked, and so is each whose promises are kept. Then an open box is work to do.
    pub has_true_ticks: bool,
}

impl Progress {
    pub fn add(&mut self, is_kept: bool) {
        self.kept += usize::from(is_kept);
        self.total += 1;
    }

    /// At least this many in a hundred, and one.
    pub fn reaches(self, percent: usize) -> bool {
        self.kept > 0 && self.kept * 100 >= self.total * percent
    }
}

impl Part {
    pub fn is_begun(&self) -> bool {
        self.is_ticked || self.promises.kept > 0
    }

    /// Tests and documents are often left out of work that is called finished.
    pub fn is_untouched(&self) -> bool {
        self.is_about_code && !self.is_begun()
    }
}

impl Parts {
    pub fn of(reading: &Reading, promises: &[Promise], traced: &Traced) -> Self {
        let mut all = BTreeMap::<usize, Part>::new();
        let mut by_open_task = FxHashMap::<usize, Progress>::default();
        for (promise, fate) in traced.counted(promises) {
            let part = all
                .entry(part_of(reading, promise.claim.passage))
                .or_default();
            part.promises.add(fate.step().is_some());
            part.is_ticked |= !reading.is_open(promise.claim);
            part.is_about_code |= promise
                .files
                .iter()
                .any(|path| is_program(path) && !is_test(path));
            if let Some(task) = promise
                .claim
                .task
                .filter(|&task| reading.tasks[task].is_ticked == Some(false))
            {
                by_open_task
                    .entry(task)
                    .or_default()
                    .add(fate.step().is_some());
            }
        }
        let has_tick = reading
            .tasks
            .iter()
            .any(|task| task.is_ticked == Some(true));
        let forgotten = by_open_task
            .values()
            .filter(|progress| progress.reaches(100))
            .count();
        Self {
            all,
            has_true_ticks: has_tick && forgotten * 2 <= by_open_task.len(),
        }
    }

    /// How many open tasks promise nothing that history could show.
    pub fn untold_tasks(&self, reading: &Reading) -> usize {
        let is_required = |passage: usize| reading.passages[passage].demand == Demand::Required;
        let open = reading.tasks.iter().filter(|task| {
            self.has_true_ticks && task.is_ticked == Some(false) && is_required(task.passage)
        });
        open.filter(|task| {
            part_of(reading, task.passage) == task.passage && !self.all.contains_key(&task.passage)
        })
        .count()
    }

    /// For each passage. It is finished by most of its own promises, or else with what it stands under.
    /// In a plan that `is_far_along`, only the parts that were never begun are still to do.
    pub fn finished_passages(
        &self,
        reading: &Reading,
        promises: &[Promise],
        traced: &Traced,
        history: &History,
        is_far_along: bool,
    ) -> Vec<bool> {
        let is_own = |step: Step| traced.own.contains(&step);
        let is_worked_on = |path: &&RepoPath| {
            history
                .touches(path)
                .iter()
                .any(|touch| is_own(Step::of(touch.commit)))
        };
        let mut kept_under = FxHashMap::<usize, Progress>::default();
        for (promise, fate) in traced.counted(promises) {
            let is_kept = fate.step().is_some_and(is_own);
            // The work seldom copies a plan's code to the letter.
            if !is_kept
                && reading.passage_of(promise.claim).kind == PassageKind::Fence
                && promise.files.iter().any(is_worked_on)
            {
                continue;
            }
            for passage in upward(reading, promise.claim.passage) {
                kept_under.entry(passage).or_default().add(is_kept);
            }
        }
        let mut finished: Vec<bool> = Vec::new();
        for (number, passage) in reading.passages.iter().enumerate() {
            let is_open_task = self.has_true_ticks
                && passage
                    .task
                    .is_some_and(|task| reading.tasks[task].is_ticked == Some(false));
            let is_finished = if is_far_along && !is_open_task {
                self.all
                    .get(&part_of(reading, number))
                    .is_none_or(|part| !part.is_untouched())
            } else {
                let above = passage.parent.is_some_and(|parent| finished[parent]) && !is_open_task;
                kept_under
                    .get(&number)
                    .map_or(above, |progress| progress.kept * 2 > progress.total)
            };
            finished.push(is_finished);
        }
        finished
    }
}

/// The passage itself, then each that it stands under.
pub fn upward(reading: &Reading, passage: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(passage), |&passage| reading.passages[passage].parent)
}

/// The passage of its outermost task, or else of its section.
fn part_of(reading: &Reading, passage: usize) -> usize {
    let task = upward(reading, passage)
        .filter_map(|passage| reading.passages[passage].task)
        .last();
    task.map_or(reading.passages[passage].section, |task| {
        reading.tasks[task].passage
    })
}
