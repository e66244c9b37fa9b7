//! What a plan takes for existing, as far as its words tell.

use super::around::Around;
use super::claim::{Claim, Name, NameForm, Stance, Subject};
use super::passages::PassageKind;
use super::reading::Reading;
use super::{verbs, vocabulary as words};
use crate::plans::document::{Words, is_compound};
use crate::source::{ending, is_known_ending};

const MAX_TITLE_WORDS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    /// It is used or mentioned, as a name from a dependency or of the future may be.
    Leaned,
    /// It is changed, called existing, or given with its lines.
    Stated,
}

impl<'t> Reading<'t> {
    pub fn assumption_of_name(&self, claim: &Claim, name: Name) -> Option<Assumption> {
        let passage = self.passage_of(claim);
        let around = Around::of(self, claim);
        let after = &around.line[claim.span.bytes.end as usize..];
        let is_called = after.starts_with('(');
        let is_type =
            name.text.starts_with(char::is_uppercase) && name.text.contains(char::is_lowercase);
        let is_owner = is_type
            && after.starts_with('.')
            && around.start + 1 == claim.span.bytes.start as usize;
        let is_subject = name.form != NameForm::Used || is_owner;
        if claim.stance == Stance::Adds
            || passage.kind == PassageKind::Fence
            || !is_subject
            || !(is_compound(name.text) || is_called)
            || around.is_doubted()
        {
            return None;
        }
        let mut lead = around.lead();
        let is_noun = |word: &String| Words::of([word.as_str()]).is(words::DEFINITION_NOUN);
        let is_definition = is_called
            || around.following().starts_with(words::DEFINITION_NOUN)
            || lead.last().is_some_and(is_noun);
        lead.retain(|word| !is_noun(word));
        let lead = Words::of(lead.iter().map(String::as_str));
        let clause = verbs::clause_before(around.line, around.start);
        let is_place = lead.has_before(words::INSIDE, &[])
            || (lead.has_before(&["to"], &[]) && clause.has(words::JOINING));
        let is_described = around.is_in_list_after_file()
            && (self.tells_state_of_things(claim) || around.line.starts_with('@'));
        let is_stated = lead.has_before(words::EXISTING, &[])
            || (!is_owner && lead.has_before(words::ALTERING, &[]))
            || (is_place && (is_definition || is_type))
            || around.has_lines();
        Some(
            if is_described || (is_stated && (name.form != NameForm::Prose || is_called)) {
                Assumption::Stated
            } else {
                Assumption::Leaned
            },
        )
    }

    /// Whether the words around a path say that the file is there.
    pub fn assumes_file(&self, claim: &Claim) -> bool {
        let around = Around::of(self, claim);
        let written = &around.line[claim.span.bytes.start as usize..];
        let lead = Words::of(around.lead().iter().map(String::as_str));
        let is_read = lead.has_before(words::READING, &[])
            || lead.has_before(words::EXISTING, &["file", "module"])
            || around.following().starts_with(&["already", "currently"]);
        let is_first =
            !around.line[..around.start].contains('`') && lead.count() <= MAX_TITLE_WORDS;
        let is_listed = self
            .claims_on(claim.span.at)
            .iter()
            .any(|other| matches!(other.subject, Subject::Path(_)));
        let is_imported = written.starts_with('@') && lead.count() == 0;
        let is_described = is_first
            && self.tells_state_of_things(claim)
            && !is_listed
            && !self.speaks_of_making(claim)
            && !self.speaks_of_adding(claim);
        self.passage_of(claim).kind != PassageKind::Fence
            && !around.is_doubted()
            && (is_read || is_imported || is_described || around.has_lines())
    }

    /// As in "Update `cartTotal()` in `src/cart.js`".
    pub fn alters_name_in(&self, claim: &Claim) -> bool {
        let around = Around::of(self, claim);
        let lead = Words::of(around.lead().iter().map(String::as_str));
        let is_altered = |other: &Claim| match other.subject {
            Subject::Name(name) => {
                other.stance == Stance::Edits
                    && other.span.bytes.start < claim.span.bytes.start
                    && self.assumption_of_name(other, name) == Some(Assumption::Stated)
            }
            _ => false,
        };
        lead.has_before(&["in"], &[])
            && !around.is_doubted()
            && self.claims_on(claim.span.at).iter().any(is_altered)
    }

    /// Whether the path is given as the place of what is described.
    pub fn locates(&self, claim: &Claim) -> bool {
        Around::of(self, claim).lead() == ["location"]
    }

    /// Whether it stands in a part on how things are, or among the files to read first.
    fn tells_state_of_things(&self, claim: &Claim) -> bool {
        let passage = self.passage_of(claim);
        let title = Words::of([self
            .line(self.start_of(claim.passage))
            .trim_start()
            .split('>')
            .next()
            .filter(|tag| tag.starts_with('<'))
            .unwrap_or_default()]);
        let section = Words::of([self.quote(passage.section).as_str()]);
        title.has(words::STATE_OF_THINGS)
            || (passage.is_background && section.has(words::STATE_OF_THINGS))
    }

    /// Whether the line leaves open if its file is there.
    fn doubts(&self, claim: &Claim) -> bool {
        Around::of(self, claim).is_doubted()
    }

    /// The words that tell what is done to a path: those since the last path of its line, a remark after it,
    /// and the label or heading above.
    fn words_about(&self, claim: &Claim) -> [Words; 3] {
        let around = Around::of(self, claim);
        let is_path = |word: &&str| {
            word.contains('/') || is_known_ending(ending(word.trim_end_matches(['`', ',', ')'])))
        };
        let mut before: Vec<&str> = around.line[..around.start]
            .split_whitespace()
            .rev()
            .take_while(|word| !is_path(word))
            .collect();
        if before.len() < around.line[..around.start].split_whitespace().count() {
            before.retain(|word| !word.starts_with('('));
        }
        // Of another cell, only a verdict counts.
        if let Some(border) = before.iter().position(|word| *word == "|")
            && before[border + 1..]
                .iter()
                .take_while(|word| **word != "|")
                .count()
                > 1
        {
            before.truncate(border);
        }
        let after =
            around.line[around.end..].trim_start_matches(['*', ' ', '|', '-', '—', ':', '#']);
        let remark = after.split(['|', ')', ',', '`']).next().unwrap_or_default();
        let passage = self.passage_of(claim);
        let above = passage
            .parent
            .filter(|&parent| self.passages[parent].kind != PassageKind::Top)
            .map(|parent| verbs::outside_code(&self.quote(parent)));
        [
            Words::of(before.into_iter().rev()),
            Words::of([remark]),
            above.unwrap_or_default(),
        ]
    }

    /// Whether the plan says in so many words that its file is a new one, and nothing else.
    pub fn plainly_creates(&self, claim: &Claim) -> bool {
        let [before, remark, above] = self.words_about(claim);
        let line = verbs::outside_code(self.line(claim.span.at));
        let says_so = before.has_before(&["create", "new file", "create file"], &[])
            || (before.has_before(&["new"], &[]) && remark.count() == 0)
            || remark.is(&["new", "create", "new file"])
            || (above.has(&["create", "new files"])
                && !above.has(words::OVERWRITING)
                && before.count() == 0);
        says_so && !line.has(words::OVERWRITING)
    }

    /// Whether it says so of a file that must be there. A list of "files modified" holds new ones too.
    pub fn plainly_modifies(&self, claim: &Claim) -> bool {
        let [before, remark, above] = self.words_about(claim);
        let is_headed = above.has(words::MODIFIES)
            && !above.has(words::CREATES)
            && above.count() <= MAX_TITLE_WORDS
            && before.count() == 0;
        let says_so = before.has_before(words::MODIFIES, &["file", "the"])
            || before.has_before(words::ALTERING, &[])
            || (remark.starts_with(words::MODIFIES) && remark.count() <= 2)
            || is_headed;
        says_so && self.passage_of(claim).kind != PassageKind::Metadata && !self.doubts(claim)
    }

    /// Whether the claim's line, or the label or heading above it, speaks of making something.
    pub fn speaks_of_making(&self, claim: &Claim) -> bool {
        let [.., above] = self.words_about(claim);
        [verbs::outside_code(self.line(claim.span.at)), above]
            .iter()
            .any(|text| text.has(words::MAKING))
    }

    /// The same of a path, by the words that are about it alone.
    pub fn may_make(&self, claim: &Claim) -> bool {
        let [before, remark, above] = self.words_about(claim);
        before.has(words::MAKING)
            || above.has(words::MAKING)
            || Words::of(remark.iter().take(2)).has(words::MAKING)
    }

    /// Whether a verb of adding opens the clause of the claim.
    pub fn speaks_of_adding(&self, claim: &Claim) -> bool {
        verbs::clause_before(self.line(claim.span.at), claim.span.bytes.start as usize)
            .has(words::ADDING)
    }

    /// Whether a quotation is given as code that the file has today.
    pub fn quotes_today(&self, claim: &Claim) -> bool {
        let passage = self.passage_of(claim);
        if passage.kind != PassageKind::Fence {
            let around = Around::of(self, claim);
            let lead = Words::of(around.lead().iter().map(String::as_str));
            let is_replaced = lead.has_before(&["replace", "change"], &[])
                && around.following().starts_with(&["with", "to"]);
            let is_today = lead.has_before(
                &[
                    "now reads",
                    "currently reads",
                    "currently",
                    "currently has",
                    "currently is",
                    "current line",
                    "existing line",
                ],
                &[],
            );
            return around.line[around.start..].starts_with('`') && (is_replaced || is_today);
        }
        let opening = self.line(self.start_of(claim.passage));
        if opening
            .trim_start_matches([' ', '`', '~'])
            .starts_with("diff")
        {
            return claim.stance == Stance::Removes;
        }
        let caption = passage
            .parent
            .filter(|&parent| parent + 1 == claim.passage)
            .map(|parent| verbs::outside_code(&self.quote(parent)))
            .unwrap_or_default();
        let is_old = caption.starts_with(&[
            "current code",
            "current implementation",
            "existing code",
            "old code",
            "find this",
            "replace this",
        ]) || caption.is(&[
            "current",
            "currently",
            "before",
            "old",
            "find",
            "replace",
            "from",
            "change from",
        ]) || caption.has_before(
            &["now reads", "currently reads", "currently looks like"],
            &[],
        );
        is_old && !caption.has(&["with", "to", "simplified", "pseudo*", "roughly"])
    }
}
