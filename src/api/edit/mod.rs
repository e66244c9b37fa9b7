//! Search and replace, on files or on a text.

mod request;
mod text;

use super::operation::{Command, Operation};
use super::output::{Output, View};
use super::{Host, arguments, impact};
use crate::base::disk::{self, Text};
use crate::base::error::{Error, ErrorCode, Result};
use crate::edit::{self, ChangeResponse};
use request::{AnyEdit, ChangeRequest, EditBudget};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Instant;

const MAX_REQUEST_BYTES: usize = 256 << 20;

/// Edits, creates, moves and deletes files, or applies a patch: all of it or none. It is a
/// dry run unless `dryRun` is false. Only a malformed request rejects.
///
/// ```ts
/// const edits = [{ targetString: 'port = 80', replacementString: 'port = 8080' }];
/// const { status, diff } = await change({ targetPath: 'app.ini', edits, dryRun: false });
/// ```
#[derive(Deserialize, JsonSchema)]
pub struct Change {
    request: ChangeRequest,
}

impl Operation for Change {
    type Response = ChangeResponse;

    fn run(&self, _: &dyn Host) -> Result<ChangeResponse> {
        edit::change(&self.request.checked()?)
    }
}

/// Like `change`, on a text in memory. `text` is the edited text if every edit matched, and
/// otherwise the one that was given.
#[derive(Deserialize, JsonSchema)]
pub struct ApplyEdits {
    text: String,
    #[schemars(extend("tsType" = "readonly (Edit | ToolEdit)[]"))]
    edits: Vec<AnyEdit>,
    #[serde(default)]
    options: ApplyOptions,
}

#[derive(Default, Deserialize, JsonSchema)]
struct ApplyOptions {
    /// Caps on the work.
    #[serde(default)]
    budget: EditBudget,
    /// The text's file name, which tells how its comments look, and names it in the diff.
    path: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, extend("tsType" = "ChangeResponse & { text: string }"))]
pub struct Applied {
    #[serde(flatten)]
    response: ChangeResponse,
    /// Null where it is the caller's own string, which the binding gives back to save a copy.
    text: Option<String>,
}

impl Operation for ApplyEdits {
    type Response = Applied;

    fn run(&self, _: &dyn Host) -> Result<Applied> {
        let start = Instant::now();
        let (edits, budget) = (
            request::edits(&self.edits, None)?,
            self.options.budget.checked()?,
        );
        if edits
            .iter()
            .any(|edit| edit.action != edit::Action::Replace)
        {
            return Err(Error::invalid_argument(
                "applyEdits has no files to create, delete or move.",
                "Use change.",
            ));
        }
        let (response, text) = edit::apply_edits(
            self.text.clone(),
            self.options.path.as_deref(),
            &edits,
            budget,
            start,
        );
        Ok(Applied { response, text })
    }
}

/// `change` for a request that a user saved or piped.
#[derive(Deserialize, JsonSchema)]
pub struct ChangeFromInput {
    input: Input,
    options: InputOptions,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Input {
    File(PathBuf),
    /// One character a byte.
    Bytes(String),
}

#[derive(Deserialize, JsonSchema)]
struct InputOptions {
    cwd: Option<PathBuf>,
    /// Without it nothing is written, whatever the request says.
    apply: bool,
    impact: bool,
    force: bool,
}

impl Operation for ChangeFromInput {
    type Response = ChangeResponse;

    fn run(&self, _: &dyn Host) -> Result<ChangeResponse> {
        let cwd = disk::working_directory(self.options.cwd.as_deref())?;
        let text = match &self.input {
            Input::File(file) => Text::of_file(
                disk::read_capped(&cwd.join(file), MAX_REQUEST_BYTES)?,
                &cwd.join(file),
            )?,
            Input::Bytes(bytes) => Text::of_file(
                bytes.chars().map(|c| c as u8).collect(),
                Path::new("Standard input"),
            )?,
        };
        let mut request = read_request(&text)?;
        request
            .edits
            .iter_mut()
            .for_each(|edit| edit.force |= self.options.force);
        edit::change(&edit::Request {
            cwd: Some(cwd.join(request.cwd.unwrap_or_default())),
            dry_run: !self.options.apply,
            include_impact: self.options.impact || request.include_impact,
            ..request
        })
    }
}

/// JSON, or else a patch.
fn read_request(input: &Text) -> Result<edit::Request> {
    let text = &input.content;
    match serde_json::from_str::<serde_json::Value>(text) {
        // The input of an agent's own edit tool is one edit.
        Ok(json) if json.get("old_string").is_some() => {
            arguments::read::<ChangeRequest>(serde_json::json!({ "edits": [json] }), "request")?
                .checked()
        }
        Ok(json) => arguments::read::<ChangeRequest>(json, "request")?.checked(),
        Err(_) if text.trim().is_empty() => Err(Error::new(
            ErrorCode::InvalidJson,
            "The input is empty.",
            "Give a JSON request or a patch.",
        )),
        Err(error) if text.trim_start().starts_with('{') => {
            let cause = format!("The request is not valid JSON: {error}.");
            Err(Error::new(
                ErrorCode::InvalidJson,
                cause,
                "See \"blast-radius change --help\".",
            ))
        }
        Err(_) => Ok(edit::Request {
            edits: edit::patch::parse_saved(input)?,
            ..edit::Request::default()
        }),
    }
}

impl Command for ChangeFromInput {
    fn present(&self, response: &ChangeResponse, view: &View) -> Output {
        let has_failed = response.edits.iter().any(|edit| !edit.is_matched());
        // Piped without colour, the diff stays exact for `git apply`.
        let mut output = if view.is_terminal || view.color {
            Output::new(text::diff(&response.diff, view.style()), has_failed)
        } else {
            Output {
                stdout: response.diff.clone(),
                exit_code: has_failed.into(),
                ..Output::default()
            }
        };
        if !view.json {
            let impact = response
                .impact
                .iter()
                .map(|impact| impact::text::tree(impact, view.stderr_style()));
            let leftovers = response.leftovers.iter().filter(|found| !found.is_empty());
            output.stderr = impact
                .chain(
                    leftovers
                        .map(|found| impact::text::leftovers(found, false, view.stderr_style())),
                )
                .chain([text::summary(response, view.stderr_style())])
                .map(|part| part + "\n")
                .collect();
        }
        output
    }
}
