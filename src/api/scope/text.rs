//! Words the outcome of a run.

use crate::scope::{Stray, ToolOutcome as Outcome, ToolResult};
use crate::text::{Style, Tone, count, printable};
use crate::wire;

/// One line a tool, then its strays.
pub fn summary(tools: &[ToolResult], style: Style) -> String {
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
    lines.map(|line| line + "\n").collect()
}

fn stray_line(stray: &Stray, style: Style) -> String {
    let fate = match (&stray.backup, stray.reverted) {
        (Some(backup), _) => format!("reverted; its version is in {}", style.code(backup)),
        (None, true) => "reverted".to_owned(),
        (None, false) => "left as it is".to_owned(),
    };
    style.bullet(0, &format!("{:8} {} ({fate})", wire::name(stray.status), style.code(&stray.path)))
}

/// The commands of a dry run, quoted for reading. No shell ever sees them.
pub fn commands(tools: &[ToolResult]) -> String {
    let quoted = |word: &String| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=@+,".contains(c));
        if is_plain { word.clone() } else { format!("'{}'", printable(word).replace('\'', "'\\''")) }
    };
    let lines = tools
        .iter()
        .flat_map(|tool| &tool.commands)
        .map(|command| command.iter().map(quoted).collect::<Vec<_>>().join(" "));
    lines.collect::<Vec<_>>().join("\n")
}
