//! Walks the blocks in order, keeps track of the section they are in, and picks their paths.

use super::blocks::{Block, Document, Kind};
use super::findings::{Evidence, Findings};
use super::section::{self, Role};
use super::table::{Row, Table};
use super::tokens::{Token, prose, tokenize};
use super::vocabulary::ADVICE;
use super::{SkipReason, path, sentence, tree};

pub fn read<'a>(document: &Document<'a>, findings: &mut Findings<'_, 'a>) {
    let mut reader = Reader {
        findings,
        headings: Vec::new(),
        label: None,
        items: Vec::new(),
        table: None,
        advice: Vec::new(),
        advice_level: None,
    };
    for block in document.blocks() {
        reader.block(block);
    }
    for text in reader.advice.iter().take(if reader.findings.is_empty() { usize::MAX } else { 0 }) {
        let tokens = tokenize(text);
        if sentence::starts_with_change_verb(&tokens) {
            reader.findings.add(sentence::acted_on(&tokens), Evidence::Suggested);
        }
    }
}

/// A line such as `**New files:**`. It holds until the text after its list or table.
struct Label {
    role: Role,
    is_used: bool,
}

struct Reader<'f, 'd, 'a> {
    findings: &'f mut Findings<'d, 'a>,
    /// The open headings and list items, each with its level and the role of what it contains.
    headings: Vec<(u8, Role)>,
    items: Vec<(u8, Role)>,
    label: Option<Label>,
    table: Option<Table>,
    /// The items of sections such as "Implementation Order", and the level of the one that is open.
    advice: Vec<&'a str>,
    advice_level: Option<u8>,
}

/// What one line turned out to be.
#[derive(Default)]
struct Reading {
    /// The role that it gives to whatever is nested in it or follows it.
    role: Option<Role>,
    is_title: bool,
}

impl<'a> Reader<'_, '_, 'a> {
    fn section(&self) -> Role {
        self.headings.last().map_or(Role::Neutral, |&(_, role)| role)
    }

    /// `Modules` reads like `Direct`; [`Self::add`] makes the difference.
    fn role(&self) -> Role {
        if self.exact_role() == Role::Modules { Role::Direct } else { self.exact_role() }
    }

    fn add(&mut self, paths: Vec<&Token<'a>>, evidence: Evidence, role: Role) {
        for token in paths {
            let is_summary = role == Role::Modules && token.path.as_deref().is_some_and(is_folder);
            self.findings.add([token], if is_summary { Evidence::Suggested } else { evidence });
        }
    }

    fn exact_role(&self) -> Role {
        let labelled = self.label.as_ref().map(|label| label.role);
        self.items.last().map(|&(_, role)| role).or(labelled).unwrap_or(self.section())
    }

    fn block(&mut self, Block { kind, text }: Block<'a>) {
        if !matches!(kind, Kind::Row { .. }) {
            self.table = None;
        }
        match kind {
            Kind::Heading(level) => return self.heading(level, text),
            _ if self.section() == Role::Excluded => {
                self.advice.extend(self.advice_level.filter(|_| matches!(kind, Kind::Item { .. })).map(|_| text));
                return self.pass_over(text, SkipReason::ExcludedSection);
            }
            Kind::Line { wrapped } => return self.line(text, wrapped),
            Kind::Item { depth } => self.item(depth, text),
            Kind::Row { header } => self.row(text, header),
            Kind::Fence => self.fence(text),
        }
        if let Some(label) = &mut self.label {
            label.is_used = true;
        }
    }

    fn pass_over(&mut self, text: &'a str, reason: SkipReason) {
        if self.findings.explains {
            self.findings.skip(&tokenize(text), reason);
        }
    }

    fn heading(&mut self, level: u8, text: &'a str) {
        let is_title = level == 1 && self.headings.is_empty();
        self.headings.retain(|&(open, _)| open < level);
        (self.label, self.items) = (None, Vec::new());
        let (tokens, parent) = (tokenize(text), self.section());
        let role = match section::heading_role(&tokens, parent) {
            // A title names the feature, whose words may be anything.
            Role::Direct if is_title && tokens.len() <= 4 => Role::Direct,
            _ if is_title => Role::Neutral,
            role if parent == Role::Excluded => {
                let run = sentence::leading(&tokens);
                self.findings.add(run.paths.into_iter().filter(|_| sentence::says_change(run.rest)), Evidence::Implied);
                role
            }
            role => self.file_heading(&tokens, parent, role).unwrap_or(role),
        };
        let reason = if role == Role::Excluded { SkipReason::ExcludedSection } else { SkipReason::OnlyMentioned };
        self.findings.skip(&tokens, reason);
        self.headings.push((level, role));
        let opens_advice = role == Role::Excluded && parent != Role::Excluded && prose(&tokens).has(ADVICE);
        self.advice_level = self.advice_level.filter(|&open| open < level).or(opens_advice.then_some(level));
    }

    /// Takes the file that a heading is about, and gives the role of the text beneath it.
    fn file_heading(&mut self, tokens: &[Token<'a>], parent: Role, role: Role) -> Option<Role> {
        let run = sentence::leading(tokens);
        if !run.paths.is_empty() && is_unchanged(run.rest) {
            return Some(Role::Excluded);
        }
        let is_listed = matches!(parent, Role::Direct | Role::Modules | Role::Impact);
        let (paths, evidence) = match run.paths {
            paths if !paths.is_empty() => (paths, if is_listed { Evidence::Listed } else { Evidence::Implied }),
            _ if role == Role::Excluded => return None,
            _ if parent == Role::Direct => (named_anywhere(tokens), Evidence::Listed),
            _ => (sentence::acted_on(tokens), Evidence::Implied),
        };
        let beneath = role_beneath(&paths).filter(|_| evidence == Evidence::Listed);
        self.findings.add(paths, evidence);
        beneath
    }

    fn line(&mut self, text: &'a str, wrapped: bool) {
        self.items.clear();
        let is_bold = text.starts_with("**");
        if self.label.as_ref().is_some_and(|label| label.is_used || is_bold) {
            self.label = None;
        }
        let reading = self.sentence(text, Position::Paragraph { wrapped });
        if let (Some(role), true) = (reading.role, reading.is_title) {
            self.label = Some(Label { role, is_used: false });
        }
    }

    fn item(&mut self, depth: u8, text: &'a str) {
        self.items.retain(|&(open, _)| open < depth);
        let is_task = matches!(text.as_bytes(), [b'[', b' ' | b'x' | b'X' | b'-', b']', ..]);
        let role = self.sentence(text, if is_task { Position::Task } else { Position::Item }).role;
        self.items.push((depth, role.unwrap_or(self.exact_role())));
    }

    fn sentence(&mut self, text: &'a str, position: Position) -> Reading {
        let role = self.role();
        if role == Role::Excluded {
            self.pass_over(text, SkipReason::ExcludedSection);
            return Reading::default();
        }
        let tokens = tokenize(text);
        let (label, value) = sentence::split_label(&tokens).unwrap_or((&[], &tokens));
        let is_title = value.is_empty();
        let leads_with_path = !sentence::leading(label).paths.is_empty();
        let given = if leads_with_path || label.is_empty() { None } else { section::label_role(label, role) };

        let (paths, evidence) = match given {
            Some(Role::Excluded) => {
                self.findings.skip(&tokens, SkipReason::ExcludedSection);
                return Reading { role: given, is_title };
            }
            _ if !sentence::has_path(&tokens) => return Reading { role: given, is_title },
            Some(Role::Direct | Role::Modules) if !is_title => (labelled_paths(label, value), Evidence::Listed),
            _ => pick(&tokens, value, role, position),
        };
        let description = if leads_with_path { &tokens } else { value };
        if paths.len() <= 1 && is_unchanged(sentence::leading(description).rest) {
            self.findings.skip(&tokens, SkipReason::NoChange);
            return Reading { role: Some(Role::Description), is_title: false };
        }
        let beneath = role_beneath(&paths).filter(|_| evidence == Evidence::Listed);
        self.add(paths, evidence, given.unwrap_or(self.exact_role()));
        self.findings.skip(&tokens, SkipReason::OnlyMentioned);
        Reading { role: beneath.or(given), is_title }
    }

    fn row(&mut self, text: &'a str, header: bool) {
        let has_paths = || sentence::has_path(&tokenize(text));
        if (header && !has_paths()) || (self.table.is_none() && Table::is_header(text)) {
            self.table = Some(Table::new(text));
            return;
        }
        let role = self.role();
        let table = self.table.get_or_insert_default();
        let evidence = match role {
            Role::Direct => Evidence::Listed,
            Role::Excluded => return self.pass_over(text, SkipReason::ExcludedSection),
            _ if table.has_file_column() && table.has_verdict_column() => Evidence::Listed,
            Role::Impact | Role::Layout if table.has_file_column() => Evidence::Listed,
            Role::Impact => Evidence::Suggested,
            Role::Neutral if table.has_file_column() => Evidence::Suggested,
            _ => return self.pass_over(text, SkipReason::OnlyMentioned),
        };
        match table.read(text) {
            Row::Changes(paths) => self.add(paths.iter().collect(), evidence, self.exact_role()),
            Row::NoChange(paths) => self.findings.skip(&paths, SkipReason::NoChange),
            Row::Unreadable if role == Role::Direct => self.findings.unreadable(text),
            Row::Unreadable | Row::Empty => {}
        }
        self.pass_over(text, SkipReason::OnlyMentioned);
    }

    fn fence(&mut self, text: &'a str) {
        let role = self.role();
        match matches!(role, Role::Direct | Role::Layout).then(|| tree::read(text)).flatten() {
            Some(tree) if tree.is_marked => self.findings.add(&tree.files, Evidence::Listed),
            Some(tree) if tree.is_nested && role == Role::Direct => self.findings.add(&tree.files, Evidence::Implied),
            Some(tree) if tree.is_nested || role == Role::Direct => self.findings.add(&tree.files, Evidence::Suggested),
            _ => text.lines().skip(1).for_each(|line| self.pass_over(line, SkipReason::FencedExample)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Paragraph {
        wrapped: bool,
    },
    Item,
    /// An item with a checkbox.
    Task,
}

/// The paths that a line without a telling label is about. `value` is the part after its label.
fn pick<'t, 'a>(
    tokens: &'t [Token<'a>],
    value: &'t [Token<'a>],
    role: Role,
    position: Position,
) -> (Vec<&'t Token<'a>>, Evidence) {
    let is_instruction = sentence::starts_with_change_verb(tokens) || sentence::starts_with_change_verb(value);
    let is_item = !matches!(position, Position::Paragraph { .. });
    let mut run = sentence::leading(tokens);
    if run.paths.is_empty() && !sentence::starts_with_look_verb(tokens) {
        run = sentence::leading(value);
    }
    let is_subject = !run.paths.is_empty()
        && (is_instruction || run.stands_apart() || (is_item && matches!(role, Role::Direct | Role::Impact)));
    let is_work = is_instruction || (position == Position::Task && !sentence::starts_with_look_verb(tokens));
    match role {
        _ if position == (Position::Paragraph { wrapped: true }) && !is_subject => (Vec::new(), Evidence::Suggested),
        Role::Direct if is_subject => (run.paths, Evidence::Listed),
        Role::Direct if is_item && is_work => (sentence::acted_on(tokens), Evidence::Implied),
        Role::Direct if is_item && !sentence::starts_with_look_verb(tokens) => {
            (named_anywhere(tokens), Evidence::Implied)
        }
        _ if is_subject && is_item && sentence::says_change(run.rest) => (run.paths, Evidence::Listed),
        Role::Description if is_subject && is_instruction => (run.paths, Evidence::Suggested),
        Role::Description => (Vec::new(), Evidence::Suggested),

        Role::Impact if is_subject && is_item => (run.paths, Evidence::Listed),
        _ if is_subject && is_instruction => (sentence::acted_on(tokens), Evidence::Implied),
        _ if is_work => (sentence::acted_on(tokens), if is_item { Evidence::Implied } else { Evidence::Suggested }),
        _ if is_subject && is_item => (run.paths, Evidence::Suggested),
        _ => (Vec::new(), Evidence::Suggested),
    }
}

/// After "Affected code:" comes an enumeration; after "Modify:" one file and what to do with it.
fn labelled_paths<'t, 'a>(label: &[Token<'a>], value: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let run = sentence::leading(value);
    match sentence::starts_with_change_verb(label) && label.len() == 1 {
        true if run.paths.is_empty() => sentence::acted_on(value),
        true => run.paths,
        false => sentence::enumerated(value),
    }
}

/// The path in "Loader (`a.js`)", "Loader: `a.js`" or "The loader in `a.js`".
fn named_anywhere<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t Token<'a>> {
    let clause = tokens.iter().take(10).position(|token| token.path.is_some());
    let Some(first) = clause else { return Vec::new() };
    let follows_dash = first > 0 && tokens[first - 1].kind == super::tokens::Kind::Break;
    if follows_dash { sentence::run(&tokens[first..]).paths } else { sentence::acted_on(tokens) }
}

/// Beneath a file comes its description; beneath a directory come more files.
fn role_beneath(paths: &[&Token]) -> Option<Role> {
    let last = paths.last()?.path.as_deref()?;
    (!is_folder(last)).then_some(Role::Description)
}

fn is_folder(path: &str) -> bool {
    path::is_directory(path) || path.contains('*')
}

fn is_unchanged(description: &[Token]) -> bool {
    sentence::says_no_change(description) || sentence::concludes_no_change(description)
}
