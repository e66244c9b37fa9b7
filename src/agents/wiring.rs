//! What each agent's settings must hold, and in which files.

use super::{Agent, NAME};
use crate::base::wire;
use serde_json::{Value, json};

const QUICK_SECONDS: u32 = 30;
/// For a run of the project's tools.
const SLOW_SECONDS: u32 = 300;

/// The files and folders in which agents keep their hooks and servers, at any depth of a project.
pub const PROGRAM_FILES: &[&str] = &[
    ".mcp.json",
    ".claude.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/hooks",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".codex/hooks",
    ".gemini/settings.json",
    ".gemini/hooks",
    ".cursor/mcp.json",
    ".cursor/hooks.json",
    ".cursor/hooks",
    ".github/hooks",
    ".github/mcp.json",
    ".vscode/mcp.json",
    ".kiro/settings/mcp.json",
    ".kiro/hooks",
    ".windsurf/hooks.json",
];

pub struct SettingsFile {
    pub agent: Agent,
    pub path: &'static str,
    pub server: Option<Value>,
    /// By event.
    pub hooks: Vec<(&'static str, Value)>,
    /// What the file must have beside them.
    pub version: Option<u32>,
}

impl SettingsFile {
    pub fn is_toml(&self) -> bool {
        self.path.ends_with(".toml")
    }

    pub fn servers_key(&self) -> &'static str {
        if self.path.starts_with(".vscode/") {
            "servers"
        } else {
            "mcpServers"
        }
    }
}

/// As the released commit wrote it, and as most agents still get it.
pub fn plain_server(agent: Agent, loader: &str) -> Value {
    let mut server = json!({ "command": "node", "args": ["-e", loader, NAME, "mcp"] });
    if agent == Agent::Codex {
        // Codex gives a server a bare environment, and a tool one minute.
        server["env_vars"] = json!(["FIGMA_TOKEN"]);
        server["tool_timeout_sec"] = SLOW_SECONDS.into();
    }
    server
}

pub fn server(agent: Agent, loader: &str) -> Value {
    let mut server = plain_server(agent, loader);
    match agent {
        // It hides every variable that looks like a secret, unless it is passed on.
        Agent::Gemini => server["env"] = json!({ "FIGMA_TOKEN": "$FIGMA_TOKEN" }),
        // It may start a server in the home folder.
        Agent::Cursor => {
            server["type"] = "stdio".into();
            server["args"] = json!(["-e", loader, NAME, "mcp", "--root", "${workspaceFolder}"]);
        }
        Agent::Copilot => server["type"] = "stdio".into(),
        Agent::Claude | Agent::Codex => {}
    }
    server
}

pub fn files(agent: Agent, loader: &str) -> Vec<SettingsFile> {
    // Node needs no shim on Windows, and these quotes mean the same in sh, cmd.exe and PowerShell.
    let command = format!("node -e \"{loader}\" {NAME} hook {}", wire::name(agent));
    let server = Some(server(agent, loader));
    let hook = |event, matcher: Option<&str>, seconds: u32| {
        let timeout = if agent == Agent::Gemini {
            seconds * 1000
        } else {
            seconds
        };
        let handlers = json!([{ "type": "command", "command": command, "timeout": timeout }]);
        let entry = match matcher {
            _ if agent == Agent::Cursor => json!({ "command": command, "timeout": timeout }),
            _ if agent == Agent::Copilot => {
                json!({ "type": "command", "command": command, "timeoutSec": timeout })
            }
            Some(matcher) => json!({ "matcher": matcher, "hooks": handlers }),
            None => json!({ "hooks": handlers }),
        };
        (event, entry)
    };
    let quick = |event| hook(event, None, QUICK_SECONDS);
    let approval = |event, tool| hook(event, Some(tool), QUICK_SECONDS);
    let stop = |event| hook(event, None, SLOW_SECONDS);
    let server_in = |path| SettingsFile {
        agent,
        path,
        server: server.clone(),
        hooks: Vec::new(),
        version: None,
    };
    let hooks_in = |path, hooks| SettingsFile {
        agent,
        path,
        server: None,
        hooks,
        version: None,
    };
    match agent {
        Agent::Claude => vec![
            server_in(".mcp.json"),
            hooks_in(
                ".claude/settings.json",
                vec![
                    quick("SessionStart"),
                    quick("UserPromptSubmit"),
                    approval("PostToolUse", "ExitPlanMode"),
                    stop("Stop"),
                ],
            ),
        ],
        Agent::Codex => {
            vec![
                server_in(".codex/config.toml"),
                hooks_in(
                    ".codex/hooks.json",
                    vec![
                        quick("SessionStart"),
                        quick("UserPromptSubmit"),
                        stop("Stop"),
                    ],
                ),
            ]
        }
        Agent::Gemini => vec![SettingsFile {
            hooks: vec![
                quick("SessionStart"),
                quick("BeforeAgent"),
                approval("AfterTool", "exit_plan_mode"),
                stop("AfterAgent"),
            ],
            ..server_in(".gemini/settings.json")
        }],
        Agent::Copilot => vec![
            server_in(".github/mcp.json"),
            server_in(".vscode/mcp.json"),
            SettingsFile {
                version: Some(1),
                ..hooks_in(
                    ".github/hooks/blast-radius.json",
                    vec![
                        quick("SessionStart"),
                        quick("UserPromptSubmit"),
                        stop("Stop"),
                    ],
                )
            },
        ],
        Agent::Cursor => vec![
            server_in(".cursor/mcp.json"),
            SettingsFile {
                version: Some(1),
                ..hooks_in(
                    ".cursor/hooks.json",
                    vec![
                        quick("sessionStart"),
                        quick("beforeSubmitPrompt"),
                        stop("stop"),
                    ],
                )
            },
        ],
    }
}

pub fn approval(agent: Agent) -> &'static str {
    match agent {
        Agent::Claude => {
            "Restart Claude Code, trust the folder, and approve the server blast-radius when it asks. /hooks shows the hooks."
        }
        Agent::Codex => {
            "Restart Codex, trust the project, and approve the hooks with /hooks. Until then it skips them without a word. It asks before each tool that writes or runs programs."
        }
        Agent::Gemini => {
            "Restart Gemini CLI in the folder named above, trust it, and approve the server and the hooks if it asks. In an untrusted folder both are off."
        }
        Agent::Copilot => {
            "Trust the folder in Copilot CLI or VS Code, and start the server blast-radius. The cloud agent reads the hooks from the default branch, and needs the package installed in copilot-setup-steps.yml."
        }
        Agent::Cursor => {
            "Trust the workspace in Cursor, and approve the server blast-radius in its MCP settings."
        }
    }
}
