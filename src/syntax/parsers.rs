//! Runs oxc and tree-sitter so that no input can overflow the stack.

use crate::parallel;
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
use tree_sitter::{Language, Node};

/// The parser recurses, and a stack overflow would end the host. At worst each byte opens a level.
const STACK_PER_BYTE: usize = 4096;
const MAX_STACK: usize = 1 << 30;
/// Where even that stack cannot cover every byte, code nested deeper than this is not parsed.
const MAX_NESTING: usize = 20_000;

/// `free_stack` is what the calling thread is known to have. `None` if the source does not parse.
pub fn javascript<Found: Send>(
    path: &str,
    source: &str,
    free_stack: usize,
    read: impl Fn(&Program) -> Found + Sync,
) -> Option<Found> {
    match source.len().saturating_mul(STACK_PER_BYTE) {
        stack if stack <= free_stack => parse(path, source, &read),
        MAX_STACK.. if nesting(source) > MAX_NESTING => None,
        stack => parallel::with_stack(stack.min(MAX_STACK), || parse(path, source, &read)).ok().flatten(),
    }
}

fn parse<Found>(path: &str, source: &str, read: &impl Fn(&Program) -> Found) -> Option<Found> {
    let by_name = SourceType::from_path(path.to_ascii_lowercase()).ok()?;
    let kinds =
        [by_name.with_jsx(by_name.is_jsx() || !by_name.is_typescript()), by_name.with_script(true), SourceType::tsx()];
    kinds.into_iter().find_map(|kind| {
        let allocator = Allocator::default();
        let options =
            ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, source, kind).with_options(options).parse();
        (!parsed.panicked).then(|| read(&parsed.program))
    })
}

fn nesting(source: &str) -> usize {
    let depths = source.bytes().scan(0usize, |depth, byte| {
        *depth = (*depth + usize::from(b"([{".contains(&byte))).saturating_sub(usize::from(b")]}".contains(&byte)));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Calls `visit` on each node in order, which returns whether to go into it. Gives whether the source is valid.
pub fn walk(language: Language, source: &str, mut visit: impl FnMut(Node) -> bool) -> bool {
    let mut parser = tree_sitter::Parser::new();
    let Some(tree) = parser.set_language(&language).ok().and_then(|()| parser.parse(source, None)) else {
        return false;
    };
    let mut cursor = tree.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return !tree.root_node().has_error();
            }
        }
    }
}
