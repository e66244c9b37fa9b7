//! The tools that need no configuration.

mod arguments;
mod place;
mod rust_modules;
mod test_runners;
mod versions;

pub use arguments::{groups, leave_out_skipped};
pub use place::Place;

use super::tool::{Preset, Reach, Tool};
use crate::base::error::Result;
use crate::base::glob::GlobList;

const SCRIPTS: &str = "*.{js,cjs,mjs,jsx,ts,cts,mts,tsx,vue,svelte,astro}";

fn words(line: &str) -> Vec<String> {
    line.split_whitespace().map(str::to_owned).collect()
}

/// `go test` is `go-test`.
pub fn canonical(name: &str) -> String {
    words(&name.to_ascii_lowercase()).join("-")
}

pub const NAMES: [&str; 18] = [
    "biome",
    "cargo-test",
    "clippy",
    "eslint",
    "go-test",
    "gofmt",
    "jest",
    "markdownlint",
    "mypy",
    "oxlint",
    "prettier",
    "psscriptanalyzer",
    "pytest",
    "ruff",
    "ruff-format",
    "rustfmt",
    "tsc",
    "vitest",
];

/// `script` is the PowerShell file that ships with this package.
pub fn named(name: &str, fix: bool, script: &str) -> Result<Option<Tool>> {
    let name = canonical(name);
    let tool = |program: &str, [check, repair]: [&str; 2], globs: &str, remedy| -> Result<Tool> {
        let command = words(&format!("{program} {}", if fix { repair } else { check }));
        Ok(Tool {
            globs: GlobList::new(&words(globs))?,
            remedy,
            ..Tool::custom(name.clone(), command, fix)
        })
    };
    const PYTHON: &str = "*.{py,pyi,ipynb}";
    Ok(Some(match name.as_str() {
        // Without this flag it also takes the files that its own configuration names.
        "markdownlint" => Tool {
            preset: Some(Preset::Markdownlint),
            ..tool(
                "markdownlint-cli2 --no-globs",
                ["", "--fix"],
                "*.{[mM][dD],markdown}",
                "Run: npm install --save-dev markdownlint-cli2",
            )?
        },
        "prettier" => Tool {
            preset: Some(Preset::Prettier),
            ..tool(
                "prettier",
                ["--check --ignore-unknown", "--write --ignore-unknown"],
                "",
                "Run: npm install --save-dev prettier",
            )?
        },
        // With -File, unlike -Command, PowerShell does not parse the arguments as code.
        "psscriptanalyzer" => {
            let remedy = "Install PowerShell 7, then run in it: Install-Module PSScriptAnalyzer";
            let mut tool = tool(
                "pwsh -NoProfile -NonInteractive -File",
                ["check", "fix"],
                "*.[pP][sS]{,[mMdD]}1",
                remedy,
            )?;
            tool.command.insert(4, script.to_owned());
            Tool {
                preset: Some(Preset::ScriptAnalyzer),
                ..tool
            }
        }
        "eslint" => Tool {
            preset: Some(Preset::Eslint),
            root: ["js", "mjs", "cjs", "ts", "mts", "cts"]
                .map(|ending| format!("eslint.config.{ending}"))
                .into(),
            ..tool(
                "eslint",
                ["", "--fix"],
                SCRIPTS,
                "Run: npm install --save-dev eslint",
            )?
        },
        // With `fix = true` in its configuration a plain check would write.
        "ruff" => tool(
            "ruff check --force-exclude",
            ["--no-fix", "--fix"],
            PYTHON,
            "Run: pip install ruff",
        )?,
        "ruff-format" => tool(
            "ruff format --force-exclude",
            ["--check", ""],
            PYTHON,
            "Run: pip install ruff",
        )?,
        // `-l` lists the files that are wrong, and exits 0. The exclusions are those of `go fmt ./...`.
        "gofmt" => Tool {
            fails_on_output: !fix,
            ..tool(
                "gofmt",
                ["-l", "-w"],
                "*.go !vendor !testdata !_* !.*",
                "Install Go.",
            )?
        },
        // Otherwise it follows `mod` into files that did not change.
        "rustfmt" => Tool {
            preset: Some(Preset::Rustfmt),
            ..tool(
                "rustfmt --config skip_children=true",
                ["--check", ""],
                "*.rs",
                "Run: rustup component add rustfmt",
            )?
        },
        // Files cannot be given beside a project.
        "tsc" => Tool {
            preset: Some(Preset::Tsc),
            root: words("tsconfig.json"),
            passes_files: false,
            repairs: false,
            ..tool(
                "tsc --noEmit --emitDeclarationOnly false --incremental",
                ["", ""],
                "*.{ts,tsx,cts,mts} tsconfig*.json",
                "Run: npm install --save-dev typescript",
            )?
        },
        "biome" => Tool {
            root: words("biome.json biome.jsonc"),
            ..tool(
                "biome check --no-errors-on-unmatched --files-ignore-unknown=true",
                ["", "--write"],
                "",
                "Run: npm install --save-dev @biomejs/biome",
            )?
        },
        // Its default rules only warn.
        "oxlint" => Tool {
            preset: Some(Preset::Oxlint),
            ..tool(
                "oxlint --deny-warnings",
                ["", "--fix"],
                SCRIPTS,
                "Run: npm install --save-dev oxlint",
            )?
        },
        // A changed signature breaks its callers.
        "mypy" => Tool {
            reach: Reach::Dependents,
            root: words("mypy.ini .mypy.ini pyproject.toml setup.cfg"),
            repairs: false,
            ..tool("mypy", ["", ""], "*.py", "Run: pip install mypy")?
        },
        // It takes a whole package, so its repairs would be strays.
        "clippy" => Tool {
            root: words("Cargo.toml"),
            passes_files: false,
            repairs: false,
            ..tool(
                "cargo clippy --all-targets -- -D warnings",
                ["", ""],
                "*.rs Cargo.toml",
                "Run: rustup component add clippy",
            )?
        },
        _ => return test_runners::named(&name),
    }))
}
