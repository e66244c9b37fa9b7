//! The imports of JavaScript and TypeScript, by oxc.

use super::Import;
use crate::parallel;
use oxc_allocator::Allocator;
use oxc_ast::ast;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};
use regex::Regex;
use std::sync::LazyLock;

/// The parser recurses, and a stack overflow would end the host. At worst each byte opens a level.
const STACK_PER_BYTE: usize = 4096;
const MAX_STACK: usize = 1 << 30;
/// Where even that stack cannot cover every byte, code nested deeper than this is only scanned.
const MAX_NESTING: usize = 20_000;
const MAX_QUOTED_CHARS: usize = 80;

pub fn component_imports(source: &str) -> Vec<Import> {
    static SCRIPT: LazyLock<Regex> = crate::pattern!(r"(?s)<script[^>]*>(.*?)(?:</script|$)");
    SCRIPT.captures_iter(source).flat_map(|script| imports("script.ts", &script[1])).collect()
}

pub fn imports(path: &str, source: &str) -> Vec<Import> {
    if !["import", "require", "from"]
        .iter()
        .any(|word| memchr::memmem::find(source.as_bytes(), word.as_bytes()).is_some())
    {
        return Vec::new();
    }
    let parsed = match source.len().saturating_mul(STACK_PER_BYTE) {
        ..=parallel::DEEP_STACK => parse(path, source),
        MAX_STACK.. if nesting(source) > MAX_NESTING => None,
        stack => parallel::with_stack(stack.min(MAX_STACK), || parse(path, source)).ok().flatten(),
    };
    parsed.unwrap_or_else(|| scan(source))
}

fn parse(path: &str, source: &str) -> Option<Vec<Import>> {
    let by_name = SourceType::from_path(path.to_ascii_lowercase()).ok()?;
    let kinds =
        [by_name.with_jsx(by_name.is_jsx() || !by_name.is_typescript()), by_name.with_script(true), SourceType::tsx()];
    kinds.into_iter().find_map(|kind| {
        let allocator = Allocator::default();
        let options =
            ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
        let parsed = Parser::new(&allocator, source, kind).with_options(options).parse();
        let mut collector = Collector { source, imports: Vec::new() };
        collector.visit_program(&parsed.program);
        (!parsed.panicked).then_some(collector.imports)
    })
}

/// For a file that does not parse, such as one with Flow types. Too many imports beat too few.
fn scan(source: &str) -> Vec<Import> {
    static SPECIFIER: LazyLock<Regex> = crate::pattern!(r#"(?:from|import|require)[ (]*["']([^"'\n]*)"#);
    let specifiers = SPECIFIER.captures_iter(source).map(|found| Import::Module(found[1].to_owned()));
    specifiers.chain([Import::SyntaxError]).collect()
}

fn nesting(source: &str) -> usize {
    let depths = source.bytes().scan(0usize, |depth, byte| {
        *depth = (*depth + usize::from(b"([{".contains(&byte))).saturating_sub(usize::from(b")]}".contains(&byte)));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

struct Collector<'s> {
    source: &'s str,
    imports: Vec<Import>,
}

impl Collector<'_> {
    fn literal(&mut self, specifier: &ast::StringLiteral) {
        self.imports.push(Import::Module(specifier.value.to_string()));
    }

    fn argument(&mut self, specifier: &ast::Expression) {
        match specifier {
            ast::Expression::StringLiteral(literal) => self.literal(literal),
            ast::Expression::TemplateLiteral(template) if template.expressions.is_empty() => {
                self.imports.extend(template.quasis.first().map(|text| Import::Module(text.value.raw.to_string())));
            }
            _ => self.imports.push(Import::Computed(
                specifier.span().source_text(self.source).chars().take(MAX_QUOTED_CHARS).collect(),
            )),
        }
    }
}

impl<'a> Visit<'a> for Collector<'_> {
    fn visit_import_declaration(&mut self, declaration: &ast::ImportDeclaration<'a>) {
        self.literal(&declaration.source);
    }

    fn visit_export_all_declaration(&mut self, declaration: &ast::ExportAllDeclaration<'a>) {
        self.literal(&declaration.source);
    }

    fn visit_export_named_declaration(&mut self, declaration: &ast::ExportNamedDeclaration<'a>) {
        if let Some(source) = &declaration.source {
            self.literal(source);
        }
        walk::walk_export_named_declaration(self, declaration);
    }

    fn visit_import_expression(&mut self, expression: &ast::ImportExpression<'a>) {
        self.argument(&expression.source);
        walk::walk_import_expression(self, expression);
    }

    fn visit_call_expression(&mut self, call: &ast::CallExpression<'a>) {
        let requires =
            call.callee.is_specific_id("require") || call.callee.is_specific_member_access("require", "resolve");
        if requires && let Some(specifier) = call.arguments.first().and_then(ast::Argument::as_expression) {
            self.argument(specifier);
        }
        walk::walk_call_expression(self, call);
    }

    fn visit_ts_external_module_reference(&mut self, reference: &ast::TSExternalModuleReference<'a>) {
        self.literal(&reference.expression);
    }

    fn visit_ts_import_type(&mut self, import: &ast::TSImportType<'a>) {
        self.literal(&import.source);
        walk::walk_ts_import_type(self, import);
    }
}
