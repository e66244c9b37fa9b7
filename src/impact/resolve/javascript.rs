//! Node's and TypeScript's resolution, by oxc_resolver, over the project's list of files.

use super::{Files, Targets};
use crate::disk;
use crate::impact::project::{Project, file_name, folder_of, folders_above};
use crate::syntax::ending;
use oxc_resolver::{FileMetadata, FileSystem, FileSystemOs, ResolveError, ResolveOptions, ResolverGeneric};
use oxc_resolver::{TsconfigDiscovery, TsconfigOptions, TsconfigReferences};
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Resolver = ResolverGeneric<ListedFiles>;

pub struct Rules {
    root: PathBuf,
    files: Arc<Files>,
    plain: Resolver,
    /// By the folder of each `tsconfig*.json` or `jsconfig.json`.
    configured: HashMap<String, Vec<Resolver>>,
    /// The project's own packages, by name: each one's folder and manifest.
    workspaces: HashMap<String, (String, Value)>,
    dependencies: HashSet<String>,
}

impl Rules {
    pub fn new(project: &Project, files: &Arc<Files>) -> Self {
        let root = project.root.clone();
        let plain = Resolver::new_with_file_system(ListedFiles(Some((root.clone(), Arc::clone(files)))), options(None));
        let mut configured: HashMap<String, Vec<Resolver>> = HashMap::new();
        let is_config =
            |name: &str| (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json");
        for path in project.files.iter().rev().filter(|path| is_config(file_name(path))) {
            configured
                .entry(folder_of(path).to_owned())
                .or_default()
                .push(plain.clone_with_options(options(Some(root.join(path)))));
        }
        let (mut workspaces, mut dependencies) = (HashMap::new(), HashSet::new());
        let mut manifests: Vec<_> = project.files_named("package.json").collect();
        // Of two packages with one name, the deeper is more likely a fixture.
        manifests.sort_by_key(|(path, _)| std::cmp::Reverse(path.matches('/').count()));
        for (path, folder) in manifests {
            let manifest: Value = serde_json::from_str(&project.text_of(path)).unwrap_or_default();
            for kind in ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"] {
                dependencies.extend(manifest[kind].as_object().into_iter().flat_map(|listed| listed.keys().cloned()));
            }
            if let Some(name) = manifest["name"].as_str() {
                workspaces.insert(name.to_owned(), (folder.to_owned(), manifest));
            }
        }
        Self { root, files: Arc::clone(files), plain, configured, workspaces, dependencies }
    }

    pub fn targets(&self, path: &str, specifier: &str) -> Targets {
        let folder = folder_of(path);
        let found = if specifier.starts_with(['.', '/']) {
            self.resolve(&self.plain, folder, specifier).ok()?
        } else {
            match self.resolve_bare(path, specifier) {
                Some(found) => found,
                None if self.is_external(folder, specifier) => return Some(Vec::new()),
                None => return None,
            }
        };
        // Beside `a.js`, TypeScript means `a.ts` or `a.d.ts`, whatever is written.
        let typed =
            if ending(path).contains("ts") { found.strip_suffix("js").or(found.strip_suffix("jsx")) } else { None };
        let twins =
            typed.into_iter().flat_map(|stem| [format!("{stem}ts"), format!("{stem}tsx"), format!("{stem}d.ts")]);
        Some(twins.chain([found.clone()]).filter_map(|path| self.files.id(&path)).collect())
    }

    /// Relative to the root, or empty if it lies outside.
    fn resolve(&self, resolver: &Resolver, folder: &str, specifier: &str) -> Result<String, ResolveError> {
        let found = resolver.resolve(self.root.join(folder), specifier)?;
        Ok(disk::relative_to(&self.root, found.path()).unwrap_or_default())
    }

    fn resolve_bare(&self, path: &str, specifier: &str) -> Option<String> {
        let configured = folders_above(path).filter_map(|folder| self.configured.get(folder)).flatten();
        let outcomes =
            configured.chain([&self.plain]).map(|resolver| self.resolve(resolver, folder_of(path), specifier));
        for outcome in outcomes {
            match outcome {
                Ok(found) => return Some(found),
                Err(ResolveError::Builtin { .. }) => return Some(String::new()),
                Err(_) => {}
            }
        }
        self.in_workspace(specifier)
    }

    /// By the package's `exports`, by its folder, or in `src` when its entry is built and so ignored.
    fn in_workspace(&self, specifier: &str) -> Option<String> {
        let (name, subpath) = split_package(specifier);
        let (folder, manifest) = self.workspaces.get(name)?;
        let exported = &manifest["exports"];
        let mut declared = vec![&exported[format!(".{subpath}")]];
        if subpath.is_empty() {
            declared.extend([exported, &manifest["main"], &manifest["module"], &manifest["types"]]);
        }
        let sources = declared.into_iter().filter_map(first_target).flat_map(|built| {
            let built = built.trim_start_matches("./").trim_end_matches(".d.ts");
            built.match_indices('/').map(|(slash, _)| format!("./src{}", &built[slash..])).collect::<Vec<_>>()
        });
        let mut guesses = [specifier.to_owned(), format!("./{}", subpath.trim_start_matches('/'))]
            .into_iter()
            .chain(sources)
            .chain([format!("./src{subpath}")]);
        guesses.find_map(|guess| self.resolve(&self.plain, folder, &guess).ok())
    }

    fn is_external(&self, folder: &str, specifier: &str) -> bool {
        let name = split_package(specifier).0;
        let is_installed =
            || self.root.join(folder).ancestors().any(|above| above.join("node_modules").join(name).exists());
        !self.workspaces.contains_key(name)
            && (name.contains(':') || self.dependencies.contains(name) || is_installed())
    }
}

/// `@scope/name/deep` is `@scope/name` and `/deep`.
fn split_package(specifier: &str) -> (&str, &str) {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    specifier.split_at(end.map_or(specifier.len(), |(slash, _)| slash))
}

/// The first path among nested conditions.
fn first_target(target: &Value) -> Option<&str> {
    target.as_str().or_else(|| target.as_object()?.values().find_map(first_target))
}

fn options(tsconfig: Option<PathBuf>) -> ResolveOptions {
    let list = |words: &str| words.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let aliases = [
        (".js", ".js .ts .tsx .jsx .d.ts"),
        (".jsx", ".jsx .tsx"),
        (".mjs", ".mjs .mts .d.mts"),
        (".cjs", ".cjs .cts .d.cts"),
    ];
    ResolveOptions {
        tsconfig: tsconfig.map(|config_file| {
            TsconfigDiscovery::Manual(TsconfigOptions { config_file, references: TsconfigReferences::Auto })
        }),
        extensions: list(".js .ts .tsx .jsx .mjs .cjs .mts .cts .json .d.ts .vue .svelte .node"),
        extension_alias: aliases.map(|(written, meant)| (written.to_owned(), list(meant))).into(),
        condition_names: list("source development import require node types"),
        main_fields: list("main module types"),
        // Installed packages are no part of the graph, so they are not searched.
        modules: Vec::new(),
        node_path: false,
        symlinks: false,
        builtin_modules: true,
        ..ResolveOptions::default()
    }
}

/// Answers from the list, which is quicker than the disk and can hold deleted files. Only
/// `node_modules` and what is outside the project are real, for the sake of tsconfig's `extends`.
struct ListedFiles(Option<(PathBuf, Arc<Files>)>);

impl FileSystem for ListedFiles {
    fn new() -> Self {
        Self(None)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        disk::read_text(path, 16 << 20).map(|text| text.content).map_err(|_| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let listed = self.0.as_ref().and_then(|(root, files)| Some((disk::relative_to(root, path)?, files)));
        let Some((inside, files)) = listed.filter(|(inside, _)| !inside.is_empty() && !inside.contains("node_modules"))
        else {
            return FileSystemOs::metadata(path);
        };
        match (files.id(&inside).is_some(), files.has_folder(&format!("{inside}/"))) {
            (false, false) => Err(io::ErrorKind::NotFound.into()),
            (is_file, is_folder) => Ok(FileMetadata::new(is_file, is_folder, false)),
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        FileSystemOs::read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
