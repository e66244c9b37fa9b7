//! Looks for each promise in the versions of a plan's files.

use super::promises::{Deed, Promise};
use super::support::Support;
use super::trail::{Step, Trail};
use crate::base::paths::{self, RepoPath};
use crate::plans::backlog::is_record;
use crate::plans::claims::{NameForm, Reading, Subject};
use crate::plans::document::is_compound;
use crate::plans::observe::{NamedFiles, Part};
use crate::repo::History;
use crate::repo::changes::Version;
use crate::source::{is_program, squeeze};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many files are searched besides those that the plan lists: of its references, and of each commit that speaks of it.
const MAX_OTHER_FILES: usize = 24;
const MAX_SPEAKING_COMMITS: usize = 4;
const MAX_NEW_NAMES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// Something new that only this plan's work would bring.
    Made(Option<Step>),
    /// An edit, which any work might make.
    Edited(Option<Step>),
    /// It was so already, or cannot be told.
    Moot,
}

impl Fate {
    pub fn step(self) -> Option<Step> {
        match self {
            Self::Made(step) | Self::Edited(step) => step,
            Self::Moot => None,
        }
    }
}

pub struct Tracer<'t> {
    history: &'t History<'t>,
    reading: &'t Reading<'t>,
    trails: FxHashMap<&'t str, Trail<'t>>,
    /// The files in which a name may turn up, the listed ones first.
    searched: Vec<&'t str>,
}

impl<'t> Tracer<'t> {
    pub fn new(
        promises: &[Promise<'t>],
        named: &'t NamedFiles<'t>,
        support: &Support,
        history: &'t History<'t>,
        written_in: Option<Step>,
    ) -> Self {
        let mut tracer = Self {
            history,
            reading: named.reading,
            trails: FxHashMap::default(),
            searched: Vec::new(),
        };
        let is_import = written_in.and_then(Step::commit).is_some_and(|commit| {
            history.log.node(commit).parents.is_empty() && history.is_whole()
        });
        for promise in promises.iter().filter(|promise| promise.is_about_file()) {
            tracer.add(
                promise.files[0],
                promise.deed == Deed::CreateFile || (promise.deed == Deed::WriteFile && !is_import),
                written_in,
            );
        }
        let referred = named
            .files
            .iter()
            .filter(|(path, file)| !is_record(path) && file.firm_claims().next().is_some());
        for (path, _) in referred.take(MAX_OTHER_FILES + tracer.searched.len()) {
            tracer.add(path, false, written_in);
        }
        let speaking = support
            .echoing
            .iter()
            .take(MAX_SPEAKING_COMMITS)
            .chain(support.revising.iter().take(MAX_SPEAKING_COMMITS));
        for commit in speaking.filter_map(|step| step.commit()) {
            let changed = history
                .log
                .node(commit)
                .paths
                .iter()
                .filter(|path| is_program(path));
            for path in changed.take(MAX_OTHER_FILES) {
                tracer.add(path, true, written_in);
            }
        }
        tracer
    }

    /// A file that came with the plan was only imported with it, unless it `may_be_new`.
    fn add(&mut self, path: &'t str, may_be_new: bool, written_in: Option<Step>) {
        if self.trails.contains_key(path) {
            return;
        }
        let mut trail = Trail::of(RepoPath::new(path), self.history);
        if trail.start == Version::Absent && trail.steps.is_empty() {
            trail = self.namesake(path).unwrap_or(trail);
        }
        // The plan's path may be known only by where the file lies today.
        if let Some(earlier) = self
            .moved_from(&trail)
            .filter(|earlier| earlier.start == Version::Absent)
        {
            trail = earlier;
        }
        if trail.start == Version::Absent
            && !may_be_new
            && trail
                .steps
                .first()
                .is_some_and(|&(step, _)| Some(step) == written_in)
        {
            trail.skip_first_step();
        }
        self.trails.insert(path, trail);
        self.searched.push(path);
    }

    /// Work often gives a new file another folder or ending than its plan did.
    fn namesake(&self, path: &str) -> Option<Trail<'t>> {
        let stem = paths::name(path).rsplit_once('.')?.0;
        let trails = self
            .history
            .log
            .paths_with_stem(stem)
            .iter()
            .map(|other| Trail::of(RepoPath::new(&**other), self.history));
        let mut new = trails
            .take(MAX_OTHER_FILES)
            .filter(|trail| trail.start == Version::Absent && !trail.steps.is_empty());
        let is_telling = is_compound(stem);
        match is_telling {
            true => new
                .filter(|trail| is_program(&trail.path) == is_program(path))
                .min_by_key(|trail| trail.steps[0].0),
            false => new.find(|trail| paths::ends_with(&trail.path, path)),
        }
    }

    pub fn trail(&self, path: &str) -> &Trail<'t> {
        &self.trails[path]
    }

    fn all(&self) -> impl Iterator<Item = &Trail<'t>> {
        self.searched.iter().map(|path| self.trail(path))
    }

    /// Where the plan puts it, or else anywhere.
    fn places(&self, promise: &Promise) -> Vec<&Trail<'t>> {
        let stated: Vec<&Trail> = promise
            .files
            .iter()
            .filter_map(|path| self.trails.get(path.as_str()))
            .collect();
        if stated.is_empty() {
            self.all().collect()
        } else {
            stated
        }
    }

    pub fn fate_of(&self, promise: &Promise) -> Fate {
        match &promise.deed {
            Deed::CreateFile
            | Deed::DeleteFile
            | Deed::MoveFile
            | Deed::EditFile
            | Deed::WriteFile => {
                let trail = self.trail(promise.files[0]);
                match (&promise.deed, trail.start) {
                    (Deed::DeleteFile, Version::Absent) => Fate::Moot,
                    (Deed::CreateFile, Version::Absent)
                        if self
                            .moved_from(trail)
                            .is_some_and(|old| !self.trails.contains_key(old.path.as_str())) =>
                    {
                        Fate::Made(None)
                    }
                    // A path to edit that never led to a file is a slip, or lies in another repository.
                    (Deed::EditFile | Deed::MoveFile, Version::Absent)
                        if trail.steps.is_empty() =>
                    {
                        Fate::Moot
                    }
                    (_, Version::Absent) => {
                        Fate::Made(trail.first(|version| trail.has(&Part::Substance, version)))
                    }
                    (Deed::DeleteFile, _) => Fate::Made(trail.deletion()),
                    (Deed::MoveFile, _) => Fate::Made(
                        trail
                            .deletion()
                            .filter(|&step| self.moves_as_planned(promise, step)),
                    ),
                    _ => Fate::Edited(None),
                }
            }
            Deed::AddName(name) | Deed::EditName(name) => {
                let word = Part::Word(name.text.to_owned());
                let places = self.places(promise);
                let is_edit = matches!(promise.deed, Deed::EditName(_));
                if places.iter().any(|trail| trail.has(&word, trail.start)) {
                    return if is_edit && !promise.files.is_empty() {
                        Fate::Edited(None)
                    } else {
                        Fate::Moot
                    };
                }
                // A plain word turns up anywhere, and a name to edit that is nowhere may lie in a file that is not named.
                match is_compound(name.text) {
                    _ if is_edit && !name.is_defined() => Fate::Moot,
                    true => Fate::Made(arrival(self.all(), &word)),
                    false if promise.files.is_empty() => Fate::Moot,
                    false => Fate::Made(arrival(places.into_iter(), &word)),
                }
            }
            Deed::RemoveName(name) => {
                let word = Part::Word(name.text.to_owned());
                let mut holders = self.places(promise);
                holders.retain(|trail| trail.has(&word, trail.start));
                let loss = |trail: &&Trail| {
                    trail
                        .first(|version| version != Version::Absent && !trail.has(&word, version))
                        .or(trail.deletion().filter(|_| promise.files.is_empty()))
                };
                if holders.is_empty() {
                    Fate::Moot
                } else {
                    Fate::Made(holders.iter().filter_map(loss).min())
                }
            }
            Deed::AddHeading(title) => {
                let heading = Part::Definition {
                    owner: None,
                    name: (*title).to_owned(),
                };
                let mut documents = self.places(promise);
                documents.retain(|trail| {
                    crate::source::is_markdown(&trail.path) && !trail.has(&heading, trail.start)
                });
                if promise.files.is_empty() || documents.is_empty() {
                    Fate::Moot
                } else {
                    Fate::Made(arrival(documents.into_iter(), &heading))
                }
            }
            Deed::AddLines(lines) => self.fate_of_lines(lines, promise),
        }
    }

    /// The file that was moved here without a change, if that is how this one came.
    fn moved_from(&self, trail: &Trail) -> Option<Trail<'t>> {
        let &(step, version) = trail
            .steps
            .first()
            .filter(|_| trail.start == Version::Absent)?;
        let mut changes = self.history.log.changes(step.commit()?);
        let (path, _) = changes
            .find(|(_, touch)| touch.new.is_none() && Version::from(touch.before()) == version)?;
        Some(Trail::of(RepoPath::new(path), self.history))
    }

    /// Whether the step adds a file that the plan's line names, by its own name or its folder.
    fn moves_as_planned(&self, promise: &Promise, step: Step) -> bool {
        let line = self.reading.line(promise.claim.span.at);
        let is_planned = |path: &str| {
            self.trails.contains_key(path)
                || (line.contains(paths::folder(path)) && line.contains(paths::name(path)))
        };
        let is_renamed = |path: &str| {
            paths::name(path) != paths::name(promise.files[0]) && line.contains(paths::name(path))
        };
        self.history.changes(step.commit()).iter().any(|file| {
            file.before == Version::Absent && (is_planned(&file.path) || is_renamed(&file.path))
        })
    }

    /// The first step that `counts` and changes the file, or the definition in it that the plan edits.
    pub fn first_edit(
        &self,
        promise: &Promise,
        looks_inside: bool,
        counts: impl Fn(Step) -> bool,
    ) -> Option<Step> {
        let first_in = |trail: &Trail| {
            let mut before = trail.start;
            for &(step, version) in &trail.steps {
                let is_edited = || match promise.deed {
                    _ if version == Version::Absent => self.is_moved_away(trail, step),
                    Deed::EditName(name) if looks_inside => {
                        trail.changes_definition(name.text, before, version)
                    }
                    _ => true,
                };
                if counts(step) && is_edited() {
                    return Some(step);
                }
                before = version;
            }
            None
        };
        self.places(promise).into_iter().filter_map(first_in).min()
    }

    /// Whether the step that removes a file brings one of the same name.
    fn is_moved_away(&self, trail: &Trail, step: Step) -> bool {
        let name = paths::name(&trail.path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let namesakes = self.history.log.paths_with_stem(stem);
        namesakes.iter().take(MAX_OTHER_FILES).any(|other| {
            let other = Trail::of(RepoPath::new(&**other), self.history);
            other.start == Version::Absent
                && other.steps.first().is_some_and(|first| first.0 == step)
        })
    }

    /// Half of a fence's new lines keep its promise. One that the plan puts nowhere may be a mere example.
    fn fate_of_lines(&self, lines: &[&str], promise: &Promise) -> Fate {
        let places = self.places(promise);
        let has = |trail: &Trail, line: &str, version| {
            trail.has_words_of(line, version) && trail.has(&Part::Quote(squeeze(line)), version)
        };
        let new: Vec<&str> = lines
            .iter()
            .copied()
            .filter(|line| !places.iter().any(|trail| has(trail, line, trail.start)))
            .collect();
        if new.len() < 2 || new.len() * 2 < lines.len() {
            return Fate::Moot;
        }
        let is_half = |count: usize| count * 2 >= new.len().max(3);
        let arrival = |trail: &&Trail| {
            trail.first(|version| {
                is_half(
                    new.iter()
                        .filter(|line| trail.has_words_of(line, version))
                        .count(),
                ) && is_half(new.iter().filter(|line| has(trail, line, version)).count())
            })
        };
        match places.iter().filter_map(arrival).min() {
            None if promise.files.is_empty() => Fate::Moot,
            step => Fate::Made(step),
        }
    }

    /// A new file that has none of the things that the plan puts in it is other work of the same name.
    pub fn doubt_namesakes(&self, promises: &[Promise], fates: &mut [Fate]) {
        let mut inside = FxHashMap::<&str, Vec<Fate>>::default();
        for (promise, &fate) in promises.iter().zip(fates.iter()) {
            if let (Deed::AddName(_) | Deed::EditName(_), [file], Fate::Made(_)) =
                (&promise.deed, &promise.files[..], fate)
            {
                inside.entry(file).or_default().push(fate);
            }
        }
        let made: Vec<Step> = fates.iter().filter_map(|fate| fate.step()).collect();
        for (promise, fate) in promises
            .iter()
            .zip(fates)
            .filter(|(promise, _)| promise.deed == Deed::CreateFile)
        {
            let is_alone = made
                .iter()
                .filter(|&&step| Some(step) == fate.step())
                .count()
                == 1;
            if is_alone
                && inside
                    .get(promise.files[0].as_str())
                    .is_some_and(|names| names.iter().all(|name| name.step().is_none()))
            {
                *fate = Fate::Made(None);
            }
        }
    }

    /// Any name in the plan that none of its files had is likely to be one that it invents.
    pub fn new_names(&self, named: &NamedFiles) -> Vec<Option<Step>> {
        let mut seen = FxHashSet::default();
        let mut arrivals = Vec::new();
        for claim in &named.reading.claims {
            let Subject::Name(name) = claim.subject else {
                continue;
            };
            let is_telling =
                is_compound(name.text) && name.form != NameForm::Prose && !name.text.contains('-');
            if !is_telling || arrivals.len() == MAX_NEW_NAMES || !seen.insert(name.text) {
                continue;
            }
            let word = Part::Word(name.text.to_owned());
            if !self.all().any(|trail| trail.has(&word, trail.start)) {
                arrivals.push(arrival(self.all(), &word));
            }
        }
        arrivals
    }

    /// Whether the step changes a file that the plan edits, and leaves in it the names that the plan edits.
    pub fn makes_planned_edit(&self, step: Step, promises: &[Promise]) -> bool {
        promises
            .iter()
            .filter(|promise| promise.is_about_file())
            .any(|file| {
                let trail = self.trail(file.files[0]);
                let Some(version) = trail
                    .version_at(step)
                    .filter(|&version| version != Version::Absent)
                else {
                    return false;
                };
                let edited = promises
                    .iter()
                    .filter(|promise| promise.files == file.files)
                    .filter_map(|promise| match promise.deed {
                        Deed::EditName(name) => Some(Part::Word(name.text.to_owned())),
                        _ => None,
                    });
                let edited: Vec<Part> =
                    edited.filter(|word| trail.has(word, trail.start)).collect();
                edited.is_empty() || edited.iter().any(|word| trail.has(word, version))
            })
    }
}

/// The first step at which one of the files that lacked something has it.
fn arrival<'a>(trails: impl Iterator<Item = &'a Trail<'a>>, part: &Part) -> Option<Step> {
    let changed = trails.filter(|trail| !trail.steps.is_empty() && !trail.has(part, trail.start));
    changed
        .filter_map(|trail| trail.first(|version| trail.has(part, version)))
        .min()
}
