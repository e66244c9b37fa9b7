//! What became of each edit, and what the caller should do next.

use super::request::Budget;
use crate::error::{Error, Result};
use crate::impact::Analysis;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Exact = 1,
    Normalized,
    Fuzzy,
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Normalized => "normalized",
            Self::Fuzzy => "fuzzy",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Matched,
    Ambiguous,
    NotFound,
    EmptyTarget,
    BudgetExceeded,
    Conflict,
    Refused,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Matched => "matched",
            Self::Ambiguous => "ambiguous",
            Self::NotFound => "not_found",
            Self::EmptyTarget => "empty_target",
            Self::BudgetExceeded => "budget_exceeded",
            Self::Conflict => "conflict",
            Self::Refused => "refused",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Candidate {
    pub path: Option<String>,
    pub line: usize,
    pub end_line: usize,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct EditReport {
    pub outcome: Outcome,
    pub path: Option<String>,
    /// The last stage that was tried.
    pub stage: Option<Stage>,
    /// The deepest normalization that was tried or needed.
    pub level: u32,
    pub line: Option<usize>,
    pub replacements: usize,
    pub candidates: Vec<Candidate>,
    pub file_hash: Option<String>,
    pub problem: Option<Error>,
}

impl EditReport {
    pub fn new(outcome: Outcome, problem: Option<Error>) -> Self {
        Self {
            outcome,
            path: None,
            stage: None,
            level: 0,
            line: None,
            replacements: 0,
            candidates: Vec::new(),
            file_hash: None,
            problem,
        }
    }

    pub fn failed(outcome: Outcome, code: &'static str, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::new(outcome, Some(Error::new(code, cause, remedy)))
    }

    pub fn empty_target() -> Self {
        let remedy = "To insert, target a neighbouring line and repeat it in replacementString.";
        Self::failed(Outcome::EmptyTarget, "EMPTY_TARGET", "targetString is empty.", remedy)
    }

    pub fn out_of_time() -> Self {
        let remedy =
            "Narrow the search with targetPath and lineRange, copy the target exactly, or raise budget.maxParseTimeMs.";
        Self::failed(Outcome::BudgetExceeded, "OUT_OF_TIME", "The time for reading and matching ran out.", remedy)
    }

    pub fn is_matched(&self) -> bool {
        self.outcome == Outcome::Matched
    }

    /// Turns a match into a failure that was found only later.
    pub fn fail(&mut self, outcome: Outcome, problem: Error) {
        (self.outcome, self.problem, self.replacements) = (outcome, Some(problem), 0);
    }
}

#[derive(Debug, Clone)]
pub struct Response {
    pub edits: Vec<EditReport>,
    pub applied: bool,
    pub diff: String,
    pub diff_is_cut: bool,
    pub budget: Budget,
    pub parse_time_ms: f64,
    /// On request, for the files of the edits that matched. Its failure does not undo them.
    pub impact: Option<Result<Analysis>>,
}

impl Response {
    pub fn all_matched(&self) -> bool {
        self.edits.iter().all(EditReport::is_matched)
    }

    fn hit_a_cap(&self) -> bool {
        let lacks_impact =
            self.impact.as_ref().is_some_and(|impact| impact.as_ref().map_or(true, |found| found.is_degraded));
        self.diff_is_cut || lacks_impact || self.edits.iter().any(|edit| edit.outcome == Outcome::BudgetExceeded)
    }

    pub fn is_degraded(&self) -> bool {
        self.hit_a_cap() || (!self.all_matched() && self.edits.iter().any(EditReport::is_matched))
    }

    pub fn status(&self) -> &'static str {
        match (self.is_degraded(), self.all_matched()) {
            (true, _) => "partial_success",
            (false, true) => "success",
            (false, false) => "no_results",
        }
    }

    /// The deepest stage that any edit reached, and why it went that far or stopped there.
    pub fn refinement(&self) -> (&'static str, Option<&'static str>) {
        if self.impact.is_some() {
            return ("impact", Some("explicit_opt_in"));
        }
        let stage = self.edits.iter().filter_map(|edit| edit.stage).max().unwrap_or(Stage::Exact);
        let is_unsure = stage > Stage::Exact || !self.all_matched();
        (stage.name(), if self.hit_a_cap() { Some("budget_exceeded") } else { is_unsure.then_some("low_confidence") })
    }

    pub fn guidance(&self) -> Vec<String> {
        let step = |(index, edit): (usize, &EditReport)| {
            let advice = match (&edit.problem, edit.stage) {
                (Some(problem), _) => problem.to_string(),
                (None, Some(Stage::Fuzzy)) => {
                    "It matched despite a typo, and the file's own spelling was kept. Check the diff.".to_owned()
                }
                _ => return None,
            };
            Some(format!("edits[{index}]: {advice}"))
        };
        let mut steps: Vec<String> = self.edits.iter().enumerate().filter_map(step).collect();
        if !self.all_matched() && self.edits.iter().any(EditReport::is_matched) {
            steps.push(
                "No edit was applied, because it is all or nothing. Correct the others and send all of them again."
                    .to_owned(),
            );
        }
        match &self.impact {
            Some(Ok(analysis)) => steps.extend(analysis.guidance.iter().cloned()),
            Some(Err(error)) => steps.push(format!("The impact is unknown. {error}")),
            None => {}
        }
        if self.diff_is_cut {
            steps.push(
                "The diff was cut, so git apply will not take it. Raise budget.maxDiffBytes to see all of it."
                    .to_owned(),
            );
        }
        steps
    }
}
