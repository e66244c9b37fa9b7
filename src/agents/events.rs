//! Reads an agent's hook event, and words the answer in that agent's form.

use super::Agent;
use crate::base::error::{Error, ErrorCode, Result};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub struct Event {
    pub moment: Moment,
    /// Where the agent may be working, the likeliest first.
    pub folders: Vec<PathBuf>,
    pub session: String,
    pub is_from_cursor: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Moment {
    Start(Opening),
    /// The user has sent a message.
    Prompt,
    Approval(Approved),
    Stop(Stop),
    Other,
}

impl Moment {
    pub fn is_stop(&self) -> bool {
        matches!(self, Self::Stop(_))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    New,
    Resumed,
    Compacted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stop {
    /// Some hook, ours or another, has sent the agent back to work before.
    pub is_continued: bool,
    pub is_planning: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Approved {
    Text(String),
    File(PathBuf),
}

pub enum Reply {
    /// For the model, at the start.
    Context(String),
    /// For the model, beside the result of a tool.
    AfterTool(String),
    /// Sends the model back to work.
    Block { reason: String, advice: String },
    /// For the user.
    Advice(String),
}

pub fn read(text: &str) -> Result<Event> {
    let event = serde_json::from_str::<Value>(text.trim_start_matches('\u{feff}'))
        .ok()
        .filter(Value::is_object)
        .ok_or_else(|| {
            let remedy = "An agent starts this command. See \"blast-radius init --help\".";
            Error::new(
                ErrorCode::InvalidJson,
                "Standard input is no hook event.",
                remedy,
            )
        })?;
    let word = |key: &str| {
        event[key]
            .as_str()
            .unwrap_or_default()
            .trim()
            .to_lowercase()
    };
    // Cursor also runs the hooks of Claude Code, so every agent's marks are heeded for all of them.
    let moment = match word("hook_event_name").as_str() {
        "sessionstart" => Moment::Start(match word("source").as_str() {
            "resume" | "fork" => Opening::Resumed,
            "compact" => Opening::Compacted,
            _ => Opening::New,
        }),
        "userpromptsubmit" | "beforeagent" | "beforesubmitprompt" => Moment::Prompt,
        "posttooluse" | "aftertool" if word("tool_name").replace('_', "") == "exitplanmode" => {
            approved(&event).map_or(Moment::Other, Moment::Approval)
        }
        "stop" if matches!(word("status").as_str(), "aborted" | "error") => Moment::Other,
        "stop" | "afteragent" => {
            let is_continued = event["stop_hook_active"] == true
                || event["loop_count"].as_f64().is_some_and(|n| n > 0.0);
            Moment::Stop(Stop {
                is_continued,
                is_planning: word("permission_mode") == "plan",
            })
        }
        _ => Moment::Other,
    };
    let roots = event["workspace_roots"].as_array().into_iter().flatten();
    let folders = [&event["cwd"]]
        .into_iter()
        .chain(roots)
        .filter_map(Value::as_str)
        .filter(|path| !path.is_empty());
    let session = event["session_id"]
        .as_str()
        .or(event["conversation_id"].as_str())
        .or(event["sessionId"].as_str())
        .unwrap_or_default();
    Ok(Event {
        moment,
        folders: folders
            .map(|folder| PathBuf::from(without_drive_slash(folder)))
            .collect(),
        is_from_cursor: event["cursor_version"].is_string(),
        session: session.to_owned(),
    })
}

/// Cursor writes `C:\a` as `/c:/a`.
fn without_drive_slash(folder: &str) -> &str {
    match folder.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => &folder[1..],
        _ => folder,
    }
}

/// The response has the plan as the user edited it, so it comes before the input.
fn approved(event: &Value) -> Option<Approved> {
    let text_at = |pointer: &str| {
        event
            .pointer(pointer)?
            .as_str()
            .filter(|text| !text.trim().is_empty())
    };
    let text = |pointer| text_at(pointer).map(|text| Approved::Text(text.to_owned()));
    let file = |path: &str| Approved::File(Path::new(path).to_owned());
    // Gemini CLI sends this event for a rejected plan too, and tells the two apart only in words.
    if let Some(shown) = text_at("/tool_response/returnDisplay") {
        return shown.strip_prefix("Plan approved: ").map(file);
    }
    text("/tool_response/plan")
        .or_else(|| text_at("/tool_response/filePath").map(file))
        .or_else(|| text("/tool_input/plan"))
        .or_else(|| text_at("/tool_input/planFilePath").map(file))
}

/// `None` where there is nothing to say, or the agent has no way to say it.
pub fn answer(agent: Agent, reply: &Reply) -> Option<Value> {
    Some(match (reply, agent) {
        (Reply::Context(text) | Reply::AfterTool(text) | Reply::Advice(text), _)
            if text.is_empty() =>
        {
            return None;
        }
        (Reply::Context(text) | Reply::AfterTool(text), Agent::Cursor) => {
            json!({ "additional_context": text })
        }
        // Copilot's CLI reads the top level, and VS Code what is inside.
        (Reply::Context(text), Agent::Copilot) => {
            json!({ "additionalContext": text, "hookSpecificOutput": { "hookEventName": "SessionStart", "additionalContext": text } })
        }
        (Reply::Block { reason, .. }, Agent::Copilot) => {
            json!({ "decision": "block", "reason": reason, "hookSpecificOutput": { "hookEventName": "Stop", "decision": "block", "reason": reason } })
        }
        (Reply::Context(text), _) => {
            json!({ "hookSpecificOutput": { "hookEventName": "SessionStart", "additionalContext": text } })
        }
        (Reply::AfterTool(text), _) => {
            let event = if agent == Agent::Gemini {
                "AfterTool"
            } else {
                "PostToolUse"
            };
            json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
        }
        (Reply::Block { reason, .. }, Agent::Cursor) => json!({ "followup_message": reason }),
        (Reply::Block { reason, advice }, _) if advice.is_empty() => {
            json!({ "decision": "block", "reason": reason })
        }
        (Reply::Block { reason, advice }, _) => {
            json!({ "decision": "block", "reason": reason, "systemMessage": advice })
        }
        (Reply::Advice(_), Agent::Cursor) => return None,
        (Reply::Advice(text), _) => json!({ "systemMessage": text }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::seeded;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn a_stop_that_follows_a_block_is_known(name in "Stop|stop|AfterAgent", is_active: bool, loops in 0..3) {
            let event = json!({ "hook_event_name": name, "stop_hook_active": is_active, "loop_count": loops });
            prop_assert_eq!(read(&event.to_string()).unwrap().moment, Moment::Stop(Stop { is_continued: is_active || loops > 0, is_planning: false }));
        }
    }

    #[test]
    fn cursor_on_windows_is_understood() {
        let event = read("\u{feff}\u{feff}{\"workspace_roots\": [\"/c:/shop\"]}").unwrap();
        assert_eq!(event.folders, [PathBuf::from("c:/shop")]);
    }

    #[test]
    fn only_a_plan_that_gemini_calls_approved_is_one() {
        let moment = |shown: &str| {
            let event = json!({ "hook_event_name": "AfterTool", "tool_name": "exit_plan_mode", "tool_response": { "returnDisplay": shown } });
            read(&event.to_string()).unwrap().moment
        };
        assert_eq!(
            moment("Plan approved: /p/a b.md"),
            Moment::Approval(Approved::File("/p/a b.md".into()))
        );
        assert_eq!(moment("Feedback: try again"), Moment::Other);
    }
}
