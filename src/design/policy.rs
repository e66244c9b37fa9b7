//! What a changed design calls for in each state of a task.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Nothing,
    SilentRefresh,
    PauseAndNotify,
    FlagInReview,
    RequireNewTask,
}

impl Action {
    /// An unknown state pauses, since work may be under way.
    pub fn on_change_in(state: &str) -> Self {
        match state.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase().as_str() {
            "backlog" => Self::SilentRefresh,
            "inreview" => Self::FlagInReview,
            "completed" => Self::RequireNewTask,
            _ => Self::PauseAndNotify,
        }
    }

    /// The demand that was stored under this name.
    pub fn pending(name: &str) -> Self {
        [Self::FlagInReview, Self::RequireNewTask]
            .into_iter()
            .find(|action| action.name() == name)
            .unwrap_or(Self::PauseAndNotify)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Nothing => "no_action",
            Self::SilentRefresh => "silent_refresh",
            Self::PauseAndNotify => "pause_and_notify",
            Self::FlagInReview => "flag_in_review",
            Self::RequireNewTask => "require_new_task",
        }
    }

    pub fn needs_person(self) -> bool {
        !matches!(self, Self::Nothing | Self::SilentRefresh)
    }
}

#[derive(Debug, Clone)]
pub struct Decision {
    pub action: Action,
    pub message: String,
    pub options: Option<[&'static str; 2]>,
    pub review_note: Option<String>,
}

pub fn decide(action: Action, old_hash: Option<&str>, new_hash: Option<&str>) -> Decision {
    let shown = |hash: Option<&str>| {
        hash.unwrap_or("unknown").replace(|c: char| !c.is_alphanumeric() && c != '_' && c != '-', "?")
    };
    let changed = format!("The design changed from {} to {}", shown(old_hash), shown(new_hash));
    let message = match action {
        Action::Nothing => "The design has not changed.".to_owned(),
        Action::SilentRefresh => format!("{changed}. Work has not started, so the task follows the new design."),
        Action::PauseAndNotify => format!(
            "{changed} while the task may be under way. Continue with the work so far, or restart on the new design."
        ),
        Action::FlagInReview => {
            format!("{changed} while the task is in review. The reviewer must check the work against the new design.")
        }
        Action::RequireNewTask => format!("{changed} after the task was completed. Create a new task for the change."),
    };
    let options = (action == Action::PauseAndNotify).then_some(["continue", "restart"]);
    let review_note = (action == Action::FlagInReview)
        .then(|| format!("{changed} after this work was done. Check the work against the new design."));
    Decision { action, message, options, review_note }
}

/// Without an old hash there is nothing to have changed from.
pub fn has_changed(old_hash: Option<&str>, new_hash: &str) -> bool {
    old_hash.map(str::trim).is_some_and(|old| !old.is_empty() && !old.eq_ignore_ascii_case(new_hash.trim()))
}
