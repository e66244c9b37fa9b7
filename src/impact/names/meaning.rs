//! What a name stands for, followed through imports, barrels, namespaces and classes.

use super::view::{File, View};
use crate::base::paths;
use crate::source::Language;
use crate::source::imports::Import;
use crate::source::uses::{MentionId, Step, Uses};
use std::cell::Cell;
use std::sync::Arc;

/// Ends a circle of imports, and keeps the stack small.
const MAX_DEPTH: usize = 60;
/// For one name. A barrel takes a few for each file that it passes on.
const MAX_STEPS: usize = 20_000;

#[derive(Clone, PartialEq)]
pub enum Meaning {
    Module(Arc<File>),
    /// With its place in the file's bindings.
    Binding(Arc<File>, usize),
    /// With the places of its owner among the bindings, and of itself among the members.
    Member(Arc<File>, usize, usize),
    /// The file, or this class in it, surely has no such name.
    Missing {
        path: String,
        owner: Option<String>,
        name: String,
    },
    /// Imported from a file that cannot be found.
    NoFile,
    /// From outside the project.
    Foreign,
    /// Nothing in its file binds it.
    Unbound,
    Unknown,
}

impl Meaning {
    pub fn is_found(&self) -> bool {
        matches!(self, Self::Module(_) | Self::Binding(..) | Self::Member(..))
    }
}

/// One question to a view.
pub struct Trail<'v> {
    view: &'v View<'v>,
    depth: Cell<usize>,
    steps: Cell<usize>,
}

fn is_python(file: &File) -> bool {
    Language::of(&file.path) == Language::Python
}

impl<'v> Trail<'v> {
    pub fn new(view: &'v View<'v>) -> Self {
        Self {
            view,
            depth: Cell::new(0),
            steps: Cell::new(0),
        }
    }

    fn deeper(&self, file: &File, follow: impl FnOnce(&Uses) -> Meaning) -> Meaning {
        self.steps.set(self.steps.get() + 1);
        let Some(uses) = file
            .uses()
            .filter(|_| self.depth.get() < MAX_DEPTH && self.steps.get() < MAX_STEPS)
        else {
            return Meaning::Unknown;
        };
        self.depth.set(self.depth.get() + 1);
        let meaning = follow(uses);
        self.depth.set(self.depth.get() - 1);
        meaning
    }

    pub fn mention(&self, file: &Arc<File>, id: MentionId) -> Meaning {
        self.deeper(file, |uses| {
            let mention = &uses.mentions[id];
            match &mention.step {
                Step::Scope => self.in_scope(file, uses, &mention.name, mention.at),
                Step::Same(name) => self.in_scope(file, uses, name, mention.at),
                Step::MemberOf(None) => Meaning::Unknown,
                Step::MemberOf(Some(receiver))
                    if mention.name == "exports" && uses.mentions[*receiver].name == "module" =>
                {
                    Meaning::Module(Arc::clone(file))
                }
                Step::MemberOf(Some(receiver)) => {
                    self.member(self.mention(file, *receiver), &mention.name)
                }
                Step::Module(import) => self.module(file, import),
                Step::Imported(import, name) => self.imported(file, import, name),
                // A function stands for the type that it returns.
                Step::Returned(function) => Some(self.mention(file, *function))
                    .filter(Meaning::is_found)
                    .unwrap_or(Meaning::Unknown),
                Step::Builtin => Meaning::Foreign,
            }
        })
    }

    /// A module that is one value, by `module.exports`, stands for that value.
    pub fn settled(&self, meaning: Meaning) -> Meaning {
        match &meaning {
            Meaning::Module(file) => self.deeper(file, |uses| {
                uses.whole.map_or(meaning.clone(), |whole| {
                    self.settled(self.mention(file, whole))
                })
            }),
            _ => meaning,
        }
    }

    fn in_scope(&self, file: &Arc<File>, uses: &Uses, name: &str, at: usize) -> Meaning {
        match uses.binding_at(name, at) {
            Some(place) => self.binding(file, place),
            None if is_python(file) => self
                .through_stars(file, uses, name)
                .unwrap_or(Meaning::Unbound),
            None if name == "exports" => Meaning::Module(Arc::clone(file)),
            None => Meaning::Unbound,
        }
    }

    /// One that was imported stands for what it imports. Any other is a thing of its own.
    pub fn binding(&self, file: &Arc<File>, place: usize) -> Meaning {
        self.deeper(file, |uses| {
            let is_import = |value: &MentionId| match uses.mentions[*value].step {
                Step::Module(_) | Step::Imported(..) => true,
                Step::MemberOf(Some(receiver)) => matches!(
                    self.mention(file, receiver),
                    Meaning::Module(_) | Meaning::NoFile
                ),
                _ => false,
            };
            match uses.bindings[place].value.filter(is_import) {
                Some(value) => self.mention(file, value),
                None => Meaning::Binding(Arc::clone(file), place),
            }
        })
    }

    fn module(&self, file: &File, import: &Import) -> Meaning {
        let Some(targets) = self.view.targets(&file.path, import) else {
            return Meaning::NoFile;
        };
        let chosen = match import.inner() {
            // The packages on the way come first, and a namespace package has no file.
            Import::Module(module) if is_python(file) => {
                let last = module.rsplit('.').next().unwrap_or_default();
                targets
                    .iter()
                    .rfind(|path| last.is_empty() || module_name(path) == last)
            }
            _ => targets
                .iter()
                .find(|path| !path.ends_with(".d.ts"))
                .or(targets.first()),
        };
        match chosen.and_then(|path| self.view.file(path)) {
            Some(module) => Meaning::Module(module),
            None if targets.is_empty() => Meaning::Foreign,
            None => Meaning::Unknown,
        }
    }

    fn imported(&self, file: &File, import: &Import, name: &str) -> Meaning {
        let found = match self.module(file, import) {
            // A package's own `from . import a` means the file.
            Meaning::Module(module) if *module == *file => self
                .submodule(&module, name)
                .unwrap_or_else(|| self.export(&module, name)),
            Meaning::Module(module) => self.export(&module, name),
            other => other,
        };
        match import.inner() {
            Import::Module(module) if is_python(file) && !found.is_found() => {
                let targets = self
                    .view
                    .targets(&file.path, &Import::From(module.clone(), name.to_owned()));
                let inner = targets
                    .unwrap_or_default()
                    .into_iter()
                    .find(|path| module_name(path) == name && !module.ends_with(name));
                inner
                    .and_then(|path| self.view.file(path))
                    .map_or(found, Meaning::Module)
            }
            _ => found,
        }
    }

    pub fn export(&self, file: &Arc<File>, name: &str) -> Meaning {
        self.deeper(file, |uses| {
            if let Some((_, mention)) = uses.exports.iter().find(|(exported, _)| exported == name) {
                return self.mention(file, *mention);
            }
            if is_python(file)
                && let Some(place) = uses.top_level(name)
            {
                return self.binding(file, place);
            }
            let found = match uses.whole {
                Some(whole) if name == "default" => Some(self.mention(file, whole)),
                Some(whole) => Some(self.member(self.mention(file, whole), name)),
                // What CommonJS exports is the default as a whole.
                None if name == "default" => file
                    .source
                    .text
                    .contains("exports")
                    .then(|| Meaning::Module(Arc::clone(file))),
                None => self
                    .submodule(file, name)
                    .or_else(|| self.through_stars(file, uses, name)),
            };
            found.unwrap_or_else(|| match uses.is_open {
                true => Meaning::Unknown,
                false => Meaning::Missing {
                    path: file.path.clone(),
                    owner: None,
                    name: name.to_owned(),
                },
            })
        })
    }

    fn submodule(&self, package: &File, name: &str) -> Option<Meaning> {
        let folder = package.path.strip_suffix("__init__.py")?;
        let paths =
            [".py", "/__init__.py", ".pyi", ".pyx"].map(|ending| format!("{folder}{name}{ending}"));
        let file = paths.iter().find(|path| self.view.files.id(path).is_some());
        let is_namespace = || {
            self.view
                .files
                .has_folder(&format!("{folder}{name}/"))
                .then_some(Meaning::Unknown)
        };
        file.and_then(|path| self.view.file(path))
            .map(Meaning::Module)
            .or_else(is_namespace)
    }

    /// `None` if none of the modules that the file passes on has the name.
    fn through_stars(&self, file: &Arc<File>, uses: &Uses, name: &str) -> Option<Meaning> {
        let mut doubt = None;
        for &star in &uses.stars {
            match self.mention(file, star) {
                // Most files of a barrel lack the name, and need no parse to tell.
                Meaning::Module(module)
                    if !module.source.text.contains(name) && !may_pass_on(&module) => {}
                Meaning::Module(module) => match self.export(&module, name) {
                    Meaning::Missing { .. } => {}
                    Meaning::Unknown => doubt = Some(Meaning::Unknown),
                    found => return Some(found),
                },
                _ => doubt = Some(Meaning::Unknown),
            }
        }
        doubt
    }

    pub fn member(&self, receiver: Meaning, name: &str) -> Meaning {
        match receiver {
            Meaning::Module(file) => self.export(&file, name),
            Meaning::Binding(..) if name == "prototype" => receiver,
            _ if name == "__dict__" => Meaning::Foreign,
            Meaning::Binding(file, place) => self.deeper(&file, |uses| {
                self.member_of_binding(&file, uses, place, name)
            }),
            Meaning::Member(file, _, member) => self.deeper(&file, |uses| {
                self.member_of_class(&file, uses.members[member].class, name)
            }),
            Meaning::Foreign | Meaning::Unbound => Meaning::Foreign,
            Meaning::Missing { .. } | Meaning::NoFile | Meaning::Unknown => Meaning::Unknown,
        }
    }

    fn member_of_class(&self, file: &Arc<File>, class: Option<MentionId>, name: &str) -> Meaning {
        class.map_or(Meaning::Unknown, |class| {
            self.member(self.mention(file, class), name)
        })
    }

    fn member_of_binding(
        &self,
        file: &Arc<File>,
        uses: &Uses,
        place: usize,
        name: &str,
    ) -> Meaning {
        let binding = &uses.bindings[place];
        if let Some(member) = uses.member(&binding.name, name) {
            return Meaning::Member(Arc::clone(file), place, member);
        }
        if !binding.is_class {
            return self.member_of_class(file, binding.class.or(binding.value), name);
        }
        let mut inherited = binding
            .bases
            .iter()
            .map(|&base| self.member_of_class(file, base, name));
        inherited
            .find(|found| !matches!(found, Meaning::Missing { .. }))
            .unwrap_or_else(|| Meaning::Missing {
                path: file.path.clone(),
                owner: Some(binding.name.clone()),
                name: name.to_owned(),
            })
    }

    /// Whether a class extends or implements another, at any distance.
    pub fn inherits(&self, class: &Meaning, ancestor: &Meaning) -> bool {
        let mut pending = vec![class.clone()];
        while let Some(Meaning::Binding(file, place)) = pending.pop() {
            let bases = file
                .uses()
                .into_iter()
                .flat_map(|uses| uses.bindings[place].bases.iter().flatten());
            pending.extend(
                bases
                    .map(|&base| self.settled(self.mention(&file, base)))
                    .filter(|base| matches!(base, Meaning::Binding(..))),
            );
            if pending.contains(ancestor) {
                return true;
            }
        }
        false
    }
}

fn may_pass_on(module: &File) -> bool {
    [
        "export *",
        "export*",
        "type *",
        "import *",
        "exports",
        "__getattr__",
        "globals()",
    ]
    .iter()
    .any(|form| module.source.text.contains(form))
}

/// The name by which a file is imported: its stem, or that of the folder that it stands for.
pub fn module_name(path: &str) -> &str {
    match paths::name(path).split('.').next().unwrap_or_default() {
        "__init__" | "index" | "mod" => paths::name(paths::folder(path)),
        stem => stem,
    }
}
