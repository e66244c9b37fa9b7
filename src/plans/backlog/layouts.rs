//! Where each tool keeps its plans. Globs are in lower case, and match in any.

use schemars::JsonSchema;
use serde::Serialize;

type Globs = &'static [&'static str];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PlanKind")]
pub enum Kind {
    Isdlc,
    SpecKit,
    Openspec,
    Kiro,
    Bmad,
    Gsd,
    Superpowers,
    Guardkit,
    Conductor,
    BacklogMd,
    TaskMaster,
    Plan,
}

#[derive(Debug)]
pub struct Layout {
    pub kind: Kind,
    /// The path of the plan: a file, or a folder if there are `markers`.
    places: Globs,
    /// The folder holds one of these.
    markers: Globs,
    /// In a folder: the documents that say what changes.
    pub lists: Globs,
    /// Those that only give references, unless the others name no file.
    pub context: Globs,
}

const fn files(kind: Kind, places: Globs) -> Layout {
    Layout {
        kind,
        places,
        markers: &[],
        lists: &[],
        context: &[],
    }
}

const ITEM_LISTS: Globs = &[
    "tasks.md",
    "plan.md",
    "[0-9]*-plan.md",
    "proposal.md",
    "module-design*.md",
    "architecture-overview.md",
    "trace-analysis.md",
    "fix-strategy.md",
    "design.md",
];
const SPEC_KIT: Layout = Layout {
    kind: Kind::SpecKit,
    places: &["**/specs/**"],
    markers: &["{plan,tasks}.md"],
    lists: &["plan.md", "tasks.md"],
    context: &["{spec,requirements,design,research,data-model,quickstart}.md"],
};
const PLAN_FOLDERS: Globs = &[
    "{plans,advisor-plans,execplans,prps}/**",
    "**/{doc,docs,thoughts,.*}/**/{plans,execplans,exec-plans}/**",
];

/// Any other folder that is named as a plan, and any other file.
pub const ITEM: Layout = Layout {
    kind: Kind::Isdlc,
    places: &["**"],
    markers: &["meta.json"],
    lists: ITEM_LISTS,
    context: &[],
};
pub const PLAN: Layout = files(Kind::Plan, PLAN_FOLDERS);

/// The first that fits counts.
#[rustfmt::skip]
static LAYOUTS: [Layout; 19] = [
    Layout { markers: &["impact-analysis.md"], ..ITEM },
    Layout {
        kind: Kind::Openspec,
        places: &["**/openspec/changes/*", "**/openspec/changes/archive/*"],
        markers: &["*.md", ".openspec.yaml"],
        lists: &["proposal.md", "tasks.md", "design.md", "*/tasks.md"],
        context: &["*.md"],
    },
    Layout {
        kind: Kind::Kiro,
        places: &["**/.kiro/specs/**"],
        markers: &["{requirements,bugfix,design,tasks}.md"],
        lists: &["design.md", "tasks.md"],
        context: &["{requirements,bugfix}.md"],
    },
    Layout {
        kind: Kind::Bmad,
        places: &["**/_bmad-output/specs/*"],
        markers: &["spec.md"],
        lists: &["spec.md", "stories/*.md"],
        context: &[],
    },
    Layout {
        kind: Kind::Conductor,
        places: &["**/conductor/{tracks,archive}/*"],
        markers: &["{plan,spec}.md"],
        lists: &["plan.md"],
        context: &["spec.md"],
    },
    Layout {
        kind: Kind::SpecKit,
        places: &["**/.specify/bugs/*"],
        markers: &["assessment.md"],
        lists: &["assessment.md"],
        context: &[],
    },
    SPEC_KIT,
    Layout { places: &["**/specs/[0-9]*"], markers: &["spec.md"], ..SPEC_KIT },
    Layout { kind: Kind::Plan, places: &["**"], markers: &["_plan.md"], lists: &["_plan.md", "[0-9]*.md"], context: &[] },
    Layout {
        kind: Kind::Plan,
        places: PLAN_FOLDERS,
        markers: &["{plan,tasks}.md"],
        lists: &["plan.md", "tasks.md", "phase*.md"],
        context: &["*.md"],
    },
    ITEM,
    files(Kind::Gsd, &["**/.planning/**/{plan,*-plan,[0-9]*-plan-[0-9]*,plan-[0-9]*}.md"]),
    files(Kind::BacklogMd, &["**/{backlog,.backlog}/{tasks,drafts,completed,archive}/**/* - *.md"]),
    files(Kind::TaskMaster, &["**/.taskmaster/tasks/tasks.json"]),
    files(Kind::Bmad, &[
        "**/{implementation-artifacts,sprint-artifacts}/**/{spec-,tech-spec-,story-,[0-9]}*.md",
        "**/docs/stories/**/*.md",
    ]),
    files(Kind::Superpowers, &["**/docs/superpowers/plans/**/*.md"]),
    files(Kind::Guardkit, &[
        "**/tasks/{backlog,blocked,design_approved,in_progress,in_review,review_complete}/**/*.md",
        "**/tasks/{completed,archived,cancelled,obsolete}/**/*.md",
    ]),
    PLAN,
    files(Kind::Plan, &["{plan,*.plan,implementation[-_]plan}.md"]),
];

/// Searched even where git ignores them, beneath each project's folder.
#[rustfmt::skip]
pub const KNOWN_FOLDERS: Globs = &[
    "docs/requirements", "docs/plans", "docs/superpowers/plans", "docs/stories", "docs/exec-plans", "specs", "tasks",
    "openspec/changes", ".kiro/specs", ".planning", "_bmad-output", "plans", "advisor-plans", "PRPs", ".claude/plans",
    ".agents/plans", ".agent/plans", ".agent/execplans", ".cursor/plans", ".gemini/plans", "thoughts/shared/plans",
    "conductor/tracks", "backlog/tasks", ".specify/bugs", ".taskmaster/tasks",
];

/// Folders whose documents are no plans, wherever they lie.
const TEMPLATE_FOLDERS: Globs = &[
    "{,_,.}{template,templates,prompts}",
    "ai_docs",
    "{,__}fixtures{,__}",
    "testdata",
];
/// The same, unless they lie inside a plan folder, where a feature may have such a name.
const OUTPUT_FOLDERS: Globs =
    &["{dist,build,out,target,coverage,vendor,site-packages,.next,worktrees,.worktrees}"];
/// Indexes, templates, prompts and what is written after the build.
#[rustfmt::skip]
const OTHER_DOCUMENTS: Globs = &[
    "{readme,index,backlog,changelog,agents,claude,gemini,skill,plans,implementation-guide,implementation-notes}.md",
    "{,_,*[._]}{template,prompt}.md", "{plan,task,story,spec,prp,execplan}-template.md",
    "{summary,report,review,retrospective,verification,status,progress,handoff}.md",
    "{summary,handoff}-[0-9]*.md", "[0-9]*-summary-[0-9]*.md", "*{-outline,.pre-bounce,-plan-review}.md",
    "*{completion,implementation,validation,verification,review,test,final,execution}[-_]{report,summary}*.md",
    "*implementation[-_]status.md",
];

pub const DONE_FOLDERS: Globs = &[
    "{,_,.}{archive,archived,done,completed,complete,finished,implemented,cancelled,canceled,obsolete,superseded}",
];

pub fn fits(globs: Globs, text: &str) -> bool {
    globs.iter().any(|glob| fast_glob::glob_match(glob, text))
}

/// The layout of a folder that holds these files.
pub fn of_folder(path: &str, names: &[String]) -> Option<&'static Layout> {
    // The archive holds plans, and is not one.
    let is_archive = fits(DONE_FOLDERS, crate::base::paths::name(path));
    let is_marked = |layout: &Layout| names.iter().any(|name| fits(layout.markers, name));
    let is_placed =
        |layout: &Layout| layout.kind == Kind::Isdlc || (!is_archive && fits(layout.places, path));
    LAYOUTS
        .iter()
        .find(|layout| is_placed(layout) && is_marked(layout))
}

/// A quick test of a folder, since most markdown files are far from any plan.
pub fn may_hold_files(folder: &str) -> bool {
    ["plan.md", "spec-1.md", "task-1 - a.md", "tasks.json"]
        .iter()
        .any(|name| of_file(format!("{folder}/{name}").trim_start_matches('/')).is_some())
}

pub fn of_file(path: &str) -> Option<&'static Layout> {
    LAYOUTS
        .iter()
        .find(|layout| layout.markers.is_empty() && fits(layout.places, path))
}

/// The known plan folder that a path lies beneath.
pub fn plan_folder_of(path: &str) -> Option<&str> {
    let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    folders.find(|folder| {
        KNOWN_FOLDERS
            .iter()
            .any(|known| crate::base::paths::ends_with(folder, known))
    })
}

/// Other plans and their notes, which move and vanish as work gets done.
pub fn is_paperwork(path: &str) -> bool {
    (path.ends_with(".md") || path.ends_with("/meta.json")) && plan_folder_of(path).is_some()
}

/// Paperwork, and the indexes and states that planning tools keep up to date as they build.
pub fn is_record(path: &str) -> bool {
    const RECORDS: Globs = &[
        "**/{backlog.md,sprint-status.yaml}",
        "**/{.planning,.isdlc,.guardkit,.specify,openspec}/**",
    ];
    is_paperwork(path) || fits(RECORDS, &path.to_lowercase())
}

/// In a folder of plans, a name that ends so may be that of a report, or a pointer to plans.
pub fn is_named_like_report(name: &str) -> bool {
    const REPORTS: Globs = &[
        "*[-_]{summary,status,index,roadmap,handoff,adr,verification,retrospective,findings,results,analysis,testing,review}.md",
        "{handoff,adr}[-_]*.md",
    ];
    fits(REPORTS, name)
}

pub fn is_other_document(name: &str) -> bool {
    fits(OTHER_DOCUMENTS, name)
}

/// Whether a folder, given from where the search started, holds only templates or build output.
pub fn is_passed_over(folder: &str) -> bool {
    let is_plan_folder = |name: &&str| {
        KNOWN_FOLDERS
            .iter()
            .any(|known| crate::base::paths::name(known).eq_ignore_ascii_case(name))
    };
    folder.split('/').any(|name| fits(TEMPLATE_FOLDERS, name))
        || folder
            .split('/')
            .take_while(|name| !is_plan_folder(name))
            .any(|name| fits(OUTPUT_FOLDERS, name))
}
