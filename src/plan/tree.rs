//! Directory trees drawn inside a code fence.

use super::path::{self, Setting};
use super::tokens::{Kind, Token};
use super::vocabulary::{self as words, Words};

const MAX_DEPTH: usize = 32;

pub struct Tree<'a> {
    /// Each with its whole path.
    pub files: Vec<Token<'a>>,
    /// The tree marks the files that change, and `files` holds only those.
    pub is_marked: bool,
    /// It has folders with something beneath them, rather than one path a line.
    pub is_nested: bool,
}

/// `None` when the fence holds something else, such as code or a call graph.
pub fn read(fence: &str) -> Option<Tree<'_>> {
    let mut lines = fence.lines();
    let language = lines.next()?.trim_matches(['`', '~', ' ']);
    if !matches!(language, "" | "text" | "txt" | "plaintext" | "plain" | "tree" | "bash" | "sh") {
        return None;
    }
    let nodes: Vec<Node> = lines.filter_map(Node::parse).collect();
    let is_nested = nodes.windows(2).any(|pair| pair[1].indent > pair[0].indent);
    // Flat lines that start with a bullet, a pipe or a backtick are an example of markdown.
    if !is_nested
        && fence
            .lines()
            .skip(1)
            .any(|line| line.trim_start().starts_with(['|', '-', '*', '#']) || line.trim_matches('`').contains('`'))
    {
        return None;
    }
    let mut tree = Tree { files: Vec::new(), is_marked: is_nested && nodes.iter().any(Node::changes), is_nested };
    let mut folders: Vec<&Node> = Vec::new();
    let mut strangers = 0;
    for (index, node) in nodes.iter().enumerate() {
        folders.truncate(folders.iter().take_while(|folder| folder.indent < node.indent).count());
        if nodes.get(index + 1).is_some_and(|next| next.indent > node.indent) {
            if (node.name != "." && !path::is_directory(node.name)) || folders.len() == MAX_DEPTH {
                return None;
            }
            folders.push(node);

            continue;
        }
        let names = folders.iter().map(|folder| folder.name.trim_end_matches('/')).chain([node.name]);
        let Some(path) = path::recognise(&names.collect::<Vec<_>>().join("/"), Setting::Prose) else {
            strangers += 1;
            continue;
        };
        let counts = match tree.is_marked {
            true => node.changes() || (!node.stays() && folders.iter().any(|folder| folder.is_new())),
            false => !node.stays() && !path::is_directory(&path),
        };
        if counts {
            tree.files.push(Token {
                text: node.name,
                kind: Kind::Code,
                path: Some(path),
                in_parentheses: false,
                bold: false,
            });
        }
    }
    (strangers * 4 <= nodes.len()).then_some(tree)
}

struct Node<'a> {
    indent: usize,
    name: &'a str,
    remark: &'a str,
}

impl<'a> Node<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let text = line.trim_start_matches(|c: char| c.is_whitespace() || "│├└─┬|`+-\\".contains(c));
        let (name, remark) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let indent = line[..line.len() - text.len()].chars().count();
        let is_name = name == "." || (name.contains(char::is_alphanumeric) && !name.starts_with(['#', '(']));
        is_name.then_some(Self { indent, name, remark })
    }

    /// A mark opens the remark, or is written in capitals or brackets anywhere in it.
    fn marks(&self) -> Words {
        let words = self.remark.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
        let is_mark = |(index, word): &(usize, &str)| {
            *index == 0 || word.starts_with(['(', '[']) || !word.contains(char::is_lowercase)
        };
        Words::of(words.enumerate().filter(is_mark).map(|(_, word)| word))
    }

    fn changes(&self) -> bool {
        const MARKS: &[&str] = &[
            "new",
            "add",
            "added",
            "create",
            "modif*",
            "update*",
            "edit",
            "fix",
            "extend*",
            "delete*",
            "remove*",
            "change*",
            "refactor*",
            "enhance*",
        ];
        self.marks().has(MARKS) && !path::is_directory(self.name)
    }

    fn is_new(&self) -> bool {
        self.marks().has(&["new", "create"])
    }

    fn stays(&self) -> bool {
        self.marks().has(&["existing", "exists"]) || Words::of([self.remark]).has(words::NO_CHANGE)
    }
}
