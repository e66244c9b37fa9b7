//! Words the outcome of a run.

use super::strays::Stray;
use crate::text::{Style, Tone, count};
use serde::Deserialize;

#[derive(Debug, Deserialize)]
pub struct ToolRun {
    name: String,
    outcome: Outcome,
    files: Vec<String>,
    commands: Vec<Vec<String>>,
    strays: Vec<Stray>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Passed,
    Failed,
    Skipped,
    Planned,
    Interrupted,
}

/// One line a tool, then its strays.
pub fn summary(tools: &[ToolRun], style: Style) -> String {
    let lines = tools.iter().flat_map(|tool| {
        let files = count(tool.files.len(), "file");
        let (tone, verdict) = match tool.outcome {
            Outcome::Passed => (Tone::Good, format!("passed on {files}")),
            Outcome::Failed => (Tone::Bad, format!("failed on {files}")),
            Outcome::Skipped => (Tone::Quiet, "not started: no changed file is for it".to_owned()),
            Outcome::Planned => (Tone::Notice, format!("would run on {files}")),
            Outcome::Interrupted => (Tone::Caution, "interrupted".to_owned()),
        };
        let mut lines = vec![format!("{}: {}", style.text(&tool.name), style.paint(tone, &verdict))];
        if !tool.strays.is_empty() {
            lines.push(
                style.paint(Tone::Bad, &format!("It changed {} outside its list:", count(tool.strays.len(), "file"))),
            );
            lines.extend(tool.strays.iter().map(|stray| stray_line(stray, style)));
        }
        lines
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn stray_line(stray: &Stray, style: Style) -> String {
    let fate = match (&stray.backup, stray.reverted) {
        (Some(backup), _) => format!("reverted; its version is in {}", style.code(backup)),
        (None, true) => "reverted".to_owned(),
        (None, false) => "left as it is".to_owned(),
    };
    style.bullet(0, &format!("{:8} {} ({fate})", stray.status.name(), style.code(&stray.path)))
}

/// The commands of a dry run, quoted for reading. No shell ever sees them.
pub fn commands(tools: &[ToolRun], style: Style) -> String {
    let quoted = |word: &String| match !word.is_empty()
        && word.chars().all(|c| c.is_alphanumeric() || "-_./:=@+,".contains(c))
    {
        true => word.clone(),
        false => format!("'{}'", style.text(word).replace('\'', "'\\''")),
    };
    let lines = tools
        .iter()
        .flat_map(|tool| &tool.commands)
        .map(|command| command.iter().map(quoted).collect::<Vec<_>>().join(" "));
    lines.collect::<Vec<_>>().join("\n")
}
