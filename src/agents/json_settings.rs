//! Adds our entries to JSON settings, or takes them out, and keeps the user's comments and layout.

use super::NAME;
use super::ownership::{self, Edited};
use super::wiring::SettingsFile;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

const HOOKS: &str = "hooks";
const VERSION: &str = "version";

/// The error says what is wrong with the text.
pub fn add(text: &str, wanted: &SettingsFile) -> Result<Edited, String> {
    let (root, top) = parse(text)?;
    let object = |key| {
        top.object_value_or_create(key)
            .ok_or_else(|| format!("its {key} is not an object"))
    };
    if let Some(version) = wanted.version.filter(|_| top.get(VERSION).is_none()) {
        top.append(VERSION, input(&version.into()));
    }
    if let Some(server) = &wanted.server {
        let servers = object(wanted.servers_key())?;
        let upgraded = server_in(&top, wanted).and_then(|entry| {
            ownership::current_server(&entry, wanted).filter(|today| *today != entry)
        });
        match (servers.get(NAME), upgraded) {
            (None, _) => drop(servers.append(NAME, input(server))),
            (Some(old), Some(today)) => old.set_value(input(&today)),
            (Some(_), None) => {}
        }
    }
    for (event, entry) in &wanted.hooks {
        let list = object(HOOKS)?
            .array_value_or_create(event)
            .ok_or_else(|| format!("its {HOOKS}.{event} is not a list"))?;
        upgrade(&list);
        if !all_handlers(&list).iter().any(ownership::calls_our_hook) {
            list.append(input(entry));
        }
    }
    Ok(Edited {
        text: root.to_string(),
        others: others(&top, wanted),
    })
}

/// For the configuration, which has none yet.
pub fn set_tools(text: &str, tools: &[Value]) -> Result<Edited, String> {
    let (root, top) = parse(text)?;
    let list = top
        .array_value_or_create("tools")
        .ok_or("its tools is not a list")?;
    if !list.elements().is_empty() {
        return Err("it has tools already".to_owned());
    }
    tools.iter().for_each(|tool| drop(list.append(input(tool))));
    Ok(Edited {
        text: root.to_string(),
        others: Vec::new(),
    })
}

/// Empty if nothing else was in it.
pub fn remove(text: &str, wanted: &SettingsFile) -> Result<Edited, String> {
    let (root, top) = parse(text)?;
    if let Some(servers) = top
        .object_value(wanted.servers_key())
        .filter(|_| wanted.server.is_some())
        && let Some(ours) = servers.get(NAME)
        && server_in(&top, wanted).is_some_and(|entry| ownership::is_our_server(&entry, wanted))
    {
        ours.remove();
        remove_if_empty(&top, wanted.servers_key());
    }
    let mut had_hooks = false;
    if let Some(hooks) = top.object_value(HOOKS) {
        for (event, _) in &wanted.hooks {
            if hooks
                .array_value(event)
                .is_some_and(|list| remove_ours(&list))
            {
                remove_if_empty(&hooks, event);
                had_hooks = true;
            }
        }
    }
    if had_hooks {
        remove_if_empty(&top, HOOKS);
    }
    let left = root.to_string();
    let bare: String = left.split_whitespace().collect();
    let is_empty = bare == "{}"
        || wanted
            .version
            .is_some_and(|version| bare == format!("{{\"{VERSION}\":{version}}}"));
    Ok(Edited {
        text: if is_empty && left != text {
            String::new()
        } else {
            left
        },
        others: others(&top, wanted),
    })
}

fn server_in(top: &CstObject, wanted: &SettingsFile) -> Option<Value> {
    top.object_value(wanted.servers_key())?
        .get(NAME)?
        .value()?
        .to_serde_value()
}

fn others(top: &CstObject, wanted: &SettingsFile) -> Vec<String> {
    let mut others = Vec::new();
    if wanted.server.is_some()
        && server_in(top, wanted).is_some_and(|entry| !ownership::is_our_server(&entry, wanted))
    {
        others.push(ownership::other_server());
    }
    for member in top
        .object_value(HOOKS)
        .iter()
        .flat_map(CstObject::properties)
    {
        let Some(event) = member.name().and_then(|name| name.decoded_value().ok()) else {
            continue;
        };
        let is_our_event = wanted.hooks.iter().any(|(ours, _)| *ours == event);
        for handler in member.array_value().iter().flat_map(all_handlers) {
            if ownership::calls_our_hook(&handler)
                && !(is_our_event && ownership::is_our_hook(&handler))
            {
                others.push(ownership::other_hook(&event));
            }
        }
    }
    others
}

/// Of a list of handlers, or of groups of them.
fn handler_nodes(list: &CstArray) -> impl Iterator<Item = CstNode> + use<> {
    let entries = list.elements().into_iter();
    entries.flat_map(|entry| handlers(&entry).map_or_else(|| vec![entry], |group| group.elements()))
}

fn all_handlers(list: &CstArray) -> Vec<Value> {
    handler_nodes(list)
        .filter_map(|node| node.to_serde_value())
        .collect()
}

/// Rewrites the commands that an earlier `init` wrote.
fn upgrade(list: &CstArray) {
    for node in handler_nodes(list) {
        if let Some(handler) = node.to_serde_value()
            && let Some(today) =
                ownership::current_command(&handler).filter(|today| handler["command"] != *today)
            && let Some(command) = node.as_object().and_then(|handler| handler.get("command"))
        {
            command.set_value(CstInputValue::String(today));
        }
    }
}

fn parse(text: &str) -> Result<(CstRootNode, CstObject), String> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let root = CstRootNode::parse(text, &options)
        .map_err(|error| format!("it is not valid JSON: {error}"))?;
    let top = root
        .object_value_or_create()
        .ok_or("it does not hold an object")?;
    Ok((root, top))
}

fn is_ours(handler: &CstNode) -> bool {
    handler
        .to_serde_value()
        .is_some_and(|handler| ownership::is_our_hook(&handler))
}

fn handlers(group: &CstNode) -> Option<CstArray> {
    group.as_object()?.array_value(HOOKS)
}

/// Of a list of handlers, or of groups of them. Returns whether there was any.
fn remove_ours(list: &CstArray) -> bool {
    let mut has_removed = false;
    for entry in list.elements() {
        let thinned = handlers(&entry).filter(remove_ours);
        has_removed |= thinned.is_some() || is_ours(&entry);
        if is_ours(&entry) || thinned.is_some_and(|group| group.elements().is_empty()) {
            entry.remove();
        }
    }
    has_removed
}

fn remove_if_empty(parent: &CstObject, key: &str) {
    let Some(member) = parent.get(key) else {
        return;
    };
    let bare: String = member
        .value()
        .map(|value| value.to_string())
        .unwrap_or_default()
        .split_whitespace()
        .collect();
    if bare == "{}" || bare == "[]" {
        member.remove();
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => CstInputValue::Object(
            members
                .iter()
                .map(|(key, member)| (key.clone(), input(member)))
                .collect(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::{Agent, loader, wiring};
    use crate::test_support::seeded;
    use proptest::prelude::*;
    use serde_json::json;

    proptest! {
        #![proptest_config(seeded(128))]
        #[test]
        fn adding_twice_is_adding_once_and_removing_undoes_it(
            has_server: bool, event in "SessionStart|BeforeTool|AfterAgent", indent in "  |    |\t", ending in "\n|\r\n",
        ) {
            let mut own = json!({ "theme": "dark", HOOKS: { event: [{ HOOKS: [{ "command": "./mine hook up" }] }] } });
            if has_server {
                own["mcpServers"] = json!({ "other": { "command": "other" } });
            }
            let text = format!("// Mine\n{own:#}\n").replace("  ", &indent).replace('\n', &ending);
            let wanted = &wiring::files(Agent::Gemini, &loader::of(None))[0];
            let added = add(&text, wanted).unwrap().text;
            // The server, and the hooks for a start, a prompt, an approved plan and a stop.
            prop_assert_eq!(added.matches("require(").count(), 5);
            prop_assert_eq!(&add(&added, wanted).unwrap().text, &added);
            prop_assert_eq!(remove(&added, wanted).unwrap().text, text);
        }
    }
}
