//! A plan in stages is often built one stage at a time. A stage may promise no file and no name, so
//! that every promise is kept while it is still open.

use super::parts::upward;
use super::promises::Promise;
use super::tracing::Traced;
use crate::plans::claims::{Demand, PassageKind, Reading};
use crate::plans::document::{Phrases, Words};
use rustc_hash::FxHashSet;

const STAGE: Phrases = &["phase", "stage", "milestone"];
/// A stage that rounds the work off leaves no trace in the code, or is often left out.
#[rustfmt::skip]
const ROUNDING_OFF: Phrases = &[
    "test*", "verif*", "validat*", "qa", "review*", "doc", "docs", "document*", "polish*", "clean*", "final*", "release",
    "deploy*", "rollout", "future", "optional", "later", "follow up*", "deferred", "stretch",
];
const FINISHED: Phrases = &["done", "complete*", "implemented", "shipped"];

/// The heading of the last stage that builds something, if work shows in an earlier stage and none in it.
pub fn open_last_stage(reading: &Reading, promises: &[Promise], traced: &Traced) -> Option<usize> {
    let kept = traced
        .counted(promises)
        .filter(|(_, fate)| fate.step().is_some())
        .map(|(promise, _)| promise.claim.passage);
    let ticked = reading
        .tasks
        .iter()
        .filter(|task| task.is_ticked == Some(true));
    let begun: FxHashSet<usize> = kept
        .chain(ticked.map(|task| task.passage))
        .flat_map(|passage| upward(reading, passage))
        .collect();

    let mut stages = Vec::new();
    for (number, passage) in reading.passages.iter().enumerate() {
        if passage.kind != PassageKind::Heading || passage.demand != Demand::Required {
            continue;
        }
        let title = Words::of([reading.line(reading.start_of(number))]);
        if is_stage(&title) && !title.has(ROUNDING_OFF) {
            stages.push((number, begun.contains(&number) || title.has(FINISHED)));
        }
    }
    let (last, is_begun) = stages.pop()?;
    (!is_begun && stages.iter().any(|&(_, is_begun)| is_begun)).then_some(last)
}

/// For each passage, whether it lies outside the stage.
pub fn passages_outside(stage: usize, reading: &Reading) -> Vec<bool> {
    (0..reading.passages.len())
        .map(|passage| upward(reading, passage).all(|above| above != stage))
        .collect()
}

/// "Phase 2: Checkout" or "Stage B", perhaps after the number of its section.
fn is_stage(title: &Words) -> bool {
    let is_number = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    let mut words = title.iter().skip_while(is_number);
    words.next().is_some_and(|word| STAGE.contains(&word))
        && words
            .next()
            .is_some_and(|word| word.len() == 1 || is_number(&word))
}
