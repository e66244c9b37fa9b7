//! Answers one event of an agent. Whatever goes wrong here, the agent goes on.

use super::{approved, project, start, stop};
use crate::agents::conversation::{self, Conversation, Marks};
use crate::agents::events::{self, Event, Moment, Opening, Reply, Stop};
use crate::agents::{Agent, approval};
use crate::api::Host;
use crate::api::operation::{Command, Operation};
use crate::api::output::{Output, View};
use crate::base::disk;
use crate::base::error::{ErrorCode, Result};
use crate::repo::git::Repository;
use crate::scope::{self, Selection};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(Deserialize, JsonSchema)]
pub struct Hook {
    agent: Agent,
    /// The event, as JSON text.
    input: String,
    /// Where the hook was started.
    cwd: PathBuf,
    /// The project's folder, if the agent names it.
    project: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct HookResult {
    answer: Option<Value>,
    /// What the agent has no way to show.
    unsaid: Option<String>,
}

impl Operation for Hook {
    type Response = HookResult;

    fn run(&self, host: &dyn Host) -> Result<HookResult> {
        let event = events::read(&self.input)?;
        let reply = match self.reply(&event, host) {
            Ok(reply) => reply,
            // The stop will meet the same error, and say so.
            Err(_) if event.moment == Moment::Prompt => silence(),
            Err(error) if matches!(error.code, ErrorCode::NoRepository | ErrorCode::NoCommits) => {
                silence()
            }
            Err(error) => Reply::Advice(format!("blast-radius checked nothing. {error}")),
        };
        let answer = events::answer(self.agent, &reply);
        let unsaid = match reply {
            Reply::Advice(text) if answer.is_none() && !text.is_empty() => Some(text),
            _ => None,
        };
        Ok(HookResult { answer, unsaid })
    }
}

fn silence() -> Reply {
    Reply::Advice(String::new())
}

impl Hook {
    fn reply(&self, event: &Event, host: &dyn Host) -> Result<Reply> {
        if event.moment == Moment::Other {
            return Ok(silence());
        }
        let repository = project::of(event, &self.cwd, self.project.as_deref())?;
        let root = repository.root();
        if self.is_answered_by_cursors_own(event, root) {
            return Ok(silence());
        }
        let mut conversation = Conversation::open(&repository, &event.session);
        if let Moment::Approval(plan) = &event.moment {
            let kept = approval::record(&repository, &event.session, plan)?;
            // The same files may now be right or wrong.
            conversation.record.checked = None;
            conversation.save()?;
            return approved::mistakes(root, &kept).map(Reply::AfterTool);
        }
        let changed = scope::changed_files(Selection::everything(root))?;
        let paths: Vec<&str> = changed
            .files
            .iter()
            .map(|file| file.path.as_str())
            .collect();
        let marks = conversation::marks(root, &paths);
        match event.moment {
            Moment::Start(opening) => {
                if opening != Opening::Compacted {
                    conversation.begin(marks.clone(), opening == Opening::Resumed);
                    conversation.record.idle = Some(marks);
                    // Where nothing can be kept, a stop checks all that has changed.
                    let _ = conversation.save();
                }
                start::context(root, &changed, opening != Opening::New).map(Reply::Context)
            }
            Moment::Prompt => {
                conversation.begin_turn(with_head(marks, &repository)?);
                conversation.save().map(|()| silence())
            }
            Moment::Stop(moment) => {
                let marks = with_head(marks, &repository)?;
                let work = stop::Work {
                    repository: &repository,
                    session: &event.session,
                    earlier: conversation.not_its_own(&marks),
                    changed,
                };
                let reply = answer_stop(&mut conversation, marks.clone(), moment, |may_block| {
                    stop::check(work, may_block, host)
                });
                let goes_on = matches!(reply, Reply::Block { .. });
                conversation.record.idle = if goes_on { None } else { Some(marks) };
                let _ = conversation.save();
                Ok(reply)
            }
            _ => Ok(silence()),
        }
    }

    /// Cursor runs the hooks of Claude Code beside its own.
    fn is_answered_by_cursors_own(&self, event: &Event, root: &Path) -> bool {
        let has_own = || {
            disk::read_text(&root.join(".cursor/hooks.json"), 1 << 20)
                .is_ok_and(|text| text.content.contains("blast-radius hook cursor"))
        };
        self.agent == Agent::Claude
            && event.is_from_cursor
            && !matches!(event.moment, Moment::Approval(_))
            && has_own()
    }
}

fn with_head(mut marks: Marks, repository: &Repository) -> Result<Marks> {
    let head = repository.head()?.map(|head| head.to_string());
    marks.insert(conversation::HEAD.to_owned(), head.unwrap_or_default());
    Ok(marks)
}

/// Checks only what is new, and never blocks twice in a row. `check` also gives the faults, worded for the user.
fn answer_stop(
    conversation: &mut Conversation,
    marks: Marks,
    moment: Stop,
    check: impl FnOnce(bool) -> (Reply, String),
) -> Reply {
    let record = &mut conversation.record;
    let follows_our_block = moment.is_continued && record.has_blocked;
    if record.checked.as_ref() == Some(&marks) {
        if !follows_our_block {
            return silence();
        }
        record.has_blocked = false;
        let faults = std::mem::take(&mut record.faults);
        return Reply::Advice(faults);
    }
    let (reply, faults) = check(!follows_our_block && !moment.is_planning);
    if moment.is_planning {
        return reply;
    }
    (record.checked, record.has_blocked) = (Some(marks), matches!(reply, Reply::Block { .. }));
    record.faults.clone_from(&faults);
    match (conversation.save(), reply) {
        // Without a record, our own block cannot be told from another hook's.
        (Err(_), Reply::Block { .. }) if moment.is_continued => Reply::Advice(faults),
        (_, reply) => reply,
    }
}

impl Command for Hook {
    fn present(&self, HookResult { answer, unsaid }: &HookResult, _: &View) -> Output {
        let stderr = unsaid
            .as_ref()
            .map(|text| format!("{text}\n"))
            .unwrap_or_default();
        Output {
            stderr,
            ..Output::success(answer.as_ref().map(Value::to_string).unwrap_or_default())
        }
    }
}
